"""The games that roll a few dice: follow-ups on given dice, clashes, and what a roll says."""

from fractions import Fraction

import pytest

from core.dice.odds import Method
from core.errors import NotationError
from core.systems import all_games, follow_up_odds, odds, replay, take
from tests.support.enumeration import showing


def check(key, **options):
    return all_games()[key](**options)


def faces(played, wanted):
    return [die.face for die in played.dice if wanted(die)]


@pytest.mark.parametrize(
    ("key", "options", "rolled", "offered"),
    [
        ("dnd", {"vs": 10}, [15], ["inspiration"]),
        ("dnd", {}, [3], ["inspiration"]),
        ("pf2", {"vs": 10}, [15], ["hero"]),
        ("pf2", {"adv": True, "vs": 10}, [2, 3], []),
        ("savage", {"trait": 8}, [5, 1], ["benny"]),
        ("savage", {"trait": 8}, [1, 1], []),
        ("savage", {"trait": 8, "extra": True}, [1, 6], ["benny"]),
        ("savage", {"trait": 8, "extra": True}, [1, 1], []),
        ("ironsworn", {"momentum": 7}, [2, 6, 9], ["burn"]),
        ("ironsworn", {"momentum": 7}, [2, 1, 7], []),
        ("ironsworn", {"momentum": 7}, [2, 1, 2], ["burn"]),
        ("fate", {}, [6, 6, 6, 6], ["reroll", "add"]),
        ("coc", {"skill": 50}, [9, 7], ["push"]),
        ("coc", {"skill": 50}, [6, 3], ["push", "spend"]),
        ("coc", {"skill": 50, "luck": 12}, [6, 3], ["push"]),
        ("coc", {"skill": 49}, [9, 7], []),
        ("coc", {"skill": 50}, [5, 10], []),
        ("wfrp", {"target": 45}, [4, 6], ["fortune"]),
        ("wfrp", {"target": 45}, [4, 5], []),
    ],
)
def test_a_follow_up_is_offered_when_the_rule_allows(key, options, rolled, offered):
    played = replay(check(key, **options), rolled)
    assert [each.key for each in played.follow_ups] == offered


@pytest.mark.parametrize(
    ("key", "options", "rolled", "which", "new", "replaced", "outcome", "score"),
    [
        ("dnd", {"adv": True, "vs": 15}, [4, 9], 0, [2], [9], "failure", 4),
        ("dnd", {"dis": True, "vs": 15}, [17, 9], 0, [20], [9], "success", 17),
        ("dnd", {"dis": True, "vs": 15}, [9, 9], 0, [20], [9], "failure", 9),
        ("pf2", {"vs": 15}, [14], 0, [5], [14], "critical_failure", 5),
        ("savage", {"trait": 8}, [8, 1, 2], 0, [2, 3], [8, 1, 2], "raise", 9),
        ("savage", {"trait": 8}, [5, 2], 0, [1, 1], [5, 2], "critical_failure", 1),
        ("ironsworn", {"momentum": 7}, [2, 6, 6], 0, [], [], "strong_hit", 7),
        ("fate", {"vs": 1}, [1, 3, 3, 5], 0, [5, 6, 5, 6], [1, 3, 3, 5], "success_with_style", 4),
        ("fate", {"vs": 1}, [1, 3, 3, 5], 1, [], [], "success", 2),
        ("coc", {"skill": 60, "bonus": 1}, [7, 8, 1], 0, [9, 1, 2], [7, 8, 1], "extreme", None),
        ("wfrp", {"target": 45}, [4, 6], 0, [10, 10], [4, 6], "astounding_failure", -6),
    ],
)
def test_a_follow_up_replaces_its_dice(key, options, rolled, which, new, replaced, outcome, score):
    before = replay(check(key, **options), rolled)
    after = take(before, before.follow_ups[which], showing(*new))
    assert faces(after, lambda die: die.is_replaced) == replaced
    assert faces(after, lambda die: die.is_new) == new
    assert after.verdict[:2] == (outcome, score)


@pytest.mark.parametrize(
    ("key", "options", "rolled", "success"),
    [
        ("dnd", {"adv": True, "vs": 15}, [4, 9], Fraction(6, 20)),
        ("dnd", {"dis": True, "vs": 15}, [14, 9], 0),
        ("dnd", {"adv": True, "vs": 15}, [16, 18], 1),
        ("pf2", {"mod": 7, "vs": 19}, [3], Fraction(9, 20)),
        ("savage", {"trait": 8}, [2, 3], 1 - Fraction(3, 8) * Fraction(3, 6)),
        ("savage", {"trait": 8}, [5, 3], 1 - Fraction(1, 8 * 6)),
        ("savage", {"trait": 4, "extra": True}, [4, 2], 1 - Fraction(1, 4 * 6)),
        ("ironsworn", {"momentum": 7}, [2, 6, 9], 1),
        ("fate", {"vs": 3}, [3, 3, 3, 3], Fraction(4 + 1, 3**4)),
        ("coc", {"skill": 60, "bonus": 1}, [7, 8, 1], 1 - Fraction(4, 10) ** 2),
        ("wfrp", {"target": 45}, [4, 6], Fraction(45, 100)),
    ],
)
def test_the_odds_of_a_follow_up_depend_on_the_table(key, options, rolled, success):
    played = replay(check(key, **options), rolled)
    assert follow_up_odds(played, played.follow_ups[0]).success == success


def test_aces_are_exact_at_the_highest_target():
    # 99 + 99 is 49 aces of a d4 and then a 2 or more, or 32 aces of a d6 and then a 6.
    trait, wild = Fraction(1, 4) ** 49 * Fraction(3, 4), Fraction(1, 6) ** 33
    found = odds(check("savage", trait=4, mod=-99, vs=99))
    assert (found.method, found.success) == (Method.EXACT, 1 - (1 - trait) * (1 - wild))


@pytest.mark.parametrize(
    ("key", "options", "named"),
    [
        ("dnd", {"push": True}, "needs a target"),
        ("pf2", {"push": True}, "needs a target"),
        ("pf2", {"push": True, "dis": True, "vs": 10}, "fortune"),
        ("savage", {"trait": 7}, "d4, d6"),
        ("savage", {"trait": 8, "wild": 5}, "d4, d6"),
        ("savage", {"trait": 8, "wild": 8, "extra": True}, "no wild die"),
        ("ironsworn", {"progress": True, "momentum": 2}, "ignores momentum"),
        ("ironsworn", {"progress": True, "push": True}, "ignores momentum"),
        ("ironsworn", {"progress": True, "mod": 11}, "0 to 10"),
        ("coc", {"skill": 50, "hard": True, "extreme": True}, "one difficulty"),
        ("coc", {"skill": 50, "bonus": 1, "penalty": 4}, "At most two"),
        ("dsa", {"a": 12, "b": 8, "c": 14, "mod": -8}, "below 1"),
        ("modiphius", {"target": 4, "focus": 5}, "above the target"),
    ],
)
def test_options_that_clash_are_refused(key, options, named):
    with pytest.raises(NotationError, match=named):
        check(key, **options)


@pytest.mark.parametrize(
    ("key", "options", "rolled", "words", "unused"),
    [
        ("dnd", {"mod": 5, "adv": True, "vs": 15}, [12, 3], "Total 17 against 15, 2 over", [3]),
        ("pf2", {"dis": True, "vs": 15}, [12, 3], "Total 3 against 15, 12 short", [12]),
        ("lancer", {"difficulty": 2}, [15, 2, 5], "Total 10, exactly the target", [2]),
        ("cpr", {"mod": 12, "vs": 9}, [1, 4], "Total 9 against DV 9, and a tie fails", []),
        ("savage", {"trait": 8}, [8, 8, 1, 6, 2], "Total 17 against 4, 3 raises", [6, 2]),
        ("pbta", {"mod": 1, "dis": True}, [6, 2, 4], "Total 7", [6]),
        ("ironsworn", {"mod": 2, "momentum": -4}, [4, 9, 1], "Action score 2 against 1 and 9", [4]),
        ("daggerheart", {"dis": True, "vs": 9}, [7, 3, 2], "Total 8 against 9, 1 short", []),
        ("drawsteel", {"edge": 3, "bane": 1}, [5, 5], "Total 12, with 2 added for an edge", []),
        ("fate", {"mod": 3, "vs": 2}, [5, 5, 1, 3], "Great (+4) against Fair (+2), 2 shifts", []),
        ("fate", {"mod": -1}, [1, 1, 1, 1], "-5 against Mediocre (+0), 5 shifts short", []),
        (
            "tor",
            {"rank": 2, "weary": True, "vs": 12},
            [9, 3, 6],
            "Total 14 against 12, 2 over",
            [3],
        ),
        ("coc", {"skill": 65, "bonus": 1}, [10, 3, 10], "Rolled 30 against 65", [10]),
        ("coc", {"skill": 65, "bonus": 1}, [10, 3, 4], "Rolled 4 against 65", [3]),
        ("wfrp", {"target": 45}, [4, 6], "Rolled 46 against 45, -0 SL", []),
        ("gurps", {"skill": 18}, [6, 6, 5], "Rolled 17 against 18, but 17 always fails", []),
        ("dsa", {"a": 9, "b": 9, "c": 9, "skill": 7}, [12, 3, 12], "1 skill point left", []),
        ("modiphius", {"target": 12}, [1, 12], "3 successes, 2 Momentum", []),
    ],
)
def test_a_roll_explains_itself(key, options, rolled, words, unused):
    played = replay(check(key, **options), rolled)
    assert played.check.tell(played.state) == words
    assert faces(played, lambda die: not die.kept) == unused


def test_each_benny_keeps_the_best_total_until_a_critical_failure():
    rolled = check("savage", trait=8)
    twice = replay(rolled, [3, 2, 7, 1, 2, 2], "benny benny")
    assert twice.verdict[:2] == ("success", 7)
    assert faces(twice, lambda die: die.is_new) == [2, 2]
    assert faces(twice, lambda die: die.is_replaced and not die.is_gone) == [7, 1]
    thrice = take(twice, twice.follow_up("benny"), showing(1, 1))
    assert (thrice.verdict.outcome, thrice.follow_ups) == ("critical_failure", [])


def test_luck_buys_a_near_miss_up_to_what_was_needed():
    missed = replay(check("coc", skill=60, hard=True), [3, 7])
    assert missed.follow_up("spend").label == "Spend 7 Luck"
    assert take(missed, missed.follow_up("spend")).verdict.outcome == "hard"
