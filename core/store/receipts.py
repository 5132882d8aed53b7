"""What each command changed, kept so that it can be taken back. Receipts expire.

Each change is a row, and the rows of one counter are its history, in the order of their ids.
"""

import json
from sqlite3 import Connection

from core.parser import name_key
from core.play.changes import Change, Holder, Receipt
from core.play.counters import Act, Adjustment
from core.play.formulas import Entry
from core.store import shelves
from core.store.channels import Scene

LIFETIME_SECONDS = 30 * 24 * 3600
# For each user. The oldest give way.
MOST_KEPT = 200
# Changes after these count as one sum.
MOST_REPLAYED = 30


def keep(connection: Connection, scene: Scene, receipt: Receipt) -> None:
    key, maker_id, changes, *details = receipt
    connection.execute(
        "INSERT INTO receipts (key, place, channel_id, user_id, made_at, cause, private, fight)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (key, *scene.where, maker_id, int(scene.now), *details),
    )
    for change in changes:
        add(connection, scene, receipt, change)
    shelves.trim(connection, maker_id, "receipts", "cause", "rowid DESC", MOST_KEPT)


def add(connection: Connection, scene: Scene, receipt: Receipt, change: Change) -> None:
    """As its counter's latest, even if it was stored before."""
    holder = change.holder
    if holder.character:
        sheet = f"{holder.player_id} {name_key(holder.character)}"
    else:
        sheet = f"{receipt.fight} {holder.combatant}" if holder.combatant else str(scene.channel_id)
    connection.execute("DELETE FROM changes WHERE id = ?", (change.id,))
    counter = json.dumps([scene.caller.place, sheet, change.adjustment.key])
    connection.execute(
        "INSERT INTO changes (receipt, place, user_id, counter, state) VALUES (?, ?, ?, ?, ?)",
        (receipt.key, scene.caller.place, holder.player_id, counter, _written(change)),
    )


def update(connection: Connection, change: Change) -> None:
    connection.execute("UPDATE changes SET state = ? WHERE id = ?", (_written(change), change.id))


def history(connection: Connection, change: Change) -> list[Change]:
    """That change as it now stands, and the next ones of its counter."""
    rows = connection.execute(
        "SELECT id, state FROM changes WHERE id >= :id"
        " AND counter = (SELECT counter FROM changes WHERE id = :id) ORDER BY id LIMIT :most",
        {"id": change.id, "most": 1 + MOST_REPLAYED},
    )
    return [_read(*row) for row in rows]


def look(connection: Connection, scene: Scene, key: str = "") -> Receipt | None:
    """With no key, the caller's latest in this channel."""
    which, value = ("key", key) if key else ("user_id", scene.caller.user_id)
    found = connection.execute(
        f"SELECT key, user_id, cause, private, fight FROM receipts WHERE {which} = ?"
        " AND +place = ? AND channel_id = ? AND made_at > ? ORDER BY rowid DESC LIMIT 1",
        (value, *scene.where, scene.now - LIFETIME_SECONDS),
    ).fetchone()
    if found is None:
        return None
    key, maker_id, cause, is_private, fight = found
    rows = connection.execute("SELECT id, state FROM changes WHERE receipt = ? ORDER BY id", (key,))
    return Receipt(key, maker_id, [_read(*row) for row in rows], cause, bool(is_private), fight)


def _written(change: Change) -> str:
    """The order of the fields, here and within, is a stored format."""
    return json.dumps(change[:-1], ensure_ascii=False, separators=(",", ":"))


def _read(id_: int, state: str) -> Change:
    holder, (name, act, amount, most), is_aimed, is_offer, halves, *entries = json.loads(state)
    before, after = (each and Entry.from_json(*each) for each in entries)
    adjustment = Adjustment(name, Act(act), amount, most)
    return Change(Holder(*holder), adjustment, is_aimed, is_offer, halves, before, after, id_)
