"""Conclusions from a profile's plain data: advice, fusion, comparison and expectations."""

from whichloop.model.imports import on_first_use

__getattr__ = on_first_use(__name__)
