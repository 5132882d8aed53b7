"""The pages of each place's own games. No two games there answer to one name."""

from collections.abc import Mapping, Sequence
from sqlite3 import Connection
from typing import NamedTuple

from core.callers import Caller, Place
from core.errors import LimitError, NotAllowedError, StaleError
from core.systems import built_in_games
from core.systems.registry import require_distinct_names
from core.words import say

MOST_PAGES, MOST_CHARACTERS = 100, 200_000
# Of a server's, so that one member cannot shut the others out.
MOST_OF_A_MEMBER = 10

_STALE = say("Nothing was done, because {game} has changed in the meantime.")


class Stored(NamedTuple):
    """Every save gives a new `version`, which no page has had before."""

    version: int
    key: str
    author_id: int
    text: str


def listing(connection: Connection, place: Place) -> dict[str, Stored]:
    rows = connection.execute(
        "SELECT id, key, author_id, text FROM pages WHERE place = ? ORDER BY key", (place,)
    )
    return {row[1]: Stored(*row) for row in rows}


def texts(connection: Connection, place: Place) -> tuple[str, ...]:
    return tuple(page.text for page in listing(connection, place).values())


def places(connection: Connection) -> set[Place]:
    return {place for (place,) in connection.execute("SELECT DISTINCT place FROM pages")}


def changeable(connection: Connection, caller: Caller, keys: Sequence[str]) -> dict[str, Stored]:
    """Those of these pages that there are. Raises unless the caller may save them all."""
    stored = listing(connection, caller.place)
    for key in keys if caller.server_id is not None and not caller.is_moderator else ():
        first = key.split()[0]
        if first in built_in_games():
            caller.require_moderator(say("That is a house rule for {game}.", game=first))
        # Only a game's author adds other rolls to it.
        page = stored.get(key) or stored.get(first)
        if page and page.author_id != caller.user_id:
            cause = say("Only its author or a moderator can change the game {game}.", game=first)
            raise NotAllowedError(cause)
    return {key: stored[key] for key in keys if key in stored}


def save(
    connection: Connection, caller: Caller, pages: Mapping[str, str], replacing: Mapping[str, int]
) -> tuple[str, ...]:
    """Only the versions in `replacing` give way. Returns all the place's pages."""
    olds, before = changeable(connection, caller, list(pages)), listing(connection, caller.place)
    for key, text in pages.items():
        old = olds.get(key)
        if (old.version if old else 0) != replacing.get(key, 0):
            raise StaleError(_STALE.format(game=key))
        connection.execute(
            "INSERT OR REPLACE INTO pages (place, key, author_id, text) VALUES (?, ?, ?, ?)",
            (caller.place, key, old.author_id if old else caller.user_id, text),
        )
    after = listing(connection, caller.place).values()
    own = sum(page.author_id == caller.user_id for page in after)
    if len(after) > MOST_PAGES or sum(len(page.text) for page in after) > MOST_CHARACTERS:
        cause = say("There is room here for {pages} pages, of {characters:,} characters in all.")
        raise LimitError(cause.format(pages=MOST_PAGES, characters=MOST_CHARACTERS))
    is_member = caller.server_id is not None and not caller.is_moderator
    if is_member and own > MOST_OF_A_MEMBER and len(after) > len(before):
        cause = say("A member can keep {most} pages in a server. Delete one.")
        raise LimitError(cause.format(most=MOST_OF_A_MEMBER))
    require_distinct_names([page.text for page in after], pages)
    return tuple(page.text for page in after)


def delete(connection: Connection, caller: Caller, key: str, version: int) -> tuple[str, ...]:
    """Returns the pages that are left."""
    old = changeable(connection, caller, [key]).get(key)
    if old is None or old.version != version:
        raise StaleError(_STALE.format(game=key))
    connection.execute("DELETE FROM pages WHERE id = ?", (version,))
    return texts(connection, caller.place)
