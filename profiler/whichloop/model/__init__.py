"""Plain data: what a profile holds, and how it is grouped, merged and saved."""

from whichloop.model.imports import on_first_use

__getattr__ = on_first_use(__name__)
