import numpy as np
import pytest
from numpy._core._multiarray_umath import __cpu_features__
from numpy.lib.introspect import opt_func_info

import whichloop
from platforms import has
from whichloop import kernels


def test_features_are_a_collection_of_enabled_names():
    features = whichloop.features()
    for name, enabled in __cpu_features__.items():
        if name not in kernels.available_targets():
            assert (name in features) == (name.lower() in features) == enabled
    assert all(type(name) is str for name in features)
    assert len(features) == len(set(features))
    assert {"trace", *kernels.available_targets()} <= set(features)
    assert None not in features


def test_features_say_what_this_platform_lacks():
    features = whichloop.features()
    assert features["lines"] and features["BLAS"]
    for part, names in ("Linux", "sample blas_calls verdicts"), ("observer", "observe replay"):
        for name in names.split():
            assert bool(features[name]) == has(part) != ("needs Linux" in features[name].detail)


def test_nothing_that_needs_the_disassembler_is_ticked_without_it(run_python):
    program = """
        import sys, whichloop
        sys.modules["capstone"] = None
        features = whichloop.features()
        print(features["trace"], features["observe"], features["verdicts"].detail)
    """
    output = run_python(program, PYTHONUTF8="1")
    assert output.startswith("✔ trace ✖ observe") and "capstone" in output


def test_features_print_as_ticks_and_crosses():
    features = whichloop.features()
    for each in features.all:
        assert f"{'✔' if each.enabled else '✖'} {each.name}" in str(features)
    assert "threads" in features["blas"].detail or "accelerate" in features["blas"].detail
    assert features["LAPACK"]
    with pytest.raises(KeyError, match="LAPACK"):
        features["nothing"]


@pytest.mark.parametrize(
    "filters", [(None, None), ("add|log", "float64"), ("^sin$", None), (None, "^[fF]$"), ("zz", "")]
)
def test_targets_has_all_that_numpy_lists(filters):
    frame = whichloop.targets(*filters)
    numpys = frame.loc[[not name.startswith("kernels.") for name in frame["func"]]]
    assert numpys[["func", "current", "available"]].to_numpy().tolist() == [
        [name, info["current"], info["available"]]
        for name, loops in opt_func_info(*filters).items()
        for info in loops.values()
    ]


def test_targets_spell_signatures_as_profiles_do():
    frame = whichloop.targets(func="^(add|log)$", signature="float64").set_index("func")
    assert frame.loc["add", "signature"] == whichloop.loops_of(np.add, 1.0, 2.0)[0].signature
    assert frame.loc["kernels.log", "current"] == kernels.current_target()


def test_a_bad_pattern_names_its_argument():
    with pytest.raises(ValueError, match="signature='\\('"):
        whichloop.targets(signature="(")
    with pytest.raises(TypeError, match="func must be a regular expression"):
        whichloop.targets(func=np.add)
