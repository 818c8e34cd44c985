"""Another call gives what the program uses with far less work. There is a file for each field."""

from importlib import import_module

from whichloop.analysis.advice.cause import Cause
from whichloop.analysis.advice.recipes import recipes_in

_FIELDS = (
    *("distances", "scans", "sorting", "matrices", "decompositions", "sparse", "filters"),
    "containers",
)
_MODULES = [import_module(f"{__name__}.{name}") for name in _FIELDS]
CAUSE = Cause("algorithm", [each for module in _MODULES for each in recipes_in(vars(module))])
