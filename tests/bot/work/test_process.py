import asyncio
import os
from contextlib import asynccontextmanager

import psutil
import pytest

from bot.work.process import Worker, WorkerLostError
from tests.support import work


@asynccontextmanager
async def worker(**options):
    running = Worker(**{"niceness": 5, "idle_seconds": 60} | options)
    try:
        yield running
    finally:
        await running.close()


async def test_it_is_another_process_with_less_priority_and_no_token(monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "secret")
    async with worker() as running:
        pid, niceness, token = await running.run(work.identity)
    assert pid != os.getpid()
    assert (niceness, token) == (min(19, os.nice(0) + 5), None)
    assert not psutil.pid_exists(pid)


async def test_an_error_crosses_over_and_the_worker_lives():
    async with worker() as running:
        before = await running.run(work.identity)
        with pytest.raises(KeyError, match="refused"):
            await running.run(work.refuse)
        assert await running.run(work.identity) == before


async def test_a_timeout_kills_it_and_the_next_job_gets_a_new_one():
    async with worker() as running:
        first, *_ = await running.run(work.identity)
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(running.run(work.spin), 0.1)
        second, *_ = await running.run(work.identity)
        assert second != first
        assert not psutil.pid_exists(first)


async def test_memory_is_capped():
    async with worker(memory_cap=80 * 2**20) as running:
        with pytest.raises(WorkerLostError):
            await running.run(work.hoard)


async def test_an_idle_worker_is_ended():
    async with worker(idle_seconds=0) as running, asyncio.timeout(30):
        pid, *_ = await running.run(work.identity)
        while psutil.pid_exists(pid):
            await asyncio.sleep(0.01)
        assert (await running.run(work.identity))[0] != pid
