"""Code and prose as HTML. All else is escaped by the templates, or set as text by the scripts."""

from __future__ import annotations

from itertools import groupby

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


def highlighted(code: str) -> Markup:
    lines = [printable(line.expandtabs()) for line in code.split("\n")]
    tokens = _LEXER.get_tokens_unprocessed("\n".join(lines))
    parts = []
    for name, run in groupby(tokens, lambda token: _class_of(token[1])):
        text = escape("".join(token[2] for token in run))
        parts.append(f'<span class="{name}">{text}</span>' if name else text)
    return Markup("".join(parts))


def _class_of(kind: tuple[str, ...]) -> str | None:
    return _CLASSES.get(kind[:2]) or _CLASSES.get(kind[:1])  # type: ignore[call-overload]


def prose(text: str) -> Markup:
    """One of whichloop's own sentences, in which code stands between backticks."""
    parts = [escape(each) for each in printable(text).split("`")]
    if len(parts) % 2 == 0:
        return Markup("`").join(parts)
    parts[1::2] = [Markup("<code>{}</code>").format(each) for each in parts[1::2]]
    return Markup("").join(parts)
