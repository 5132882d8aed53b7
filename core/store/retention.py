"""Deleting what has expired, and all that is stored about a user or a server that has left."""

from collections.abc import Callable, Collection
from sqlite3 import Connection

from core.callers import Place, server_id_of, user_place
from core.store import (
    asks,
    channels,
    fights,
    panel_rolls,
    receipts,
    record,
    secrets,
)

GRACE_SECONDS = 30 * 24 * 3600
IDLE_SECONDS = 365 * 24 * 3600

_NOBODY = 0
# The rows that expire, each up to the column that has its time.
_LIFETIMES = {
    "keepsakes WHERE expires": 0,
    "secrets WHERE rolled_at": secrets.LIFETIME_SECONDS,
    "panel_rolls WHERE used_at": panel_rolls.IDLE_SECONDS,
    "fights WHERE changed_at": fights.IDLE_SECONDS,
    f"channels WHERE kind = '{channels.Kept.DECK}' AND changed_at": channels.DECK_IDLE_SECONDS,
    "receipts WHERE made_at": receipts.LIFETIME_SECONDS,
    "asks WHERE asked_at": asks.LIFETIME_SECONDS,
    "record WHERE at": record.LIFETIME_SECONDS,
}


def forget_user(connection: Connection, user_id: int) -> None:
    """What they added to a server, such as a table, is the server's, and stays with no author."""
    _delete_place(connection, user_place(user_id))
    for kind in (fights, channels):
        kind.forget_user(connection, user_id)
    for table in _having(connection, "user_id"):
        connection.execute(f"DELETE FROM {table} WHERE user_id = ?", (user_id,))
    connection.execute("UPDATE secrets SET witness_id = NULL WHERE witness_id = ?", (user_id,))
    for table in _having(connection, "author_id"):
        update = f"UPDATE {table} SET author_id = ? WHERE author_id = ?"
        connection.execute(update, (_NOBODY, user_id))


def expire(connection: Connection, now: float) -> None:
    for rows, seconds in _LIFETIMES.items():
        connection.execute(f"DELETE FROM {rows} <= ?", (now - seconds,))


def note_departures(connection: Connection, places: Collection[Place], now: float) -> None:
    connection.executemany(
        "INSERT OR IGNORE INTO departures (place, since) VALUES (?, ?)",
        [(place, int(now)) for place in places],
    )


def note_presence(connection: Connection, places: Collection[Place]) -> None:
    connection.executemany("DELETE FROM departures WHERE place = ?", [(each,) for each in places])


def note_use(connection: Connection, places: Collection[Place], now: float) -> None:
    """Of servers without the bot's user. Nothing tells when they leave, so their grace is long."""
    note_presence(connection, places)
    note_departures(connection, places, now + IDLE_SECONDS - GRACE_SECONDS)


def sweep_servers(
    connection: Connection, is_ours: Callable[[int], bool], present: Collection[int], now: float
) -> list[Place]:
    """Bring departures up to date, and delete the servers whose grace is over. Returns those.

    Another process may serve other shards from this file, and only it knows about its servers.
    """
    every_place = " UNION ".join(
        f"SELECT place FROM {table}" for table in _having(connection, "place")
    )
    servers = {place: server_id_of(place) for (place,) in connection.execute(every_place)}
    ours = {place for place, server in servers.items() if server and is_ours(server)}
    absent = {place for place in ours if servers[place] not in present}
    note_presence(connection, ours - absent)
    note_departures(connection, absent, now)
    old = connection.execute(
        "SELECT place FROM departures WHERE since <= ?", (now - GRACE_SECONDS,)
    )
    gone = [place for (place,) in old.fetchall() if place in absent]
    for place in gone:
        _delete_place(connection, place)
    return gone


def _delete_place(connection: Connection, place: Place) -> None:
    for table in _having(connection, "place"):
        connection.execute(f"DELETE FROM {table} WHERE place = ?", (place,))


def _having(connection: Connection, column: str) -> list[str]:
    """From the schema, so that a new table cannot be overlooked."""
    rows = connection.execute(
        "SELECT m.name FROM sqlite_master m, pragma_table_info(m.name) c"
        " WHERE m.type = 'table' AND c.name = ?",
        (column,),
    )
    return [name for (name,) in rows]
