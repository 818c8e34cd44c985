"""The CPU targets that each loop was compiled for, and the one that was picked."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from numpy.lib.introspect import opt_func_info

from whichloop import kernels
from whichloop.record.pause import paused

if TYPE_CHECKING:
    import pandas as pd

_COLUMNS = ["func", "signature", "current", "available"]


@paused()
def targets(func: str | None = None, signature: str | None = None) -> pd.DataFrame:
    """A row for each dispatched loop of NumPy and of `whichloop.kernels`.

    func: a regular expression to find in the function's name, such as "add|log".
    signature: one to find in the name or type code of any operand, such as "float64" or "^d$".

    `current` is what a loop was compiled for. `loops_of` tells what it executes.
    """
    import pandas as pd

    wants_name, wants_type = _pattern("func", func).search, _pattern("signature", signature).search
    rows = [
        (name, _signature(name, codes), current, available)
        for name, codes, current, available in _loops()
        if (wants_name(name) or wants_name(name.removeprefix("kernels.")))
        and any(wants_type(code) or wants_type(np.dtype(code).name) for code in codes)
    ]
    return pd.DataFrame(rows, columns=_COLUMNS)


def _pattern(name: str, text: str | None) -> re.Pattern[str]:
    if not isinstance(text, str | re.Pattern | None):
        raise TypeError(f"{name} must be a regular expression, not {type(text).__name__}")
    try:
        return re.compile(text or "")
    except re.error as error:
        raise ValueError(f"{name}={text!r} is not a regular expression: {error}") from None


def _loops() -> Iterator[tuple[str, str, str, str]]:
    for name, loops in opt_func_info().items():
        for codes, info in loops.items():
            yield name, codes, info["current"], info["available"]
    for name, ufunc in vars(kernels).items():
        for types in ufunc.types if isinstance(ufunc, np.ufunc) else ():
            available = " ".join(kernels.available_targets())
            yield f"kernels.{name}", types.replace("->", ""), kernels.current_target(), available


def _signature(name: str, codes: str) -> str:
    """Spelled as in a profile."""
    dtypes = [np.dtype(code).name for code in codes]
    inputs = max(len(codes) - getattr(getattr(np, name, None), "nout", 1), 1)
    return "->".join(filter(None, [",".join(dtypes[:inputs]), ",".join(dtypes[inputs:])]))
