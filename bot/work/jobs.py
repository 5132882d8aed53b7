"""The calculations of odds, and what is known to be small enough for the event loop."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic, TypeVar

from core import systems
from core.budget import expect
from core.dice.expression import Expression, Part, Play, Pool, RolledPool, children
from core.game import Game
from core.odds import Method, Report
from core.parser import name_key
from core.questions import attack, compare
from core.stats import DEFAULT_SECONDS, analyze, expected_seconds
from core.stats.odds_csv import distribution_csv
from core.stats.prices import share_of
from core.stats.report import report
from core.systems import GameOdds

T = TypeVar("T")

# Writing a total's row takes several times as long as counting its ways.
_CSV_FACTOR = 8
# Within these, the worst of 5,000 generated rolls takes 30 ms to read or to price, and most take
# under 1 ms. Pricing grows fastest with the modifiers of one pool.
_SHORT_TEXT = 160
_FEW_NODES, _FEW_MODIFIERS = 40, 2
_FEW_STRIKES = 10


def is_short(typed: str, saved: Mapping[str, str] | None = None) -> bool:
    """Counting the saved rolls that it may name."""
    if len(typed) > _SHORT_TEXT or not saved:
        return len(typed) <= _SHORT_TEXT
    text = name_key(typed)
    named = sum(len(dice) * text.count(key) for key, dice in saved.items() if key in text)
    return len(typed) + named <= _SHORT_TEXT


def are_simple(parts: Iterable[Part | Play]) -> bool:
    nodes: list[Expression] = [
        node for part in parts if isinstance(part, Part) for node in part.expressions
    ]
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
    so that equal questions have an equal `repr`. Only if the job `is_simple` is `price` cheap.
    """

    work: Callable[[float], T]
    price: Callable[[], float]
    is_simple: bool
    worth_keeping: bool = True

    def priced(self) -> T:
        """The price comes first, because one long multiplication cannot be interrupted."""
        expect(self.price())
        return self.work(DEFAULT_SECONDS)

    def with_price(self, seconds: float) -> tuple[float, T]:
        return self.price() if seconds < DEFAULT_SECONDS else 0.0, self.work(seconds)


def odds_job(parts: Sequence[Part]) -> Job[tuple[Report, ...]]:
    parts = _unworded(parts)
    return Job(partial(_reports, parts), partial(_price, parts), are_simple(parts))


def games_job(plays: Sequence[Play]) -> Job[list[GameOdds]]:
    """It has no price: the fold says what each die will cost as it comes to it."""
    return Job(partial(_game_odds, [play.check for play in plays]), float, is_simple=True)


def csv_job(parts: Sequence[Part], most_bytes: int | None) -> Job[list[tuple[Method, bytes]]]:
    parts = tuple(Part(part.expression) for part in parts)
    work, price = partial(_csv_files, parts, most_bytes), partial(_price, parts, _CSV_FACTOR)
    return Job(work, price, are_simple(parts), worth_keeping=False)


def compare_job(parts: Sequence[Part]) -> Job[compare.Contest]:
    parts = _unworded(parts)
    price = partial(compare.expected_seconds, parts)
    return Job(partial(compare.compare, parts), price, are_simple(parts * (len(parts) - 1)))


def attack_job(round_: attack.Attack) -> Job[attack.AttackOdds]:
    parts = [Part(round_.bonus), *[Part(round_.critical_damage)] * (round_.attacks + 1)]
    price = partial(attack.expected_seconds, round_)
    return Job(partial(attack.attack_odds, round_), price, are_simple(parts))


def strikes_job(parts: Sequence[Part]) -> Job[list[attack.AttackOdds | attack.SaveOdds]]:
    parts = tuple(replace(part, comment="", typed="") for part in parts)
    is_simple = are_simple(parts) and sum(part.repeats for part in parts) <= _FEW_STRIKES
    return Job(partial(_strike_odds, parts), partial(_strikes_price, parts), is_simple)


def _strike_odds(
    parts: Sequence[Part], seconds: float
) -> list[attack.AttackOdds | attack.SaveOdds]:
    return [attack.strike_odds(part, share_of(seconds, len(parts))) for part in parts]


def _strikes_price(parts: Sequence[Part]) -> float:
    return sum(map(attack.strike_seconds, parts))


def _unworded(parts: Sequence[Part]) -> tuple[Part, ...]:
    """Without comments and repeats, which do not change the odds."""
    return tuple(Part(part.expression, part.goal) for part in parts)


def _price(parts: Sequence[Part], factor: int = 1) -> float:
    share = DEFAULT_SECONDS / max(len(parts), 1)
    return factor * sum(expected_seconds(part, seconds=share) for part in parts)


def _reports(parts: Sequence[Part], seconds: float) -> tuple[Report, ...]:
    return tuple(report(part, seconds=share_of(seconds, len(parts))) for part in parts)


def _game_odds(checks: Sequence[Game[Any]], seconds: float) -> list[GameOdds]:
    return [systems.odds(check, share_of(seconds, len(checks)), expect) for check in checks]


def _csv_files(
    parts: Sequence[Part], most_bytes: int | None, seconds: float
) -> list[tuple[Method, bytes]]:
    room = None if most_bytes is None else most_bytes // len(parts)
    each = (analyze(part, seconds=share_of(seconds, len(parts))) for part in parts)
    return [(statistics.method, distribution_csv(statistics, room)) for statistics in each]
