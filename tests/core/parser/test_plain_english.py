"""Habits of speech and of other tools are refused, with the notation that was meant on offer."""

import pytest

from core.errors import NotationError
from core.parser import parse


@pytest.mark.parametrize(
    ("typed", "offer"),
    [
        ("adv 1d20+5", "1d20+5 adv"),
        ("2d6 vs 7-9", "2d6 vs 7,10"),
        ("2d6 vs 7-9", "2d6 vs -2"),
        ("2d6 vs 7+", "2d6 vs 7"),
        ("2d20 take higher", "2d20kh1"),
        ("2d20 lowest", "2d20kl1"),
        ("4d6 best 3", "4d6kh3"),
        ("4d6 L", "4d6 # L"),
        ("3d6 exploding", "3d6!"),
        ("1d20+5 and 1d8", "1d20+5; 1d8"),
        ("[[1d20+5]]", "1d20+5"),
        ("!rr 3 1d20+5", "3 1d20+5"),
    ],
)
def test_the_offer(typed, offer):
    with pytest.raises(NotationError) as raised:
        parse(typed)
    assert offer in raised.value.offers


@pytest.mark.parametrize("typed", ["1d20 vs 15-2", "1d20 vs 1-2d6", "1d20 vs 7-9+10"])
def test_arithmetic_in_a_target_is_still_arithmetic(typed):
    assert parse(typed) == parse(typed.replace("-", " - "))
