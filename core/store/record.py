"""The record of what was rolled and changed in the open, in a channel that has asked for one."""

from sqlite3 import Connection
from typing import NamedTuple

from core.budget import expect
from core.errors import DicestatError
from core.store import channels
from core.store.channels import Kept, Scene
from core.text import shortened
from core.words import say

LIFETIME_SECONDS = 90 * 24 * 3600
# For each user, whose oldest give way. So nobody can push out what others rolled.
MOST_KEPT = 5_000
MOST_EXPORTED = 10_000
LONGEST_TITLE, LONGEST_TEXT = 200, 600

_SECONDS_A_LINE = 5e-5


class Happening(NamedTuple):
    at: int
    who: str
    title: str
    text: str


def is_on(connection: Connection, scene: Scene) -> bool:
    return channels.find(connection, scene, Kept.RECORD) is not None


def switch(connection: Connection, scene: Scene, who: str, text: str, *, on: bool) -> None:
    """`text` is the entry that tells of it."""
    if on and is_on(connection, scene):
        raise DicestatError(say("This channel is already being recorded."))
    if not (on or is_on(connection, scene)):
        raise DicestatError(say("This channel is not being recorded."))
    channels.put(connection, scene, Kept.RECORD, None)
    add(connection, scene, who, "", text)
    if not on:
        channels.delete(connection, scene, Kept.RECORD)


def erase(connection: Connection, scene: Scene) -> None:
    if scene.caller.server_id is not None:
        scene.caller.require_moderator()
    channels.delete(connection, scene, Kept.RECORD)
    connection.execute("DELETE FROM record WHERE place = ? AND channel_id = ?", scene.where)


def add(connection: Connection, scene: Scene, who: str, title: str, text: str) -> None:
    """Nothing, unless the record is on."""
    if not is_on(connection, scene):
        return
    user_id = scene.caller.user_id
    said = shortened(title, LONGEST_TITLE), shortened(text, LONGEST_TEXT)
    connection.execute(
        "INSERT INTO record (place, channel_id, user_id, at, who, title, text)"
        " VALUES (?, ?, ?, ?, ?, ?, ?)",
        (*scene.where, user_id, int(scene.now), who, *said),
    )
    connection.execute(
        "DELETE FROM record WHERE id IN"
        " (SELECT id FROM record WHERE user_id = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
        (user_id, MOST_KEPT),
    )


def latest(connection: Connection, scene: Scene, most: int) -> tuple[list[Happening], int]:
    """From the oldest of them, and how many there are in all."""
    here = "FROM record WHERE place = ? AND channel_id = ?"
    (count,) = connection.execute(f"SELECT count(*) {here}", scene.where).fetchone()
    if not count:
        raise DicestatError(say("This channel has no record. /log start begins one."))
    expect(min(count, most) * _SECONDS_A_LINE)
    rows = connection.execute(
        f"SELECT at, who, title, text {here} ORDER BY id DESC LIMIT ?", (*scene.where, most)
    )
    return [Happening(*row) for row in rows][::-1], count
