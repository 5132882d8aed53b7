"""/panel: a message of buttons that anyone may press to roll."""

import time
from contextlib import suppress
from functools import partial
from secrets import token_hex

from bot.features.roll.commands import Roll
from bot.features.roll.replies import panel_button, panel_reply
from bot.kit.cards import length
from bot.kit.context import Context
from bot.kit.declaring import Command, on_press, option
from bot.kit.payloads import Button, PanelOffer, PanelOptions, RollFromPanel, RollKeptForPanel
from bot.kit.problems import offer_buttons
from bot.kit.suggestions import dice_being_typed
from core.errors import DicestatError, StoreError
from core.play.panels import read_panel
from core.store import panel_rolls

# What a button's id has room for. Such a button needs nothing stored, and so works for ever.
_ROOM_IN_AN_ID = 88


class Panel(Command, name="panel"):
    """Post buttons that anyone may press to roll"""

    dice: str = option(
        "Up to 25 rolls, such as 1d20+5 # attack; 2d6+3 # damage; stealth",
        suggest=dice_being_typed,
        phrase=True,
    )
    title: str = option("What to call it", default="")

    def remedies(self, error: DicestatError) -> tuple[Button, ...]:
        return offer_buttons(error, lambda offer: PanelOffer(PanelOptions(offer, self.title)))

    async def run(self, context: Context) -> None:
        rolls = await context.read_dice(partial(read_panel, self.dice), self.dice)
        panel, buttons, kept = token_hex(12), list[Button](), dict[str, str]()
        for place, roll in enumerate(rolls):
            if length(roll.typed) <= _ROOM_IN_AN_ID:
                buttons.append(panel_button(roll.label, RollFromPanel(roll.typed, place)))
            else:
                kept[key := f"{panel}.{place}"] = roll.typed
                buttons.append(panel_button(roll.label, RollKeptForPanel(key)))
        if kept:
            await context.write(panel_rolls.keep, context.caller, kept, time.time())
        await context.send(panel_reply(self.title, rolls)._replace(buttons=tuple(buttons)))


@on_press(PanelOffer)
async def take_offer(context: Context, pressed: PanelOffer) -> None:
    await Panel(*pressed.options).answer(context)


@on_press(RollFromPanel)
async def roll(context: Context, pressed: RollFromPanel) -> None:
    await Roll(pressed.typed).answer(context)


@on_press(RollKeptForPanel)
async def roll_kept(context: Context, pressed: RollKeptForPanel) -> None:
    typed, is_due = await context.read(panel_rolls.recall, pressed.key, time.time())
    await Roll(typed).answer(context)
    if is_due:
        with suppress(StoreError):
            await context.write(panel_rolls.note_use, pressed.key, time.time())
