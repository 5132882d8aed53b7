from fractions import Fraction

import pytest

from core.dice.expression import only_part
from core.parser import parse
from core.stats import Method, analyze, summarize


def summary(text):
    return summarize(only_part(parse(text)).expression)


@pytest.mark.parametrize(
    ("text", "low", "high", "mean", "variance"),
    [
        ("3d12", 3, 36, Fraction(39, 2), Fraction(143, 4)),
        ("10000d1000000", 10**4, 10**10, 5_000_005_000, Fraction(10**4 * (10**12 - 1), 12)),
        ("10000d1000000>500000", 0, 10_000, 5000, 2500),
        # Six times a geometric count (variance 6/25), plus a d5 (variance 2).
        ("1d6!", 1, None, Fraction(21, 5), Fraction(266, 25)),
        ("1d6!!", 1, None, Fraction(21, 5), Fraction(266, 25)),
        ("1d6!p", 1, None, 4, 8),
    ],
)
def test_closed_forms(text, low, high, mean, variance):
    assert summary(text) == (low, high, mean, variance)


@pytest.mark.parametrize("text", ["4d6kh3", "8d6/2", "1d6!!ma8", "2+abs(1d6-3)"])
def test_no_closed_form(text):
    assert summary(text) is None


@pytest.mark.parametrize("text", ["200d6!", "30d10!t8f1", "3d6ro1!>=5mi2", "1d6!*1d4!p-1d8!!"])
def test_closed_forms_agree_with_the_distribution(text):
    totals = analyze(parse(text)).distribution
    mean = sum(total * ways for total, ways in totals) / totals.outcomes
    variance = sum((total - mean) ** 2 * ways for total, ways in totals) / totals.outcomes
    assert 0 < totals.cut / totals.outcomes < 1e-12
    assert summary(text)[2:] == pytest.approx((mean, variance), rel=1e-8)


def test_a_finite_part_lends_its_exact_mean_to_an_endless_sum():
    statistics = analyze(parse("4d6kh3+1d6!"))
    assert statistics.method is Method.BOUNDED
    assert statistics.mean == Fraction(15869, 1296) + Fraction(21, 5)
