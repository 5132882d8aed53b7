"""The follow-ups of a game's check: offered under a roll, and taken once, by the one who rolled."""

import json
import logging
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from secrets import token_hex
from typing import NamedTuple

from bot.commands.context import Context
from bot.commands.declaring import on_press
from bot.commands.secrecy import deliver
from bot.replies.buttons import Audience, Button, ShowFollowUpOdds, TakeFollowUp
from bot.replies.cards import Reply
from bot.replies.game_cards import follow_up_odds_reply, played_card
from bot.work.allowance import expect
from core.errors import StoreError
from core.expression import Play
from core.luck import game_faces
from core.reading import spell
from core.stats.prices import DEFAULT_SECONDS, share_of
from core.store import button_subjects
from core.systems import Played, follow_up_odds, replay, take

log = logging.getLogger(__name__)

# Of a message's 25, leaving room for Again, Odds, Reveal and other readings.
_MOST_BUTTONS = 20


class OnTheTable(NamedTuple):
    """The dice on the table, as they are stored. `offers` has each follow-up's key and label."""

    spelling: str
    title: str
    faces: list[int]
    offers: list[tuple[str, str]]

    @classmethod
    def of(cls, part: Play, played: Played) -> "OnTheTable":
        offers = [(each.key, each.label) for each in played.follow_ups]
        return cls(spell(replace(part, repeats=1)), part.typed, played.faces, offers)


async def offered(
    context: Context, tables: Sequence[OnTheTable], audience: Audience
) -> list[Button]:
    """The buttons for a roll's checks. If the dice cannot be stored there are none."""
    taking, asking, stored = list[Button](), list[Button](), dict[str, str]()
    for number, table in enumerate(tables, 1):
        if table.offers and len(taking) + len(table.offers) <= _MOST_BUTTONS:
            key, which = token_hex(12), f"({number}) " if tables[1:] else ""
            stored[key] = json.dumps(table, ensure_ascii=False)
            for name, label in table.offers:
                taking.append(
                    Button(which + label, TakeFollowUp(key, name, audience), prominent=True)
                )
            asking.append(Button(f"{which}Odds of {table.offers[0][1]}", ShowFollowUpOdds(key)))
    if not stored or not context.has_buttons:
        return []
    try:
        await context.write(button_subjects.keep, context.caller, stored, time.time())
    except StoreError as error:
        log.error("%s", error.message)
        return []
    return [*taking, *asking][:_MOST_BUTTONS]


@on_press(TakeFollowUp, private=lambda pressed: pressed.audience.private)
async def take_follow_up(context: Context, pressed: TakeFollowUp) -> None:
    stored, part, first = await _on_the_table(context, pressed.key)
    follow_up = first.follow_up(pressed.which)
    await context.write(button_subjects.use_up, context.caller, pressed.key, time.time())
    played = take(first, follow_up, context.chance(small=True)())
    try:
        await deliver(context, Reply((played_card(part, [played]),)), pressed.audience, spell(part))
    except Exception:
        # Nobody has seen the new dice, so the follow-up is still there to take.
        await context.write(
            button_subjects.keep, context.caller, {pressed.key: stored}, time.time()
        )
        raise
    if pressed.audience.is_everyone:
        context.count_faces(game_faces(die for die in played.dice if die.is_new))


@on_press(ShowFollowUpOdds)
async def show_odds(context: Context, pressed: ShowFollowUpOdds) -> None:
    _, _, played = await _on_the_table(context, pressed.key)
    await context.send(await context.work(partial(_odds, played), small=True))


def _odds(played: Played) -> Reply:
    share = share_of(DEFAULT_SECONDS, len(played.follow_ups))
    options = [(each, follow_up_odds(played, each, expect, share)) for each in played.follow_ups]
    return follow_up_odds_reply(played, options)


async def _on_the_table(context: Context, key: str) -> tuple[str, Play, Played]:
    stored = await context.read(button_subjects.own, context.caller, key, time.time())
    table = OnTheTable(*json.loads(stored))
    (part,) = (await context.reread(table.spelling)).parts
    assert isinstance(part, Play)
    return stored, replace(part, typed=table.title), replay(part.check, table.faces)
