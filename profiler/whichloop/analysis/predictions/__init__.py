"""Predict what fusing ops, or running them side by side, would gain. For advice and fusion()."""

from whichloop.model.imports import on_first_use

__getattr__ = on_first_use(__name__)
