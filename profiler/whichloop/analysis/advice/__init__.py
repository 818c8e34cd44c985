"""Say why ops were slow and what would help, from a profile's plain data alone."""

from whichloop.analysis.advice.items import Advice
from whichloop.analysis.advice.ranking import advise, top_advice

__all__ = ["Advice", "advise", "top_advice"]
