from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

import pytest

from core.dice.odds import Method
from core.errors import DicestatError
from core.parser import parse
from core.questions.compare import compare, read_contenders
from tests.support.enumeration import tally


@pytest.mark.parametrize(
    "text", ["2d6 vs 1d12", "1d4; 1d4; 1d4", "3d4kh1; 1d6-1; 3; 2d{0,2}", "5; 5", "1d2; 1d2+5"]
)
def test_against_every_combination_of_rolls(text):
    parts = read_contenders(text)
    winners = Counter()
    for rolls in product(*(tally(part).items() for part in parts)):
        totals, chances = zip(*rolls, strict=True)
        best = max(totals)
        winners[totals.index(best) if totals.count(best) == 1 else "tie"] += prod(chances)
    contest = compare(parts)
    assert contest.highest == tuple(winners[place] for place in range(len(parts)))
    assert (contest.tie, contest.method) == (winners["tie"], Method.EXACT)


def test_exploding_dice():
    # Two d2! show the same odd total with chance 1/4 + 1/16 + … = 1/3.
    contest = compare(read_contenders("1d2!; 1d2!"))
    assert contest.method is Method.BOUNDED
    assert abs(contest.tie - Fraction(1, 3)) < 1e-11


def test_estimates_are_marked_and_never_pass_the_whole():
    contest = compare(read_contenders("3000d1000; 3000d1000"), seconds=0)
    assert contest.method is Method.ESTIMATED
    assert all(abs(chance - Fraction(1, 2)) <= contest.margin for chance in contest.highest)
    assert contest.tie > 0


@pytest.mark.parametrize("text", ["2d6", "(2d6 vs 7)", "2x 1d6; 1d8", ";".join(["1d6"] * 7)])
def test_what_is_no_comparison(text):
    with pytest.raises(DicestatError, match="A comparison takes"):
        read_contenders(text)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("1d20+2 vs 1d20 adv", "1d20+2; 1d20 adv"),
        ("2d6 VS. 1d12 # axe or club", "2d6; 1d12 # axe or club"),
        ("2d6 # sword vs 1d12 # axe", "2d6 # sword; 1d12 # axe"),
        ("2d6 for orcs or 1d12 axe", "2d6 # for orcs; 1d12 # axe"),
        ("(1d20 vs 9)*2vs1d4[a or b]", "(1d20 vs 9)*2; 1d4[a or b]"),
        ("1d20 vs 9; 1d12 vs 9", "1d20 vs 9; 1d12 vs 9"),
    ],
)
def test_each_side_is_a_roll_of_its_own(typed, meant):
    assert read_contenders(typed) == parse(meant).parts


def test_only_comparisons_are_offered():
    with pytest.raises(DicestatError) as raised:
        read_contenders("2d6 1d12")
    assert raised.value.offers == ("2d6; 1d12",)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("2d6, 1d12", "2d6; 1d12"),
        ("2d6, max(1d6, 1d8), or 7", "2d6; max(1d6,1d8); 7"),
        ("d20+5 vs 15, d20+3 vs 12", "d20+5 vs 15; d20+3 vs 12"),
    ],
)
def test_commas_divide_the_rolls(text, meant):
    assert read_contenders(text) == parse(meant).parts
