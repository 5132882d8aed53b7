from decimal import Decimal
from fractions import Fraction

import pytest

from core.randomizers import SeededRandomizer
from core.tables import Roller, TableError, Weighted, die, even, sums_to_one, unbiased
from core.tables.weighted_choice import exact
from tests.support.enumeration import every_result

KINDS = ("sunny", "rain", "cloudy", "snow")
RAINY = dict(zip(KINDS, (1 / 9, 2 / 3, 1 / 9, 1 / 9), strict=True))


def tally(distribution):
    return every_result(lambda randomizer: Roller(distribution, randomizer).roll())


def test_the_weather():
    weather = Weighted(dict.fromkeys(KINDS, "1/4"), [sums_to_one, unbiased])
    assert tally(weather) == dict.fromkeys(KINDS, Fraction(1, 4))


def test_the_rainy_weather_sums_to_one_but_is_biased():
    rainy = Weighted(RAINY, [sums_to_one])
    assert tally(rainy) == {**dict.fromkeys(KINDS, Fraction(1, 9)), "rain": Fraction(2, 3)}
    assert rainy.chance_of("rain") == Fraction(2, 3)
    with pytest.raises(TableError, match="not equally likely"):
        rainy.with_validators(unbiased)


def test_an_entry_of_one_and_a_half_percent():
    loot = Weighted({"gem": "1.5%", "dust": "98.5%", "grail": 0}, [sums_to_one])
    assert tally(loot) == {"gem": Fraction(3, 200), "dust": Fraction(197, 200)}


def test_a_die():
    assert tally(die(3)) == dict.fromkeys((1, 2, 3), Fraction(1, 3))
    assert die(6).problems(sums_to_one, unbiased) == []


def test_every_problem_is_reported():
    def no_snow(distribution):
        return "It never snows here." if "snow" in distribution.items else None

    with pytest.raises(TableError, match=r"105%.*never snows"):
        Weighted({"rain": "55%", "snow": "50%"}, [sums_to_one, no_snow])


def test_a_distribution_of_ones_own():
    class Squares:
        tickets = 3

        def item_at(self, ticket):
            return ticket**2

    assert tally(Squares()) == dict.fromkeys((0, 1, 4), Fraction(1, 3))


def test_a_seed_repeats_the_draws():
    first, second = (Roller(die(20), SeededRandomizer(4)).roll_many(30) for _ in range(2))
    assert first == second
    assert len(set(first)) > 1


@pytest.mark.parametrize(
    ("weight", "fraction"),
    [
        (1 / 9, "1/9"),
        (22 / 7, "22/7"),
        (0.1, "1/10"),
        (0.333, "333/1000"),
        (1e-30, f"1/{10**30}"),
        (Decimal("0.015"), "3/200"),
        ("12,5 %", "1/8"),
        ("33 1/3%", "1/3"),
        ("1½", "3/2"),
        ("1 in 6", "1/6"),
        ("2.5E-03", "1/400"),
    ],
)
def test_weights_are_exact(weight, fraction):
    assert exact(weight) == Fraction(fraction)


@pytest.mark.parametrize("weight", [-1, "-1%", "1/0", "many", "1e999999999", float("nan")])
def test_bad_weights(weight):
    with pytest.raises(TableError):
        Weighted({"a": weight, "b": 1})


def test_nothing_to_draw():
    with pytest.raises(TableError, match="nothing to draw"):
        even([])
