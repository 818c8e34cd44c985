"""The ways in: functions, decorators, the command and the notebook magic."""

from whichloop.model.imports import on_first_use

__getattr__ = on_first_use(__name__)
