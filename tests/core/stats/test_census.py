"""The census, called directly, because the planner often prefers marking for the same dice."""

from itertools import product

import pytest

from core.dice.expression import Drop, End, Keep
from core.dice.faces import Faces
from core.stats.methods.census import by_census
from core.stats.methods.one_die import Roll
from core.stats.prices import Deadline
from core.stats.simplify import Window
from tests.support.parsing import expression
from tests.support.reference import pool_chances

SELECTIONS = [kind(end, count) for kind in (Keep, Drop) for end in End for count in (1, 3)]


@pytest.mark.parametrize(
    "text",
    [
        *["2d4!>=3kh3", "2d4!>=3kl2", "1d8!>=7kh3", "3d6!dl1dl1", "3d6!dh1kh2kl1", "2d6!kh3dl1"],
        *["3d6!kh4dl2", "2d6!dl1kh1", "1d6! !!1kl1", "1d6!xo1kh2", "2d6!ro1kh2"],
        *[
            "2d3xoxo1kh2",
            "2d6!pkl2",
            "3d3kh2xo1kl2",
            "2d4ro1!mi2kh2",
            "3d3kh2ro<=2kh1",
            "3d3kh2mi2kh1",
            "1d6! !!kh1",
            "2d6!dl1ro1kh1",
        ],
    ],
)
def test_a_census_matches_the_reference(text):
    pool = expression(text)
    roll = Roll(Faces.on(pool.die), None, 1e-9)
    found = by_census(roll, pool.count, pool.modifiers, [], Deadline(60))
    expected = pool_chances(pool, negligible=1e-7)
    forgotten = 1 - sum(expected.values())
    assert forgotten < 1e-3
    assert 0 <= found.cut / found.outcomes < 1e-8
    for total in {*found.totals, *expected}:
        assert abs(found.ways_of(total) / found.outcomes - expected[total]) < forgotten + 1e-8


def selected(dice, selections):
    for rule in selections:
        dice = sorted(dice, reverse=rule.end is End.HIGHEST)
        dice = dice[: rule.count] if isinstance(rule, Keep) else dice[rule.count :]
    return sorted(dice)


@pytest.mark.parametrize("fewest", [1, 3, 4, 6])
def test_a_window_holds_for_any_number_of_dice_from_the_fewest(fewest):
    for length in (1, 2, 3):
        for selections in product(SELECTIONS, repeat=length):
            if window := Window.among_at_least(fewest, selections):
                for size in (fewest, fewest + 1, 12):
                    dice = sorted(range(size), reverse=window.end is End.HIGHEST)
                    assert sorted(dice[window.skip : window.depth]) == selected(dice, selections)


@pytest.mark.parametrize(
    ("text", "window"),
    [
        ("dl1dl2", Window(End.LOWEST, 3, None)),
        ("dh1kh9", Window(End.HIGHEST, 1, 9)),
        ("dh1kh3kl1", Window(End.HIGHEST, 3, 1)),
        ("dh1kh4kl1", None),
        ("dh1dl1", None),
    ],
)
def test_there_is_a_window_unless_the_number_of_dice_matters(text, window):
    assert Window.among_at_least(4, expression(f"4d6{text}").modifiers) == window
