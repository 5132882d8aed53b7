"""The calculations of odds, and what is known to be small enough for the event loop."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic, TypeVar

from core import systems
from core.budget import share_of
from core.dice.expression import Expression, Part, Play, Pool, RolledPool
from core.dice.odds import Method, Report
from core.dice.trees import children
from core.parser import mentions
from core.questions import attack, compare
from core.stats import analyze
from core.stats.odds_csv import distribution_csv
from core.stats.report import report
from core.systems import GameOdds

T = TypeVar("T")

# Reading text and finding bounds count no steps. Within these, either takes milliseconds.
_SHORT_TEXT = 160
_FEW_NODES, _FEW_MODIFIERS = 40, 2


def is_short(typed: str, saved: Mapping[str, str] | None = None) -> bool:
    """Counting the saved rolls that it may name."""
    if len(typed) > _SHORT_TEXT or not saved:
        return len(typed) <= _SHORT_TEXT
    named = sum(len(saved[key]) * times for key, times in mentions(typed, saved).items())
    return len(typed) + named <= _SHORT_TEXT


def are_simple(parts: Iterable[Part | Play]) -> bool:
    nodes: list[Expression] = []
    for part in parts:
        if isinstance(part, Part):
            strike = part.strike
            nodes += (strike.roll, strike.critical_damage) if strike else part.expressions
    for node in nodes:
        nodes += children(node)
        if isinstance(node, RolledPool):
            nodes.append(node.like)
        if len(nodes) > _FEW_NODES or (
            isinstance(node, Pool) and len(node.modifiers) > _FEW_MODIFIERS
        ):
            return False
    return True


@dataclass(frozen=True)
class Job(Generic[T]):
    """`work(seconds)` answers within that budget, by estimating if it must.

    It is a `partial` of a module-level function over frozen values, so that it can be pickled and
    so that equal questions have an equal `repr`. If it `is_simple`, the event loop may begin it.
    """

    work: Callable[[float], T]
    is_simple: bool
    worth_keeping: bool = True
    reads_dice: bool = False  # and so needs the games of its place


def odds_job(parts: Sequence[Part]) -> Job[tuple[Report, ...]]:
    return Job(partial(_each, report, _unworded(parts)), are_simple(parts))


def games_job(plays: Sequence[Play]) -> Job[tuple[GameOdds, ...]]:
    return Job(partial(_each, systems.odds, [play.check for play in plays]), is_simple=True)


def csv_job(parts: Sequence[Part], most_bytes: int | None) -> Job[tuple[tuple[Method, bytes], ...]]:
    writing = partial(_csv, None if most_bytes is None else most_bytes // len(parts))
    return Job(partial(_each, writing, _unworded(parts)), are_simple(parts), worth_keeping=False)


def compare_job(parts: Sequence[Part]) -> Job[compare.Contest]:
    return Job(partial(compare.compare, _unworded(parts)), are_simple([*parts] * (len(parts) - 1)))


def strikes_job(parts: Sequence[Part]) -> Job[tuple[attack.AttackOdds | attack.SaveOdds, ...]]:
    parts = tuple(replace(part, comment="", typed="") for part in parts)
    return Job(partial(_each, attack.strike_odds, parts), are_simple(parts))


def _each(answer: Callable[..., T], asked: Sequence[Any], seconds: float) -> tuple[T, ...]:
    return tuple(answer(each, seconds=share_of(seconds, len(asked))) for each in asked)


def _unworded(parts: Sequence[Part]) -> tuple[Part, ...]:
    """Without comments and repeats, which do not change the odds."""
    return tuple(Part(part.expression, part.goal) for part in parts)


def _csv(most_bytes: int | None, part: Part, seconds: float) -> tuple[Method, bytes]:
    statistics = analyze(part.expression, seconds=seconds)
    return statistics.method, distribution_csv(statistics, most_bytes)
