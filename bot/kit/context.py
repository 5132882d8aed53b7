"""All that a command may ask of its surroundings. Discord and the terminal each supply one."""

import logging
import math
import sys
import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, NamedTuple, ParamSpec, TypeAlias, TypeVar

from bot.kit.cards import File, Form, Reply
from bot.kit.payloads import Button
from bot.kit.records import Record
from bot.work.jobs import Job, is_short
from core.callers import Caller, Place
from core.dice.expression import Play, Request
from core.errors import (
    BusyError,
    DicestatError,
    LimitError,
    NotAllowedError,
    NotationError,
    PlatonicError,
    StoreError,
)
from core.parser import parse, parse_spelling
from core.parser.doubting import ORDINARY
from core.parser.other_readings import Reading, other_readings
from core.parser.ranges import ranges_in, sweeps_a_modifier
from core.play.formulas import Entry, Saved, for_rolling
from core.randomizers import Randomizer
from core.store import characters, saved_rolls, settings
from core.store.channels import Kept, Scene
from core.store.database import Operation
from core.systems.registry import Pages, with_pages
from core.words import ENGLISH, Language, say

P = ParamSpec("P")
T = TypeVar("T")
log = logging.getLogger(__name__)

# How often each (sides, face) came up.
Faces: TypeAlias = Counter[tuple[int, int]]
# The result as JSON, worked out only if it is asked for.
Records: TypeAlias = Callable[[], Sequence[Record]]

# Gives the source of chance for one attempt at some work.
Chance: TypeAlias = Callable[[], Randomizer]

ONLY_FOR_STATS = say("A range makes a sweep, which only /stats takes.")
_NO_ROOM = say(
    "Nothing was changed. The bot hands back what it replaces, and that is too large to attach "
    "here."
)
_NO_PERMISSION = say(
    "Nothing was changed. The bot hands back what it replaces, and that needs the permission "
    "Attach Files here."
)
_MOST_AMENDMENTS = 10


class Host(NamedTuple):
    """What the host tells players. Either may be empty."""

    privacy_url: str = ""
    contact: str = ""


@dataclass(slots=True)
class Manner:
    """How the answer will be given. Discord must be told early if the answer is slow.

    `in_place`: it replaces the message that was clicked, if that has the same audience.
    `remedies` gives the buttons under a refusal.
    `replaced` holds what a change has replaced, and goes out even if the answer cannot.
    """

    private: bool = False
    in_place: bool = False
    remedies: Callable[[DicestatError], tuple[Button, ...]] = lambda error: ()
    replaced: File | None = None


class Context(ABC):
    has_buttons: ClassVar[bool] = True
    host: Host = Host()
    # Whether anyone will ask for a result as JSON.
    has_records = False
    # Or the thread's. The terminal has only the one.
    channel_id = 0
    # The text of the form that is being sent, if one is.
    submitted: str | None = None
    # When the command reached us. At a terminal, nothing can happen between then and now.
    asked_at = math.inf

    def __init__(self, caller: Caller) -> None:
        self.caller = caller
        self.manner = Manner()

    @property
    @abstractmethod
    def caller_name(self) -> str: ...

    @property
    @abstractmethod
    def platonic(self) -> bool: ...

    @property
    def first_page(self) -> int | None:
        """The page that a list opens on. None, where no button could turn it, is the whole list."""
        return 0 if self.has_buttons else None

    @property
    def file_bytes(self) -> int:
        """The largest file that a reply can have."""
        return sys.maxsize

    @property
    def own_language(self) -> Language:
        """Of private replies."""
        return ENGLISH

    @property
    def table_language(self) -> Language:
        """Of public replies, and of what is written down for others to read."""
        return ENGLISH

    async def set_language(self, place: Place, code: str) -> None:
        await self.write(settings.set_language, place, code)

    def scene(self, fight_key: str | None = None) -> Scene:
        return Scene(self.caller, self.channel_id, time.time(), fight_key)

    @abstractmethod
    def keeps(self, kind: Kept) -> bool:
        """Whether this channel may have that. If not, a roll need not look in the store."""

    def note_kept(self, kind: Kept, *, is_kept: bool = True) -> None:  # noqa: B027
        """Called once that has changed on disk."""

    def require_one_click(self) -> None:  # noqa: B027
        """Before a button spends anything: the second half of a double click is refused."""

    def stay_in_reach(self) -> None:  # noqa: B027
        """So that the caller can be whispered to for a while."""

    async def whisper(self, user_id: int, reply: Reply) -> bool:
        """A private word to someone other than the caller. False if they are out of reach."""
        return False

    @abstractmethod
    async def set_platonic(self, enabled: bool) -> bool:
        """Returns whether that was a change."""

    @abstractmethod
    async def read(self, operation: Operation[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """An operation that may be large says so with `expect`, and must survive pickling."""

    @abstractmethod
    async def write(
        self, operation: Operation[P, T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T: ...

    @abstractmethod
    async def work(self, call: Callable[[], T], *, small: bool = False) -> T:
        """Unless it is `small`, this may run in another process, and be stopped and run again."""

    async def work_on_file(self, call: Callable[[], T]) -> T:
        """As `work`, for reading a file. However long that takes, no roll or odds wait for it."""
        return await self.work(call)

    @abstractmethod
    async def pages(self) -> Pages:
        """Of the games that are kept here. All work and calculation goes by them."""

    def note_pages(self, pages: tuple[str, ...]) -> None:  # noqa: B027
        """Called once they have changed on disk."""

    async def by_own_rules(self, call: Callable[P, T]) -> Callable[P, T]:
        pages = await self.pages()
        return call if pages == () else partial(with_pages, pages, call)

    @abstractmethod
    def chance(self, *, small: bool = False) -> Chance:
        """For work that rolls. Run again, it rolls the same, or slow results would be too rare."""

    async def roll(self, call: Callable[[Randomizer], T], *, small: bool) -> T:
        """As `work`, with its source of chance."""
        return await self.work(partial(_rolled, call, self.chance(small=small)), small=small)

    @abstractmethod
    async def calculate(self, job: Job[T]) -> T: ...

    @abstractmethod
    def count_faces(self, faces: Faces) -> None:
        """Add a public roll to the caller's luck."""

    @abstractmethod
    async def counted_faces(self, user_id: int | None) -> Faces:
        """Of one player in the caller's place, or of all."""

    @abstractmethod
    async def forget_caller(self) -> None: ...

    @abstractmethod
    async def send(
        self, reply: Reply, records: Records = tuple, *, wait_for_charts: bool = False
    ) -> bool:
        """False if a public reply was shown to the caller alone."""

    async def amend(self, reply: Reply) -> None:
        """Change the message that was sent last."""
        await self.send(reply)

    async def send_live(self, reply: Reply, newest: Callable[[], Awaitable[Reply]]) -> None:
        """Racing edits reach Discord in any order. Each looks again, so that the last is right."""
        await self.send(reply)
        with suppress(StoreError, BusyError):
            for _ in range(_MOST_AMENDMENTS if self.manner.in_place else 0):
                if (now := await newest()) == reply:
                    break
                await self.amend(reply := now)

    async def hold_the_click(self) -> None:  # noqa: B027
        """Before anything is sent, so that the clicked message can be changed afterwards."""

    async def disable_buttons(self, key: str) -> None:  # noqa: B027
        """Those that hold this key, on the message whose click was held."""

    @abstractmethod
    async def open_form(self, form: Form) -> None: ...

    async def read_to_change(
        self, operation: Operation[P, T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """A read that comes before a write, so that its failure is the change's failure."""
        try:
            return await self.read(operation, *args, **kwargs)
        except StoreError as error:
            raise StoreError(say("Nothing was changed. {why}", why=error.message)) from error

    def require_moderator(self) -> None:
        self.caller.require_moderator()

    def require_files(self) -> None:
        if self.file_bytes == 0:
            raise NotAllowedError(say("The bot lacks the permission Attach Files here."))

    def require_room_for(self, replaced: File | None) -> None:
        """Nothing is replaced unless it can be handed back."""
        if replaced and len(replaced.data) > self.file_bytes:
            raise NotAllowedError(_NO_ROOM if self.file_bytes else _NO_PERMISSION)

    def name_of(self, user_id: int) -> str | None:
        """Only the names that came with the request are known."""
        return self.caller_name if user_id == self.caller.user_id else None

    def uploading(self) -> AbstractAsyncContextManager[None]:
        """A turn at fetching a file, and holding it in memory."""
        return nullcontext()

    def signed(self, reply: Reply, character: str = "") -> Reply:
        """With the character's name, and the caller's where others could not otherwise tell."""
        return reply

    async def character_name(self) -> str:
        """That of the caller's active character, or "" if there is none."""
        return await self.read(characters.active_name, self.caller)

    async def playing_as(self) -> str:
        return await self.character_name() or self.caller_name

    def note_character(self, name: str) -> None:  # noqa: B027
        """Called once another character, or none, is active on disk."""

    async def saved_entries(self) -> dict[str, Entry]:
        return await self.read(saved_rolls.usable, self.caller)

    async def saved_rolls(self) -> dict[str, str]:
        """Rolling goes on without them if they cannot be read."""
        try:
            return await self.worked_out(await self.saved_entries())
        except StoreError as error:
            log.error("%s", error.message)
            return {}

    async def worked_out(self, entries: dict[str, Entry]) -> Saved:
        if not any(entry.formula.has_names for entry in entries.values()):
            return for_rolling(entries)
        return await self.work(partial(for_rolling, entries), small=True)

    async def parse(self, typed: str, *, is_amount: bool = False) -> Request:
        """With the caller's saved rolls. The usual roll has no room for a name, and reads none."""
        reading = partial(parse, typed, is_amount=is_amount)
        with suppress(NotationError, LimitError, PlatonicError):
            request = await self.read_dice(reading, typed, saved={})
            # A saved roll that has a game's name comes before the game.
            if not any(isinstance(part, Play) or part.comment for part in request.parts):
                return request
        return await self.read_dice(reading, typed)

    async def parse_unless_swept(self, typed: str) -> Request | None:
        """After whole dice, as in `4dF[1..3]`, what looks like a range is a label."""
        try:
            return None if sweeps_a_modifier(typed) else await self.parse(typed)
        except NotationError:
            if ranges_in(typed):
                return None
            raise

    async def other_readings(self, typed: str, request: Request) -> tuple[Reading, ...]:
        if ORDINARY.fullmatch(typed):
            return ()
        saved = await self.saved_rolls() if any(part.typed for part in request.parts) else {}
        return await self.read_dice(partial(other_readings, typed, request), typed, saved=saved)

    async def reread(self, spelling: str) -> Request:
        """Dice that a button has kept, under the Platonic rule as it is now."""
        reading = partial(parse_spelling, spelling, platonic=self.platonic)
        return await self.work(reading, small=is_short(spelling))

    async def read_dice(
        self, read: Callable[..., T], *typed: str, saved: dict[str, str] | None = None
    ) -> T:
        """`read` reads what was `typed`, and takes `platonic` and `saved` as `parse` does."""
        saved = await self.saved_rolls() if saved is None else saved
        reading = partial(read, platonic=self.platonic, saved=saved)
        try:
            return await self.work(reading, small=is_short(" ".join(typed), saved))
        except DicestatError as error:
            if isinstance(saved, Saved):
                saved.explain(error)
            raise


def _rolled(call: Callable[[Randomizer], T], chance: Chance) -> T:
    return call(chance())
