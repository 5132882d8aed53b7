"""The follow-ups of a game's check: offered under a roll, and taken once, by the one who rolled."""

import json
import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from secrets import token_hex
from typing import NamedTuple

from bot.features.games.replies import follow_up_odds_reply, played_card
from bot.kit.cards import Reply, line
from bot.kit.context import Context
from bot.kit.declaring import on_press
from bot.kit.payloads import Audience, Button, Payload
from bot.kit.secrecy import deliver, posting
from core.budget import DEFAULT_SECONDS, share_of
from core.dice.expression import Play
from core.dice.reading import spell
from core.errors import BusyError, DicestatError, ExpiredError, StoreError
from core.questions.luck import game_faces
from core.store import button_subjects
from core.systems import Played, can_help, follow_up_odds, replay, take

log = logging.getLogger(__name__)

# Of a message's 25, leaving room for Again, Odds, Reveal and other readings.
_MOST_BUTTONS = 20


class TakeFollowUp(Payload, action="follow", choice="audience"):
    stays_with_a_secret = True
    key: str
    which: str
    audience: Audience


class ShowFollowUpOdds(Payload, action="follow odds"):
    stays_with_a_secret = True
    key: str


class OnTheTable(NamedTuple):
    """The dice on the table, as they are stored. `offers` has each follow-up's key and label.

    Once one is `taken`, its dice are among the `faces`.
    """

    spelling: str
    title: str
    faces: list[int]
    offers: list[tuple[str, str]]
    taken: str = ""
    is_posted: bool = False

    @property
    def stored(self) -> str:
        return json.dumps(self, ensure_ascii=False)


async def offered(
    context: Context, checks: Sequence[tuple[Play, list[int]]], audience: Audience
) -> list[Button]:
    """The buttons for a roll's checks, each with its faces if it may still be followed up."""
    if not context.has_buttons:
        return []
    taking, asking, stored = list[Button](), list[Button](), dict[str, str]()
    try:
        for number, table in (
            await context.work(partial(_with_offers, checks), small=True)
        ).items():
            key, which = token_hex(12), f"({number}) " if checks[1:] else ""
            stored[key] = table.stored
            for name, label in table.offers:
                taking.append(
                    Button(which + label, TakeFollowUp(key, name, audience), prominent=True)
                )
            asking.append(Button(f"{which}Odds of {table.offers[0][1]}", ShowFollowUpOdds(key)))
        if stored:
            await context.write(button_subjects.keep, context.caller, stored, time.time())
    except (StoreError, BusyError) as error:
        log.error("%s", error.message)
        return []
    return [*taking, *asking][:_MOST_BUTTONS]


def _with_offers(checks: Sequence[tuple[Play, list[int]]]) -> dict[int, OnTheTable]:
    """Under their numbers, as many as there are buttons for."""
    tables, room = {}, _MOST_BUTTONS
    for number, (part, faces) in enumerate(checks, 1):
        if room and faces:
            played = replay(part.check, faces)
            helpful = (each for each in played.follow_ups if can_help(played, each))
            if 0 < len(offers := [(each.key, each.label) for each in helpful]) <= room:
                spelling = spell(replace(part, repeats=1))
                tables[number] = OnTheTable(spelling, part.typed, faces, offers)
                room -= len(offers)
    return tables


@on_press(TakeFollowUp, private=lambda pressed: pressed.audience.private)
async def take_follow_up(context: Context, pressed: TakeFollowUp) -> None:
    """The new dice are stored before they are shown, so no crash loses them or rolls anew."""
    with posting(pressed.key) as is_alone:
        table, part = await _on_the_table(context, pressed.key)
        was_used = bool(table.taken) or not is_alone
        if not table.taken:
            first = replay(part.check, table.faces)
            rolled = take(first, first.follow_up(pressed.which), context.chance(small=True)())
            spent = table._replace(faces=rolled.faces, taken=pressed.which)
            table = await _change(context, pressed.key, table, spent)
        played = replay(part.check, table.faces, table.taken)
        reply = Reply((played_card(part, [played]),))
        if was_used:
            reply = reply.adding(line("That has been used already, and this is what it gave."))
        if table.is_posted or not is_alone:
            await context.send(reply._replace(private=True))
            return
        await deliver(context, reply, pressed.audience, spell(part))
        if pressed.audience.is_everyone:
            context.count_faces(game_faces(die for die in played.dice if die.is_new))
        with suppress(DicestatError):
            await _change(context, pressed.key, table, table._replace(is_posted=True))


@on_press(ShowFollowUpOdds)
async def show_odds(context: Context, pressed: ShowFollowUpOdds) -> None:
    table, part = await _on_the_table(context, pressed.key)
    if table.taken:
        raise ExpiredError("That has been used already.")
    odds = partial(_odds, replay(part.check, table.faces), [key for key, _ in table.offers])
    await context.send(await context.work(odds, small=True))


def _odds(played: Played, keys: Sequence[str]) -> Reply:
    share, follow_ups = share_of(DEFAULT_SECONDS, len(keys)), map(played.follow_up, keys)
    options = [(each, follow_up_odds(played, each, share)) for each in follow_ups]
    return follow_up_odds_reply(played, options)


async def _on_the_table(context: Context, key: str) -> tuple[OnTheTable, Play]:
    stored = await context.read(button_subjects.own, context.caller, key, time.time())
    table = OnTheTable(*json.loads(stored))
    (part,) = (await context.reread(table.spelling)).parts
    assert isinstance(part, Play)
    return table, replace(part, typed=table.title)


async def _change(context: Context, key: str, before: OnTheTable, after: OnTheTable) -> OnTheTable:
    """Of two clicks at once, the second finds the first one's dice, and leaves them."""

    def rule(stored: str) -> str:
        return after.stored if OnTheTable(*json.loads(stored)) == before else stored

    stored = await context.write(button_subjects.change, context.caller, key, rule, time.time())
    return OnTheTable(*json.loads(stored))
