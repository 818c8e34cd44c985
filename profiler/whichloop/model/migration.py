"""Bring a saved profile of an earlier format version up to the current one."""

from collections.abc import Callable
from typing import Any

Document = dict[str, Any]


def split_sides(text: str | None) -> list[list[str]]:
    """The words of "input,input->output"."""
    inputs, _, outputs = (text or "").partition("->")
    return [side.split(",") if side else [] for side in (inputs, outputs)]


def _from_version_1(document: Document) -> None:
    for loop in document["loops"]:
        loop["dtypes"] = split_sides(loop.pop("signature", None))
        loop["layouts"] = split_sides(loop.pop("layout", None))


_STEPS: list[Callable[[Document], None]] = [_from_version_1]
VERSION = len(_STEPS) + 1


def migrate(document: Document, version: int) -> None:
    """In place. Raises ValueError if the document is not laid out as its version says."""
    for step in _STEPS[version - 1 :]:
        try:
            step(document)
        except (KeyError, TypeError, AttributeError) as error:
            raise ValueError(f"it is not laid out as format version {version}: {error!r}") from None
