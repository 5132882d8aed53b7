"""Reports as words and charts, with no more certainty than their method gives."""

from fractions import Fraction
from itertools import accumulate
from math import comb

from bot.kit.cards import Block, Field, Grid, bold, line
from bot.kit.records import Record, rational
from bot.numbers import chance_in_full, decimal, percent, whole
from core.odds import Method, Report, at_least_once

BOUNDED_NOTE = "Bounded: explosions are followed until less than 1e-12 of the chance is left"

# Explosions are cut off at 1e-12, so a bounded chance near that size has no good digits.
_SMALLEST_BOUNDED = Fraction(1, 10**9)

_MOST_COUNTS = 13
_MOST_EXACT_BITS = 2_000
_NEAR_NONE, _NEAR_ALL = Fraction(1, 10**30), 1 - Fraction(1, 10**15)


def chance_text(chance: Fraction, method: Method, margin: float = 0.0) -> str:
    if chance in (0, 1) or method is Method.EXACT:
        return chance_in_full(chance)
    if method is Method.ESTIMATED:
        return _estimate(chance, margin)
    if chance < _SMALLEST_BOUNDED:
        return f"{percent(chance)} (under 1 in a billion)"
    if 1 - chance < _SMALLEST_BOUNDED:
        return f"{percent(chance)} (all but under 1 in a billion)"
    return chance_in_full(chance, exact=False)


def method_note(report: Report) -> str:
    if report.method is Method.EXACT:
        return "Exact"
    if report.method is Method.BOUNDED:
        return BOUNDED_NOTE
    source = f"{whole(report.samples)} rolls" if report.samples else "the normal curve"
    known = "; the average is known exactly" if report.mean_is_exact else ""
    margin = decimal(100 * report.chance_margin)
    return f"Estimated from {source}: margin of error ± {margin} points on any chance{known}"


def _estimate(chance: Fraction, margin: float) -> str:
    """Within its margin of 0 or of 1, all that an estimate shows is a bound."""
    if chance < margin < 1 - chance:
        return f"under {percent(chance + Fraction(margin)).lstrip('<')} (estimated)"
    if 1 - chance < margin < chance:
        return f"over {percent(chance - Fraction(margin)).lstrip('>')} (estimated)"
    return f"{percent(chance)} (estimated, ± {decimal(100 * margin)} points)"


def average_text(report: Report) -> str:
    if report.mean_is_exact:
        return exact_average(report.mean)
    if report.method is Method.ESTIMATED:
        return f"about {decimal(report.mean)} (± {decimal(report.mean_margin)})"
    return decimal(report.mean)


def exact_average(mean: Fraction) -> str:
    rounded = (mean * 100).denominator != 1
    return f"{decimal(mean)} ({mean})" if rounded and mean.denominator < 10_000 else decimal(mean)


def spread_text(report: Report) -> str:
    about = "about " if report.method is Method.ESTIMATED else ""
    low, high = report.middle_90
    deviation = ("" if report.variance_is_exact else about) + decimal(report.standard_deviation)
    return (
        f"Median {about}{whole(report.median)} · Middle 90%: {about}{whole(low)} to {whole(high)}"
        f" · Standard deviation {deviation}"
    )


def report_record(report: Report) -> Record:
    record: Record = {
        "min": report.minimum,
        "max": report.maximum,
        "mean": rational(report.mean),
        "variance": rational(report.variance),
        "median": report.median,
        "modes": list(report.modes),
        "middle_90": list(report.middle_90),
        "method": str(report.method),
    }
    if report.chance is not None:
        record["chance"] = rational(report.chance)
    if report.method is Method.ESTIMATED:
        record["mean_margin"] = f"{report.mean_margin:.3g}"
        record["chance_margin"] = f"{report.chance_margin:.3g}"
    return record


def success_counts(chance: Fraction, repeats: int) -> list[Fraction]:
    """The chance of no success, of one, and so on. Past short fractions, to about 15 places."""
    counts = range(repeats + 1)
    if chance.denominator.bit_length() * repeats <= _MOST_EXACT_BITS:
        return [comb(repeats, n) * chance**n * (1 - chance) ** (repeats - n) for n in counts]
    hit, miss = float(chance), float(1 - chance)
    rounded = (Fraction(comb(repeats, n) * hit**n * miss ** (repeats - n)) for n in counts)
    return [min(max(each, _NEAR_NONE), _NEAR_ALL) for each in rounded]


def success_fields(chance: Fraction | None, repeats: int, method: Method) -> list[Field]:
    """For a repeated roll with a target: how many of the rolls succeed."""
    if chance is None or repeats == 1:
        return []
    chances = success_counts(chance, repeats)
    or_more = [1 - below for below in accumulate(chances, initial=Fraction(0))]
    possible = [count for count, each in enumerate(chances) if each]
    likeliest = sorted(possible, key=lambda count: -float(chances[count]))[:_MOST_COUNTS]
    rows = [f"{'':3} {'exactly':>7} {'or more':>7}"]
    for count in sorted(likeliest):
        tail = percent(max(or_more[count], chances[count]))
        rows.append(f"{count:3} {percent(chances[count]):>7} {tail:>7}")
    body: list[Block] = [line("Average: ", bold(decimal(chance * repeats))), Grid(tuple(rows))]
    if len(possible) > len(likeliest):
        body.append(line(f"Those are the {_MOST_COUNTS} likeliest."))
    note = " (estimated)" if method is Method.ESTIMATED else ""
    return [Field(f"Successes in {repeats} rolls{note}", tuple(body), inline=False)]


def repeats_record(chance: Fraction, repeats: int) -> Record:
    if repeats == 1:
        return {}
    return {
        "chance_at_least_once": rational(at_least_once(chance, repeats)[0]),
        "successes": list(map(rational, success_counts(chance, repeats))),
    }
