"""What a button needs and cannot carry in its id. It expires. Its SQL table is `keepsakes`."""

from sqlite3 import Connection

from core.callers import Caller
from core.errors import ExpiredError, NotAllowedError

LIFETIME_SECONDS = 30 * 24 * 3600
# For each user. The oldest give way.
MOST_KEPT = 2_000
MOST_CHARACTERS = 2_000_000


def keep(connection: Connection, caller: Caller, texts: dict[str, str], now: float) -> None:
    connection.executemany(
        "INSERT INTO keepsakes (key, place, user_id, text, expires) VALUES (?, ?, ?, ?, ?)"
        " ON CONFLICT (key) DO UPDATE SET expires = excluded.expires",
        [
            (key, caller.place, caller.user_id, text, int(now + LIFETIME_SECONDS))
            for key, text in texts.items()
        ],
    )
    connection.execute(
        """DELETE FROM keepsakes WHERE rowid IN (SELECT id FROM (
            SELECT rowid AS id, count(*) OVER newer AS n, sum(length(text)) OVER newer AS size
            FROM keepsakes WHERE user_id = ? WINDOW newer AS (ORDER BY expires DESC, rowid DESC)
        ) WHERE n > ? OR size > ?)""",
        (caller.user_id, MOST_KEPT, MOST_CHARACTERS),
    )


def recall(connection: Connection, key: str, now: float) -> str | None:
    found = connection.execute(
        "SELECT text FROM keepsakes WHERE key = ? AND expires > ?", (key, now)
    ).fetchone()
    return None if found is None else str(found[0])


def own(connection: Connection, caller: Caller, key: str, now: float) -> str:
    """For a button that only its owner may press, and only once."""
    found = connection.execute(
        "SELECT user_id, text FROM keepsakes WHERE key = ? AND expires > ?", (key, now)
    ).fetchone()
    if found is None:
        raise ExpiredError("That has been used already, or has expired.")
    if found[0] != caller.user_id:
        raise NotAllowedError("That is only for the one who rolled.")
    return str(found[1])


def use_up(connection: Connection, caller: Caller, key: str, now: float) -> None:
    """Of two clicks at once, only one gets past this."""
    own(connection, caller, key, now)
    connection.execute("DELETE FROM keepsakes WHERE key = ?", (key,))


def expire(connection: Connection, now: float) -> None:
    connection.execute("DELETE FROM keepsakes WHERE expires <= ?", (now,))
