"""Whether an `in` or a `+` works on a list, as far as its file shows."""

import ast

from whichloop.resolve.syntax.tree import Spot, last_name

_MAKERS = "list", "tuple", "sorted", "tolist", "split", "splitlines", "readlines", "findall"


def is_on_list(spot: Spot) -> bool:
    match spot.node:
        case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[container]):
            return _is_list(container, spot)
        case ast.BinOp(op=ast.Add(), left=left, right=right):
            return _is_list(left, spot) or _is_list(right, spot)
    return False


def _is_list(node: ast.expr, spot: Spot) -> bool:
    """A name is one if all that is assigned to it is, in its function or else in the file."""
    if not isinstance(node, ast.Name | ast.Attribute):
        return _makes_list(node)
    assignments = [
        each
        for each in spot.syntax.statements
        if isinstance(each, ast.Assign | ast.AnnAssign) and each not in spot.path
        if last_name(node) in map(last_name, _targets(each))
    ]
    own = [each for each in assignments if spot.syntax.spot_of(each).scope is spot.scope]
    values = [each.value for each in own or assignments if each.value]
    return bool(values) and all(map(_makes_list, values))


def _targets(statement: ast.Assign | ast.AnnAssign) -> list[ast.expr]:
    return statement.targets if isinstance(statement, ast.Assign) else [statement.target]


def _makes_list(value: ast.expr) -> bool:
    if isinstance(value, ast.Subscript):
        return isinstance(value.slice, ast.Slice)
    if isinstance(value, ast.Call):
        return last_name(value) in _MAKERS
    return isinstance(value, ast.List | ast.ListComp | ast.Tuple)
