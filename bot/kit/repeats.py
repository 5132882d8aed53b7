"""How many of a repeated roll or check succeed."""

from fractions import Fraction
from itertools import accumulate
from math import comb

from bot.kit.cards import Block, Field, Grid, bold, line
from bot.numbers import decimal, percent
from core.odds import Method

_MOST_COUNTS = 13
_MOST_EXACT_BITS = 2_000
_NEAR_NONE, _NEAR_ALL = Fraction(1, 10**30), 1 - Fraction(1, 10**15)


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
