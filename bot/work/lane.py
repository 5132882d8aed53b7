"""A few workers behind one bounded queue, in which places take turns."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from bot.work.process import Worker
from core.callers import Place
from core.errors import BusyError


class Lane:
    def __init__(self, workers: Sequence[Worker], most_waiting: int) -> None:
        self._workers = workers
        self._free = list(workers)
        self._most_waiting = most_waiting
        # The place that comes first in this dictionary is served next, and then goes last.
        self._queues: dict[Place, deque[asyncio.Future[Worker]]] = {}

    @property
    def waiting_for_each_worker(self) -> float:
        return sum(map(len, self._queues.values())) / len(self._workers)

    @asynccontextmanager
    async def turn(self, place: Place) -> AsyncIterator[Worker]:
        """Raises `BusyError` at once if the queue is full, or if `place` holds half of it."""
        worker = self._free.pop() if self._free else await self._wait(place)
        try:
            yield worker
        finally:
            self._hand_on(worker)

    async def close(self) -> None:
        await asyncio.gather(*(worker.close() for worker in self._workers))

    async def _wait(self, place: Place) -> Worker:
        if (
            sum(map(len, self._queues.values())) >= self._most_waiting
            or len(self._queues.get(place, ())) >= self._most_waiting / 2
        ):
            raise BusyError("Many calculations are waiting. Try again in a moment.")
        ticket: asyncio.Future[Worker] = asyncio.get_running_loop().create_future()
        self._queues.setdefault(place, deque()).append(ticket)
        try:
            return await ticket
        except asyncio.CancelledError:
            if not ticket.cancelled():
                self._hand_on(ticket.result())
            elif ticket in self._queues.get(place, ()):
                self._queues[place].remove(ticket)
                if not self._queues[place]:
                    del self._queues[place]
            raise

    def _hand_on(self, worker: Worker) -> None:
        while self._queues:
            place = next(iter(self._queues))
            queue = self._queues.pop(place)
            ticket = queue.popleft()
            if queue:
                self._queues[place] = queue
            if not ticket.cancelled():
                ticket.set_result(worker)
                return
        self._free.append(worker)
