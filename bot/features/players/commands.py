"""/saved, /luck and /forget: what is kept for a player."""

from functools import partial

from bot.features.players import replies
from bot.kit.cards import notice
from bot.kit.context import Context
from bot.kit.declaring import Command, Face, on_press, option
from bot.kit.payloads import Button, ConfirmForgetting, SavedPage, SaveForAllOffer, SaveOffer
from bot.kit.problems import offer_buttons
from bot.kit.suggestions import dice_being_typed, saved_names
from core.errors import DicestatError, NotAllowedError
from core.parser import check_name
from core.play.formulas import read_for_anyone, read_formula
from core.questions.luck import MOST_SIDES, Record
from core.store import characters, saved_rolls

_SERVER = "For the whole server (moderators only)"
_ALL_CHARACTERS = "For all of your characters, and not just the active one"


class SaveRoll(Command, name="saved set"):
    """Save a roll, to use by its name"""

    name: str = option("One word, such as sword")
    dice: str = option("Such as 1d20+7", suggest=dice_being_typed, phrase=True)
    server: bool = option(_SERVER, default=False, only=Face.DISCORD)
    all_characters: bool = option(_ALL_CHARACTERS, default=False)

    @property
    def private(self) -> bool:
        """What concerns the whole server is announced to it."""
        return not self.server

    def remedies(self, error: DicestatError) -> tuple[Button, ...]:
        name = self.name.strip()
        if self.all_characters and not self.server:
            return offer_buttons(error, lambda offer: SaveForAllOffer(name, offer))
        return offer_buttons(error, lambda offer: SaveOffer(name, offer, self.server))

    async def run(self, context: Context) -> None:
        check_name(self.name.strip())
        entries = await context.read_to_change(saved_rolls.usable, context.caller)
        reading = partial(read_for_anyone if self.server else read_formula, self.dice, entries)
        saved = await context.worked_out(entries)
        formula = await context.read_dice(reading, self.dice, saved=saved)
        # Only a roll for all characters can be hidden by one of the active character's.
        is_for_all = self.all_characters and not self.server
        sheet = (
            await context.read_to_change(characters.find, context.caller) if is_for_all else None
        )
        roll, replaced = await context.write(
            saved_rolls.save,
            context.caller,
            self.name,
            formula,
            shared=self.server,
            all_characters=self.all_characters,
        )
        await context.send(replies.saved_reply(roll, replaced, sheet))


@on_press(SaveOffer, in_place=True)
async def take_offer(context: Context, pressed: SaveOffer) -> None:
    await SaveRoll(pressed.name, pressed.typed, pressed.server).answer(context)


@on_press(SaveForAllOffer, in_place=True)
async def take_offer_for_all(context: Context, pressed: SaveForAllOffer) -> None:
    await SaveRoll(pressed.name, pressed.typed, all_characters=True).answer(context)


class ListRolls(Command, name="saved list"):
    """List your saved rolls, and the server's"""

    private = True

    async def run(self, context: Context) -> None:
        await _list(context, context.first_page)


@on_press(SavedPage, in_place=True)
async def turn_page(context: Context, pressed: SavedPage) -> None:
    await _list(context, pressed.page)


async def _list(context: Context, page: int | None) -> None:
    rolls = await context.read(saved_rolls.listing, context.caller)
    await context.send(replies.listing_reply(rolls, page, await context.character_name()))


class DeleteRoll(Command, name="saved delete"):
    """Delete a saved roll"""

    name: str = option("Its name", suggest=saved_names)
    server: bool = option(_SERVER, default=False, only=Face.DISCORD)
    all_characters: bool = option(_ALL_CHARACTERS, default=False)

    @property
    def private(self) -> bool:
        return not self.server

    async def run(self, context: Context) -> None:
        roll = await context.write(
            saved_rolls.delete,
            context.caller,
            self.name,
            shared=self.server,
            all_characters=self.all_characters,
        )
        await context.send(replies.deleted_reply(roll, await context.character_name()))


class Luck(Command, name="luck"):
    """Your rolls beside what fair dice give"""

    server: bool = option("Everyone's rolls in this server", default=False, only=Face.DISCORD)
    sides: int | None = option("Only this size of die", default=None, within=(2, MOST_SIDES))

    async def run(self, context: Context) -> None:
        if self.server and context.caller.server_id is None:
            raise NotAllowedError("A server's luck is kept only where it has added dicestat.")
        faces = await context.counted_faces(None if self.server else context.caller.user_id)
        records = [each for each in Record.of_each_size(faces) if self.sides in (None, each.sides)]
        whose = "this server" if self.server else context.caller_name
        await context.send(replies.luck_reply(whose, records, self.sides))


class Forget(Command, name="forget"):
    """Delete all that the bot has stored about you"""

    private = True

    async def run(self, context: Context) -> None:
        await context.send(replies.forget_question(context.caller.user_id))


@on_press(ConfirmForgetting, in_place=True)
async def forget(context: Context, pressed: ConfirmForgetting) -> None:
    if pressed.user_id != context.caller.user_id:
        raise NotAllowedError("That question was for someone else. Use /forget yourself.")
    await context.forget_caller()
    await context.send(notice("Deleted. dicestat has nothing stored about you now."))
