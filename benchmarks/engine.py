"""The engine beside icepool, dyce and d20: `python -m benchmarks.engine`.

All times are processor time, so that other work on the machine disturbs them less.
"""

import json
import subprocess
import sys
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from importlib import import_module
from random import Random
from statistics import geometric_mean
from time import process_time
from timeit import Timer
from typing import Any, NamedTuple

from benchmarks.engine_cases import HUGE
from core.parser import parse
from core.roller import roll
from core.stats import Method, analyze

LARGE = (
    *("100d6", "60d12", "100d20", "100d100"),
    *("40d6ro<=2+20d8", "50d8ro1-25d12", "30d6+30d8+30d10"),
    *("20d20kh10", "50d10kh25", "100d20kh50", "30d100kh10", "24d12kl12"),
    *("20d20ro1kh10", "30d10ro<=2kh15", "10d10!!kh5", "30d10!t8"),
)
SMALL = ("3d12", "4d6kh3", "2d20kh1+5")
ROLLED = ("1d20+5", "4d6kh3", "8d6", "1000d6")
# A new seed gives dice that nothing has been tuned for: `python -m benchmarks.engine 7`.
SEED = 2026

# A peer that needs longer is stopped, and its time is reported as "at least".
PATIENCE = 40.0
TRIES = 9


class Timing(NamedTuple):
    seconds: float
    chances: dict[str, str] | None  # `None` if it was stopped

    def __str__(self) -> str:
        figure = f"{self.seconds * 1e3:,.2f} ms"
        return figure if self.chances is not None else f"at least {self.seconds * 1e3:,.0f} ms"


def cold(engine: str, text: str, patience: float = PATIENCE) -> Timing:
    """The best of a few fresh processes, or one alone where it is slow."""
    command = [sys.executable, "-m", "benchmarks.engine_cases", engine, text, str(patience)]
    timings: list[Timing] = []
    while len(timings) < TRIES and sum(timing.seconds for timing in timings) < 0.5:
        printed = subprocess.run(command, capture_output=True, check=True).stdout
        timings.append(Timing(**json.loads(printed)))
    return min(timings, key=lambda timing: timing.seconds)


def agree(text: str, ours: Timing, theirs: Timing) -> bool:
    """Exactly, except that each engine cuts the tail of an explosion in its own way."""
    assert ours.chances is not None
    assert theirs.chances is not None
    if "!" not in text:
        return ours.chances == theirs.chances
    return all(
        abs(Fraction(ours.chances.get(total, 0)) - Fraction(theirs.chances.get(total, 0))) < 1e-12
        for total in ours.chances | theirs.chances
    )


def beside_peers(text: str) -> tuple[float, bool]:
    """How many times faster than the faster peer, and whether no answer differed."""
    ours, icepool = cold("dicestat", text), cold("icepool", text)
    # Once dyce is clearly the slower peer, its exact time no longer bears on the ratio.
    dyce = cold("dyce", text, min(PATIENCE, max(2 * icepool.seconds, 0.5)))
    ratio = min(icepool.seconds, dyce.seconds) / ours.seconds
    checks = [agree(text, ours, peer) for peer in (icepool, dyce) if peer.chances is not None]
    answers = ("equal" if all(checks) else "DIFFERENT") if checks else "no peer finished"
    print(f"{text:16}{ours!s:>10}{icepool!s:>20}{dyce!s:>20}{ratio:9.1f}x  {answers}", flush=True)
    return ratio, all(checks)


def verdict(target: str, is_met: bool) -> bool:
    print(f"  {'met' if is_met else 'MISSED'}: {target}", flush=True)
    return is_met


def untuned(seed: int) -> list[str]:
    """Four each of sums, mixed sums, keeps, and keeps after a reroll, in the sizes of `LARGE`."""
    random, texts = Random(seed), []

    def dice(fewest: int, most: int, *sides: int) -> tuple[int, str]:
        count = random.randint(fewest, most)
        return count, f"{count}d{random.choice(sides)}"

    def kept(count: int, text: str, reroll: str = "") -> str:
        return f"{text}{reroll}k{random.choice('hl')}{random.randint(count // 3, 2 * count // 3)}"

    for _ in range(4):
        reroll = f"ro<={random.randint(1, 2)}"
        first, second = dice(30, 50, 6, 8, 10)[1], dice(20, 30, 8, 10, 12)[1]
        texts += [
            dice(60, 100, 6, 8, 10, 12, 20, 30)[1],
            f"{first}{random.choice(['', reroll])}{random.choice('+-')}{second}",
            kept(*dice(20, 70, 10, 12, 20, 30)),
            kept(*dice(20, 40, 10, 12, 20), reroll),
        ]
    return texts


def distributions() -> list[bool]:
    print(f"\n{'Distributions':16}{'dicestat':>10}{'icepool':>20}{'dyce':>20}")
    met: list[bool] = []
    large_agree: tuple[bool, ...] = ()
    for texts in (LARGE, untuned(int(sys.argv[1]) if sys.argv[1:] else SEED)):
        large, agreed = zip(*map(beside_peers, texts), strict=True)
        mean, least = geometric_mean(large), min(large)
        large_agree += agreed
        met += [
            verdict(f"100 times faster in the geometric mean ({mean:.0f})", mean >= 100),
            verdict(f"18 times faster in every case ({least:.0f})", least >= 18),
        ]
    small, small_agree = zip(*map(beside_peers, SMALL), strict=True)
    return [
        *met,
        verdict(f"never slower on small dice ({min(small):.1f})", min(small) >= 1),
        verdict("equal answers", all(large_agree + small_agree)),
    ]


def beyond_peers() -> list[bool]:
    yardstick = cold("icepool", "100d20kh50")
    print(f"\nBeyond the peers (icepool takes {yardstick} for 100d20kh50)")
    is_met = True
    for text in HUGE:
        timing, method = cold("dicestat", text), analyze(parse(text)).method
        print(f"{text:16}{timing!s:>10}  {method}")
        is_met &= method is Method.EXACT and timing.seconds < yardstick.seconds
    return [verdict("exact, in less time than that", is_met)]


def warm(action: Callable[[], object]) -> float:
    timer = Timer(action, "gc.enable()", timer=process_time, globals={"gc": import_module("gc")})
    number = max(int(0.05 / max(timer.timeit(3) / 3, 1e-6)), 1)
    return min(timer.repeat(7, number)) / number


def our_total(text: str) -> int:
    return roll(parse(text)).total


def d20_total(roller: Any, text: str) -> int:
    return int(roller.roll(text).total)


class NoCache(dict[str, object]):
    def __setitem__(self, key: str, value: object) -> None:
        """Nothing is kept."""


def rolls() -> list[bool]:
    print(f"\n{'Text to total':16}{'dicestat':>12}{'d20':>12}")
    roller = import_module("d20").Roller()
    roller._parse_cache = NoCache()
    ratios = []
    for text in ROLLED:
        ours, theirs = warm(partial(our_total, text)), warm(partial(d20_total, roller, text))
        ratios.append(theirs / ours)
        print(f"{text:16}{ours * 1e6:9.1f} µs{theirs * 1e6:9.1f} µs{ratios[-1]:9.1f}x")
    return [verdict(f"twice as fast ({min(ratios):.1f})", min(ratios) >= 2)]


def growth() -> list[bool]:
    print("\nAt ten times the size")
    pairs: dict[str, list[Callable[[], object]]] = {
        "parsing 20 and 200 terms": [partial(parse, "+".join(["2d6"] * n)) for n in (20, 200)],
        "rolling 1000d6 and 10000d6": [partial(roll, parse(f"{n}d6")) for n in (1000, 10000)],
        "rolling 500d6!kh9 and 5000d6!kh9": [
            partial(roll, parse(f"{n}d6!kh9")) for n in (500, 5000)
        ],
    }
    ratios = []
    for name, actions in pairs.items():
        usual, tenfold = map(warm, actions)
        ratios.append(tenfold / usual)
        print(f"{name:34}{usual * 1e6:9.0f} µs{tenfold * 1e6:9.0f} µs{ratios[-1]:7.1f}x")
    return [verdict("at most 15 times as long", max(ratios) <= 15)]


def main() -> int:
    sections = (distributions, beyond_peers, rolls, growth)
    verdicts = [is_met for section in sections for is_met in section()]
    print(f"\n{sum(verdicts)} of {len(verdicts)} targets met")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
