"""Delivering a result to its audience: everyone, the roller alone, or the roller and one other."""

import logging
import time
from secrets import token_hex

from bot.commands.context import Context, Records
from bot.commands.declaring import on_press
from bot.replies import secret_rolls
from bot.replies.buttons import Audience, RevealSecret, ShowSecret
from bot.replies.cards import Reply
from core.errors import StoreError
from core.store import secrets
from core.store.secrets import Secret

log = logging.getLogger(__name__)


async def deliver(
    context: Context, result: Reply, audience: Audience, dice: str = "", records: Records = tuple
) -> None:
    """`dice` is checked against the Platonic rule again whenever a secret is shown."""
    character = await context.character_name()
    result = context.signed(result, character)
    if not audience.is_everyone:
        result = await _kept_secret(context, result, audience, dice, character)
    await context.send(result, records)


async def _kept_secret(
    context: Context, result: Reply, audience: Audience, dice: str, character: str
) -> Reply:
    caller, key, text = context.caller, token_hex(12), secret_rolls.written_down(result, character)
    secret = Secret(
        caller.user_id, audience.witness_id, dice, text, int(time.time()), audience.is_blind
    )
    try:
        await context.write(secrets.keep, caller, key, secret)
    except StoreError as error:
        if audience.is_blind:
            raise
        log.error("%s", error.message)
        return secret_rolls.not_stored(result)
    if audience.witness_id is None:
        return secret_rolls.with_reveal(result, key)
    witness = (
        None if audience.witness_id == caller.user_id else context.name_of(audience.witness_id)
    )
    roller = f"{character} ({context.caller_name})" if character else context.caller_name
    return secret_rolls.announcement(key, roller, witness, is_blind=audience.is_blind)


@on_press(ShowSecret)
async def show(context: Context, pressed: ShowSecret) -> None:
    secret = await _look(context, pressed.key)
    roller, is_own = context.name_of(secret.roller_id), secret.roller_id == context.caller.user_id
    await context.send(secret_rolls.shown(secret, roller, is_to_roller=is_own))


@on_press(RevealSecret, private=False)
async def reveal(context: Context, pressed: RevealSecret) -> None:
    secret = await _look(context, pressed.key)
    await context.write(secrets.mark_revealed, context.caller, pressed.key)
    is_seen = False
    try:
        is_seen = await context.send(secret_rolls.revealed(secret, context.caller_name))
    finally:
        # After a failure the same stamped result may show twice, which is better than never.
        if not is_seen:
            await context.write(secrets.unmark_revealed, pressed.key)


async def _look(context: Context, key: str) -> Secret:
    secret = await context.read(secrets.look, context.caller, key, time.time())
    if secret.dice:
        await context.reread(secret.dice)
    return secret
