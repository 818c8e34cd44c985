"""Total the findings by line, and keep those that are worth a change."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from operator import attrgetter

from whichloop.analysis.advice.arbiter import granted
from whichloop.analysis.advice.causes import CAUSES
from whichloop.analysis.advice.items import Advice, Finding, wrapped
from whichloop.analysis.advice.run import Run, is_direct
from whichloop.analysis.advice.tried import best_remedy
from whichloop.model.bulk import in_bulk
from whichloop.model.data import Loop, Recorded
from whichloop.model.grouping import totals
from whichloop.model.text import milliseconds, place

SHOWN = 3


@in_bulk()
def advise(data: Recorded) -> list[Advice]:
    """Largest saving first, and advice about the machine last."""
    run = Run(data)
    by_line: dict[tuple[str, object, object], list[Finding]] = {}
    for cause, each in granted(_claims(run)):
        line = None if each.everywhere else (each.where.file, each.where.line)
        by_line.setdefault((cause, each.remedy, line), []).append(each)
    worthwhile = [
        (cause, findings)
        for (cause, *_), findings in by_line.items()
        if sum(each.saving_ms for each in findings) > run.least_ms
    ]
    items = [_total(*each) for each in worthwhile]
    return sorted(items, key=lambda each: (each.about_machine, -each.saving_ms))


def _claims(run: Run) -> Iterator[tuple[str, Finding]]:
    tried = [found for loop in run.rows if (found := best_remedy(loop, run.rates))]
    for cause in CAUSES:
        findings = [finding for rule in cause.rules for finding in rule(run)]
        findings += [finding for name, finding in tried if name == cause.name]
        yield from ((cause.name, finding) for finding in findings)


def _total(cause: str, findings: list[Finding]) -> Advice:
    main = max(findings, key=attrgetter("saving_ms"))
    where, message = main.where, main.message
    if not is_direct(where) and not main.op:
        inside = where.library_site
        message += (
            f" The call is in {where.call or 'a library'}, at {place(inside.file, inside.line)}."
        )
    lines = {(each.where.file, each.where.line) for each in findings}
    sites = {each.where.site for each in findings}
    if len(lines) > 1:
        message += f" The saving is for all {len(lines)} lines that do so."
    elif len(sites) > 1:
        message += f" The saving is for all {len(sites)} such calls in this line."
    site = where.site
    code = textwrap.indent(main.code, "    ")
    return Advice(
        cause,
        main.op or (where.op if isinstance(where, Loop) else where.call or "Python"),
        site.file,
        site.line,
        message,
        "\n".join(filter(None, [main.how, code])),
        sum(each.saving_ms for each in findings) if main.how else 0.0,
        any(each.changes_bits for each in findings),
        site.expression or site.source,
        main.code,
        main.about_machine,
    )


def top_advice(data: Recorded) -> str:
    """The end of a printed profile."""
    items = advise(data)
    own = [each for each in items if not each.about_machine]
    more = f" (the top {SHOWN} of {len(own)}; advice() has all)" if own[SHOWN:] else ""
    lines = [f"Advice{more}:", *map(str, own[:SHOWN])] if own else [wrapped(no_advice(data), "")]
    if tips := items[len(own) :]:
        lines += ["About this machine:", *map(str, tips)]
    return "\n".join(lines)


def no_advice(data: Recorded) -> str:
    """What is true when no rule matched: where the time went, as far as that was seen."""
    text = "Advice: no rule matched"
    text += " the work that was seen (see the notes)." if data.notes else "."
    lines = totals(data, "line")
    if lines and lines[0].total_ms > data.unattributed_ms:
        first = lines[0]
        text += f" The costliest line is {place(first.key['file'], first.key['line'])}"
        return f"{text}, with {milliseconds(first.total_ms)} ms."
    if data.unattributed_ms:
        text += f" {milliseconds(data.unattributed_ms)} ms went to code that was not seen."
    return text
