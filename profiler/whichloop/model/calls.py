"""A row's typical call, described well enough to write it as code and to run that."""

from __future__ import annotations

from dataclasses import dataclass
from string import ascii_lowercase
from typing import Any

import numpy as np

from whichloop.model.data import Loop, Operand
from whichloop.model.ops import Op


@dataclass(slots=True, frozen=True)
class Call:
    """It holds sampled values, so it is never saved."""

    loop: Loop
    inputs: tuple[Operand, ...]  # cut down, if the call was a long one
    outputs: tuple[Operand, ...]
    values: tuple[np.ndarray | None, ...]  # from across each input
    options: dict[str, Any]  # its keywords, with axes counted from the end
    is_numpys: bool  # whether `np` has its function
    takes_out: bool  # whether it wrote to an array unlike the one that NumPy would have made
    overlap: tuple[int, int] | None  # an input, and how many bytes ahead of it `out` starts
    scale: float  # the recorded call's work, over that of these operands

    @property
    def about(self) -> Op:
        return self.loop.about

    @property
    def names(self) -> str:
        """A letter for each input."""
        return ascii_lowercase[: len(self.inputs)]

    @property
    def arrays(self) -> dict[str, Operand]:
        """The arguments that have axes, by name."""
        named = dict(zip(self.names, self.inputs, strict=True))
        named |= {"out": self.outputs[0]} if self.takes_out else {}
        return {name: each for name, each in named.items() if each.shape}

    @property
    def axes(self) -> tuple[int, ...]:
        """Those that it works along."""
        axis = self.options.get("axis", ())
        if axis is None:
            return tuple(range(-len(self.inputs[0].shape), 0))
        return axis if isinstance(axis, tuple) else (axis,)

    @property
    def result(self) -> np.dtype:
        return np.dtype(self.outputs[0].dtype)

    @property
    def is_elementwise(self) -> bool:
        """Whether it is a plain call of a ufunc with one result."""
        return self.loop.kind == "elementwise" and not self.about.method and len(self.outputs) == 1

    @property
    def is_boxed(self) -> bool:
        """Whether it worked on Python objects, which cannot be rebuilt."""
        return "object" in (*self.loop.dtypes.all, *(each.dtype for each in self.inputs))

    @property
    def function(self) -> str:
        """Its ufunc, without the method."""
        return f"np.{self.about.name}" if self.is_numpys else self.about.name

    @property
    def code(self) -> str:
        return self.written(*self.names, out="out" if self.takes_out else None)

    def written(self, *inputs: str, out: str | None = None, **changes: Any) -> str:
        """The call on these expressions. An option that is changed to `...` is left out."""
        about, given = self.about, self.options | changes
        options = "".join(f", {k}={value!r}" for k, value in given.items() if value is not ...)
        options += f", out={out}" if out else ""
        if about.subscripts:
            return f"np.einsum({self.loop.detail!r}, {', '.join(inputs)}{options})"
        if not self.loop.is_linear:
            leading = ":, " * (len(self.inputs[0].shape) + sum(self.axes) if self.axes else 0)
            template = str(about.code[len(inputs) - 1])
            return template.format(name=about.name, options=options, axes=leading)
        familiar = {"reduce": about.reduction, "accumulate": about.accumulation}
        function = f"{self.function}.{about.method}" if about.method else self.function
        if name := familiar.get(about.method or ""):
            function = f"np.{name}"
        return f"{function}({', '.join(inputs)}{options})"

    def scalar(self, i: int) -> complex | None:
        """The value of an input that is one number."""
        values = self.values[i]
        return None if values is None or self.inputs[i].shape else values[0].item()
