"""Looks at the same dice, and modifiers that act jointly, against every path of the roller."""

from fractions import Fraction
from math import comb, perm
from random import Random

import pytest

from core.budget import Budget, OverBudgetError
from core.dice.expression import (
    Clamp,
    Comparison,
    Condition,
    Count,
    Die,
    Drop,
    End,
    Explode,
    Explosion,
    Group,
    Keep,
    KeepMiddle,
    Limited,
    Matches,
    Number,
    OfAKind,
    Part,
    Pool,
    Reroll,
    Straight,
    Unique,
    kept_ranks,
)
from core.roller import measured, roll_once
from core.stats.distribution import Distribution
from core.stats.methods.joint import pool_source
from core.stats.methods.one_die import Roll
from core.stats.methods.pools import pool_totals
from core.stats.methods.sets import Look, group_source, looked_at
from tests.support.enumeration import every_result, tally

D3, D4 = Die.numbered(3), Die.numbered(4)
GAPPED = Die((-2, 1, 1, 3))
ONE, THREE = Condition(Comparison.EQUAL, 1), Condition(Comparison.EQUAL, 3)
LOW, HIGH = Condition(Comparison.AT_MOST, 2), Condition(Comparison.AT_LEAST, 3)
BEST, WORST = Keep(End.HIGHEST, 2), Drop(End.HIGHEST, 1)
MEASURES = [
    *(None, Count(HIGH, ONE, THREE), Matches(), Matches(2, LOW), Matches(1)),
    *(OfAKind(), Straight()),
]
SELECTIONS = [(), (BEST,), (WORST,), (KeepMiddle(1),), (BEST, WORST), (Drop(End.LOWEST, 9),)]
FINITE = [
    *(BEST, WORST, Clamp(End.LOWEST, 2), Reroll((ONE,), True), Explode(Explosion.ONCE, THREE)),
    *(Limited(Reroll((LOW,), once), limit) for once in (True, False) for limit in (1, 2)),
    *(Limited(Explode(kind, THREE), limit) for kind in Explosion for limit in (1, 2)),
    Limited(Explode(Explosion.ADD, HIGH), 2),
]


def seen(values, look):
    values = sorted(values)
    for selection in look.selections:
        values = [values[rank] for rank in kept_ranks(selection, len(values))]
    return sum(values) if look.measure is None else measured(look.measure, values)


def by_roller(node, looks, most_draws=None):
    def results(randomizer):
        values = roll_once(Part(node), randomizer).rolled.values
        return tuple(seen(values, look) for look in looks)

    return every_result(results, most_draws)


def chances(source, looks):
    joint = looked_at(source, looks)
    return {results: Fraction(ways, joint.outcomes) for results, ways in joint.ways.items()}


def of_pool(pool, looks):
    return chances(pool_source(Roll.of(pool, 1e-14), pool.count, pool.modifiers), looks)


def some_looks(random):
    count = random.randint(1, 3)
    return [Look(random.choice(SELECTIONS), random.choice(MEASURES)) for _ in range(count)]


@pytest.mark.parametrize("seed", range(120))
def test_looks_and_totals_of_any_pool_that_ends(seed):
    random = Random(seed)
    modifiers = tuple(random.choices(FINITE, k=random.randint(0, 2)))
    counting = random.choice([None, None, Count(HIGH, ONE)])
    pool = Pool(random.randint(2, 3), random.choice([D3, D4, GAPPED]), modifiers, counting)
    looks = some_looks(random)
    assert of_pool(pool, looks) == by_roller(pool, looks)
    totals = pool_totals(pool, 1e-14)
    assert {total: Fraction(ways, totals.outcomes) for total, ways in totals} == tally(pool)


@pytest.mark.parametrize("seed", range(25))
def test_looks_at_unlike_members(seed):
    random = Random(seed)
    pools = [Pool(1, D4), Pool(2, D3), Pool(1, GAPPED), Pool(1, Die((0, 1000)))]
    members, selections = random.choices(pools, k=3), random.choice(SELECTIONS)
    looks = some_looks(random)
    rolls = [(pool_totals(pool, 0), 1) for pool in members]
    source = group_source([*rolls, (Distribution.constant(2), 1)], selections)
    assert chances(source, looks) == by_roller(Group((*members, Number(2)), selections), looks)


@pytest.mark.parametrize(
    ("count", "die", "modifiers"),
    [
        (3, D4, (Unique(),)),
        (3, D4, (Unique(), BEST)),
        (2, D3, (Unique(), Reroll((ONE,), True))),
        (2, GAPPED, (Unique(),)),
        (3, D3, (BEST, Unique())),
        (2, D3, (Clamp(End.LOWEST, 2), Unique())),
        (2, D3, (Explode(Explosion.ADD, THREE),)),
        (2, D3, (Explode(Explosion.PENETRATE, THREE), BEST)),
        (2, D3, (Explode(Explosion.COMPOUND, THREE), Limited(Reroll((LOW,), True), 1))),
    ],
)
def test_rolls_without_end_have_at_least_the_chances_of_the_short_ones(count, die, modifiers):
    pool, looks = Pool(count, die, modifiers), [Look(), Look((), Straight())]
    ours, short = of_pool(pool, looks), by_roller(pool, looks, most_draws=9)
    assert sum(short.values()) > 0.98
    assert 1 - 1e-12 < sum(ours.values()) <= 1
    assert all(ours[results] >= chance for results, chance in short.items())


def test_birthdays():
    apart = of_pool(Pool(23, Die.numbered(365)), [Look((), Matches())])[0,]
    assert apart == Fraction(perm(365, 23), 365**23)


def test_every_lottery_draw_is_as_likely():
    totals = pool_totals(Pool(6, Die.numbered(49), (Unique(),)), 0)
    assert Fraction(totals.ways_of(21), totals.outcomes) == Fraction(1, comb(49, 6))


def test_it_gives_way_when_the_budget_is_spent():
    pool = Pool(20, Die.numbered(20), (Limited(Reroll((LOW,), True), 3),))
    with pytest.raises(OverBudgetError), Budget(1e-4):
        pool_totals(pool, 0)
