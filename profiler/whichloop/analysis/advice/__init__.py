"""Say why a program was slow and what would help, from a profile's plain data alone."""

from whichloop.analysis.advice.items import Advice
from whichloop.analysis.advice.ranking import advise, top_advice
from whichloop.analysis.advice.tried import rewrites_of

__all__ = ["Advice", "advise", "rewrites_of", "top_advice"]
