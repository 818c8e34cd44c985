"""The HTML report, and the fragments that notebooks display."""

from whichloop.render.html.pages import (
    comparison_html,
    features_html,
    profile_html,
    report_html,
    write,
)

__all__ = ["comparison_html", "features_html", "profile_html", "report_html", "write"]
