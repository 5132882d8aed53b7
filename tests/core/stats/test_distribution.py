from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.dice.expression import Comparison, End
from core.stats import Distribution, convolution
from core.stats.methods.extremes import extreme, verdict

weights = st.lists(st.integers(0, 9), max_size=4).map(lambda middle: [2, *middle, 3])
tallies = st.dictionaries(
    st.integers(-30, 30) | st.just(10**9), st.integers(1, 10**30), min_size=1, max_size=25
)


def of(tally):
    return Distribution.tallied(tally, sum(tally.values()))


def by_pairs(left, right, operation=int.__add__):
    result = Counter()
    for (a, a_ways), (b, b_ways) in product(left.items(), right.items()):
        result[operation(a, b)] += a_ways * b_ways
    return result


def by_repeated_pairs(tally, count):
    result = {0: 1}
    for _ in range(count):
        result = by_pairs(result, tally)
    return result


@pytest.mark.parametrize(("count", "sides"), list(product([1, 2, 3, 8], [1, 2, 3, 6, 7])))
def test_the_three_term_recurrence(count, sides):
    expected = by_repeated_pairs(dict.fromkeys(range(sides), 1), count)
    assert dict(enumerate(convolution.even_sum(count, sides))) == expected


@given(weights, st.integers(1, 6))
def test_the_power_of_a_weighted_die(die, count):
    expected = by_repeated_pairs(dict(enumerate(die)), count)
    assert dict(enumerate(convolution.weighted_sum(count, die))) == expected


@pytest.mark.parametrize("count", [150, 250])
def test_the_power_of_a_weighted_die_with_short_and_with_long_counts(count):
    expected = [comb(2 * count, k) * 3**k for k in range(2 * count + 1)]
    assert convolution.weighted_sum(count, [1, 6, 9]) == expected


def test_unpacking_keeps_long_gaps():
    counts = [7, *[0] * 5000, 1, 0, 3]
    assert convolution.unpack(convolution.pack(counts, 5), 5) == counts


@given(tallies, tallies)
def test_sums(left, right):
    assert list(of(left) + of(right)) == sorted(by_pairs(left, right).items())


@given(tallies, st.integers(0, 3))
def test_repeats(tally, count):
    assert dict(of(tally).repeat(count)) == by_repeated_pairs(tally, count)


@given(tallies, tallies, st.sampled_from(End), st.sampled_from(Comparison))
def test_comparing(left, right, end, comparison):
    pick = max if end is End.HIGHEST else min
    expected = by_pairs(by_pairs(left, left, pick), right, pick)
    assert dict(extreme(end, [(of(left), 2), (of(right), 1)])) == expected
    assert dict(verdict(of(left), comparison, of(right))) == by_pairs(left, right, comparison.holds)


def test_gaps_are_not_stored():
    d6 = Distribution.spaced(1, 1, [1] * 6, 6)
    assert len((d6.scaled(1_000_000) + d6).ways) == 36


def test_chance_left_out_of_a_mix_is_cut():
    coin = Distribution.spaced(1, 1, [1, 1], 2)
    mixed = Distribution.mix([(Fraction(1, 3), coin), (Fraction(1, 2), Distribution.constant(2))])
    assert (list(mixed), mixed.cut, mixed.outcomes) == ([(1, 1), (2, 4)], 1, 6)


def test_rounding_an_endless_die_never_raises_a_chance():
    ways = [3**60, 3**59, 1]
    rounded = Distribution.spaced(0, 1, ways, sum(ways) + 1, truncated=True).repeat(5)
    exact, outcomes = by_repeated_pairs(dict(enumerate(ways)), 5), (sum(ways) + 1) ** 5
    assert rounded.outcomes < 2**130
    for total, count in exact.items():
        lost = Fraction(count, outcomes) - Fraction(rounded.ways_of(total), rounded.outcomes)
        assert 0 <= lost < 1e-22
