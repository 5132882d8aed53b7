"""The fight in each channel. It is read and written whole, so it is one row, as JSON."""

import json
import time
from collections.abc import Callable
from dataclasses import replace
from sqlite3 import Connection
from typing import NamedTuple

from core.callers import Caller, Place
from core.errors import DicestatError, ExpiredError, LimitError
from core.play import initiative
from core.play.initiative import Combatant, Fight, Rank, Turn

IDLE_SECONDS = 30 * 24 * 3600
MAX_FIGHTS = 100
MAX_FIGHTS_OF_A_MEMBER = 20


class Scene(NamedTuple):
    """Who asks, where and when. A button also has the `key` of the fight that it was made for."""

    caller: Caller
    channel_id: int
    now: float
    key: str | None = None


class Change(NamedTuple):
    """`due` has the hidden monsters that the caller is to be told about."""

    before: Fight
    after: Fight
    due: list[Combatant]


def start(connection: Connection, scene: Scene, fight: Fight) -> None:
    place = scene.caller.place
    connection.execute(
        "DELETE FROM fights WHERE place = ? AND changed_at <= ?", (place, scene.now - IDLE_SECONDS)
    )
    rows = connection.execute(
        "SELECT channel_id, json_extract(state, '$.game_master_id') FROM fights WHERE place = ?",
        (place,),
    )
    masters = dict(rows.fetchall())
    if scene.channel_id in masters:
        raise DicestatError("A fight is on here. /init show shows it, and /init end ends it.")
    # Those of a forgotten game master are left out, or /forget would be a way to take all the room.
    running = [each for each in masters.values() if each is not None]
    if len(running) >= MAX_FIGHTS:
        raise LimitError(f"There is room for {MAX_FIGHTS} fights at once. End one first.")
    is_member = scene.caller.server_id is not None and not scene.caller.is_moderator
    if is_member and running.count(scene.caller.user_id) >= MAX_FIGHTS_OF_A_MEMBER:
        raise LimitError(f"You can run {MAX_FIGHTS_OF_A_MEMBER} fights at once. End one first.")
    _put(connection, scene, fight)


def look(connection: Connection, scene: Scene) -> Fight:
    fight = _found(connection, scene.caller.place, scene.channel_id, scene.now)
    if fight and scene.key in (None, fight.key):
        return fight
    if scene.key is None:
        raise ExpiredError("There is no fight here. /init start begins one.")
    if scene.caller.server_id is None:
        raise ExpiredError(
            "That fight has ended, or is someone else's. A fight can be shared only in a server "
            "that has added dicestat."
        )
    raise ExpiredError("That fight has ended.")


def change(connection: Connection, scene: Scene, rule: Callable[[Fight], Fight]) -> Change:
    before = look(connection, scene)
    after, due = initiative.announce(rule(before), scene.caller)
    if after.moves != before.moves:
        # The clock, and not the scene: a command that came while this one waited has not seen it.
        after = replace(after, moved_at=time.time(), moved_by=scene.caller.user_id)
    if after != before:
        _put(connection, scene, after)
    return Change(before, after, due)


def end(connection: Connection, scene: Scene) -> Fight:
    fight = look(connection, scene)
    initiative.require_control(fight, scene.caller)
    connection.execute(
        "DELETE FROM fights WHERE place = ? AND channel_id = ?",
        (scene.caller.place, scene.channel_id),
    )
    return fight


def game_master(connection: Connection, place: Place, channel_id: int, now: float) -> int | None:
    fight = _found(connection, place, channel_id, now)
    return fight.game_master_id if fight else None


def expire(connection: Connection, now: float) -> None:
    connection.execute("DELETE FROM fights WHERE changed_at <= ?", (now - IDLE_SECONDS,))


def forget_user(connection: Connection, user_id: int) -> None:
    rows = connection.execute(
        "SELECT rowid, state FROM fights WHERE instr(state, ?)", (str(user_id),)
    )
    for row, state in rows.fetchall():
        without = _written(initiative.forget(_read(state), user_id))
        connection.execute("UPDATE fights SET state = ? WHERE rowid = ?", (without, row))


def _found(connection: Connection, place: Place, channel_id: int, now: float) -> Fight | None:
    row = connection.execute(
        "SELECT state FROM fights WHERE place = ? AND channel_id = ? AND changed_at > ?",
        (place, channel_id, now - IDLE_SECONDS),
    ).fetchone()
    return _read(row[0]) if row else None


def _put(connection: Connection, scene: Scene, fight: Fight) -> None:
    connection.execute(
        "INSERT OR REPLACE INTO fights (place, channel_id, changed_at, state) VALUES (?, ?, ?, ?)",
        (scene.caller.place, scene.channel_id, int(scene.now), _written(fight)),
    )


def _written(fight: Fight) -> str:
    """The names of a fight's fields, and the order of those in its tuples, are a stored format."""
    return json.dumps(vars(fight), separators=(",", ":"))


def _read(state: str) -> Fight:
    fields = json.loads(state)
    *earlier, turn = (Turn(n, Rank(*rank)) for n, rank in [*fields["earlier"], fields["turn"]])
    order = tuple(Combatant(name, Rank(*rank), *rest) for name, rank, *rest in fields["order"])
    due = tuple(Rank(*rank) for rank in fields["unannounced"])
    fields |= {"order": order, "turn": turn, "earlier": tuple(earlier), "unannounced": due}
    return Fight(**fields)
