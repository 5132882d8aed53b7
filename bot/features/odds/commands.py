"""/stats, /compare and /attack, and the buttons under them."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

from bot.features.games.replies import CheckOdds
from bot.features.odds.comparisons import (
    ShowComparison,
    compare_record,
    compare_reply,
    mixed_reply,
    rolls_record,
)
from bot.features.odds.replies import RollOdds, Sample, Standing, odds_reply
from bot.features.odds.strikes import StrikeOdds, attack_record, attack_reply
from bot.features.odds.sweeps import answer_sweep
from bot.features.odds.views import odds_buttons
from bot.kit.context import Context
from bot.kit.declaring import OVERVIEW, Command, Example, Face, on_press, option
from bot.kit.payloads import ShowStanding
from bot.kit.problems import with_other_readings
from bot.kit.records import with_also
from bot.kit.suggestions import contenders_being_typed, question_being_typed
from bot.work.jobs import Job, are_simple, compare_job, games_job, odds_job, strikes_job
from core.dice.expression import Part, Request
from core.dice.odds import lead_question, standing_question
from core.questions.attack import MAX_AC, MAX_ATTACKS, MAX_HP, attack_odds, read_attack
from core.questions.compare import read_contenders
from core.randomizers import Randomizer
from core.roller import is_large, roll_once


class Stats(Command, name="stats"):
    """The exact odds of a roll"""

    dice: str = option(
        "Such as 3d12, 1d20+5 vs 15 or 4d6kh3",
        suggest=question_being_typed,
        phrase=True,
        takes_offers=True,
    )
    private: bool = option("Show it only to you", default=False, only=Face.DISCORD)

    examples = (
        Example(OVERVIEW, "3d12", "the exact odds of anything you can roll"),
        Example("odds", "2d4", "the ways to get each total"),
        Example("odds", "2d20kh1+5 vs 15", "the chance of success"),
        Example("odds", "6x 4d6kh3 vs 18", "the chance of at least one"),
    )

    async def run(self, context: Context) -> None:
        request = await context.parse_unless_swept(self.dice)
        if request is None:
            await answer_sweep(context, self.dice)
            return
        parts, is_simple = request.plain_parts, are_simple(request.parts)
        is_small = is_simple and not is_large(request)
        samples = await context.roll(partial(_samples, parts), small=is_small)
        reports = await context.calculate(odds_job(parts))
        leads = await _answers(context, odds_job, list(map(lead_question, parts)))
        plain = map(RollOdds, samples, reports, leads, await _strikes(context, parts))
        results: list[RollOdds | CheckOdds] = request.in_order(
            plain, await _checks(context, request)
        )
        reply = await context.work(partial(odds_reply, results), small=is_simple)
        readings = await context.other_readings(self.dice, request)
        reply = reply.with_buttons(*odds_buttons(parts))
        await context.send(
            with_other_readings(reply, readings, partial(Stats, private=self.private)),
            lambda: with_also((each.record() for each in results), readings),
        )


def _samples(parts: Sequence[Part], randomizer: Randomizer) -> list[Sample]:
    return [Sample.of(roll_once(part, randomizer)) for part in parts]


@on_press(ShowStanding)
async def show_standing(context: Context, pressed: ShowStanding) -> None:
    request, totals = await context.reread(pressed.spelling), pressed.totals
    parts = request.plain_parts
    standings = await context.calculate(odds_job(list(map(standing_question, parts, totals))))
    own = await _answers(context, odds_job, [p if p.goal or p.strike else None for p in parts])
    plain = map(Standing, parts, totals, standings, own, await _strikes(context, parts))
    results: list[Standing | CheckOdds] = request.in_order(plain, await _checks(context, request))
    reply = await context.work(partial(odds_reply, results), small=are_simple(parts))
    await context.send(reply, wait_for_charts=True)


async def _answers(
    context: Context, job: Callable[[list[Part]], Job[Any]], questions: Sequence[Part | None]
) -> list[Any]:
    """To each question that there is, from one job, so that they share its budget."""
    asked = [each for each in questions if each is not None]
    answers = iter(await context.calculate(job(asked)) if asked else ())
    return [None if each is None else next(answers) for each in questions]


async def _strikes(context: Context, parts: Sequence[Part]) -> list[StrikeOdds | None]:
    return await _answers(context, strikes_job, [part if part.strike else None for part in parts])


async def _checks(context: Context, request: Request) -> list[CheckOdds]:
    plays = request.plays
    return list(map(CheckOdds, plays, await context.calculate(games_job(plays)))) if plays else []


class Compare(Command, name="compare"):
    """Which of several rolls is better"""

    dice: str = option(
        "Two to six rolls, such as 2d6 # greatsword; 1d12 # greataxe",
        suggest=contenders_being_typed,
        phrase=True,
        takes_offers=True,
    )

    examples = (
        Example(OVERVIEW, "2d6; 1d12", "which roll is better"),
        Example("odds", "1d20 adv vs 15; 1d20+2 vs 15", "advantage, or +2?"),
    )

    async def run(self, context: Context) -> None:
        request = Request(await context.read_dice(partial(read_contenders, self.dice), self.dice))
        parts = request.plain_parts
        if request.plays:
            checks = await _checks(context, request)
            odds = request, checks, await context.calculate(odds_job(parts))
            await context.send(mixed_reply(*odds), lambda: [rolls_record(*odds)])
            return
        contest = await context.calculate(compare_job(parts))
        reply = await context.work(partial(compare_reply, parts, contest), small=are_simple(parts))
        await context.send(reply, lambda: [compare_record(request, contest)])


@on_press(ShowComparison, in_place=True)
async def show_comparison(context: Context, pressed: ShowComparison) -> None:
    parts = (await context.reread(pressed.spelling)).plain_parts
    contest = await context.calculate(compare_job(parts))
    wording = partial(compare_reply, parts, contest, pressed.view)
    await context.send(await context.work(wording, small=are_simple(parts)), wait_for_charts=True)


class Attack(Command, name="attack"):
    """The chance to hit, and the damage per round (fifth edition)"""

    bonus: str = option("The attack bonus, such as 7 or 7+1d4", takes_offers=True)
    ac: int = option("The target's armour class", within=(0, MAX_AC))
    damage: str = option("The damage of a hit, such as 2d6+4", takes_offers=True)
    advantage: bool = option("Roll two d20, and keep the higher", default=False)
    disadvantage: bool = option("Roll two d20, and keep the lower", default=False)
    crit: int = option("The lowest face that is a critical hit (20)", default=20, within=(2, 20))
    attacks: int = option("Attacks in a round (1)", default=1, within=(1, MAX_ATTACKS))
    hp: int | None = option("The target's hit points", default=None, within=(1, MAX_HP))
    elven: bool = option("Advantage with three d20, as with Elven Accuracy", default=False)
    crit_extra: str = option(
        "Dice that only a critical adds, such as 1d12", default="", takes_offers=True
    )
    crit_full: bool = option("House rule: a critical's first dice count in full", default=False)

    examples = (
        Example(OVERVIEW, "bonus:7 ac:16 damage:2d6+4", "damage per round"),
        Example("odds", "bonus:7 ac:16 damage:2d6+4 attacks:2 hp:20", "will it drop?"),
    )

    async def run(self, context: Context) -> None:
        reading = partial(read_attack, **asdict(self))
        attack = await context.read_dice(reading, self.bonus, self.damage, self.crit_extra)
        odds = await context.calculate(Job(partial(attack_odds, attack), are_simple([attack.part])))
        await context.send(attack_reply(attack, odds), lambda: [attack_record(odds)])
