"""On pages that nobody wrote, every draw of the roller adds up to the odds."""

import random

import pytest

from core.budget import OverBudgetError
from core.dice.odds import Method
from core.randomizers import SeededRandomizer
from core.systems import counted_odds, follow_up_odds, play, replay, take
from tests.support.pages import check_on, disagreement, generated_page, tally_of

RAREST = 1_500


def agreement(seed):
    """How much of the chance was compared. A page whose odds take long counts for none."""
    check = check_on(*generated_page(random.Random(seed)))
    try:
        found = counted_odds(check, 0.2)
    except OverBudgetError:
        return 0
    unexplored = disagreement(tally_of(lambda draws: play(check, draws), RAREST), found)
    played = play(check, SeededRandomizer(seed))
    for follow_up in played.follow_ups:
        tally = tally_of(lambda draws, it=follow_up: take(played, it, draws), RAREST)
        if (found := follow_up_odds(played, follow_up, 0.1)).method is not Method.ESTIMATED:
            disagreement(tally, found)
        after = take(played, follow_up, SeededRandomizer(seed))
        assert replay(check, after.faces, follow_up.key) == after
    return 1 - unexplored


@pytest.mark.parametrize("first", range(0, 60, 10))
def test_the_roller_agrees_with_the_odds(first):
    assert sum(map(agreement, range(first, first + 10))) > 5
