"""Reads a pool: its dice, then its modifiers. Every die of every request passes through here.

After a space, only a whole word is a modifier: `1d20 kick` keeps nothing. Spellings that tools
read in different ways are matched here too, so that `ambiguities` can ask which was meant.
"""

import re

from core.errors import LimitError, NotationError, PlatonicError
from core.expression import (
    D20,
    FATE,
    Clamp,
    Comparison,
    Condition,
    Die,
    Drop,
    End,
    Explode,
    Explosion,
    Keep,
    Modifier,
    Pool,
    Reroll,
    Selection,
)
from core.faces import lowest_face, top_face
from core.limits import MAX_DICE, MAX_SIDES
from core.parser import ambiguities
from core.parser.ambiguities import OPENING, Standing, Written, inclusive, settle_count
from core.parser.cursor import (
    COMPARISON,
    DIE,
    DIE_LETTER,
    NEXT_COMPARISON,
    WORD_END,
    Cursor,
    versus,
)
from core.parser.pool_checks import NeverAppliesError, Rules, left_by
from core.parser.size import too_many_dice
from core.parser.vocabulary import order_at
from core.platonic import check_die, stand_in

_FACE = re.compile(r"\s*([+-]?[0-9]+)\s*([,}])")
_CRITICAL_LATER = re.compile(r"[^;#]*?crit")

# Beyond this, a stand-in written out die by die is no help to anyone.
_MOST_STAND_INS = 10

_SELECTIONS: dict[str, tuple[type[Selection], End]] = {
    "kh": (Keep, End.HIGHEST),
    "kl": (Keep, End.LOWEST),
    "k": (Keep, End.HIGHEST),
    "dh": (Drop, End.HIGHEST),
    "dl": (Drop, End.LOWEST),
    "d": (Drop, End.LOWEST),
    "ph": (Drop, End.HIGHEST),
    "pl": (Drop, End.LOWEST),
}
_EXPLOSIONS = {
    "!": Explosion.ADD,
    "x": Explosion.ADD,
    "ie": Explosion.ADD,
    "!!": Explosion.COMPOUND,
    "!p": Explosion.PENETRATE,
    "xo": Explosion.ONCE,
}
_CLAMPS = {"mi": End.LOWEST, "min": End.LOWEST, "ma": End.HIGHEST, "max": End.HIGHEST}

# What a number with no comparison means, where it is not just that face.
_IMPLIED = {"ie": Comparison.AT_LEAST, "t": Comparison.AT_LEAST, "ir": Comparison.AT_MOST}

_NAME = rf"(?:k[hl]?|[dp][hl]?|r[or]?|i[re]|xo?|min?|max?|cs|[tfe]){WORD_END}"
# Names that need no number can run straight into the next, as in `4d6xokhcs>=5`.
_NUMBERLESS = r"(?:k[hl]?|[dp][hl]|xo?)"
_MORE_NAMES = rf"(?={_NUMBERLESS}*{_NAME})"
_CHAINED = rf"(?<!\s){_NUMBERLESS}{_MORE_NAMES}"
_BANG = rf"!p(?:{WORD_END}|{_MORE_NAMES})|!!?"
MODIFIER = re.compile(rf"\s*(?=[a-z!<>=])({_NAME}|{_CHAINED}|{_BANG}|(?=[<>=]))")

_AMOUNT = re.compile(r"[0-9]+")
_LIMIT = re.compile(r"-?[0-9]+")
_CONDITION = re.compile(rf"(?:\s*({COMPARISON})\s*)?(-?[0-9]+)")
_WORKED_OUT = re.compile(rf"({COMPARISON})(?=\()")
_TIMES = re.compile(rf"\s*(?:\.?[0-9]|[({{])|\s+(?:{DIE}|-[0-9])")
_FAILURES_NEXT = re.compile(rf"\s*{COMPARISON}\s*-?[0-9]+\s*f{WORD_END}")
_BANG_NEXT = re.compile(rf"{COMPARISON}[0-9]+!")
_MORE_DICE = re.compile(rf"{DIE_LETTER}(?!1(?![0-9]))[0-9%f{{]")


def read_pool(cursor: Cursor, dice: re.Match[str], standing: Standing, platonic: bool) -> Pool:
    """The rest of a pool whose `count` and `size` have just been matched as `dice`."""
    start = dice.start("count")
    count = int(dice["count"] or 1)
    die = _read_die(cursor, dice["size"], start)
    if count == 0:
        offers = [cursor.edited(start, cursor.at, "blades 0")] if die == Die.numbered(6) else []
        raise cursor.place(LimitError("A roll needs at least one die."), start, cursor.at, *offers)
    if count > MAX_DICE:
        raise cursor.place(too_many_dice(), start, cursor.at)
    if platonic:
        try:
            check_die(die)
        except PlatonicError as error:
            offers = _with_stand_ins(cursor, count, die, start, standing)
            raise cursor.place(error, start, cursor.at, *offers) from None
    if cursor.peek(MODIFIER):
        return _read_modifiers(cursor, count, die, start, standing)
    return Pool(count, die)


def _read_die(cursor: Cursor, size: str, start: int) -> Die:
    if size == "f":
        return FATE
    if size == "{":
        return _read_faces(cursor, start)
    sides = 100 if size == "%" else int(size)
    if not 1 <= sides <= MAX_SIDES:
        error = LimitError(f"A die has at least one side, and at most {MAX_SIDES:,}.")
        count = cursor.text[start : cursor.at - len("d00")] or "1"
        offers = [cursor.edited(start, cursor.at, f"{count}d100")] if size == "00" else []
        raise cursor.place(error, start, cursor.at, *offers)
    return Die.numbered(sides)


def _read_faces(cursor: Cursor, start: int) -> Die:
    faces = []
    while face := cursor.take(_FACE):
        faces.append(cursor.number(face, 1))
        if face[2] == "}":
            return Die(tuple(faces))
    raise cursor.refusal(
        "List the faces as whole numbers between braces, as in d{1,1,2,5}.", start, cursor.at + 1
    )


def _with_stand_ins(
    cursor: Cursor, count: int, die: Die, start: int, standing: Standing
) -> list[str]:
    substitute = stand_in(die)
    if substitute is None or count > _MOST_STAND_INS:
        return []
    # A count or a critical would act on the real dice, and the odds would change.
    is_counted = cursor.peek(NEXT_COMPARISON) and (count > 1 or standing not in OPENING)
    if is_counted or cursor.peek(_CRITICAL_LATER):
        return []
    if count > 1:
        substitute = "{" + ", ".join([substitute] * count) + "}"
    return [cursor.edited(start, cursor.at, substitute)]


def _read_modifiers(cursor: Cursor, count: int, die: Die, start: int, standing: Standing) -> Pool:
    reader = _PoolReader(cursor, Rules(count, die), standing)
    while (found := cursor.peek(MODIFIER)) and not reader.ends_before(found):
        cursor.at = found.end()
        reader.read(found[1], found.start())
    counting = settle_count(cursor, reader.rules, reader.success, reader.failure, start, standing)
    return Pool(count, die, tuple(reader.rules.modifiers), counting)


def read_selections(cursor: Cursor, size: int) -> tuple[tuple[Selection, ...], int]:
    """The keeps and drops after a group of `size` members, and how many members they leave."""
    selections = []
    while (found := cursor.peek(MODIFIER)) and found[1] in _SELECTIONS:
        cursor.at = found.end()
        selections.append(_read_selection(cursor, found[1], found.start()))
        try:
            size = left_by(selections[-1], size)
        except NotationError as error:
            raise cursor.place(error, found.start(), cursor.at) from None
    return tuple(selections), size


def _read_selection(cursor: Cursor, name: str, start: int) -> Selection:
    kind, end = _SELECTIONS[name]
    amount = cursor.take(_AMOUNT)
    if amount is None:
        if name == "d":
            raise ambiguities.missing_number(cursor, name, start)
        ambiguities.check_bare_selection(cursor, name, start)
        return kind(end, 1)
    if len(name) == 1:
        ambiguities.check_short_selection(cursor, name, start, amount[0])
    return kind(end, cursor.number(amount, 0))


class _PoolReader:
    __slots__ = ("cursor", "failure", "rules", "standing", "success")

    def __init__(self, cursor: Cursor, rules: Rules, standing: Standing) -> None:
        self.cursor = cursor
        self.rules = rules
        self.standing = standing
        self.success: Written | None = None
        self.failure: Written | None = None

    def ends_before(self, found: re.Match[str]) -> bool:
        """Whether what looks like a modifier is an order, a multiplication or a target."""
        is_word = found[1] in ("min", "max") and found[0][0].isspace()
        said = order_at(self.cursor.text, found.start(1)) if is_word else None
        # On a d20 a bare `max` fits no order, and would pass for a label.
        if said and (said.end > found.end() or self.rules.die.sides < D20.sides):
            return True
        if found[1] == "x" and _TIMES.match(self.cursor.text, found.end()):
            ambiguities.check_times(self.cursor, found, self.rules.die)
            return True
        if not found[1] and self.rules.die.sides < D20.sides and self.cursor.peek(_BANG_NEXT):
            return False
        return (
            not found[1]
            and self.rules.keeps_one
            and self.standing in OPENING
            and not (self.success or self.failure or self.cursor.peek(_FAILURES_NEXT))
        )

    def read(self, name: str, start: int) -> None:
        """Read the rest of the modifier called `name`, which begins at `start`."""
        if name in _SELECTIONS:
            self._add(_read_selection(self.cursor, name, start), start)
        elif name in _EXPLOSIONS:
            self._read_explosion(name, start)
        elif name in _CLAMPS:
            self._read_clamp(name, start)
        elif name in ("ro", "rr", "ir"):
            self._read_reroll(name, start)
        elif name in ("", "cs", "t"):
            self._read_success(name, start)
        elif name == "f":
            self._read_failure(start)
        else:
            raise ambiguities.disputed_modifier(self.cursor, name, start, self.rules.die)

    def _read_explosion(self, name: str, start: int) -> None:
        cursor = self.cursor
        ambiguities.check_explosion(cursor, name, start)
        if cursor.peek(_AMOUNT) or cursor.peek(NEXT_COMPARISON):
            written = self._read_condition(name, start)
            self._add(Explode(_EXPLOSIONS[name], written.condition), start, written)
        else:
            top = Condition(Comparison.EQUAL, top_face(self.rules.die))
            self._add(Explode(_EXPLOSIONS[name], top), start)

    def _read_clamp(self, name: str, start: int) -> None:
        limit = self.cursor.take(_LIMIT)
        if limit is None:
            raise ambiguities.missing_number(self.cursor, name, start)
        self._add(Clamp(_CLAMPS[name], self.cursor.number(limit, 0)), start)

    def _read_reroll(self, name: str, start: int) -> None:
        cursor = self.cursor
        written = self._read_condition(name, start)
        if name == "ro":
            ambiguities.check_reroll_once(cursor, written, self.rules.die)
        conditions = [written.condition]
        while name != "ro" and (found := cursor.peek(MODIFIER)) and found[1] in ("rr", "ir"):
            cursor.at = found.end()
            conditions.append(self._read_condition(found[1], found.start()).condition)
        self._add(Reroll(tuple(conditions), once=name == "ro"), start, written)

    def _read_success(self, name: str, start: int) -> None:
        cursor = self.cursor
        comparison = None if name else cursor.peek(NEXT_COMPARISON)
        if comparison and (self.success or not cursor.peek(_CONDITION)):
            message = "To test the total here, write vs. Dice are counted once, against a number."
            raise cursor.refusal(message, start, comparison.end(), versus(comparison[1]))
        if name and self.rules.keeps_one and (worked_out := cursor.peek(_WORKED_OUT)):
            message = "Dice are counted against a plain number. To test the total, write vs."
            raise cursor.refusal(message, start, worked_out.end(), versus(worked_out[1]))
        written = self._read_condition(name, start)
        if self.success:
            raise cursor.refusal("These dice are already being counted.", start, cursor.at)
        if comparison and cursor.peek(_MORE_DICE):
            message = "To test the total against another roll, write vs."
            raise cursor.refusal(message, start, comparison.end(), versus(comparison[1]))
        self.success = written

    def _read_failure(self, start: int) -> None:
        bare = self.cursor.peek(_LIMIT)
        written = self._read_condition("f", start)
        if self.failure:
            raise self.cursor.refusal("Failures are already being counted.", start, written.end)
        if bare and written.condition.number > lowest_face(self.rules.die):
            raise ambiguities.face_or_below(self.cursor, written)
        self.failure = written

    def _read_condition(self, name: str, start: int) -> Written:
        found = self.cursor.take(_CONDITION)
        if found is None:
            raise ambiguities.missing_number(self.cursor, name, start)
        comparison = Comparison(found[1]) if found[1] else _IMPLIED.get(name, Comparison.EQUAL)
        condition = Condition(comparison, self.cursor.number(found, 2))
        return Written(name, condition, start, found.end())

    def _add(self, modifier: Modifier, start: int, written: Written | None = None) -> None:
        try:
            self.rules.add(modifier)
        except NotationError as error:
            offers = []
            if written and isinstance(error, NeverAppliesError):
                offers = inclusive(self.cursor, written)
                if written.name in _EXPLOSIONS:
                    offers += ambiguities.explosion_then_test(self.cursor, written)
            raise self.cursor.place(error, start, self.cursor.at, *offers) from None
