"""Monsters' sheets: those of the fifth edition's open reference document, and what any may hold."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import cache
from importlib.resources import files

from core.errors import DicestatError, LimitError
from core.parser import name_key
from core.play.fight import INIT
from core.play.formulas import Entry
from core.play.initiative import MAX_NAME
from core.play.sheet_lines import lines_of
from core.play.sheets import LONGEST_NAME, Sheet, read_sheet, sheet_text
from core.text import shortened
from core.words import say

MOST_ENTRIES, MOST_TEXT = 25, 1_000

ATTRIBUTION = (
    'This work includes material taken from the System Reference Document 5.1 ("SRD 5.1") by '
    "Wizards of the Coast LLC, available at "
    "https://dnd.wizards.com/resources/systems-reference-document. The SRD 5.1 is licensed under "
    "the Creative Commons Attribution 4.0 International License, available at "
    "https://creativecommons.org/licenses/by/4.0/legalcode."
)
CHANGED = say("The data was changed: only names and figures were kept, and were rewritten as dice.")


def monster_key(name: str) -> str:
    """`werewolf (wolf form)` is `Werewolf, Wolf Form`."""
    return " ".join(re.sub(r"[-,/()'’]", " ", name_key(name)).split())


def monsters_matching(typed: str, kept: Iterable[str]) -> list[str]:
    """Those that begin so, then those with a later word that does, or else those spelt alike."""
    key, names = monster_key(typed[:LONGEST_NAME]), {monster_key(name): name for name in kept}
    names |= {each: name for each, (name, _) in _monsters().items() if each not in names}
    found = sorted(
        (it for it in names if f" {key}" in f" {it}"), key=lambda it: (it != key, it.find(key) > 0)
    )
    return [names[each] for each in found or get_close_matches(key, names, 3, 0.75)]


def find_monster(name: str) -> Sheet | None:
    if (found := _monsters().get(monster_key(name))) is None:
        return None
    values, *rolls = found[1].split(" | ")
    text = "\n".join([values, "[rolls]", "init = 1d20+dex", *rolls])
    return Sheet(found[0], read_sheet(text, {}, {}).entries)


def with_values(entries: Mapping[str, Entry], values: str) -> dict[str, Entry]:
    """What is typed takes the place of what the sheet has."""
    if not values:
        return dict(entries)
    if len(values) > MOST_TEXT:
        raise _too_large()
    values = re.sub(r"(?i)\binitiative\b", INIT, values)
    typed = lines_of(values, entries)[0].keys()
    # A multiattack holds copies of the attacks, and they would be out of date.
    stale = {
        key
        for key, it in entries.items()
        if key.startswith("multiattack")
        and any(name in typed for each in it.formula.within() for name, _ in each.copies)
    }
    kept = {
        key: it for key, it in entries.items() if not (key in stale or (it.gauge and key in typed))
    }
    merged, bad_lines = read_sheet(values, kept, {})
    for _, text, error in bad_lines:
        raise DicestatError(shortened(text, MAX_NAME) + ": " + error.message)
    return {key: merged[key] for key in (*entries, *merged) if key in merged}


def check_monster(entries: Mapping[str, Entry]) -> None:
    """A fight holds a copy for each combatant."""
    text = sheet_text(Sheet("", dict(entries)), titled=False)
    if len(entries) > MOST_ENTRIES or len(text) > MOST_TEXT:
        raise _too_large()


def _too_large() -> LimitError:
    room = say("A monster has up to {most} values and rolls, in {length:,} characters.")
    return LimitError(room.format(most=MOST_ENTRIES, length=MOST_TEXT))


@cache
def _monsters() -> dict[str, tuple[str, str]]:
    lines = files("core.play").joinpath("bestiary.txt").read_text("utf-8").splitlines()
    rows = (line.partition(" | ") for line in lines if not line.startswith("#"))
    return {monster_key(it): (it, sheet) for names, _, sheet in rows for it in names.split(" = ")}
