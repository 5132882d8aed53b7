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
from core.errors import LimitError, NotAllowedError, StaleError
from core.store.table_rows import Packed, read_contents, read_source, write_contents
from core.tables.draft import MAX_ENTRIES
from core.tables.drawing import Drawer, Drawing, too_many_draws
from core.tables.errors import TableError, noted, quoted, some_of
from core.tables.import_export import MAX_TABLE_BYTES
from core.tables.links import MAX_DRAWS
from core.tables.table import MAX_NAME, MAX_TABLES, Source, Table, checked_name, name_key
from core.words import join, one_of, say

MAX_TABLES_A_DRAW = 10
MAX_PLACE_BYTES = 20 * 2**20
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
    old = check_may_save(connection, caller, name, replace=True, size=table.size)
    if (old and old.version) != replacing:
        sentence = say("Nothing was saved, because {name} has changed in the meantime.")
        raise StaleError(sentence.format(name=quoted(name)))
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


def check_may_save(
    connection: Connection, caller: Caller, name: str, *, replace: bool, size: int = 0
) -> Stored | None:
    """Raise what `save` would, as far as a name and a size can tell. Gives the table to replace."""
    old = find(connection, caller, checked_name(name))
    if old and not replace:
        raise TableError(say("There is already a table named {name}.", name=quoted(old.name)))
    if old:
        _require_right(caller, old)
    elif find(connection, caller._replace(is_moderator=True), name):
        sentence = say("The name {name} cannot be used here. Choose another.")
        raise NotAllowedError(sentence.format(name=quoted(name)))
    _require_room(connection, caller, 0 if old else 1, size - (old.size if old else 0))
    return old


def _require_room(connection: Connection, caller: Caller, more: int, growth: int) -> None:
    count, used, own_count, own_used = connection.execute(
        "SELECT count(*), total(bytes), total(author_id = :user),"
        " total(bytes * (author_id = :user)) FROM tables WHERE place = :place",
        _seen_by(caller),
    ).fetchone()
    is_modest = own_count + more <= _FEW_TABLES and own_used + growth <= MAX_TABLE_BYTES
    room = 1 + _RESERVE if is_modest else 1
    is_too_many = more and count + more > room * MAX_TABLES
    if is_too_many or (growth > 0 and used + growth > room * MAX_PLACE_BYTES):
        sentence = say("There is room here for {most} tables, in {megabytes} MB. Delete one.")
        raise LimitError(sentence.format(most=MAX_TABLES, megabytes=MAX_PLACE_BYTES >> 20))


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


def load(connection: Connection, stored: Stored, places: range = range(MAX_ENTRIES)) -> Table:
    return read_contents(connection, stored.version, places)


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
    drawer: Drawer,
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
    if drawer.count * len(wanted) > MAX_DRAWS:
        raise too_many_draws()
    return [(stored.name, drawer.draw(source(stored, frozenset()))) for stored in wanted]


def link_notes(connection: Connection, caller: Caller, saved: Sequence[Stored]) -> list[str]:
    """What keeps the links of these tables from working, as things stand."""
    known = _visible(connection, caller)
    missing, barred = [], []
    for stored in saved:
        expect()
        for key in sorted(_links(connection, stored)):
            if key not in known:
                missing.append(quoted(key))
            elif known[key].hidden and not stored.hidden:
                barred.append(quoted(key))
    notes = noted(say("Links lead nowhere until these tables exist"), missing)
    return notes + noted(say("Other players' draws will not follow links to hidden tables"), barred)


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
    sentences = [say("There is no table named {name} here.", name=quoted(name))]
    if near:
        sentences.append(say("Did you mean {offers}?", offers=one_of(map(quoted, near))))
    raise TableError(join(" ", sentences))


def _each_named(connection: Connection, caller: Caller, typed: str) -> list[Stored]:
    if stored := find(connection, caller, typed):
        return [stored]
    parts = [part.strip() for part in typed.split(",") if part.strip()] or [typed]
    if len(parts) > MAX_TABLES_A_DRAW:
        raise LimitError(say("One draw can be from {most} tables at most.", most=MAX_TABLES_A_DRAW))
    return [require(connection, caller, part) for part in parts]


def _seen_by(caller: Caller, **more: object) -> dict[str, object]:
    return dict(place=caller.place, user=caller.user_id, is_moderator=caller.is_moderator, **more)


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
        sentence = say("Only its author or a moderator can change or delete {name}.")
        raise NotAllowedError(sentence.format(name=quoted(stored.name)))


def _refuse_cycle(connection: Connection, caller: Caller, name: str, links: set[str]) -> None:
    own = name_key(name)
    unvisited = _visible(connection, caller) if links else {}
    queue = deque([(links, [quoted(name)])])
    while queue:
        links, path = queue.popleft()
        if own in links:
            sentence = say("A table would lead back to itself, in a cycle of links: {tables}.")
            raise TableError(sentence.format(tables=some_of(path)))
        for key in sorted(links & unvisited.keys()):
            onward = unvisited.pop(key)
            queue.append((_links(connection, onward), [*path, quoted(onward.name)]))
