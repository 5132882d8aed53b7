"""Draws charts in a worker of its own, so that a picture never waits behind heavy odds."""

import asyncio
import logging
from contextlib import suppress
from functools import partial

from bot.charts import draw
from bot.charts.kinds import Chart
from bot.work.lane import Lane
from bot.work.process import Worker, WorkerLostError
from core.callers import Place
from core.errors import BusyError

log = logging.getLogger(__name__)

# The first picture on a machine also waits for matplotlib to list the fonts.
_DEADLINE_SECONDS = 30


class Painter:
    def __init__(self) -> None:
        self._lane = Lane([Worker(niceness=10, idle_seconds=300)], most_waiting=32)

    async def paint(self, chart: Chart, place: Place) -> bytes | None:
        """A PNG, or None if there is none to be had: the text has already been sent."""
        try:
            async with asyncio.timeout(_DEADLINE_SECONDS), self._lane.turn(place) as worker:
                # A new worker takes the place of one that was killed.
                with suppress(WorkerLostError):
                    return await worker.run(partial(draw, chart))
                return await worker.run(partial(draw, chart))
        except (BusyError, TimeoutError, WorkerLostError) as failure:
            log.warning("A chart was left out: %s", type(failure).__name__)
        except Exception:
            log.exception("A chart could not be drawn")
        return None

    async def close(self) -> None:
        await self._lane.close()
