"""/saved: rolls that are kept by name."""

from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from functools import partial

from bot.kit.cards import Card, Page, Reply, bold, code, line, notice
from bot.kit.context import Context
from bot.kit.declaring import Command, Example, Face, Family, Suggester, on_press, option
from bot.kit.payloads import Payload
from bot.kit.suggestions import dice_being_typed
from core.dice.limits import MAX_CHARACTERS
from core.errors import DicestatError
from core.parser import as_a_name, folded, name_key
from core.parser.saved_names import with_examples
from core.play.formulas import Entry
from core.play.saving import check_suits_others, read_for_anyone, read_with_arguments
from core.play.sheets import Sheet
from core.store import characters, saved_rolls
from core.store.saved_rolls import SavedRoll
from core.text import shortened
from core.words import commas, join, say

_SERVER = "For the whole server (moderators only)"
_ALL_CHARACTERS = "For all of your characters, and not just the active one"

_ROLLS_A_PAGE, _LONGEST_LISTED = 25, 100

SAVED = Family("saved", "Rolls that you keep by name")


async def _saved_names(context: Context, typed: str) -> AsyncIterator[dict[str, str]]:
    suggestions: dict[str, str] = {}
    for entry, *_ in await context.read(saved_rolls.listing, context.caller):
        if folded(typed) in name_key(entry.name):
            suggestions.setdefault(entry.name, entry.formula.dice)
    yield suggestions


class SaveRoll(Command, name="saved set"):
    """Save a roll, to use by its name"""

    in_place = True
    name: str = option("Such as sword")
    dice: str = option("Such as 1d20+7", suggest=dice_being_typed, phrase=True, takes_offers=True)
    server: bool = option(_SERVER, default=False, only=Face.DISCORD)
    all_characters: bool = option(_ALL_CHARACTERS, default=False)

    examples = (
        Example("characters", "name:sword dice:1d20+7", "then roll sword, or sword+1d4 adv"),
        Example("characters", "name:pool dice:(n)d10>=8", "then roll pool 5, for five dice"),
        Example("characters", "name:init dice:1d20+dex", "it follows dex, and Join rolls it"),
    )

    @property
    def private(self) -> bool:
        """What concerns the whole server is announced to it."""
        return not self.server

    async def run(self, context: Context) -> None:
        name = as_a_name(self.name)
        entries = await context.read_to_change(saved_rolls.usable, context.caller)
        active = await context.read_to_change(characters.find, context.caller)
        read = read_for_anyone if self.server else read_with_arguments
        saved = await context.worked_out(entries)
        formula = await context.read_dice(partial(read, self.dice, entries), self.dice, saved=saved)
        if active and (self.server or self.all_characters):
            await context.work(partial(check_suits_others, formula, self.dice, active.entries))
        saving = partial(saved_rolls.save, shared=self.server, all_characters=self.all_characters)
        roll, replaced = await context.write(saving, context.caller, name, formula)
        await context.send(await _saved_reply(context, roll, replaced, active, entries))


class SavedPage(Payload, action="saved list", choice="page"):
    page: int


class ListRolls(Command, name="saved list"):
    """List your saved rolls, and the server's"""

    private = True

    async def run(self, context: Context) -> None:
        await _list(context, context.first_page)


@on_press(SavedPage, in_place=True)
async def turn_page(context: Context, pressed: SavedPage) -> None:
    await _list(context, pressed.page)


async def _list(context: Context, number: int | None) -> None:
    rolls = await context.read(saved_rolls.listing, context.caller)
    if not rolls:
        first = code("/saved set name:sword dice:1d20+7")
        await context.send(notice(say("None yet. Try {command}", command=first)))
        return
    is_playing = bool(await context.character_name())
    page = Page.of(len(rolls), _ROLLS_A_PAGE, number)
    shown = [
        await _described(context, rolls[at], is_playing, _LONGEST_LISTED) for at in page.places
    ]
    card = Card(say("Saved rolls"), tuple(map(line, shown)), footer=page.caption)
    await context.send(Reply((card,), buttons=page.buttons(SavedPage)))


class DeleteRoll(Command, name="saved delete"):
    """Delete a saved roll"""

    name: str = option("Its name", suggest=Suggester(_saved_names))
    server: bool = option(_SERVER, default=False, only=Face.DISCORD)
    all_characters: bool = option(_ALL_CHARACTERS, default=False)

    @property
    def private(self) -> bool:
        return not self.server

    async def run(self, context: Context) -> None:
        delete = partial(saved_rolls.delete, shared=self.server, all_characters=self.all_characters)
        roll = await context.write(delete, context.caller, self.name)
        was = await _described(context, roll, bool(await context.character_name()))
        await context.send(notice(say("Deleted {rolls}.", rolls=was)))


async def _saved_reply(
    context: Context,
    roll: SavedRoll,
    replaced: Entry | None,
    active: Sheet | None,
    entries: Mapping[str, Entry],
) -> Reply:
    name, formula, *_ = roll.entry
    told = [say("Saved {name}", name=await _described(context, roll, active is not None))]
    if replaced and (was := await _dice(context, replaced)) != await _dice(context, roll.entry):
        told.append(say("It was {dice}", dice=code(was)))
    asks = [key for key in formula.values if not (key in entries and entries[key].is_value)]
    if followed := commas(key for key in formula.followed if key not in asks):
        told.append(say("It follows {values} on the sheet of whoever rolls it.", values=followed))
    if asks:
        asking = say("It asks for {values}, unless the character has such a value.")
        told.append(asking.format(values=commas(asks)))
    if active and not (roll.character or roll.is_shared) and name_key(name) in active.entries:
        hidden = say("{character} has its own {roll}, which comes first.")
        told.append(hidden.format(character=active.name, roll=name))
    told.append(say("Use it with {command}", command=code(f"/roll {with_examples(name, asks)}")))
    hint = say("With all_characters:True, it would be for all of your characters.")
    return Reply((Card(body=tuple(map(line, told)), footer=hint if roll.character else ""),))


async def _described(
    context: Context, roll: SavedRoll, is_playing: bool, longest: int = MAX_CHARACTERS
) -> str:
    dice = shortened(await _dice(context, roll.entry), longest)
    shown = join(" ", [bold(roll.entry.name), code(dice)])
    if roll.is_shared:
        return say("{roll} (the server's)", roll=shown)
    if roll.character:
        return shown + f" ({roll.character})"
    return say("{roll} (all your characters)", roll=shown) if is_playing else shown


async def _dice(context: Context, entry: Entry) -> str:
    """Copies that follow no value are written out: the rolls of those names may have changed."""
    if not entry.formula.followed:
        with suppress(DicestatError):
            return (await context.worked_out({entry.name: entry}))[entry.name]
    return entry.formula.dice
