"""Reading and writing sheets, and rolls that follow their values."""

import json
import pickle
from itertools import pairwise

import pytest

from core.dice.reading import spell
from core.errors import DicestatError, PlatonicError
from core.parser import parse
from core.play.formulas import (
    Entry,
    Formula,
    Gauge,
    number_named,
    work_out,
)
from core.play.saving import read_for_anyone, read_formula
from core.play.sheets import Sheet, read_sheet, sheet_text, text_to_keep


def read(text, kept=None):
    entries, bad_lines = read_sheet(text, kept or {}, {})
    assert [(each.text, each.error.message) for each in bad_lines] == []
    return entries


def faults(text, kept=None):
    return {each.number: each.error.message for each in read_sheet(text, kept or {}, {}).bad_lines}


@pytest.mark.parametrize(
    "text",
    ["str 4, dex -1", "str=4,dex=-1,", "STR: +4\r\nDex: −1", "str 4 dex -1", "str 4; dex-1",
     "- str\t4\n\n- dex = -1"],
)  # fmt: skip
def test_values_as_people_type_them(text):
    assert work_out(read(text)) == {"str": "4", "dex": "-1"}


@pytest.mark.parametrize(
    "name", ["int", "con", "wis", "cha", "str", "dex", "init", "hp", "ac", "level", "dc", "will"]
)
def test_the_usual_names(name):
    saved = work_out(read(f"{name} 3\n[rolls]\nroll = 1d20+{name}\npool = ({name})d6"))
    assert (saved["roll"], saved["pool"]) == ("1d20+3", "3d6")


def test_semicolons_part_values_or_join_rolls():
    saved = work_out(read("str 4; sneak 3d6+1\nboth 1d20+str; 1d6"))
    assert saved == {"str": "4", "sneak": "3d6+1", "both": "1d20+4; 1d6"}


def test_dice_may_hold_commas():
    saved = work_out(read("pick max(1d4, str), sneak 3d6, str 2"))
    assert (saved["pick"].replace(" ", ""), saved["sneak"]) == ("max(1d4,2)", "3d6")


@pytest.mark.parametrize(
    ("dice", "expected"),
    [("v5 dex+brawl", "v5 4"), ("(dex+brawl)d6", "4d6"), ("1d20-brawl # Hit", "1d20+1 # Hit"),
     ("1d20+both vs dex", "1d20+5-1 vs 5")],
)  # fmt: skip
def test_a_roll_follows_its_values(dice, expected):
    before = read(f"both dex+brawl, dex 2, brawl 1\n[rolls]\nmove = {dice}")
    assert work_out(read("dex 5, brawl -1", before))["move"] == expected


def test_a_copy_keeps_its_dice_follows_values_and_survives_export():
    entries = read("str 1\n[rolls]\nsmite = sword+2d8\nsword = 1d6+str")
    entries = read("str 4\n[rolls]\nsword = 1d12", entries)
    assert work_out(entries)["smite"] == "1d6+4+2d8"
    assert read(sheet_text(Sheet("Mira", entries))) == entries


@pytest.mark.parametrize("newer", ["reckless 2", "[rolls]\nreckless = 3d6"])
@pytest.mark.parametrize("typed", ["axe reckless", "sword very reckless", "d20+str reckless"])
def test_a_label_that_has_since_become_a_name_survives_export(typed, newer):
    entries = read(f"str 1\n[rolls]\naxe = d20+1\nsword = d20+str\nrash = {typed}\nboth = 2x rash")
    again = read(text_to_keep(Sheet("Mira", entries | read(newer))))
    label = typed.partition(" ")[2]
    assert work_out(again)["both"] == f"2x 1d20+1 # {label}"
    bonus = 1 if "axe" in typed else 4
    assert work_out(read("str 4", again))["rash"] == f"1d20+{bonus} # {label}"


def test_labels_of_several_parts_that_have_become_names_survive_export():
    entries = read("[rolls]\naxe = d20\ncut = d6\nboth = axe big; cut fire") | read("big 1, fire 2")
    again = read(text_to_keep(Sheet("Mira", entries)))
    assert work_out(again)["both"] == "1d20 # big; 1d6 # fire"


def test_copies_of_plain_dice_meet_no_limit_on_depth_or_number():
    names = ["pot" + "s" * count for count in range(26)]
    entries = read("str 2\n[rolls]\npot = 1d6")
    for old, new in pairwise(names):
        entries = read(f"[rolls]\n{new} = {old}+1", entries)
    entries = read(f"[rolls]\nheap = {'+'.join(names[:12])}+str", entries)
    assert work_out(entries)[names[-1]].count("+1") == 25
    assert work_out(entries)["heap"].count("1d6") == 12
    assert read(text_to_keep(Sheet("Mira", entries))) == entries


def test_a_roll_that_fails_with_todays_numbers_survives_export():
    entries = read("guns 0", read("guns 2\n[rolls]\nshot = 10/guns"))
    assert "shot" in work_out(entries).broken
    assert read(sheet_text(Sheet("Mira", entries))) == entries


def test_each_bad_line_is_reported_once():
    found = faults(
        "str 4\nadv 2\ndex\nhit_points 1d\naa bb\nbb aa\nstr 5\nok hit_points\ncon 2 big"
    )
    assert list(found) == [2, 3, 4, 5, 6, 7, 9]
    assert "aa → bb → aa" in found[5]


@pytest.mark.parametrize(
    ("typed", "gauge"),
    [
        ("hp 12/20", Gauge(12, 20)),
        ("hp: 12 / 20 Long Rest", Gauge(12, 20, rest="long")),
        ("ac 15 hp 12/20 temp 3 short str 1", Gauge(12, 20, 3, "short")),
        ("hp 12/20; ac 15", Gauge(12, 20)),
        ("hp = 12/(10+con*level) (long rest), con 2, level 3", Gauge(12, 16, rest="long")),
        ("level 3, hp 2/level", Gauge(2, 3)),
        ("hp 12/-", Gauge(12)),
        ("hp 12/20 downtime rest clears", Gauge(12, 20, 0, "downtime", True)),
        ("[rolls]\nhp 12/20", Gauge(12, 20)),
    ],
)
def test_a_counter_reads_as_its_number_and_survives_export(typed, gauge):
    entries = read(f"{typed}\n[rolls]\nblast = 1d4+hp")
    assert entries["hp"].gauge == gauge
    assert work_out(entries)["blast"] == f"1d4+{gauge.now}"
    assert read(sheet_text(Sheet("Mira", entries))) == entries


def test_a_maximum_follows_its_values_and_a_number_keeps_the_rest():
    entries = read("level 5, ki 4/level short")
    assert read("level 2", entries)["ki"].gauge == Gauge(2, 2, rest="short")
    assert read("ki 1", entries)["ki"].gauge == Gauge(1, 5, rest="short")
    assert read("ki 6/6", entries)["ki"].gauge == Gauge(6, 6, rest="short")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("hp 45/40", "above its maximum"),
        ("hp 4/9 points", "only temp and its rest"),
        ("level 2, share = 10/level", "A division needs brackets"),
        ("hp 4/1d6", "no dice"),
        ("ki 1/2, hp 1/(ki+1)", "cannot follow the counter ki"),
        ("gold 5/- long", "no maximum"),
    ],
)
def test_a_bad_counter_is_named(typed, cause):
    assert cause in faults(typed)[1]


def test_a_stored_division_stays_one():
    entries = {"level": Entry("level", Formula("2"), True)}
    entries["share"] = Entry("share", Formula("10/level", ("level",)), True)
    released = "character: A\n\n[values]\nlevel = 2\nshare = 10/level\n\n[rolls]\n"
    for text in (sheet_text(Sheet("A", entries)), released, "level 2, share = (10/level)"):
        assert number_named("share", read(text)) == 5


def test_a_cycle_through_a_kept_value_is_refused():
    assert "aa → bb → aa" in faults("aa bb", read("aa 1, bb aa+1"))[1]


def test_expansion_is_bounded():
    text = "n0 1d6\n" + "\n".join(f"n{n + 1} " + "+".join([f"n{n}"] * 9) for n in range(8))
    assert "1,000 characters" in faults(text)[4]


def test_a_missing_value_breaks_only_the_rolls_that_need_it():
    formula = read_for_anyone("1d20+wis", {}, {})
    saved = work_out({"spot": Entry("Spot", formula), "axe": Entry("axe", Formula("1d12"))})
    assert saved["axe"] == "1d12"
    with pytest.raises(DicestatError, match="spot needs the value wis"):
        parse("spot", saved=saved)


def test_a_value_in_a_comment_is_not_followed():
    entries = read("dex 2")
    assert read_formula("1d20+5 # dex", entries, work_out(entries)) == Formula("1d20+5 # dex")


def test_a_formula_is_not_read_again_from_its_spelling(monkeypatch):
    saved = work_out(read("str 4\n[rolls]\nsword = 1d20+str"))
    monkeypatch.setattr("core.parser.request.read_request", None)
    assert spell(parse("sword+sword", saved=saved)) == "1d20+4+1d20+4 # sword"


@pytest.mark.parametrize(
    "sent", [lambda saved: saved, lambda saved: pickle.loads(pickle.dumps(saved)),
             lambda saved: json.loads(json.dumps(saved))], ids=["kept", "pickled", "as JSON"],
)  # fmt: skip
def test_each_use_of_a_formula_is_dice_of_its_own(sent):
    saved = sent(work_out(read("size 7, sneak 1d(size), many {2x 1d(size)}kh1")))
    assert spell(parse("{sneak,sneak}kh1", saved=saved)) == "{1d7,1d7}kh1 # sneak"
    assert spell(parse("many", saved=saved)) == "{2x 1d7}kh1 # many"


@pytest.mark.parametrize(
    "dice", ["1d(size)", "1d20 vs 1d(size)", "1d20 hit 1d(size)", "(1d(size))d6", "1d(1d2+size-1)"]
)
def test_a_formula_keeps_to_the_platonic_rule(dice):
    saved = work_out(read(f"size 7\n[rolls]\nodd = {dice}"))
    assert parse("odd", saved=saved).parts
    with pytest.raises(PlatonicError, match="A d7 "):
        parse("odd", saved=saved, platonic=True)
