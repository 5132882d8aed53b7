"""Counters: what is typed to change one, the change itself, and taking that back."""

import re
from collections.abc import Container
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from core.dice.expression import Part, Quotient, Request
from core.dice.limits import MAX_TOTAL
from core.dice.trees import constant, written_out
from core.errors import DicestatError, LimitError
from core.game import Place
from core.parser import name_key
from core.play.formulas import Entry, Formula, Gauge
from core.words import say

HP, AC = "hp", "ac"
NO_MAXIMUM = "-"
MOST_AT_ONCE = 20
HARM_OR_HELP = say("Is that damage or healing? Begin with - for damage or + to heal.")

_ONE_AT_A_TIME = say("Each of these changes the {counter} of the next. Roll them one at a time.")
# A number of hit points is halved or quartered. Nobody divides it by more.
_LARGEST_DIVISOR = 4

MINUS = "-\N{MINUS SIGN}\N{EN DASH}"
_WORDS_AFTER = re.compile(r"[\w)]\s+[^\W\d]|[#\[]")
_NAME = r"[^\W\d][^-+−–:=]*?"
_NAME_FIRST = re.compile(
    rf"(?i)(?P<name>{_NAME})(?:\s*[:=]\s*|\s*(?=[-+−–])|\s+(?=[0-9(]|d[0-9%]|(?:max|delete)\Z))"
    r"(?P<amount>.+)"
)
_NAME_LAST = re.compile(rf"(?P<amount>[-+−–]\S+|\S+(?= temp))\s+(?P<name>{_NAME})")
# As in `Floor 2 +1` and `Half-elf plot 0/4`.
_LONG_NAME = re.compile(
    r"(?P<name>[^\W\d](?:[\w' ]|(?<=[^\W\d])-(?=[^\W\d]{2}))*?) "
    r"(?P<amount>[-+−–].*|[0-9]+(?: ?/ ?(?:[0-9]+|-))?|max|delete)"
)
_BETWEEN = re.compile(r"[;\n]|,(?![0-9]|[^()]*\))")
# Changes with no comma between them. After a bare number, the next word may be part of the name.
_RUN_TOGETHER = re.compile(
    r"([-+−–/] ?[0-9d]*[0-9]|[0-9](?= temp))\s+(?=(?!d[0-9])[^\W\d]\w*\s*[-+−–:= ]\s*[0-9])"
)
_TEMP = r"(?:temp(?:orary)?(?:[ _]?hp| hit points)?|thp)"
_TEMPORARY = re.compile(rf"{_TEMP}|hp[ _]temp")
_TEMPORARY_LAST = re.compile(rf"(?i)hp (\S+) {_TEMP}")
_UNBOUNDED = re.compile(rf"([0-9]{{1,15}})\s*/\s*{NO_MAXIMUM}")


class Act(StrEnum):
    LOWER = "lower"
    RAISE = "raise"
    SET = "set"
    DEFINE = "define"  # sets the maximum too, and makes the counter if there is none
    TEMPORARY = "temporary"
    FILL = "fill"
    REST = "rest"
    DELETE = "delete"


class Adjustment(NamedTuple):
    """Of the counter called `name`. An `amount` is never below 0."""

    name: str
    act: Act
    amount: int = 0
    most: int | None = None

    @classmethod
    def by(cls, name: str, change: int) -> "Adjustment":
        return cls(name, Act.RAISE if change > 0 else Act.LOWER, abs(change))

    @property
    def key(self) -> str:
        return name_key(self.name)


class Wish(NamedTuple):
    """An adjustment whose amount has still to be rolled."""

    name: str
    act: Act
    dice: str = "0"


def read_wishes(typed: str, counters: Container[str] = ()) -> list[Wish]:
    wishes = []
    pieces = _BETWEEN.split(_RUN_TOGETHER.sub(r"\1;", typed))
    for piece in filter(None, (" ".join(each.split()) for each in pieces)):
        piece = f"temp {last[1]}" if (last := _TEMPORARY_LAST.fullmatch(piece)) else piece
        found = next(
            filter(None, (it.fullmatch(piece) for it in (_LONG_NAME, _NAME_FIRST, _NAME_LAST))),
            None,
        )
        if found is None:
            raise DicestatError(say("Give a counter and its change: hp -2d6, hp 20 or temp 5."))
        wish, key = read_wish(found["name"], found["amount"]), name_key(found["name"])
        if _TEMPORARY.fullmatch(key) and key not in counters:
            if wish.act not in (Act.SET, Act.RAISE):
                raise DicestatError(say("Damage takes temporary points first. temp 0 ends them."))
            wish = Wish(HP, Act.TEMPORARY, wish.dice)
        wishes.append(wish)
    if not 0 < len(wishes) <= MOST_AT_ONCE:
        raise LimitError(say("Give 1 to {most} changes at a time.", most=MOST_AT_ONCE))
    return wishes


def read_wish(name: str, typed: str) -> Wish:
    typed = typed.strip()
    if act := {"max": Act.FILL, "delete": Act.DELETE}.get(typed.lower()):
        return Wish(name, act)
    if unbounded := _UNBOUNDED.fullmatch(typed):
        return Wish(name, Act.DEFINE, unbounded[1])
    act, dice = read_sign(typed)
    if act is None and "/" in typed and _WORDS_AFTER.search(typed):
        raise DicestatError(say("Give only the numbers here. A rest is named with /character set."))
    if act is None and _WORDS_AFTER.search(typed):
        raise DicestatError(HARM_OR_HELP + " " + say("A number alone sets the counter."))
    return Wish(name, act or Act.SET, dice)


def read_sign(typed: str) -> tuple[Act | None, str]:
    """The sign is for all that follows it, so that `-2d6+3` is damage of 2d6+3."""
    sign, dice = typed.strip()[:1], typed.strip()[1:].strip()
    if sign == "+":
        return Act.RAISE, dice
    if not sign or sign not in MINUS:
        return None, typed.strip()
    sum_ = dice.partition("#")[0].strip()
    if any(sign in sum_ for sign in MINUS) and not (sum_.startswith("(") and sum_.endswith(")")):
        raise DicestatError(
            say("That second minus could mean more damage or less. Write -(2d6+3) or -(2d6-3).")
        )
    return Act.LOWER, dice


def out_of(part: Part, act: Act) -> tuple[Part, int | None]:
    """`25/40` is 25 out of 40, and `-14/2` is half the damage. What may be either is refused."""
    is_set = act is Act.SET
    if is_set and isinstance(whole := part.expression, Quotient):
        present, most = constant(whole.dividend), constant(whole.divisor)
        if present is not None and most is not None and 0 <= present <= most:
            return replace(part, expression=whole.dividend), most
    for node in written_out(part.expression):
        if isinstance(node, Quotient) and (most := constant(node.divisor)) is not None:
            present = constant(node.dividend)
            is_large = most > _LARGEST_DIVISOR and (is_set or present is not None)
            if is_large or (is_set and present is not None and present < 2 * most):
                raise DicestatError(
                    say(
                        "This would be a division. A maximum follows a number that is no larger, "
                        "and has no sign, as in 25/40."
                    )
                )
    return part, None


def counter(name: str, now: int, most: int | None) -> Entry:
    return Entry(name, Formula(NO_MAXIMUM if most is None else str(most)), True, Gauge(now, most))


def adjusted(entry: Entry | None, adjustment: Adjustment) -> Entry | None:
    """`entry` is a counter, unless the adjustment defines one."""
    name, act, amount, most = adjustment
    if act is Act.DEFINE:
        return _defined(entry, counter(name, amount, most))
    assert entry is not None
    assert entry.gauge is not None
    gauge, now, temporary = entry.gauge, entry.gauge.now, entry.gauge.temporary
    match act:
        case Act.DELETE:
            return None
        case Act.LOWER:
            now, temporary = now - max(amount - temporary, 0), temporary - amount
        case Act.RAISE:
            now += amount
        case Act.SET:
            now = amount
        case Act.TEMPORARY:
            temporary = amount and max(temporary, amount)
        case Act.REST if gauge.clears:
            now, temporary = 0, 0
        case Act.FILL | Act.REST:
            if gauge.most is None:
                raise DicestatError(say("{counter} has no maximum.", counter=entry.name))
            now, temporary = gauge.most, temporary * (act is Act.FILL)
    return entry._replace(gauge=held(gauge._replace(now=now, temporary=temporary)))


def _defined(old: Entry | None, new: Entry) -> Entry:
    if old and not old.is_value:
        raise DicestatError(say("A saved roll has the name {name} already.", name=old.name))
    if not (old and old.gauge and new.gauge):
        return new
    gauge = old.gauge._replace(now=new.gauge.now, most=new.gauge.most)
    if old.formula.values and gauge.most != old.gauge.most:
        sentence = say("The maximum of {name} follows other values. Change it with /character set.")
        raise DicestatError(sentence.format(name=old.name))
    return old._replace(formula=old.formula if old.formula.values else new.formula, gauge=gauge)


def shifted(entry: Entry | None, was: Entry | None, instead: Entry | None) -> Entry | None:
    """The entry, had it once been `instead` where it `was`. What came between counts as a sum."""
    if entry == was or was == instead:
        return instead if entry == was else entry
    if not (entry and entry.gauge and was and was.gauge):
        return entry
    if not (instead and instead.gauge):
        raise changed_since(entry.name)
    gauge, old, new = entry.gauge, was.gauge, instead.gauge
    if new.most != old.most == gauge.most:
        entry, gauge = entry._replace(formula=instead.formula), gauge._replace(most=new.most)
    now, temporary = gauge.now + new.now - old.now, gauge.temporary + new.temporary - old.temporary
    return entry._replace(gauge=held(gauge._replace(now=now, temporary=temporary)))


def changed_since(name: str) -> DicestatError:
    return DicestatError(say("{counter} has been changed since it was made.", counter=name))


def held(gauge: Gauge) -> Gauge:
    most = MAX_TOTAL if gauge.most is None else gauge.most
    return gauge._replace(now=min(max(gauge.now, 0), most), temporary=max(gauge.temporary, 0))


def check_none_waits(request: Request) -> None:
    """All are rolled at once, so a second Sanity roll would be against the Sanity of the first."""
    changed = set[tuple[str, bool]]()
    for check in (play.check for play in request.plays for _ in range(min(play.repeats, 2))):
        tested = (it.name for it in check.options if it.is_required or it.place is Place.MAIN)
        for name in (it for it in tested if it in check.from_sheet and (it, False) in changed):
            raise DicestatError(_ONE_AT_A_TIME.format(counter=name))
        changed.update(check.counters)


def rests(entries: dict[str, Entry], rest: str) -> dict[Adjustment, bool]:
    """Each with whether it would change anything. A long rest does all that a short one does."""
    taken = {rest, "short"} if rest == "long" else {rest}
    resting = (each for each in entries.values() if each.gauge and each.gauge.rest in taken)
    pairs = ((each, Adjustment(each.name, Act.REST)) for each in resting)
    return {restoring: adjusted(each, restoring) != each for each, restoring in pairs}
