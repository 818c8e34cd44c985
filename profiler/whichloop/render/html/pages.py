"""The self-contained report, and the fragments that notebooks display."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any

import jinja2
from markupsafe import Markup

from whichloop.analysis.advice import advise
from whichloop.analysis.comparison import Difference
from whichloop.model import text
from whichloop.model.bulk import in_bulk
from whichloop.model.data import Loop, Machine, Recorded
from whichloop.model.files import FilePath, replacing
from whichloop.render import comparison, tables
from whichloop.render.explanation import facts
from whichloop.render.html import views


def write(data: Recorded, path: FilePath, before: Recorded | None = None) -> None:
    page = _render(
        "page.html",
        data=data,
        advice=advise(data),
        comparison=None if before is None else Difference(before, data),
        keys=[
            key
            for key, least in {"region": 1, "thread": 2, "process": 2}.items()
            if len({getattr(loop, key) for loop in data.loops} - {None}) >= least
        ],
    )
    with replacing(path) as file:
        file.write(page)


def profile_html(data: Recorded) -> str:
    return _render("profile.html", data=data, advice=advise(data))


def comparison_html(difference: Difference) -> str:
    return _render("comparison.html", comparison=difference)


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
        loader=jinja2.PackageLoader("whichloop.render.html"),
        autoescape=True,
        finalize=_visible,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        views=views, tables=tables, text=text, comparison_totals=comparison.totals
    )
    environment.filters["ms"] = text.milliseconds
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def _visible(value: object) -> object:
    is_text = isinstance(value, str) and not isinstance(value, Markup)
    return text.printable(str(value)) if is_text else value
