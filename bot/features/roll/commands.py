"""/roll and the buttons under a roll; /doubles and /flip."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

from bot.features.games.follow_ups import offered
from bot.features.games.replies import with_game_odds
from bot.features.odds.commands import odds_of_strikes
from bot.features.odds.replies import standing_reply
from bot.features.odds.strikes import with_strike_odds
from bot.features.odds.sweeping import ONLY_FOR_STATS, roll_or_sweep
from bot.features.roll.pastimes import doubles_reply, flip_reply
from bot.features.roll.replies import roll_buttons, roll_reply, with_other_readings
from bot.kit.cards import Reply
from bot.kit.context import Chance, Context, Faces
from bot.kit.declaring import Command, Face, UserId, on_press, option
from bot.kit.folding import folded
from bot.kit.payloads import (
    Audience,
    Button,
    NamedDice,
    RollAgain,
    RollOffer,
    RollOwnAgain,
    RollTitledAgain,
    ShowStanding,
    SweptDice,
)
from bot.kit.problems import offer_buttons
from bot.kit.records import (
    Record,
    doubles_record,
    flip_record,
    roll_records,
    with_also,
)
from bot.kit.secrecy import deliver
from bot.kit.suggestions import dice_being_typed
from bot.work.jobs import are_simple, odds_job
from core.coins import flip
from core.dice.expression import Play, Request
from core.dice.limits import MAX_DICE, MAX_SIDES
from core.dice.reading import spell
from core.errors import DicestatError
from core.odds import standing_question
from core.parser import parse
from core.parser.other_readings import Reading
from core.play.formulas import Entry, Formula, formulas_to_lend
from core.questions.doubles import DEFAULT_ROLLS, DEFAULT_SIDES, MAX_ROLLS, roll_doubles
from core.questions.luck import natural_faces
from core.roller import is_large, roll_all
from core.store import fights

_FEW_THROWS = 200


class Roll(Command, name="roll"):
    """Roll dice"""

    dice: str = option(
        "Such as 2d4, 1d20+5 vs 15, 4d6kh3, or the name of a saved roll",
        suggest=dice_being_typed,
        phrase=True,
    )
    private: bool = option(
        "Show it only to you, with a button to reveal it", default=False, only=Face.DISCORD
    )
    gm: UserId | None = option(
        "Show it only to you and this person", default=None, only=Face.DISCORD
    )

    blind: bool = option(
        "Show it only to the gm, or to whoever runs the fight here, and not to you",
        default=False,
        only=Face.DISCORD,
    )

    @property
    def begins_private(self) -> bool:
        return self.private or self.blind or self.gm is not None

    def remedies(self, error: DicestatError) -> tuple[Button, ...]:
        audience = Audience(self.private, self.gm, self.blind)
        return offer_buttons(error, lambda offer: RollOffer(offer, audience))

    async def run(self, context: Context) -> None:
        audience = await self._audience(context)
        request = await roll_or_sweep(context, self.dice)
        if isinstance(request, SweptDice):
            raise DicestatError(ONLY_FOR_STATS)
        readings = await context.other_readings(self.dice, request)
        await _roll(context, request, audience, readings, await self._named(context, request))

    async def _named(self, context: Context, request: Request) -> NamedDice | None:
        if not (context.has_buttons and any(part.typed for part in request.parts)):
            return None
        if not (saved := await context.saved_rolls()):
            return None
        lending = partial(formulas_to_lend, self.dice, await context.saved_entries())
        lent = await context.read_dice(lending, self.dice, saved=saved)
        return NamedDice(self.dice.strip(), lent) if lent else None

    async def _audience(self, context: Context) -> Audience:
        if self.private and (self.gm or self.blind):
            raise DicestatError("Choose private, for you alone, or gm or blind, for a game master.")
        witness_id: int | None = self.gm
        if self.blind and witness_id is None:
            where = context.caller.place, context.channel_id
            witness_id = await context.read(fights.game_master, *where, time.time())
            if witness_id is None:
                raise DicestatError("Say with gm who is to see this blind roll.")
        return Audience(self.private, witness_id, self.blind)


@on_press(RollOffer, private=lambda pressed: pressed.audience.private)
async def take_offer(context: Context, pressed: RollOffer) -> None:
    private, witness_id, is_blind = pressed.audience
    roll = Roll(pressed.typed, private, UserId(witness_id) if witness_id else None, is_blind)
    context.manner.remedies = roll.remedies
    await roll.run(context)


@on_press(RollAgain, private=lambda pressed: pressed.audience.private)
async def roll_again(context: Context, pressed: RollAgain) -> None:
    await _roll(context, await context.reread(pressed.spelling), pressed.audience)


@on_press(RollTitledAgain, private=lambda pressed: pressed.audience.private)
async def roll_titled_again(context: Context, pressed: RollTitledAgain) -> None:
    parts = (await context.reread(pressed.rolls.spelling)).parts
    titled = (
        replace(part, typed=title) for part, title in zip(parts, pressed.rolls.titles, strict=True)
    )
    await _roll(context, Request(tuple(titled)), pressed.audience)


@on_press(RollOwnAgain, private=lambda pressed: pressed.audience.private)
async def roll_own_again(context: Context, pressed: RollOwnAgain) -> None:
    typed, formulas = pressed.dice
    lent = {key: Entry(key, Formula.from_json(*formula)) for key, formula in formulas.items()}
    saved = await context.worked_out(lent | await context.saved_entries())
    request = await context.read_dice(partial(parse, typed), typed, saved=saved.only(lent))
    await _roll(context, request, pressed.audience, named=pressed.dice)


async def _roll(
    context: Context,
    request: Request,
    audience: Audience,
    readings: Sequence[Reading] = (),
    named: NamedDice | None = None,
) -> None:
    small = not is_large(request)
    chance = context.chance(small=small)
    throwing = partial(_throw, request, audience, named, chance, context.has_records)
    thrown = await context.work(throwing, small=small)
    reply = with_other_readings(thrown.reply, readings, lambda other: RollOffer(other, audience))
    if thrown.checks and not audience.is_blind:
        follow_ups = await offered(context, thrown.checks, audience)
        reply = reply._replace(buttons=(*follow_ups, *reply.buttons))
    await deliver(
        context, reply, audience, thrown.spelling, lambda: with_also(thrown.records, readings)
    )
    if audience.is_everyone:
        context.count_faces(thrown.faces)


class _Thrown(NamedTuple):
    """Not the dice themselves: sending them back from a worker would cost as much as rolling."""

    reply: Reply
    spelling: str
    faces: Faces
    records: list[Record]
    checks: list[tuple[Play, list[int]]]


def _throw(
    request: Request,
    audience: Audience,
    named: NamedDice | None,
    chance: Chance,
    with_records: bool,
) -> _Thrown:
    results, spelling = roll_all(request, chance()), spell(request)
    buttons = roll_buttons(request, results, spelling, audience, named)
    checks = [
        (part, played.faces if played.follow_ups else [])
        for part, plays in zip(request.parts, results, strict=True)
        if isinstance(part, Play)
        for played in plays
    ]
    return _Thrown(
        roll_reply(request, results)._replace(buttons=buttons),
        spelling,
        natural_faces(chain(*results)),
        roll_records(request, results) if with_records else [],
        checks,
    )


@on_press(ShowStanding)
async def show_standing(context: Context, pressed: ShowStanding) -> None:
    request, totals = await context.reread(pressed.spelling), pressed.totals
    parts = request.plain_parts
    reports = await context.calculate(odds_job(list(map(standing_question, parts, totals))))
    own = await context.reports([part if part.goal or part.strike else None for part in parts])
    wording = partial(standing_reply, parts, totals, reports, own)
    reply = await context.work(wording, small=are_simple(parts))
    reply = with_strike_odds(reply, parts, own, await odds_of_strikes(context, parts), totals)
    reply = folded(with_game_odds(reply, request, await context.game_odds(request)))
    await context.send(reply, wait_for_charts=True)


class Doubles(Command, name="doubles"):
    """Roll a pair of dice many times, and count the doubles"""

    rolls: int = option(
        f"How often to roll the pair ({DEFAULT_ROLLS})",
        default=DEFAULT_ROLLS,
        within=(1, MAX_ROLLS),
    )
    sides: int = option(
        f"The size of the dice ({DEFAULT_SIDES})", default=DEFAULT_SIDES, within=(2, MAX_SIDES)
    )

    async def run(self, context: Context) -> None:
        small = self.rolls <= _FEW_THROWS
        rolling = partial(self._rolled, context.chance(small=small), context.platonic)
        reply, record = await context.work(rolling, small=small)
        await context.send(reply, lambda: [record])

    def _rolled(self, chance: Chance, platonic: bool) -> tuple[Reply, Record]:
        result = roll_doubles(self.rolls, self.sides, chance(), platonic=platonic)
        return doubles_reply(result), doubles_record(result)


class Flip(Command, name="flip"):
    """Toss a coin, or several"""

    coins: int = option("How many (1)", default=1, within=(1, MAX_DICE))

    async def run(self, context: Context) -> None:
        small = self.coins <= _FEW_THROWS
        reply, record = await context.work(
            partial(self._tossed, context.chance(small=small)), small=small
        )
        await context.send(reply, lambda: [record])

    def _tossed(self, chance: Chance) -> tuple[Reply, Record]:
        sides = flip(self.coins, chance())
        return flip_reply(sides), flip_record(sides)
