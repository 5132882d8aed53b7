"""The odds of whatever can be rolled. `docs/performance.md` is a guide to the methods."""

from core.odds import Method
from core.stats.analysis import analyze, expected_seconds
from core.stats.distribution import Distribution
from core.stats.moments import Summary, summarize
from core.stats.prices import DEFAULT_SECONDS
from core.stats.statistics import Statistics

__all__ = [
    "DEFAULT_SECONDS",
    "Distribution",
    "Method",
    "Statistics",
    "Summary",
    "analyze",
    "expected_seconds",
    "summarize",
]
