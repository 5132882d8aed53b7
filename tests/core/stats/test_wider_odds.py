"""The odds of the designers' notation, from its text, against answers found by other means."""

import csv
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest

from core.budget import Overrun, within
from core.dice.odds import Method
from core.parser import parse
from core.stats import analyze

with (Path(__file__).parents[2] / "cases" / "wider-odds.tsv").open(encoding="utf-8") as file:
    ROWS = [row[:6] for row in csv.reader(file, delimiter="\t")][1:]

RISK = "let $a=3d6 in let $d=2d6 in ($a kh1>$d kh1)+($a kh2kl1>$d kl1)"


@pytest.mark.parametrize(("dice", "low", "high", "mean", "target", "chance"), ROWS)
def test_known_answers(dice, low, high, mean, target, chance):
    found = analyze(parse(dice))
    assert found.method is Method.EXACT
    assert (found.minimum, found.maximum, found.mean) == (int(low), int(high), Fraction(mean))
    assert found.chance_at_least(int(target)) == Fraction(chance)


@pytest.mark.parametrize(("dice", "low", "high", "mean", "target", "chance"), ROWS)
def test_an_estimate_is_within_its_margin(dice, low, high, mean, target, chance):
    found = analyze(parse(dice), seconds=0)
    error = abs(found.chance_at_least(int(target)) - Fraction(chance))
    # Each margin holds 99 times in 100, and there are many rows.
    assert error <= 1.5 * found.chance_margin
    assert abs(found.mean - Fraction(mean)) <= 1.5 * found.mean_margin
    assert found.minimum <= int(low) <= int(high) <= found.maximum


def test_three_dice_against_two_as_in_risk():
    found = analyze(parse(RISK))
    assert [found.chance_of(wins) * 6**5 for wins in range(3)] == [2275, 2611, 2890]


def test_many_names_are_cut_down_to_what_is_asked_of_each():
    lets = "".join(f"let ${name}=1d20 in " for name in "abcde")
    tests = "($a>10)*($b>10)*($c>10)*($d>10)*($e>10)+($a=20)+($b=20)+($c=20)+($d=20)+($e=20)"
    found = analyze(parse(lets + tests))
    assert found.method is Method.EXACT
    assert found.chance_of(6) == Fraction(1, 20**5)
    assert found.mean == Fraction(1, 32) + Fraction(5, 20)


def test_a_rolled_count_has_the_moments_of_a_random_sum():
    totals = analyze(parse("(2d10)d20")).distribution
    mean = Fraction(sum(total * ways for total, ways in totals), totals.outcomes)
    variance = sum((total - mean) ** 2 * ways for total, ways in totals) / totals.outcomes
    assert mean == 11 * Fraction(21, 2)
    assert variance == 11 * Fraction(399, 12) + 2 * Fraction(99, 12) * Fraction(21, 2) ** 2


def test_the_middle_is_kept_before_a_reroll():
    middles = [sorted(dice)[1] for dice in product(range(1, 5), repeat=3)]
    mean = sum(Fraction(5, 2) if middle == 1 else middle for middle in middles) / len(middles)
    assert analyze(parse("3d4km1ro1")).mean == mean


@pytest.mark.parametrize(
    ("dice", "total", "chance"),
    [
        ("let $a=1d6! in $a*$a", 49, Fraction(1, 36)),
        ("let $a=1d6! in $a*1d2+$a", 14, Fraction(1, 72)),
        ("let $p=1d6! in $p kh1+$p cs=6", 8, Fraction(5, 216)),
        ("(1d2)d6!", 2, Fraction(1, 12) + Fraction(1, 72)),
        ("1d10!cs>=7ds10", 2, Fraction(6, 100)),
        ("if(1d2=1, 1d6!, 0)", 7, Fraction(1, 72)),
    ],
)
def test_endless_dice_are_bounded(dice, total, chance):
    found = analyze(parse(dice))
    assert found.method is Method.BOUNDED
    assert 0 < found.distribution.cut / found.distribution.outcomes < 1e-12
    assert abs(found.chance_of(total) - chance) < 1e-12


@pytest.mark.parametrize(
    ("dice", "mean"),
    [
        ("(1d2)d6!", Fraction(3, 2) * Fraction(21, 5)),
        ("if(1d2=1, 1d6!, 0)", Fraction(21, 10)),
        ("3d10!cs>=7ds10", 3 * Fraction(5, 10) * Fraction(10, 9)),
    ],
)
def test_the_mean_of_endless_dice_is_exact_where_it_has_a_formula(dice, mean):
    assert analyze(parse(dice)).mean == mean


def test_no_estimate_takes_two_uses_of_a_name_for_two_rolls():
    found = analyze(parse("let $a=1000d1000000 in $a-$a"), seconds=0)
    assert found.method is Method.ESTIMATED
    assert found.mean == found.variance == 0


@pytest.mark.parametrize(
    "dice", ["(1d100)d100", "let $p=40d20 in $p kh20-$p kl10", "straight(60d60)"]
)
def test_heavy_work_leaves_a_place_that_has_no_time(dice):
    with pytest.raises(Overrun):
        within(0, lambda: analyze(parse(dice)))
