"""Reads all that follows a roll's dice: its target, its orders and its label, in any sequence.

The words are only sorted here. `obeying` carries the orders out.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise

from core.dice.expression import (
    Bands,
    Comparison,
    Expression,
    Goal,
    Hint,
    Labelled,
    Number,
    Part,
    Strike,
    Sum,
    Target,
)
from core.dice.strikes import signed
from core.dice.trees import has_d20, pools, sum_of, terms_of
from core.errors import NotationError
from core.parser import doubts
from core.parser.arithmetic import Arithmetic
from core.parser.cursor import COMPARISON, DICE, DIE, Cursor
from core.parser.doubting import check_at, holds_order, order_at, refuse
from core.parser.doubts import IF_IT_FITS, OBEY
from core.parser.names import LEADING_MODIFIERS
from core.parser.obeying import Heard, Span
from core.parser.orders import ONE_DAMAGE, ONE_TARGET, with_critical, with_more_damage
from core.parser.pools import AFTER_OTHERS, OPENS_INNER
from core.parser.products import negated
from core.parser.sheet_doubts import check_names, is_only_a_label
from core.parser.words import UNSPACED, WORD, is_notation, last_word_end, phrase, purposes_in
from core.words import say

_END = re.compile(r"\s*(?:#(?P<comment>[^;]*)|(?=;)|\Z)")
_FULL_STOP = re.compile(r"\s*\.\s*\Z")
_COMMA = re.compile(r"\s*,\s*")
_TOKEN = re.compile(rf"{WORD}|[0-9]+|\S")
_BARE_TARGET = re.compile(rf"(?:vs\.?)?\s*{COMPARISON}?")
_TARGET = phrase(
    rf"(?:VS\.?(?: DC[:=]?(?=\s*[0-9(]))?|(?!\s) DC [:=]?(?=\s*[0-9(])|(?=[<>=]))"
    rf"\s*(?P<sign>{COMPARISON})?"
)
_STRIKE = phrase(r"(?!\s) (?:HIT|TOHIT|(?P<save>SAVE|SAVEHALF)):?\s*+(?![-+:])")
_DAMAGE = re.compile(
    rf"(?:[0-9]+\s*[-+*]\s*)*[0-9]*{DIE}|[0-9]+d\(|[({{]+\s*(?:[-0-9]|{DIE}|let\s+\$|[a-z]+\()"
    rf"|(?:max|min|abs|floor|ceil|round|if)\(|\([^()]*\){DIE}"
)
_FULL = phrase(r"full\b(?:\s*\+)?")
_CRITICAL = phrase(rf"(?!\s) (?:CRIT|CRITICAL)(?:\s+{_FULL.pattern}|\s*\+)")
_MORE_DAMAGE = phrase(r"(?!\s) DAMAGE\s*\+")
_PLAIN_WORD = re.compile(rf"\s+(?!{DIE})[^\W0-9]{{2}}|(?<=[{UNSPACED}])[{UNSPACED}]|[つ個【〈「]")
_OPERATOR = re.compile(r"\s*[-+*/\\^%!<>=)\[\]{}]")
# Read without a look at the words, for speed.
_USUAL_TARGET = re.compile(r"\s+vs(?= [0-9])")
_VALUE = re.compile(rf"\s*(?:[-+]?\s*(?:[0-9]|{DIE})|[({{]\s*(?:[0-9]|{DIE})|[a-z]+\()")
_LATER_TARGET = phrase(r"[^;#0-9]*DC[:=]?\s*[0-9]")
# In `ac 15 +2` and `ac 15 x2`, the 2 may be meant for the roll.
_BEFORE_MORE = re.compile(r"\s*([0-9]+)(?=\s+(?:x\s*[0-9]|[-+][0-9d]))")
_LATER_DAMAGE = re.compile(rf"[^;#]*\b(?:hit|save):?\s+{DICE}")
_NAME_ALONE = re.compile(r"\w++(?!\s*[-+*/])")
_BANDS = re.compile(r"\s*[+-]?[0-9]+\s*,\s*[+-]?[0-9]")
_THRESHOLD = re.compile(r"\s*([+-]?[0-9]+)(\s*,(?=\s*[+-]?[0-9]))?")
# Without a comma, as in `as usual`, the words are a comment. What ends them is still notation.
_BAND_NAMES = re.compile(
    r"\s+as\s+([^;#]*,[^;#]*?[^;#\s])(?=\s*(?:[;#]|\Z)|\s+(?:adv|dis|[-+x]\s*[0-9]+)\s*(?:[;#]|\Z))"
)
_MORE = phrase(rf"(?:(\+|(?:AND )?PLUS)|-|MINUS) (?=({DICE})|[0-9])")
# As in `(level)d6` or `(axe+str)/2`. A lone `(dex)` is more likely a label.
_BRACKET_OF_DICE = re.compile(rf"\(\s*(?=\w+\s*(?:[-+*/]|\){DIE}))")

_MOST_ORDERS = 12
_LONGEST_BAND_NAME = 40

_PART_OF_SUM = say("Is this part of the sum? If so, put it with the dice.")


class Trailing(Heard):
    """The rest of one part, which began at `start` and whose dice end at the cursor."""

    def __init__(self, arithmetic: Arithmetic, part: Part, start: int) -> None:
        super().__init__(arithmetic.cursor, arithmetic.names, part, start)
        self._arithmetic = arithmetic
        self._labels_terms = False
        # From `hit` or `save` on, the part's expression is the damage, and what came before waits.
        self._before_damage: tuple[bool, Expression, list[Span]] | None = None
        self._is_in_damage = False
        # What is added to an attack, which may be a saved one that is not yet in the part.
        self._additions: list[Callable[[Part], Part]] = []

    def read(self) -> Part:
        """The part before any order is carried out."""
        cursor = self.cursor
        if target := cursor.take(_USUAL_TARGET):
            goal = self._read_goal(None, is_direct=True)
            self.part = Part(self.part.expression, goal, self.part.repeats)
            self.notation.append((target.start(), cursor.at))
        while not (ending := cursor.peek(_END)):
            if not self.words and cursor.peek(_FULL_STOP):
                self.notation.append((cursor.at, len(cursor.text)))
                cursor.at = len(cursor.text)
            else:
                self._read_next()
        self.words_end, cursor.at = cursor.at, ending.end()
        self.remark = cursor.quoted(*ending.span("comment")) if ending["comment"] else ""
        if self._labels_terms or (self._is_in_damage and _lacks_a_label(self.part.expression)):
            self._label_last_term()
        if self._before_damage:
            is_save, roll, words = self._before_damage
            damage, self.words = self.part.expression, words + self.words
            strike = Strike(roll, None, damage, damage, is_save=is_save)
            self.part = replace(self.part, expression=roll, strike=strike)
        self.closed = self.names.close_part(self.part) if self.names else self.part
        if self.names and self.names.used and cursor.doubted:
            check_names(self, self.names)
        for add in self._additions:
            with cursor.blaming(self.dice_end, self.words_end):
                self.closed = add(self.closed)
        return self.closed

    def _read_next(self) -> None:
        cursor = self.cursor
        before, at = cursor.at, cursor.next_visible()
        if comma := cursor.peek(_COMMA):
            after = comma.end()
            if order_at(cursor, after) or self._strike_at(after) or self._has_target_at(after):
                at = after
        cursor.at = at
        if strike := self._strike_at(at):
            self._take_damage(strike)
            return
        if self._take_critical(before) or self._take_more_damage():
            self.notation.append((at, cursor.at))
            return
        said = order_at(cursor, at)
        is_within_word = self.words and cursor.text[at - 1].isalpha()
        name_end = self.names.name_end() if self.names and not is_within_word else None
        # In `dc 15`, the word is no value's name.
        is_name = name_end and not (said and said.end > name_end) and not self._has_target_at(at)
        is_free = not said or said.order.name == "unclear"
        if self.names and name_end and is_name:
            name, rest = cursor.text[at:name_end], cursor.text[name_end:]
            is_a_label = not said and is_only_a_label(self.names, name, rest, self.part.expression)
            if not (is_a_label or self.names.is_used(name)):
                self.saved = self.saved or (at, name_end)
            self._take_word(before, name_end)
        elif is_free and (self._take_goal() or self._take_terms(before)):
            self.notation.append((at, cursor.at))
        # Those that are obeyed may touch the dice, as in `1d20adv` and `4d6-L`.
        elif said and (said.order.action is OBEY or self.words or at > before or self._is_strike()):
            if len(self.orders) == _MOST_ORDERS:
                raise cursor.refusal(say("That is too many orders for one roll."), at, said.end)
            self.orders.append(said)
            self._is_in_damage = False
            cursor.at = said.end
        else:
            token = cursor.peek(_TOKEN)
            assert token is not None
            self._take_word(before, token.end())
            if token[0] == "$" and self._arithmetic.given:
                raise cursor.refusal(doubts.NOT_JOINED, *token.span())
            is_a_modifier = before == self.dice_end and token[0] in LEADING_MODIFIERS
            self.loses_some |= is_a_modifier or is_notation(token[0])

    def _strike_at(self, at: int) -> re.Match[str] | None:
        """The word `hit` or `save`, if dice or a saved roll come next."""
        cursor = self.cursor
        word = cursor.peek_phrase(_STRIKE, at)
        if word is None or _DAMAGE.match(cursor.text, word.end()):
            return word
        if not self.names:
            return None
        before, cursor.at = cursor.at, word.end()
        cursor.take(_BRACKET_OF_DICE)
        is_named, cursor.at = self.names.name_end(), before
        # In `save dex`, a saved number says which save it is.
        if word["save"] and (name := _NAME_ALONE.match(cursor.text, word.end())):
            value = self.names.plain_value(name[0])
            is_named = is_named and (not value or any(pools(value)))
        return word if is_named else None

    def _has_target_at(self, at: int) -> bool:
        lead = self.cursor.peek_phrase(_TARGET, at)
        return bool(lead and _VALUE.match(self.cursor.text, lead.end()))

    def _is_strike(self) -> bool:
        return bool(self._before_damage or (self.names and self.names.has_strike))

    def _take_damage(self, word: re.Match[str]) -> None:
        cursor = self.cursor
        if self._before_damage:
            raise cursor.refusal(ONE_DAMAGE, *word.span())
        if self._labels_terms:
            self._label_last_term()
        self._before_damage = bool(word["save"]), self.part.expression, self.words
        self.damage_start = word.start()
        self.words, self._labels_terms, self._is_in_damage = [], False, True
        cursor.at = word.end()
        self._arithmetic.is_in_strike = True
        self.part = replace(self.part, expression=self._arithmetic.read_sum(OPENS_INNER))
        self.notation.append((word.start(), cursor.at))

    def _take_critical(self, before: int) -> bool:
        """An attack's `crit +2d6`, `crit full`, or `crit full +2d6`."""
        cursor = self.cursor
        is_attack = self._is_strike() or cursor.peek(_LATER_DAMAGE)
        has_range = any(
            it.end == before and it.order.name == "critical range" for it in self.orders
        )
        if not (
            found := is_attack and cursor.peek_phrase(_FULL if has_range else _CRITICAL, cursor.at)
        ):
            return has_range and self._take_critical(-1)
        cursor.at, self._is_in_damage = found.end(), False
        extra = self._arithmetic.read_sum(AFTER_OTHERS) if found[0].endswith("+") else None
        self._additions.append(partial(with_critical, extra=extra, is_full="full" in found[0]))
        return True

    def _take_more_damage(self) -> bool:
        """A saved attack's `damage +2d6`."""
        is_saved = self.names and self.names.has_strike
        if not (found := is_saved and self.cursor.peek_phrase(_MORE_DAMAGE, self.cursor.at)):
            return False
        self.cursor.at = found.end()
        more = self._arithmetic.read_sum(AFTER_OTHERS)
        self._additions.append(partial(with_more_damage, more=more))
        return True

    def _take_word(self, before: int, end: int) -> None:
        cursor = self.cursor
        at, cursor.at = cursor.at, before
        if not self.words and not self._words_may_begin():
            if not self.orders:
                check_at(cursor, doubts.STRAY, before)
            if at == before or cursor.peek(_OPERATOR):
                refuse(cursor, doubts.WORDS, before)
        if self.words and self.words[-1][1] == at:
            at = self.words.pop()[0]
        self.words.append((at, end))
        cursor.at = end

    def _words_may_begin(self) -> bool:
        """Plain ones may, and any after what may be a label itself, or in a list with commas."""
        cursor = self.cursor
        if cursor.peek(_PLAIN_WORD) or any(it.order.action is IF_IT_FITS for it in self.orders):
            return True
        if not cursor.peek(_COMMA):
            return False
        return bool(self.orders or self.notation) or cursor.is_raw or _goes_on(cursor)

    def _take_goal(self) -> bool:
        cursor = self.cursor
        lead = cursor.peek_phrase(_TARGET, cursor.at)
        if lead is None:
            return False
        start, cursor.at = cursor.at, last_word_end(lead)
        is_bare = _BARE_TARGET.fullmatch(cursor.text, start, cursor.at)
        is_direct = bool(is_bare) and not self.words and not self.part.goal
        has_value = cursor.peek(_VALUE) or (self.names and self.names.name_end())
        if not has_value and (not is_direct or cursor.peek_phrase(_LATER_TARGET, cursor.at)):
            cursor.at = start
            return False
        if self.part.goal:
            raise cursor.refusal(ONE_TARGET, *lead.span())
        if lead.start("sign") == start and self.words and not has_d20(self.part.expression):
            self.doubt = cursor.refusal(doubts.WRITE_VS, *lead.span())
        if not is_bare and "armour" in purposes_in(cursor.text[start : cursor.at]):
            self.hints |= {Hint.AGAINST_ARMOUR}
        self.part = replace(self.part, goal=self._read_goal(lead["sign"], is_direct=is_direct))
        self._is_in_damage = False
        return True

    def _read_goal(self, sign: str | None, *, is_direct: bool) -> Goal:
        cursor = self.cursor
        if not sign and (bands := _read_bands(cursor)):
            return bands
        implied = self.names.direction if self.names else Comparison.AT_LEAST
        comparison = Comparison(sign) if sign else implied
        number = cursor.peek(_BEFORE_MORE)
        if number and (not is_direct or self._is_strike() or cursor.peek(_LATER_DAMAGE)):
            cursor.at = number.end()
            against = signed(cursor.signed_number(number, 1))
        else:
            against = self._arithmetic.read_sum(OPENS_INNER)
        self.goal_end = cursor.at
        return Target(comparison, against)

    def _take_terms(self, before: int) -> bool:
        """More of the sum, as in `d12 hope + d12 fear` or `d20 adv + 5`."""
        cursor = self.cursor
        more = cursor.peek_phrase(_MORE, cursor.at)
        if not more or self.loses_some or any(s.order.stage is doubts.TOTAL for s in self.orders):
            return False
        if more[0][0] == "-" and self.words and before == cursor.at:
            return False
        # In `1d8+3 longsword +1`, the number may be part of the name.
        may_be_a_name = self.words and not (more[1] and (more[2] or self._labels_terms))
        has_rule = any(it.order.action is not OBEY or it.order.name == "crit" for it in self.orders)
        is_word = more[0][0] not in "+-"
        is_apart = not self._is_in_damage and (self.part.goal or self._before_damage)
        is_doubtful = may_be_a_name or is_word or is_apart or (has_rule and more[2])
        if self.words and not is_doubtful and not self.saved:
            self._labels_terms = True
            self._label_last_term()
        if before == self.goal_end and not (more[2] or is_word):
            self.likelier = [cursor.edited(before, cursor.at, "")]
        start, cursor.at = cursor.at, more.end()
        first, *rest = terms_of(self._arithmetic.read_sum(AFTER_OTHERS))
        added: tuple[Expression, ...] = (first if more[1] else negated(first), *rest)
        if self._before_damage and before == self.goal_end:
            is_save, roll, words = self._before_damage
            self._before_damage = is_save, Sum((*terms_of(roll), *added)), words
            added = ()
        total = Sum((*terms_of(self.part.expression), *added))
        if added:
            self.part = replace(self.part, expression=total)
        if is_doubtful:
            self.doubt = cursor.refusal(_PART_OF_SUM, start)
        elif not self._labels_terms:
            nonzero = (term for term in total.terms if term != Number(0))
            self.part = replace(self.part, expression=sum_of(nonzero))
        return True

    def _label_last_term(self) -> None:
        *others, last = terms_of(self.part.expression)
        if not self.words or self.loses_some or self.saved or isinstance(last, Labelled):
            return
        label = " ".join(self.cursor.quoted(*word) for word in self.words)
        self.part = replace(self.part, expression=sum_of([*others, Labelled(last, label)]))
        self.notation += self.words
        self.words = []


def _goes_on(cursor: Cursor) -> bool:
    """Whether an order or a target follows, as in `d20+5, perception, dc 15`."""
    words = cursor.text[cursor.at :].partition("#")[0].partition(";")[0]
    has_target = cursor.peek_phrase(_LATER_TARGET, cursor.at) or " vs " in words
    return bool(has_target) or holds_order(cursor, cursor.at, cursor.at + len(words))


def _lacks_a_label(damage: Expression) -> bool:
    """Whether the last dice have no label, though others do."""
    *others, last = terms_of(damage)
    return any(pools(last)) and any(isinstance(term, Labelled) for term in others)


def _read_bands(cursor: Cursor) -> Bands | None:
    check_at(cursor, doubts.TARGET, cursor.at)
    if not cursor.peek(_BANDS):
        return None
    start, thresholds = cursor.at, []
    while found := cursor.take(_THRESHOLD):
        thresholds.append(cursor.signed_number(found, 1))
        if not found[2]:
            break
    if any(lower >= higher for lower, higher in pairwise(thresholds)):
        rising = ",".join(map(str, sorted(set(thresholds))))
        message = say("Each band starts above the one before it, as in vs 7,10.")
        raise cursor.refusal(message, start, cursor.at, f" {rising}")
    return Bands(tuple(thresholds), _read_band_names(cursor, len(thresholds) + 1))


def _read_band_names(cursor: Cursor, count: int) -> tuple[str, ...]:
    found = cursor.take(_BAND_NAMES)
    if found is None:
        return ()
    start, end = found.span(1)
    commas = [at for at in range(start, end) if cursor.text[at] == ","]
    pieces = (cursor.quoted(a + 1, b) for a, b in pairwise([start - 1, *commas, end]))
    names = tuple(name for piece in pieces if (name := " ".join(piece.split())))
    are_distinct = len({name.casefold() for name in names}) == len(names) == count
    if are_distinct and max(map(len, names)) <= _LONGEST_BAND_NAME:
        return names
    message = say("Give {bands} different names, one for each band, of up to {most} characters.")
    message = message.format(most=_LONGEST_BAND_NAME, bands=count)
    as_comment = cursor.edited(found.start(), found.start(), " #")
    raise cursor.place(NotationError(message, as_comment=as_comment), start, end, as_comment)
