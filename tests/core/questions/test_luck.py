import random
from collections import Counter
from fractions import Fraction

import pytest

from core.dice.odds import at_least_as_well, standing_question
from core.parser import parse
from core.questions.luck import Record, chi_square_tail, natural_faces
from core.roller import roll
from core.stats.report import report
from tests.support.enumeration import showing


def called_unusual(weights, rolls, trials):
    source, faces = random.Random(1), range(len(weights))
    tallies = (Counter(source.choices(faces, weights, k=rolls)) for _ in range(trials))
    return sum(Record(tuple(seen[face] for face in faces)).is_unusual for seen in tallies) / trials


@pytest.mark.parametrize(
    ("statistic", "freedom", "chance"),
    [
        (3.841, 1, 0.05),
        (5.991, 2, 0.05),
        (15.086, 5, 0.01),
        (30.144, 19, 0.05),
        (135.807, 100, 0.01),
    ],
)
def test_critical_values_from_the_published_table(statistic, freedom, chance):
    assert chi_square_tail(statistic, freedom) == pytest.approx(chance, rel=1e-3)


@pytest.mark.parametrize(("sides", "rolls"), [(2, 200), (4, 50), (6, 50), (20, 100), (100, 500)])
def test_fair_dice_are_called_unusual_one_time_in_twenty(sides, rolls):
    # Three standard errors of 2,000 trials are 1.5 points.
    assert called_unusual([1] * sides, rolls, 2000) == pytest.approx(0.05, abs=0.015)


def test_a_loaded_die_is_caught():
    assert called_unusual([3] + [1] * 19, 500, 200) > 0.95


def test_too_few_rolls_get_no_verdict():
    record = Record((99,) + (0,) * 19)
    assert (record.usualness, record.is_unusual, record.average) == (None, False, 1)
    assert Record((100,) + (0,) * 19).is_unusual


def test_every_natural_face_counts():
    dice = parse("2d6ro1mi3kh1+1d4!!+1dF+1d1000 vs 1d20")
    outcome = roll(dice, showing(1, 6, 2, 4, 1, 1, 999, 20))
    assert natural_faces([outcome]) == Counter([(6, 1), (6, 6), (6, 2), (4, 4), (4, 1), (20, 20)])


@pytest.mark.parametrize(
    ("dice", "totals", "expected"),
    [
        ("2d6", [7], [(7, Fraction(21, 36))]),
        ("2d6-9", [-7, 3, -7], [(3, Fraction(1, 36)), (-7, 1)]),
        ("1d100 vs <=45", [60, 10], [(10, Fraction(1, 10)), (60, Fraction(3, 5))]),
    ],
)
def test_how_often_one_rolls_at_least_as_well(dice, totals, expected):
    (part,) = parse(dice).parts
    assert at_least_as_well(part, totals, report(standing_question(part, totals))) == expected
