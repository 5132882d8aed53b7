"""Dice that depend on each other: rolled counts, limits, sets, branches and names."""

from collections import Counter

import pytest
from hypothesis import given, settings

from bot.features.roll.replies import roll_record
from bot.kit.working import working
from core.dice.bounds import bounds
from core.dice.bounds.reach import Reach
from core.dice.expression import End, Group, Keep, Use
from core.dice.reading import describe, spell
from core.dice.trees import counts_successes
from core.parser import parse
from core.questions.luck import natural_faces
from core.roller import roll
from tests.support import small_trees
from tests.support.enumeration import showing, tally
from tests.support.joint_reference import exact_chances
from tests.support.parsing import expression

TREES = small_trees.joint_pools() | small_trees.wider_expressions()


@pytest.mark.parametrize(
    ("text", "faces", "total"),
    [
        ("(1d4)d6", [2, 5, 6], 11),
        ("(1d4-1)d6+1", [1], 1),
        ("2d(1d6)", [4, 4, 1], 5),
        ("3d20km1", [19, 2, 7], 7),
        ("3d6u", [4, 4, 5, 4, 5, 1], 10),
        ("3d6mi3u", [1, 2, 6, 3, 1], 10),
        ("3d6kh2u", [2, 5, 5, 2], 7),
        ("2d6!lim2", [6, 6, 6, 6], 24),
        ("2d6!lim2", [6, 6, 1, 2], 15),
        ("2d6!!lim2kh1", [6, 6, 6, 6], 18),
        ("2d6!plim2", [6, 6, 6, 3], 19),
        ("3d6xolim2", [6, 6, 6, 6, 1], 25),
        ("3d6ro<=3lim2", [3, 2, 1, 1, 6], 10),
        ("2d6rr<=2lim3", [2, 1, 1, 5, 1], 6),
        ("3d10cs>=7ds10f1", [10, 7, 1], 2),
        ("{2d6,1d8}cs>=5", [2, 3, 4], 1),
        ("5d6mt", [2, 2, 5, 5, 5], 2),
        ("5d6mt2>=4", [2, 2, 5, 5, 5], 1),
        ("ofakind(5d6)", [2, 2, 5, 5, 5], 3),
        ("straight(5d6)", [4, 2, 3, 3, 6], 3),
        ("(1d6-4)%3", [2], 1),
        ("if(1d20>=15,2d6,1d4)", [14, 3], 3),
        ("let $a=1d6 in $a*$a", [5], 25),
        ("let $p=4d6kh3 in $p kh1-$p kl1", [1, 6, 2, 4], 4),
    ],
)
def test_each_die_is_rolled_and_recorded_once(text, faces, total):
    randomizer = showing(*faces)
    outcome = roll(parse(text), randomizer)
    assert (outcome.total, len(randomizer.stops)) == (total, len(faces))
    thrown = Counter(zip(randomizer.stops, faces, strict=True))
    assert natural_faces([outcome]) == thrown
    assert Counter((die["sides"], die["face"]) for die in roll_record(outcome)["dice"]) == thrown


@settings(max_examples=150)
@given(TREES)
def test_the_roller_follows_the_written_rules(tree):
    exact, rolled = exact_chances(tree), tally(tree, most_draws=7)
    # Both add up to 1 unless draws were cut short, and then none may be above its true chance.
    assert sum(exact.values()) == 1
    assert rolled
    assert all(chance <= exact.get(total, 0) for total, chance in rolled.items())


@settings(max_examples=200)
@given(TREES)
def test_no_total_is_ruled_out(tree):
    totals, reach = exact_chances(tree), Reach(tree)
    for low, high in (bounds(tree), reach.ends):
        assert low <= min(totals) <= max(totals) <= high
    assert all(reach.includes_any(total, total) for total in totals)


@settings(max_examples=60)
@given(TREES)
def test_every_tree_can_be_shown(tree):
    assert all([spell(tree), describe(tree), working(roll(tree).rolled)])


@pytest.mark.parametrize(
    ("text", "low", "high"),
    [
        ("3d6u", 6, 15),
        ("4d6ukh3", 9, 15),
        ("3d6!lim2", 3, 30),
        ("3d6!!lim2", 3, 30),
        ("1d6!plim2", 1, 16),
        ("4d6rr1lim2", 4, 24),
        ("5d6km3", 3, 18),
        ("(1d4-1)d6", 0, 18),
        ("(1d3+1)d6kh2", 2, 12),
        ("(1d4)d10!cs>=8f1", -4, None),
        ("2d(1d6)", 2, 12),
        ("4d10cs>=6ds10f1", -4, 8),
        ("4d10!cs>=6ds10f1", -4, None),
        ("{1d4,1d8,9}cs>=5", 1, 2),
        ("7d6mt", 1, 3),
        ("6d6!mt", 0, 6),
        ("ofakind(7d6)", 2, 7),
        ("straight(12d6)", 1, 6),
        ("1d100%10", 0, 9),
        ("1d4%10", 1, 4),
        ("1d6!%4", 0, 3),
        ("if(1d6,1d4,100)", 1, 4),
        ("let $p=3d6 in $p kh1", 1, 6),
    ],
)
def test_true_bounds(text, low, high):
    assert bounds(expression(text)) == (low, high)


def test_names_built_on_names_are_bounded_once_each():
    roll = Group((expression("1d6"),))
    for name in "abcdefghij":
        roll = Group((Use(name, roll, (Keep(End.HIGHEST, 1),)),) * 50)
    assert bounds(roll) == Reach(roll).ends == (50, 300)


@pytest.mark.parametrize(
    "text",
    [
        "(1d4+1)d6kh2cs>=5",
        "2d(1d6)",
        "2d{0..9}",
        "3d20km1",
        "4d6ukh3",
        "4d6ro<=3lim2",
        "3d6!plim2",
        "4d10cs>=6ds10f1",
        "{6x 4d6kh3}cs>=16",
        "{2x 1d6,1d8}mt",
        "5d6mt2>=4",
        "straight(5d6)",
        "8d6sd",
        "6d6mtsa",
        "(1d6-4)%3",
        "2*(1d100%10)",
        "1d6%(-2)",
        "{3#4+1d6}kh1",
        "{4,4,2x 1d6}kh1",
        "if(1d20+5>=15,2d6,1d4)",
        "if(3d6 vs 10,2,1)",
        "let $a=1d20 in if($a=20,$a/2,0) vs 4",
        "(let $p=3d6 in $p kh2cs>=4+$p mt)*2",
        "let $n=1d4 in ($n)d6-$n",
    ],
)
def test_canonical_spellings(text):
    assert spell(parse(text)) == text


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("(1d4)d6", "as many size-6 dice as the roll of 1 size-4 die"),
        ("2d(1d6)", "2 dice sized by one roll of 1 size-6 die"),
        ("3d20km1", "3 size-20 dice, keeping the middle one"),
        ("3d6u", "3 size-6 dice, rerolling repeats until all differ"),
        ("3d6!lim2", "3 size-6 dice, exploding on 6 (at most 2 times for the whole pool)"),
        (
            "4d10cs>=9ds10",
            "4 size-10 dice, counting a success for each 9 or 10, twice if it is 10",
        ),
        (
            "{3x 1d6}mt",
            "the separate totals of 3 rolls of 1 size-6 die, counting the sets of 2 or more alike",
        ),
        ("8d6sd", "8 size-6 dice, shown highest first"),
        ("1d100%10", "the remainder of 1 size-100 die divided by 10"),
        ("if(1d6>4,2,1)", "if 1 size-6 die is more than 4, then 2, otherwise 1"),
        ("let $a=1d6 in $a*$a", "with $a as one roll of 1 size-6 die: $a times $a"),
    ],
)
def test_readings(text, words):
    assert describe(parse(text)) == words


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("(1d4)d6cs>=5", True),
        ("5d10cs>=7ds10+1", True),
        ("let $p=5d10 in $p cs>=6", True),
        ("let $p=5d10 in $p cs>=6+$p", False),
        ("if(1d6>3,3d6cs>=5,0)", True),
        ("if(3d6cs>=5,1d6,0)", False),
        ("6d6mt", False),
    ],
)
def test_which_totals_are_successes(text, counts):
    assert counts_successes(expression(text)) is counts
