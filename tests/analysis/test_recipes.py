"""The code that advice prints for a library's call gives what the slow way gave."""

import textwrap

import numpy as np
import pytest

from recipe_examples import EXAMPLES, RECIPES, names_for
from whichloop.measure.code import function_of
from whichloop.model.places import Site
from whichloop.model.text import WIDTH

# These say that they change the precision or the shape of a footprint.
LOOSE = {"float32_image": 1e-3, "keep_float32": 1e-4, "whole_footprint": 0.01}


def value_of(code, names):
    given = {name: names[name] for name in ("a", "n", "values", "pool") if name in names}
    return function_of(textwrap.dedent(code).strip(), given, names)(**given)


def flat(value):
    if isinstance(value, list) and value and np.ndim(value[0]):
        return np.concatenate([flat(each) for each in value])
    return np.ravel(value.toarray() if hasattr(value, "toarray") else np.asarray(value))


def test_every_recipe_has_an_example():
    assert EXAMPLES.keys() == RECIPES.keys()


@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_fits_the_report(name):
    recipe = RECIPES[name][1]
    finding = recipe.finding(Site(), "", "", [])
    assert textwrap.dedent(recipe.after).strip() in finding.code
    assert max(map(len, finding.code.splitlines())) <= WIDTH - 8


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_gives_the_same_result(name):
    recipe, names = RECIPES[name][1], names_for(name, 1, pytest.importorskip)
    with names["pool"]:
        wanted = flat(value_of(recipe.before, names))
    names = names_for(name, 1)
    with names["pool"]:
        got = flat(value_of(recipe.after, names))
    assert wanted.size
    if recipe.exact or wanted.dtype.kind not in "fc":
        np.testing.assert_array_equal(got, wanted)
    else:
        tolerance = LOOSE.get(name, 1e-7) * np.abs(wanted).max()
        np.testing.assert_allclose(got, wanted, rtol=0, atol=tolerance)
