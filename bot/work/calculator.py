"""Decides where each calculation runs, and sees that every accepted one ends in an answer.

Instant work runs in place, light work in a lane of its own, and the rest in the heavy lane.
Work that overruns, or whose worker dies, is answered by a quick estimate instead.
"""

import asyncio
import logging
import pickle
from functools import partial
from hashlib import sha256
from typing import Any, TypeVar, cast

from cachetools import LRUCache

from bot.work.jobs import INSTANT_SECONDS, Job
from bot.work.lane import Lane
from bot.work.process import Worker, WorkerLostError
from core.callers import Caller
from core.errors import BusyError
from core.stats import DEFAULT_SECONDS

T = TypeVar("T")
log = logging.getLogger(__name__)

LIGHT_SECONDS = 0.05
# For the wait and the work together. The estimate then has the rest of 20 seconds.
DEADLINE_SECONDS = 15.0
ESTIMATE_SECONDS = 4.5
# About a thousand answers.
CACHE_BYTES = 2 * 2**20
_BYTES_PER_CACHE_ENTRY = 300


class Calculator:
    def __init__(self, heavy_workers: int = 1, deadline: float = DEADLINE_SECONDS) -> None:
        self._light = Lane([Worker(niceness=5, idle_seconds=3)], most_waiting=64)
        self._heavy = Lane(
            [Worker(niceness=15, idle_seconds=3) for _ in range(heavy_workers)],
            most_waiting=16 * heavy_workers,
        )
        self._deadline = deadline
        self._cache: LRUCache[bytes, bytes] = LRUCache(
            CACHE_BYTES, getsizeof=lambda answer: len(answer) + _BYTES_PER_CACHE_ENTRY
        )
        self._under_way: dict[bytes, asyncio.Task[Any]] = {}
        self._heavy_users: set[int] = set()

    async def answer(self, job: Job[T], caller: Caller) -> T:
        key = sha256(repr(job.work).encode()).digest()
        if (known := self._cache.get(key)) is not None:
            return cast(T, pickle.loads(known))
        if job.expected_seconds < INSTANT_SECONDS:
            return self._remember(key, job, job.work(DEFAULT_SECONDS))
        task = self._under_way.get(key) or self._start(key, job, caller)
        # Shielded, because others may be waiting for the same task.
        return cast(T, await asyncio.shield(task))

    async def estimate_from_now_on(self) -> None:
        """From now on, heavy work is answered by an estimate, that under way included."""
        await self._heavy.close()

    async def abandon(self) -> None:
        """Close, when nobody is waiting for the work under way."""
        for task in self._under_way.values():
            task.cancel()
        await self.close()

    async def close(self) -> None:
        """Work that is still under way ends in a `BusyError`, so that its caller is told."""
        await asyncio.gather(self._light.close(), self._heavy.close())
        await asyncio.gather(*self._under_way.values(), return_exceptions=True)

    def _start(self, key: bytes, job: Job[T], caller: Caller) -> asyncio.Task[T]:
        heavy = job.expected_seconds >= LIGHT_SECONDS
        if heavy and caller.user_id in self._heavy_users:
            raise BusyError("Your last calculation is still running. Try again in a moment.")
        task = asyncio.create_task(self._work(key, job, caller, heavy))
        self._under_way[key] = task
        task.add_done_callback(lambda _: self._under_way.pop(key))
        if heavy:
            self._heavy_users.add(caller.user_id)
            task.add_done_callback(lambda _: self._heavy_users.remove(caller.user_id))
        return task

    async def _work(self, key: bytes, job: Job[T], caller: Caller, heavy: bool) -> T:
        loop = asyncio.get_running_loop()
        lane = self._heavy if heavy else self._light
        due = loop.time() + self._deadline
        try:
            async with asyncio.timeout_at(due) as timeout, lane.turn(caller.place) as worker:
                # Those who wait have deadlines too, so the time that is left is shared with them.
                share = (due - loop.time()) / (1 + lane.waiting_for_each_worker)
                budget = min(DEFAULT_SECONDS, share) if heavy else DEFAULT_SECONDS
                timeout.reschedule(min(due, loop.time() + 1.5 * budget + 2))
                result = await worker.run(partial(job.work, budget))
        except (TimeoutError, WorkerLostError) as failure:
            log.warning("A calculation gave way to an estimate: %r", failure)
            return await self._estimate(job, caller)
        hurried = budget < min(DEFAULT_SECONDS, 2 * job.expected_seconds)
        return result if hurried else self._remember(key, job, result)

    async def _estimate(self, job: Job[T], caller: Caller) -> T:
        try:
            async with asyncio.timeout(ESTIMATE_SECONDS), self._light.turn(caller.place) as worker:
                return await worker.run(partial(job.work, 0))
        except (TimeoutError, WorkerLostError) as failure:
            raise BusyError("The bot is overloaded. Try again in a moment.") from failure

    def _remember(self, key: bytes, job: Job[T], result: T) -> T:
        if job.worth_keeping and len(answer := pickle.dumps(result)) < CACHE_BYTES // 16:
            self._cache[key] = answer
        return result
