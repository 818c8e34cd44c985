"""The one marker for tests of what some platforms lack."""

import pytest

from whichloop.native import _observer

# From the build, and not from features(): what ought to work must fail, and not be skipped.
_PRESENT = {
    "Linux": _observer.LINUX,  # samples, symbols, BLAS calls, page faults and /proc
    "observer": not _observer.UNSUPPORTED,  # a verdict on a single call, and replay
}


def has(part):
    return _PRESENT[part]


def needs(part):
    return pytest.mark.skipif(not has(part), reason=f"this build has no {part} part")
