"""The same dice as each engine would be asked for them.

Run as a module, this times one engine on one case in a fresh process, because the peers cache.
Imports are not timed. It prints the seconds and the chance of each total as JSON.
"""

import json
import signal
import sys
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial
from importlib import import_module
from time import process_time
from types import FrameType
from typing import Any

from core.parser import parse
from core.stats import analyze

# Fourteen rolls in a chain of d10s leave out as much as dicestat does.
_DEPTH = 13

_Formula = Callable[[Any], Any]


def _icepool_kept(count: int, sides: int, kept: int, icepool: Any) -> Any:
    return icepool.d(sides).highest(count, kept)


def _dyce_kept(count: int, sides: int, kept: int, dyce: Any) -> Any:
    return (count @ dyce.P(sides)).at(slice(-kept, None))


def _kept(count: int, sides: int, kept: int) -> dict[str, _Formula]:
    return {
        "icepool": partial(_icepool_kept, count, sides, kept),
        "dyce": partial(_dyce_kept, count, sides, kept),
    }


def _summed(count: int, sides: int) -> dict[str, _Formula]:
    return {"icepool": lambda ip: count @ ip.d(sides), "dyce": lambda dy: count @ dy.H(sides)}


def _icepool_rerolled(icepool: Any, sides: int, up_to: int) -> Any:
    return icepool.d(sides).reroll(range(1, up_to + 1), depth=1)


def _dyce_rerolled(dyce: Any, sides: int, up_to: int) -> Any:
    die = dyce.H(sides)
    return dyce.expand(lambda roll: die if roll.outcome <= up_to else roll.outcome, die)


def _rerolled_and_kept(count: int, sides: int, up_to: int, kept: int) -> dict[str, _Formula]:
    return {
        "icepool": lambda ip: _icepool_rerolled(ip, sides, up_to).highest(count, kept),
        "dyce": lambda dy: (count @ dy.P(_dyce_rerolled(dy, sides, up_to))).at(slice(-kept, None)),
    }


def _dyce_successes(dyce: Any) -> Any:
    d10 = dyce.H(10)
    hits = dyce.H({0: 7, 1: 3})
    for _ in range(_DEPTH):
        further = hits + 1
        hits = dyce.expand(
            lambda roll, more=further: more if roll.outcome == 10 else int(roll.outcome >= 8), d10
        )
    return hits


def _icepool_successes(icepool: Any) -> Any:
    hits = icepool.Die({0: 7, 1: 3})
    for _ in range(_DEPTH):
        hits = icepool.Die([0, 1, hits + 1], times=[7, 2, 1])
    return hits


PEERS: dict[str, dict[str, _Formula]] = {
    "100d6": _summed(100, 6),
    "60d12": _summed(60, 12),
    "100d20": _summed(100, 20),
    "100d100": _summed(100, 100),
    "40d6ro<=2+20d8": {
        "icepool": lambda ip: 40 @ _icepool_rerolled(ip, 6, 2) + 20 @ ip.d(8),
        "dyce": lambda dy: 40 @ _dyce_rerolled(dy, 6, 2) + 20 @ dy.H(8),
    },
    "50d8ro1-25d12": {
        "icepool": lambda ip: 50 @ _icepool_rerolled(ip, 8, 1) - 25 @ ip.d(12),
        "dyce": lambda dy: 50 @ _dyce_rerolled(dy, 8, 1) - 25 @ dy.H(12),
    },
    "30d6+30d8+30d10": {
        "icepool": lambda ip: 30 @ ip.d(6) + 30 @ ip.d(8) + 30 @ ip.d(10),
        "dyce": lambda dy: 30 @ dy.H(6) + 30 @ dy.H(8) + 30 @ dy.H(10),
    },
    "20d20kh10": _kept(20, 20, 10),
    "50d10kh25": _kept(50, 10, 25),
    "100d20kh50": _kept(100, 20, 50),
    "30d100kh10": _kept(30, 100, 10),
    "24d12kl12": {
        "icepool": lambda ip: ip.d(12).lowest(24, 12),
        "dyce": lambda dy: (24 @ dy.P(12)).at(slice(12)),
    },
    "20d20ro1kh10": _rerolled_and_kept(20, 20, 1, 10),
    "30d10ro<=2kh15": _rerolled_and_kept(30, 10, 2, 15),
    "10d10!!kh5": {
        "icepool": lambda ip: ip.d(10).explode(depth=_DEPTH).highest(10, 5),
        "dyce": lambda dy: (10 @ dy.P(dy.explode_n(dy.H(10), n=_DEPTH))).at(slice(-5, None)),
    },
    "30d10!t8": {
        "icepool": lambda ip: 30 @ _icepool_successes(ip),
        "dyce": lambda dy: 30 @ _dyce_successes(dy),
    },
    "3d12": _summed(3, 12),
    "4d6kh3": _kept(4, 6, 3),
    "2d20kh1+5": {
        "icepool": lambda ip: _icepool_kept(2, 20, 1, ip) + 5,
        "dyce": lambda dy: dy.H(20).order_stat_for_n_at_pos(2, 1) + 5,
    },
}


class _OutOfTimeError(Exception):
    pass


def _give_up(_signal: int, _frame: FrameType | None) -> None:
    raise _OutOfTimeError


def _ours(text: str) -> Iterable[tuple[int, int]]:
    statistics = analyze(parse(text))
    statistics.chance_at_least(15)
    return statistics.distribution


def main(engine: str, text: str, most_seconds: str) -> None:
    library = None if engine == "dicestat" else import_module(engine)
    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGALRM, _give_up)
        signal.setitimer(signal.ITIMER_REAL, float(most_seconds))
    start = process_time()
    try:
        answer = _ours(text) if library is None else PEERS[text][engine](library).items()
        seconds = process_time() - start
    except _OutOfTimeError:
        print(json.dumps({"seconds": process_time() - start, "chances": None}))
        return
    finally:
        if hasattr(signal, "setitimer"):
            signal.setitimer(signal.ITIMER_REAL, 0)
    ways = dict(answer) if text in PEERS else {}
    outcomes = sum(ways.values())
    chances = {total: str(Fraction(count, outcomes)) for total, count in ways.items() if count}
    print(json.dumps({"seconds": seconds, "chances": chances}))


if __name__ == "__main__":
    main(*sys.argv[1:])
