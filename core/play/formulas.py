"""Rolls that follow a character's values, and working them out into the dice that `parse` takes.

A formula is parsed with the trees of its values, and its own tree is what a request then uses. The
spelling is for showing, for storing, and for the limits on length.
"""

from collections.abc import Container, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from core.budget import expect
from core.dice.expression import Part, only_part
from core.dice.limits import MAX_CHARACTERS
from core.errors import DicestatError, LimitError
from core.parser import name_key
from core.parser.names import word_at
from core.parser.request import read_request
from core.parser.saved_names import (
    Asking,
    Followed,
    SavedDice,
    filled_in,
    is_supplied,
    number_of,
    supplied,
)
from core.systems.registry import Pages, own_pages
from core.words import all_of, say

MOST_DEPTH = 10
# For all of one player's formulas, each with the dice of the names in it.
MOST_WORKED_OUT = 40_000

_SECONDS_A_CHARACTER = 30e-6
_LONGEST_CACHED = 160


class Formula(NamedTuple):
    """`values` are the keys of those that `dice` names. `copies` are the rolls, as they then were.

    With neither, its dice are a canonical spelling.
    """

    dice: str
    values: tuple[str, ...] = ()
    copies: tuple[tuple[str, "Formula"], ...] = ()

    @classmethod
    def from_json(cls, dice: str, values: Any = (), copies: Any = ()) -> "Formula":
        return cls(dice, tuple(values), tuple((key, cls.from_json(*of)) for key, of in copies))

    def within(self) -> Iterator["Formula"]:
        yield self
        for _, copy in self.copies:
            yield from copy.within()

    @property
    def has_names(self) -> bool:
        return bool(self.values or self.copies)

    @property
    def followed(self) -> list[str]:
        return list(dict.fromkeys(key for each in self.within() for key in each.values))


class Gauge(NamedTuple):
    """Where a counter stands. Its `rest` fills it, or else `clears` it."""

    now: int
    most: int | None = None
    temporary: int = 0
    rest: str = ""
    clears: bool = False


class Entry(NamedTuple):
    """A saved roll or a value. One with a `gauge` is a counter, whose formula is its maximum."""

    name: str
    formula: Formula
    is_value: bool = False
    gauge: Gauge | None = None

    @property
    def as_json(self) -> tuple[Any, ...]:
        return self if self.gauge else self[:-1]

    @classmethod
    def from_json(cls, name: str, formula: Any, is_value: bool, gauge: Any = None) -> "Entry":
        return cls(name, Formula.from_json(*formula), is_value, gauge and Gauge(*gauge))


class Saved(dict[str, str]):
    """Dice by key. One that is `broken` is there too, as text that cannot be read."""

    def __init__(self) -> None:
        super().__init__()
        self.broken: dict[str, str] = {}
        self.follows: dict[str, tuple[str, ...]] = {}

    def only(self, keys: Container[str]) -> "Saved":
        some = Saved()
        some.update((key, dice) for key, dice in self.items() if key in keys or is_supplied(key))
        some.broken = self.broken
        return some

    def explain(self, error: DicestatError) -> None:
        """Adds what the parser cannot know: why a name is broken, or takes no argument."""
        word = name_key(word_at(error))
        before = error.text[: error.span[0]] if error.span else ""
        roll = name_key(before.strip().rpartition(" ")[2])
        followed = [key for key in self.follows.get(roll, ()) if key in self]
        if why := self.broken.get(word):
            error.message, error.has_example, error.offers, error.as_comment = why, True, (), None
        elif followed and (word.isdecimal() or word in followed):
            why = say("{roll} takes {values} from the sheet, and not as an argument.")
            error.message = why.format(roll=roll, values=all_of(followed)) + " " + error.message
            error.offers = tuple(each for each in error.offers if roll in name_key(each))


def work_out(entries: Mapping[str, Entry]) -> Saved:
    saved, working = Saved(), _Working(entries)
    for key, entry in entries.items():
        saved.follows[key] = () if entry.is_value else entry.formula.values
        try:
            saved[key] = working.value(key) if entry.is_value else working.dice(entry.formula)
        except DicestatError as error:
            saved[key] = f"⚠ {entry.formula.dice}"
            broken = say("{name} cannot be rolled.", name=entry.name)
            saved.broken[key] = broken + " " + error.message
    return saved


def for_rolling(entries: Mapping[str, Entry]) -> Saved:
    """With the values once more, as what a game's check may take from the sheet."""
    saved = work_out(entries)
    saved.update((supplied(key), saved[key]) for key, entry in entries.items() if entry.is_value)
    return saved


def part_named(key: str, entries: Mapping[str, Entry]) -> Part:
    """One entry as plain dice, without the work for any other."""
    working, entry = _Working(entries), entries[key]
    dice = working.value(key) if entry.is_value else working.dice(entry.formula, (key,))
    return only_part(read_request(dice))


def number_named(key: str, entries: Mapping[str, Entry]) -> int:
    part = part_named(key, entries)
    if not part.is_bare or (number := number_of(part.expression)) is None:
        raise DicestatError(say("{name} must be a number, with no dice.", name=entries[key].name))
    return number


class _Working:
    def __init__(self, entries: Mapping[str, Entry]) -> None:
        self._entries = entries
        self._values: dict[str, str] = {}
        self._room = MOST_WORKED_OUT

    def value(self, key: str, path: tuple[str, ...] = ()) -> str:
        if key not in self._values:
            if not self._has(key):
                lack = say("It needs the value {name}. Give that with /character set.", name=key)
                raise DicestatError(lack)
            if key in path or len(path) > MOST_DEPTH:
                raise circular([*path, key])
            entry = self._entries[key]
            formula = Formula(str(entry.gauge.now)) if entry.gauge else entry.formula
            self._values[key] = self.dice(formula, (*path, key))
        return self._values[key]

    def dice(self, formula: Formula, path: tuple[str, ...] = ()) -> str:
        """Only with no `path` may it ask for the values that are lacking."""
        if not formula.has_names:
            return SavedDice(formula.dice)
        self._spend(len(formula.dice))
        asks = [key for key in formula.values if not (path or self._has(key))]
        named = [(key, self.value(key, path)) for key in formula.values if key not in asks]
        named += [(key, self.dice(copy)) for key, copy in formula.copies]
        if asks:
            self._spend(len(asking := str(Asking(formula.dice, asks, named))))
            return asking
        # A name that is typed in other words counts once.
        text = name_key(formula.dice)
        added = sum(len(dice) * max(text.count(key), 1) for key, dice in named)
        self._spend(min(added, MAX_CHARACTERS))
        # A long tree is too large to keep.
        filling_in = _cached_filled_in if len(text) + added <= _LONGEST_CACHED else _filled_in
        return filling_in(formula.dice, tuple(named), bool(formula.followed), own_pages.get())

    def _has(self, key: str) -> bool:
        return key in self._entries and self._entries[key].is_value

    def _spend(self, characters: int) -> None:
        self._room -= characters
        if self._room < 0:
            limit = say("Written out, your rolls are over {most:,} characters in all. Delete some.")
            raise LimitError(limit.format(most=MOST_WORKED_OUT))
        expect(characters * _SECONDS_A_CHARACTER)


def circular(names: list[str]) -> DicestatError:
    circle = say("These names lead round in a circle, or over {most} deep: {names}.")
    return DicestatError(circle.format(most=MOST_DEPTH, names=" → ".join(names)))


def _filled_in(
    dice: str, named: tuple[tuple[str, str], ...], has_values: bool, pages: Pages
) -> SavedDice:
    """`pages` are those in force, which what is remembered must go by."""
    return filled_in(read_request, dice, Followed(named), has_values=has_values)


_cached_filled_in = lru_cache(maxsize=2048)(_filled_in)
