"""Delivering a result to its audience: everyone, the roller alone, or the roller and one other."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from secrets import token_hex

from bot.kit import secret_rolls
from bot.kit.cards import Reply
from bot.kit.context import Context, Records
from bot.kit.declaring import on_press
from bot.kit.payloads import Audience, RevealSecret, ShowSecret
from core.errors import BusyError, DicestatError, LimitError, StoreError
from core.store import secrets
from core.store.secrets import Secret

log = logging.getLogger(__name__)

_BEING_POSTED: set[str] = set()


@contextmanager
def posting(key: str) -> Iterator[bool]:
    """Whether no other click is posting the same stored result just now.

    The store learns that a result was posted only afterwards. After a crash the same result may so
    show twice, which is better than never.
    """
    if key in _BEING_POSTED:
        yield False
        return
    _BEING_POSTED.add(key)
    try:
        yield True
    finally:
        _BEING_POSTED.remove(key)


async def deliver(
    context: Context, result: Reply, audience: Audience, dice: str = "", records: Records = tuple
) -> None:
    """`dice` is checked against the Platonic rule again whenever a secret is shown."""
    character = await context.character_name()
    result = context.signed(result, character)
    if audience.is_everyone:
        await context.send(result, records)
        return
    caller, key, text = context.caller, token_hex(12), secret_rolls.written_down(result, character)
    secret = Secret(
        caller.user_id, audience.witness_id, dice, text, int(time.time()), audience.is_blind
    )
    try:
        await context.write(secrets.keep, caller, key, secret)
    except (StoreError, LimitError) as error:
        if audience.is_blind:
            raise
        log.error("%s", error.message)
        await context.send(secret_rolls.not_stored(result))
        return
    if audience.witness_id is None:
        await context.send(secret_rolls.with_reveal(result, key))
        return
    if context.manner.private:
        await context.send(secret_rolls.kept_from_the_roller() if audience.is_blind else result)
        context.manner.private = False
    witness = (
        None if audience.witness_id == caller.user_id else context.name_of(audience.witness_id)
    )
    roller = f"{character} ({context.caller_name})" if character else context.caller_name
    await context.send(secret_rolls.announcement(key, roller, witness, is_blind=audience.is_blind))


@on_press(ShowSecret)
async def show(context: Context, pressed: ShowSecret) -> None:
    secret = await _look(context, pressed.key)
    roller, is_own = context.name_of(secret.roller_id), secret.roller_id == context.caller.user_id
    await context.send(secret_rolls.shown(secret, roller, is_to_roller=is_own))


@on_press(RevealSecret, private=False)
async def reveal(context: Context, pressed: RevealSecret) -> None:
    secret = await _look(context, pressed.key)
    with posting(pressed.key) as is_alone:
        if not (is_alone and await context.read(secrets.may_reveal, context.caller, pressed.key)):
            raise DicestatError("This roll has already been revealed.")
        if await context.send(secret_rolls.revealed(secret, context.caller_name)):
            with suppress(StoreError, BusyError):
                await context.write(secrets.mark_revealed, pressed.key)


async def _look(context: Context, key: str) -> Secret:
    secret = await context.read(secrets.look, context.caller, key, time.time())
    if secret.dice:
        await context.reread(secret.dice)
    return secret
