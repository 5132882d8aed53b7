"""A `Reply` as a Discord message. Every limit on its text and files is enforced here.

Whatever has to be cut from the message goes whole into an attached file.
"""

import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import discord

from bot.gateway.escaping import render, render_within, unformatted_within
from bot.kit.cards import Block, Card, File, Line, Ping, Reply, Tone, bold, length, line
from bot.kit.chart_text import alt_text
from bot.kit.unstyled import cards_text

MAX_CONTENT = 2_000
MAX_EMBEDS = 10
MAX_FIELDS = 25
MAX_FILES = 10
MAX_TITLE = 256
MAX_DESCRIPTION = 4_096
MAX_FIELD_VALUE = 1_024
MAX_ALT_TEXT = 1_024
MAX_FOOTER = 2_048
MAX_IN_ALL_EMBEDS = 6_000
MAX_UPLOAD_BYTES = 24 * 2**20

_NOT_ATTACHED = "The file could not be attached: the bot lacks Attach Files here, or it is too big."
_UNLIMITED = 10**9
_COLOURS = {
    Tone.NEUTRAL: 0x5865F2,
    Tone.GOOD: 0x009E73,
    Tone.BAD: 0xD55E00,
    Tone.PROBLEM: 0xE69F00,
}


class Abilities(NamedTuple):
    """What the bot may send in one place. `file_bytes` is 0 where it may not attach files."""

    embeds: bool = True
    file_bytes: int = 10 * 2**20


class _Slot(NamedTuple):
    """One piece of an embed's text, and how to write it within a given length."""

    within: Callable[[int], str]
    limit: int


def message(
    reply: Reply, abilities: Abilities, pictures: Mapping[int, bytes] | None = None
) -> dict[str, Any]:
    """Arguments for sending. Build them anew for each attempt: a file can be sent only once.

    `pictures` holds the drawn chart of a card under that card's place in the reply.
    """
    if reply.ping:
        return _pinging(reply.ping)
    compose = _as_embeds if abilities.embeds else _as_content
    files = _sendable(reply.files, abilities)
    cards = reply.cards
    if len(files) < len(reply.files):
        cards = reply.adding(line(_NOT_ATTACHED)).cards
    arguments, whole = compose(cards)
    if not whole:
        files = _sendable([*files, File("reply.txt", cards_text(reply.cards).encode())], abilities)
    arguments["files"] = [discord.File(io.BytesIO(file.data), file.name) for file in files]
    for place, png in (pictures or {}).items():
        chart = cards[place].chart
        if chart and place < len(arguments["embeds"]) and len(arguments["files"]) < MAX_FILES:
            name, alt = f"chart-{place + 1}.png", unformatted_within(alt_text(chart), MAX_ALT_TEXT)
            arguments["files"].append(discord.File(io.BytesIO(png), name, description=alt))
            arguments["embeds"][place].set_image(url=f"attachment://{name}")
    return arguments


def _pinging(ping: Ping) -> dict[str, Any]:
    only_them = discord.AllowedMentions.none()
    only_them.users = [discord.Object(ping.user_id)]
    content = f"<@{ping.user_id}> {render([line(ping.words)])}"
    return {"content": content, "embeds": [], "files": [], "allowed_mentions": only_them}


def _sendable(files: Sequence[File], abilities: Abilities) -> list[File]:
    sendable: list[File] = []
    room = MAX_UPLOAD_BYTES
    for file in files:
        if 0 < len(file.data) <= min(abilities.file_bytes, room) and len(sendable) < MAX_FILES:
            sendable.append(file)
            room -= len(file.data)
    return sendable


def _as_embeds(cards: Sequence[Card]) -> tuple[dict[str, Any], bool]:
    """The arguments, and whether they hold all of the text."""
    shown = [card._replace(fields=card.fields[:MAX_FIELDS]) for card in cards[:MAX_EMBEDS]]
    slots = [slot for card in shown for slot in _slots(card)]
    full = [slot.within(_UNLIMITED) for slot in slots]
    sizes = [min(length(text), slot.limit) for text, slot in zip(full, slots, strict=True)]
    share = _fair_share(sizes, MAX_IN_ALL_EMBEDS)
    fitted = [
        text if length(text) <= min(slot.limit, share) else slot.within(min(slot.limit, share))
        for text, slot in zip(full, slots, strict=True)
    ]
    texts = iter(fitted)
    embeds = [_embed(card, texts) for card in shown]
    return {"content": None, "embeds": embeds}, fitted == full and shown == list(cards)


def _slots(card: Card) -> Iterator[_Slot]:
    yield _Slot(partial(unformatted_within, card.author), MAX_TITLE)
    yield _Slot(partial(render_within, [line(card.title)]), MAX_TITLE)
    yield _Slot(partial(render_within, card.body), MAX_DESCRIPTION)
    for field in card.fields:
        yield _Slot(partial(render_within, [line(field.name)]), MAX_TITLE)
        yield _Slot(partial(render_within, field.body), MAX_FIELD_VALUE)
    yield _Slot(partial(unformatted_within, card.footer), MAX_FOOTER)


def _embed(card: Card, texts: Iterator[str]) -> discord.Embed:
    """Takes this card's texts, in the order of `_slots`."""
    author = next(texts)
    embed = discord.Embed(
        title=next(texts) or None, description=next(texts) or None, colour=_COLOURS[card.tone]
    )
    if author:
        embed.set_author(name=author)
    for field in card.fields:
        embed.add_field(name=next(texts), value=next(texts), inline=field.inline)
    if footer := next(texts):
        embed.set_footer(text=footer)
    return embed


def _fair_share(sizes: list[int], room: int) -> int:
    """The length to cut the longest texts to, so that all of them fit and short ones stay whole."""
    for cut, size in zip(range(len(sizes), 0, -1), sorted(sizes), strict=True):
        if size * cut > room:
            return room // cut
        room -= size
    return _UNLIMITED


def _as_content(cards: Sequence[Card]) -> tuple[dict[str, Any], bool]:
    blocks: list[Block] = []
    for card in cards:
        blocks += [line(card.author)] if card.author else []
        blocks += [line(bold(card.title))] if card.title else []
        blocks += card.body
        for field in card.fields:
            first, *rest = field.body
            if isinstance(first, Line):
                blocks += [line(bold(f"{field.name}:"), " ", *first.spans), *rest]
            else:
                blocks += [line(bold(field.name)), *field.body]
        blocks += [line(card.footer)] if card.footer else []
    content = render_within(blocks, MAX_CONTENT)
    return {"content": content, "embeds": []}, content == render(blocks)
