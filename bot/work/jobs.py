"""The calculations that can be sent to a worker, each with its expected cost."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

from core import attack, compare
from core.expression import Part, Request
from core.odds import Method, Report
from core.stats import DEFAULT_SECONDS, analyze, expected_seconds
from core.stats.odds_csv import distribution_csv
from core.stats.prices import share_of
from core.stats.report import report
from core.tables import Table, read_table

T = TypeVar("T")

# Running a job this cheap in place costs less than sending it away would.
INSTANT_SECONDS = 0.003

# Writing a total's row takes several times as long as counting its ways.
_CSV_FACTOR = 8
_SECONDS_A_BYTE = 1e-6


@dataclass(frozen=True)
class Job(Generic[T]):
    """`work(seconds)` answers within that budget, by estimating if it must.

    It is a `partial` of a module-level function over frozen values, so that it can be pickled
    and so that equal questions have an equal `repr`.
    """

    work: Callable[[float], T]
    expected_seconds: float
    worth_keeping: bool = True


def odds_job(request: Request) -> Job[tuple[Report, ...]]:
    parts = _unworded(request.parts)
    return Job(partial(_reports, parts), _seconds_for(parts))


def csv_job(request: Request, most_bytes: int | None) -> Job[list[tuple[Method, bytes]]]:
    parts = tuple(Part(part.expression) for part in request.parts)
    return Job(
        partial(_csv_files, parts, most_bytes),
        _CSV_FACTOR * _seconds_for(parts),
        worth_keeping=False,
    )


def compare_job(parts: Sequence[Part]) -> Job[compare.Contest]:
    parts = _unworded(parts)
    return Job(partial(compare.compare, parts), compare.expected_seconds(parts))


def attack_job(round_: attack.Attack) -> Job[attack.AttackOdds]:
    return Job(partial(attack.attack_odds, round_), attack.expected_seconds(round_))


def table_job(source: bytes | str, dice: str | None, scale: bool) -> Job[Table]:
    """Never instant, because even a short table may name dice whose odds take time."""
    expected = INSTANT_SECONDS + len(source) * _SECONDS_A_BYTE
    return Job(partial(_table, source, dice, scale), expected, worth_keeping=False)


def _unworded(parts: Sequence[Part]) -> tuple[Part, ...]:
    """Without comments and repeats, which do not change the odds."""
    return tuple(Part(part.expression, part.goal) for part in parts)


def _seconds_for(parts: Sequence[Part]) -> float:
    return sum(expected_seconds(part, seconds=DEFAULT_SECONDS / len(parts)) for part in parts)


def _reports(parts: Sequence[Part], seconds: float) -> tuple[Report, ...]:
    return tuple(report(part, seconds=share_of(seconds, len(parts))) for part in parts)


def _csv_files(
    parts: Sequence[Part], most_bytes: int | None, seconds: float
) -> list[tuple[Method, bytes]]:
    room = None if most_bytes is None else most_bytes // len(parts)
    each = (analyze(part, seconds=share_of(seconds, len(parts))) for part in parts)
    return [(statistics.method, distribution_csv(statistics, room)) for statistics in each]


def _table(source: bytes | str, dice: str | None, scale: bool, seconds: float) -> Table:
    return read_table(source, dice=dice, scale=scale)
