"""Arguments, names of several words, blanks and templates."""

import pickle
import re

import pytest

from core.dice.reading import spell
from core.errors import DicestatError
from core.parser import parse
from core.play.formulas import Entry, for_rolling
from core.play.saving import read_with_arguments
from core.play.sheet_lines import lines_of
from core.play.sheets import Sheet, counter_text, read_sheet, sheet_text, text_to_keep
from core.play.templates import from_template, templates
from core.stats import analyze
from core.systems import all_games

SHEET = """
str 3, dex 2, wis 1, animal ken = 2, sneak 2d6, sneak_attack 3d6
[rolls]
pool = (n)d10>=8
twice_n = 1d6+n*2
less = 1d20-n
ray = (slot-2)d8
fire ball = 1d20 vs 15 save (slot+5)d6 # dex
smite = 1d20+5 hit 1d8+(slot+1)d8
bite = v5 size hunger thirst
both = 1d20+n; (n)d4
more = pool (m+1) vs 2
wisdom = 1d20+wis
wis_save = 1d20+4
dex_save = 1d20+5
init = 1d20+dex
spot_hidden = coc 60
hunters_mark = 1d6
axe = 1d20+5 hit 1d8
axe_1 = 1d20+6 hit 1d8+1
pick = pf2 hit +9 damage 1d6
sanity_check = coc sanity 50
insight = 1d20+cha
charisma = 1d20+1
"""
ENTRIES, BAD_LINES = read_sheet(SHEET, {}, {})
assert BAD_LINES == []


def read(typed, entries=ENTRIES, **how):
    # As it reaches a worker.
    return parse(typed, saved=pickle.loads(pickle.dumps(for_rolling(entries))), **how)


def spelt(typed):
    return re.sub(" # [^;]*", "", spell(read(typed)))


@pytest.mark.parametrize(
    ("typed", "dice"),
    [
        *((f"pool {n}", f"{n}d10cs>=8") for n in (1, 2, 5)),
        ("pool 1 vs 1", "1d10cs>=8 vs 1"),
        ("pool(dex+str)", "5d10cs>=8"),
        ("pool dex", "2d10cs>=8"),
        ("2x POOL n=4", "2x 4d10cs>=8"),
        ("pool 1d4", "(1d4)d10cs>=8"),
        ("twice n (1+2)", "1d6+(1+2)*2"),
        ("less (-2)", "1d20+2"),
        ("less (1d4+1) adv", "2d20kh1-(1d4+1)"),
        ("ray 5", "3d8"),
        ("fire ball 4", "1d20 vs 15 save 9d6"),
        ("smite 2 vs 12", "1d20+5 vs 12 hit 1d8+3d8"),
        ("bite 7 2 vs 3", "v5 7 hunger 2 vs 3"),
        ("bite thirst 2 size 7", "v5 7 hunger 2"),
        ("both 2", "1d20+2; 2d4"),
        ("more 3", "4d10cs>=8 vs 2"),
        ("spot hidden hard", "coc 60 hard"),
        ("spot_hidden", "coc 60"),
        ("Spot-Hidden; 2x dex save vs 9", "coc 60; 2x 1d20+5 vs 9"),
        ("wisdom saving throw", "1d20+4"),
        ("wis check", "1d20+1"),
        ("initiative adv", "2d20kh1+2"),
        ("1d8+hunter's mark", "1d8+1d6"),
        ("v5 wis+animal ken vs 2", "v5 3 vs 2"),
        ("1d20+str save", "1d20+3"),
        ("1d8+sneak attack", "1d8+3d6"),
        ("raw:1d8+sneak attack", "1d8+2d6"),
        ("1d20+dex save 8d6 vs 15", "1d20+2 vs 15 save 8d6"),
        ("1d20+6 dex save", "1d20+6"),
        ("1d20+5 spot hidden", "1d20+5"),
        ("1d8+3 axe damage", "1d8+3"),
        ("coc 40 spot hidden", "coc 40"),
        ("axe+1d4 bless", "1d20+5+1d4 hit 1d8"),
        ("axe damage +sneak adv", "2d20kh1+5 hit 1d8+2d6"),
        ("pick damage +1d4", "pf2 hit +9 damage 1d6+1d4"),
        ("sanity roll 1/1d6", "coc sanity 50 1/1d6"),
        ("insight cha 3", "1d20+3"),
        ("max(init, wisdom) vs 2+init", "max(1d20+2,1d20+1) vs 2+1d20+2"),
        ("1d20+5 strength", "1d20+5"),
    ],
)
def test_what_is_rolled(typed, dice):
    assert spelt(typed) == dice


@pytest.mark.parametrize(
    ("typed", "words", "offers"),
    [
        ("pool", "needs the value n", ()),
        ("pool vs 3", "needs the value n", ()),
        ("bite 7", "needs the value thirst", ()),
        ("less -2", "needs the value n", ("less (-2)",)),
        ("less 5+2", "part of n", ("less (5+2)", "less (5)+2")),
        ("insight 15", "needs the value cha", ()),
        ("bite 7 thirst 2 size", "comes before its value", ()),
        ("d20+init adv", "its own d20", ("init adv",)),
        ("5 vs d20+init", "its own d20", ("5 vs init", "raw:5 vs d20+init")),
        ("1d8+wisdom", "its own d20", ("1d8+wis", "raw:1d8+wisdom")),
        ("wisdom+1d4 save", "which is wis_save", ("wis_save+1d4", "raw:wisdom+1d4 save")),
        ("d20+dex st vs 9", "which is dex_save", ("dex_save vs 9", "raw:d20+dex st vs 9")),
        ("d20+dex save", "its own d20", ("dex_save", "raw:d20+dex_save")),
        ("charisma save", "has no cha_save", ("raw:charisma save",)),
        ("axe+2d6", "Are these damage", ("axe damage +2d6", "raw:axe+2d6")),
        ("axe+1d6 dmg vs 9", "Are these damage", ("axe damage +1d6 vs 9", "raw:axe+1d6 dmg vs 9")),
        ("pick+1d6 fire", "Are these damage", ("pick damage +1d6 fire", "pick+1d6 # fire")),
        ("axe damage", "usual damage", ("1d8", "axe # damage")),
        ("axe +1", "magic weapon", ("axe_1", "axe+(1)")),
        ("str check", "only a number", ("1d20+str check",)),
        ("ray 1", "cannot go below 0", ()),
        ("pool 99999", "too many dice", ()),
        ("pool spot_hidden", "", ()),
        ("pool (" * 150 + "1" + ")" * 99, "needs the value n", ()),
    ],
)
def test_what_is_refused(typed, words, offers):
    with pytest.raises(DicestatError) as refusal:
        read(typed)
    assert words in refusal.value.message
    assert refusal.value.offers == offers


def test_the_odds_the_platonic_rule_and_a_sweep():
    assert analyze(read("pool 5").parts[0]).mean * 2 == 3
    assert spell(read("less [-3..3]", values=[-3])).startswith("1d20+3")
    with pytest.raises(DicestatError, match="Platonic"):
        read("less 1d7", platonic=True)


def test_a_sheet_reads_back_and_a_value_takes_the_place_of_its_argument():
    text = sheet_text(Sheet("Mira", ENTRIES))
    assert "\nn = ?\n" in text
    assert read_sheet(text, {}, {}) == (ENTRIES, [])
    assert spell(read("pool", read_sheet("n 4", ENTRIES, {}).entries)).startswith("4d10cs>=8")


@pytest.mark.parametrize(
    ("dice", "newer"),
    [
        ("1d20+wis save", "wis_save 4"),
        ("2d6+wis fire damage", "fire_damage 7"),
        ("1d20+wis ?", ""),
        ("2x pool 3", "n 9"),
        ("1d6+wis size", "heap (size)d6"),
    ],
)
def test_an_export_keeps_its_meaning_whatever_the_sheet_has_gained(dice, newer):
    entries = read_sheet("wis 1, pool (n)d10>=8", {}, {}).entries
    entries["old"] = Entry("old", read_with_arguments(dice, entries, for_rolling(entries)))
    meant = read("old", entries)
    entries = read_sheet(newer, entries, {}).entries
    again, bad_lines = read_sheet(text_to_keep(Sheet("Mira", entries)), {}, {})
    assert bad_lines == []
    assert read("old", again) == read("old", entries) == meant


@pytest.mark.parametrize("typed", ["1d20+dexx", "hello", "n+1", "1d6+aa+bb+cc+ee+ff+gg"])
def test_a_slip_is_no_argument(typed):
    with pytest.raises(DicestatError):
        read_with_arguments(typed, ENTRIES, for_rolling(ENTRIES))


def test_blanks_are_skipped_and_a_roll_may_have_its_own_name_as_a_word():
    text = (
        "str = ?, dex = 2, hp = 3/?\n[rolls]\naxe = d20+? hit ?\nrouse = v5 rouse\nwhy = d6 # why?"
    )
    assert list(read_sheet(text, {}, {}).entries) == ["dex", "rouse", "why"]


@pytest.mark.parametrize(
    "text", ['hp = "3/4"', "hp,3/4", '"hp";"3/4"', "hp = 3/4  # checked", "HP\t“3/4”"]
)
def test_a_sheet_from_another_editor(text):
    assert read_sheet(text, {}, {}).entries["hp"].gauge[:2] == (3, 4)
    assert read_sheet("wis,(1)", {}, {}).bad_lines


@pytest.mark.parametrize("key", templates())
def test_a_template_serves_blank_and_filled_in(key):
    text = from_template(key, ())
    assert key in all_games()
    assert len(text) < 4_000
    assert read_sheet(text, {}, {}).bad_lines == []
    filled = (
        re.sub(r"(?<=\bd)\?|(?<=\dd)\?", "6", text).replace("hit ?", "hit 1d6").replace("?", "2")
    )
    entries, bad_lines = read_sheet(filled.replace("= 0/10", "= 1/10"), {}, {})
    assert bad_lines == []
    assert entries.keys() == lines_of(text)[0].keys()
    examples = re.findall(r"/roll (.+?)(?=, or |\. |\.?$)", text, re.MULTILINE)
    assert examples
    for typed in (*(key for key, entry in entries.items() if not entry.is_value), *examples):
        assert read(typed, entries).parts, typed


def test_typed_values_fill_in_a_template_and_leave_the_sheet_alone():
    def made(game, values, present=()):
        entries, bad_lines = read_sheet(from_template(game, present, values), {}, {})
        assert bad_lines == []
        return {
            key: counter_text(it.gauge, it.formula.dice) if it.gauge else it.formula.dice
            for key, it in entries.items()
        }

    assert made("D&D", "hp 12, str -1").items() >= {("hp", "12/12 long rest"), ("str", "-1")}
    assert made("dnd", "hp 5/12")["hp"] == "5/12 long rest"
    assert made("pathfinder", "stealth -1, will +7").items() >= {
        ("stealth", "pf2 -1"),
        ("will", "pf2 +7"),
    }
    assert made("cthulhu", "sanity 50")["sanity"] == "50/99"
    assert made("blades", "stress 3")["stress"] == "3/9"
    assert made("dnd", "sleight of hand 5")["sleight_of_hand"] == "1d20+5"
    assert made("savage", "agility d8")["agility"] == "savage d8-wounds-fatigue"
    with pytest.raises(DicestatError, match="strike is the roll"):
        from_template("pf2", (), "strike 9")
    assert "axe is the roll" in read_sheet("axe 5", ENTRIES, {}).bad_lines[0].error.message
    assert "hunger" not in made("v5", "wits 2", {"hunger"})
    with pytest.raises(DicestatError, match="blades, coc"):
        from_template("chess", ())
