import re
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import pytest

from core.dice.reading import spell
from core.parser import parse
from core.play import aiming
from core.play.bestiary import (
    ATTRIBUTION,
    check_monster,
    find_monster,
    monsters_matching,
    with_values,
)
from core.play.fight import Combatant, Rank
from core.play.formulas import for_rolling
from core.play.initiative import checked_name
from core.stats import analyze

TEXT = files("core.play").joinpath("bestiary.txt").read_text("utf-8")
ROWS = [line.split(" | ") for line in TEXT.splitlines() if not line.startswith("#")]


def test_every_monster_is_whole_and_every_roll_can_be_aimed():
    assert len(ROWS) == 334
    target = [aiming.Target(Combatant("a", Rank(0, 0, 1), 1, find_monster("Ogre").entries), [])]
    for names, values, *rolls in ROWS:
        name, entries = find_monster(names.split(" = ")[0])
        assert len(entries) == values.count(",") + len(rolls) + 2, name
        check_monster(entries)
        checked_name(name)
        saved = for_rolling(entries)
        assert (
            int(analyze(parse("hit dice", saved=saved).parts[0]).mean) == entries["hp"].gauge.most
        )
        dice, added = re.fullmatch(r"(\d+)d\d+(.*)", entries["hit_dice"].formula.dice).groups()
        assert int(added or 0) == int(dice) * int(entries["con"].formula.dice), name
        for each in Combatant(name, Rank(0, 0, 2), None, entries).actions:
            aimed = aiming.aim(each.name, entries, [], target, platonic=False, is_by_a_player=False)
            assert aimed.notes == [], (name, each.name)


@pytest.mark.parametrize(
    ("name", "typed", "dice"),
    [
        ("goblin", "init", "1d20+2"),
        ("Goblin", "scimitar", "1d20+4 hit 1d6+2[slashing]"),
        ("adult red dragon", "fire breath", "1d20 vs 21 save 18d6[fire]"),
        ("adult red dragon", "1d20+con_save", "1d20+13"),
        ("werewolf (wolf form)", "1d20+ac", "1d20+12"),
        ("Vampire", "1d20+hp", "1d20+144"),
        ("will-o’-wisp", "init", "1d20+9"),
    ],
)
def test_figures_of_the_reference_document(name, typed, dice):
    request = parse(typed, saved=for_rolling(find_monster(name).entries))
    assert spell(request).partition(" #")[0] == dice


def test_what_is_typed_overrides():
    dragon = find_monster("Adult Red Dragon").entries
    changed = with_values(dragon, "initiative 1d20+9, hp 300, bite = 1d20 hit 1d4")
    assert [changed[key].formula.dice for key in ("init", "hp", "ac")] == ["1d20+9", "300", "19"]
    assert dragon.keys() - changed.keys() == {"multiattack"}


def test_suggestions():
    assert monsters_matching("gob", ["Goblin Boss"]) == ["Goblin Boss", "Goblin"]
    assert monsters_matching("goblin", ["Goblin Boss"]) == ["Goblin", "Goblin Boss"]
    assert monsters_matching("owlbaer", []) == ["Owlbear"]
    assert "Young Red Dragon" in monsters_matching("red d", [])


def test_the_credit_is_in_the_data_and_the_manual():
    assert ATTRIBUTION in TEXT
    assert ATTRIBUTION in (Path(__file__).parents[3] / "docs/monsters.md").read_text("utf-8")


def test_nothing_is_loaded_before_its_first_use():
    program = (
        "import sys; opened = []\n"
        "sys.addaudithook(lambda event, args: event == 'open' and opened.append(str(args[0])))\n"
        "import bot.cogs\n"
        "data = [it for it in opened if it.endswith(('bestiary.txt', '.sheet'))]\n"
        "print(data, 'pypdf' in sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    assert done.stdout == "[] False\n"


def test_a_multiattack_is_dropped_when_an_attack_deep_in_it_is_changed():
    own = with_values({}, "[rolls]\nbite = d20+4 hit d6\nchomp = bite adv\nmultiattack = 2x chomp")
    assert own.keys() - with_values(own, "bite = d20+9 hit d10").keys() == {"multiattack"}
