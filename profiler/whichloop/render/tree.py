"""The call tree as text."""

from __future__ import annotations

from numbers import Real

from whichloop.analysis.tree import Node, call_tree
from whichloop.model.data import Recorded
from whichloop.model.text import milliseconds, printable, short_paths, shorten

_LONGEST_SOURCE = 60


def tree_text(data: Recorded, min_percent: float) -> str:
    if isinstance(min_percent, bool) or not isinstance(min_percent, Real):
        raise TypeError(f"min_percent must be a number, not {type(min_percent).__name__}")
    if not 0 <= min_percent <= 100:
        raise ValueError(f"min_percent must be from 0 to 100, not {min_percent!r}")
    root = call_tree(data)
    if not root.ms:
        return "(no op ran and no sample was taken)"
    least = root.ms * float(min_percent) / 100
    rows: list[tuple[Node, str]] = []
    waiting = [(each, "", "") for each in reversed(_shown(root, least))]
    while waiting:  # not by recursion, since the program's stack may be as deep as ours can be
        node, branch, indent = waiting.pop()
        rows.append((node, branch))
        for i, child in enumerate(reversed(_shown(node, least))):
            fork, onward = ("├─ ", "│  ") if i else ("└─ ", "   ")
            waiting.append((child, indent + fork, indent + onward))
    files = short_paths(node.frame.site.file for node, _ in rows if _is_users(node) and node.frame)
    lines = [
        f"{milliseconds(node.ms):>9} {100 * node.ms / root.ms:5.1f}  {branch}{_label(node, files)}"
        for node, branch in rows
    ]
    return "\n".join([f"{'ms':>9} {'%':>5}", *lines])


def _shown(node: Node, least: float) -> list[Node]:
    children = sorted(node.children.values(), key=lambda each: -each.ms)
    shown = [each for each in children if each.ms >= least]
    rest = Node(
        f"({len(children) - len(shown)} more)", ms=sum(c.ms for c in children[len(shown) :])
    )
    return [*shown, rest] if shown and rest.ms and rest.ms >= least else shown


def _is_users(node: Node) -> bool:
    return node.frame is not None and node.frame.owner == "user"


def _label(node: Node, files: dict[str, str]) -> str:
    if not (node.frame and node.frame.site.file and _is_users(node)):
        return printable(node.name)
    site = node.frame.site
    source = shorten((site.source or "").strip(), _LONGEST_SOURCE)
    return printable(f"{node.name} {files[node.frame.site.file]}:{site.line}  {source}".rstrip())
