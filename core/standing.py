"""How often one rolls at least as well as some totals. It is a question about bands."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate

from core.expression import Bands, Comparison, Part
from core.odds import Report


def low_is_good(part: Part) -> bool:
    roll_under = (Comparison.BELOW, Comparison.AT_MOST)
    return part.target is not None and part.target.comparison in roll_under


def question(part: Part, totals: Sequence[int]) -> Part:
    """The roll whose report `at_least_as_well` needs: a band begins or ends at each total."""
    above = 1 if low_is_good(part) else 0
    return Part(part.expression, Bands(tuple(total + above for total in sorted(set(totals)))))


def at_least_as_well(
    part: Part, totals: Sequence[int], report: Report
) -> list[tuple[int, Fraction]]:
    """Each different total with its chance, the best total first."""
    order = 1 if low_is_good(part) else -1
    best_first = sorted(set(totals))[::order]
    bands = report.band_chances[::order]
    # An inexact report's bands need not add up to exactly 1.
    whole = sum(bands)
    return [
        (total, chance / whole)
        for total, chance in zip(best_first, accumulate(bands), strict=False)
    ]
