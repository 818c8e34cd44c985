"""Places in Python code."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from whichloop.model.numbers import Count

Owner = Literal["user", "library", "numpy"]


@dataclass(slots=True, frozen=True)
class Site:
    """A place in the source. Columns count UTF-8 bytes from 0, as in `ast`."""

    file: str | None = None
    line: Count | None = None
    function: str | None = None
    column: Count | None = None
    end_line: Count | None = None
    end_column: Count | None = None
    source: str | None = None  # the text of `line`
    expression: str | None = None  # the text of the column span


NOWHERE = Site()


@dataclass(slots=True, frozen=True)
class Frame:
    """A running function, and where it stood."""

    site: Site
    name: str  # "Model.step" in the user's code; a library's public name: "pandas.DataFrame.apply"
    owner: Owner = "user"

    @property
    def is_wrapper(self) -> bool:
        """Whether it is a private function, such as a decorator puts before a public one."""
        last = self.name.rpartition(".")[2]
        is_private = last.startswith("_") and not last.endswith("__")
        return "<" in self.name or is_private or last == "__ua_function__"

    @property
    def is_import(self) -> bool:
        return self.name.startswith("importlib.") and self.owner != "user"


Stack = tuple[Frame, ...]  # outermost first


def sites_of(stack: Stack) -> tuple[Site, Site]:
    """The user's own line, and the nearest line outside NumPy, which stands for both if there is
    no user code on the stack."""
    nearest = NOWHERE
    for frame in reversed(stack):
        if nearest is NOWHERE and frame.owner != "numpy":
            nearest = frame.site
        if frame.owner == "user":
            return frame.site, nearest
    return nearest, nearest


class AtSite:
    """A row of a profile, which belongs to a line of the user's."""

    __slots__ = ()

    if TYPE_CHECKING:

        @property
        def site(self) -> Site: ...

    @property
    def file(self) -> str | None:
        return self.site.file

    @property
    def line(self) -> int | None:
        return self.site.line

    @property
    def function(self) -> str | None:
        return self.site.function
