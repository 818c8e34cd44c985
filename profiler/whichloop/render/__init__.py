"""A profile's plain data as tables, frames and files."""
