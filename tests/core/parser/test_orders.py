"""Orders given in words are carried out or asked about, whatever their sequence."""

import json
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from core.dice.expression import only_part
from core.dice.reading import spell
from core.errors import NotationError
from core.parser import parse
from core.parser.other_readings import other_readings
from tests.support.parsing import refusal

ORDERS = Path(__file__).parents[2] / "cases" / "orders.jsonl"
CASES = [json.loads(line) for line in ORDERS.read_text(encoding="utf-8").splitlines()]
SAVED = {"stealth": "1d20+5", "dex": "3", "spot": "1d100 vs <=60", "dmg": "2d6+3"}
LABELS = ["perception", "dex save", "wild shape", "healing word", "hard shove", "half-orc"]
LABELS += ["great weapon", "two-handed", "to hit", "lucky shot", "take high ground"]


def uncommented(text):
    (part,) = parse(text).parts
    return replace(part, comment="")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["typed"])
def test_what_players_type(case):
    if "same_as" in case:
        assert uncommented(case["typed"]) == uncommented(case["same_as"])
    else:
        error = refusal(case["typed"])
        assert list(error.offers[: len(case["offers"])]) == case["offers"]
    if "also" in case:
        readings = other_readings(case["typed"], parse(case["typed"]))
        assert [uncommented(each.spelling) for each in readings] == [
            *map(uncommented, case["also"])
        ]


def a_check(random, is_under):
    """Dice, the orders for them as (words, whether they are asked about), and the notation."""
    edge, dice, keep = random.choice(
        [("", 1, ""), ("adv", 2, "kh1"), ("with disadvantage", 2, "kl1"), ("eadv", 3, "kh1")]
    )
    keep = keep.translate(str.maketrans("hl", "lh")) if is_under else keep
    luck = random.choice([("", ""), ("halfling luck", "ro1"), ("reroll 1s", "ro1")])
    floor = random.choice([("", ""), ("reliable talent", "mi10")])
    extra = random.choice([("", ""), ("guidance", "+1d4"), ("bane", "-1d4")][: 3 - is_under])
    bonus = random.randint(1, 9)
    orders = [(edge, False), (luck[0], True), (floor[0], True), (extra[0], True)]
    return f"d20+{bonus}", orders, f"{dice}d20{luck[1]}{floor[1]}{keep}+{bonus}{extra[1]}"


def some_damage(random, _):
    select = random.choice([("", ""), ("drop lowest", "dl1"), ("keep highest 2", "kh2")])
    burst = random.choice([("", ""), ("exploding", "!")])
    scale = random.choice([("", ""), ("halved", "/2"), ("resistance", "/2"), ("doubled", "*2")])
    dice = f"{random.randint(3, 8)}d{random.choice([6, 8, 10])}"
    orders = [(select[0], False), (burst[0], True), (scale[0], True)]
    return f"{dice}+1", orders, f"({dice}{burst[1]}{select[1]}+1){scale[1]}"


@pytest.mark.parametrize("seed", range(8))
def test_the_result_or_the_first_offer_obeys_every_order(seed):
    random = Random(seed)
    for _ in range(60):
        label = random.choice(LABELS)
        lead, sign = random.choice(
            [("vs ", ""), ("dc ", ""), ("vs AC", ""), ("against ", ""), ("under ", "<=")]
        )
        dice, orders, meant = random.choice([a_check, some_damage])(random, bool(sign))
        repeat = random.choice([("", ""), ("5 times", "5x "), ("twice", "2x ")])
        orders += [(label, False), (f"{lead}15", bool(sign)), (repeat[0], True)]
        orders = [order for order in orders if order[0]]
        random.shuffle(orders)
        text = " ".join([dice, *(words for words, _ in orders)])
        expected = parse(f"{repeat[1]}{meant} vs {sign}15 # {label}")
        asked = [words for words, is_asked in orders if is_asked]
        if not asked:
            assert parse(text) == expected, text
            continue
        error = refusal(text)
        assert parse(error.offers[0]) == expected, text
        assert error.offers[-1] == error.as_comment, text
        assert all(words in only_part(parse(error.as_comment)).comment for words in asked), text


@pytest.mark.parametrize(
    "text",
    [
        *(f"1d20+5 {label}" for label in LABELS),
        *["1d4 bless, again", "1d20+5+1d4 guidance", "2d6ro<=2+4 gwf", "1d100 luck"],
        *["1d20+3 poison resistance", "1d20 attack vs goblin", "1d20 no advantage"],
        *["8d6 no resistance", "1d20+5 blessed strike", "1d20 , vs goblin"],
    ],
)
def test_a_label_rolls_at_once(text):
    assert parse(text) == parse(text.replace(" ", " # ", 1))


@pytest.mark.parametrize(
    "text",
    ["1d20+5 vs 15 crit 19", "8d6 save for half"],
)
def test_an_order_with_no_notation_is_offered_only_as_a_comment(text):
    error = refusal(text)
    assert error.offers == (error.as_comment,)


def test_a_semicolon_in_brackets_is_not_called_an_open_bracket():
    with pytest.raises(NotationError, match="semicolon"):
        parse("3x (stealth; dmg)", saved=SAVED)


@pytest.mark.parametrize(
    ("text", "meant"),
    [("spot vs 30", "1d100 vs <=30 # spot"), ("spot vs >=30", "1d100>=30 # spot")],
)
def test_a_saved_roll_keeps_its_direction(text, meant):
    assert parse(text, saved=SAVED) == parse(meant)


@pytest.mark.parametrize(
    ("text", "meant"),
    [("d20 stealth adv", "2d20kh1 # stealth"), ("d20+6 dex", "1d20+6 # dex")],
)
def test_a_saved_name_that_looks_like_a_label_is_offered_as_one_first(text, meant):
    with pytest.raises(NotationError) as raised:
        parse(text, saved=SAVED)
    assert parse(raised.value.offers[0]) == parse(meant)


@pytest.mark.parametrize(
    ("text", "typed"),
    [("dmg  crit", "dmg crit"), ("stealth at night adv # hush", "stealth adv"), ("d20 adv", "")],
)
def test_what_the_spelling_would_not_show_is_kept_as_typed(text, typed):
    assert only_part(parse(text, saved=SAVED)).typed == typed


SHEET = {"dex": "2", "sneak": "3d6", "sword": "1d20+7 hit 1d8+4", "atk": "2d20kh1+4"}
ROLLED_AS = {
    "d20+5 adv vs d20+3 dis": "2d20kh1+5 vs 2d20kl1+3",
    "atk dis": "1d20+4 # atk",
    "atk adv": "2d20kh1+4 # atk",
    "atk adv dis": "1d20+4 # atk",
    "d20 vs 15 hit 1d8+3[cold] + 2d6 fire": "1d20 vs 15 hit 1d8+3[cold]+2d6[fire]",
    "d20+2 dc 15 save 8d6 half": "1d20+2 vs 15 save 8d6",
    "dnd +5 with advantage": "dnd +5 adv",
    "d20+5 critical thinking": "1d20+5 # critical thinking",
    "d20+5 evasion": "1d20+5 # evasion",
    "1d20+dex dex save": "1d20+2 # dex save",
}
FIRST_OFFERS = {
    "sword vs 15 x2": "2x 1d20+7 vs 15 hit 1d8+4 # sword",
    "d20+7 vs 15 hit 1d8+4 x2": "2x 1d20+7 vs 15 hit 1d8+4",
    "d20+7 vs 15 x2 hit 1d8+4": "2x 1d20+7 vs 15 hit 1d8+4",
    "d20+7 vs 15 hit 1d8+4 two attacks": "2x 1d20+7 vs 15 hit 1d8+4",
    "d20+7 vs 15 hit 1d8+3 sneak": "1d20+7 vs 15 hit 1d8+3+3d6 # sneak",
    "sword vs 15 sneak attack": "1d20+7 vs 15 hit 1d8+4+3d6 # sneak attack",
    "d20+5 vs 15 save dex": "1d20+5 vs 15 # save dex",
    "d20+6 dex": "d20+6 # dex",
    "d20+5 dc fifteen": "1d20+5 vs 15",
    "d20+5 dc twenty-five": "1d20+5 vs 25",
    "d20+5 dadv": "2d20kl1+5",
    "6d6 count sixes": "6d6cs=6",
    "d20+7 vs 16 hit 5": "1d20+7 vs 16 hit (5)",
    "d20+7 vs 16 hit 1+3": "1d20+7 vs 16 hit (4)",
    "d20+2 dc 15 save 20": "1d20+2 vs 15 save (20)",
    "d20+7 to hit 15": "d20+7 # to hit 15",
    "2d20 adv": "2d20kh1",
    "d20+2 dis magic resistance": "1d20+2",
    "d20+7 hit 1d8+4 ac 15 +2": "d20+7 hit 1d8+4 ac 15+2",
    "d20+5 ac 15 +1d4 bless": "1d20+5+1d4 vs ac 15 # bless",
    "d20+5 vs 15 +1d4 bless": "1d20+5+1d4 vs 15",
    "d20+2 dc 15 save 8d6 magic resistance": "2d20kh1+2 vs 15 save 8d6",
    "d20+5 critical": "d20+5 # critical",
}


@pytest.mark.parametrize(("typed", "meant"), ROLLED_AS.items())
def test_table_talk_with_one_meaning_is_rolled(typed, meant):
    (part,) = parse(typed, saved=SHEET).parts
    assert spell(part) == meant


@pytest.mark.parametrize(("typed", "meant"), FIRST_OFFERS.items())
def test_table_talk_in_doubt_offers_the_likeliest_first(typed, meant):
    with pytest.raises(NotationError) as caught:
        parse(typed, saved=SHEET)
    assert caught.value.offers[0] == meant


@pytest.mark.parametrize(
    "words", ["no damage on success", "no half", "negates", "or nothing", "evasion"]
)
def test_a_save_for_no_damage_is_not_rolled_for_half(words):
    error = refusal(f"d20+2 dc 15 save 8d6 {words}")
    assert error.offers == (error.as_comment,) == (f"1d20+2 vs 15 save 8d6 # {words}",)
