"""What this CPU, this NumPy and this build of whichloop can do."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy._core._multiarray_umath import __cpu_baseline__, __cpu_dispatch__, __cpu_features__
from numpy.linalg import _umath_linalg
from threadpoolctl import threadpool_info

from whichloop import _recorder, kernels, render
from whichloop.frontends.abilities import abilities
from whichloop.kernels._settings import FEATURES
from whichloop.model.text import WIDTH
from whichloop.native import _observer
from whichloop.native.symbols import library_at, symbol_at
from whichloop.record.pause import paused


@dataclass(frozen=True, slots=True)
class Feature:
    """True if it is enabled."""

    name: str
    enabled: bool
    group: str
    detail: str | None = None  # what it is, or why it is missing

    def __repr__(self) -> str:
        return f"{'✔' if self.enabled else '✖'} {self.name}"

    def __bool__(self) -> bool:
        return self.enabled


@dataclass(frozen=True, slots=True)
class Features:
    """Prints as a list of ✔ and ✖. As a collection it is the names of the enabled features."""

    all: tuple[Feature, ...]

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys(each.name for each in self.all if each.enabled))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and name.upper() in map(str.upper, self)

    def __getitem__(self, name: str) -> Feature:
        found = [each for each in self.all if each.name.upper() == name.upper()]
        if not found:
            known = ", ".join(dict.fromkeys(each.name for each in self.all))
            raise KeyError(f"no feature is called {name!r}; there are {known}")
        return max(found, key=bool)

    def __repr__(self) -> str:
        lines: list[str] = []
        group, full = None, True
        for each in self.all:
            if each.group != group:
                group, full = each.group, True
                lines.append(group)
            text = f"  {each!r}: {each.detail}" if each.detail else f"  {each!r}"
            if full or each.detail or len(lines[-1] + text) > WIDTH:
                lines.append("")
            lines[-1] += text
            full = bool(each.detail)
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        return render.html.features_html(self.all)


@paused()
def features() -> Features:
    """The CPU's features, NumPy's and our targets, BLAS and LAPACK, and what works here."""
    ours = (Feature(name, works, "whichloop here", detail) for name, works, detail in abilities())
    return Features((*_cpu(), *_numpy_targets(), *_kernels(), *_linear_algebra(), *ours))


def _cpu() -> Iterator[Feature]:
    # NumPy lists every architecture's features, one family after another.
    names = list(__cpu_features__)
    starts = [i for i, name in enumerate(names) if name in ("MMX", "VSX", "VX", "NEON", "RVV")]
    for start, end in zip([0, *starts], [*starts, len(names)], strict=True):
        if any(__cpu_features__[name] for name in names[start:end]):
            for name in names[start:end]:
                yield Feature(name, __cpu_features__[name], "CPU features, as NumPy sees them")


def _numpy_targets() -> Iterator[Feature]:
    group = f"NumPy {np.__version__} targets (baseline: {' '.join(__cpu_baseline__) or 'none'})"
    yield Feature("baseline", True, group)
    for name in __cpu_dispatch__:
        yield Feature(name, __cpu_features__[name], group)


def _kernels() -> Iterator[Feature]:
    available = kernels.available_targets()
    for name in [*FEATURES, "baseline"]:
        if name in available or find_spec(f"{kernels.__name__}._{name.lower()}_float64"):
            yield Feature(name, name in available, "Targets of whichloop's kernels")


def _linear_algebra() -> Iterator[Feature]:
    group = "Linear algebra"
    libraries = [each for each in threadpool_info() if each["user_api"] == "blas"]
    for each in libraries:
        kernel = f"{each['architecture']} kernels, " if each.get("architecture") else ""
        detail = f"{each['internal_api']} {each['version']}, {kernel}{each['num_threads']} threads"
        yield Feature("BLAS", True, group, f"{detail} ({Path(each['filepath']).name})")
    if not libraries:  # threadpoolctl knows neither Apple's Accelerate nor the reference BLAS
        blas = _built_with("blas")
        yield Feature("BLAS", bool(blas), group, blas or "NumPy uses its own slow fallback")
    lapack = _lapack_library() if _observer.LINUX else _built_with("lapack")
    yield Feature("LAPACK", bool(lapack), group, lapack or "NumPy uses its own slow fallback")
    for name in dict.fromkeys(each["internal_api"] for each in libraries):
        yield Feature(name, True, group)


def _built_with(part: str) -> str | None:
    config: Any = np.show_config("dicts")
    library = config["Build Dependencies"].get(part, {})
    is_linked = library.get("found") and library.get("detection method") != "internal"
    return f"{library['name']}, as NumPy's build says" if is_linked else None


def _lapack_library() -> str | None:
    """The library that NumPy's solver is bound to; none if NumPy has its own fallback inside."""
    module = library_at(_recorder.loop_address(_umath_linalg.solve, 0))
    for slot, name in module.imports.items() if module else ():
        if "dgesv" in name:
            path = symbol_at(ctypes.c_size_t.from_address(slot).value).library
            return path and Path(path).resolve().name
    return None
