"""Sweeps: the odds of a roll for each value of one or two ranges, as in `1d20+[0..10] vs 15`.

Each cell is parsed by itself, with its values in the places of the ranges, so every rule holds for
every cell.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise, product
from math import prod
from time import monotonic
from typing import Any, NamedTuple, TypeAlias

from core import systems
from core.budget import DEFAULT_SECONDS, expect, share_of
from core.dice.expression import Bands, Expression, Negation, Part, Play, Sum
from core.dice.odds import Method
from core.dice.strikes import lacks_armour_class
from core.dice.trees import constant, sum_of
from core.errors import DicestatError, LimitError, NotationError, PlatonicError
from core.game import Game
from core.parser import parse
from core.parser.ranges import Range, ranges_in
from core.stats import Statistics, analyze
from core.stats.report import digest
from core.stats.statistics import successes
from core.words import say

MAX_RANGES, MAX_VALUES, MAX_CELLS = 2, 40, 400

# The values of the ranges, in the order in which they were typed.
At: TypeAlias = tuple[int, ...]


class Cell(NamedTuple):
    """`outcomes` run from worst to best. Against a target, there is only the `chance`."""

    part: Part | Play
    method: Method
    chance_margin: float
    chance: Fraction | None = None
    outcomes: tuple[Fraction, ...] = ()
    mean: Fraction | None = None
    middle_90: tuple[int, int] | None = None
    mean_margin: float = 0.0


class Sweep(NamedTuple):
    """`gaps` has the reason for each place that has no cell."""

    text: str
    ranges: tuple[Range, ...]
    cells: Mapping[At, Cell]
    gaps: Mapping[At, str]

    @property
    def places(self) -> list[At]:
        return list(product(*(each.values for each in self.ranges)))

    @property
    def method(self) -> Method:
        return max((cell.method for cell in self.cells.values()), key=lambda each: each.roughness)


def naming(ranges: Sequence[Range], at: At) -> str:
    return ", ".join(f"{each} = {value}" for each, value in zip(ranges, at, strict=True))


def sweep(
    text: str,
    seconds: float = DEFAULT_SECONDS,
    *,
    platonic: bool = False,
    saved: Mapping[str, str] | None = None,
) -> Sweep:
    """All the cells share `seconds`."""
    ranges, began = _checked_ranges(text), monotonic()

    def seconds_left() -> float:
        expect()
        left = seconds - (monotonic() - began)
        # Even an estimate has a least cost, and hundreds of them can be too much.
        if left < -(seconds / 4 + 1.5):
            raise LimitError(say("That sweep is too much work. Use shorter ranges, or fewer dice."))
        return left

    asking: dict[Expression | Game[Any], dict[At, Part | Play]] = defaultdict(dict)
    refused: dict[At, DicestatError] = {}
    for at in product(*(each.values for each in ranges)):
        seconds_left()
        try:
            part = _read_cell(text, at, platonic, saved)
        except DicestatError as error:
            if not _is_gap(error, at):
                raise _at_fault(error, ranges, at) from None
            refused[at] = error
        else:
            asking[part.check if isinstance(part, Play) else _split(part)[0]][at] = part
    if not asking:
        at = min(refused, key=lambda at: 0 in at)
        raise _at_fault(refused[at], ranges, at)
    _require_one_question([part for parts in asking.values() for part in parts.values()])

    cells: dict[At, Cell] = {}
    for done, (question, parts) in enumerate(asking.items()):
        # What one question leaves unused goes to the later ones, which tend to be larger.
        share = share_of(seconds_left(), len(asking) - done)
        if isinstance(question, Game):
            odds = systems.odds(question, share)
            cells |= {at: _game_cell(part, odds) for at, part in parts.items()}
        else:
            cells |= _dice_cells(parts, analyze(question, seconds=share), seconds_left)
    gaps = {at: error.message for at, error in refused.items()}
    return Sweep(text, ranges, dict(sorted(cells.items())), gaps)


def last_cell(
    text: str, *, platonic: bool = False, saved: Mapping[str, str] | None = None
) -> Part | Play:
    """A quick trial of a sweep, at its highest values."""
    ranges = _checked_ranges(text)
    at = tuple(each.values[-1] for each in ranges)
    try:
        return _read_cell(text, at, platonic, saved)
    except DicestatError as error:
        raise _at_fault(error, ranges, at) from None


def _checked_ranges(text: str) -> tuple[Range, ...]:
    ranges = ranges_in(text)
    for number, (values, start, end) in enumerate(ranges, 1):
        cells = prod(len(each.values) for each in ranges[:number])
        offers: tuple[str, ...] = ()
        if number > MAX_RANGES or len(values) > MAX_VALUES or cells > MAX_CELLS:
            message = say(
                "A sweep has up to {ranges} ranges of up to {values} values, and {cells} cells."
            ).format(ranges=MAX_RANGES, values=MAX_VALUES, cells=MAX_CELLS)
        elif not values:
            message = say("A range goes from its lower end to its higher.")
            offers = (f"{text[: start + 1]}{values.stop - 1}..{values.start}{text[end - 1 :]}",)
        else:
            continue
        raise LimitError(message, text=text, span=(start, end), offers=offers, has_example=True)
    return ranges


def _read_cell(text: str, at: At, platonic: bool, saved: Mapping[str, str] | None) -> Part | Play:
    part, *others = parse(text, platonic=platonic, saved=saved, values=at, is_amount=True).parts
    if others:
        raise NotationError(say("A sweep takes one roll, not several."), has_example=True)
    if lacks_armour_class(part):
        raise NotationError(say("To sweep an attack, give it an AC, such as vs [10..20]."))
    return part


def _is_gap(error: DicestatError, at: At) -> bool:
    """A value that makes no sense leaves a gap. One that breaks a limit or a rule is refused."""
    return isinstance(error, NotationError) or (0 in at and not isinstance(error, PlatonicError))


def _at_fault(error: DicestatError, ranges: Sequence[Range], at: At) -> DicestatError:
    error.message = say("With {values}: {fault}", values=naming(ranges, at), fault=error.message)
    error.args = (error.message,)
    return error


def _require_one_question(parts: Sequence[Part | Play]) -> None:
    if len({isinstance(part, Part) and part.goal is None for part in parts}) > 1:
        message = say(
            "This tests the total of one die, but counts the successes of more. "
            "Write vs to test in every cell, or cs to count, as in [1..5]d10cs>=8."
        )
        raise NotationError(message, has_example=True)


def _terms(node: Expression) -> Iterator[Expression]:
    match node:
        case Sum(terms):
            for term in terms:
                yield from _terms(term)
        case Negation(operand):
            yield from map(Negation, _terms(operand))
        case _:
            yield node


def _split(part: Part) -> tuple[Expression, int]:
    """The dice and the constant that add up to the total, or to its lead over a target."""
    whole = (
        Sum((part.expression, Negation(part.target.against))) if part.target else part.expression
    )
    terms = list(_terms(whole))
    dice = sum_of(term for term in terms if constant(term) is None)
    return dice, sum(constant(term) or 0 for term in terms)


def _dice_cells(
    parts: Mapping[At, Part | Play], dice: Statistics, pause: Callable[[], object]
) -> dict[At, Cell]:
    """From the one distribution that they share."""

    def chance(low: int | None, high: int | None, added: int) -> Fraction:
        return dice.chance_between(*(None if end is None else end - added for end in (low, high)))

    cells, middle = {}, None
    for at, part in parts.items():
        assert isinstance(part, Part)
        pause()
        added, cell = _split(part)[1], Cell(part, dice.method, dice.chance_margin)
        if part.target:
            cells[at] = cell._replace(chance=chance(*successes(part.target.comparison, 0), added))
        elif isinstance(part.goal, Bands):
            edges = pairwise([None, *part.goal.thresholds, None])
            bands = (chance(low, None if up is None else up - 1, added) for low, up in edges)
            cells[at] = cell._replace(outcomes=tuple(bands))
        else:
            middle = middle or digest(dice).middle_90
            cells[at] = cell._replace(
                mean=dice.mean + added,
                middle_90=(middle[0] + added, middle[1] + added),
                mean_margin=dice.mean_margin,
            )
    return cells


def _game_cell(part: Part | Play, odds: systems.GameOdds) -> Cell:
    cell = Cell(part, odds.method, odds.margin, odds.success, tuple(odds.outcomes.values()))
    if not odds.has_a_mean:
        return cell
    running = list(zip(odds.scores, accumulate(odds.scores.values()), strict=True))
    low, high = (next(score for score, up_to in running if up_to * 20 >= n) for n in (1, 19))
    return cell._replace(mean=odds.mean_score, middle_90=(low, high))
