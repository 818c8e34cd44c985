"""The ways in: functions, decorators, the command and the notebook magic."""
