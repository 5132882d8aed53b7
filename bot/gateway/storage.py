"""The database as the event loop sees it: every call runs on a thread, so no disk can stall it."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from typing import ParamSpec, TypeVar

from cachetools import LRUCache

from bot.work.turns import NOBODY, Turns
from core.callers import Caller, Place
from core.errors import BusyError, StoreError
from core.store import Database, channels, characters, face_counts, pages, settings
from core.store.database import Operation
from core.systems.registry import Pages
from core.words import say

P = ParamSpec("P")
T = TypeVar("T")

# Behind a lock each write takes seconds to fail, and the queue must not grow meanwhile.
_LONGEST_WAIT_TO_WRITE = 8.0

# While the disk fails, counts pile up. Past this many, new ones are not taken.
_MOST_PENDING = 100_000

# Of active characters, in about 5 MB. Past this many, a name that is not in memory is read.
MOST_NAMES = 20_000
# Of the pages that were used last. Those of other places are read.
_CHARACTERS_OF_PAGES = 4_000_000


class Storage:
    def __init__(self, database: Database) -> None:
        self._writer = database
        self._reader = database.another()
        self._writing = ThreadPoolExecutor(1, "store-write")
        self._reading = ThreadPoolExecutor(1, "store-read")
        self._writes, self._reads = Turns([self._writing]), Turns([self._reading])
        self._is_stopping = False
        self._given_up = False
        # In memory, so that a roll never touches the disk and the rule outlasts a disk fault.
        self._platonic = database.read(settings.platonic_places)
        self.languages = database.read(settings.languages)
        self.kept = database.read(channels.in_use)
        self._places_with_pages = database.read(pages.places)
        self._pages = LRUCache[Place, tuple[str, ...]](
            _CHARACTERS_OF_PAGES, getsizeof=lambda texts: 100 + sum(map(len, texts))
        )
        self._keep_names(database.read(characters.active_names, MOST_NAMES))

    async def read(
        self, user: int, operation: Operation[P, T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        return await _in_turn(
            self._reads, user, partial(self._reader.read, operation, *args, **kwargs)
        )

    def read_elsewhere(self, operation: Operation[[], T]) -> Callable[[], T]:
        """The same read, as a call that a worker process can make on a connection of its own."""
        return partial(_read_once, self._reader.another(), operation)

    async def write(
        self, user: int, operation: Operation[P, T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        latest = time.monotonic() + _LONGEST_WAIT_TO_WRITE

        def call() -> T:
            if self._given_up or time.monotonic() > latest:
                raise StoreError(
                    say("Nothing was changed, because the database is locked or too slow.")
                )
            try:
                return self._writer.write(operation, *args, **kwargs)
            except StoreError:
                self._given_up = self._is_stopping
                raise

        return await _in_turn(self._writes, user, call)

    def stop_waiting_for_locks(self) -> None:
        """From now on, one write that fails refuses all that follow, so a lock cannot delay us."""
        self._is_stopping = True

    async def empty_log(self, user: int = NOBODY) -> None:
        await _in_turn(self._writes, user, self._writer.empty_log)

    async def check(self) -> None:
        """On a connection of its own, because a large file takes a while."""

        def call() -> None:
            with closing(self._writer.another()) as database:
                database.check()

        await asyncio.to_thread(call)

    def drop_places(self, places: Iterable[Place]) -> None:
        """After their rows have been deleted."""
        for place in places:
            self._platonic.discard(place)
            self.languages.pop(place, None)
            self.note_pages(place, ())

    async def pages(self, caller: Caller) -> Pages:
        place = caller.place
        if place not in self._places_with_pages:
            return ()
        if place in self._pages:
            return self._pages[place]
        try:
            texts = await self.read(caller.user_id, pages.texts, place)
        except (StoreError, BusyError):
            return None
        # A change that was noted meanwhile is newer.
        return self._pages.setdefault(place, texts)

    def note_pages(self, place: Place, texts: tuple[str, ...]) -> None:
        if texts or place in self._places_with_pages:
            self._places_with_pages.add(place)
            self._pages[place] = texts

    def is_platonic(self, place: Place) -> bool:
        return place in self._platonic

    async def set_platonic(self, caller: Caller, enabled: bool) -> bool:
        """Returns whether that was a change, once it is on disk."""
        place = caller.place
        changed = await self.write(caller.user_id, settings.set_platonic, place, enabled)
        if enabled:
            self._platonic.add(place)
        else:
            self._platonic.discard(place)
        return changed

    async def character_name(self, caller: Caller) -> str:
        key = (caller.place, caller.user_id)
        if key in self._names or self._has_every_name:
            return self._names.get(key, "")
        try:
            name = await self.read(caller.user_id, characters.active_name, caller)
        except (StoreError, BusyError):
            return ""
        # A change that was noted meanwhile is newer.
        self.note_character(caller, self._names.get(key, name))
        return name

    def note_character(self, caller: Caller, name: str) -> None:
        self._names[caller.place, caller.user_id] = name
        if len(self._names) > MOST_NAMES:
            del self._names[next(iter(self._names))]
            self._has_every_name = False

    def forget_characters(self, user_id: int) -> None:
        for key in [key for key in self._names if key[1] == user_id]:
            del self._names[key]

    async def reload(self) -> None:
        """What other shards have changed. In turn with the writes, lest it undo a later one."""
        self._keep_names(await self.write(NOBODY, characters.active_names, MOST_NAMES))
        self.languages = await self.write(NOBODY, settings.languages)

    def _keep_names(self, names: dict[tuple[Place, int], str]) -> None:
        self._names, self._has_every_name = names, len(names) < MOST_NAMES

    def close(self) -> None:
        self._reading.shutdown(cancel_futures=True)
        self._writing.shutdown(cancel_futures=True)
        self._reader.close()
        self._writer.close()


async def _in_turn(threads: Turns[ThreadPoolExecutor], user: int, call: Callable[[], T]) -> T:
    async with threads.turn(user) as thread:
        return await asyncio.get_running_loop().run_in_executor(thread, call)


def _read_once(database: Database, operation: Operation[[], T]) -> T:
    with closing(database):
        return database.read(operation)


class Tally:
    """Counts of natural faces, gathered in memory so that a roll never waits for a write."""

    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._pending: Counter[face_counts.Key] = Counter()
        self._flushing = asyncio.Lock()

    def add(self, caller: Caller, rolled: Mapping[tuple[int, int], int]) -> None:
        if len(self._pending) < _MOST_PENDING:
            place = caller.place
            for (sides, face), count in rolled.items():
                self._pending[place, caller.user_id, sides, face] += count

    async def flush(self) -> None:
        async with self._flushing:
            batch, self._pending = self._pending, Counter()
            try:
                if batch:
                    await self._storage.write(NOBODY, face_counts.add, batch)
            except (StoreError, BusyError):
                self._pending.update(batch)
                raise

    async def forget(self, user_id: int) -> None:
        async with self._flushing:
            for key in [key for key in self._pending if key[1] == user_id]:
                del self._pending[key]
