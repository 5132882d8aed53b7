"""Secret results, kept here so that no message or button id has to carry one. They expire."""

from sqlite3 import Connection
from typing import NamedTuple

from core.callers import Caller
from core.errors import ExpiredError, NotAllowedError
from core.store import shelves
from core.words import say

LIFETIME_SECONDS = 30 * 24 * 3600
# For each user. The oldest give way.
MOST_KEPT = 500


class Secret(NamedTuple):
    """`witness_id` is the one other person who may look. If it `is_blind`, the roller may not."""

    roller_id: int
    witness_id: int | None
    dice: str
    result: str
    rolled_at: int
    is_blind: bool = False


def keep(connection: Connection, caller: Caller, key: str, secret: Secret) -> None:
    shelves.check_length(secret.result)
    connection.execute(
        "INSERT INTO secrets (key, place, user_id, witness_id, dice, result, rolled_at, blind)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (key, caller.place, *secret),
    )
    shelves.trim(connection, caller.user_id, "secrets", "result", "rowid DESC", MOST_KEPT)


def look(connection: Connection, caller: Caller, key: str, now: float) -> Secret:
    found = connection.execute(
        "SELECT user_id, witness_id, dice, result, rolled_at, blind FROM secrets"
        " WHERE key = ? AND rolled_at > ?",
        (key, now - LIFETIME_SECONDS),
    ).fetchone()
    if found is None:
        raise ExpiredError(say("That button has expired, and its roll is no longer kept."))
    secret = Secret(*found)
    if secret.is_blind and caller.user_id != secret.witness_id:
        raise NotAllowedError(say("This roll is blind: only the game master sees it."))
    if caller.user_id not in (secret.roller_id, secret.witness_id):
        raise NotAllowedError(say("This roll is secret, and it is not for you."))
    return secret


def may_reveal(connection: Connection, caller: Caller, key: str) -> bool:
    found = connection.execute(
        "SELECT 1 FROM secrets WHERE key = ? AND user_id = ? AND NOT revealed",
        (key, caller.user_id),
    )
    return found.fetchone() is not None


def mark_revealed(connection: Connection, key: str) -> None:
    connection.execute("UPDATE secrets SET revealed = 1 WHERE key = ?", (key,))
