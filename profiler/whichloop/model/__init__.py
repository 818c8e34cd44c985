"""Plain data: what a profile holds, and how it is grouped, merged and saved."""
