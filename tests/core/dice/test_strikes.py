"""Attacks and saves: how they are read, and their odds against arithmetic and the roller."""

from fractions import Fraction

import pytest

from core.dice.expression import only_part
from core.dice.reading import spell
from core.dice.strikes import subtotals, whole_damage
from core.errors import DicestatError
from core.parser import parse
from core.questions.attack import attack_odds, read_attack, strike_odds
from core.questions.compare import compare, read_contenders
from core.questions.luck import natural_faces
from core.questions.sweeps import sweep
from core.roller import roll, roll_all
from core.stats import analyze
from tests.support.enumeration import every_result, showing, tally

SAVED = {"gob": "1d20+4 hit 1d6+2", "atk": "1d20+7", "dmg": "2d6+4", "five": "5"}


def chances(statistics):
    totals = statistics.distribution
    return {total: Fraction(ways, totals.outcomes) for total, ways in totals}


@pytest.mark.parametrize(
    ("typed", "spelling"),
    [
        ("d20+7 hit 2d6+4 ac 16 eadv crit 18-20", "3d20kh1+7 vs 16 crit 18 hit 2d6+4"),
        ("d20 axe hit 1d8 cold + 1d6 fire vs 9", "1d20 vs 9 hit 1d8[cold]+1d6[fire] # axe"),
        ("d20+2 dex save 8d6 dc 15 for half", "1d20+2 vs 15 save 8d6 # dex"),
        ("d20 hit 4d6 drop lowest dis", "2d20kl1 hit 4d6dl1"),
        ("5x gob vs 16", "5x 1d20+4 vs 16 hit 1d6+2 # gob"),
        ("gob adv", "2d20kh1+4 hit 1d6+2 # gob"),
        ("gob+1d4", "1d20+4+1d4 hit 1d6+2 # gob"),
        ("atk vs 16 hit dmg", "1d20+7 vs 16 hit 2d6+4 # atk, dmg"),
        ("atk hit five", "1d20+7 hit (5) # atk, five"),
        ("d20 vs 9 save (five)d6", "1d20 vs 9 save 5d6 # five"),
        ("1d20+7 to hit", "1d20+7 # to hit"),
        ("{2x(0+3)}", "2*3"),
        ("(1d4)d6+1 crit", "(1d4)d6+(1d4)d6+1"),
    ],
)
def test_reading(typed, spelling):
    request = parse(typed, saved=SAVED)
    assert spell(request) == spelling
    assert parse(spelling) == request


@pytest.mark.parametrize(
    "typed",
    [
        *("gob*2", "1+gob", "gob hit 1d4", "atk hit gob", "gob crit", "gob crit 19 crit 18"),
        *("2d6 hit 1d4", "2d20 hit 1d4", "d20 save 8d6", "d20 hit 15", "d20 hit d4 hit d6"),
        *("d20 vs d20 hit d4", "d20 vs 7,10 hit d4", "d20 vs <=9 hit d4", "d20 crit 1 hit d4"),
        *("d20 vs 9 crit 19 save d4", "100x d20 vs 9 hit 50d6", "d20 hit d6 vs 9 adv + 2"),
    ],
)
def test_refusals(typed):
    with pytest.raises(DicestatError):
        parse(typed, saved=SAVED)


def test_known_means():
    # 11 faces hit for 11, and one for 18. Two in five save, for half of 28 less a quarter.
    assert analyze(parse("1d20+7 vs 16 hit 2d6+4")).mean == Fraction(11 * 11 + 18, 20)
    assert analyze(parse("5x 1d20+2 vs 15 save 8d6")).mean == (3 * 28 + 2 * Fraction(55, 4)) / 5


@pytest.mark.parametrize(
    "text",
    [
        "d20+7 vs 16 hit 1d4+1",
        "d20-1d2 adv vs 12 crit 18 hit 1d3-2",
        "d20ro1+30 vs 2 hit 1d2",
        "d20 vs 99 hit (1d2)d2",
        "d20 hit 2d2kh1",
        "d20 vs 9 hit (let $a=1d2 in $a*$a)",
        "2x d20+2 vs 15 save 1d6-2",
        "2x d20 vs 11 hit 1d2",
    ],
)
def test_the_odds_are_those_of_every_draw(text):
    request = parse(text)
    part = only_part(request)
    assert chances(analyze(request)) == tally(request)
    rounds = every_result(lambda source: sum(each.total for each in roll_all(request, source)[0]))
    assert chances(analyze(whole_damage(part))) == rounds
    if part.strike.against is not None:
        damage = strike_odds(part).damage
        assert {total: Fraction(ways, damage.outcomes) for total, ways in damage.ways} == rounds


@pytest.mark.parametrize(
    "text", ["(1d3)d4dl1", "(1d4)d3dh2", "(1d3)d3dl1cs>=2", "(1d3)d3dl1kh1", "(1d3)d3dl1mt"]
)
def test_a_rolled_pool_may_be_left_with_nothing(text):
    assert chances(analyze(parse(text))) == tally(parse(text))
    assert tally(parse(text))[0] >= Fraction(1, 3)


def test_a_saves_damage_is_rolled_and_counted_once():
    (saves,) = roll_all(parse("3x d20 vs 15 save 1d6"), showing(15, 5, 14, 20))
    assert [each.total for each in saves] == [2, 5, 2]
    assert natural_faces(saves) == {(20, 15): 1, (6, 5): 1, (20, 14): 1, (20, 20): 1}


def test_numbers_share_the_label_of_their_dice():
    outcome = roll(parse("d20 vs 2 hit d8[cold]+3+d6+1[fire]+d4"), showing(9, 5, 2, 4))
    assert subtotals([outcome.blow.damage]) == {"cold": 8, "fire": 3, "": 4}


def test_three_dice_advantage_and_its_roll():
    attack = read_attack("7", 16, "2d6+4", elven=True, attacks=2)
    assert attack_odds(attack).chances.miss == Fraction(8, 20) ** 3
    assert spell(attack.part) == "2x 3d20kh1+7 vs 16 hit 2d6+4"


def test_attacks_are_compared_and_swept_by_their_damage():
    contest = compare(read_contenders("d20 vs 11 hit (2); d20 vs 16 hit (3); d20 vs 6 hit (1)"))
    assert contest.highest == (Fraction(3, 8), Fraction(1, 4), Fraction(9, 32))
    cells = sweep("d20+7 vs [15..16] hit 2d6+4").cells
    assert [cell.mean for cell in cells.values()] == [Fraction(150, 20), Fraction(139, 20)]
    either = read_contenders("gob vs 16 or gob adv vs 16", saved=SAVED)
    assert [part.strike.against for part in either] == [16, 16]
    with pytest.raises(DicestatError, match="armour class"):
        read_contenders("d20 hit d6; d20 hit d8")
