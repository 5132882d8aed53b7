"""Consistent copies of the database, safe to make while the bot is writing to it."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import mkstemp

from core.errors import StoreError
from core.store.migrations import APPLICATION_ID
from core.store.sqlite_file import DAMAGED, explained

_APPLICATION_ID_IN_HEADER = slice(68, 72)


def back_up(source: Path, destination: Path) -> None:
    """An earlier backup at `destination` gives way only to a copy that is whole and sound."""
    what_failed = f"No backup of {source} was made at {destination}"
    with explained(what_failed):
        if not source.is_file() or not source.stat().st_size:
            raise StoreError(f"{what_failed}: there is no database there. Check DICESTAT_DB.")
        if destination.exists() and destination.samefile(source):
            raise StoreError(f"{what_failed}: that is the database itself.")
        if destination.exists() and not _is_replaceable(destination):
            raise StoreError(f"{what_failed}: that file exists, and is not an earlier backup.")
        # Made readable by its owner alone.
        descriptor, partial = mkstemp(".partial", destination.name, destination.parent)
        os.close(descriptor)
        try:
            if not _copy(source, partial):
                raise StoreError(f"{what_failed}: {DAMAGED}.")
            Path(partial).replace(destination)
        finally:
            Path(partial).unlink(missing_ok=True)


def _is_replaceable(path: Path) -> bool:
    with path.open("rb") as file:
        header = file.read(100)
    is_ours = header[_APPLICATION_ID_IN_HEADER] == APPLICATION_ID.to_bytes(4)
    is_in_use = path.with_name(f"{path.name}-wal").exists()
    return not header or (is_ours and not is_in_use)


def _copy(source: Path, destination: str) -> bool:
    """Returns whether the copy is sound."""
    with (
        closing(sqlite3.connect(source)) as original,
        closing(sqlite3.connect(destination)) as copy,
    ):
        # Reading first takes the snapshot, and gives up on a lock where `backup` would not.
        original.execute("BEGIN")
        original.execute("SELECT count(*) FROM sqlite_master").fetchone()
        original.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")
        return bool(copy.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok")
