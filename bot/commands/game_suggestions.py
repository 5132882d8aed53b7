"""What autocomplete knows of games: where a check could go on to, and its chance of success."""

import re
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from typing import Any

from bot.replies.help import games_matching, option_meaning
from bot.work.allowance import expect
from core.errors import DicestatError
from core.expression import Request
from core.game import Game, Option, Place, Written
from core.parser import name_key, parse
from core.reading.game_forms import form
from core.systems import GameOdds, games_by_name, odds

# Well within the quick worker's slice, so that a preview never reaches a slow worker.
_SECONDS_FOR_ODDS = 0.05

_LAST_ROLL = re.compile(r"(?s)((?:.*;)?\s*(?:[0-9]+\s*[xX]\s*)?)(.*)")


def game_completions(typed: str, saved: Mapping[str, str]) -> dict[str, str]:
    """The games whose name has been begun, each under a name that no saved roll has taken."""
    before, begun = _last_roll(typed)
    if not any(map(str.isalpha, begun)) or name_key(begun.strip()) in saved:
        return {}
    found = {}
    for game in games_matching(begun):
        if free := [name for name in (game.key, *game.aliases) if name not in saved]:
            found[before + free[0]] = game.title
    return found


def game_being_typed(typed: str, saved: Mapping[str, str]) -> type[Game[Any]] | None:
    """The game of the last roll, until its comment begins."""
    check = _last_roll(typed)[1]
    name = name_key(check.partition(" ")[0])
    return None if name in saved or "#" in check else games_by_name().get(name)


def check_completions(
    read: Callable[..., Request], typed: str, *, platonic: bool, saved: Mapping[str, str]
) -> dict[str, str]:
    """If a check is being typed, and is not wrong so far: its form, then ways to go on."""
    if (game := game_being_typed(typed, saved)) is None:
        return {}
    before, check = _last_roll(typed)
    name, _, options = check.partition(" ")
    if options.strip():
        candidates = dict(_with_an_option(game, typed))
    else:
        candidates = {before + name + each.removeprefix(game.key): "" for each in game.examples}
    found = {}
    for text, note in candidates.items():
        with suppress(DicestatError):
            read(text, platonic=platonic, saved=saved)
            found[text] = note or "for example"
    return {typed: f"{form(game)} · {game.title}"} | found if found else {}


def quick_odds(check: Game[Any]) -> GameOdds | None:
    """None for a check that is too large to count between two keystrokes."""
    ends_at = time.thread_time() + _SECONDS_FOR_ODDS

    def spend(seconds: float) -> None:
        if time.thread_time() + seconds > ends_at:
            raise TimeoutError
        expect(seconds)

    with suppress(TimeoutError):
        return odds(check, expect=spend)
    return None


def _last_roll(typed: str) -> tuple[str, str]:
    """All that comes before it, its repeat included, and the roll itself."""
    found = _LAST_ROLL.fullmatch(typed)
    assert found
    return found[1], found[2]


def _with_an_option(game: type[Game[Any]], typed: str) -> Iterator[tuple[str, str]]:
    """Each option after what is typed, or in place of a last word that begins it."""
    stem, _, word = typed.rstrip().rpartition(" ")
    for option in game.options:
        if option.place is Place.MAIN:
            continue
        value, note = _sample(game, option), option_meaning(option)
        if option.place is Place.COUNTED:
            if word.isdecimal():
                yield f"{stem} {word}{option.aliases[0]}", note
            yield f"{stem} {word} 1{option.aliases[0]}", note
            continue
        begun = [name for name in (option.name, *option.aliases) if name.startswith(word.lower())]
        named = f"{stem} {begun[0]}" if begun else f"{stem} {word} {option.name}"
        yield named if option.place is Place.FLAG else f"{named} {value}", note


@cache
def _sample(game: type[Game[Any]], option: Option) -> str:
    """A value that makes a difference: that of one of the game's examples, if any has one."""
    shown = (getattr(parse(each).plays[0].check, option.name) for each in game.examples)
    values = (*shown, min(max(option.low, 1), option.high), option.high)
    value = next((each for each in values if each != option.default), option.high)
    return f"d{value}" if option.written is Written.DIE else str(value)
