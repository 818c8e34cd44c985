"""Total the findings by line, and keep those that are worth a change."""

from __future__ import annotations

from operator import attrgetter

from whichloop.analysis.advice.counted import blas_kernel, boxed, fault_ms, page_faults, small_calls
from whichloop.analysis.advice.items import Advice, Finding
from whichloop.analysis.advice.tried import best_remedy
from whichloop.analysis.advice.wording import hidden_bytes
from whichloop.model.data import Recorded
from whichloop.model.text import place

LEAST_OF_OPS = 0.01
LEAST_OF_WALL = 0.001
SHOWN = 3


def advise(data: Recorded) -> list[Advice]:
    """Largest saving first. A row's time is promised once: to one change of its loop, and apart
    from that to its page faults."""
    findings = small_calls(data)
    taken = {id(each.loop) for each in findings}
    for loop in data.loops:
        if id(loop) in taken or loop.errors or not (loop.calls and loop.self_ms):
            continue
        main = boxed(loop, data.machine) or best_remedy(loop) or blas_kernel(loop, data.machine)
        if main and main.cause in ("hidden-copy", "cast") and hidden_bytes(loop) > 0:
            # The copy's page faults go with it.
            share = hidden_bytes(loop) * loop.calls / loop.bytes_allocated
            saving = main.saving_ms + share * fault_ms(loop, data.machine)
            findings.append(
                main._replace(saving_ms=min(saving, max(main.saving_ms, 0.9 * loop.self_ms)))
            )
        else:
            findings += filter(None, [main, page_faults(loop, data.machine, main)])

    by_line: dict[object, list[Finding]] = {}
    for each in findings:
        by_line.setdefault((each.cause, each.remedy, _where(each)), []).append(each)
    least = max(LEAST_OF_OPS * data.op_ms, LEAST_OF_WALL * (data.wall_ms - data.tracer_ms))
    items = [item for item in map(_total, by_line.values()) if item.saving_ms > least]
    return sorted(items, key=attrgetter("saving_ms"), reverse=True)


def _where(finding: Finding) -> object:
    """The place that one change mends."""
    loop = finding.loop
    if finding.cause == "blas-kernel":
        return None
    if finding.cause == "small-calls":  # The loop around them is not on any one library line.
        return loop.file, loop.line
    return loop.file, loop.line, loop.library_site.file, loop.library_site.line


def _total(findings: list[Finding]) -> Advice:
    main = max(findings, key=attrgetter("saving_ms"))
    site, message = main.loop.site, main.message
    inside = main.loop.library_site
    others = dict.fromkeys(each.loop.op for each in findings if each.loop.library_site != inside)
    if inside.file and inside != site:
        quoted = f" ({' '.join(inside.expression.split())})" if inside.expression else ""
        message += f" The call is in a library, at {place(inside.file, inside.line)}{quoted}."
    lines = {(each.loop.file, each.loop.line) for each in findings}
    if len(lines) > 1:
        message += f" The saving is for all {len(lines)} lines that do so."
    elif others:
        names = ", ".join(list(others)[:6]) + " and more" * (len(others) > 6)
        message += f" The saving includes this line's other calls of {names}."
    return Advice(
        main.cause,
        main.loop.op,
        site.file,
        site.line,
        message,
        main.fix,
        sum(each.saving_ms for each in findings),
        any(each.changes_bits for each in findings),
        site.source and site.source.strip() if others else site.expression or site.source,
    )


def top_advice(data: Recorded) -> str:
    """The end of a printed profile."""
    items = advise(data)
    if not items:
        return "Advice: nothing worth changing."
    more = f" (the top {SHOWN} of {len(items)}; advice() has all)" if items[SHOWN:] else ""
    return "\n".join([f"Advice{more}:", *map(str, items[:SHOWN])])
