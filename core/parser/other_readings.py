"""The notes that the table of doubts has on an accepted request. They never change its meaning."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from core.dice.expression import Request
from core.dice.reading import spell
from core.errors import DicestatError
from core.parser import doubts, parse
from core.parser.cursor import Cursor
from core.parser.request import read_parts

_MOST_READINGS = 2


class Reading(NamedTuple):
    """Another request in its canonical spelling, and one sentence on why it may be the one."""

    spelling: str
    why: str


def other_readings(
    typed: str, request: Request, *, platonic: bool = False, saved: Mapping[str, str] | None = None
) -> tuple[Reading, ...]:
    """Of `typed`, which parsed as `request`; the likeliest first."""
    if request.plays:
        return ()
    cursor = Cursor(typed, doubted=(doubts.ROLL, doubts.NO_DICE))
    notes = cursor.notes = []
    read_parts(cursor, platonic, saved)
    found = {}
    for row in dict.fromkeys(note[0] for note in notes):
        # A player who means it in one place means it in all.
        same = [note for note in notes if note[0] == row]
        text, at = "", 0
        for _, _, (reading, *_), start, end in same:
            text, at = text + cursor.as_typed(at, start) + reading, end
        with suppress(DicestatError):
            other = parse(text + cursor.as_typed(at), platonic=platonic, saved=saved)
            if other != request:
                found[spell(other)] = same[0][1]
    return tuple(Reading(*each) for each in found.items())[:_MOST_READINGS]
