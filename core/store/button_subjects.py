"""What a button needs and cannot carry in its id. It expires. Its SQL table is `keepsakes`."""

from collections.abc import Callable
from sqlite3 import Connection

from core.callers import Caller
from core.errors import ExpiredError, NotAllowedError
from core.store import shelves
from core.words import say

LIFETIME_SECONDS = 30 * 24 * 3600
# For each user. The oldest give way.
MOST_KEPT = 2_000


def keep(connection: Connection, caller: Caller, texts: dict[str, str], now: float) -> None:
    for text in texts.values():
        shelves.check_length(text)
    connection.executemany(
        "INSERT INTO keepsakes (key, place, user_id, text, expires) VALUES (?, ?, ?, ?, ?)"
        " ON CONFLICT (key) DO UPDATE SET expires = excluded.expires",
        [
            (key, caller.place, caller.user_id, text, int(now + LIFETIME_SECONDS))
            for key, text in texts.items()
        ],
    )
    newest_first = "expires DESC, rowid DESC"
    shelves.trim(connection, caller.user_id, "keepsakes", "text", newest_first, MOST_KEPT)


def recall(connection: Connection, key: str, now: float) -> str | None:
    found = connection.execute(
        "SELECT text FROM keepsakes WHERE key = ? AND expires > ?", (key, now)
    ).fetchone()
    return None if found is None else str(found[0])


def own(connection: Connection, caller: Caller, key: str, now: float) -> str:
    """For a button that only its owner may press."""
    found = connection.execute(
        "SELECT user_id, text FROM keepsakes WHERE key = ? AND expires > ?", (key, now)
    ).fetchone()
    if found is None:
        raise ExpiredError(say("That has been used already, or has expired."))
    if found[0] != caller.user_id:
        raise NotAllowedError(say("That is only for the one who rolled."))
    return str(found[1])


def change(
    connection: Connection, caller: Caller, key: str, rule: Callable[[str], str], now: float
) -> str:
    text = rule(own(connection, caller, key, now))
    connection.execute("UPDATE keepsakes SET text = ? WHERE key = ?", (text, key))
    return text
