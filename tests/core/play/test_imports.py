"""Each number here is worked out by hand, from the file and the game's rules."""

import json
import random
import zlib

import pytest

from core.errors import DicestatError
from core.play.counters import counter
from core.play.formulas import Entry, Formula, work_out
from core.play.imports import MOST_BYTES, read_file
from core.play.imports.fifth_edition import read_fields
from core.play.imports.updating import updated
from core.play.sheets import Sheet, counter_text, read_sheet, sheet_text
from tests.support.characters import BEYOND, OFFICIAL, RAPIER, dholes_house, pathbuilder, pdf_form


def shown(entries):
    saved = work_out(entries)
    return {
        key: counter_text(it.gauge, it.formula.dice) if it.gauge else saved[key]
        for key, it in entries.items()
    }


def left_out(imported):
    return {name: why for why, names in imported.left_out.items() for name in names}


def form(fields, **changes):
    """Without the PDF round it."""
    return read_fields({"".join(k.split()).lower(): v for k, v in fields.items()} | changes)


@pytest.mark.parametrize(("fields", "in_parents"), [(BEYOND, False), (OFFICIAL, True)])
def test_both_pdfs(fields, in_parents):
    imported = read_file(pdf_form(fields, in_parents=in_parents))
    assert imported.name == "Mira Vale"
    assert shown(imported.entries) == {
        "ac": "16",
        "hp": "28/28 long rest",
        "str": "3",
        "dex": "1",
        "wis": "-1",
        "prof": "2",
        "strength": "1d20+3",
        "dexterity": "1d20+1",
        "wisdom": "1d20-1",
        "str_save": "1d20+5",
        "dex_save": "1d20+1",
        "wis_save": "1d20+2",
        "init": "1d20+1",
        "animal_handling": "1d20-1",
        "sleight_of_hand": "1d20+1",
        "stealth": "1d20+3",
        "longsword": "1d20+5 hit 1d8+3[slashing]",
    }
    assert all("Blank" in left_out(imported)[name] for name in ("con", "con_save", "arcana"))
    assert imported.attacks == {"longsword"}
    assert "Somebody" not in repr(imported)


@pytest.mark.parametrize(
    ("one", "other", "modifier"),
    [
        *[("16", "3", "3"), ("0", "11", "0"), ("8", "−1", "-1"), ("", "+ 2", "2"), ("15", "", "2")],
        *[
            ("16", "+2", None),
            ("3", "", None),
            ("+16", "", None),
            ("16 (19)", "+3", None),
            ("", "", None),
        ],
    ],
)
def test_a_score_and_its_modifier(one, other, modifier):
    assert shown(form(OFFICIAL, con=one, conmod=other).entries).get("con") == modifier


@pytest.mark.parametrize("text", ["+3 (adv)", "3/5", "x", "1d4", "3.5", "²", "99999"])
def test_a_field_that_is_no_plain_number_is_named_and_not_guessed(text):
    imported = form(OFFICIAL, stealth=text, hpmax=text)
    assert not imported.entries.keys() & {"stealth", "hp"}
    assert "Not clear" in left_out(imported)["stealth"]


@pytest.mark.parametrize(
    ("bonus", "damage", "dice"),
    [
        ("5", "1d6 - 1", "1d20+5 hit 1d6-1"),
        ("+5", "D8+3/S", "1d20+5 hit 1d8+3[slashing]"),
        ("+5", "2d6+3 slashing + 1d6 fire", "1d20+5 hit 2d6+3[slashing]+1d6[fire]"),
        ("+5", "4 Bludgeoning", "1d20+5 hit (4[bludgeoning])"),
        ("+5", "1W8+3", "1d20+5 hit 1d8+3"),
        ("DEX 13", "1d8 Radiant", "1d20 vs 13 # dex save"),
        *((it, "1d8+3", None) for it in ("+0 (?)", "", "+2", "+5/+3", "13")),
        *(
            ("+5", it, None)
            for it in ("1d8/10", "1d8/1d10+3", "1d8+str", "1d8 3", "1d0", "", "1-6", "1d4+3 / +2")
        ),
    ],
)
def test_an_attack_that_was_written_by_hand(bonus, damage, dice):
    imported = form(OFFICIAL, wpn1atkbonus=bonus, wpn1damage=damage)
    assert shown(imported.entries).get("longsword") == dice
    assert (dice is None) == ("longsword" in map(str.lower, left_out(imported)))


def test_the_names_of_weapons():
    rows = [("Longsword", 5), ("Longsword, +1", 6), ("Stealth", 4), ("D20", 3), ("Меч (2H)", 2)]
    fields = {}
    for row, (name, bonus) in enumerate(rows, 2):
        fields |= {f"wpnname{row}": name, f"wpn{row}atkbonus": f"+{bonus}"}
        fields[f"wpn{row}damage"] = "1d8+3 Slashing"
    found = shown(form(BEYOND, **fields).entries)
    attacks = {key: dice[5] for key, dice in found.items() if " hit " in dice}
    assert attacks == {
        "longsword": "5",
        "longsword_1": "6",
        "stealth_2": "4",
        "my_d20": "3",
        "меч": "2",
    }


def test_pathbuilder():
    found = shown(read_file(pathbuilder(mods={"Will": {"Item Bonus": 1}})).entries)
    assert found.items() >= {
        ("hp", "40/40"),  # 6 + 1 + 3 * (8 + 1 + 2)
        ("ac", "19"),
        ("dex", "4"),
        ("init", "1d20+8"),
        ("perception", "pf2 +8"),
        ("reflex", "pf2 +11 # reflex save"),
        ("will", "pf2 +7 # will save"),
        ("stealth", "pf2 +9"),
        ("arcana", "pf2 -1"),
        ("sailing_lore", "pf2 +4"),
        ("rapier", "pf2 hit +9 damage 1d6+1 deadly 1d8"),
    }
    assert "piloting" not in found


@pytest.mark.parametrize(
    ("armour", "strength", "bonuses"),
    [
        ({"name": "Scale Mail"}, 12, (2, -1, 7, 2)),
        ({"name": "Scale Mail"}, 14, (4, 2, 9, 4)),
        ({"name": "Scale Mail", "mat": "Mithral (Standard)"}, 12, (4, 1, 9, 4)),
        ({"name": "Scale Mail", "worn": False}, 12, (4, 1, 9, 4)),
        ({"name": "Chain Mail"}, 12, (4, 1, 7, 2)),  # flexible
        ({"name": "Chain Mail"}, 16, (4, 3, 7, 4)),  # noisy
        ({"name": "Coat of Stars"}, 12, (None,) * 4),
        ({"name": "Coat of Stars"}, 18, (4, 4, None, 4)),
    ],
)
def test_the_check_penalty(armour, strength, bonuses):
    worn = [{"name": "Buckler", "prof": "shield"}, {"prof": "medium", "worn": True} | armour]
    found = shown(read_file(pathbuilder(scores={"str": strength}, armor=worn)).entries)
    skills = "acrobatics", "athletics", "stealth", "thievery"
    assert [found.get(each) for each in skills] == [it and f"pf2 {it:+}" for it in bonuses]


@pytest.mark.parametrize(
    ("changes", "name", "dice"),
    [
        ({"feats": [["Untrained Improvisation", None]], "level": 7}, "nature", "pf2 +8"),
        ({"feats": [["Untrained Improvisation"]], "level": 5}, "nature", None),
        ({"feats": [["Elven Instincts"]], "specials": ["Battlefield Surveyor"]}, "init", "1d20+10"),
        ({"feats": [["Incre dible Initiative"]]}, "init", "1d20+10"),
        ({"feats": [["Swaggering Initiative"]]}, "init", None),
        ({"mods": None}, "stealth", None),
        ({"acTotal": {"acProfBonus": 2}, "ranks": {"unarmored": 2}}, "stealth", None),
        ({"ranks": {"stealth": None}}, "stealth", None),
        ({"level": "n/a"}, "hp", None),
        ({"lores": [["Esoteric", 2]]}, "esoteric_lore", "pf2 +6"),
        ({"mods": {"Sailing Lore": {"Item Bonus": 2}}}, "sailing_lore", "pf2 +6"),
    ],
)  # fmt: skip
def test_a_bonus_is_right_or_left_out(changes, name, dice):
    imported = read_file(pathbuilder(**changes))
    assert shown(imported.entries).get(name) == dice
    assert (dice is None) == (name in left_out(imported))


@pytest.mark.parametrize(
    ("changes", "dice"),
    [
        ({"str": "greaterStriking"}, "3d6+1 deadly 2d8"),
        ({"extraDamage": ["1d6 Fire", "2d6 precision"]}, "1d6+1d6+1 deadly 1d8"),
        ({"name": "Pick", "str": "striking"}, "2d6+1 deadly 1d10 oncrit 2d10+1"),
        ({"name": "Dagger", "die": "d4", "damageBonus": 0}, "1d4 agile"),
        ({"attack": None}, None),
        ({"increasedDice": True}, None),
    ],
)
def test_a_strike(changes, dice):
    weapon = RAPIER | changes
    found = shown(read_file(pathbuilder(weapons=[weapon])).entries)
    assert found.get(weapon["name"].lower()) == (dice and f"pf2 hit +9 damage {dice}")


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-16"),
        lambda text: b"\xef\xbb\xbf\t" + text.replace("\n", "\r\n").encode(),
        lambda text: (
            text.replace("fortitude", "f ortitude").replace("classhp", "cla\nsshp").encode()
        ),
        lambda text: f"```json\n{text}\n```".encode(),
        lambda text: json.dumps(json.loads(text)["build"]).encode(),
    ],
)
def test_json_as_people_save_it(saved):
    assert read_file(saved(pathbuilder().decode())) == read_file(pathbuilder())


def test_the_dholes_house():
    skills = [
        {"name": "Art/Craft", "subskill": "Photography", "value": "20"},
        {"name": "Science", "subskill": "None", "value": "1"},
        {"name": "Survival", "subskill": "None", "value": "15"},
        {"name": "Cthulhu Mythos", "value": "0"},
        {"name": "Law", "value": ""},
    ]
    weapons = [
        {"name": ".38 Revolver", "skillname": "Handgun", "regular": "45", "damage": "1D10"},
        {"name": "Club (axe handle)", "skillname": "Brawl", "regular": "25", "damage": "1D8+DB"},
        {"name": "Shotgun", "regular": "25", "damage": "4D6/2D6/1D6"},
    ]
    imported = read_file(dholes_house(skills, weapons, DamageBonus="+1D4"))
    found = shown(imported.entries)
    assert found.items() >= {
        ("hp", "9/12"),
        ("sanity", "52/97"),
        ("luck", "45/99"),
        ("dexterity", "coc 65"),
        ("init", "65"),
        ("spot_hidden", "coc 60"),
        ("photography", "coc 20"),
        ("survival", "coc 15"),
        ("revolver", "coc hit 45 damage 1d10 impale 1d10"),
        ("club", "coc hit 25 damage 1d8+1d4"),
    }
    assert not found.keys() & {"science", "law", "shotgun", "con"}
    assert left_out(imported).keys() >= {"Cthulhu Mythos", "Law", "Shotgun", "con"}
    assert imported.name == "Ида Вэйл"
    assert not any(word in repr(imported) for word in ("AAAA", "private"))


def test_one_weapon_in_place_of_a_list():
    knife = {"name": "Knife", "regular": "30", "damage": "1d4+db"}
    assert shown(read_file(dholes_house(weapons=knife)).entries)["knife"] == (
        "coc hit 30 damage 1d4 impale 1d4"
    )
    assert "Knife" in left_out(read_file(dholes_house(weapons=knife, DamageBonus="?")))


def pdf_that_unpacks_to(megabytes):
    """Its cross-references are a stream, which is read before all else."""
    packer = zlib.compressobj()
    stream = b"".join(packer.compress(bytes(2**20)) for _ in range(megabytes)) + packer.flush()
    head = b"<</Type/XRef/W[1 1 1]/Size 99999999/Filter/FlateDecode/Length %d>>" % len(stream)
    return (
        b"%PDF-1.5\n1 0 obj"
        + head
        + b"stream\n"
        + stream
        + b"\nendstream endobj\nstartxref\n9\n%%EOF"
    )


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: pdf_form({}), "no fields to read"),
        (
            lambda: pdf_form({"ClassLevel": "Rogue 2", "DEXsave": "5"}),
            "not a kind",
        ),
        (lambda: pdf_form(BEYOND, password="x"), "locked"),
        (lambda: pdf_form(BEYOND)[:300], "damaged"),
        (lambda: pdf_form(dict.fromkeys(BEYOND, "")), "no numbers"),
        (lambda: pdf_that_unpacks_to(200), "damaged, or far too intricate"),
        (lambda: b'{"data": {"baseHitPoints": 8, "stats": []}}', "Beyond's JSON.*Export to PDF"),
        (lambda: b'{"type": "character", "system": {"a": 1}, "items": []}', "Foundry"),
        (lambda: b'{"success": false}', "Export JSON"),
        (lambda: b"<html><pre>" + pathbuilder(), "web page"),
        (lambda: pdf_form(BEYOND | {"Character Name": "Tor"}), "one character at a time"),
        (lambda: b'{"a": 1}', "not a kind"),
        (lambda: pathbuilder()[:500], "broken at line"),
        (lambda: pathbuilder() + pathbuilder(), "one character at a time"),
        # A newer Python can follow it to its end.
        (lambda: b'{"a":' * 50_000, "too intricate|broken at line"),
        (lambda: b'{"a": [' + b"[]," * 200_000, "too intricate"),
        (lambda: b" " * (MOST_BYTES + 1), "10 MB"),
        (lambda: b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", "not a kind"),
    ],
)
def test_a_file_that_cannot_serve(make, words):
    with pytest.raises(DicestatError, match=words):
        read_file(make())


def places_in(data):
    for key in data if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from places_in(data[key])


@pytest.mark.parametrize("seed", range(40))
def test_anything_in_any_place_is_read_or_refused(seed):
    chance = random.Random(seed)
    worn = [{"name": "Hide", "prof": "medium"}]
    club = [{"name": "Club", "regular": "25", "damage": "1D8+DB"}]
    data = json.loads(pathbuilder(armor=worn) if seed % 2 else dholes_house(weapons=club))
    for holder, key in chance.sample(list(places_in(data))[2:], 4):
        holder[key] = chance.choice(
            [None, True, [], [[]], {}, {"a": {}}, "", "{}", "a\n#", -1, 1e99]
        )
    try:
        entries = read_file(json.dumps(data).encode()).entries
    except DicestatError:
        return
    assert read_sheet(sheet_text(Sheet("a", entries)), {}, {}) == (entries, [])


def entries_of(text):
    entries, bad_lines = read_sheet(text, {}, {})
    assert bad_lines == []
    return entries


def test_after_a_level_up():
    last = entries_of(
        "ac 15, prof 2, con 1, hp 20/20 long, axe d20+4 hit d8, bow d20+3 hit d6, rod d4 vs 2"
    )
    new = entries_of(
        "ac 15, prof 3, con 1, hp 28/28 long, axe d20+5 hit d8, bow d20+4 hit d6, mace 2x d6"
    )
    own = "ac 17, hp 12/20 temp 3, ki 1/prof, bow d20+3 crit 19 hit d6, smite 2d8+prof vs 3"
    entries, passed_over = updated(read_sheet(own, last, {}).entries, last, new)
    assert shown(entries) == {
        "ac": "17",
        "prof": "3",
        "con": "1",
        "hp": "12/28 temp 3 long rest",
        "ki": "1/prof",
        "axe": "1d20+5 hit 1d8",
        "bow": "1d20+3 crit 19 hit 1d6",
        "mace": "2x 1d6",
        "smite": "2d8+3 vs 3",
    }
    assert entries["ki"].gauge.most == 3
    assert passed_over == [new["bow"]]


def test_a_counter_never_stands_above_its_new_maximum():
    last, new = ({"hp": counter("hp", most, most)} for most in (20, 15))
    assert updated(last, last, new)[0]["hp"].gauge.now == 15


def test_a_first_import_replaces_what_was_typed_under_the_same_name():
    typed = {"axe": Entry("axe", Formula("1d20")), "own": Entry("own", Formula("1d6"))}
    new = {"axe": Entry("axe", Formula("1d20+5"))}
    assert updated(typed, {}, new) == (typed | new, [])


@pytest.mark.parametrize(
    "typed",
    [
        "axe",
        "axe adv",
        "axe # rage",
        "axe adv reckless",
        "axe # hit",
        "stealth # stealth",
        "2x axe; stealth",
        "axe vs 15",
        "rage adv",
        "stealth+1d4 # sneaking",
        "axe dis +1d4",
        "axe damage +2d6",
        "stealth+2",
        "stealth+prof",
        "axe damage +(n)d6",
        "hide+1",
        "climb adv",
        "flame",
        "1d20+3",
    ],
)
def test_a_copy_of_an_imported_roll_takes_the_new_one(typed):
    rolls = "axe d20+{0} hit d8+{0}[cold], stealth d20+{0}, climb pf2 +{0}, flame d20 vs 1{0} # dex"
    last, new = (entries_of(f"prof 2, {rolls.format(bonus)}") for bonus in (3, 5))
    own = f"[rolls]\nhide = stealth+prof\nrage = axe # rage\nmine = {typed}"
    before, wanted = (read_sheet(own, each, {}).entries for each in (last, new))
    assert "mine" in wanted
    assert updated(before, last, new) == (wanted, [])


def test_a_copy_under_the_imported_rolls_own_name_is_renewed_and_not_said_to_be_kept():
    last, new = (entries_of(f"[rolls]\nstealth = d20+{bonus}") for bonus in (4, 5))
    own = read_sheet("[rolls]\nstealth = stealth+1d4", last, {}).entries
    entries, passed_over = updated(own, last, new)
    assert (work_out(entries)["stealth"], passed_over) == ("1d20+5+1d4 # stealth", [])


def test_a_copy_that_is_not_the_last_import_stays():
    last, new = (entries_of(f"prof 2, axe d20+{bonus} hit d8") for bonus in (4, 5))
    text = "[rolls]\nmine = axe+prof\n> axe = d20+9\nrage = d20+41 hit d8 # axe"
    own = read_sheet(text, last, {})
    entries, passed_over = updated(own.entries, last, new)
    assert entries == own.entries | new
    assert passed_over == []
