"""Carries out the orders that followed a roll's dice, or asks about them.

They act stage by stage. If any must be asked about, each offer obeys them all, and a last one makes
a comment of the words in doubt.
"""

import re
from contextlib import suppress
from dataclasses import replace
from functools import partial

from core.dice.expression import Hint, Part
from core.dice.reading import spell
from core.dice.trees import has_d20, pools
from core.errors import DicestatError, NotationError
from core.parser import doubts
from core.parser.cursor import Cursor
from core.parser.doubting import Said, order_at
from core.parser.doubts import IF_IT_FITS, IN_A_SAVE, OBEY, Reading
from core.parser.orders import (
    NO_FIT,
    bare_d20s,
    on_damage,
    on_target,
    with_more_damage,
    with_one_d20,
)
from core.parser.rewriting import UnsayableError
from core.parser.saved_names import SavedNames
from core.parser.size import DiceAllowance, given_twice
from core.parser.strike_checks import sealed
from core.words import say

_JOINING = re.compile(r"(?:[\s,.:]|\b(?:and|then)\b)*", re.IGNORECASE)

# Of the ways to combine the readings of several orders, the likeliest are tried.
_MOST_READINGS = 4

_EDGES = ("adv", "dis", "eadv")
_ON_THE_WHOLE = (doubts.DAMAGE, doubts.GOAL, doubts.DIRECTION, doubts.MORE_DICE, doubts.REPEAT)

_ASK = say("These words are an order, and as a comment they would do nothing. Say what was meant.")
_LOST = say("Some notation in these words would be lost. For a comment, put # before them.")
_IS_SAVED = say("This is a saved roll. Is it to be added, or only a label?")

Span = tuple[int, int]


class Heard:
    """What followed the dice of a part, from `dice_end` to `words_end`, once it has been sorted.

    `closed` is the `part` with what its saved rolls add. `notation` has the stretches that were
    dice, a target or the label of a term. `saved` is a saved roll's name among the `words`.
    `likelier` are offers to put before those that are worked out here.
    """

    def __init__(self, cursor: Cursor, names: SavedNames | None, part: Part, start: int) -> None:
        self.cursor = cursor
        self.names = names
        self.part = self.closed = part
        self.start = start
        self.dice_end = self.words_end = cursor.at
        self.goal_end = 0
        self.damage_start: int | None = None
        self.remark = ""
        self.orders: list[Said] = []
        self.notation: list[Span] = []
        self.words: list[Span] = []
        self.doubt: DicestatError | None = None
        self.loses_some = False  # of the notation, if the words became a comment
        self.saved: Span | None = None
        self.likelier: list[str] = []
        self.hints: frozenset[Hint] = frozenset()

    def obeyed(self) -> Part:
        """The cursor is past it all."""
        if self.orders or self.doubt or self.loses_some or self.saved or self.closed.strike:
            return self._settled()
        if not (self.words or self.names or self.hints):
            return Part(self.part.expression, self.part.goal, self.part.repeats, self.remark)
        return self._finished(self.closed, [])

    def _settled(self) -> Part:
        cursor = self.cursor
        part = self.closed
        with cursor.blaming(self.start, self.words_end):
            # A rewrite walks the tree, which must first be known to be shallow enough.
            damage = (part.strike.damage, part.strike.extra) if part.strike else ()
            for expression in filter(None, (*part.expressions, *damage)):
                DiceAllowance().spend(expression)
        orders = [said.read_as(said.order.raw) if cursor.is_raw else said for said in self.orders]
        orders = [self._aimed(said) if part.strike else self._sided(said) for said in orders]
        is_meant = self._is_plain if cursor.is_raw else _is_meant
        given = [said for said in orders if is_meant(said, part)]
        ranges = [said for said in given if said.order.name == "critical range"]
        if len({said.number for said in ranges}) > 1:
            raise cursor.place(given_twice("crit"), *ranges[-1][2:])
        overruled = {name for said in given for name in said.order.overrules}
        distinct = {(it.order.name or it.order.example, it.number): it for it in given}.values()
        if {"adv", "dis"} <= overruled:
            part, self.hints = with_one_d20(part), self.hints | {Hint.BOTH_EDGES}
        obeying, plain = [part], part
        asked = [said for said in given if not self._is_plain(said, part)]
        failure: DicestatError | None = None
        for said in sorted(distinct, key=lambda said: said.order.stage):
            if said.order.name in overruled:
                continue
            is_same = len(obeying) == 1 and obeying[0] is plain
            obeying, reason = _obeyed(said, obeying)
            if reason and not failure:
                failure = cursor.place(reason, said.start, said.end)
            if said not in asked:
                results = obeying if is_same else _obeyed(said, [plain])[0]
                if len(results) == 1:
                    (plain,) = results
                else:
                    asked.append(said)
        done = [said for said in given if said not in asked]
        if not (asked or failure or self.doubt or self.loses_some or self.saved):
            return self._finished(plain, done)
        finished = []
        for each in obeying:
            with suppress(DicestatError):
                finished.append(self._finished(each, given))
        raise self._question(failure, asked, finished, self._finished(plain, done))

    def _aimed(self, said: Said) -> Said:
        """In an attack or a save, an order acts on the side where it stands, if it fits there."""
        stage, readings = said.order.stage, said.order.readings
        if stage in _ON_THE_WHOLE or said.order.action is IN_A_SAVE:
            return said
        other = said.read_as(tuple(partial(on_damage, each) for each in readings))
        if stage is doubts.TOTAL:
            return other
        is_after = self.damage_start is not None and said.start > self.damage_start
        near, far = (other, said) if is_after else (said, other)
        strike = self.closed.strike and replace(self.closed.strike, extra=None)
        fitting = (
            it for it in (near, far) if _obeyed(it, [replace(self.closed, strike=strike)])[0]
        )
        return next(fitting, near)

    def _sided(self, said: Said) -> Said:
        """In `d20 adv vs d20 dis`, each side has its own. In `d20 vs d20 dis`, either may."""
        order, target = said.order, self.part.target
        if order.name not in _EDGES or said.start < self.goal_end:
            return said
        earlier = (each for each in self.orders if each.start < self.goal_end)
        has_own = any(each.order.name in _EDGES for each in earlier)
        if not (target and has_d20(target.against)) or (self.cursor.is_raw and not has_own):
            return said
        readings: tuple[Reading, ...] = (partial(on_target, order.readings[0]),)
        if not has_own:
            return said.read_as(readings + order.readings[:1])
        name, *overrules = (f"their {name}" for name in (order.name, *order.overrules))
        theirs = order._replace(name=name, readings=readings, overrules=tuple(overrules))
        return said._replace(order=theirs)

    def _is_plain(self, said: Said, part: Part) -> bool:
        if said.order.name in _EDGES and (bare_d20s(part) or not has_d20(part.expression)):
            return False
        if said.order.action is IN_A_SAVE:
            return part.strike is not None and part.strike.is_save
        return said.order.action is OBEY

    def _question(
        self, failure: DicestatError | None, asked: list[Said], obeying: list[Part], plain: Part
    ) -> DicestatError:
        cursor = self.cursor
        offers = [*self.likelier, *map(self._offer, obeying)]
        ignoring: str | None = self._offer(plain)
        if failure:
            error = failure
        elif asked:
            error = cursor.refusal(_ASK, asked[0].start, asked[0].end)
        elif self.saved:
            error = cursor.refusal(_IS_SAVED, *self.saved)
        elif self.doubt:
            error, is_dice_only = self.doubt, not self.orders and not self.part.goal
            ignoring = cursor.edited(self.dice_end, self.dice_end, " #") if is_dice_only else None
        else:
            error = cursor.refusal(_LOST, self.words[0][0], self.words[-1][1])
        if self.saved and self.names and not failure:
            start, end = self.saved
            between = cursor.as_typed(self.dice_end, start).rstrip()
            added = cursor.edited(self.dice_end, end, f"+{cursor.quoted(start, end)}{between}")
            if self.names.is_likely_label(cursor.text[start:end], self.part.expression):
                offers.append(added)
                ignoring = ignoring if asked else None
            elif on_the_damage := self._offers_on_damage(self.names, self.saved, obeying):
                offers = [*on_the_damage, *offers]
            else:
                offers.insert(0, added)
        if ignoring:
            offers = [*(offer for offer in offers if offer != ignoring), ignoring]
        error.offers, error.as_comment = tuple(offers), ignoring
        return error

    def _offers_on_damage(self, names: SavedNames, name: Span, parts: list[Part]) -> list[str]:
        """With the saved dice added to the damage, unless they are an order such as `bless`."""
        value = names.plain_value(self.cursor.text[slice(*name)])
        if not value or not any(pools(value)) or order_at(self.cursor, name[0]):
            return []
        return [self._offer(with_more_damage(part, value)) for part in parts if part.strike]

    def _offer(self, part: Part) -> str:
        cursor = self.cursor
        is_only_a_comment = part.comment and replace(self.closed, comment=part.comment) == part
        if is_only_a_comment and not self.notation:
            return cursor.edited(self.dice_end, cursor.at, f" # {part.comment}")
        gap = cursor.text[self.start : self.start + 1].isspace()
        return cursor.edited(self.start + gap, cursor.at, spell(part))

    def _finished(self, part: Part, done: list[Said]) -> Part:
        """With all that is neither notation nor an order in `done` as its comment."""
        cursor = self.cursor
        spans = sorted([*self.notation, *((said.start, said.end) for said in done)])
        edges = [self.dice_end, *(edge for span in spans for edge in span), self.words_end]
        pieces = [cursor.quoted(*gap) for gap in zip(edges[::2], edges[1::2], strict=True)]
        comment = pieces[-1]
        if any(pieces[:-1]) or (spans and comment.startswith(",")):
            comment = " ".join(p.strip(" ,:") for p in pieces if not _JOINING.fullmatch(p))
        if comment and cursor.at > self.words_end:
            comment = (comment + cursor.as_typed(self.words_end, cursor.at)).rstrip()
        typed = ""
        if (self.names and self.names.used) or any(s.order.name == "crit" for s in done):
            said = " ".join(cursor.quoted(*span) for span in [(self.start, self.dice_end), *spans])
            typed = " ".join(said.split()).removesuffix(" .")
        if part.strike:
            with cursor.blaming(self.start, self.words_end):
                part = sealed(part)
        comment = comment or self.remark or part.comment
        return replace(part, comment=comment, typed=typed, hints=part.hints | self.hints)


def _is_meant(said: Said, part: Part) -> bool:
    if said.order.action is not IF_IT_FITS:
        return True
    results, error = _obeyed(said, [part])
    return bool(results) or isinstance(error, UnsayableError)


def _obeyed(said: Said, parts: list[Part]) -> tuple[list[Part], DicestatError | None]:
    """Each part under each reading that fits it, and the reason if none does."""
    results: dict[Part, None] = {}
    error: DicestatError | None = None
    for part in parts:
        for reading in said.order.readings:
            try:
                result = reading(part, said.number)
                DiceAllowance().spend(result.expression)
            except DicestatError as refusal:
                error = error or refusal
            else:
                results[result] = None
    return [*results][:_MOST_READINGS], None if results else error or NotationError(NO_FIT)
