"""The self-contained report, and the fragments that notebooks display."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

import jinja2
from markupsafe import Markup

from whichloop.frontends.compare import Comparison
from whichloop.model.bulk import in_bulk
from whichloop.model.files import FilePath, replacing
from whichloop.model.validation import data_of
from whichloop.profile import Profile
from whichloop.record.pause import paused
from whichloop.render import tables
from whichloop.render.html import views

if TYPE_CHECKING:
    from whichloop.frontends.features import Features
    from whichloop.render.explanation import Report


def write_html(profile: Profile, path: FilePath, before: Profile | None) -> None:
    data = profile.data
    page = _render(
        "page.html",
        data=data,
        advice=profile.advice(),
        comparison=None if before is None else Comparison(data_of(before), data),
        keys=[
            key
            for key, least in {"region": 1, "thread": 2, "process": 2}.items()
            if len({getattr(loop, key) for loop in data.loops} - {None}) >= least
        ],
    )
    with replacing(path) as file:
        file.write(page)


def profile_html(profile: Profile) -> str:
    return _render("profile.html", data=profile.data, advice=profile.advice())


def comparison_html(comparison: Comparison) -> str:
    return _render("comparison.html", comparison=comparison)


def report_html(report: Report) -> str:
    from whichloop.render.explanation import facts

    return _render("report.html", report=report, facts=facts)


def features_html(features: Features) -> str:
    groups: dict[str, list[object]] = {}
    for each in features.all:
        groups.setdefault(each.group, []).append(each)
    return _render("features.html", groups=groups)


@paused()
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
    environment.globals.update(views=views, tables=tables)
    environment.filters["ms"] = tables.milliseconds
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def _visible(value: object) -> object:
    is_text = isinstance(value, str) and not isinstance(value, Markup)
    return tables.printable(str(value)) if is_text else value
