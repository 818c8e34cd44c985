"""Bring a saved profile of an earlier format version up to the current one."""

from collections.abc import Callable
from typing import Any

from whichloop.model.rates import WORKING_SETS

Document = dict[str, Any]

# Version 1 kept rates in flat objects, under these names.
_CALL_RATES = {
    **{name: f"{name}_ns" for name in ("replay", "numeric")},
    **{name: f"{name}_ns_per_element" for name in ("cached", "libm")},
}
_MACHINE_RATES = {
    **{name: f"{name}_ns" for name in ("dispatch", "fault", "huge_fault", "handoff")},
    **{name: f"{name}_ns_per_element" for name in ("vector", "scalar")},
    "page_bytes": "page_bytes",
    "stream_shared": "shared_ns_per_byte",
}


def split_sides(text: str | None) -> list[list[str]]:
    """The words of "input,input->output"."""
    inputs, _, outputs = (text or "").partition("->")
    return [side.split(",") if side else [] for side in (inputs, outputs)]


def _from_version_1(document: Document) -> None:
    for loop in document["loops"]:
        loop["dtypes"] = split_sides(loop.pop("signature", None))
        loop["layouts"] = split_sides(loop.pop("layout", None))
        loop["rates"] = _call_rates(loop.get("rates", {}))
    document["machine"]["rates"] = _machine_rates(document["machine"].get("rates", {}))


def _renamed(old: Document, names: dict[str, str]) -> Document:
    return {new: old.pop(name) for name, new in names.items() if name in old}


def _call_rates(old: Document) -> Document:
    """Each other name was a remedy's, and "NAME_copy" the time to convert the operands for it."""
    rates = _renamed(old, _CALL_RATES)
    rates["trials"] = {
        name: {"rewrite": {"code": ""}, "call_ns": ns, "setup_ns": old.get(f"{name}_copy")}
        for name, ns in old.items()
        if not name.endswith("_copy")
    }
    return rates


def _machine_rates(old: Document) -> Document:
    streams = [old[name] for n in WORKING_SETS if (name := f"stream_{n}") in old]
    widths = {name: ns for name, ns in old.items() if name.startswith("simd")}
    rates = {"stream_ns_per_byte": streams, "width_ns_per_element": widths}
    return rates | _renamed(old, _MACHINE_RATES)


def _from_version_2(document: Document) -> None:
    """Outside a loop, `steady` only meant that the function assigned none of the names."""
    for context in document.get("contexts", []):
        in_loop = bool(context.get("loops"))
        context["steady"] = in_loop and context.get("steady", False)
        context["steady_arguments"] = ["0"] if context.pop("steady_first", 0) and in_loop else []


_STEPS: list[Callable[[Document], None]] = [_from_version_1, _from_version_2]
VERSION = len(_STEPS) + 1


def migrate(document: Document, version: int) -> None:
    """In place. Raises ValueError if the document is not laid out as its version says."""
    for step in _STEPS[version - 1 :]:
        try:
            step(document)
        except (KeyError, TypeError, AttributeError) as error:
            raise ValueError(f"it is not laid out as format version {version}: {error!r}") from None
