"""The fight in each channel."""

from sqlite3 import Connection

from core.callers import Place

FORMAT_2: tuple[str, ...] = ()


def game_master(connection: Connection, place: Place, channel_id: int, now: float) -> int | None:
    raise NotImplementedError


def expire(connection: Connection, now: float) -> None:
    pass


def forget_user(connection: Connection, user_id: int) -> None:
    """Called before every row with this `user_id` is deleted."""
