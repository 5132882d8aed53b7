"""One interaction with Discord, from its arrival to its last reply, as a command's `Context`."""

import asyncio
import logging
import time
from collections.abc import Callable
from typing import Any, NamedTuple, ParamSpec, TypeVar

import discord

from bot.commands.context import Context, Faces, Records, UndeliveredError
from bot.gateway.components import ButtonView, modal, submitted_text, with_ids
from bot.gateway.delivery import UNREACHABLE, Delivery
from bot.gateway.storage import Storage, Tally
from bot.replies.cards import Form, Reply, notice
from bot.replies.help import Host
from bot.replies.problems import apology, handing_back, refusal
from bot.work.calculator import Calculator
from bot.work.jobs import Job
from bot.work.painter import Painter
from bot.work.rates import Rates
from bot.work.side_thread import SideThread
from core.callers import Caller
from core.errors import DicestatError, StoreError
from core.store import retention
from core.store.database import Operation

P = ParamSpec("P")
T = TypeVar("T")
log = logging.getLogger(__name__)

# Whoever clicks for a chart wants the chart, and it is usually drawn in a fifth of this.
_SECONDS_FOR_A_CLICKED_CHART = 1.0
# The interaction, its token or its message is gone, so there is nowhere to apologise.
_GONE = {10008, 10015, 10062, 50027}


class Services(NamedTuple):
    """What all exchanges share."""

    storage: Storage
    tally: Tally
    rates: Rates
    calculator: Calculator
    painter: Painter
    side_thread: SideThread
    host: Host


class Exchange(Context):
    """It lasts as long as the task that makes it. Autocomplete has no `name`, and is not logged."""

    def __init__(self, interaction: discord.Interaction, services: Services, name: str) -> None:
        super().__init__(caller_of(interaction))
        self.submitted = submitted_text(interaction)
        self.host = services.host
        self._interaction = interaction
        self._services = services
        self._storage = services.storage
        self._delivery = Delivery(interaction, self.manner)
        self._name = name
        self._outcome = "ok"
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

    async def set_platonic(self, enabled: bool) -> bool:
        return await self._storage.set_platonic(self.caller.place, enabled)

    async def read(self, operation: Operation[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        with self._services.rates.metering(self.caller) as metered:
            return await self._storage.read(metered(operation), *args, **kwargs)

    async def write(self, operation: Operation[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._storage.write(operation, *args, **kwargs)

    async def work(self, work: Callable[[], T], *, is_large: bool = True) -> T:
        if not is_large:
            return work()
        with self._services.rates.metering(self.caller) as metered:
            return await self._services.side_thread.run(metered(work), self.caller.user_id)

    async def calculate(self, job: Job[T]) -> T:
        return await self._services.calculator.answer(job, self.caller)

    def count_faces(self, faces: Faces) -> None:
        self._services.tally.add(self.caller, faces)

    async def counted_faces(self, user_id: int | None) -> Faces:
        return await self._services.tally.counted(self.caller.place, user_id)

    async def forget_caller(self) -> None:
        await self._services.tally.forget(self.caller.user_id)
        await self._storage.write(retention.forget_user, self.caller.user_id)
        await self._storage.empty_log()

    def signed(self, reply: Reply) -> Reply:
        """Discord says who used a command, but not who clicked a button."""
        if self._interaction.message is None:
            return reply
        first = reply.cards[0]._replace(author=self.caller_name)
        return reply._replace(cards=(first, *reply.cards[1:]))

    async def send(
        self, reply: Reply, records: Records = tuple, *, wait_for_charts: bool = False
    ) -> None:
        try:
            await self._send(
                reply._replace(private=True) if self.manner.private else reply, wait_for_charts
            )
        except UNREACHABLE as failure:
            raise UndeliveredError from failure

    async def open_form(self, form: Form) -> None:
        ids = await with_ids([form.submit], self.caller, self._storage)
        if not ids:
            raise StoreError("Nothing can be saved now, because the database cannot be written.")
        if not await self._delivery.open_form(modal(form, ids[0][1])):
            await self.send(notice("The form is ready.")._replace(buttons=(form.reopen,)))

    async def fail(self, error: BaseException) -> None:
        """The one handler of errors."""
        if isinstance(error, UndeliveredError):
            error = error.__cause__ or error
        if isinstance(error, DicestatError):
            self._outcome = f"refused ({type(error).__name__})"
            reply = refusal(error, self.manner.remedies(error))
            if isinstance(error, StoreError):
                log.error("%s", error.message)
        elif isinstance(error, discord.HTTPException) and error.code in _GONE:
            self._outcome = f"undelivered ({error.code})"
            return
        else:
            self._outcome, reply = "failed", apology()
            log.error("%s failed", self._name, exc_info=error)
        if self.submitted:
            reply = handing_back(reply, self.submitted)
        self.manner.in_place = False
        try:
            await self._send(reply, wait_for_charts=False)
        except UNREACHABLE as failure:
            self._outcome += f", undelivered ({type(failure).__name__})"

    async def _send(self, reply: Reply, wait_for_charts: bool) -> None:
        """The text goes out at once. Charts that are not drawn by then are added afterwards."""
        view = None
        if reply.buttons:
            view = ButtonView(await with_ids(reply.buttons, self.caller, self._storage))
        if not (any(card.chart for card in reply.cards) and all(self._delivery.abilities)):
            return await self._delivery.send(reply, view)
        painting = asyncio.create_task(self._paint(reply))
        try:
            if wait_for_charts:
                await asyncio.wait([painting], timeout=_SECONDS_FOR_A_CLICKED_CHART)
            if painting.done():
                return await self._delivery.send(reply, view, painting.result())
            await self._delivery.send(reply, view)
            await self._add_pictures(reply, await painting)
        finally:
            painting.cancel()
        return None

    async def _paint(self, reply: Reply) -> dict[int, bytes]:
        painter, pictures = self._services.painter, {}
        for place, card in enumerate(reply.cards):
            if card.chart and (png := await painter.paint(card.chart, self.caller.place)):
                pictures[place] = png
        return pictures

    async def _add_pictures(self, reply: Reply, pictures: dict[int, bytes]) -> None:
        try:
            if pictures:
                await self._delivery.illustrate(reply, pictures)
        except UNREACHABLE as failure:
            self._outcome = f"ok, without its chart ({type(failure).__name__})"

    def _end(self, task: asyncio.Task[Any]) -> None:
        self._delivery.close()
        # The two refer to each other, and would otherwise wait for the cycle collector.
        del self._interaction.extras["exchange"]
        if self._name:
            outcome = "cancelled" if task.cancelled() else self._outcome
            milliseconds = 1000 * (time.monotonic() - self._began)
            log.info("%s %s in %.0f ms", self._name, outcome, milliseconds)


def caller_of(interaction: discord.Interaction[Any]) -> Caller:
    # Not `interaction.guild`, which is a stub when only the user has installed the app.
    only_the_user = interaction.is_user_integration() and not interaction.is_guild_integration()
    if interaction.guild_id is None or only_the_user:
        return Caller(interaction.user.id)
    held = interaction.permissions
    is_moderator = held.moderate_members or held.manage_guild or held.administrator
    return Caller(interaction.user.id, interaction.guild_id, is_moderator)
