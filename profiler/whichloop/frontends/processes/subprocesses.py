"""Follow Python programs that `subprocess` or a launcher starts, through the environment."""

from __future__ import annotations

import marshal
import os
from typing import Any

from whichloop.frontends.processes.workers import join_run

_STARTUP = os.path.join(os.path.dirname(__file__), "startup")
_VARIABLE = "WHICHLOOP_RUN"


def variables(folder: str, options: dict[str, Any]) -> dict[str, str]:
    path = os.pathsep.join(filter(None, [_STARTUP, os.environ.get("PYTHONPATH")]))
    return {"PYTHONPATH": path, _VARIABLE: marshal.dumps((folder, options)).hex()}


def join_from_environment() -> None:
    join_run(*marshal.loads(bytes.fromhex(os.environ[_VARIABLE])))
