"""What an address of this process is: its library, its function and its instruction width."""

from whichloop.model.imports import on_first_use

__getattr__ = on_first_use(__name__)
