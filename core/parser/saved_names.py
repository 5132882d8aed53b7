"""How saved rolls are read within a request.

A name stands for a copy of its roll's tree, as if the dice were written there in parentheses. A
saved roll never holds another's name, so there are no cycles. One that names values which the
sheet lacks takes them as arguments, as in `pool 5`.
"""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from typing import Any, NamedTuple, Self, TypeVar

from core.dice.bounds import bounds
from core.dice.expression import (
    D20,
    Comparison,
    Expression,
    Hint,
    Number,
    Part,
    Play,
    Request,
    only_part,
)
from core.dice.limits import MAX_CHARACTERS
from core.dice.platonic import check_sizes
from core.dice.reading import spell
from core.dice.strikes import signed
from core.dice.trees import children, pools, terms_of, varies, with_children
from core.errors import DicestatError, NotationError
from core.parser.cursor import DICE, Cursor
from core.parser.names import ABILITIES, IN_A_NAME, NAME, folded, name_key
from core.parser.orders import ONE_DAMAGE, ONE_REPEAT
from core.parser.size import too_long
from core.parser.strike_checks import opened
from core.words import say

_Roll = TypeVar("_Roll", Part, Play)

_ATOM = rf"(?:\((?:[^()]|\([^()]*\))*\)|{IN_A_NAME}+!?)"
_ARGUMENT = re.compile(rf"\s*({_ATOM})")
_NAMED = re.compile(rf"\s*({IN_A_NAME}+)\s*[:=]?")
_NUMBER_OR_DICE = re.compile(rf"[0-9(]|{DICE}")
_SIGNED = re.compile(r"\s*([-+][0-9]+)")
_MORE = re.compile(rf"(?:\s*[-+*/]\s*{_ATOM})+")

_NO_SUCH = say("There is no saved roll of this name.")


class SavedDice(str):
    """The dice of a saved roll, which keep their tree once it is known."""

    request: Request | None = None

    def __reduce__(self) -> tuple[type[Self], tuple[str]]:
        # Sending a whole sheet's trees to another process takes longer than reading those it uses.
        return type(self), (str(self),)


class Followed(dict[str, str]):
    """Just the names that a stored roll used when it was saved. A newer option cannot take one."""


class Asking(NamedTuple):
    """A roll that `asks` for some of its values. `named` has the dice of its other names.

    Among saved dice it is text like the rest, whose first line is for showing.
    """

    dice: str
    asks: Sequence[str]
    named: Sequence[tuple[str, str]]

    def __str__(self) -> str:
        return f"{self.dice}\n{json.dumps(self[1:], ensure_ascii=False)}"

    @classmethod
    def of(cls, saved: str) -> Self | None:
        dice, _, rest = saved.partition("\n")
        return cls(dice, *json.loads(rest)) if rest else None


def with_examples(name: str, asks: Sequence[str]) -> str:
    is_plain = len(asks) == 1 and asks[0] not in ABILITIES
    return " ".join([name, *(["3"] if is_plain else (f"{each} 3" for each in asks))])


def filled_in(
    read: Callable[..., Request], dice: str, named: Followed, *, has_values: bool = True
) -> SavedDice:
    """A comment that only lists values and the like is dropped: it would hide the roll's name."""
    parts = []
    for part in read(dice, saved=named).parts:
        said = part.comment.split(", ")
        if has_values and "#" not in dice:
            said = [each for each in said if folded(each) not in named]
        parts.append(replace(part, comment=", ".join(said), typed=""))
    return _written_out(Request(tuple(parts)))


def _written_out(request: Request) -> SavedDice:
    dice = SavedDice(within_limit(spell(request)))
    dice.request = request
    return dice


def within_limit(spelling: str) -> str:
    if len(spelling) > MAX_CHARACTERS:
        raise too_long(MAX_CHARACTERS)
    return spelling


def supplied(option: str) -> str:
    """The key, among saved dice, of what a game's check takes for an option that is left out."""
    return f" {option}"


def is_supplied(key: str) -> bool:
    return key.startswith(" ")


def number_of(expression: Expression) -> int | None:
    return None if varies(expression) else bounds(expression).low


class Used(NamedTuple):
    key: str
    span: tuple[int, int]
    saved: Part | Play


class SavedNames:
    """The saved rolls within one request. `saved` has each one's dice under its `name_key`."""

    def __init__(
        self,
        cursor: Cursor,
        saved: Mapping[str, str],
        read: Callable[..., Request],
        platonic: bool,
    ) -> None:
        self._cursor = cursor
        self._saved = saved
        self._read = read
        self._platonic = platonic
        self._dice: dict[str, SavedDice] = {}
        self._length = len(cursor.typed)
        self.opening = -1
        self.used: list[Used] = []

    def __contains__(self, key: object) -> bool:
        return key in self._saved

    def take_several_rolls(self) -> tuple[Part | Play, ...]:
        """The parts of a saved roll that has several, if the next part is just its name."""
        found = self._peek()
        if found is None or ";" not in self._saved[name_key(found[1])]:
            return ()
        cursor, before = self._cursor, (self._cursor.at, self._length)
        parts = self._take(found)
        if cursor.text[cursor.at :].lstrip()[:1] in ("", ";"):
            return tuple(replace(it, typed=cursor.quoted(found.start(), cursor.at)) for it in parts)
        cursor.at, self._length = before
        return ()

    @property
    def has_strike(self) -> bool:
        return any(isinstance(saved, Part) and saved.strike for *_, saved in self.used)

    def is_used(self, name: str) -> bool:
        return any(each.key == name_key(name) for each in self.used)

    def is_needed(self, name: str) -> bool:
        """Whether this word must be the saved name, as a stored roll has it nowhere else."""
        is_followed = isinstance(self._saved, Followed) and name in self._saved
        return is_followed and NAME.findall(self._cursor.text).count(name) == 1

    def plain_value(self, name: str) -> Expression | None:
        """What the name stands for, if that is a sum and no more."""
        saved = self._one_roll(name)
        return _copied(saved.expression) if isinstance(saved, Part) and saved.is_bare else None

    def supplies(self, option: str, *, is_needed: bool) -> tuple[bool, int | None]:
        """Whether there is a value for the option, and its number unless it has dice."""
        keys = (supplied(option), option) if is_needed else (supplied(option),)
        if (key := next((each for each in keys if each in self._saved), None)) is None:
            return False, None
        with suppress(DicestatError):
            part = only_part(self._read(self._saved[key]))
            return True, number_of(part.expression) if part.is_bare else None
        return True, None

    @property
    def direction(self) -> Comparison:
        """What a bare `vs` means: a saved roll that rolls under goes on rolling under."""
        first = self.used[0].saved if self.used else None
        target = first.target if isinstance(first, Part) else None
        if target and target.comparison in (Comparison.AT_MOST, Comparison.BELOW):
            return target.comparison
        return Comparison.AT_LEAST

    def open_part(self) -> None:
        self.opening, self.used = self._cursor.next_visible(), []

    def take_term(self) -> Expression | None:
        if (found := self._peek()) is None:
            return None
        first, *others = self._take(found)
        if others or isinstance(first, Play):
            message = say("This saved roll is a game's check or several rolls, so it stands alone.")
            raise self._cursor.refusal(message, *found.span())
        first = opened(first)
        if not first.is_bare and found.start(1) != self.opening:
            message = say("This saved roll has a target, a repeat or a hit, so it must come first.")
            raise self._cursor.refusal(message, *found.span())
        self.used.append(Used(name_key(found[1]), found.span(1), first))
        return _copied(first.expression)

    def take_play(self) -> Play | None:
        """The saved check whose name comes next. `take_term` has already counted its length."""
        if found := self._peek():
            before = self._cursor.at
            with suppress(DicestatError):
                first, *others = self._parts(self._with_arguments(found))
                if isinstance(first, Play) and not others:
                    self.used.append(Used(name_key(found[1]), found.span(1), first))
                    return first
            self._cursor.at = before
        return None

    def close_play(self, play: Play, typed: str) -> Play:
        return self._closed(play, typed=typed) if self.used else play

    def close_part(self, part: Part) -> Part:
        """What was not typed comes from the saved rolls: the target, the repeat and the comment."""
        if not self.used:
            return part
        first = self.used[0].saved
        assert isinstance(first, Part)
        if part.strike and first.strike:
            raise self._cursor.refusal(ONE_DAMAGE, self.opening)
        goal, strike = part.goal or first.goal, part.strike or first.strike
        hints = part.hints | (first.hints & {Hint.AGAINST_ARMOUR})
        return self._closed(part, goal=goal, strike=strike, hints=hints)

    def _closed(self, part: _Roll, **changes: Any) -> _Roll:
        first = self.used[0].saved
        called = (it.saved.comment or self._cursor.quoted(*it.span) for it in self.used)
        names = ", ".join(dict.fromkeys(called))
        if part.repeats > 1 and first.repeats > 1:
            raise self._cursor.refusal(ONE_REPEAT, self.opening)
        repeats = max(part.repeats, first.repeats)
        return replace(part, repeats=repeats, comment=part.comment or names, **changes)

    def name_end(self) -> int | None:
        """Where the name of a saved roll ends, if one comes next."""
        found = self._peek()
        return found.end() if found else None

    def is_likely_label(self, name: str, roll: Expression) -> bool:
        """Whether the roll seems to hold already what the name stands for: a d20, or a bonus."""
        if not isinstance(saved := self._one_roll(name), Part):
            return True
        dice = {pool.die for pool in pools(saved.expression)}
        if not dice:
            return any(not any(pools(term)) for term in terms_of(roll))
        return bool(saved.goal) or D20 in dice or saved.expression in terms_of(roll)

    def misspelt(self, start: int) -> DicestatError | None:
        """The refusal for a word that is nearly the name of a saved roll."""
        word = NAME.match(self._cursor.text, start)
        names = (key for key in self._saved if not is_supplied(key))
        near = get_close_matches(name_key(word[1]), names, 2, 0.7) if word else []
        return self._cursor.refusal(_NO_SUCH, *word.span(), *near) if word and near else None

    def _peek(self) -> re.Match[str] | None:
        found = self._cursor.peek(NAME)
        return found if found and name_key(found[1]) in self._saved else None

    def _take(self, found: re.Match[str]) -> tuple[Part | Play, ...]:
        dice = self._with_arguments(found)
        self._length += len(dice) - (self._cursor.at - found.start(1))
        with self._cursor.blaming(*found.span()):
            if self._length > MAX_CHARACTERS:
                raise too_long(MAX_CHARACTERS)
            return self._parts(dice)

    def _with_arguments(self, found: re.Match[str]) -> str:
        """Takes the name and what it asks for, and gives its dice."""
        cursor, dice = self._cursor, self._saved[name_key(found[1])]
        cursor.at = found.end()
        if (asking := Asking.of(dice)) is None:
            return dice
        named, due = Followed(asking.named), list(asking.asks)
        while due:
            key, word = due[0], cursor.peek(_NAMED)
            if word and name_key(word[1]) in due:
                key, cursor.at = name_key(word[1]), word.end()
            elif key in ABILITIES:
                # It is more likely a blank on the sheet, and the number something else.
                raise self._missing(found, key, asking.asks)
            due.remove(key)
            named[key] = self._argument(found, key, asking.asks)
        if asking.asks[1:] and (word := cursor.peek(_NAMED)) and name_key(word[1]) in asking.asks:
            raise cursor.refusal(say("An argument's name comes before its value."), *word.span(1))
        try:
            return filled_in(self._read, asking.dice, named)
        except DicestatError as error:
            error.as_comment = None
            raise cursor.place(error, found.start(), cursor.at) from None

    def _argument(self, name: re.Match[str], key: str, asks: Sequence[str]) -> SavedDice:
        """A sign before it, or arithmetic after it, may as well be meant for the whole roll."""
        cursor, start = self._cursor, self._cursor.at
        found = cursor.take(_ARGUMENT)
        if not (found and (_NUMBER_OR_DICE.match(found[1]) or name_key(found[1]) in self._saved)):
            cursor.at = start
            raise self._missing(name, key, asks)
        if not found[1].startswith("(") and (more := cursor.peek(_MORE)):
            message = say("Is this part of {value}, or for the whole roll?", value=key)
            ends = more.end(), found.end()
            offers = [cursor.edited(start, end, f" ({cursor.quoted(start, end)})") for end in ends]
            raise cursor.place(NotationError(message, has_example=True), *more.span(), *offers)
        if found[1].isascii() and found[1].isdecimal():
            return _written_out(Request((Part(signed(cursor.signed_number(found, 1))),)))
        try:
            part = only_part(self._read(found[1], self._platonic, self._saved))
            if not part.is_bare:
                raise NotationError(say("Here {value} is only a number or dice.", value=key))
            return _written_out(Request((Part(part.expression),)))
        except DicestatError as error:
            first, last = error.span or (0, len(found[1]))
            error.as_comment = None
            raise cursor.place(error, found.start(1) + first, found.start(1) + last) from None

    def _missing(self, name: re.Match[str], key: str, asks: Sequence[str]) -> DicestatError:
        cursor, roll = self._cursor, self._cursor.quoted(*name.span())
        message = say(
            "{roll} needs the value {value}. Type it after the name, as in {example}, "
            "or give it with /character set."
        ).format(roll=roll, value=key, example=with_examples(roll, asks))
        sign = cursor.peek(_SIGNED)
        offers = [cursor.edited(*sign.span(), f" ({sign[1]})")] if sign else []
        return cursor.place(NotationError(message, has_example=True), *name.span(), *offers)

    def _one_roll(self, name: str) -> Part | Play | None:
        with suppress(DicestatError, KeyError):
            if not Asking.of(dice := self._saved[name_key(name)]):
                first, *others = self._parts(dice)
                return None if others else first
        return None

    def _parts(self, dice: str) -> tuple[Part | Play, ...]:
        if not isinstance(dice, SavedDice):
            dice = self._dice.setdefault(dice, SavedDice(dice))
        if dice.request is None:
            dice.request = self._read(dice)
        if self._platonic:
            for part in dice.request.parts:
                check_sizes(part)
        return dice.request.parts


def _copied(node: Expression) -> Expression:
    """One object twice would be a repeat, so each use of a saved roll has nodes of its own."""
    if isinstance(node, Number):
        return node
    copies: list[Expression] = []
    last = None
    for child in children(node):
        copies.append(copies[-1] if child is last else _copied(child))
        last = child
    return with_children(node, copies)
