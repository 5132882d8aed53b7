from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.dice.expression import End, only_part
from core.parser import parse
from core.stats import Distribution, Method, analyze
from core.stats.methods.keep import keep
from core.stats.methods.pools import chosen
from tests.support.reference import pool_chances

dice = st.dictionaries(st.integers(-2, 6), st.integers(1, 2), min_size=1, max_size=4)
ends = st.sampled_from(End)


def of(die):
    return Distribution.tallied(die, sum(die.values()))


def by_brute_force(handful, end, skipped, kept):
    ways = Counter()
    for roll in product(*(die.items() for die in handful)):
        values = sorted((value for value, _ in roll), reverse=end is End.HIGHEST)
        ways[sum(values[skipped : skipped + kept])] += prod(weight for _, weight in roll)
    return ways


@given(dice, ends, st.integers(1, 4), st.integers(1, 2))
def test_keeping_of_weighted_dice(die, end, kept, dropped):
    expected = by_brute_force([die] * (kept + dropped), end, 0, kept)
    assert dict(keep(of(die), kept + dropped, end, kept)) == expected


@pytest.mark.parametrize(("sides", "count", "kept"), [(2, 9, 7), (3, 7, 4), (6, 5, 2), (9, 4, 3)])
def test_keeping_of_fair_dice(sides, count, kept):
    die = dict.fromkeys(range(1, sides + 1), 1)
    expected = by_brute_force([die] * count, End.HIGHEST, 0, kept)
    assert dict(keep(of(die), count, End.HIGHEST, kept)) == expected


@given(dice, dice, st.integers(0, 2), st.integers(1, 3))
def test_any_ranks_of_unlike_dice(first, second, skipped, kept):
    found = chosen([(of(first), 2), (of(second), 3)], range(skipped, skipped + kept))
    expected = of(by_brute_force([first] * 2 + [second] * 3, End.LOWEST, skipped, kept))
    assert list(found.reduced()) == list(expected.reduced())


@pytest.mark.parametrize("text", ["4d6!!kh2", "3d4!!kl2", "3d4!dh1dl1", "4d4kh3!!kh2", "4d6!pdl1"])
def test_keeping_of_exploding_dice(text):
    statistics = analyze(parse(text))
    assert statistics.method is Method.BOUNDED
    for total, chance in pool_chances(only_part(parse(text)).expression, 1e-11).items():
        assert statistics.chance_of(total) == pytest.approx(chance, abs=1e-7)


def test_a_keep_after_an_explosion_is_exact():
    # The best is a 5 if the chain has a 5 and no 6: (1/6)/(1 - 1/6) × 4/6.
    statistics = analyze(parse("1d6!>=5kh1"))
    assert statistics.method is Method.EXACT
    assert statistics.chance_of(5) == Fraction(2, 15)
