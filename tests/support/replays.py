"""A statement's last op, as the second interpreter would get it."""

import math

import numpy as np

import whichloop
from whichloop.measure.calls import describe
from whichloop.profile import resolved


def call_of(statement, names, ran="scalar"):
    """Returns the call, and the statement's value."""
    with np.errstate(all="ignore"), whichloop.trace() as profile:
        value = eval(statement, {"np": np, **names})
    last = resolved(profile).pending[-1]
    last.loop.ran = ran
    return describe(last, longest_ms=math.inf)[0], value
