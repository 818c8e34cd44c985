"""musl's file is only read here, so this runs on any Linux that has it installed."""

from glob import glob

import pytest

from whichloop.native.elf import Library
from whichloop.native.functions import function_in


@pytest.fixture(scope="module")
def musl():
    paths = glob("/lib/ld-musl-*.so.1") or pytest.skip("musl is not installed")
    return Library(paths[0], 1 << 40)


def test_musls_maths_is_work_and_its_other_parts_are_not(musl):
    starts = {name: start for start, _, name in musl.exports()}
    for name in ("sin", "expf", "powl", "hypot", "sqrt", "cexp", "j0"):
        function = function_in(musl, starts[name] + 1)
        assert (function.home, function.start, function.is_overhead) == (
            "libm",
            starts[name],
            False,
        )
    for name in ("malloc", "dlopen", "printf", "lockf", "strtof", "pthread_mutex_lock"):
        function = function_in(musl, starts[name] + 1)
        assert (function.home, function.is_overhead) == ("libc", True)


def test_musls_private_maths_routines_are_maths(musl):
    """The kernels of sin and cos, and their reduction of the argument, lie before acos."""
    exports = musl.exports()
    acos = next(start for start, _, name in exports if name == "acos")
    end = max(start + size for start, size, _ in exports if start < acos)
    assert acos - end > 500
    assert {function_in(musl, at).home for at in range(end, acos, 64)} == {"libm"}
