"""A distribution as CSV, with decimal chances that are 0 or 1 only where they truly are."""

from collections.abc import Iterator
from itertools import islice
from math import floor, log10

from core.budget import spend
from core.stats.convolution import adding_steps
from core.stats.statistics import Statistics

_RUN_COLUMNS = "from,to"
_STEPS_A_ROW = 60
_ALMOST_ONE = 0.999999999999
_SMALLEST_FLOAT = 1e-300


def distribution_csv(statistics: Statistics, most_bytes: int | None = None) -> bytes:
    """A row for each total. Where that would pass `most_bytes`, a row for each run of totals."""
    totals, run = statistics.distribution, 1
    spend(len(totals) * (_STEPS_A_ROW + 20 * adding_steps(totals.bits)))
    while (table := _within(_lines(statistics, run), most_bytes)) is None:
        run *= 2 if run > 1 else max(2, len(totals) * 70 // (most_bytes or 1))
    return table


def is_grouped(table: bytes) -> bool:
    return table.startswith(_RUN_COLUMNS.encode())


def _within(lines: Iterator[str], most_bytes: int | None) -> bytes | None:
    table = bytearray()
    for line in lines:
        table += f"{line}\r\n".encode()
        if most_bytes is not None and len(table) > most_bytes:
            return None
    return bytes(table)


def _lines(statistics: Statistics, run: int) -> Iterator[str]:
    distribution = statistics.distribution
    outcomes, entries, below = distribution.outcomes, iter(distribution), 0
    # The last row of an estimate or of a cut tail is not the end of what can happen.
    whole = 1 if distribution.totals[-1] == statistics.maximum else _ALMOST_ONE
    first = 1 if distribution.totals[0] == statistics.minimum else _ALMOST_ONE
    yield f"{'total' if run == 1 else _RUN_COLUMNS},chance,at_least,at_most"
    while rows := list(islice(entries, run)):
        ways = sum(count for _, count in rows)
        totals = str(rows[0][0]) if run == 1 else f"{rows[0][0]},{rows[-1][0]}"
        chances = (
            _decimal(ways, outcomes, min(first, whole)),
            _decimal(outcomes - below, outcomes, first),
            _decimal(below + ways, outcomes, whole),
        )
        yield ",".join((totals, *chances))
        below += ways


def _decimal(ways: int, outcomes: int, highest: float) -> str:
    chance = min(ways / outcomes, highest if ways == outcomes else _ALMOST_ONE)
    if chance >= _SMALLEST_FLOAT:
        return f"{chance:.12g}"
    magnitude = log10(ways) - log10(outcomes)
    return f"{10 ** (magnitude % 1):.6f}e{floor(magnitude)}"
