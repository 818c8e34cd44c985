"""Turn a raw recording into the model. This is cheap, and needs no second process."""

from whichloop.model.imports import on_first_use

__getattr__ = on_first_use(__name__)
