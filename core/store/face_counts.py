"""How often each face has come up for each player: counts, and nothing else about any roll."""

from collections.abc import Mapping
from sqlite3 import Connection
from typing import TypeAlias

from core.callers import Place

# (place, user, sides, face)
Key: TypeAlias = tuple[Place, int, int, int]


def add(connection: Connection, counts: Mapping[Key, int]) -> None:
    connection.executemany(
        "INSERT INTO faces (place, user_id, sides, face, count) VALUES (?, ?, ?, ?, ?)"
        " ON CONFLICT (place, user_id, sides, face) DO UPDATE SET count = count + excluded.count",
        [(*key, count) for key, count in counts.items()],
    )


def counted(
    connection: Connection, place: Place, user_id: int | None
) -> dict[tuple[int, int], int]:
    """By (sides, face), for one player or for all."""
    rows = connection.execute(
        "SELECT sides, face, sum(count) FROM faces WHERE place = :place"
        " AND (:user IS NULL OR user_id = :user) GROUP BY sides, face",
        {"place": place, "user": user_id},
    )
    return {(sides, face): count for sides, face, count in rows}
