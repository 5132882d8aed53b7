"""Reads the options of a game's check, from what the game declares and nothing else.

options = main* (name value | count kind | flag)* comment?
value   = sign? term (sign term)*
term    = number | saved number
"""

import re
from difflib import get_close_matches
from functools import cache
from typing import Any

from core.dice.reading.game_forms import form
from core.errors import DicestatError, LimitError, NotationError
from core.game import Game, Option, Place, Written
from core.parser.cursor import DICE, DIE_LETTER, WORD_END, Cursor
from core.parser.saved_names import SavedNames

END = re.compile(r"\s*(?:#(?P<comment>[^;]*)|(?=;)|\.?\Z)")
_GAP = re.compile(r"[\s,]*")
_SIGN = re.compile(r"\s*([+-])")
_LOOSE_SIGN = re.compile(r"\s+[+-]\S")
_NUMBER = re.compile(r"\s*([0-9]+)")
_DICE = re.compile(rf"\s*{DICE}[0-9]*")
_ONE_DIE = re.compile(rf"\s*1?{DIE_LETTER}([0-9]+)")
_SLASH = re.compile(r"\s*/")
_TOKEN = re.compile(r"[+-]?\s*[0-9]+[^\W0-9]*|[^\W0-9]+|[^;#]")
_REPEAT = re.compile(r"(?:[x*]\s*([0-9]+)|([0-9]+)\s*(?:x|times))(?!\w)")
_NEXT_WORD = re.compile(r"\s+(?=[^\s;#])")
_WORD = re.compile(r"[^\s;#]+")


@cache
def _words(game: type[Game[Any]]) -> tuple[re.Pattern[str], dict[str, Option]]:
    named = {
        word: option
        for option in game.options
        if option.place is not Place.MAIN
        for word in (option.name, *option.aliases)
    }
    choices = "|".join(map(re.escape, sorted(named, key=len, reverse=True))) or "(?!)"
    word = rf"\s*(?:with\s+)?({choices}){WORD_END}(?:(?<=vs)\.|[:=](?=\s*[0-9]))?"
    return re.compile(word), named


def with_form(message: str, game: type[Game[Any]]) -> str:
    return f"{message} The form is {form(game)}, as in {game.examples[0]}."


class Options:
    """The options typed for one check, whose repeat or name begins at `start`."""

    def __init__(
        self, game: type[Game[Any]], cursor: Cursor, names: SavedNames | None, start: int
    ) -> None:
        self.game = game
        self.given: dict[str, Any] = {}
        self._saved: dict[str, Any] = {}
        self._cursor = cursor
        self._names = names
        self._start = start
        self._word, self._named = _words(game)
        self._mains = [option for option in game.options if option.place is Place.MAIN]
        self._mains_end = cursor.at

    def start_from(self, saved: Game[Any]) -> None:
        """Typed options will replace those of `saved`, and a signed number adds to its main one."""
        self._saved = {option.name: getattr(saved, option.name) for option in saved.options}
        numbers = [each for each in self._mains if each.written in (Written.NUMBER, Written.SIGNED)]
        self._mains = []
        if numbers and self._cursor.peek(_SIGN):
            self._take(numbers[0], self._saved[numbers[0].name])
        self._mains_end = self._cursor.at

    def read(self) -> None:
        cursor = self._cursor
        for option in self._mains:
            if option.name not in self.given and self._has_main(option):
                self._take(option)
                self._mains_end = cursor.at
        while not cursor.peek(END):
            before = cursor.at
            cursor.take(_GAP)
            if cursor.peek(END):
                return
            self._read_option(before)

    def check(self) -> Game[Any]:
        values = self._saved | self.given
        for option in self.game.options:
            if option.is_required and option.name not in values:
                at = self._mains_end if option.place is Place.MAIN else self._cursor.at
                raise self._refusal(f"This needs {_called(option)}: {option.help}.", at, at)
        try:
            return self.game(**values)
        except DicestatError as clash:
            raise self._refusal(
                clash.message, self._start, self._cursor.at, kind=type(clash)
            ) from None

    def _has_main(self, option: Option) -> bool:
        cursor = self._cursor
        if option.written is Written.DIE:
            return bool(cursor.peek(_ONE_DIE))
        if option.written is Written.SIGNED and option is not self._mains[0]:
            return bool(cursor.peek(_SIGN))
        if cursor.peek(self._word) and not option.is_required:
            return False
        return self._has_value()

    def _has_value(self) -> bool:
        cursor = self._cursor
        is_written = cursor.peek(_SIGN) or cursor.peek(_NUMBER) or cursor.peek(_DICE)
        return bool(is_written or (self._names and self._names.name_end()))

    def _read_option(self, before: int) -> None:
        cursor = self._cursor
        start = cursor.at
        word = cursor.take(self._word)
        if word and (option := self._named[word[1]]).place is not Place.COUNTED:
            self._claim(option, start)
            if option.place is Place.FLAG:
                self.given[option.name] = True
            else:
                self._take(option)
            return
        cursor.at = start
        if any(each.place is Place.COUNTED for each in self.game.options) and self._has_value():
            count = self._sum(is_main=False)
            word = cursor.take(self._word)
            if word and (option := self._named[word[1]]).place is Place.COUNTED:
                self._claim(option, start)
                self.given[option.name] = self._within_range(option, count, start)
                if not cursor.peek(_NUMBER) or cursor.peek(_NEXT_WORD):
                    return
                raise self._refusal("A space should come here.", cursor.at, cursor.at, " ")
        raise self._unknown(before, start)

    def _claim(self, option: Option, start: int) -> None:
        if option.name in self.given:
            raise self._refusal(f"The option {option.name} is given twice.", start, self._cursor.at)
        self.given[option.name] = None

    def _take(self, option: Option, added_to: int = 0) -> None:
        cursor = self._cursor
        start = cursor.at
        if option.written is Written.DIE:
            die = cursor.take(_ONE_DIE)
            if die is None:
                raise self._refusal("A die such as d8 should come here.", *self._next_token())
            self.given[option.name] = self._within_range(option, cursor.number(die, 1), start)
            return
        is_main = option.place is Place.MAIN
        values = [self._within_range(option, added_to + self._sum(is_main=is_main), start)]
        while option.written is Written.THREE and len(values) < 3:
            if not cursor.take(_SLASH):
                raise self._refusal("This takes three numbers, parted by /.", start, cursor.at)
            at = cursor.at
            values.append(self._within_range(option, self._sum(is_main=is_main), at))
        self.given[option.name] = tuple(values) if option.written is Written.THREE else values[0]

    def _sum(self, *, is_main: bool) -> int:
        cursor = self._cursor
        total, sign = 0, cursor.take(_SIGN)
        while True:
            term = self._term()
            total += -term if sign and sign[1] == "-" else term
            # In `vs 15 +2`, the 2 is as likely to be meant for the roll.
            if (not is_main and cursor.peek(_LOOSE_SIGN)) or not (sign := cursor.take(_SIGN)):
                return total

    def _term(self) -> int:
        cursor = self._cursor
        if dice := cursor.peek(_DICE):
            raise self._refusal("The game chooses the dice, so this takes a number.", *dice.span())
        if number := cursor.take(_NUMBER):
            return cursor.signed_number(number, 1)
        start = cursor.next_visible()
        if self._names and self._names.name_end():
            value = self._names.take_number()
            if value is None:
                raise self._refusal("This saved roll is not a plain number.", start, cursor.at)
            return value
        if self._names and (misspelt := self._names.misspelt(start)):
            raise misspelt
        raise self._refusal("A number should come here.", *self._next_token())

    def _within_range(self, option: Option, value: int, start: int) -> int:
        if option.low <= value <= option.high:
            return value
        die = "d" if option.written is Written.DIE else ""
        message = f"Here {_called(option)} is from {die}{option.low} to {die}{option.high}."
        raise self._refusal(message, start, self._cursor.at, kind=LimitError)

    def _next_token(self) -> tuple[int, int]:
        at = self._cursor.next_visible()
        token = _TOKEN.match(self._cursor.text, at)
        return token.span() if token else (at, at)

    def _unknown(self, before: int, start: int) -> DicestatError:
        cursor = self._cursor
        cursor.at = start
        _, end = self._next_token()
        token = cursor.text[start:end]
        if repeat := cursor.peek(_REPEAT):
            error = self._refusal("A repeat comes before the game's name.", *repeat.span())
            check = f"{repeat[1] or repeat[2]}x {cursor.quoted(self._start, before)}"
            error.offers = (cursor.edited(self._start, repeat.end(), check),)
        elif token[0].isalpha():
            near = get_close_matches(token, self._named, 2, 0.7)
            near = near or [word for word in self._named if word.startswith(token)]
            message = "This is not an option of the game, and a comment needs its #."
            error = self._refusal(message, start, end, *near)
            if self._names and not near and (misspelt := self._names.misspelt(start)):
                error.offers = misspelt.offers
            error.as_comment = self._as_comment(before, start)
            error.offers += (error.as_comment,)
        else:
            error = self._refusal("This belongs to no option of the game.", start, end)
            if token[0] in "+-":
                moved = f" {token}{cursor.as_typed(self._mains_end, before)}"
                error.offers = (
                    cursor.edited(self._mains_end, end, moved),
                    cursor.edited(before, start, ""),
                )
        return error

    def _as_comment(self, before: int, start: int) -> str:
        """With the words up to the next option moved into the comment."""
        cursor = self._cursor
        cursor.take(_WORD)
        while not cursor.peek(self._word) and cursor.take(_NEXT_WORD):
            cursor.take(_WORD)
        ending = END.search(cursor.text, cursor.at)
        assert ending is not None
        remark = cursor.quoted(*ending.span("comment")) if ending["comment"] else ""
        options = cursor.as_typed(cursor.at, ending.start())
        comment = f"{options} # {cursor.quoted(start, cursor.at)} {remark}"
        return cursor.edited(before, ending.end(), comment.rstrip())

    def _refusal(
        self,
        message: str,
        start: int,
        end: int,
        *replacements: str,
        kind: type[DicestatError] = NotationError,
    ) -> DicestatError:
        offers = [self._cursor.edited(start, end, each) for each in replacements]
        error = kind(with_form(message, self.game), has_example=True)
        return self._cursor.place(error, start, end, *offers)


def _called(option: Option) -> str:
    return option.name.upper() if option.place is Place.MAIN else option.name
