"""Start and stop the recorder, and read its raw recording."""

from whichloop.model.imports import on_first_use

__getattr__ = on_first_use(__name__)
