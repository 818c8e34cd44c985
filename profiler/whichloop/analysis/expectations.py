"""Check a profile against what a library promises of its fast paths."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from numbers import Real

from whichloop.model.data import Loop, Recorded
from whichloop.model.text import describe_loop, printable

_SHOWN = 8


@dataclass(slots=True)
class Outcome:
    failures: list[str] = field(default_factory=list)
    unseen: list[str] = field(default_factory=list)  # what could not be checked, and why


@dataclass(frozen=True, kw_only=True)
class Expectation:
    """The arguments of the `expect_loops` fixture."""

    op: str | Collection[str] | None = None
    vectorised: bool = False
    uses_blas: bool = False
    no_casts: bool = False
    no_objects: bool = False
    max_calls: float | None = None
    max_bytes: float | None = None

    def __post_init__(self) -> None:
        limits = {"max_calls": self.max_calls, "max_bytes": self.max_bytes}
        for name, limit in limits.items():
            if limit is not None and not (isinstance(limit, Real) and limit >= 0):
                raise ValueError(f"{name} must be a number of at least 0, not {limit!r}")
        if not self._looks_at_loops and set(limits.values()) == {None}:
            raise ValueError(
                "expect_loops() has nothing to check: give it vectorised=True, uses_blas=True, "
                "no_casts=True, no_objects=True, max_calls or max_bytes"
            )

    @property
    def _looks_at_loops(self) -> bool:
        return self.vectorised or self.uses_blas or self.no_casts or self.no_objects

    def judge(self, data: Recorded, sees_blas: Callable[[], bool]) -> Outcome:
        """`sees_blas` says whether any call to BLAS can be seen in this process."""
        ops = [self.op] if isinstance(self.op, str) else self.op
        loops = [loop for loop in data.loops if ops is None or loop.op in ops]
        outcome = Outcome(unseen=list(data.notes))
        if not loops and (self._looks_at_loops or 0 not in (self.max_calls, self.max_bytes)):
            outcome.failures.append(_nothing(" or ".join(ops or ["NumPy op"]), data))
            return outcome
        told_apart = [loop for loop in loops if loop.kind != "overflow"]
        if self.vectorised:
            self._judge_vectors(told_apart, data, outcome)
        if self.uses_blas:
            self._judge_blas(told_apart, data, sees_blas, outcome)
        if self.no_casts:
            cast = [loop for loop in told_apart if _converts(loop)]
            outcome.failures += _listed("expected no casts, but these converted operands", cast)
            hidden = [x for x in told_apart if x.is_linear and not x.signature]
            outcome.unseen += _listed("the dtypes that these worked in are not known", hidden)
        if self.no_objects:
            objects = [loop for loop in told_apart if _is_on_objects(loop)]
            outcome.failures += _listed("expected no object loops, but these ran", objects)
        for limit, total, noun in [
            (self.max_calls, "calls", "calls"),
            (self.max_bytes, "bytes_allocated", "bytes allocated"),
        ]:
            if limit is not None and (found := sum(getattr(x, total) for x in loops)) > limit:
                title = f"expected at most {limit:,.0f} {noun}, but there were {found:,}"
                outcome.failures += _listed(title, [x for x in loops if getattr(x, total)], total)
        return outcome

    def _judge_vectors(self, loops: list[Loop], data: Recorded, outcome: Outcome) -> None:
        if self.op is None:
            loops = [loop for loop in loops if loop.is_linear]
        if not loops:
            outcome.failures.append(_nothing("elementwise op or reduction", data))
        scalar = [loop for loop in loops if loop.ran and not loop.ran.startswith("simd")]
        outcome.failures += _listed("expected vector code, but these ran without", scalar)
        unknown = [loop for loop in loops if not loop.ran]
        reasons = "; ".join(dict.fromkeys(loop.note or "no reason is known" for loop in unknown))
        outcome.unseen += _listed(f"what these executed could not be seen ({reasons})", unknown)

    def _judge_blas(
        self, loops: list[Loop], data: Recorded, sees_blas: Callable[[], bool], outcome: Outcome
    ) -> None:
        if self.op is None:
            loops = [loop for loop in loops if loop.about.product or loop.blas]
        missed = [loop for loop in loops if not loop.blas]
        if not loops:
            outcome.failures.append(_nothing("matrix product", data))
        elif missed and not sees_blas():
            outcome.unseen.append("this NumPy has no BLAS, or its calls to it cannot be seen")
        else:
            outcome.failures += _listed("expected BLAS, but these did not call it", missed)


def _converts(loop: Loop) -> bool:
    dtypes = {each.dtype for each in loop.operands if each.is_array}
    return bool(loop.cast) or (loop.about.converts and len(dtypes) > 1)


def _is_on_objects(loop: Loop) -> bool:
    arrays = [each.dtype for each in loop.operands if each.is_array]
    return loop.ran == "object" or "object" in arrays


def _nothing(wanted: str, data: Recorded) -> str:
    ran = ", ".join(dict.fromkeys(loop.op for loop in data.loops)) or "none"
    return f"no {wanted} ran, so there was nothing to check (ops that ran: {ran})"


def _listed(title: str, loops: list[Loop], order: str = "self_ms") -> list[str]:
    """One message for all the loops, or none if there are none."""
    lines = [f"{title}:"]
    for loop in sorted(loops, key=lambda loop: -getattr(loop, order))[:_SHOWN]:
        totals = f"calls: {loop.calls:,}, bytes: {loop.bytes_allocated:,}"
        lines.append(f"  {loop.op}: {describe_loop(loop)} ({totals})")
        for site in dict.fromkeys([loop.site, loop.library_site]):
            if site.file:
                lines.append(f"    {site.file}:{site.line}: {(site.source or '').strip()}")
    if len(loops) > _SHOWN:
        lines.append(f"  and {len(loops) - _SHOWN} more")
    return ["\n".join(map(printable, lines))] if loops else []
