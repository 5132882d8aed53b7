"""The follow-ups of a game's check: offered under a roll, and taken once, by the one who rolled."""

import json
import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from hashlib import sha256
from secrets import token_hex
from typing import NamedTuple

from bot.features.games.replies import follow_up_odds_card, played_card
from bot.kit.cards import Card, Reply, line, notice
from bot.kit.change_lines import with_changes
from bot.kit.changes import receipt_for
from bot.kit.context import Context, Faces
from bot.kit.declaring import on_press
from bot.kit.payloads import Audience, Button, Payload
from bot.kit.secrecy import deliver, posting
from bot.work.jobs import Job
from core.budget import share_of
from core.dice.expression import Play, Request
from core.dice.reading import spell
from core.errors import BusyError, DicestatError, ExpiredError, LimitError, StoreError
from core.parser import parse_spelling
from core.questions.luck import game_faces
from core.randomizers import Randomizer
from core.roller import is_large
from core.store import button_subjects, receipts
from core.store.channels import Scene
from core.store.database import Connection
from core.store.stage import Stage
from core.systems import can_help, follow_up_odds, replay, take, with_pages
from core.words import say

log = logging.getLogger(__name__)

# Of a message's 25, leaving room for More, Undo, Again, Odds, Reveal and other readings.
_MOST_BUTTONS = 19
_ARE_STORED = "stored"


class TakeFollowUp(Payload, action="follow", choice="audience"):
    stays_with_a_secret = True
    key: str
    which: str
    audience: Audience


class ShowFollowUpOdds(Payload, action="follow odds"):
    stays_with_a_secret = True
    key: str


class MoreFollowUps(Payload, action="follow more", choice="audience"):
    stays_with_a_secret = True
    key: str
    audience: Audience


class OnTheTable(NamedTuple):
    """The dice on the table, as they are stored. `offers` has each follow-up's key and label.

    Once one is `taken`, its dice are among the `faces`, as are those of any taken `before`. If the
    game is not built in, `page` is the key under which its page is kept as it then was.
    """

    spelling: str
    title: str
    faces: list[int]
    offers: Sequence[tuple[str, str]] = ()
    taken: str = ""
    is_posted: bool = False
    before: str = ""
    page: str = ""
    number: int = 0  # among several checks
    character: str = ""  # whose counters it changes

    @property
    def stored(self) -> str:
        return json.dumps(self, ensure_ascii=False)


async def offered(
    context: Context, checks: Sequence[tuple[Play, list[int]]], audience: Audience
) -> list[Button]:
    """The buttons for a roll's checks, each with its faces if it may still be followed up."""
    tables, pages = {}, {}
    roll, character = token_hex(10), await context.character_name()
    for number, (part, faces) in enumerate(checks, 1):
        if faces:
            page = ""
            if part.check.is_own:
                page = sha256(repr((context.caller[:2], part.check.page)).encode()).hexdigest()[:32]
                pages[page] = part.check.page
            spelling = spell(replace(part, repeats=1))
            table = OnTheTable(spelling, part.typed, faces, page=page, character=character)
            tables[f"{roll}.{number}"] = table._replace(number=number * bool(checks[1:]))
    return await _buttons(context, tables, pages, audience)


async def _buttons(
    context: Context, tables: dict[str, OnTheTable], pages: dict[str, str], audience: Audience
) -> list[Button]:
    """A result goes out even if its buttons cannot."""
    try:
        if context.has_buttons and tables:
            offers = partial(_offers, tables, pages, audience)
            buttons, rows = await context.work(offers, small=True)
            if rows:
                await context.write(button_subjects.keep, context.caller, rows | pages, time.time())
            return buttons
    except (StoreError, BusyError, LimitError) as error:
        log.error("%s", error.message)
    return []


def _offers(
    tables: dict[str, OnTheTable], pages: dict[str, str], audience: Audience
) -> tuple[list[Button], dict[str, str]]:
    """The buttons, and the rows to store for them.

    Checks that find no room wait behind one more button, under the keys that they will have.
    """
    taking, asking, rows, read = list[Button](), list[Button](), {}, cache(_play)
    for at, (key, table) in enumerate(tables.items()):
        check = read(table.spelling, pages.get(table.page, "")).check
        played = replay(check, table.faces, table.before)
        if not (offers := [(it.key, it.label) for it in played.follow_ups if can_help(played, it)]):
            continue
        if len(taking) + len(asking) + len(offers) + 2 > _MOST_BUTTONS:
            rows[f"{key}+"] = json.dumps(dict(list(tables.items())[at:]), ensure_ascii=False)
            asking.append(Button(say("More follow-ups"), MoreFollowUps(f"{key}+", audience)))
            break
        rows[key] = table._replace(offers=offers).stored
        which = f"({table.number}) " if table.number else ""
        for name, label in offers:
            taking.append(Button(which + label, TakeFollowUp(key, name, audience), prominent=True))
        odds_of = say("Odds of {button}", button=offers[0][1])
        asking.append(Button(which + odds_of, ShowFollowUpOdds(key)))
    return [*taking, *asking], rows


def _play(spelling: str, page: str, *, platonic: bool = False) -> Play:
    """By the rules under which it was rolled."""
    read = partial(parse_spelling, spelling, platonic=platonic)
    return with_pages((page,) if page else (), read).plays[0]


@on_press(MoreFollowUps)
async def show_more(context: Context, pressed: MoreFollowUps) -> None:
    """Only the first press stores their rows, so that one which is gone cannot be stored anew."""
    kept = json.loads(await _own(context, pressed.key))
    tables = {key: OnTheTable(*table) for key, table in kept.items() if key != _ARE_STORED}
    keys = {table.page for table in tables.values() if table.page}
    pages = {key: await _own(context, key) for key in keys}
    offers = partial(_offers, tables, pages, pressed.audience)
    buttons, rows = await context.work(offers, small=True)
    if _ARE_STORED not in kept:
        caller, now = context.caller, time.time()
        text = json.dumps(kept | {_ARE_STORED: True}, ensure_ascii=False)
        await context.write(button_subjects.keep, caller, rows | pages, now)
        await context.write(button_subjects.change, caller, pressed.key, lambda _: text, now)
    some, none = say("The follow-ups of the later rows:"), say("No later row has a follow-up.")
    await context.send(notice(some if buttons else none).with_buttons(*buttons))


@on_press(TakeFollowUp, private=lambda pressed: not pressed.audience.is_everyone)
async def take_follow_up(context: Context, pressed: TakeFollowUp) -> None:
    """The new dice are stored before they are shown, so no crash loses them or rolls anew."""
    with posting(pressed.key) as is_alone:
        table, page, part = await _on_the_table(context, pressed.key)
        if is_alone and not table.is_posted:
            await context.hold_the_click()
        was_used = bool(table.taken) or not is_alone
        if not table.taken:
            table = await _spend(context, pressed, part, table)
        reply, new_faces, goes_on = await context.work(partial(_result, part, table), small=True)
        if receipt := await context.read(receipts.look, context.scene(), _next_key(pressed)):
            reply = with_changes(reply, receipt)
        if was_used:
            reply = reply.adding(line(say("That has been used already, and this is what it gave.")))
        if table.is_posted or not is_alone:
            await context.send(reply._replace(private=True))
            return
        after = table._replace(taken="", before=f"{table.before} {table.taken}", number=0)
        onward = {_next_key(pressed): after} if goes_on else {}
        pages = {table.page: page} if page else {}
        buttons = await _buttons(context, onward, pages, pressed.audience)
        reply = reply.with_buttons(*buttons)
        await deliver(context, reply, pressed.audience, spell(part), character=table.character)
        if pressed.audience.is_everyone:
            context.count_faces(new_faces)
        with suppress(DicestatError):
            posted = table._replace(is_posted=True)
            await context.write(_swap, context.scene(), pressed.key, table, posted)
        await context.disable_buttons(pressed.key)


def _next_key(pressed: TakeFollowUp) -> str:
    return sha256(pressed.key.encode()).hexdigest()[:24]


class _Taken(NamedTuple):
    """`price` is what it costs before any die falls, and `costs` all that it came to."""

    faces: list[int]
    card: Card
    price: dict[tuple[str, bool], int]
    costs: dict[tuple[str, bool], int]


async def _spend(
    context: Context, pressed: TakeFollowUp, part: Play, table: OnTheTable
) -> OnTheTable:
    taking, scene = partial(_taken, part, table, pressed.which), context.scene()
    taken = await context.roll(taking, small=not is_large(Request((part,))))
    spent = table._replace(faces=taken.faces, taken=pressed.which)
    is_private = not pressed.audience.is_everyone

    def act(connection: Connection) -> OnTheTable:
        stored, is_first = _swap(connection, scene, pressed.key, table, spent)
        if is_first and part.check.counters:
            stage, roll = Stage(connection, scene), Reply((taken.card,))
            stage.require_means(table.character, taken.price)
            owed = stage.owed(table.character, taken.costs)
            stage.make(
                receipt_for(context, owed, roll, is_private=is_private, key=_next_key(pressed))
            )
        return stored

    return await context.write(act)


def _taken(part: Play, table: OnTheTable, which: str, randomizer: Randomizer) -> _Taken:
    check, played = part.check, replay(part.check, table.faces, table.before)
    after, so_far = take(played, played.follow_up(which), randomizer), check.changes(played.state)
    price, costs = (
        {counter: by - so_far[counter] for counter, by in each.items()}
        for each in (check.changes(played.state, which), check.changes(after.state))
    )
    return _Taken(after.faces, played_card(part, [after]), price, costs)


def _result(part: Play, table: OnTheTable) -> tuple[Reply, Faces, bool]:
    """With the faces that are new, and whether yet another follow-up is allowed."""
    played = replay(part.check, table.faces, f"{table.before} {table.taken}")
    new = game_faces(die for die in played.dice if die.is_new)
    return Reply((played_card(part, [played]),)), new, bool(played.follow_ups)


@on_press(ShowFollowUpOdds)
async def show_odds(context: Context, pressed: ShowFollowUpOdds) -> None:
    table, _, part = await _on_the_table(context, pressed.key)
    if table.taken:
        raise ExpiredError(say("That has been used already."))
    await context.send(await context.calculate(Job(partial(_odds, part, table), True, False)))


def _odds(part: Play, table: OnTheTable, seconds: float) -> Reply:
    played, cards = replay(part.check, table.faces, table.before), []
    for key, _ in table.offers:
        follow_up = played.follow_up(key)
        odds = follow_up_odds(played, follow_up, share_of(seconds, len(table.offers)))
        cards.append(follow_up_odds_card(played, follow_up, odds))
    return Reply(tuple(cards))


async def _own(context: Context, key: str) -> str:
    return await context.read(button_subjects.own, context.caller, key, time.time())


async def _on_the_table(context: Context, key: str) -> tuple[OnTheTable, str, Play]:
    """With the text of its page, unless the game is built in."""
    table = OnTheTable(*json.loads(await _own(context, key)))
    page = table.page and await _own(context, table.page)
    reading = partial(_play, table.spelling, page, platonic=context.platonic)
    return table, page, replace(await context.work(reading, small=True), typed=table.title)


def _swap(
    connection: Connection, scene: Scene, key: str, before: OnTheTable, after: OnTheTable
) -> tuple[OnTheTable, bool]:
    """Of two clicks at once, the second finds the first one's dice, and leaves them."""
    found = OnTheTable(*json.loads(button_subjects.own(connection, scene.caller, key, scene.now)))
    if found != before:
        return found, False
    button_subjects.change(connection, scene.caller, key, lambda _: after.stored, scene.now)
    return after, True
