"""Reports as words and charts, with no more certainty than their method gives."""

from fractions import Fraction
from itertools import accumulate
from math import comb

from bot.kit.cards import Block, Field, Line, aligned, bold, line
from bot.kit.records import Record, rational
from bot.numbers import chance_in_full, decimal, percent, totals_between, whole
from core.dice.odds import Method, Report, at_least_once
from core.words import join, say, say_in, say_n

BOUNDED_NOTE = say("Bounded: explosions are followed until less than 1e-12 of the chance is left")

# Explosions are cut off at 1e-12, so a bounded chance near that size has no good digits.
_SMALLEST_BOUNDED = Fraction(1, 10**9)
_LEAST_SHOWN = Fraction(1, 10_000)

_MOST_COUNTS = 13
_MOST_EXACT_BITS = 2_000
_NEAR_NONE, _NEAR_ALL = Fraction(1, 10**30), 1 - Fraction(1, 10**15)


def labelled(name: str, value: str) -> Line:
    return line(name, ": ", bold(value))


def chance_line(name: str, chance: Fraction, report: Report) -> Line:
    return labelled(name, chance_text(chance, report.method, report.chance_margin))


def chance_text(chance: Fraction, method: Method, margin: float = 0.0) -> str:
    if chance in (0, 1) or method is Method.EXACT:
        return chance_in_full(chance)
    if method is Method.ESTIMATED:
        return _estimate(chance, margin)
    if chance < _SMALLEST_BOUNDED:
        return say("{chance} (under 1 in a billion)", chance=percent(chance))
    if 1 - chance < _SMALLEST_BOUNDED:
        return say("{chance} (all but under 1 in a billion)", chance=percent(chance))
    return chance_in_full(chance, exact=False)


def method_note(*reports: Report) -> str:
    """Of the roughest."""
    report = max(reports, key=lambda each: each.method.roughness)
    if report.method is not Method.ESTIMATED:
        return counted_note(report.method)
    source = say_n(
        "Estimated from {count:,} roll", "Estimated from {count:,} rolls", report.samples
    )
    margin = decimal(100 * report.chance_margin)
    notes = [source, say("margin of error ± {margin} points on any chance", margin=margin)]
    return join(" · ", [*notes, say("the average is exact")] if report.mean_is_exact else notes)


def counted_note(method: Method) -> str:
    return say_in("how odds were worked out", "Exact") if method is Method.EXACT else BOUNDED_NOTE


def _estimate(chance: Fraction, margin: float) -> str:
    """Within its margin of 0 or of 1, all that an estimate shows is a bound."""
    if chance < margin < 1 - chance:
        most = max(chance + Fraction(margin), _LEAST_SHOWN)
        return say("under {chance} (estimated)", chance=percent(most))
    if 1 - chance < margin < chance:
        least = min(chance - Fraction(margin), 1 - _LEAST_SHOWN)
        return say("over {chance} (estimated)", chance=percent(least))
    sentence = say("{chance} (estimated, ± {margin} points)")
    return sentence.format(chance=percent(chance), margin=decimal(100 * margin))


def average_text(report: Report) -> str:
    mean = report.mean
    if not report.mean_is_exact and report.method is Method.ESTIMATED:
        return _roughly(decimal(mean), report) + " (± " + decimal(report.mean_margin) + ")"
    is_rounded = report.mean_is_exact and (mean * 100).denominator != 1
    return decimal(mean) + (f" ({mean})" if is_rounded and mean.denominator < 10_000 else "")


def spread_text(report: Report) -> str:
    return join(" · ", spread_figures(report))


def spread_figures(report: Report) -> tuple[str, ...]:
    deviation = decimal(report.standard_deviation)
    deviation = deviation if report.mean_is_exact else _roughly(deviation, report)
    return (
        say("Median {total}", total=_roughly(whole(report.median), report)),
        say("Middle 90%") + ": " + _roughly(totals_between(*report.middle_90), report),
        say("Standard deviation {number}", number=deviation),
    )


def _roughly(number: str, report: Report) -> str:
    return say("about {number}", number=number) if report.method is Method.ESTIMATED else number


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
    rows = [("", say_in("successes", "exactly"), say_in("successes", "or more"))]
    for count in sorted(likeliest):
        tail = max(or_more[count], chances[count])
        rows.append((str(count), percent(chances[count]), percent(tail)))
    body: list[Block] = [labelled(say("Average"), decimal(chance * repeats)), aligned(rows)]
    if len(possible) > len(likeliest):
        body.append(line(say("Those are the {most} likeliest.", most=_MOST_COUNTS)))
    name = say_n("Successes in {count} roll", "Successes in {count} rolls", repeats)
    if method is Method.ESTIMATED:
        name = say("{heading} (estimated)", heading=name)
    return [Field(name, tuple(body), inline=False)]


def repeats_record(chance: Fraction, repeats: int) -> Record:
    if repeats == 1:
        return {}
    return {
        "chance_at_least_once": rational(at_least_once(chance, repeats)[0]),
        "successes": list(map(rational, success_counts(chance, repeats))),
    }
