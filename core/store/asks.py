"""A roll that was asked of everyone, and each player's one answer. They expire."""

from sqlite3 import Connection
from typing import NamedTuple

from core.errors import DicestatError, ExpiredError, LimitError
from core.store import shelves
from core.store.channels import Scene
from core.words import say

LIFETIME_SECONDS = 30 * 24 * 3600
# For each asker. The oldest give way.
MOST_KEPT = 100
MOST_ANSWERS = 25


class Answer(NamedTuple):
    user_id: int
    who: str
    result: str
    is_success: bool | None


class Ask(NamedTuple):
    key: str
    asker_id: int
    dice: str
    is_blind: bool
    answers: tuple[Answer, ...] = ()


def keep(connection: Connection, scene: Scene, ask: Ask) -> None:
    connection.execute(
        "INSERT INTO asks (place, asked_at, key, user_id, dice, blind) VALUES (?, ?, ?, ?, ?, ?)",
        (scene.caller.place, int(scene.now), *ask[:-1]),
    )
    shelves.trim(connection, ask.asker_id, "asks", "dice", "rowid DESC", MOST_KEPT)


def look(connection: Connection, scene: Scene, key: str) -> Ask:
    found = connection.execute(
        "SELECT user_id, dice, blind FROM asks WHERE key = ? AND asked_at > ?",
        (key, scene.now - LIFETIME_SECONDS),
    ).fetchone()
    if found is None:
        raise ExpiredError(say("That is no longer kept. Ask again with /ask."))
    rows = connection.execute(
        "SELECT user_id, who, result, success FROM answers WHERE ask = ? ORDER BY rowid", (key,)
    )
    return Ask(key, found[0], found[1], bool(found[2]), tuple(Answer(*row) for row in rows))


def answer(connection: Connection, scene: Scene, key: str, answer: Answer) -> None:
    given = look(connection, scene, key).answers
    if any(each.user_id == answer.user_id for each in given):
        raise DicestatError(say("You have rolled this already."))
    if len(given) >= MOST_ANSWERS:
        raise LimitError(say("There is room for {most} answers.", most=MOST_ANSWERS))
    connection.execute(
        "INSERT INTO answers (ask, place, user_id, who, result, success) VALUES (?, ?, ?, ?, ?, ?)",
        (key, scene.caller.place, *answer),
    )
