"""Reads all that follows a roll's dice: its target, its orders and its label, in any sequence.

The words are only sorted here. `obeying` carries the orders out.
"""

import re
import unicodedata
from dataclasses import replace
from itertools import pairwise

from core.dice.expression import (
    Bands,
    Comparison,
    Expression,
    Goal,
    Labelled,
    Number,
    Part,
    Strike,
    Sum,
    Target,
)
from core.dice.trees import has_d20, pools, sum_of, terms_of
from core.errors import NotationError
from core.parser import leftovers
from core.parser.ambiguities import AFTER_OTHERS, OPENS_INNER
from core.parser.arithmetic import Arithmetic
from core.parser.cursor import COMPARISON, DICE, DIE, WORD_END, Cursor
from core.parser.obeying import UNKNOWN_ORDER, Heard, Span
from core.parser.products import negated, whole_number
from core.parser.saved_names import SavedNames
from core.parser.vocabulary import (
    HIT,
    LEADING_MODIFIERS,
    SAVE,
    Policy,
    Said,
    Stage,
    holds_order,
    order_at,
    strike_at,
)

_END = re.compile(r"\s*(?:#(?P<comment>[^;]*)|(?=;)|\Z)")
_FULL_STOP = re.compile(r"\s*\.\s*\Z")
_COMMA = re.compile(r"\s*,\s*")
_TOKEN = re.compile(r"[^\W0-9_]+(?:[-‐'’][^\W0-9_]{2,})*|[0-9]+|\S")
_VERSUS = re.compile(rf"vs{WORD_END}\.?\s*{COMPARISON}?")
_DIFFICULTY = rf"(?:dc|ac|dv){WORD_END}[:=]?"
_TARGET = re.compile(
    rf"(?:(?:vs|versus|against){WORD_END}\.?(?:\s*(?:an?\s+)?{_DIFFICULTY}(?=\s*[0-9(]))?"
    rf"|{_DIFFICULTY}(?=\s*[0-9(])|(?=[<>=]))\s*(?P<sign>{COMPARISON})?"
)
# Read without a look at the vocabulary, for speed.
_USUAL_TARGET = re.compile(r"\s+vs(?= [0-9])")
_VALUE = re.compile(rf"\s*(?:[-+]?\s*(?:[0-9]|{DIE})|[({{]\s*(?:[0-9]|{DIE})|[a-z]+\()")
_LATER_TARGET = re.compile(rf"[^;#0-9]*\b{_DIFFICULTY}\s*[0-9]")
_BEFORE_REPEAT = re.compile(r"\s*([0-9]+)(?=\s+x\s*[0-9])")
# In `ac 15 +2`, the 2 is as likely to be meant for the roll.
_BEFORE_BONUS = re.compile(r"\s*([0-9]+)(?=\s+[-+][0-9d])")
_LATER_DAMAGE = re.compile(rf"[^;#]*\b(?:hit|save):?\s+{DICE}")
_NAME_ALONE = re.compile(r"\w++(?!\s*[-+*/])")
_BANDS = re.compile(r"\s*[+-]?[0-9]+\s*,\s*[+-]?[0-9]")
_SPAN = re.compile(r"\s*([0-9]+)\s*-\s*([0-9]+)(?=\s*(?:[;#]|\Z)|\s+[a-z])")
_THRESHOLD = re.compile(r"\s*([+-]?[0-9]+)(\s*,(?=\s*[+-]?[0-9]))?")
# Without a comma, as in `as usual`, the words are a comment. What ends them is still notation.
_BAND_NAMES = re.compile(
    r"\s+as\s+([^;#]*,[^;#]*?[^;#\s])(?=\s*(?:[;#]|\Z)|\s+(?:adv|dis|[-+x]\s*[0-9]+)\s*(?:[;#]|\Z))"
)
_MORE = re.compile(rf"(?:(\+|plus)|-|minus)\s*(?=({DICE})|[0-9])")
# As in `(level)d6` or `(axe+str)/2`. A lone `(dex)` is more likely a label.
_BRACKET_OF_DICE = re.compile(rf"\(\s*(?=\w+\s*(?:[-+*/]|\){DIE}))")
_NEXT_ROLL = re.compile(rf"(?:and|then)\s+(?={DICE})")
_OPERATORS = frozenset("+-*/\\^%!<>=()[]{}")

_MOST_ORDERS = 12
_LONGEST_BAND_NAME = 40

# These may touch the dice, as in `1d20adv` and `4d6-L`.
_UNSPACED = (Policy.APPLY, Policy.APPLY_TO_DAMAGE)


class Trailing(Heard):
    """The rest of one part, which began at `start` and whose dice end at the cursor."""

    def __init__(
        self,
        cursor: Cursor,
        arithmetic: Arithmetic,
        names: SavedNames | None,
        part: Part,
        start: int,
    ) -> None:
        super().__init__(cursor, names, part, start)
        self._arithmetic = arithmetic
        self._labels_terms = False
        # From `hit` or `save` on, the part's expression is the damage, and what came before waits.
        self._before_damage: tuple[Said, Expression, list[Span]] | None = None
        self._is_in_damage = False

    def read(self) -> Part:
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
            said, roll, words = self._before_damage
            damage, self.words = self.part.expression, words + self.words
            strike = Strike(roll, None, damage, damage, is_save=said.order is SAVE)
            self.part = replace(self.part, expression=roll, strike=strike)
        has_words = self.words or self.orders or self.doubt or self.lost
        if not (has_words or self._before_damage or self.names):
            return Part(self.part.expression, self.part.goal, self.part.repeats, self.remark)
        return self.obeyed()

    def _read_next(self) -> None:
        cursor = self.cursor
        before, at = cursor.at, cursor.next_visible()
        if comma := cursor.peek(_COMMA):
            after = comma.end()
            lead = _TARGET.match(cursor.text, after)
            if order_at(cursor.text, after) or (lead and _VALUE.match(cursor.text, lead.end())):
                at = after
        cursor.at = at
        said = order_at(cursor.text, at)
        name_end = self.names.name_end() if self.names else None
        if strike := self._strike_at(at, said):
            self._take_damage(strike)
        elif self.names and name_end and not (said and said.end > name_end):
            if not self.names.is_used(cursor.text[at:name_end]):
                self.saved = self.saved or (at, name_end)
            self._take_word(before, name_end)
        elif (not said or said.order.name == "unclear") and self._take_notation(before):
            self.notation.append((at, cursor.at))
        elif said and (
            said.order.policy in _UNSPACED or self.words or at > before or self._is_strike()
        ):
            if len(self.orders) == _MOST_ORDERS:
                raise cursor.refusal("That is too many orders for one roll.", at, said.end)
            self.orders.append(said)
            self._is_in_damage = False
            cursor.at = said.end
        else:
            token = cursor.peek(_TOKEN)
            assert token is not None
            self._take_word(before, token.end())
            is_first = before == self.dice_end
            if is_first and token[0] in LEADING_MODIFIERS:
                self.doubt = UNKNOWN_ORDER, token.span()
            elif token[0] == "$" and self._arithmetic.has_names:
                raise cursor.refusal("This name is not joined to the roll.", *token.span())
            elif len(token[0]) == 1 or token[0].isalnum():
                self.lost = self.lost or (token.span() if _is_notation(token[0]) else None)

    def _strike_at(self, at: int, said: Said | None) -> Said | None:
        if said and said.order in (HIT, SAVE):
            return said
        if self.names and (word := strike_at(self.cursor.text, at)):
            self.cursor.at = word.end
            self.cursor.take(_BRACKET_OF_DICE)
            is_named, self.cursor.at = self.names.name_end(), at
            # In `save dex`, a saved number says which save it is.
            if word.order is SAVE and (name := _NAME_ALONE.match(self.cursor.text, word.end)):
                value = self.names.plain_value(name[0])
                if value and not any(pools(value)):
                    return None
            return word if is_named else None
        return None

    def _is_strike(self) -> bool:
        return bool(self._before_damage or (self.names and self.names.has_strike))

    def _take_damage(self, said: Said) -> None:
        cursor = self.cursor
        if self._before_damage:
            message = "A roll has one hit or save. Join more damage to it with a plus."
            raise cursor.refusal(message, said.start, said.end)
        if self._labels_terms:
            self._label_last_term()
        self._before_damage = said, self.part.expression, self.words
        self.damage_start = said.start
        self.words, self._labels_terms, self._is_in_damage = [], False, True
        cursor.at = said.end
        self._arithmetic.open_strike()
        self.part = replace(self.part, expression=self._arithmetic.read_sum(OPENS_INNER))
        self.notation.append((said.start, cursor.at))

    def _take_word(self, before: int, end: int) -> None:
        cursor = self.cursor
        at, cursor.at = cursor.at, before
        if not self.words and not self._words_may_begin():
            leftovers.check_words_begin(cursor, is_first=not self.orders)
        self.words.append((at, end))
        cursor.at = end

    def _words_may_begin(self) -> bool:
        """Whatever they look like: after what may be a label itself, or in a list with commas."""
        cursor = self.cursor
        if any(said.order.policy is Policy.ASK_IF_IT_FITS for said in self.orders):
            return True
        if not cursor.peek(_COMMA):
            return False
        return bool(self.orders or self.notation) or _goes_on(cursor.text[cursor.at :])

    def _take_notation(self, before: int) -> bool:
        cursor = self.cursor
        if joint := cursor.peek(_NEXT_ROLL):
            message = "Separate rolls are joined by a semicolon."
            raise cursor.refusal(message, before, joint.end(), "; ", "+")
        return self._take_goal() or self._take_terms(before)

    def _take_goal(self) -> bool:
        cursor = self.cursor
        lead = cursor.peek(_TARGET)
        if lead is None:
            return False
        start, cursor.at = cursor.at, lead.start() + len(lead[0].rstrip())
        is_bare = bool(_VERSUS.fullmatch(lead[0].strip())) or lead.start("sign") == start
        is_direct = is_bare and not self.words and not self.part.goal
        has_value = cursor.peek(_VALUE) or (self.names and self.names.name_end())
        if not has_value and (not is_direct or cursor.peek(_LATER_TARGET)):
            cursor.at = start
            return False
        if self.part.goal:
            message = "A roll can be tested against only one target."
            raise cursor.refusal(message, *lead.span())
        if lead.start("sign") == start and self.words and not has_d20(self.part.expression):
            self.doubt = "To test the total, write vs.", lead.span()
        self.part = replace(self.part, goal=self._read_goal(lead["sign"], is_direct=is_direct))
        self._is_in_damage = False
        return True

    def _read_goal(self, sign: str | None, *, is_direct: bool) -> Goal:
        cursor = self.cursor
        if not sign and (bands := _read_bands(cursor)):
            return bands
        implied = self.names.direction if self.names else Comparison.AT_LEAST
        comparison = Comparison(sign) if sign else implied
        number = cursor.peek(_BEFORE_REPEAT) or cursor.peek(_BEFORE_BONUS)
        if number and (not is_direct or self._is_strike() or cursor.peek(_LATER_DAMAGE)):
            cursor.at = number.end()
            against = whole_number(cursor.signed_number(number, 1))
        else:
            against = self._arithmetic.read_sum(OPENS_INNER)
        self.goal_end = cursor.at
        return Target(comparison, against)

    def _take_terms(self, before: int) -> bool:
        """More of the sum, as in `d12 hope + d12 fear` or `d20 adv + 5`."""
        cursor = self.cursor
        more = cursor.peek(_MORE)
        if more is None or self.lost or any(s.order.stage is Stage.TOTAL for s in self.orders):
            return False
        if more[0][0] == "-" and self.words and before == cursor.at:
            return False
        # In `1d8+3 longsword +1`, the number may be part of the name.
        may_be_a_name = self.words and not (more[1] and (more[2] or self._labels_terms))
        has_rule = any(said.order.policy is not Policy.APPLY for said in self.orders)
        is_word = more[0][0].isalpha()
        is_apart = not self._is_in_damage and (self.part.goal or self._before_damage)
        is_doubtful = may_be_a_name or is_word or is_apart or (has_rule and more[2])
        if self.words and not is_doubtful and not self.saved:
            self._labels_terms = True
            self._label_last_term()
        start, cursor.at = cursor.at, more.end()
        first, *rest = terms_of(self._arithmetic.read_sum(AFTER_OTHERS))
        added: tuple[Expression, ...] = (first if more[1] else negated(first), *rest)
        if self._before_damage and before == self.goal_end:
            said, roll, words = self._before_damage
            self._before_damage = said, Sum((*terms_of(roll), *added)), words
            added = ()
        total = Sum((*terms_of(self.part.expression), *added))
        if added:
            self.part = replace(self.part, expression=total)
        if is_doubtful:
            self.doubt = (
                "Is this part of the sum? If so, write it with the dice.",
                (start, cursor.at),
            )
        elif not self._labels_terms:
            nonzero = (term for term in total.terms if term != Number(0))
            self.part = replace(self.part, expression=sum_of(nonzero))
        return True

    def _label_last_term(self) -> None:
        *others, last = terms_of(self.part.expression)
        if not self.words or self.lost or self.saved or isinstance(last, Labelled):
            return
        label = " ".join(self.cursor.quoted(*word) for word in self.words)
        self.part = replace(self.part, expression=sum_of([*others, Labelled(last, label)]))
        self.notation += self.words
        self.words = []


def _goes_on(words: str) -> bool:
    """Whether an order or a target follows, as in `d20+5, perception, dc 15`."""
    words = words.partition("#")[0].partition(";")[0]
    return holds_order(words) or bool(_LATER_TARGET.match(words)) or " vs " in words


def _lacks_a_label(damage: Expression) -> bool:
    """Whether the last dice have no label, though others do."""
    *others, last = terms_of(damage)
    return any(pools(last)) and any(isinstance(term, Labelled) for term in others)


def _is_notation(token: str) -> bool:
    if token.isascii():
        return token.isdigit() or token in _OPERATORS
    # Numbers of every kind, mathematical symbols, and dashes.
    categories = map(unicodedata.category, token)
    return any(category[0] == "N" or category in ("Sm", "Pd") for category in categories)


def _read_bands(cursor: Cursor) -> Bands | None:
    if (span := cursor.peek(_SPAN)) and int(span[1]) < int(span[2]):
        band, difference = f"{span[1]},{int(span[2]) + 1}", str(int(span[1]) - int(span[2]))
        message = "This could be a band of totals, or a subtraction."
        raise cursor.refusal(message, span.start(1), span.end(), band, difference)
    if not cursor.peek(_BANDS):
        return None
    start, thresholds = cursor.at, []
    while found := cursor.take(_THRESHOLD):
        thresholds.append(cursor.signed_number(found, 1))
        if not found[2]:
            break
    if any(lower >= higher for lower, higher in pairwise(thresholds)):
        rising = ",".join(map(str, sorted(set(thresholds))))
        message = "Each band starts above the one before it, as in vs 7,10."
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
    if len(names) != count:
        message = f"These numbers make {count} bands, so they take {count} names, not {len(names)}."
    elif len({name.casefold() for name in names}) < count:
        message = "Each band needs a name of its own."
    elif max(map(len, names)) > _LONGEST_BAND_NAME:
        message = f"The name of a band has at most {_LONGEST_BAND_NAME} characters."
    else:
        return names
    as_comment = cursor.edited(found.start(), found.start(), " #")
    raise cursor.place(NotationError(message, as_comment=as_comment), start, end, as_comment)
