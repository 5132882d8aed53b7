"""Limits on how fast one person, and one server, may use the bot."""

import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import ParamSpec, TypeVar

from cachetools import LRUCache

from core.callers import Caller
from core.errors import BusyError

P = ParamSpec("P")
T = TypeVar("T")

# A busy table makes a few rolls a minute. These stop a script, and never a player.
USER_BURST, USER_PER_SECOND = 300, 20
SERVER_BURST, SERVER_PER_SECOND = 3_000, 200

# Each millisecond of a large request's work counts as one more command.
COMMANDS_A_SECOND_OF_WORK = 1_000

_MOST_TRACKED = 10_000


class _Allowances:
    """A token bucket for each key, held as the time at which it will be full again."""

    def __init__(self, burst: int, per_second: int) -> None:
        self._per_second = per_second
        self._longest_debt = burst / per_second
        self._full_at: LRUCache[Hashable, float] = LRUCache(_MOST_TRACKED)

    def is_spent(self, key: Hashable, now: float) -> bool:
        return self._full_at.get(key, now) - now >= self._longest_debt

    def spend(self, key: Hashable, units: float, now: float) -> None:
        self._full_at[key] = max(self._full_at.get(key, now), now) + units / self._per_second


class Meter:
    """Adds up the processor time of the functions that it wraps, on whichever thread they run."""

    def __init__(self) -> None:
        self.seconds = 0.0

    def __call__(self, work: Callable[P, T]) -> Callable[P, T]:
        def timed(*args: P.args, **kwargs: P.kwargs) -> T:
            began = time.thread_time()
            try:
                return work(*args, **kwargs)
            finally:
                self.seconds += time.thread_time() - began

        return timed


class Rates:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._users = _Allowances(USER_BURST, USER_PER_SECOND)
        self._places = _Allowances(SERVER_BURST, SERVER_PER_SECOND)

    def admit(self, caller: Caller) -> None:
        now = self._clock()
        if self._users.is_spent(caller.user_id, now) or self._places.is_spent(caller.place, now):
            raise BusyError("That is more than the bot takes at once. Try again in a moment.")
        self._charge(caller, 1)

    @contextmanager
    def metering(self, caller: Caller) -> Iterator["Meter"]:
        meter = Meter()
        try:
            yield meter
        finally:
            self._charge(caller, meter.seconds * COMMANDS_A_SECOND_OF_WORK)

    def _charge(self, caller: Caller, units: float) -> None:
        now = self._clock()
        self._users.spend(caller.user_id, units, now)
        self._places.spend(caller.place, units, now)
