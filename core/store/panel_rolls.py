"""The rolls of panels that are too long for a button's id. Each is kept while it is in use."""

from sqlite3 import Connection

from core.callers import Caller
from core.errors import ExpiredError
from core.words import say

IDLE_SECONDS = 365 * 24 * 3600
# For each user. Those pressed longest ago give way.
MOST_KEPT = 1_000
_DAY = 24 * 3600


def keep(connection: Connection, caller: Caller, rolls: dict[str, str], now: float) -> None:
    connection.executemany(
        "INSERT INTO panel_rolls (key, place, user_id, dice, used_at) VALUES (?, ?, ?, ?, ?)",
        [(key, caller.place, caller.user_id, dice, int(now)) for key, dice in rolls.items()],
    )
    connection.execute(
        "DELETE FROM panel_rolls WHERE key IN (SELECT key FROM panel_rolls WHERE user_id = ?"
        " ORDER BY used_at DESC, rowid DESC LIMIT -1 OFFSET ?)",
        (caller.user_id, MOST_KEPT),
    )


def recall(connection: Connection, key: str, now: float) -> tuple[str, bool]:
    """The dice, and whether it is time to `note_use`. Once a day is enough."""
    found = connection.execute(
        "SELECT dice, used_at FROM panel_rolls WHERE key = ? AND used_at > ?",
        (key, now - IDLE_SECONDS),
    ).fetchone()
    if found is None:
        raise ExpiredError(say("That roll is no longer kept. Post the panel again with /panel."))
    return found[0], now - found[1] > _DAY


def note_use(connection: Connection, key: str, now: float) -> None:
    """For its whole panel, whose keys differ only after their dot."""
    panel = key.partition(".")[0]
    connection.execute(
        "UPDATE panel_rolls SET used_at = ? WHERE key BETWEEN ? AND ?",
        (int(now), f"{panel}.", f"{panel}/"),
    )
