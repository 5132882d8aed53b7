"""A thread for plain Python that takes a noticeable moment, such as a roll of 10,000 dice.

Such work lets go of the interpreter lock every few milliseconds, and is short enough that
nothing need be able to kill it. Its result would cost more to bring back from a process than
it does to make.
"""

import asyncio
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from core.errors import BusyError

T = TypeVar("T")

_MOST_WAITING = 32
_MOST_FOR_A_USER = 8


class SideThread:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "side")
        self._waiting: Counter[int] = Counter()

    async def run(self, work: Callable[[], T], user_id: int) -> T:
        if self._waiting.total() >= _MOST_WAITING or self._waiting[user_id] >= _MOST_FOR_A_USER:
            raise BusyError("Many large requests are waiting. Try again in a moment.")
        self._waiting[user_id] += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, work)
        finally:
            self._waiting -= Counter([user_id])

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
