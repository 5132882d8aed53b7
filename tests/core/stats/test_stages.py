"""Rolled counts, branches, names and measures, against every roll of the real roller."""

from collections import Counter
from fractions import Fraction
from itertools import count
from math import prod
from random import Random

import pytest

from core.dice.expression import (
    Absolute,
    Check,
    Clamp,
    Comparison,
    Condition,
    Count,
    Die,
    Drop,
    End,
    Explode,
    Explosion,
    Extreme,
    Group,
    If,
    Keep,
    KeepMiddle,
    Labelled,
    Let,
    Limited,
    Matches,
    Measured,
    Negation,
    Number,
    OfAKind,
    Part,
    Pool,
    Product,
    Remainder,
    Reroll,
    RolledPool,
    Sorted,
    Straight,
    Sum,
    Unique,
    Use,
)
from core.dice.odds import Method
from core.dice.trees import measuring, pools
from core.stats import analyze, sampling
from core.stats.moments import exact_moments, moments
from tests.support.enumeration import tally

ONE, TWO = (Condition(Comparison.EQUAL, face) for face in (1, 2))
HIGH = Condition(Comparison.AT_LEAST, 2)
SELECTIONS = [Keep(End.HIGHEST, 1), Keep(End.LOWEST, 2), Drop(End.LOWEST, 1), KeepMiddle(1)]
MODIFIERS = [
    *SELECTIONS,
    Reroll((ONE,), once=True),
    Clamp(End.LOWEST, 2),
    Explode(Explosion.ONCE, TWO),
    Limited(Explode(Explosion.ADD, TWO), 2),
    Limited(Reroll((ONE,), once=True), 1),
]
MEASURES = [
    Count(HIGH),
    Count(HIGH, ONE, TWO),
    Count(HIGH, None, Condition(Comparison.AT_LEAST, 3)),
    Matches(),
    OfAKind(),
    Straight(),
]
DICE = [Die.numbered(2), Die.numbered(3), Die((-1, 2, 2)), Die((0, 1, 5))]


class Trees:
    """Small trees, built directly, so that they include what no spelling reaches today."""

    def __init__(self, seed):
        self.random, self.names = Random(seed), count()
        self.pick = self.random.choice

    def some(self, options):
        return tuple(self.random.choices(options, k=self.pick([0, 0, 1, 1, 2])))

    def pool(self, dice=None):
        return Pool(dice or self.pick([1, 2, 3]), self.pick(DICE), self.some(MODIFIERS))

    def source(self, depth, uses):
        match self.pick(["pool", "pool", "rolled", "sized", "group", *["use"] * len(uses)]):
            case "rolled":
                return RolledPool(Remainder(self.tree(depth, uses), Number(3)), None, self.pool(2))
            case "sized":
                sides = Sum((Remainder(self.tree(depth, uses), Number(2)), Number(2)))
                dice = self.pick([Number(2), Pool(1, DICE[0])])
                return RolledPool(dice, sides, Pool(2, DICE[1], self.some(MODIFIERS)))
            case "group":
                return Group(tuple(self.tree(depth, uses) for _ in "ab"), self.some(SELECTIONS))
            case "use" if sources := [use for use, has_dice in uses if has_dice]:
                use = self.pick(sources)
                return Use(use.name, use.value, self.some(SELECTIONS))
        return self.pool()

    def let(self, depth, uses):
        has_dice = self.pick([True, True, False])
        value = self.source(0, uses) if has_dice else self.tree(1, uses)
        use = Use(f"n{next(self.names)}", value)
        return Let(use.name, value, self.tree(depth, [*uses, (use, has_dice)]))

    def leaf(self, uses):
        if not uses or self.random.random() < 0.2:
            return self.pick([Number(2), Pool(1, self.pick(DICE))])
        use, has_dice = self.pick(uses)
        if not has_dice:
            return use
        look = Use(use.name, use.value, self.some(SELECTIONS))
        return self.pick([look, Measured(look, self.pick(MEASURES))])

    def tree(self, depth, uses=()):
        if not depth:
            return self.leaf(uses)

        def part():
            return self.tree(depth - 1, uses)

        return self.pick(
            [
                lambda: self.let(depth, uses) if len(uses) < 3 else part(),
                lambda: self.let(depth, uses) if len(uses) < 2 else part(),
                lambda: Sum((part(), Negation(part()), Labelled(part(), "x"))),
                lambda: Product((part(), part())),
                lambda: If(part(), part(), part()),
                lambda: Check(part(), Comparison.ABOVE, part()),
                lambda: Extreme(End.LOWEST, (part(), Absolute(part()))),
                lambda: Remainder(part(), self.pick([Number(-3), Pool(1, DICE[1])])),
                lambda: self.source(depth - 1, uses),
                lambda: Sorted(
                    measuring(self.source(depth - 1, uses), self.pick(MEASURES)), End.LOWEST
                ),
            ]
        )()


def small_tree(seed):
    trees = Trees(seed)
    while True:
        tree = trees.let(2, []) if seed % 2 else trees.tree(2)
        rolls = prod(p.die.sides ** (p.count + len(p.modifiers)) for p in pools(tree))
        if rolls < 1500:
            return tree


def chances(totals):
    return {total: Fraction(ways, totals.outcomes) for total, ways in totals}


@pytest.mark.parametrize("seed", range(200))
def test_the_odds_are_the_rollers(seed):
    tree = small_tree(seed)
    expected = tally(tree)
    statistics = analyze(tree)
    assert statistics.method is Method.EXACT
    assert chances(statistics.distribution) == expected
    mean = sum(total * chance for total, chance in expected.items())
    variance = sum((total - mean) ** 2 * chance for total, chance in expected.items())
    for found in filter(None, [statistics, moments(tree), exact_moments(tree, 1)]):
        assert (found.mean, found.variance) == (mean, variance)


@pytest.mark.parametrize("seed", range(30))
def test_an_estimate_draws_every_total_as_often_as_it_should(seed):
    tree, rolls = small_tree(seed), 1000
    expected = tally(tree)
    seen = Counter(dict(sampling.sample(Part(tree), rolls)[0]))
    assert seen.keys() <= expected.keys()
    assert all(abs(seen[total] / rolls - chance) < 0.06 for total, chance in expected.items())


def test_unique_dice_are_estimated_as_unique():
    pool = Pool(3, Die.numbered(3), (Unique(),))
    assert list(sampling.sample(Part(pool), 50)[0]) == [(6, 50)]
