"""The odds of whatever can be rolled. `docs/performance.md` is a guide to the methods."""

from core.dice.odds import Method
from core.stats.analysis import analyze
from core.stats.distribution import Distribution
from core.stats.moments import Summary, summarize
from core.stats.statistics import Statistics

__all__ = [
    "Distribution",
    "Method",
    "Statistics",
    "Summary",
    "analyze",
    "summarize",
]
