"""One worker process, as its parent sees it. It starts on first use, and again after any end.

A thread will not do, because big-integer arithmetic holds the interpreter lock.
"""

import asyncio
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar, cast

from bot.work import LENGTH

T = TypeVar("T")

# The statistics plan for about 200 MB. This is the net beneath that plan.
MEMORY_CAP = 280 * 2**20

# Run with -P, so that a `bot.py` in the working folder cannot stand in for this package.
_BOOTSTRAP = """
import sys
root, *numbers = sys.argv[1:]
if root not in sys.path:
    sys.path.insert(0, root)
from bot.work.child import main
main(*map(int, numbers))
"""


class WorkerLostError(Exception):
    """The worker died or ran out of memory before it answered."""


class Worker:
    def __init__(self, niceness: int, idle_seconds: float, memory_cap: int = MEMORY_CAP) -> None:
        self._settings = (os.getpid(), niceness, memory_cap)
        self._idle_seconds = idle_seconds
        self._process: asyncio.subprocess.Process | None = None
        self._retirement: asyncio.TimerHandle | None = None
        self._closed = False
        self._endings: set[asyncio.Task[object]] = set()

    async def run(self, call: Callable[[], T]) -> T:
        """Cancelling this, as a timeout does, kills the process."""
        if self._closed:
            raise WorkerLostError("closed")
        if self._retirement is not None:
            self._retirement.cancel()
        try:
            result = await self._exchange(pickle.dumps(call))
        except BaseException:
            self._kill()
            raise
        # Python seldom hands memory back, so a worker that is not needed is ended.
        self._retirement = asyncio.get_running_loop().call_later(self._idle_seconds, self._kill)
        if isinstance(result, MemoryError):
            self._kill()
            raise WorkerLostError("out of memory")
        if isinstance(result, BaseException):
            raise result
        return cast(T, result)

    async def close(self) -> None:
        self._closed = True
        if self._retirement is not None:
            self._retirement.cancel()
        self._kill()
        await asyncio.gather(*self._endings)

    async def _exchange(self, call: bytes) -> object:
        try:
            if self._process is None or self._process.returncode is not None:
                self._process = await self._start()
            if self._closed:
                raise WorkerLostError("closed")
            calls, results = self._process.stdin, self._process.stdout
            assert calls is not None
            assert results is not None
            calls.write(LENGTH.pack(len(call)) + call)
            await calls.drain()
            (length,) = LENGTH.unpack(await results.readexactly(LENGTH.size))
            return pickle.loads(await results.readexactly(length))
        except (asyncio.IncompleteReadError, OSError) as error:
            raise WorkerLostError(type(error).__name__) from error

    async def _start(self) -> asyncio.subprocess.Process:
        environment = {name: value for name, value in os.environ.items() if name != "DISCORD_TOKEN"}
        root = str(Path(__file__).parents[2])
        return await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-c", _BOOTSTRAP, root, *map(str, self._settings)),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env=environment | {"OPENBLAS_NUM_THREADS": "1"},
        )

    def _kill(self) -> None:
        process, self._process = self._process, None
        if process is None:
            return
        with suppress(ProcessLookupError):
            process.kill()
        assert process.stdin is not None
        process.stdin.close()
        ending: asyncio.Task[object] = asyncio.create_task(process.wait())
        self._endings.add(ending)
        ending.add_done_callback(self._endings.discard)
