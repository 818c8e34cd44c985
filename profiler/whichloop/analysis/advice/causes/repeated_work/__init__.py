"""The same costly call, or the same factorisation, on data that has not changed."""

from whichloop.analysis.advice.cause import Cause
from whichloop.analysis.advice.causes.repeated_work import results, setups
from whichloop.analysis.advice.recipes import recipes_in

_RECIPES = [each for field in (setups, results) for each in recipes_in(vars(field))]
CAUSE = Cause(
    "repeated-work",
    [results.in_each_turn, *_RECIPES, results.on_several_lines, results.in_each_run],
)
