from fractions import Fraction

import pytest
from hypothesis import assume, given, settings

from core.budget import Budget, OverBudgetError
from core.dice.expression import only_part
from core.parser import parse
from core.stats import Method, analyze
from core.stats.methods.joint import by_hands
from core.stats.methods.marking import by_marking
from core.stats.methods.one_die import Roll
from core.stats.simplify import one_sided
from tests.support import small_trees
from tests.support.enumeration import tally
from tests.support.reference import TooManyHandfulsError, pool_chances


def pool_of(text):
    return only_part(parse(text)).expression


def marked(pool, seconds=60):
    with Budget(seconds):
        totals = by_marking(Roll.of(pool, 1e-15), pool.count, one_sided(pool.count, pool.modifiers))
    return {total: Fraction(ways, totals.outcomes) for total, ways in totals}


@pytest.mark.parametrize(
    "text",
    [
        "4d4kl3ro1kh2",
        "4d3dl1xodl1",
        "2d3xoxodh1ro2",
        "3dFxodl1dh1",
        "2d3xokh3mi2xo2kl3",
        "3d{-2,0,6}kh2xo0dl1cs>=1f<0",
        "3d4kh1xokh1",
    ],
)
def test_finite_pools_equal_the_rollers_tally(text):
    rolled = tally(parse(text))
    assert marked(pool_of(text)) == rolled
    statistics = analyze(parse(text))
    assert {total: statistics.chance_of(total) for total in rolled} == rolled


@settings(max_examples=150)
@given(small_trees.pools(endless=True, most_modifiers=3) | small_trees.pools())
def test_any_pool_matches_the_reference(pool):
    try:
        expected = pool_chances(pool, negligible=1e-9, most_work=10_000)
        found = marked(pool, seconds=0.3)
    except (TooManyHandfulsError, OverBudgetError):
        assume(False)
    forgotten = 1 - sum(expected.values())
    assert 0 <= 1 - sum(found.values()) < 1e-12
    for total in {*found, *expected}:
        assert abs(found.get(total, 0) - expected.get(total, 0)) < forgotten + 1e-11


@pytest.mark.parametrize(
    ("text", "method", "low", "high"),
    [
        ("8d20kl6ro1kh4", Method.EXACT, 4, 80),
        ("12d10dl4xodl1", Method.EXACT, 7, 150),
        ("2d1000kh1xokh1", Method.EXACT, 1, 1000),
        ("10d10kh5!", Method.BOUNDED, 5, None),
        ("10d8xoxodl2", Method.EXACT, 8, 304),
        ("10d12xo!dl4", Method.BOUNDED, 6, None),
        ("9d20dl2!p<=5dh3", Method.BOUNDED, 24, None),
    ],
)
def test_long_chains_of_game_size_are_not_estimated(text, method, low, high):
    statistics = analyze(parse(text), seconds=30)
    assert (statistics.method, statistics.minimum, statistics.maximum) == (method, low, high)
    assert statistics.distribution.cut / statistics.distribution.outcomes < 1e-12


@pytest.mark.parametrize("text", ["60d4!kl30", "40d3kh20ro1"])
def test_many_dice_agree_with_their_hands(text):
    pool = pool_of(text)
    hands, found = by_hands(Roll.of(pool, 0), pool.count, pool.modifiers), marked(pool)
    for total, ways in hands:
        assert abs(found.get(total, 0) - Fraction(ways, hands.outcomes)) < 1e-13


def test_marking_gives_way_when_the_budget_is_spent():
    with pytest.raises(OverBudgetError):
        marked(pool_of("4d4kl3ro1kh2"), seconds=1e-4)


@pytest.mark.parametrize(
    "text", ["3d3!dl1dh1", "3d3!pdh1kh2", "3d3!dl2kl2t2", "3d3!dh1ro1dl1", "4d3!dl1dh1dl1"]
)
def test_a_drop_among_chains_and_then_another_selection(text):
    found, expected = marked(pool_of(text)), pool_chances(pool_of(text), negligible=1e-12)
    for total in {*found, *expected}:
        assert found.get(total, 0) == pytest.approx(expected.get(total, 0), abs=1e-8)
