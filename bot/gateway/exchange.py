"""One interaction with Discord, from its arrival to its last reply, as a command's `Context`."""

import asyncio
import logging
import math
import secrets
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import replace
from functools import partial
from typing import Any, ParamSpec, TypeVar

import discord
from cachetools import TTLCache

from bot.gateway.components import (
    ButtonView,
    Rows,
    action_of,
    button_rows,
    modal,
    submitted_text,
    with_disabled,
    with_ids,
)
from bot.gateway.delivery import UNREACHABLE, Delivery
from bot.gateway.embeds import message
from bot.gateway.storage import Storage, Tally
from bot.kit.cards import Form, Reply, notice
from bot.kit.context import Chance, Context, Faces, Host, Records
from bot.kit.problems import apology, blocked, handing_back, kept_private, refusal, saved_even_so
from bot.languages import code_for, language
from bot.work.admission import Admission
from bot.work.jobs import Job
from bot.work.scheduler import Scheduler
from core.budget import Overrun, within
from core.callers import Caller, Place, server_place, user_place
from core.errors import DicestatError, StoreError
from core.play.formulas import Entry
from core.randomizers import SeededRandomizer, SystemRandomizer
from core.store import face_counts, retention
from core.store.channels import Kept
from core.store.database import Connection, Operation
from core.systems.registry import Pages
from core.words import Language, say

P = ParamSpec("P")
T = TypeVar("T")
log = logging.getLogger(__name__)

# Whoever clicks for a chart wants the chart, and it is usually drawn in a fifth of this.
_SECONDS_FOR_A_CLICKED_CHART = 1.0
# The interaction, its token or its message is gone, so there is nowhere to apologise.
_GONE = {10008, 10015, 10062, 50027}
_BLOCKED = {200000, 200001}
_INVALID_BODY = 50035
_ANY_OF_STAFF = discord.Permissions(
    moderate_members=True, manage_guild=True, administrator=True
).value
# Of processor time on the thread that all reads share. A longer read goes to a worker.
_SECONDS_TO_READ = 0.01
# A token serves for 15 minutes.
_SECONDS_IN_REACH = 14 * 60
_SECONDS_OF_A_DOUBLE_CLICK = 1.5
_MOST_HELD = 5_000


class Services:
    """What all exchanges share."""

    def __init__(self, storage: Storage, scheduler: Scheduler, host: Host) -> None:
        self.storage, self.scheduler, self.host = storage, scheduler, host
        self.tally, self.admission = Tally(storage), Admission()
        # By user and channel: the last answer to them, which a private word can follow.
        self.in_reach = TTLCache[tuple[int, int], tuple[discord.Webhook, Language]](
            _MOST_HELD, _SECONDS_IN_REACH
        )
        # Each user, message and button that has just been clicked.
        self.clicks = TTLCache[tuple[int, int, str], None](_MOST_HELD, _SECONDS_OF_A_DOUBLE_CLICK)


class Exchange(Context):
    """It lasts as long as the task that makes it."""

    def __init__(self, interaction: discord.Interaction, services: Services) -> None:
        super().__init__(caller_of(interaction))
        self.channel_id = interaction.channel_id or 0
        self.submitted = submitted_text(interaction)
        self.host = services.host
        self.asked_at = time.time()
        self._entries: dict[str, Entry] | None = None
        self._saved: dict[str, str] | None = None
        self._interaction = interaction
        self._services = services
        self._storage = services.storage
        self._scheduler = services.scheduler
        self._user = self.caller.user_id
        self._delivery = Delivery(interaction, self.manner)
        self._outcome = "ok"
        self._stays_in_reach = False
        self._began = time.monotonic()
        interaction.extras["exchange"] = self
        task = asyncio.current_task()
        assert task is not None
        task.add_done_callback(self._end)

    @staticmethod
    def of(interaction: discord.Interaction[Any]) -> "Exchange":
        exchange: Exchange = interaction.extras["exchange"]
        return exchange

    @property
    def caller_name(self) -> str:
        return self._interaction.user.display_name

    @property
    def platonic(self) -> bool:
        return self._storage.is_platonic(self.caller.place)

    @property
    def file_bytes(self) -> int:
        return self._delivery.abilities.file_bytes

    @property
    def own_language(self) -> Language:
        return self._language(user_place(self._user), self._interaction.locale)

    @property
    def table_language(self) -> Language:
        if (locale := self._interaction.guild_locale) is None:
            return self.own_language
        return self._language(server_place(self._interaction.guild_id or 0), locale)

    def _language(self, place: Place, locale: discord.Locale) -> Language:
        return language(code_for(self._storage.languages.get(place) or locale.value))

    async def set_language(self, place: Place, code: str) -> None:
        await super().set_language(place, code)
        self._storage.languages[place] = code

    def keeps(self, kind: Kept) -> bool:
        return (kind, self.caller.place, self.channel_id) in self._storage.kept

    def note_kept(self, kind: Kept, *, is_kept: bool = True) -> None:
        kept = self._storage.kept
        (kept.add if is_kept else kept.discard)((kind, self.caller.place, self.channel_id))

    def require_one_click(self) -> None:
        clicked, data = self._interaction.message, self._interaction.data
        if clicked and data:
            if (
                click := (self._user, clicked.id, str(data.get("custom_id")))
            ) in self._services.clicks:
                raise DicestatError(say("That click came twice, and counts once."))
            self._services.clicks[click] = None

    def stay_in_reach(self) -> None:
        self._stays_in_reach = True

    async def whisper(self, user_id: int, reply: Reply) -> bool:
        if reached := self._services.in_reach.get((user_id, self.channel_id)):
            hook, theirs = reached
            rows = await self._rows(reply := reply._replace(language=theirs))
            parts = message(reply, self._delivery.abilities)
            parts |= {"view": ButtonView(rows)} if rows else {}
            with suppress(*UNREACHABLE):
                await hook.send(**parts, ephemeral=True)
                return True
        return False

    async def set_platonic(self, enabled: bool) -> bool:
        return await self._storage.set_platonic(self.caller, enabled)

    async def read(self, operation: Operation[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        call = partial(_applied, operation, args, kwargs)
        with suppress(Overrun):
            return await self._on_a_thread(self._storage.read, call, _SECONDS_TO_READ)
        return await self.work(self._storage.read_elsewhere(call))

    async def write(self, operation: Operation[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        call = partial(_applied, operation, args, kwargs)
        self._entries = self._saved = None
        return await self._on_a_thread(self._storage.write, call, math.inf)

    async def saved_entries(self) -> dict[str, Entry]:
        if self._entries is None:
            self._entries = await super().saved_entries()
        return self._entries

    async def saved_rolls(self) -> dict[str, str]:
        if self._saved is None:
            self._saved = await super().saved_rolls()
        return self._saved

    async def _on_a_thread(
        self, run: Callable[..., Awaitable[T]], call: Operation[[], T], seconds: float
    ) -> T:
        """The threads share the interpreter with the event loop, so their time is charged too."""
        spent = 0.0

        def timed(connection: Connection) -> T:
            nonlocal spent
            began = time.thread_time()
            try:
                return within(seconds, partial(call, connection))
            finally:
                spent = time.thread_time() - began

        try:
            return await run(self._user, timed)
        finally:
            self._services.admission.charge(self._user, spent)

    async def work(self, call: Callable[[], T], *, small: bool = False) -> T:
        return await self._scheduler.run(self._user, await self.by_own_rules(call), small=small)

    async def work_on_file(self, call: Callable[[], T]) -> T:
        return await self._scheduler.read_file(self._user, await self.by_own_rules(call))

    def chance(self, *, small: bool = False) -> Chance:
        return SystemRandomizer if small else partial(SeededRandomizer, secrets.randbits(256))

    async def calculate(self, job: Job[T]) -> T:
        work = await self.by_own_rules(job.work) if job.reads_dice else job.work
        return await self._scheduler.calculate(self._user, replace(job, work=work))

    async def pages(self) -> Pages:
        return await self._storage.pages(self.caller)

    def note_pages(self, pages: tuple[str, ...]) -> None:
        self._storage.note_pages(self.caller.place, pages)

    def count_faces(self, faces: Faces) -> None:
        self._services.tally.add(self.caller, faces)

    async def counted_faces(self, user_id: int | None) -> Faces:
        with suppress(StoreError):
            await self._services.tally.flush()
        return Counter(await self.read(face_counts.counted, self.caller.place, user_id))

    async def forget_caller(self) -> None:
        await self._services.tally.forget(self.caller.user_id)
        await self.write(retention.forget_user, self._user)
        self._storage.forget_characters(self._user)
        self._storage.drop_places([user_place(self._user)])
        await self._storage.empty_log(self._user)

    def name_of(self, user_id: int) -> str | None:
        clicked = self._interaction.message
        asker = (
            clicked.interaction_metadata.user if clicked and clicked.interaction_metadata else None
        )
        known = [
            self._interaction.user,
            *(value for _, value in self._interaction.namespace),
            asker,
        ]
        people = (each for each in known if isinstance(each, discord.User | discord.Member))
        return next((each.display_name for each in people if each.id == user_id), None)

    def uploading(self) -> AbstractAsyncContextManager[None]:
        return self._scheduler.uploads.turn(self._user)

    async def character_name(self) -> str:
        return await self._storage.character_name(self.caller)

    def note_character(self, name: str) -> None:
        self._storage.note_character(self.caller, name)

    def signed(self, reply: Reply, character: str = "") -> Reply:
        """Discord says who used a command, but not who clicked a button."""
        author = character
        if self._interaction.message is not None:
            author = f"{character} ({self.caller_name})" if character else self.caller_name
        if not author:
            return reply
        first = reply.cards[0]._replace(author=author)
        return reply._replace(cards=(first, *reply.cards[1:]))

    async def send(
        self, reply: Reply, records: Records = tuple, *, wait_for_charts: bool = False
    ) -> bool:
        if self.manner.private:
            reply = reply._replace(private=True)
        try:
            await self._send(reply, wait_for_charts)
        except discord.HTTPException as error:
            # Discord refuses a whole message for one emoji of a server that the bot is not in.
            if error.code != _INVALID_BODY or not any(each.emoji for each in reply.buttons):
                raise
            plain = tuple(button.without_emoji() for button in reply.buttons)
            await self._send(reply._replace(buttons=plain), wait_for_charts)
        return reply.private or not self._delivery.was_made_private

    async def amend(self, reply: Reply) -> None:
        reply = self._addressed(reply)
        await self._delivery.amend(reply, await self._rows(reply))

    async def hold_the_click(self) -> None:
        await self._delivery.hold()

    async def disable_buttons(self, key: str) -> None:
        if self._interaction.message is not None:
            with suppress(*UNREACHABLE):
                await self._delivery.change_clicked(with_disabled(self._interaction.message, key))

    async def open_form(self, form: Form) -> None:
        # A phone shows a form's first text whenever it meets that form's id again.
        ids = await with_ids([form.submit], self.caller, self._storage, unique=True)
        if not ids:
            raise StoreError(
                say("Nothing can be saved now, because the database cannot be written.")
            )
        if not await self._delivery.open_form(modal(form, ids[0][1], self.own_language)):
            await self.send(notice(say("The form is ready."))._replace(buttons=(form.reopen,)))

    async def fail(self, error: BaseException) -> None:
        """The one handler of errors."""
        if isinstance(error, DicestatError):
            self._outcome = f"refused ({type(error).__name__})"
            reply = refusal(error, self.manner.remedies(error))
            if isinstance(error, StoreError):
                log.error("%s", error.message)
        elif isinstance(error, discord.HTTPException) and error.code in _GONE:
            self._outcome = f"undelivered ({error.code})"
            return
        elif isinstance(error, discord.HTTPException) and error.code in _BLOCKED:
            self._outcome, reply = "blocked by AutoMod", blocked()
        else:
            self._outcome, reply = "failed", apology()
            log.error("%s failed", self._name, exc_info=error)
        if self.submitted:
            reply = handing_back(reply, self.submitted)
        if self.manner.replaced:
            reply = saved_even_so(reply, self.manner.replaced)
        self.manner.in_place = False
        try:
            await self._send(reply, wait_for_charts=False)
        except UNREACHABLE as failure:
            self._outcome += f", undelivered ({type(failure).__name__})"

    def _addressed(self, reply: Reply) -> Reply:
        is_private = reply.private or self.manner.private
        return reply._replace(language=self.own_language if is_private else self.table_language)

    async def _rows(self, reply: Reply) -> Rows:
        """If the disk is slow, the "thinking" that comes meanwhile is as private as the reply."""
        manner, was_private = self.manner, self.manner.private
        manner.private = was_private or reply.private
        try:
            buttons = await with_ids(reply.buttons, self.caller, self._storage)
        finally:
            manner.private = was_private
        return button_rows(buttons, reply.language)

    async def _send(self, reply: Reply, wait_for_charts: bool) -> None:
        """The text goes out at once. Charts that are not drawn by then are added afterwards."""
        rows = await self._rows(reply := self._addressed(reply))
        if not (any(card.chart for card in reply.cards) and all(self._delivery.abilities)):
            return await self._deliver(reply, rows)
        painting, code = asyncio.create_task(self._paint(reply)), reply.language.code
        try:
            if wait_for_charts or all(
                self._scheduler.has_painted(c.chart, code) for c in reply.cards if c.chart
            ):
                await asyncio.wait([painting], timeout=_SECONDS_FOR_A_CLICKED_CHART)
            if painting.done():
                return await self._deliver(reply, rows, painting.result())
            await self._deliver(reply, rows)
            await self._add_pictures(reply, await painting)
        finally:
            painting.cancel()
        return None

    async def _deliver(
        self, reply: Reply, rows: Rows, pictures: dict[int, bytes] | None = None
    ) -> None:
        await self._delivery.send(reply, rows, pictures)
        if self._delivery.was_made_private:
            with suppress(*UNREACHABLE):
                await self._delivery.remark(self._addressed(kept_private()))

    async def _paint(self, reply: Reply) -> dict[int, bytes]:
        pictures, code = {}, reply.language.code
        for place, card in enumerate(reply.cards):
            if card.chart and (png := await self._scheduler.paint(self._user, card.chart, code)):
                pictures[place] = png
        return pictures

    async def _add_pictures(self, reply: Reply, pictures: dict[int, bytes]) -> None:
        try:
            if pictures:
                await self._delivery.illustrate(reply, pictures)
        except UNREACHABLE as failure:
            self._outcome = f"ok, without its chart ({type(failure).__name__})"

    @property
    def _name(self) -> str:
        """For the log, and so without any of the options."""
        data: Any = self._interaction.data or {}
        if "custom_id" in data:
            return f"button {action_of(data['custom_id'])}"
        command = self._interaction.command
        return f"/{command.qualified_name if command else 'unknown'}"

    def _end(self, task: asyncio.Task[Any]) -> None:
        self._delivery.close()
        # Not sooner: a follow-up to "thinking" would take its place, and its audience with it.
        if self._stays_in_reach and self._outcome == "ok" and not task.cancelled():
            self._services.in_reach[self._user, self.channel_id] = (
                self._interaction.followup,
                self.own_language,
            )
        # The two refer to each other, and would otherwise wait for the cycle collector.
        del self._interaction.extras["exchange"]
        if self._interaction.type is not discord.InteractionType.autocomplete:
            outcome = "cancelled" if task.cancelled() else self._outcome
            milliseconds = 1000 * (time.monotonic() - self._began)
            log.info("%s %s in %.0f ms", self._name, outcome, milliseconds)


def _applied(
    operation: Callable[..., T],
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
    connection: Connection,
) -> T:
    return operation(connection, *args, **kwargs)


def caller_of(interaction: discord.Interaction[Any]) -> Caller:
    # Not `interaction.guild`, which is a stub when only a user has installed the app; and not
    # `is_user_integration`, which is false for anyone else who clicks that user's buttons.
    only_a_user = interaction._integration_owners and not interaction.is_guild_integration()
    if interaction.guild_id is None or only_a_user:
        return Caller(interaction.user.id)
    is_moderator = bool(interaction.permissions.value & _ANY_OF_STAFF)
    return Caller(interaction.user.id, interaction.guild_id, is_moderator)
