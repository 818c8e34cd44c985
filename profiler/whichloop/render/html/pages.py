"""The self-contained report, and the fragments that notebooks display."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any

import jinja2
from markupsafe import Markup

from whichloop.analysis.advice import advise
from whichloop.analysis.advice.ranking import no_advice
from whichloop.analysis.budget import doubts
from whichloop.analysis.comparison import Difference
from whichloop.model import text
from whichloop.model.bulk import in_bulk
from whichloop.model.data import Loop, Machine, Recorded
from whichloop.model.files import FilePath, replacing
from whichloop.render import comparison
from whichloop.render.explanation import facts
from whichloop.render.html import markup, overview, predictions
from whichloop.render.html.bounds import bounds
from whichloop.render.html.changes import changes, largest
from whichloop.render.html.colours import COLOURS, colour_of
from whichloop.render.html.names import Names
from whichloop.render.html.payload import payload

_LOADER = jinja2.PackageLoader("whichloop.render.html")


@in_bulk()
def write(data: Recorded, path: FilePath, before: Recorded | None = None) -> None:
    names, difference = Names(data), None if before is None else Difference(before, data)
    page = _render(
        "page.html",
        data=data,
        names=names,
        advice=advise(data),
        bounds=bounds(data),
        candidates=predictions.candidates(data),
        difference=difference,
        payload=payload(data, names, difference),
    )
    with replacing(path) as file:
        file.write(page)


def profile_html(data: Recorded) -> str:
    return _render("profile.html", data=data, names=Names(data), advice=advise(data))


def comparison_html(difference: Difference) -> str:
    names = Names(difference.before), Names(difference.after)
    rows = {by: changes(difference, by, *names) for by in ("line", "op", "loop")}
    return _render("comparison.html", difference=difference, changes=rows)


def report_html(loops: Sequence[Loop], name: str, machine: Machine | None) -> str:
    return _render("report.html", loops=loops, name=name, machine=machine, facts=facts)


def features_html(features: Sequence[Any]) -> str:
    groups: dict[str, list[object]] = {}
    for each in features:
        groups.setdefault(each.group, []).append(each)
    return _render("features.html", groups=groups)


@in_bulk()
def _render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(values)


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=_LOADER,
        autoescape=True,
        finalize=_visible,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        COLOURS=COLOURS,
        asset=lambda name: Markup(_LOADER.get_source(environment, name)[0]),
        colour_of=colour_of,
        comparison_totals=comparison.totals,
        doubts=doubts,
        largest=largest,
        no_advice=no_advice,
        overview=overview,
        text=text,
    )
    environment.filters.update(
        ms=text.milliseconds, count="{:,}".format, code=markup.highlighted, prose=markup.prose
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def _visible(value: object) -> object:
    is_text = isinstance(value, str) and not isinstance(value, Markup)
    return text.printable(str(value)) if is_text else value
