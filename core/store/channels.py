"""What a channel keeps besides its fight: shared counters, a deck, and whether it is recorded."""

import json
from enum import StrEnum
from sqlite3 import Connection
from typing import Any, NamedTuple

from core.callers import Caller
from core.errors import DicestatError, LimitError
from core.play import decks
from core.play.decks import Deck
from core.words import say

DECK_IDLE_SECONDS = 365 * 24 * 3600
# Channels with each kind of thing: in a server, and of those begun by one who is no moderator.
MOST_CHANNELS, MOST_OF_A_MEMBER = 200, 20


class Scene(NamedTuple):
    """Who asks, where and when. A button also has the `key` of the fight that it was made for."""

    caller: Caller
    channel_id: int
    now: float
    key: str | None = None

    @property
    def where(self) -> tuple[str, int]:
        return self.caller.place, self.channel_id


class Kept(StrEnum):
    COUNTERS = "shared counters"
    DECK = "a deck"
    RECORD = "a record"
    # These are in its fight.
    EFFECTS = "effects"
    MONSTERS = "monsters"


_HERE = "place = ? AND channel_id = ? AND kind = ?"


def find(connection: Connection, scene: Scene, kind: Kept) -> tuple[Any, int] | None:
    """With the id of whoever began it."""
    found = connection.execute(
        f"SELECT state, author_id FROM channels WHERE {_HERE}", (*scene.where, kind)
    ).fetchone()
    return (json.loads(found[0]), found[1]) if found else None


def put(connection: Connection, scene: Scene, kind: Kept, state: object) -> None:
    caller, row = scene.caller, (json.dumps(state, ensure_ascii=False), int(scene.now))
    update = f"UPDATE channels SET state = ?, changed_at = ? WHERE {_HERE}"
    if connection.execute(update, (*row, *scene.where, kind)).rowcount:
        return
    # Those of a forgotten member are left out, or /forget would be a way to take all the room.
    begun, own = connection.execute(
        "SELECT count(*), total(author_id = ?) FROM channels"
        " WHERE place = ? AND kind = ? AND author_id",
        (caller.user_id, caller.place, kind),
    ).fetchone()
    if begun >= MOST_CHANNELS or (own >= MOST_OF_A_MEMBER and not caller.is_moderator):
        sentence = say("There is room for that in {most} channels, and a member can begin {own}.")
        raise LimitError(sentence.format(most=MOST_CHANNELS, own=MOST_OF_A_MEMBER))
    connection.execute(
        "INSERT INTO channels (state, changed_at, place, channel_id, kind, author_id)"
        " VALUES (?, ?, ?, ?, ?, ?)",
        (*row, *scene.where, kind, caller.user_id),
    )


def delete(connection: Connection, scene: Scene, kind: Kept) -> None:
    connection.execute(f"DELETE FROM channels WHERE {_HERE}", (*scene.where, kind))


def in_use(connection: Connection) -> set[tuple[Kept, str, int]]:
    """What a roll has to look for, and in which channels."""
    rows = connection.execute(
        "SELECT kind, place, channel_id FROM channels UNION SELECT ?, place, channel_id FROM fights"
        " WHERE json_array_length(state, '$.effects')"
        " UNION SELECT ?, place, channel_id FROM fights",
        (Kept.EFFECTS, Kept.MONSTERS),
    )
    return {(Kept(kind), place, channel_id) for kind, place, channel_id in rows}


def deck(connection: Connection, scene: Scene) -> tuple[Deck, int]:
    if (found := find(connection, scene, Kept.DECK)) is None:
        raise DicestatError(say("There is no deck here. /deck new makes one."))
    return decks.restored(Deck(*found[0])), found[1]


def forget_user(connection: Connection, user_id: int) -> None:
    rows = connection.execute(
        "SELECT rowid, state FROM channels WHERE kind = ? AND instr(state, ?)",
        (Kept.DECK, str(user_id)),
    )
    for row, state in rows.fetchall():
        without = json.dumps(decks.forget(Deck(*json.loads(state)), user_id), ensure_ascii=False)
        connection.execute("UPDATE channels SET state = ? WHERE rowid = ?", (without, row))
