"""Total the findings by line, and keep those that are worth a change."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator

from whichloop.analysis.advice.arbiter import granted
from whichloop.analysis.advice.causes import CAUSES
from whichloop.analysis.advice.items import Advice, Finding, Part, wrapped
from whichloop.analysis.advice.places import own_ms
from whichloop.analysis.advice.run import Run
from whichloop.analysis.advice.tried import acceleration, best_remedy
from whichloop.model.bulk import in_bulk
from whichloop.model.data import Loop, Recorded
from whichloop.model.grouping import totals
from whichloop.model.text import milliseconds, place

SHOWN = 3
_BLAS_DTYPES = "float32", "float64", "complex64", "complex128"
_NEAR = 2
_MOST_OF_WORK = 0.4  # A cost without a fix comes first only if it is this much of all.


@in_bulk()
def advise(data: Recorded) -> list[Advice]:
    """Largest saving first, and advice about the machine last."""
    run = Run(data)
    by_line: dict[tuple[str, object, object], list[Finding]] = {}
    for cause, each in granted(_claims(run)):
        line = None if each.everywhere else (each.site.file, each.site.line)
        by_line.setdefault((cause, each.remedy, line), []).append(each)
    weighed = [
        (_total(cause, findings), ms, findings)
        for (cause, *_), findings in by_line.items()
        if (ms := sum(each.saving_ms for each in findings)) > run.least_ms
    ]

    def rank(i: int) -> tuple[bool, bool, float]:
        """They stand by cause, and each comes before the likely symptoms on its lines."""
        item, ms, findings = weighed[i]
        own = _lines([item, *(part for each in findings for part, _ in each.savings)])
        explained = _lines(part for each in findings for part in each.explains)
        symptoms = (
            its
            for other, its, _ in weighed[i:]
            if (line := (other.file, other.line)) in explained
            or (line in own and its <= _NEAR * ms)
        )
        is_minor = not item.fix and ms < _MOST_OF_WORK * run.work_ms
        return item.about_machine, is_minor, -max(symptoms)

    return [weighed[i][0] for i in sorted(range(len(weighed)), key=rank)]


def _lines(parts: Iterable[Part | Advice]) -> set[tuple[str | None, int | None]]:
    return {(each.file, each.line) for each in parts}


def _claims(run: Run) -> Iterator[tuple[str, Finding]]:
    # Where calls of BLAS cannot be watched, nothing tells a product's loops apart.
    rows = [each for each in run.rows if run.data.machine.sees_blas or not _may_use_blas(each)]
    tried = [found for loop in rows if (found := best_remedy(loop, run.rates))]
    for cause in CAUSES:
        findings = [finding for rule in cause.rules for finding in rule(run)]
        findings += [finding for name, finding in tried if name == cause.name]
        yield from ((cause.name, finding) for finding in findings)


def _may_use_blas(loop: Loop) -> bool:
    about, dtype = loop.about, "".join(loop.dtypes.outputs)
    return about.product and not about.subscripts and dtype in _BLAS_DTYPES


def _total(cause: str, findings: list[Finding]) -> Advice:
    # Which of two near equals saves more is chance, so the first in the source speaks for both.
    most_ms = max(each.saving_ms for each in findings)
    near = (each for each in findings if _NEAR * each.saving_ms >= most_ms)
    main = min(near, key=lambda each: (each.site.line or 0, each.site.column or 0))
    site, message = main.site, main.message
    if (lines := len({(each.site.file, each.site.line) for each in findings})) > 1:
        message += f" The saving is for all {lines} lines that do so."
    elif (sites := len({each.site for each in findings})) > 1:
        message += f" The saving is for all {sites} such calls in this line."
    savings = [pair for each in findings for pair in each.savings if main.how]
    here = [(part.file, part.line) == (site.file, site.line) for part, _ in savings]
    if "accelerate" not in main.code:
        message += acceleration(savings)
    return Advice(
        cause,
        main.op,
        site.file,
        site.line,
        message,
        "\n".join(filter(None, [main.how, textwrap.indent(main.code, "    ")])),
        sum(ms for is_here, (_, ms) in zip(here, savings, strict=True) if is_here),
        any(each.changes_bits for each in findings),
        site.expression or site.source,
        main.code,
        main.about_machine,
        sum(ms for is_here, (_, ms) in zip(here, savings, strict=True) if not is_here),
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
        text += f", with {milliseconds(first.total_ms)} ms"
        main = max(first.loops + first.samples, key=own_ms)
        return f"{text}, which calls {main.call}." if main.call else f"{text}."
    if data.unattributed_ms:
        text += f" {milliseconds(data.unattributed_ms)} ms went to code that was not seen."
    return text
