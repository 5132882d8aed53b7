"""The random tables of each place. The links that can be followed never form a cycle.

To all but its author and the moderators, a hidden table is one that does not exist, except that
its name is taken. Every read goes through `_visible` or `find`, which see to that.
"""

import json
from collections import deque
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from functools import cache, partial
from sqlite3 import Connection
from typing import NamedTuple

from core.budget import expect
from core.callers import Caller
from core.errors import LimitError, NotAllowedError
from core.randomizers import Randomizer
from core.store.table_rows import Packed, read_contents, read_excerpt, read_source, write_contents
from core.tables import (
    MAX_DRAWS,
    MAX_LINK_DEPTH,
    MAX_NAME,
    MAX_PLACE_BYTES,
    MAX_TABLE_BYTES,
    MAX_TABLES,
    Drawer,
    Drawing,
    Excerpt,
    Source,
    Table,
    TableError,
    checked_name,
    name_key,
    quoted,
    some_of,
)

MAX_TABLES_A_DRAW = 10
# So that one member cannot shut the others out, a quarter more is kept for those who have little.
_RESERVE, _FEW_TABLES = 1 / 4, 5

_SEEN = "place = :place AND (NOT hidden OR author_id = :user OR :is_moderator)"
_STORED = "id, name, author_id, bytes, entries, dice, hidden"


class Stored(NamedTuple):
    """Every save gives a new `version`, which no table has had before. `size` is on disk."""

    version: int
    name: str
    author_id: int
    size: int
    entries: int
    dice: str | None
    hidden: bool


class Incoming(NamedTuple):
    """A table to save, and the version that is to give way to it."""

    name: str
    table: Packed
    replacing: int | None = None


class StaleError(TableError):
    """The table is not the one that was read."""


def save(
    connection: Connection,
    caller: Caller,
    name: str,
    table: Packed,
    *,
    replacing: int | None = None,
    hidden: bool = False,
    is_edit: bool = False,
) -> Stored:
    """A table that is replaced keeps its spelling, and stays hidden if it was.

    An author can read a hidden table, so whoever hides one or replaces it becomes its author. An
    edit of one that is hidden already is the only exception.
    Only the version named by `replacing` gives way, so whoever has a copy of that has lost nothing.
    """
    check_may_save(
        connection, caller, name, table.size, replace=True, stored_bytes=table.stored_size
    )
    old = find(connection, caller, name)
    if (old and old.version) != replacing:
        raise StaleError(f"Nothing was saved, because {quoted(name)} has changed in the meantime.")
    name = old.name if old else checked_name(name)
    _refuse_cycle(connection, caller, name, table.links)
    author_id = caller.user_id
    if old:
        connection.execute("DELETE FROM tables WHERE id = ?", (old.version,))
        hidden = hidden or old.hidden
        if not hidden or (is_edit and old.hidden):
            author_id = old.author_id
    added = connection.execute(
        "INSERT INTO tables (place, key, name, author_id, hidden,"
        " entries, bytes, dice, odds, gaps, notes, links, headers, overlaps, rolls_again)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (caller.place, name_key(name), name, author_id, hidden, *table.columns),
    )
    assert added.lastrowid is not None
    write_contents(connection, added.lastrowid, table)
    return require(connection, caller, name)


def save_all(
    connection: Connection,
    caller: Caller,
    incoming: Sequence[Incoming],
    *,
    hidden: bool,
    is_edit: bool = False,
) -> list[Stored]:
    return [
        save(connection, caller, name, table, replacing=replacing, hidden=hidden, is_edit=is_edit)
        for name, table, replacing in incoming
    ]


def check_may_save(
    connection: Connection,
    caller: Caller,
    name: str,
    size_bytes: int,
    *,
    replace: bool,
    stored_bytes: int = 0,
) -> None:
    """Raise what `save` would, as far as a name and a size can tell."""
    old = find(connection, caller, checked_name(name))
    if old and not replace:
        raise TableError(f"There is already a table named {quoted(old.name)}.")
    if old:
        _require_right(caller, old)
    if size_bytes > MAX_TABLE_BYTES:
        raise LimitError(f"This is too large: a table can be {MAX_TABLE_BYTES >> 20} MB at most.")
    taken = connection.execute(
        "SELECT 1 FROM tables WHERE place = ? AND key = ?", (caller.place, name_key(name))
    )
    if not old and taken.fetchone():
        raise NotAllowedError(f"The name {quoted(name)} cannot be used here. Choose another.")
    growth = max(size_bytes, stored_bytes) - (old.size if old else 0)
    _require_room(connection, caller, 0 if old else 1, growth)


def _require_room(connection: Connection, caller: Caller, more: int, growth: int) -> None:
    count, used, own_count, own_used = connection.execute(
        "SELECT count(*), total(bytes), total(author_id = :user),"
        " total(bytes * (author_id = :user)) FROM tables WHERE place = :place",
        _seen_by(caller),
    ).fetchone()
    is_modest = own_count + more <= _FEW_TABLES and own_used + growth <= MAX_TABLE_BYTES
    room = 1 + _RESERVE if is_modest else 1
    if more and count + more > room * MAX_TABLES:
        raise LimitError(f"There is room for {MAX_TABLES} tables here. Delete one.")
    if growth > 0 and used + growth > room * MAX_PLACE_BYTES:
        raise LimitError(
            f"As they are stored, the tables here would pass their limit of "
            f"{MAX_PLACE_BYTES >> 20} MB. Delete one."
        )


def set_hidden(connection: Connection, caller: Caller, name: str, hidden: bool) -> str:
    stored = require_owner(connection, caller, name)
    if not hidden:
        _refuse_cycle(connection, caller, stored.name, _links(connection, stored))
    author_id = caller.user_id if hidden else stored.author_id
    connection.execute(
        "UPDATE tables SET hidden = ?, author_id = ? WHERE id = ?",
        (hidden, author_id, stored.version),
    )
    return stored.name


def load(connection: Connection, stored: Stored) -> Table:
    return read_contents(connection, stored.version)


def excerpt(connection: Connection, stored: Stored, places: range) -> Excerpt:
    return read_excerpt(connection, stored.version, places)


def require_owner(connection: Connection, caller: Caller, name: str) -> Stored:
    """A table that the caller may change."""
    stored = require(connection, caller, name)
    _require_right(caller, stored)
    return stored


def delete(connection: Connection, caller: Caller, name: str) -> str:
    stored = require_owner(connection, caller, name)
    connection.execute("DELETE FROM tables WHERE id = ?", (stored.version,))
    return stored.name


def listing(connection: Connection, caller: Caller) -> list[Stored]:
    return list(_visible(connection, caller).values())


def names(connection: Connection, caller: Caller, typed: str, limit: int) -> list[str]:
    """Names that hold what was typed, with those that start with it first."""
    rows = connection.execute(
        f"SELECT name FROM tables WHERE {_SEEN} AND instr(key, :typed)"
        " ORDER BY instr(key, :typed) > 1, key LIMIT :limit",
        _seen_by(caller, typed=name_key(typed), limit=limit),
    )
    return [name for (name,) in rows]


def draw(
    connection: Connection,
    caller: Caller,
    name: str,
    *,
    count: int = 1,
    unique: bool = False,
    modifier: int = 0,
    column: str | None = None,
    separately: bool = False,
    platonic: bool = False,
    randomizer: Randomizer | None = None,
    on_hidden: Callable[[], object] = lambda: None,
) -> list[tuple[str, Drawing]]:
    """From the table of that name, or else from each of several with commas between them.

    `on_hidden` is called if a hidden table has a part in the result, if only through a link.
    """
    contents = cache(partial(read_source, connection))

    def source(stored: Stored, linkers: frozenset[int]) -> Source:
        if stored.hidden:
            on_hidden()
        lookup = partial(follow, linkers | {stored.author_id})
        return contents(stored.version)._replace(lookup=lookup)

    def follow(linkers: frozenset[int], linked_name: str) -> Source | None:
        linked = find(connection, caller, linked_name)
        # Or a player's table would show a secret as soon as the game master drew from it.
        if not linked or (linked.hidden and linkers - {linked.author_id, caller.user_id}):
            return None
        return source(linked, linkers)

    wanted = _each_named(connection, caller, name)
    if len(wanted) > 1 and count * len(wanted) > MAX_DRAWS:
        raise LimitError(f"These come to more than {MAX_DRAWS} draws.")
    drawer = Drawer(platonic, randomizer)
    drawn = partial(
        drawer.draw,
        count=count,
        unique=unique,
        modifier=modifier,
        column=column,
        separately=separately,
    )
    return [(stored.name, drawn(source(stored, frozenset()))) for stored in wanted]


def link_notes(connection: Connection, caller: Caller, saved: Sequence[Stored]) -> list[str]:
    """What keeps the links of these tables from working, as things stand."""
    known = _visible(connection, caller)

    @cache
    def links(stored: Stored) -> set[str]:
        expect()
        return _links(connection, stored)

    missing, barred = set(), set()
    for stored in saved:
        for key in links(stored):
            if key not in known:
                missing.add(key)
            elif known[key].hidden and not stored.hidden:
                barred.add(key)
    reached = set(saved)
    for _ in range(MAX_LINK_DEPTH + 1):
        expect()
        reached = {known[key] for stored in reached for key in known.keys() & links(stored)}
    faults = (
        ("Links lead nowhere until there is a table named", missing),
        ("Other players' draws will not follow the links to the hidden", barred),
    )
    notes = [
        f"{why} {some_of([quoted(key) for key in sorted(keys)])}." for why, keys in faults if keys
    ]
    if reached:
        notes.append(f"Some links go more than {MAX_LINK_DEPTH} deep, which a draw refuses.")
    return notes


def find(connection: Connection, caller: Caller, name: str) -> Stored | None:
    row = connection.execute(
        f"SELECT {_STORED} FROM tables WHERE {_SEEN} AND key = :key",
        _seen_by(caller, key=name_key(name)),
    ).fetchone()
    return Stored(*row) if row else None


def require(connection: Connection, caller: Caller, name: str) -> Stored:
    if stored := find(connection, caller, name):
        return stored
    known = _visible(connection, caller)
    close = [known[key].name for key in get_close_matches(name_key(name)[:MAX_NAME], known)]
    near = list(dict.fromkeys(close + names(connection, caller, name, 3)))[:3]
    hint = f" Did you mean {' or '.join(map(quoted, near))}?" if near else ""
    raise TableError(f"There is no table named {quoted(name)} here.{hint}")


def _each_named(connection: Connection, caller: Caller, typed: str) -> list[Stored]:
    if stored := find(connection, caller, typed):
        return [stored]
    parts = [part.strip() for part in typed.split(",") if part.strip()] or [typed]
    if len(parts) > MAX_TABLES_A_DRAW:
        raise LimitError(f"One draw can be from {MAX_TABLES_A_DRAW} tables at most.")
    return [require(connection, caller, part) for part in parts]


def _seen_by(caller: Caller, **more: object) -> dict[str, object]:
    return {
        "place": caller.place,
        "user": caller.user_id,
        "is_moderator": caller.is_moderator,
        **more,
    }


def _visible(connection: Connection, caller: Caller) -> dict[str, Stored]:
    rows = connection.execute(
        f"SELECT key, {_STORED} FROM tables WHERE {_SEEN} ORDER BY key", _seen_by(caller)
    )
    return {key: Stored(*row) for key, *row in rows}


def _links(connection: Connection, stored: Stored) -> set[str]:
    row = connection.execute("SELECT links FROM tables WHERE id = ?", (stored.version,)).fetchone()
    return set(json.loads(row[0])) if row else set()


def _require_right(caller: Caller, stored: Stored) -> None:
    if caller.user_id != stored.author_id and not caller.is_moderator:
        raise NotAllowedError(
            f"Only its author or a moderator can change or delete {quoted(stored.name)}."
        )


def _refuse_cycle(connection: Connection, caller: Caller, name: str, links: set[str]) -> None:
    own = name_key(name)
    unvisited = _visible(connection, caller) if links else {}
    queue: deque[tuple[set[str], list[str]]] = deque([(links, [])])
    while queue:
        links, path = queue.popleft()
        if own in links:
            route = f" through {some_of(path)}" if path else ""
            raise TableError(f"{quoted(name)} would lead back to itself{route}, which is a cycle.")
        for key in sorted(links & unvisited.keys()):
            onward = unvisited.pop(key)
            queue.append((_links(connection, onward), [*path, quoted(onward.name)]))
