"""The bot's machine as a test sees it: its database, its disk and its workers."""

import os
import resource
import signal
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from tests.standin.server import Discord

# Workers are told apart by their niceness.
QUICK, PAINTER, SLOW = 5, 10, 15
HEAVY_DICE = "300d100kh150+1d2000*1d2000"
# Too little for one page of the write-ahead log, and enough for a few lines of the bot's own log.
_BYTES_ON_A_FULL_DISK = 4096


def query(database: Path, statement: str, *values: object) -> list[tuple[Any, ...]]:
    with closing(sqlite3.connect(database, timeout=30)) as connection, connection:
        return connection.execute(statement, values).fetchall()


def is_sound(database: Path) -> bool:
    return query(database, "PRAGMA integrity_check") == [("ok",)]


@contextmanager
def no_room_to_write(discord: Discord) -> Iterator[None]:
    """The kernel refuses the bot's writes, as on a full disk. It needs no privilege."""
    bot = discord.pids()[0]
    before = resource.prlimit(bot, resource.RLIMIT_FSIZE)
    resource.prlimit(bot, resource.RLIMIT_FSIZE, (_BYTES_ON_A_FULL_DISK, before[1]))
    try:
        yield
    finally:
        resource.prlimit(bot, resource.RLIMIT_FSIZE, before)


@contextmanager
def locked(database: Path) -> Iterator[None]:
    with closing(sqlite3.connect(database, timeout=30)) as lock:
        lock.execute("BEGIN IMMEDIATE")
        yield


async def freeze(discord: Discord, kind: int) -> int:
    """That worker stays busy with its job, however fast the machine is. Returns its id."""
    worker = await discord.worker(kind)
    os.kill(worker, signal.SIGSTOP)
    return worker
