from fractions import Fraction
from math import comb

import pytest

from core.coins import flip
from core.dice.odds import at_least_once
from core.errors import LimitError
from core.questions.doubles import roll_doubles
from core.randomizers import SeededRandomizer
from tests.support.enumeration import every_result, showing


def test_positions_count_from_one():
    result = roll_doubles(3, 6, showing(4, 4, 1, 2, 6, 6))
    assert result.pairs == ((4, 4), (1, 2), (6, 6))
    assert (result.positions, result.count, result.expected) == ((1, 3), 2, Fraction(1, 2))


@pytest.mark.parametrize("seed", range(5))
def test_the_tails_are_binomial(seed):
    result = roll_doubles(randomizer=SeededRandomizer(seed))
    chances = [Fraction(comb(100, k) * 5 ** (100 - k), 6**100) for k in range(101)]
    assert result.at_most == sum(chances[: result.count + 1])
    assert result.at_least == sum(chances[result.count :])


@pytest.mark.parametrize(("rolls", "sides"), [(0, 6), (5001, 6), (10, 1), (10, 1_000_001)])
def test_limits_of_doubles(rolls, sides):
    with pytest.raises(LimitError):
        roll_doubles(rolls, sides)


def test_coins_are_fair():
    chances = every_result(lambda randomizer: flip(2, randomizer).count("heads"))
    assert chances == {0: Fraction(1, 4), 1: Fraction(1, 2), 2: Fraction(1, 4)}


@pytest.mark.parametrize("coins", [0, 10_001])
def test_limits_of_coins(coins):
    with pytest.raises(LimitError):
        flip(coins)


def test_at_least_once():
    assert at_least_once(Fraction(1, 6), 4) == (Fraction(671, 1296), 0)
    tiny = Fraction(1, 6**5000)
    assert at_least_once(tiny, 100)[0] == 100 * tiny
    assert 0.999 < at_least_once(1 - tiny, 100)[0] < 1
    assert float(at_least_once(Fraction(1, 2) + tiny, 3)[0]) == 0.875
