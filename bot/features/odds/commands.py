"""/stats, /compare and /attack, and the buttons under them."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from operator import or_

from bot.features.games.replies import with_game_odds
from bot.features.odds.attacks import attack_reply
from bot.features.odds.comparisons import compare_reply, mixed_reply
from bot.features.odds.replies import Sample, stats_reply, summary_reply
from bot.features.odds.strikes import StrikeOdds, with_strike_odds
from bot.features.odds.sweeping import answer_sweep, roll_or_sweep
from bot.features.roll.replies import with_other_readings
from bot.kit.chances import csv_reply, view_reply
from bot.kit.context import Chance, Context
from bot.kit.declaring import Command, Face, on_press, option
from bot.kit.folding import folded
from bot.kit.payloads import (
    AttackOffer,
    Button,
    CompareOffer,
    SendCsv,
    ShowComparison,
    ShowOdds,
    StatsOffer,
    SweptDice,
)
from bot.kit.problems import offer_buttons
from bot.kit.records import (
    Record,
    attack_record,
    compare_record,
    game_odds_record,
    mixed_record,
    stats_record,
    strike_odds_record,
    with_also,
)
from bot.kit.suggestions import contenders_being_typed, question_being_typed
from bot.work.jobs import are_simple, attack_job, compare_job, csv_job, odds_job, strikes_job
from core.dice.expression import Part, Request
from core.errors import DicestatError
from core.odds import lead_question
from core.questions.attack import MAX_AC, MAX_ATTACKS, MAX_HP, read_attack
from core.questions.compare import read_contenders
from core.roller import is_large, roll_once
from core.stats import summarize

# Under the 10 MiB that any server takes. A boosted one takes more, but nobody reads more.
MOST_CSV_BYTES = 8 * 2**20


class Stats(Command, name="stats"):
    """The exact odds of a roll"""

    dice: str = option(
        "Such as 3d12, 1d20+5 vs 15 or 4d6kh3", suggest=question_being_typed, phrase=True
    )
    private: bool = option("Show it only to you", default=False, only=Face.DISCORD)

    def remedies(self, error: DicestatError) -> tuple[Button, ...]:
        return offer_buttons(error, lambda offer: StatsOffer(offer, self.private))

    async def run(self, context: Context) -> None:
        request = await roll_or_sweep(context, self.dice)
        if isinstance(request, SweptDice):
            await answer_sweep(context, request)
            return
        parts, is_simple = request.plain_parts, are_simple(request.parts)
        small = is_simple and not is_large(request)
        samples = await context.work(
            partial(_samples, parts, context.chance(small=small)), small=small
        )
        if not request.plays and not any(part.strike for part in parts):
            context.manner.meanwhile = partial(summary_reply, samples)
        reports = await context.calculate(odds_job(parts))
        leads = await context.reports(list(map(lead_question, parts)))
        games = await context.game_odds(request)
        reply = await context.work(partial(stats_reply, samples, reports, leads), small=is_simple)
        strikes = await odds_of_strikes(context, parts)
        reply = with_game_odds(with_strike_odds(reply, parts, reports, strikes), request, games)
        reply = folded(reply)
        readings = await context.other_readings(self.dice, request)

        def records() -> list[Record]:
            usual = map(stats_record, samples, reports, leads)
            plain = map(or_, usual, map(strike_odds_record, parts, strikes))
            return with_also(
                request.in_order(plain, map(game_odds_record, request.plays, games)), readings
            )

        offering = partial(StatsOffer, private=self.private)
        await context.send(with_other_readings(reply, readings, offering), records)


async def odds_of_strikes(context: Context, parts: Sequence[Part]) -> list[StrikeOdds | None]:
    """For each part that is an attack or a save."""
    asked = [part for part in parts if part.strike]
    answers = iter(await context.calculate(strikes_job(asked)) if asked else ())
    return [next(answers) if part.strike else None for part in parts]


def _samples(parts: Sequence[Part], chance: Chance) -> list[Sample]:
    randomizer = chance()
    return [Sample.of(roll_once(part, randomizer), summarize(part.expression)) for part in parts]


@on_press(StatsOffer)
async def take_stats_offer(context: Context, pressed: StatsOffer) -> None:
    await Stats(pressed.typed, pressed.private).answer(context)


@on_press(ShowOdds, in_place=True)
async def show_odds(context: Context, pressed: ShowOdds) -> None:
    parts = (await context.reread(pressed.spelling)).plain_parts
    wording = partial(view_reply, parts, await context.calculate(odds_job(parts)), pressed.view)
    await context.send(await context.work(wording, small=are_simple(parts)), wait_for_charts=True)


@on_press(SendCsv)
async def send_csv(context: Context, pressed: SendCsv) -> None:
    request = await context.reread(pressed.spelling)
    context.require_files()
    files = await context.calculate(
        csv_job(request.plain_parts, min(context.file_bytes, MOST_CSV_BYTES))
    )
    await context.send(csv_reply(request.plain_parts, files))


class Compare(Command, name="compare"):
    """Which of several rolls is better"""

    dice: str = option(
        "Two to six rolls, such as 2d6 # greatsword; 1d12 # greataxe",
        suggest=contenders_being_typed,
        phrase=True,
    )

    def remedies(self, error: DicestatError) -> tuple[Button, ...]:
        return offer_buttons(error, CompareOffer)

    async def run(self, context: Context) -> None:
        request = Request(await context.read_dice(partial(read_contenders, self.dice), self.dice))
        parts = request.plain_parts
        if request.plays:
            odds = (
                request,
                await context.game_odds(request),
                await context.calculate(odds_job(parts)),
            )
            await context.send(mixed_reply(*odds), lambda: [mixed_record(*odds)])
            return
        contest = await context.calculate(compare_job(parts))
        reply = await context.work(partial(compare_reply, parts, contest), small=are_simple(parts))
        await context.send(reply, lambda: [compare_record(parts, contest)])


@on_press(CompareOffer)
async def take_compare_offer(context: Context, pressed: CompareOffer) -> None:
    await Compare(pressed.typed).answer(context)


@on_press(ShowComparison, in_place=True)
async def show_comparison(context: Context, pressed: ShowComparison) -> None:
    parts = (await context.reread(pressed.spelling)).plain_parts
    contest = await context.calculate(compare_job(parts))
    wording = partial(compare_reply, parts, contest, pressed.view)
    await context.send(await context.work(wording, small=are_simple(parts)), wait_for_charts=True)


class Attack(Command, name="attack"):
    """The chance to hit, and the damage per round (fifth edition)"""

    bonus: str = option("The attack bonus, such as 7 or 7+1d4")
    ac: int = option("The target's armour class", within=(0, MAX_AC))
    damage: str = option("The damage of a hit, such as 2d6+4")
    advantage: bool = option("Roll two d20, and keep the higher", default=False)
    disadvantage: bool = option("Roll two d20, and keep the lower", default=False)
    crit: int = option("The lowest face that is a critical hit (20)", default=20, within=(2, 20))
    attacks: int = option("Attacks in a round (1)", default=1, within=(1, MAX_ATTACKS))
    hp: int | None = option("The target's hit points", default=None, within=(1, MAX_HP))
    elven: bool = option("Advantage with three d20, as with Elven Accuracy", default=False)

    def remedies(self, error: DicestatError) -> tuple[Button, ...]:
        faulty = "bonus" if error.text == self.bonus else "damage"
        return offer_buttons(error, lambda offer: AttackOffer(asdict(self) | {faulty: offer}))

    async def run(self, context: Context) -> None:
        reading = partial(read_attack, **asdict(self))
        attack = await context.read_dice(reading, self.bonus, self.damage)
        odds = await context.calculate(attack_job(attack))
        await context.send(attack_reply(attack, odds), lambda: [attack_record(odds)])


@on_press(AttackOffer)
async def take_attack_offer(context: Context, pressed: AttackOffer) -> None:
    await Attack(**pressed.options).answer(context)
