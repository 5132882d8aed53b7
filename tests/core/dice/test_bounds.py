import pytest
from hypothesis import assume, given, settings

from core.dice.bounds import bounds
from core.dice.expression import (
    Comparison,
    Condition,
    Die,
    Explode,
    Explosion,
    Number,
    Pool,
    Product,
    Quotient,
    Reroll,
    adds_dice,
    only_part,
)
from core.parser import parse
from tests.support import small_trees
from tests.support.reference import TooManyHandfulsError, pool_chances


@pytest.mark.parametrize(
    ("text", "low", "high"),
    [
        ("10000d1000000", 10_000, 10**10),
        ("2d6rr<=2", 6, 12),
        ("4d6!kh3", 3, 18),
        ("4d6!pkh3", 3, 18),
        ("4d6!kl3", 3, 15),
        ("1d6!kl1", 1, 5),
        ("4d6!dl1", 3, None),
        ("1d6!<=5", 6, None),
        ("1d6xo1", 2, 7),
        ("2d6!!ma10", 2, 20),
        ("7d10!t8", 0, None),
        ("7d10!t8f1", -7, None),
        ("10-1d6!", None, 9),
        ("1d6!-1d6!", None, None),
        ("100/1d6!", 0, 100),
        ("ceil(100/1d6!)", 1, 100),
        ("1d6!*0", 0, 0),
        ("abs(1d4-1d6)", 0, 5),
        ("min(1d6!,10)", 1, 10),
        ("{3d6,2d10,1d20}kh2", 5, 40),
        ("(1d6+6>=1d6)*5", 5, 5),
    ],
)
def test_true_bounds(text, low, high):
    assert bounds(only_part(parse(text)).expression) == (low, high)


def test_trees_that_the_parser_is_about_to_refuse_have_bounds():
    always = Condition(Comparison.AT_LEAST, 1)
    endless = Pool(1, Die.numbered(6), (Explode(Explosion.ADD, always),))
    assert bounds(endless).high is None
    assert bounds(Pool(1, Die.numbered(6), (Reroll((always,), once=False),))) == (0, 0)
    assert bounds(Quotient(Number(6), Pool(1, Die(range(-1, 2))))) == (-6, 6)
    assert bounds(Product((Number(10**400), endless))).high is None


@settings(max_examples=150)
@given(small_trees.pools(endless=True, most_modifiers=3))
def test_no_total_of_a_pool_lies_outside(pool):
    try:
        totals = pool_chances(pool, negligible=1e-5, most_work=5000)
    except TooManyHandfulsError:
        assume(False)
    low, high = bounds(pool)
    assert low is None or all(low <= total for total in totals)
    assert high is None or all(total <= high for total in totals)


@settings(max_examples=200)
@given(small_trees.pools())
def test_the_ends_are_reached_unless_dice_are_added(pool):
    assume(not any(map(adds_dice, pool.modifiers)))
    totals = pool_chances(pool, negligible=0)
    assert bounds(pool) == (min(totals), max(totals))
