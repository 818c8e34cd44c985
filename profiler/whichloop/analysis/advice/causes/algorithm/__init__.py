"""Another call gives what the program uses with far less work. There is a file for each field."""

from whichloop.analysis.advice.cause import Cause
from whichloop.analysis.advice.causes.algorithm import distances, filters, matrices, scans, sorting
from whichloop.analysis.advice.recipes import recipes_in

_FIELDS = distances, scans, sorting, matrices, filters
CAUSE = Cause("algorithm", [each for field in _FIELDS for each in recipes_in(vars(field))])
