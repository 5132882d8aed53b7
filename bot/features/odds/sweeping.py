"""/stats of a sweep, and the button under it."""

from functools import partial

from bot.features.odds.sweeps import sweep_csv_reply, sweep_reply
from bot.kit.context import Context
from bot.kit.declaring import on_press
from bot.kit.payloads import Button, SendSweepCsv, SweptDice
from bot.kit.records import sweep_record
from bot.work.jobs import Job
from core.budget import expect
from core.dice.expression import Request
from core.errors import NotationError
from core.parser import name_key
from core.parser.ranges import ranges_in, sweeps_a_modifier
from core.questions.sweeps import Sweep, sweep

ONLY_FOR_STATS = "A range makes a sweep, which only /stats takes."


async def roll_or_sweep(context: Context, typed: str) -> Request | SweptDice:
    """After whole dice, as in `4dF[1..3]`, what looks like a range is a label."""
    try:
        if not sweeps_a_modifier(typed):
            return await context.parse(typed)
    except NotationError:
        if not ranges_in(typed):
            raise
    saved, text = await context.saved_rolls(), name_key(typed)
    return SweptDice(typed.strip(), {key: dice for key, dice in saved.items() if key in text})


async def worked_out(context: Context, dice: SweptDice) -> Sweep:
    """One job, reading included. It has no price, but says what each step will cost."""
    work = partial(sweep, dice.typed, platonic=context.platonic, saved=dice.saved, expect=expect)
    return await context.calculate(Job(work, float, is_simple=False))


async def answer_sweep(context: Context, dice: SweptDice) -> None:
    swept = await worked_out(context, dice)
    wording = partial(sweep_reply, swept, Button("CSV", SendSweepCsv(dice)))
    await context.send(await context.work(wording), lambda: [sweep_record(swept)])


@on_press(SendSweepCsv)
async def send_sweep_csv(context: Context, pressed: SendSweepCsv) -> None:
    context.require_files()
    swept = await worked_out(context, pressed.dice)
    await context.send(await context.work(partial(sweep_csv_reply, swept)))
