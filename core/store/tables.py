"""The random tables of each place. Their links never form a cycle."""

import json
from collections import deque
from difflib import get_close_matches
from sqlite3 import Connection
from typing import NamedTuple

from core.callers import Caller, Place
from core.errors import LimitError, NotAllowedError
from core.randomizers import Randomizer
from core.store.table_rows import Packed, read_contents, read_excerpt, read_source, write_contents
from core.tables import (
    MAX_FILE_BYTES,
    MAX_NAME,
    MAX_PLACE_BYTES,
    MAX_TABLES,
    TOO_LARGE,
    Drawer,
    Drawing,
    Excerpt,
    Expect,
    Source,
    Table,
    TableError,
    checked_name,
    name_key,
    quoted,
    some_of,
)


class Listed(NamedTuple):
    name: str
    entries: int
    dice: str | None


class Stored(NamedTuple):
    """Every save gives a new `version`, which no table has had before. `size` is in bytes."""

    version: int
    name: str
    author_id: int
    size: int
    entries: int


class StaleError(TableError):
    """The table is not the one that was read."""


def save(
    connection: Connection,
    caller: Caller,
    name: str,
    table: Packed,
    *,
    replacing: int | None = None,
) -> str:
    """Returns the stored name. A table that is replaced keeps its author, and its spelling.

    Only the version named by `replacing` gives way, so whoever has a copy of that has lost nothing.
    """
    check_may_save(connection, caller, name, table.size, replace=True)
    old = find(connection, caller.place, name)
    if (old and old.version) != replacing:
        raise StaleError(f"Nothing was saved, because {quoted(name)} has changed in the meantime.")
    name = old.name if old else checked_name(name)
    _refuse_cycle(connection, caller.place, name, table.links)
    if old:
        connection.execute("DELETE FROM tables WHERE id = ?", (old.version,))
    author_id = old.author_id if old else caller.user_id
    added = connection.execute(
        "INSERT INTO tables"
        " (place, key, name, author_id, entries, bytes, dice, odds, gaps, notes, links)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (caller.place, name_key(name), name, author_id, *table.columns),
    )
    assert added.lastrowid is not None
    write_contents(connection, added.lastrowid, table)
    return name


def check_may_save(
    connection: Connection, caller: Caller, name: str, size_bytes: int, *, replace: bool
) -> None:
    """Raise what `save` would, as far as a name and a size can tell."""
    old = find(connection, caller.place, checked_name(name))
    if old and not replace:
        raise TableError(f"There is already a table named {quoted(old.name)}.")
    if old:
        _require_right(caller, old)
    if size_bytes > MAX_FILE_BYTES:
        raise LimitError(TOO_LARGE)
    count, used = connection.execute(
        "SELECT count(*), total(bytes) FROM tables WHERE place = ?", (caller.place,)
    ).fetchone()
    if not old and count >= MAX_TABLES:
        raise LimitError(f"There are {MAX_TABLES} tables here, which is the limit. Delete one.")
    if used - (old.size if old else 0) + size_bytes > MAX_PLACE_BYTES:
        raise LimitError(
            f"The tables here would pass their limit of {MAX_PLACE_BYTES >> 20} MB. Delete one."
        )


def load(connection: Connection, place: Place, name: str) -> tuple[str, Table]:
    stored = require(connection, place, name)
    return stored.name, read_contents(connection, stored.version)


def excerpt(connection: Connection, stored: Stored, places: range) -> Excerpt:
    return read_excerpt(connection, stored.version, places)


def require_owner(connection: Connection, caller: Caller, name: str) -> str:
    """The stored name of a table that the caller may change."""
    stored = require(connection, caller.place, name)
    _require_right(caller, stored)
    return stored.name


def delete(connection: Connection, caller: Caller, name: str) -> str:
    name = require_owner(connection, caller, name)
    connection.execute(
        "DELETE FROM tables WHERE place = ? AND key = ?", (caller.place, name_key(name))
    )
    return name


def listing(connection: Connection, place: Place) -> list[Listed]:
    rows = connection.execute(
        "SELECT name, entries, dice FROM tables WHERE place = ? ORDER BY key", (place,)
    )
    return [Listed(*row) for row in rows]


def names(connection: Connection, place: Place, typed: str, limit: int) -> list[str]:
    """Names that hold what was typed, with those that start with it first."""
    rows = connection.execute(
        "SELECT name FROM tables WHERE place = :place AND instr(key, :typed)"
        " ORDER BY instr(key, :typed) > 1, key LIMIT :limit",
        {"place": place, "typed": name_key(typed), "limit": limit},
    )
    return [name for (name,) in rows]


def draw(
    connection: Connection,
    place: Place,
    name: str,
    *,
    count: int = 1,
    unique: bool = False,
    modifier: int = 0,
    platonic: bool = False,
    randomizer: Randomizer | None = None,
    expect: Expect | None = None,
) -> tuple[str, Drawing]:
    def lookup(linked_name: str) -> Source | None:
        linked = find(connection, place, linked_name)
        return read_source(connection, linked.version) if linked else None

    stored = require(connection, place, name)
    source = read_source(connection, stored.version)
    drawer = Drawer(lookup, platonic, randomizer, expect)
    return stored.name, drawer.draw(source, count=count, unique=unique, modifier=modifier)


def find(connection: Connection, place: Place, name: str) -> Stored | None:
    row = connection.execute(
        "SELECT id, name, author_id, bytes, entries FROM tables WHERE place = ? AND key = ?",
        (place, name_key(name)),
    ).fetchone()
    return Stored(*row) if row else None


def require(connection: Connection, place: Place, name: str) -> Stored:
    if stored := find(connection, place, name):
        return stored
    known = dict(connection.execute("SELECT key, name FROM tables WHERE place = ?", (place,)))
    close = [known[key] for key in get_close_matches(name_key(name)[:MAX_NAME], known)]
    near = list(dict.fromkeys(close + names(connection, place, name, 3)))[:3]
    hint = f" Did you mean {' or '.join(map(quoted, near))}?" if near else ""
    raise TableError(f"There is no table named {quoted(name)} here.{hint}")


def _require_right(caller: Caller, stored: Stored) -> None:
    if caller.user_id != stored.author_id and not caller.is_moderator:
        raise NotAllowedError(
            f"Only its author or a moderator can change or delete {quoted(stored.name)}."
        )


def _refuse_cycle(connection: Connection, place: Place, name: str, links: set[str]) -> None:
    own = name_key(name)
    rows = connection.execute("SELECT key, name FROM tables WHERE place = ?", (place,))
    unvisited = {key: stored_name for key, stored_name in rows if key != own}
    queue: deque[tuple[set[str], list[str]]] = deque([(links, [])])
    while queue:
        links, path = queue.popleft()
        if own in links:
            route = f" through {some_of(path)}" if path else ""
            raise TableError(f"{quoted(name)} would lead back to itself{route}, which is a cycle.")
        for key in sorted(links & unvisited.keys()):
            (onward,) = connection.execute(
                "SELECT links FROM tables WHERE place = ? AND key = ?", (place, key)
            ).fetchone()
            queue.append((set(json.loads(onward)), [*path, quoted(unvisited.pop(key))]))
