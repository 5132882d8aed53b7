"""Buttons and forms that outlast a restart and cost no memory.

An id holds all that its click needs. A subject too long for the id goes into the database, and the
id holds its key. discord.py is given only finished views and forms, which it does not keep, and
clicks are routed by `DiceBot.on_interaction`.
"""

import logging
import time
from collections.abc import Sequence
from functools import lru_cache
from hashlib import sha256
from secrets import token_hex
from typing import Any, TypeAlias

import discord
from discord import ButtonStyle, ComponentType

from bot.gateway.escaping import unformatted_within
from bot.gateway.storage import Storage
from bot.kit.cards import MAX_FORM_TEXT, Form, length
from bot.kit.payloads import EXPIRED, Button, Payload, Written
from core.callers import Caller
from core.errors import BusyError, ExpiredError, LimitError, StoreError
from core.store import button_subjects
from core.words import Language, said

log = logging.getLogger(__name__)

MAX_ID = 100
MAX_LABEL = 80
MAX_BUTTONS = 25
MAX_IN_A_ROW = 5
MAX_FORM_TITLE = 45
MAX_FORM_HINT = 100
_INLINE, _STORED, _SALTED = "=", "#", "~"
_BUTTON, _ROW = ComponentType.button.value, ComponentType.action_row.value
_PROMINENT, _PLAIN = ButtonStyle.primary.value, ButtonStyle.secondary.value

Rows: TypeAlias = list[dict[str, Any]]


def action_of(custom_id: str) -> str:
    return custom_id.partition("|")[0]


async def read_id(custom_id: str, caller: Caller, storage: Storage) -> Payload:
    action, choice, subject = [*custom_id.split("|", 2), "", ""][:3]
    text = subject[1:] if subject.startswith(_INLINE) else None
    if subject.startswith(_STORED):
        text = await storage.read(caller.user_id, button_subjects.recall, subject[1:], time.time())
    if text is None:
        raise ExpiredError(EXPIRED)
    return Payload.read(Written(action, choice.partition(_SALTED)[0], text))


async def with_ids(
    buttons: Sequence[Button], caller: Caller, storage: Storage, *, unique: bool = False
) -> list[tuple[Button, str]]:
    """A button is posted only once its subject is on disk. If that fails, the others still go."""
    every, inline, stored = [], [], {}
    salt = _SALTED + token_hex(4) if unique else ""
    for button in buttons:
        action, choice, subject = button.payload.written()
        head = f"{action}|{choice}{salt}|"
        # Discord may trim an id, as it does other texts.
        if length(custom_id := head + _INLINE + subject) <= MAX_ID and not subject[-1:].isspace():
            inline.append((button, custom_id))
        else:
            # The same words from the same person share a row.
            key = sha256(repr((caller[:2], subject)).encode()).hexdigest()[:32]
            stored[key], custom_id = subject, head + _STORED + key
        every.append((button, custom_id))
    try:
        if stored:
            await storage.write(caller.user_id, button_subjects.keep, caller, stored, time.time())
    except (StoreError, BusyError, LimitError) as error:
        log.error("%s", error.message)
        return inline
    return every


def button_rows(buttons: Sequence[tuple[Button, str]], language: Language) -> Rows:
    every = [_component(*each, language) for each in buttons[:MAX_BUTTONS]]
    starts = range(0, len(every), MAX_IN_A_ROW)
    return [{"type": _ROW, "components": every[at : at + MAX_IN_A_ROW]} for at in starts]


class ButtonView(discord.ui.View):
    """Only something to send, which spares it the cost of discord.py's own buttons."""

    def __init__(self, rows: Rows) -> None:
        super().__init__(timeout=None)
        self._rows = rows

    def is_finished(self) -> bool:
        return True

    def to_components(self) -> Rows:
        return self._rows


def _component(button: Button, custom_id: str, language: Language) -> dict[str, Any]:
    style = _PROMINENT if button.prominent else _PLAIN
    component: dict[str, Any] = {"type": _BUTTON, "style": style, "custom_id": custom_id}
    if button.label:
        component["label"] = _label(said(button.label, language))
    if button.emoji:
        component["emoji"] = button.emoji._asdict()
    return component


@lru_cache(maxsize=256)
def _label(text: str) -> str:
    return unformatted_within(text, MAX_LABEL)


def with_disabled(message: discord.Message, key: str) -> Rows:
    """Its rows of buttons, with those disabled whose subject is or begins with `key`."""
    rows: Any = [row.to_dict() for row in message.components]
    for button in (button for row in rows for button in row["components"]):
        button["disabled"] |= f"|{_INLINE}{key} " in f"{button['custom_id']} "
    return list(rows)


def modal(form: Form, custom_id: str, language: Language) -> discord.ui.Modal:
    title = unformatted_within(said(form.title, language), MAX_FORM_TITLE)
    built = discord.ui.Modal(title=title, custom_id=custom_id)
    box = discord.ui.TextInput[discord.ui.Modal](
        style=discord.TextStyle.paragraph,
        custom_id="text",
        placeholder=unformatted_within(said(form.hint, language), MAX_FORM_HINT),
        default=form.text or None,
        max_length=MAX_FORM_TEXT,
    )
    label = unformatted_within(said(form.submit.label, language), MAX_FORM_TITLE)
    built.add_item(discord.ui.Label(text=label, component=box))
    built.stop()
    return built


def submitted_text(interaction: discord.Interaction[Any]) -> str | None:
    if interaction.type is not discord.InteractionType.modal_submit:
        return None
    data: Any = interaction.data
    (labelled,) = data["components"]
    return str(labelled["component"]["value"])
