"""Code and prose as HTML. All else is escaped by the templates, or set as text by the scripts."""

from __future__ import annotations

from functools import cache
from itertools import groupby
from typing import Any

from markupsafe import Markup, escape
from pygments.lexers.python import PythonLexer
from pygments.token import Token

from whichloop.model.text import printable

_LEXER = PythonLexer()
_CLASSES = {
    Token.Keyword: "keyword",
    Token.Operator.Word: "keyword",
    Token.Name.Function: "defined",
    Token.Name.Class: "defined",
    Token.Name.Decorator: "defined",
    Token.Name.Builtin: "builtin",
    Token.String: "string",
    Token.Number: "literal",
    Token.Comment: "comment",
}


def tokens(code: str) -> list[str | tuple[str, str]]:
    """Plain text, and pairs of a CSS class and a text."""
    lines = [printable(line.expandtabs()) for line in code.split("\n")]
    found = _LEXER.get_tokens_unprocessed("\n".join(lines))
    runs = groupby(found, lambda token: _class_of(token[1]))
    texts = ((name, "".join(token[2] for token in run)) for name, run in runs)
    return [(name, text) if name else text for name, text in texts]


@cache
def _class_of(kind: Any) -> str | None:
    return _CLASSES.get(kind[:2]) or _CLASSES.get(kind[:1])


def highlighted(code: str) -> Markup:
    span = Markup('<span class="{}">{}</span>')
    return Markup("").join(x if isinstance(x, str) else span.format(*x) for x in tokens(code))


def prose(text: str) -> Markup:
    """One of whichloop's own sentences, in which code stands between backticks."""
    parts = [escape(each) for each in printable(text).split("`")]
    if len(parts) % 2 == 0:
        return Markup("`").join(parts)
    parts[1::2] = [Markup("<code>{}</code>").format(each) for each in parts[1::2]]
    return Markup("").join(parts)
