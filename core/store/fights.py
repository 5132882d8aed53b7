"""The fight in each channel. It is read and written whole, so it is one row, as JSON."""

import json
import time
from collections.abc import Callable
from dataclasses import replace
from sqlite3 import Connection
from typing import Any, NamedTuple

from core.errors import DicestatError, ExpiredError, LimitError
from core.play import decks, initiative
from core.play.decks import Deck
from core.play.fight import Combatant, Effect, Fight, Rank, Turn, require_control
from core.randomizers import Randomizer
from core.store import channels, characters
from core.store.channels import Kept, Scene
from core.store.entries import StoredEntries, written
from core.words import say

IDLE_SECONDS = 30 * 24 * 3600
MAX_FIGHTS = 100
MAX_FIGHTS_OF_A_MEMBER = 20

ENDED = say("That fight has ended.")
ONLY_IN_A_SERVER = say("Others can join only in a server that has added dicestat.")


class Step(NamedTuple):
    before: Fight
    after: Fight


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
        raise DicestatError(say("A fight is on here. /init show shows it; /init end ends it."))
    # Those of a forgotten game master are left out, or /forget would be a way to take all the room.
    running = [each for each in masters.values() if each is not None]
    is_member = scene.caller.server_id is not None and not scene.caller.is_moderator
    own = running.count(scene.caller.user_id) if is_member else 0
    if len(running) >= MAX_FIGHTS or own >= MAX_FIGHTS_OF_A_MEMBER:
        sentence = say("There is room for {most} fights at once, and a member can run {own}.")
        raise LimitError(sentence.format(most=MAX_FIGHTS, own=MAX_FIGHTS_OF_A_MEMBER))
    put(connection, scene, fight)


def find(connection: Connection, scene: Scene, only: int | None = None) -> Fight | None:
    """With each player's character, as it now is, or `only` with one player's."""
    if (fight := _found(connection, scene, holding=str(only or ""))) is None:
        return None
    order = []
    for each in fight.order:
        player = scene.caller._replace(user_id=each.player_id or 0)
        is_wanted = each.character and only in (None, each.player_id)
        sheet = is_wanted and characters.find_stored(connection, player, each.character)
        order.append(each._replace(theirs=sheet[1]) if sheet else each)
    return replace(fight, order=tuple(order))


def look(connection: Connection, scene: Scene) -> Fight:
    fight = find(connection, scene)
    if fight and scene.key in (None, fight.key):
        return fight
    if scene.key is None:
        raise ExpiredError(say("There is no fight here. /init start begins one."))
    alone = say("That fight has ended, or is someone else's.") + " " + ONLY_IN_A_SERVER
    raise ExpiredError(alone if scene.caller.server_id is None else ENDED)


def change(
    connection: Connection, scene: Scene, rule: Callable[[Fight], Fight], randomizer: Randomizer
) -> Step:
    before = look(connection, scene)
    if (after := rule(before)) == before:
        return Step(before, after)
    is_new_round = after.turn.round > before.turn.round
    lacks_a_card = after.turn.round and any(each.rank.total == 0 for each in after.order)
    if after.cards and (is_new_round or lacks_a_card):
        found = channels.find(connection, scene, Kept.DECK)
        deck = Deck(*found[0]) if found else decks.DECKS["jokers"]
        after, deck = decks.deal(after, deck, randomizer, anew=is_new_round)
        channels.put(connection, scene, Kept.DECK, deck)
    if after.moves != before.moves:
        # The clock, and not the scene: a command that came while this one waited has not seen it.
        after = replace(after, moved_at=time.time(), moved_by=scene.caller.user_id)
    put(connection, scene, after)
    has_new_players = after.arrivals > before.arrivals
    return Step(before, look(connection, scene) if has_new_players else after)


def end(connection: Connection, scene: Scene) -> Fight:
    fight = look(connection, scene)
    require_control(fight, scene.caller)
    connection.execute("DELETE FROM fights WHERE place = ? AND channel_id = ?", scene.where)
    return fight


def own_effects(connection: Connection, scene: Scene, character: str) -> list[Effect]:
    """Each roll in the channel asks, so those who are not in the fight never have it read."""
    fight = find(connection, scene, only=scene.caller.user_id)
    own = fight and fight.played_by(scene.caller, character)
    return fight.effects_on(own) if fight and own else []


def monster_at_turn(connection: Connection, scene: Scene) -> Combatant | None:
    """Only for its game master."""
    fight = _found(connection, scene, holding=f'"game_master_id":{scene.caller.user_id},')
    return fight.current if fight and fight.current and not fight.current.player_id else None


def game_master(connection: Connection, scene: Scene) -> int | None:
    fight = _found(connection, scene)
    return fight.game_master_id if fight else None


def forget_user(connection: Connection, user_id: int) -> None:
    rows = connection.execute(
        "SELECT rowid, state FROM fights WHERE instr(state, ?)", (str(user_id),)
    )
    for row, state in rows.fetchall():
        without = _written(initiative.forget(_read(state), user_id))
        connection.execute("UPDATE fights SET state = ? WHERE rowid = ?", (without, row))


def _found(connection: Connection, scene: Scene, holding: str = "") -> Fight | None:
    row = connection.execute(
        "SELECT state FROM fights WHERE place = ? AND channel_id = ? AND changed_at > ?"
        " AND instr(state, ?)",
        (*scene.where, scene.now - IDLE_SECONDS, holding),
    ).fetchone()
    return _read(row[0]) if row else None


def put(connection: Connection, scene: Scene, fight: Fight) -> None:
    connection.execute(
        "INSERT OR REPLACE INTO fights (place, channel_id, changed_at, state) VALUES (?, ?, ?, ?)",
        (*scene.where, int(scene.now), _written(fight)),
    )


def _written(fight: Fight) -> str:
    """The names of a fight's fields, and the order of those in its tuples, are a stored format."""
    order = [(*each[:3], written(each.own), *each[4:-1]) for each in fight.order]
    return json.dumps(vars(fight) | {"order": order}, separators=(",", ":"))


def _effect(on: int, name: str, changes: Any, ends: Any, *marks: bool) -> Effect:
    until = Turn(ends[0], Rank(*ends[1])) if ends else None
    return Effect(on, name, tuple((what, how) for what, how in changes), until, *marks)


def _read(state: str) -> Fight:
    fields = json.loads(state)
    *earlier, turn = (Turn(n, Rank(*rank)) for n, rank in [*fields["earlier"], fields["turn"]])
    order = tuple(
        Combatant(name, Rank(*rank), player_id, StoredEntries(own), *rest)
        for name, rank, player_id, own, *rest in fields["order"]
    )
    fields["effects"] = tuple(_effect(*each) for each in fields.get("effects", ()))
    due = tuple(Rank(*rank) for rank in fields["unannounced"])
    fields |= {"order": order, "turn": turn, "earlier": tuple(earlier), "unannounced": due}
    return Fight(**fields)
