"""The interpreter works through items, rows or groups, in the user's code or in a library's."""

from whichloop.analysis.advice.cause import Cause
from whichloop.analysis.advice.causes.python_loop import arrays, frames, standard, unlisted
from whichloop.analysis.advice.recipes import recipes_in

_FIELDS = frames, arrays, standard, unlisted
_RECIPES = [each for field in _FIELDS for each in recipes_in(vars(field))]
CAUSE = Cause("python-loop", [*_RECIPES, unlisted.own_loops, unlisted.library_loops])
