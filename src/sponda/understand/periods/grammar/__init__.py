"""The rules, shared by all languages. Upper-case symbols are roles of words; lower-case ones are built by rules."""

from sponda.understand.periods.grammar import clock, dates, ranges, relative, whole
from sponda.understand.periods.grammar.rules import GRAMMAR

__all__ = ["GRAMMAR", "clock", "dates", "ranges", "relative", "whole"]
