"""The roller, driven through every sequence of draws, against the statistics."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from core.dice.odds import Method
from core.parser import parse
from core.stats import analyze
from tests.support.enumeration import tally
from tests.support.grammar import accepted, endless_expressions, small_expressions

# Endless dice are followed this far, and the rest of the chance is left unassigned.
MOST_DRAWS = 6
CUT_OFF = 1e-9


@settings(max_examples=150)
@given(accepted(small_expressions()))
def test_the_full_tally_equals_the_statistics(text):
    dice = parse(text)
    chances, stats = tally(dice), analyze(dice)
    assert {total: stats.chance_of(total) for total in chances} == chances
    assert (stats.minimum, stats.maximum) == (min(chances), max(chances))
    assert stats.mean == sum(total * chance for total, chance in chances.items())


@pytest.mark.parametrize("rule", ["!", "!!", "!p", "rr", "u"])
@settings(max_examples=15)
@given(st.data())
def test_a_partial_tally_brackets_the_statistics(rule, data):
    dice = parse(data.draw(accepted(endless_expressions(rule))))
    chances = tally(dice, MOST_DRAWS)
    unassigned = 1 - sum(chances.values())
    # With nothing left over the dice were not endless, and with too much any odds would fit.
    assume(0 < unassigned < 0.25)
    stats = analyze(dice)
    # Some chains of joint modifiers are only estimated.
    assume(rule != "u" or stats.method is not Method.ESTIMATED)
    for total, chance in chances.items():
        assert chance - CUT_OFF <= stats.chance_of(total) <= chance + unassigned + CUT_OFF
