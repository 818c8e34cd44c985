"""A profile's plain data as tables, frames and files."""

from whichloop.model.imports import on_first_use

__getattr__ = on_first_use(__name__)
