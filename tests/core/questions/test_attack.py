from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from core.dice.odds import Method
from core.errors import DicestatError
from core.parser import parse
from core.questions.attack import attack_odds, read_attack
from core.systems import odds
from tests.support.enumeration import tally


def played_out(bonus, ac, damage, critical, pick, crit):
    """One attack, by the rule book, over every roll."""
    kinds, dealt = Counter(), Counter()
    for one, other, (added, chance) in product(
        range(1, 21), range(1, 21), tally(parse(bonus)).items()
    ):
        face = pick(one, other)
        kind = "crit" if face >= crit else "hit" if face > 1 and face + added >= ac else "miss"
        kinds[kind] += chance / 400
    for kind, text in (("miss", "0"), ("hit", damage), ("crit", critical)):
        for total, chance in tally(parse(text)).items():
            dealt[max(total, 0)] += kinds[kind] * chance
    return kinds, dealt


@pytest.mark.parametrize("ac", [0, 14, 40])
@pytest.mark.parametrize("crit", [2, 18, 20])
@pytest.mark.parametrize(
    ("flags", "pick"),
    [
        ({}, lambda one, other: one),
        ({"advantage": True}, max),
        ({"disadvantage": True}, min),
        ({"advantage": True, "disadvantage": True}, lambda one, other: one),
    ],
)
def test_two_attacks_against_the_rule_book(ac, crit, flags, pick):
    kinds, dealt = played_out("2+1d4", ac, "1d4-2", "2d4-2", pick, crit)
    rounds = Counter()
    for (first, one), (second, other) in product(dealt.items(), repeat=2):
        rounds[first + second] += one * other
    mean = sum(total * chance for total, chance in rounds.items())

    odds = attack_odds(read_attack("2+1d4", ac, "1d4-2", crit=crit, attacks=2, hp=3, **flags))
    damage = odds.damage
    assert odds.chances == (kinds["miss"], kinds["hit"], kinds["crit"])
    assert {total: Fraction(ways, damage.outcomes) for total, ways in damage.ways} == +rounds
    assert damage.mean == mean == dict(odds.mean_by_ac)[ac]
    assert damage.variance == sum((total - mean) ** 2 * chance for total, chance in rounds.items())
    assert damage.chance == sum(chance for total, chance in rounds.items() if total >= 3)
    assert (damage.minimum, damage.maximum) == (0, 12)


def test_exploding_damage():
    damage = attack_odds(read_attack("7", 16, "1d6!", attacks=20, hp=10_000)).damage
    assert damage.mean == 20 * (Fraction(11, 20) + 2 * Fraction(1, 20)) * Fraction(21, 5)
    assert (damage.method, damage.maximum) == (Method.BOUNDED, None)
    assert 0 < damage.chance < 1e-12


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"damage": "1d6 vs 3"}, "damage takes plain dice"),
        ({"bonus": "1; 2"}, "bonus takes plain dice"),
        ({"bonus": "1d20+7 adv"}, "leave the d20 out"),
        ({"crit": 1}, "from 2 to 20"),
        ({"attacks": 0}, "from 1 to 20"),
        ({"hp": 0}, "hp must be from 1"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(DicestatError, match=cause):
        attack_odds(read_attack(**{"bonus": "5", "ac": 15, "damage": "1d6"} | options))


def test_a_round_too_large_to_count_is_estimated_around_its_true_average():
    damage = attack_odds(read_attack(bonus="5", ac=15, damage="100d100", attacks=20), 0.3).damage
    assert damage.method is Method.ESTIMATED
    assert damage.mean == 20 * (Fraction(10, 20) + 2 * Fraction(1, 20)) * 5050


def test_twenty_exploding_attacks_cut_off_less_than_is_promised(monkeypatch):
    monkeypatch.setattr("core.questions.attack.digest", lambda statistics: statistics)
    totals = attack_odds(read_attack("30", 10, "9d2!", attacks=20)).damage.distribution
    assert 0 < Fraction(totals.cut, totals.outcomes) < 1e-12


def test_a_whole_attack_roll_is_not_taken_for_the_bonus():
    with pytest.raises(DicestatError) as raised:
        read_attack("d20+7+1d4", 16, "1d6")
    assert raised.value.offers == ("7+1d4",)


def test_dice_with_a_keep_are_rolled_twice_on_a_critical():
    # The higher of two d6 averages 161/36.
    mean = attack_odds(read_attack("7", 16, "2d6kh1+4")).damage.mean
    assert mean == Fraction(13, 20) * Fraction(161, 36) + Fraction(12, 20) * 4


def test_small_rolls_stay_exact_when_time_is_short():
    assert attack_odds(read_attack("7", 16, "2d6+4"), seconds=0).damage.method is Method.EXACT


@pytest.mark.parametrize("ac", [1, 15, 30])
@pytest.mark.parametrize("edge", ["", "adv", "dis"])
def test_the_dnd_game_lands_an_attack_as_the_tree_does(edge, ac):
    game = odds(parse(f"dnd +5 {edge} attack vs {ac}").parts[0].check).outcomes
    attack = read_attack("+5", ac, "1d6", advantage=edge == "adv", disadvantage=edge == "dis")
    tree = attack_odds(attack).chances
    assert tree == (game["failure"], game["success"], game["critical"])
