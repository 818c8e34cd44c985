"""Replay calls and time changes to them in a second interpreter. This runs only when asked for."""

from whichloop.model.imports import on_first_use

__getattr__ = on_first_use(__name__)
