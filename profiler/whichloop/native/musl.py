"""musl is one file: the loader, the C library and the maths library. This tells the last apart.

It has no table of functions but its exports. It is linked one source folder after another, so a
private function lies beside the exported ones that it serves.
"""

from __future__ import annotations

from bisect import bisect_right
from functools import cache

from whichloop.native.elf import Library


def part_at(library: Library, address: int) -> tuple[str, int]:
    """Whether this is "libm" or "libc", and a start that tells its function from others."""
    starts, sizes, is_maths = _exports(library)
    at = bisect_right(starts, address) - 1
    if at < 0:
        return "libc", 0
    if address < starts[at] + sizes[at] or not sizes[at]:  # assembly declares no size
        return "libm" if is_maths[at] else "libc", starts[at]
    return "libm" if any(is_maths[at : at + 2]) else "libc", starts[at] + sizes[at] - 1


@cache
def _exports(library: Library) -> tuple[tuple[int, ...], tuple[int, ...], list[bool]]:
    """A maths function is one that comes in single precision too, as `sin` does in `sinf`."""
    starts, sizes, names = zip(*library.exports(), strict=True)
    doubles = set(names) & {name.removesuffix("f") for name in names if name.endswith("f")}
    maths = {name + ending for name in doubles for ending in ("", "f", "l")}
    addresses = {start for start, name in zip(starts, names, strict=True) if name in maths}
    return starts, sizes, [start in addresses for start in starts]
