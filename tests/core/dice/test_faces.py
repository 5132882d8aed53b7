"""Runs of values, checked against the same values listed one by one."""

import random
from collections import Counter

import pytest

from core.dice.expression import Comparison, Condition, Count
from core.dice.faces import Run, by_score, covering, merged, split


def listed(runs):
    tally = Counter()
    for low, high, ways in runs:
        tally.update(dict.fromkeys(range(low, high + 1), ways))
    return tally


def some_runs(chance):
    lows = [chance.randint(-8, 8) for _ in range(chance.randint(0, 5))]
    return [Run(low, low + chance.randint(0, 4), chance.randint(1, 3)) for low in lows]


def a_condition(chance):
    return Condition(chance.choice(list(Comparison)), chance.randint(-6, 9))


@pytest.fixture(params=range(40))
def chance(request):
    return random.Random(request.param)


def test_a_split_puts_each_value_on_its_own_side(chance):
    runs, conditions = some_runs(chance), [a_condition(chance), a_condition(chance)]
    meeting, failing = map(listed, split(runs, conditions))
    assert meeting + failing == listed(runs)
    assert set(meeting) == {n for n in listed(runs) if any(c.matches(n) for c in conditions)}
    assert not meeting & failing


def test_each_value_is_under_the_score_that_the_roller_gives_it(chance):
    runs, counting = some_runs(chance), Count(a_condition(chance), a_condition(chance))
    scores = {value: score for score, part in by_score(runs, counting) for value in listed(part)}
    assert scores == {value: counting.score(value) for value in listed(runs)}


def test_merging_adds_the_ways_and_covering_forgets_them(chance):
    runs = some_runs(chance)
    values = listed(runs)
    assert listed(merged(runs)) == values
    assert listed(covering(runs)) == dict.fromkeys(values, 1)
    assert len(covering(runs)) == len([value for value in values if value - 1 not in values])
