"""Every game against known answers, and its roller against its odds."""

import json
from fractions import Fraction
from math import comb
from pathlib import Path

import pytest

from core.dice.odds import Method
from core.errors import DicestatError
from core.parser import parse
from core.systems import all_games, can_help, follow_up_odds, odds, play, replay, take
from tests.support.pages import check_on, disagreement, tally_of

CASES = [
    json.loads(row)
    for name in ("systems.jsonl", "more-rolls.jsonl")
    for row in (Path(__file__).parents[2] / "cases" / name).read_text().splitlines()
]
# Few enough dice to try every draw.
SMALL = {
    "age": ["+1 vs 11"],
    "bladerunner": ["d6 d6 push"],
    "burningwheel": ["2 push vs 3", "1 open push vs 2"],
    "coc hit": ["40 damage 1d2+1 impale 1d2"],
    "coc sanity": ["40 1/1d4+2"],
    "fabula": ["d6 d6 push vs 9"],
    "heart": ["3 risky"],
    "pf2 hit": ["+5-1d2 damage 1d4-2 deadly 1d2 vs 12"],
    "savage rof": ["2 d4 extra"],
    "soulbound": ["3 focus 3 dn 5 vs 2"],
    "w5": ["2 rage 1 push vs 2"],
    "wildsea": ["3 cut 1"],
    "alien": ["1 stress 1 push vs 2", "1 stress 3"],
    "blades": ["0", "3"],
    "coc": ["45 bonus 1", "60 hard push"],
    "cofd": ["0", "0 rote", "2", "1 again 9", "1 again 8 rote", "2 noagain rote"],
    "cpr": ["+4 vs 10"],
    "daggerheart": ["+1 adv vs 15"],
    "dnd": ["+3 adv attack push vs 15", "+3 attack"],
    "drawsteel": ["+2 edge 1", "+0 bane 2"],
    "dsa": ["12/13/9 skill 7"],
    "exalted": ["3 double 9 vs 3"],
    "fate": ["+1 vs 1", "+3 push"],
    "genesys": ["1a 1p 1c", "1b 1d 2s", "2p 1c"],
    "gurps": ["15"],
    "ironsworn": ["+1 momentum 6 push", "+2 momentum -3"],
    "lancer": ["+2 accuracy 2 attack"],
    "modiphius": ["11 focus 3 complication 19 vs 2"],
    "pbta": ["+1 adv"],
    "pf2": ["+5 push vs 18"],
    "savage": ["d4+1", "d4 extra push"],
    "sr": ["3 limit 2 push vs 2", "1 edge 1 vs 2", "4"],
    "tor": ["2 favoured weary vs 12"],
    "v5": ["4 hunger 2 vs 3", "3 hunger 1 push vs 2"],
    "wfrp": ["45 push"],
    "wod": ["3 specialty vs 7", "3 willpower"],
    "yz": ["1 skill 1 gear 1 push vs 2", "2 gear 1", "1 skill -1 artifact d8"],
}


def check_of(text):
    return parse(text).parts[0].check


KEYS_WITH_CASES = {check_of(case["typed"]).key for case in CASES}


def assert_agree(tally, found):
    assert found.method is Method.EXACT
    assert disagreement(tally, found) < Fraction(1, 50)


def assert_is(told, known):
    """A decimal is good to twelve places."""
    assert abs(told - Fraction(known)) <= (1e-12 if "." in known else 0)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["typed"])
def test_known_answers(case):
    found = odds(check_of(case["typed"]))
    for told, known in (found.outcomes, case["outcomes"]), (found.events, case["events"]):
        assert told.keys() == known.keys()
        for key in known:
            assert_is(told[key], known[key])
    if "mean" in case:
        assert_is(found.mean_score, case["mean"])


@pytest.mark.parametrize("key", all_games())
def test_each_game_has_cases_and_examples(key):
    game = all_games()[key]
    assert key in KEYS_WITH_CASES
    assert {type(check_of(example)) for example in game.examples} == {game}


@pytest.mark.parametrize("text", [f"{key} {rest}" for key in SMALL for rest in SMALL[key]])
def test_all_draws_add_up_to_the_odds(text):
    check = check_of(text)
    assert_agree(tally_of(lambda draws: play(check, draws)), odds(check))


@pytest.mark.parametrize(
    ("text", "faces", "key"),
    [
        ("v5 6 hunger 1 vs 4", [2, 3, 4, 5, 10, 1], "willpower"),
        ("v5 5 hunger 2 vs 4", [10, 10, 7, 10, 1], "tens"),
        ("sr 5 limit 3 vs 3", [1, 1, 5, 2, 6], "second_chance"),
        ("yz 2 skill 2 gear 2", [1, 3, 6, 1, 2, 6], "push"),
        ("alien 2 stress 2 vs 3", [6, 1, 6, 3], "push"),
    ],
)
def test_all_draws_add_up_to_the_odds_of_a_follow_up(text, faces, key):
    played = replay(check_of(text), faces)
    follow_up = played.follow_up(key)
    tally = tally_of(lambda draws: take(played, follow_up, draws))
    assert_agree(tally, follow_up_odds(played, follow_up))


@pytest.mark.parametrize(
    ("text", "faces"),
    [
        ("v5 2 hunger 2", [3, 4]),
        ("sr 3", [1, 1, 4]),
        ("sr 1 edge 1", [2, 3]),
        ("yz 1 gear 1", [1, 6]),
        ("alien 1 stress 1", [2, 1, 4]),
    ],
)
def test_no_follow_up_where_the_rules_allow_none(text, faces):
    assert not replay(check_of(text), faces).follow_ups


@pytest.mark.parametrize(
    ("text", "faces", "told"),
    [
        (
            "wod 3 willpower",
            [1, 6, 9],
            "2 successes at difficulty 6, after 1s cancelled 1 · Willpower adds 1",
        ),
        ("sr 3 limit 2", [5, 6, 6], "2 hits, 1 net (3 before the limit)"),
        ("alien 1 stress 1 vs 2", [6, 1, 4], "1 success, 1 short · the panic roll comes to 5"),
        ("alien panic 6", [5], "Total 11: Seek Cover · stress -1"),
        ("coc sanity 40 1/2d6", [98], "Rolled 98 against 40 · lose 12 Sanity: 40 → 28"),
        (
            "coc sanity 1/1d6",
            [17, 3],
            "Rolled 17: if your Sanity is that or more, lose 1, and if not, lose 3",
        ),
        ("pf2 +9 vs 21 save 2d6", [12, 3, 4], "Take 3 damage, half of 7 · Total 21 against DC 21"),
        ("ore 6", [3, 8, 3, 8, 8, 1], "3×8 · 2×3"),
        ("wrath 4 vs 3", [6, 6, 4, 6], "7 icons against DN 3, 2 shifts · gain 1 Glory"),
        ("v5 rouse", [5], "Hunger rises by 1"),
        ("genesys 1a 1d", [4, 8], "1 success (2 successes against 1 failure) · 1 threat"),
        ("genesys 1b", [1], "No symbols"),
    ],
)
def test_what_is_told(text, faces, told):
    played = replay(check_of(text), faces)
    assert played.check.tell(played.state) == told


@pytest.mark.parametrize(
    "text",
    [
        "sr 6 edge 2 limit 4",
        "sr 6 edge 2 push",
        "sr 90 edge 11",
        "cofd 4 again 8 noagain",
        "exalted 4 double 9 nodouble",
        "yz 0",
        "alien 95 stress 6",
        "genesys 21a 20d",
    ],
)
def test_options_that_clash(text):
    with pytest.raises(DicestatError):
        check_of(text)


def test_large_pools_are_exact():
    assert odds(check_of("cofd 100 again 8 rote")).outcomes["failure"] == Fraction(49, 100) ** 100
    assert odds(check_of("genesys 20p 20c")).events["despair"] == 1 - Fraction(11, 12) ** 20
    # A chain ends on a 1 one time in five.
    glitches = sum(comb(30, ones) * 4 ** (30 - ones) for ones in range(16, 31))
    assert odds(check_of("sr 25 edge 5")).events["glitch"] == Fraction(glitches, 5**30)


def test_an_estimate_rules_nothing_out():
    found = odds(check_of("yz 30 skill 30 gear 30 push vs 80"), seconds=0)
    assert found.method is Method.ESTIMATED
    assert sum(found.outcomes.values()) == 1
    assert 0 < found.success < found.margin
    assert all(0 < chance < 1 for chance in found.events.values())


LARGE = "game large\nroll dice = 60d20\nscore = dice - highest(dice)\nbutton again: reroll dice"


def test_a_follow_up_is_estimated_if_time_is_short():
    played = replay(check_on(LARGE, "large"), [1] * 60)
    (large,) = played.follow_ups
    assert follow_up_odds(played, large).method is Method.EXACT
    assert follow_up_odds(played, large, seconds=0).method is Method.ESTIMATED


def test_a_panic_of_ten_fails_the_action():
    # With six stress, a panic die of 4 or more makes ten. A stress die avoids 1 and 6 four ways.
    succeeds = 1 - Fraction(5, 6) ** 11
    calmly = Fraction(5, 6) ** 6 - Fraction(4, 6) ** 6 * Fraction(5, 6) ** 5
    assert odds(check_of("alien 5 stress 6")).success == calmly + (succeeds - calmly) / 2
    throws = ([6, 1, 2, 2, 2, panic] for panic in (5, 6))
    outcomes = [replay(check_of("alien 1 stress 4"), each).verdict.outcome for each in throws]
    assert outcomes == ["success", "failure"]


@pytest.mark.parametrize(
    ("text", "faces", "outcome"),
    [
        ("dnd +5 attack", [20], "critical"),
        ("dnd +5 attack", [1], "failure"),
        ("dnd +5 attack", [19], None),
        ("dnd +5", [20], None),
        ("daggerheart +1", [4, 4], "critical"),
        ("daggerheart +1", [4, 5], None),
        ("tor 1", [12, 6], "great"),
        ("tor 1 miserable", [1, 6], "failure"),
        ("tor 1", [1, 6], None),
    ],
)
def test_what_no_target_could_change_is_decided_without_one(text, faces, outcome):
    assert replay(check_of(text), faces).verdict.outcome == outcome
    found = odds(check_of(text))
    assert (found.outcomes, found.success) == ({}, None)


@pytest.mark.parametrize(
    ("text", "faces", "helpful"),
    [
        ("v5 2 hunger 1 vs 5", [2, 3], []),
        ("v5 2 hunger 1 vs 5", [2, 10], []),
        ("v5 2 hunger 1 vs 4", [2, 10], ["willpower"]),
        ("v5 3 hunger 2", [10, 10, 10], []),
        ("v5 4 hunger 2", [10, 2, 10, 10], ["willpower"]),
        ("v5 2 hunger 1", [10, 10], ["tens"]),
        ("v5 2 hunger 1 vs 4", [10, 10], []),
        ("dnd +0 vs 25", [3], []),
        ("dnd +0 attack vs 25", [3], ["inspiration"]),
        ("dnd +0 attack", [1], ["inspiration"]),
        ("dnd +0 attack vs 10", [20], []),
        ("dnd +0 dis vs 15", [3, 9], []),
        ("pf2 +0 vs 35", [3], ["hero"]),
        ("pf2 +0 vs 35", [20], []),
        ("sr 6 limit 2 vs 3", [5, 2, 2, 2, 2, 2], []),
        ("sr 4 limit 2", [5, 5, 2, 2], []),
        ("yz 2 vs 2", [1, 3], []),
        ("alien 1 vs 2", [3], ["push"]),
        ("alien 1 vs 3", [3], []),
        ("fate +0 vs 9", [3, 3, 3, 3], ["reroll", "add"]),
        ("fate +0", [6, 6, 6, 6], ["add"]),
    ],
)
def test_a_follow_up_helps_only_if_some_throw_is_a_gain(text, faces, helpful):
    played = replay(check_of(text), faces)
    assert played.follow_ups
    assert [each.key for each in played.follow_ups if can_help(played, each)] == helpful
