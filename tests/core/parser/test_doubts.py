"""Each kind of mistake is obeyed or asked about, and the first offer is the right one."""

import json
import re
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import pytest

from core.dice.reading import spell
from core.errors import DicestatError, SecrecyError
from core.parser import doubting, parse, parse_spelling
from core.parser.cursor import Cursor
from core.parser.doubting import order_at
from core.parser.doubts import DOUBTS, NOTE, WHO_SEES, Order, Spelling
from core.parser.other_readings import other_readings
from core.stats import analyze
from tests import doubts_page
from tests.support.parsing import refusal

CASES = (Path(__file__).parents[2] / "cases" / "misreadings.jsonl").read_text(encoding="utf-8")
SAVED = {"pool": "6d6>=5", "lucky": "6d6cs>=5+1", "both": "1d20+5; 2d6", "bardic": "1d8"}
SAVED |= {"dc": "14", "ac": "16", "dex": "3", "pow": "11", "spot": "1d100 vs <=60"}


def uncommented(request):
    return [replace(part, comment="") for part in request.parts]


def pairs(table):
    return [line.strip().split(" -> ") for line in table.strip().splitlines()]


@pytest.mark.parametrize(
    "case", [json.loads(line) for line in CASES.splitlines()], ids=lambda it: it["typed"]
)
def test_the_known_misreadings(case):
    try:
        read, was_asked = parse(case["typed"]), False
    except DicestatError as error:
        read, was_asked = error.offers and parse(error.offers[0]), True
    if "means" in case:
        assert uncommented(read) == uncommented(parse(case["means"]))
    else:
        assert was_asked == ("asks" in case)


OBEYED = """
    d20 dis vs <=12 -> 2d20kh1 vs <=12
    d20<12 eadv -> 3d20kl1 vs <12
    2d20 keep best vs <=12 -> 2d20kl1 vs <=12
    2d20 keep highest vs <=12 -> 2d20kh1 vs <=12
    d20 adv vs <=d20 dis -> 2d20kl1 vs <=2d20kh1
    1d6*1,000 -> 1d6*1000
    2d6 x 1.500 -> 2d6*1500
    1d6*1 000 000 -> 1d6*1000000
    2d6*1.25 -> 2d6*5/4
    3d20cs<=12 drop worst -> 3d20dh1t<=12
    4d6 drop all but the highest -> 4d6kh1
    d20 without advantage or disadvantage -> 1d20 # without advantage or disadvantage
    d20 don't have advantage -> 1d20 # don't have advantage
    3d6 Dissonant Whispers -> 3d6 # Dissonant Whispers
    coc Listen 60 -> coc 60 # Listen
    1d6*0.500 -> 1d6/2
    max(1d6*10,100) -> max(1d6*10,100)
    d1000 vs 100,200 -> 1d1000 vs 100,200
    4d6 all but the lowest -> 4d6dl1
    4d6 not the highest -> 4d6dh1
    5d6 drop the two lowest -> 5d6dl2
    4d6 lowest dropped -> 4d6dl1
    4d6 keep the best three -> 4d6kh3
    4d6 ignore high ground -> 4d6 # ignore high ground
    d20 Art/Craft (Acting) -> 1d20 # Art/Craft (Acting)
    d20+3 secret doors -> 1d20+3 # secret doors
    d20+3 # secret -> 1d20+3 # secret
    2d20kh1[adv] -> 2d20kh1[adv]
    2d6⩾3 vs 1 -> 2d6cs>=3 vs 1
    1d20➕2 ≧ 10 -> 1d20+2 vs 10
    d20+5 dc 15 stealth -> 1d20+5 vs 15 # stealth
    d20+5 ac 15 -> 1d20+5 vs ac 15
    d20+5 vs dc -> 1d20+5 vs 14 # dc
    spot vs 30 -> 1d100 vs <=30 # spot
    coc (10+2)*5 -> coc 60
    coc pow*5 hard -> coc 55 hard # pow
    coc 65/2 -> coc 32
    coc 55 Listen hard -> coc 55 hard # Listen
    coc 60 two bonus dice -> coc 60 bonus 2
    CC(-1)<=50 目星 -> coc 50 penalty 1 # 目星
    vampire 6 dice 2 hunger diff 3 -> v5 6 hunger 2 vs 3
    v5 6 Wits + Awareness -> v5 6 # Wits + Awareness
    cofd 6 9-again -> cofd 6 again 9
    sr 12 threshold 3 -> sr 12 vs 3
    lancer +2 difficulty 1 -> lancer +2 difficulty 1
    3 blades 2 -> 3x blades 2
    dsa 12 13 (13+1) -> dsa 12/13/14
"""
FIRST_OFFERS = """
    d100<=50 adv -> 2d100kl1 vs <=50
    d100 vs 45 dis -> 2d100kh1 vs <=45
    d20 adv under 12 -> 2d20kl1 vs <=12
    1d100 [-] vs <35 -> 2d100kh1 vs <35
    3d6 vs <=12 adv -> 4d6kl3 vs <=12
    2d6+1 dis -> 3d6kl2+1
    d20<=12 3 boons 1 bane -> 3d20kl1 vs <=12
    d20<=12 a boon and a bane -> 1d20 vs <=12
    d20+1 2 boons -> 1d20+1+2d6kh1
    -1 -> 1d20-1
    +5 adv vs 15 hit 1d8 -> 2d20kh1+5 vs 15 hit 1d8
    5 dc 13 -> 1d20+5 vs 13
    dex vs 13 -> 1d20+3 vs 13
    20 -> 1d20
    1d20=5 -> 1d20+5
    d20 & 2d6 -> 1d20; 2d6
    +5+1d4 vs 15 -> 1d20+5+1d4 vs 15
    1d100/60 -> 1d100<=60
    1d4/1d4+1 -> 1d4; 1d4+1
    1d6*1.125 -> 1d6*1125
    d20+5 x3 dc 15 -> 3x 1d20+5 vs 15
    d20+5+1d4 x3 [axe] -> 3x 1d20+5+1d4[axe]
    d20 dis advantage -> 2d20kl1
    2d20 take high -> 2d20kh1
    5d6 drop highest and lowest -> 5d6km3
    7d10 bite vs 6 -> 7d10cs>=6
    12d6 hits vs 3 -> 12d6cs>=5 vs 3
    8d6 against 3 goblins -> 8d6
    v5 6 hunger two -> v5 6 hunger 2
    cofd 6 no again -> cofd 6 noagain
    CC<=(12*5) -> coc 60
    +11/+6 vs 18 -> 1d20+11 vs 18; 1d20+6 vs 18
    d20+11/6/1 -> 1d20+11; 1d20+6; 1d20+1
    1d4/1d10 -> 1d4; 1d10
    2d6*2,500 -> 2d6*2500
    dsa 12/13/14+2 -> dsa 12/13/14 mod +2
    dsa 12/13/14 7 -2 -> dsa 12/13/14 skill 7 mod -2
    d20 diss -> 2d20kl1
    8d6 hlaf -> 8d6/2
    8d6 1/4 -> 8d6/4
    3d6 explodng -> 3d6!
    4d6 drop lowst -> 4d6dl1
    4d6 reroll the lowest -> 4d6ro<=6lim1
    d20 roll twice and take the higher -> 2d20kh1
    d20+5 vs 15 ×3 -> 3x 1d20+5 vs 15
    d20+1d4+7 crit vs 15 -> 1d20+1d4+7 vs 15
    d20+5[advantage] vs 15 -> 2d20kh1+5 vs 15
    d20+5 vs d20+3 dis -> 1d20+5 vs 2d20kl1+3
    2x d100 vs 45+10 -> 2x 1d100 vs <=45+10
    d100 at least 45 -> 1d100>=45
    7d10 successes -> 7d10cs>=6
    5d6! vs 4 -> 5d6!cs>=4
    d666 -> 1d6*100+1d6*10+1d6
    pool - 2 vs 3 -> 4d6cs>=5 vs 3
    d20+5 ac 15 +2 -> 1d20+5 vs 15+2
    d20+7 vs 15 hit 1d8+3 bardic -> 1d20+7+1d8 vs 15 hit 1d8+3
    d20+7 vs 15 hit 1d8+3 +1d10 bardic inspiration -> 1d20+7+1d10 vs 15 hit 1d8+3
    1d12+4 brutal critical 2 -> 4d12+4
    savage d8+1 x3 vs 6 -> savage rof 3 d8+1 vs 6
    coc 60 twice -> 2x coc 60
    coc 11x5 -> coc 55
    coc 60 adv -> coc 60 bonus 1
    coc 60 with a penalty die -> coc 60 penalty 1
    v5 8 2 3 -> v5 8 hunger 2 vs 3
    v5 7 h2 d3 -> v5 7 hunger 2 vs 3
    v5 7/2 -> v5 7 hunger 2
    dnd +5 15 -> dnd +5 vs 15
    3 blades -> blades 3
    s8w10t6+1 -> savage d8+1 wild d10 vs 6
    CC<=50h -> coc 50 hard
    CCB<=50 -> 1d100<=50
    genesys yygpp -> genesys 1a 2p 2d
    1в20ー2 -> 1d20-2
"""


@pytest.mark.parametrize(("typed", "meant"), pairs(OBEYED))
def test_what_has_one_meaning_is_obeyed(typed, meant):
    assert spell(parse(typed, saved=SAVED)) == meant


@pytest.mark.parametrize(("typed", "meant"), pairs(FIRST_OFFERS))
def test_the_first_offer_keeps_every_order_and_number(typed, meant):
    with pytest.raises(DicestatError) as caught:
        parse(typed, saved=SAVED)
    assert uncommented(parse(caught.value.offers[0], saved=SAVED)) == uncommented(parse(meant))


@pytest.mark.parametrize(
    "typed",
    [
        "steel sword",
        "wfrp 45 hard",
        "v5 7 exploding",
        "coc 60 not pushed",
        "4d6 don't drop the lowest",
        "4d6 reroll 1s or 6s",
    ],
)
def test_a_word_that_may_change_the_roll_is_no_comment(typed):
    error = refusal(typed)
    assert error.offers == (error.as_comment,)


def test_a_bonus_die_rolls_the_tens_again():
    # Both tens dice miss 0 to 4 a quarter of the time.
    totals = analyze(parse(refusal("+d%").offers[0])).distribution
    assert totals.ways_below(51) / totals.ways_below(101) == 0.75
    # The units are a plain d10, which two whole d100s would not give.
    assert totals.ways_of(1) == totals.ways_of(10)


@pytest.mark.parametrize(
    ("typed", "dice"),
    pairs("""
        d20+5 stealth, secretly adv -> d20+5 stealth adv
        secret d20+5 # hush -> d20+5 # hush
        d20+5 [private] -> d20+5
        d20 blind:True -> d20
        d20+5 secert -> d20+5
        1d6; coc 60 gm only -> 1d6; coc 60
        d20 only the DM sees adv -> d20 sees adv
        d20 whisper to gm -> d20
        /gmroll 1d20 -> 1d20
        S1d100 -> 1d100
        p 4d6 -> 4d6
        d20 dont show the others -> d20
    """),
)
def test_a_wish_for_secrecy_is_never_offered_as_an_open_roll(typed, dice):
    error = refusal(typed, SecrecyError)
    assert error.dice == dice
    assert set(error.offers) <= {error.as_comment}


def test_a_saved_roll_may_be_called_secret():
    assert spell(parse("secret+1", saved={"secret": "1d4"})) == "1d4+1 # secret"


ORDINARY = """
    1d20+5 | d20 | 5 | 10-3 | +500 | -7/2 | 1d100 | d% | 4dF+2 | 4dF vs 1 | 8d6 | 8d6/2 | 8d6 vs 28
    1d20+5 vs 15 | 1d20 vs 10 | d20+5>=15 | d20+5 adv | d20 dis vs 12 | 2d6 vs 7 | 2d6 vs 6
    2d6+1 vs 7,10 | 3d6 vs 10 | 3d6 vs <=6 | 3d6 vs <=12 | 4d6k3 vs 6 | 1d20+5 vs 1d20+3
    2d6+3 crit | 2d20 # crit | 1d20+7 # crit | 1d6x10 | 3d6x5 | 2d6x2 | 1d12x10 | 1d4x100 | 6d10*9
    3d6! | 3d6!>=5 | 8d6ie5 | 10d10!>=9cs>=8 | 4d6k3 | 6x 4d6k3 | 4d6d1 | 2d20kh1+5 | 2d6ro<3
    2d6ro<=2+4 | 4d6rr<3 | 6d10>=8 | 6d10cs>7 | 5d10x>8 | 1d20 vs >10 | d100<=45 | d100>=45
    d% vs >=45 | 1d100+20 vs 75 | -1d4 | 1d20-d4 | 2d6 hits | 3d6 # hits the orc | 1d20+7 to hit
    4d6 # whirling blades | 2d6+3 hard shove | 1d6 # a > 3 | 1d6[a > 3] | d20+7; 2d6+4 | 6d6cs>=5+2
    2d6 x 10 | v5 7 vs 3 | pool | pool vs 3 | lucky | both | both; 1d6 | 100/1d6 | d20/d4 | d6/d6
    1d20 x 100 | d20+5*3 | 12d6 # hits | 6d10>1 | 13 vs 1d20+2 | 7d10 vs >=6 | d20+9/2
"""


def noted(typed):
    return [it.spelling for it in other_readings(typed, parse(typed, saved=SAVED), saved=SAVED)]


@pytest.mark.parametrize("typed", [each.strip() for each in re.split("[|\n]", ORDINARY.strip())])
def test_an_ordinary_roll_brings_no_question_and_no_note(typed):
    assert noted(typed) == []


@pytest.mark.parametrize(
    ("typed", "offered"),
    pairs("""
        ６ｄ１０ ＞ ７ -> 6d10cs>=7
        10d10>7f<2 -> 10d10cs>=7f<=2
        3x 6d10>7 # Bite > 2; 1d6; 4d10>5 -> 3x 6d10cs>=7 # Bite > 2; 1d6; 4d10cs>=5
        6d10>7[Old > 3] Bite -> 6d10cs>=7[Old > 3] # Bite
        12d6!>4 -> 12d6!>=4 | 12d6!cs>4
        2x 4d6+1 vs 9 sorted -> 2x 4d6sa+1 vs 9
        -d12 -> 2d12kl1
    """),
)
def test_a_note_keeps_the_rest_of_the_request(typed, offered):
    assert noted(typed) == offered.split(" | ")


# What each meant before there was a table of doubts.
@pytest.mark.parametrize(
    ("typed", "meant"),
    pairs("""
        d20<=12 adv -> 2d20kh1 vs <=12
        2d20 keep best vs <=12 -> 2d20kh1 vs <=12
        +5 -> 5
        5 vs 13 -> 5 vs 13
        1W6*1.000 -> 1d6
        d20+5 x3 -> 1d20+5*3
        1d20+7 crit -> 2d20+7
        d% vs 45; d66 -> 1d100 vs >=45; 1d66
        d20+5 vs d20+3 dis -> 2d20kl1+5 vs 1d20+3
        2d6+1 max crit -> 4d6+1 # max
        1W20+5 Vorteil -> 1d20+5 # Vorteil
        /r d20+8 secret -> 1d20+8 # secret
        12d6 hits -> 12d6 # hits
        dsa 12/13/14 -2 -> dsa 12/13/12
    """),
)
def test_raw_reads_the_notation_alone(typed, meant):
    assert spell(parse(f"raw:{typed}")) == meant
    assert parse_spelling(meant) == parse(f"raw:{typed}")


def test_an_offer_that_fails_after_raw_is_not_mended_into_another_roll():
    assert refusal("1,000>3").offers == ("1d20+1,000>3",)


def test_an_amount_needs_no_die():
    assert spell(parse("+5", is_amount=True)) == "5"
    with pytest.raises(DicestatError, match="no die"):
        parse("5 vs 13", is_amount=True)


@pytest.mark.parametrize(
    "row", [it for it in DOUBTS if isinstance(it, Order)], ids=lambda it: it[0]
)
def test_the_example_of_an_order_is_its_own(row):
    cursor = Cursor(row.example)
    found = (order_at(cursor, at) for at in range(row.example.index("d") + 2, len(row.example)))
    assert row in [said.order for said in found if said]


@pytest.mark.parametrize(
    "row", [it for it in DOUBTS if isinstance(it, Spelling)], ids=lambda it: it[0]
)
def test_the_example_of_a_spelling_is_its_own(row):
    saved = doubts_page.SAVED
    with patch.object(doubting, "_worded", wraps=doubting._worded) as worded:
        try:
            request = parse(row.example, saved=saved)
        except DicestatError as error:
            is_helpful = error.offers or not row.readings or row.action is WHO_SEES
        else:
            is_helpful = row.action is NOTE and other_readings(row.example, request, saved=saved)
    assert is_helpful
    assert row in [call.args[0] for call in worded.call_args_list]


def test_the_page_is_made_from_the_table():
    page = doubts_page.PAGE.read_text(encoding="utf-8")
    assert page == doubts_page.rewritten(page)


def test_a_run_of_spaces_is_one_space():
    assert Cursor("d20" + " \t" * 400 + "fire  bolt").text == "d20 fire bolt"
    assert parse("d20   fire  bolt").parts[0].comment == "fire  bolt"


def test_an_unknown_name_in_a_value_is_no_comment():
    assert refusal("v5 wits+2").span == (3, 7)
