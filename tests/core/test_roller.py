import random

import pytest

from core.dice.expression import Drop, End, Keep, kept_ranks
from core.dice.outcome import PoolDie
from core.dice.trees import children
from core.errors import NotationError
from core.parser import parse
from core.roller import is_large, roll, roll_all
from tests.support.enumeration import showing


@pytest.mark.parametrize(
    ("text", "faces", "total"),
    [
        ("2d4+3", [4, 1], 8),
        ("10-1d6", [6], 4),
        ("4d6kh3", [2, 6, 1, 5], 13),
        ("4d6kl1", [2, 6, 1, 5], 1),
        ("5d10dh1dl1", [9, 1, 4, 10, 3], 16),
        ("2d6ro<=2", [1, 5, 2], 7),
        ("2d6rr<=2", [1, 5, 2, 1, 3], 8),
        ("2d6!", [6, 2, 6, 1], 15),
        ("2d6xo", [6, 2, 6], 14),
        ("1d6!p", [6, 6, 3], 13),
        ("2d6!!kh1", [6, 5, 2], 8),
        ("2d6!kh1", [6, 5, 2], 6),
        ("2d6kl1!", [6, 5], 5),
        ("2d6kh1ro1", [1, 5], 5),
        ("2d6mi3ma5", [1, 6], 8),
        ("1d6mi3!", [6, 1], 7),
        ("1d6!mi3", [6, 1], 9),
        ("4d10t8f1", [8, 1, 10, 7], 1),
        ("4dF", [1, 1, 2, 3], -1),
        ("2d{1,1,2,5}", [2, 4], 6),
        ("(1d6-4)/2", [1], -2),
        ("ceil(1d6/2)", [3], 2),
        ("round(1d6/4)", [2], 1),
        ("round((1d6-4)/2)", [1], -1),
        ("abs(1d6-1d6)", [1, 5], 4),
        ("min(1d6,1d6)", [4, 2], 2),
        ("{1d6,1d6,1d6}dh1dl1", [4, 2, 6], 4),
        ("(1d20+7>=16)*(1d6+4)", [9, 2], 6),
        ("(1d20+7>=16)*(1d6+4)", [8, 2], 0),
    ],
)
def test_totals_worked_by_hand(text, faces, total):
    randomizer = showing(*faces)
    assert roll(parse(text), randomizer).total == total
    assert len(randomizer.stops) == len(faces)


@pytest.mark.parametrize(
    ("text", "faces", "dice"),
    [
        ("1d6rr<=2", [1, 2, 1, 5], [PoolDie(5, 5, rerolled=(1, 2, 1))]),
        ("2d6mi3", [1, 3], [PoolDie(1, 3, clamped=True), PoolDie(3, 3)]),
        ("2d6kh1mi3", [1, 5], [PoolDie(1, 1, kept=False), PoolDie(5, 5)]),
        ("1d6!!", [6, 6, 2], [PoolDie(6, 14, compounded=(6, 2), exploded=True)]),
        ("1d6xo", [6, 6], [PoolDie(6, 6, exploded=True), PoolDie(6, 6)]),
        (
            "1d6!p",
            [6, 6, 2],
            [
                PoolDie(6, 6, exploded=True),
                PoolDie(6, 5, exploded=True, penetrating=True),
                PoolDie(2, 1, penetrating=True),
            ],
        ),
    ],
)
def test_each_die_records_what_happened_to_it(text, faces, dice):
    assert list(roll(parse(text), showing(*faces)).rolled.dice) == dice


def test_a_roll_has_the_shape_of_its_tree():
    def check(rolled, node):
        assert rolled.node == node
        for operand, child in zip(rolled.operands, children(node), strict=True):
            check(operand, child)

    (part,) = parse("max(1d4,2)-{1d6,1d8}kh1*3").parts
    check(roll(part).rolled, part.expression)


@pytest.mark.parametrize(
    ("selection", "ranks"),
    [
        (Keep(End.HIGHEST, 2), [1, 2]),
        (Keep(End.HIGHEST, 4), [0, 1, 2]),
        (Drop(End.HIGHEST, 2), [0]),
        (Drop(End.LOWEST, 3), []),
        (Drop(End.LOWEST, 4), []),
    ],
)
def test_the_ranks_that_stay_of_three(selection, ranks):
    assert list(kept_ranks(selection, 3)) == ranks


def test_every_throw_is_listed_in_order():
    outcome = roll(parse("3d6ro1!!kh2+max(1d4,1d8)"), showing(1, 6, 2, 4, 3, 2, 7))
    assert [(die.sides, die.face, die.kept) for die in outcome.dice] == [
        (6, 1, False),
        (6, 4, True),
        (6, 6, True),
        (6, 3, True),
        (6, 2, False),
        (4, 2, False),
        (8, 7, True),
    ]


@pytest.mark.parametrize(
    ("target", "success", "margin"),
    [
        ("10", True, 0),
        ("13", False, -3),
        (">10", False, -1),
        (">7", True, 2),
        ("<=14", True, 4),
        ("<10", False, -1),
        ("<14", True, 3),
        ("=10", True, 0),
        ("=8", False, -2),
    ],
)
def test_verdicts_on_a_ten(target, success, margin):
    outcome = roll(parse(f"1d20 vs {target}"), showing(10))
    assert (outcome.success, outcome.margin, outcome.band) == (success, margin, None)


@pytest.mark.parametrize(("face", "band"), [(6, 0), (7, 1), (9, 1), (10, 2)])
def test_bands(face, band):
    outcome = roll(parse("1d12 vs 7,10"), showing(face))
    assert (outcome.band, outcome.success, outcome.margin) == (band, None, None)


def test_repeats_and_parts_are_rolled_apart():
    results = roll_all(parse("2x 1d6; 1d20 vs 1d20"), showing(3, 5, 11, 12))
    assert [[outcome.total for outcome in outcomes] for outcomes in results] == [[3, 5], [11]]
    assert results[1][0].success is False


@pytest.mark.parametrize("text", ["2x 1d6", "1d6; 1d20"])
def test_several_rolls_are_never_cut_to_one(text):
    with pytest.raises(NotationError, match="one roll"):
        roll(parse(text))


def test_a_standard_generator_serves_as_a_randomizer():
    dice = parse("20d20")
    assert roll(dice, random.Random(7)) == roll(dice, random.Random(7)) != roll(dice)


@pytest.mark.parametrize(
    ("text", "large"),
    [
        ("1d20+5 vs 15; 6x 4d6kh3; 10d10!t8", False),
        ("10000d6", True),
        ("1d20 vs 2000d6", True),
        ("400d6dl1dl1", True),
        ("100x 1d6" + "+1" * 20, True),
        ("1d5000rr>1", True),
    ],
)
def test_which_rolls_are_large(text, large):
    assert is_large(parse(text)) is large
