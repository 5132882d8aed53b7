"""Draws from a table, rolls the dice in the entries and follows their links.

One budget covers the whole drawing, so it ends soon whatever the tables hold.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, islice
from typing import TypeAlias

from core.errors import DicestatError, LimitError, PlatonicError
from core.expression import Die, Part, only_part, pools
from core.parser import parse
from core.parser.size import DiceAllowance
from core.randomizers import Randomizer, SystemRandomizer
from core.roller import roll_once, rolling_seconds
from core.tables.errors import TableError, quoted, some_of
from core.tables.spans import Span, merged
from core.tables.table import LINK, Entry, Odds, Source, Table, name_key, source_of
from core.tables.table_dice import MENTION, by_digits, is_plain
from core.tables.weighted_choice import Roller

MAX_DRAWS = 100
MAX_MODIFIER = 1_000_000
# For a whole drawing. A step is a draw from a linked table, or dice inside an entry.
MAX_STEPS = 1_000
MAX_LINK_DEPTH = 20
MAX_DRAWN_CHARACTERS = 100_000
# Of different dice in one drawing. Intricate dice are slow to read.
MAX_DICE_CHARACTERS = 5_000

_ACTIVE = re.compile(
    rf"{LINK.pattern}|\[\[(?P<inline>(?:[^\[\]]|\[[^\[\]]{{0,50}}+\]){{1,200}}+)\]\]"
    rf"|{MENTION.pattern}",
    re.IGNORECASE,
)
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3})")
Lookup: TypeAlias = Callable[[str], Source | None]
# Told the seconds that each step may take, before it is taken. It may raise, to stop the drawing.
Expect: TypeAlias = Callable[[float], None]
_SECONDS_TO_READ_A_CHARACTER = 3e-5


@dataclass(frozen=True, slots=True)
class Result:
    """What dice in an entry came to."""

    text: str


Piece: TypeAlias = str | Result


@dataclass(frozen=True, slots=True)
class Draw:
    """`total` is the roll of the table's dice with the modifier, or None for weights."""

    entry: Entry
    total: int | None
    pieces: tuple[Piece, ...]

    @property
    def text(self) -> str:
        return "".join(piece if isinstance(piece, str) else piece.text for piece in self.pieces)


@dataclass(frozen=True, slots=True)
class Drawing:
    """`rolled` is each kind of die that was rolled inside an entry."""

    draws: tuple[Draw, ...]
    notes: tuple[str, ...]
    dice: str | None
    rolled: tuple[Die, ...] = ()


def draw(
    table: Table,
    *,
    count: int = 1,
    unique: bool = False,
    modifier: int = 0,
    platonic: bool = False,
    randomizer: Randomizer | None = None,
    expect: Expect | None = None,
) -> Drawing:
    """Draw from a table on its own, whose links lead nowhere."""
    drawer = Drawer(lambda name: None, platonic, randomizer, expect)
    return drawer.draw(source_of(table), count=count, unique=unique, modifier=modifier)


class Drawer:
    """Makes one drawing. `lookup` finds a linked table by its name."""

    def __init__(
        self,
        lookup: Lookup,
        platonic: bool,
        randomizer: Randomizer | None,
        expect: Expect | None = None,
    ) -> None:
        self._expect = expect or (lambda seconds: None)
        self._lookup = lookup
        self._platonic = platonic
        self._randomizer = SystemRandomizer() if randomizer is None else randomizer
        self._linked: dict[str, Iterator[tuple[Entry, int]] | None] = {}
        self._left_alone: dict[str, list[str]] = {}
        self._dice = DiceAllowance()
        self._parts: dict[str, Part] = {}
        self._rolled: dict[Die, None] = {}
        self._dice_characters = 0
        self._steps = 0
        self._characters = 0

    def draw(self, source: Source, *, count: int, unique: bool, modifier: int) -> Drawing:
        _check_request(source, count, modifier)
        stream = _picks(source, self._randomizer, modifier=modifier, unique=unique)
        picked = []
        for pick in islice(stream, count):
            self._expect(0)
            picked.append(pick)
        if not picked:
            raise TableError(f"With a modifier of {modifier:+}, every roll lands in a gap.")
        if len(picked) < count:
            raise TableError(
                f"{count} draws without repeats are too many: only {len(picked)} can come up."
            )
        draws = tuple(
            Draw(entry, total if source.dice else None, _joined(self._expand(entry.text, ())))
            for entry, total in picked
        )
        notes = [f"{why}: {some_of(texts)}." for why, texts in self._left_alone.items()]
        if source.dice:
            notes += _strays(picked)
        return Drawing(draws, tuple(notes), source.dice, tuple(self._rolled))

    def _expand(self, text: str, path: tuple[str, ...]) -> Iterator[Piece]:
        self._characters += len(text)
        if self._characters > MAX_DRAWN_CHARACTERS:
            raise LimitError(f"These draws come to more than {MAX_DRAWN_CHARACTERS:,} characters.")
        at = 0
        for found in _ACTIVE.finditer(text):
            yield text[at : found.start()]
            at = found.end()
            if found["name"]:
                yield from self._follow(found["name"].strip(), path)
            elif found["inline"]:
                yield self._roll(found["inline"]) or found[0]
            elif found["dice"] and (result := self._roll(_THOUSANDS.sub("", found[0]))):
                yield from (f"{found[0]} (", result, ")")
            else:
                yield found[0]
        yield text[at:]

    def _follow(self, name: str, path: tuple[str, ...]) -> Iterator[Piece]:
        self._step()
        key = name_key(name)
        if key in path:
            raise TableError(f"The table {quoted(name)} leads back to itself.")
        if len(path) == MAX_LINK_DEPTH:
            raise LimitError(f"These tables link more than {MAX_LINK_DEPTH} deep.")
        if key not in self._linked:
            source = self._lookup(name)
            self._linked[key] = _picks(source, self._randomizer) if source else None
        if stream := self._linked[key]:
            entry, _ = next(stream)
            yield from self._expand(entry.text, (*path, key))
        else:
            self._leave("Not drawn from, because there is no such table here", name)
            yield name

    def _roll(self, dice: str) -> Result | None:
        self._step()
        try:
            part = self._read(dice)
        except PlatonicError:
            self._leave("Left unrolled under the Platonic rule", dice)
            return None
        except DicestatError:
            part = None
        if self._dice_characters > MAX_DICE_CHARACTERS:
            raise LimitError(
                f"The dice in these draws come to more than {MAX_DICE_CHARACTERS:,} characters."
            )
        if part is None or not is_plain(part):
            self._leave("Left as written, because it is not one roll within the limits", dice)
            return None
        self._dice.spend(part.expression)
        self._expect(rolling_seconds([part]))
        self._rolled |= dict.fromkeys(pool.die for pool in pools(part.expression))
        return Result(str(roll_once(part, self._randomizer).total))

    def _read(self, dice: str) -> Part:
        if dice not in self._parts:
            self._dice_characters += len(dice)
            self._expect(len(dice) * _SECONDS_TO_READ_A_CHARACTER)
            self._parts[dice] = only_part(parse(by_digits(dice) or dice, platonic=self._platonic))
        return self._parts[dice]

    def _step(self) -> None:
        self._expect(0)
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise LimitError(
                f"These draws multiply too far: the limit is {MAX_STEPS:,} rolls and "
                "linked draws in all."
            )

    def _leave(self, why: str, text: str) -> None:
        texts = self._left_alone.setdefault(why, [])
        if quoted(text) not in texts:
            texts.append(quoted(text))


def _check_request(source: Source, count: int, modifier: int) -> None:
    if not 1 <= count <= MAX_DRAWS:
        raise LimitError(f"The number of draws must be from 1 to {MAX_DRAWS}.")
    if abs(modifier) > MAX_MODIFIER:
        raise LimitError(f"A modifier must be within ±{MAX_MODIFIER:,}.")
    if modifier and source.dice is None:
        raise TableError("This table has weights and no ranges, so there is no roll to modify.")


def _strays(picked: list[tuple[Entry, int]]) -> list[str]:
    """Says what was done with totals that are past an end of the table, or skipped by its dice."""
    strays: dict[str, set[int]] = {}
    for entry, total in picked:
        if not any(span.low <= total <= span.high for span in entry.spans):
            used = "lowest entry" if total < entry.spans[0].low else "nearest lower entry"
            strays.setdefault(used, set()).add(total)
    return [
        f"There is no range for {some_of([str(n) for n in sorted(totals)])}, "
        f"so the {used} was used."
        for used, totals in strays.items()
    ]


def _joined(pieces: Iterable[Piece]) -> tuple[Piece, ...]:
    """With neighbouring strings made one, and empty ones left out."""
    joined: list[Piece] = []
    for is_text, run in groupby(filter(None, pieces), key=lambda piece: isinstance(piece, str)):
        alike = list(run)
        joined += ["".join(map(str, alike))] if is_text else alike
    return tuple(joined)


class _Remaining:
    """The distribution of a modified roll, given that it avoids some totals."""

    def __init__(self, odds: Odds, modifier: int) -> None:
        self.tickets = odds.tickets
        self._odds = odds
        self._modifier = modifier
        self._withdrawn: tuple[Span, ...] = ()

    def avoid(self, totals: Iterable[Span]) -> None:
        below, modifier = self._odds.tickets_below, self._modifier
        runs = [Span(below(low - modifier), below(high + 1 - modifier) - 1) for low, high in totals]
        self._withdrawn = merged([*self._withdrawn, *(run for run in runs if run.low <= run.high)])
        self.tickets = self._odds.tickets - sum(high + 1 - low for low, high in self._withdrawn)

    def item_at(self, ticket: int, /) -> int:
        for low, high in self._withdrawn:
            if ticket < low:
                break
            ticket += high + 1 - low
        return self._odds.item_at(ticket) + self._modifier


def _picks(
    source: Source, randomizer: Randomizer, *, modifier: int = 0, unique: bool = False
) -> Iterator[tuple[Entry, int]]:
    """Each entry with the total that led to it, for as long as any can come up.

    Gaps, and entries already drawn, lose their tickets beforehand. That gives the same chances as
    rolling again, with one call on the randomizer however little of the table is left.
    """
    remaining = _Remaining(source.odds, modifier)
    remaining.avoid(source.gaps)
    roller = Roller(remaining, randomizer)
    while remaining.tickets:
        total = roller.roll()
        entry, reach = source.find(total)
        yield entry, total
        if unique:
            remaining.avoid(reach)
