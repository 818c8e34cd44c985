"""Name a decorator's frame after the library function that it stands before.

The user's line calls `scipy.stats.ttest_ind`, but the frame beneath it is a wrapper's, which does
much of its work before it calls the function of that name.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from whichloop.model.places import Frame, Site, Stack
from whichloop.resolve.names import Modules, called_at


def with_wrappers_named(
    stacks: dict[int | None, Stack], modules: Modules
) -> dict[int | None, Stack]:
    depths = {number: list(_wrappers(stack)) for number, stack in stacks.items()}
    called: dict[Site, str] = {}
    found: dict[tuple[Site, str], set[str]] = defaultdict(set)
    for number, stack in stacks.items():
        for depth in depths[number]:
            site = stack[depth - 1].site
            if site not in called:
                called[site] = "." + (called_at(site) or "").rpartition(".")[2]
            for frame in takewhile(lambda each: each.owner != "user", stack[depth:]):
                name = frame.name.removesuffix(".__init__")
                if name.endswith(called[site]) and not frame.is_wrapper:
                    found[_call(stack, depth)].add(frame.name)
                    break
    # One line may call the `fit` of several classes through one wrapper.
    names = {call: min(each) for call, each in found.items() if len(each) == 1}
    compiled = {site: modules.compiled_call(site) for site in called}
    renamed: dict[tuple[int, str], Frame] = {}  # equal frames stay one object
    result = dict(stacks)
    for number, stack in stacks.items():
        for depth in depths[number]:
            if new := names.get(_call(stack, depth)) or compiled[stack[depth - 1].site]:
                frame = renamed.setdefault((id(stack[depth]), new), replace(stack[depth], name=new))
                result[number] = (*result[number][:depth], frame, *stack[depth + 1 :])
    return result


def _wrappers(stack: Stack) -> Iterator[int]:
    """The depths of those that the user's code called."""
    for depth in range(1, len(stack)):
        frame = stack[depth]
        is_entry = frame.owner != "user" and stack[depth - 1].owner == "user"
        if is_entry and frame.is_wrapper and not frame.is_import:
            yield depth


def _call(stack: Stack, depth: int) -> tuple[Site, str]:
    return stack[depth - 1].site, stack[depth].name
