"""Sheets with blanks, to start a character from. Each lies beside its game's page, as KEY.sheet."""

import re
from collections.abc import Container
from functools import cache
from importlib.resources import files

from core.errors import DicestatError
from core.parser import name_key
from core.play.sheet_lines import BLANK, Line, lines_of, pieces_of
from core.play.sheets import counter_text, needs_its_dice
from core.systems import games
from core.systems.registry import built_in_games
from core.words import commas, join, say, say_in

ADVICE = "advice in a template"


@cache
def templates() -> dict[str, str]:
    """By the key of their game."""
    found = (file for file in files(games).iterdir() if file.name.endswith(".sheet"))
    return dict(sorted((it.name.partition(".")[0], it.read_text("utf-8")) for it in found))


def templates_matching(typed: str) -> dict[str, str]:
    """Keys, with their games' titles. A game that has this very name is the only one."""
    listed, word = built_in_games().listed, name_key(typed).replace("d&d", "dnd")
    if word in listed and listed[word].key in templates():
        return {listed[word].key: listed[word].title}
    titles = {key: listed[key].title for key in templates()}
    return {key: it for key, it in titles.items() if word in key or word in it.casefold()}


def from_template(game: str, present: Container[str], values: str = "") -> str:
    """Its text, without what the sheet has already, and with the `values` that were typed."""
    keys = list(templates_matching(game))
    if len(keys) != 1:
        known = say("There are templates for these games: {games}.", games=commas(templates()))
        raise DicestatError(known)
    template = templates()[keys[0]]
    models = lines_of(template)[0]
    typed, bad_lines = lines_of(values, models)
    if bad_lines:
        return values
    rows = [_filled(models.get(key), line) for key, line in typed.items()]
    for row in template.splitlines():
        if row.startswith(("#", "[")) or not row:
            rows.append("# " + say_in(ADVICE, row[2:]) if row.startswith("#") else row)
            continue
        pieces = {name_key(each.split()[0]): each for each in pieces_of(row)}
        if lacking := [it for key, it in pieces.items() if key not in typed and key not in present]:
            rows.append(row if len(lacking) == len(pieces) else ", ".join(lacking))
    return join("\n", [*rows, ""])


def _filled(model: Line | None, typed: Line) -> str:
    """A number goes where the template has a place for it: `hp 12`, `hunger 2`, `stealth 40`."""
    number = typed.dice.removeprefix("d" if model and f"d{BLANK}" in model.dice else "+")
    if model is None or not number.removeprefix("-").isdecimal():
        return typed.text
    if typed.gauge:
        is_plain = not typed.gauge.rest and model.dice.startswith(both := f"{BLANK}/{BLANK}")
        return typed.text + model.dice.removeprefix(both) if is_plain else typed.text
    if model.is_blank and (model.is_value or model.text.count(BLANK) == 1):
        return model.text.replace(BLANK, number).replace("+-", "-")
    if model.gauge:
        return f"{model.name} = {counter_text(model.gauge._replace(now=int(number)), model.dice)}"
    if re.fullmatch(r"1d20\+\w+", model.dice):
        return f"{model.name} = 1d20{int(number):+}"
    if not model.is_value:
        raise needs_its_dice(model, model.dice)
    return typed.text
