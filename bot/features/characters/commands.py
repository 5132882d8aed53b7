"""/character: a player's sheets of values and rolls, and which of them is in play."""

from collections.abc import AsyncIterator
from dataclasses import replace
from functools import partial

from bot.features.characters import replies
from bot.features.characters.editing import form_text, save, showing, stored
from bot.features.characters.replies import SheetDraft
from bot.kit.cards import (
    Card,
    File,
    Reply,
    bold,
    code,
    file_stem,
    line,
    notice,
    question,
    require_fits_a_form,
)
from bot.kit.context import Context
from bot.kit.declaring import Command, Example, Family, Suggester, on_press, option
from bot.kit.payloads import Button, Payload
from core.parser import name_key
from core.play.sheets import character_name, text_to_keep
from core.play.templates import from_template, templates_matching
from core.store import characters
from core.words import one_of, said, say

_WHICH = "Which character (the active one)"
_FIRST_STEPS = "/character import", "/character set"

CHARACTER = Family("character", "Your characters, whose values your rolls follow")


async def _own_names(context: Context, typed: str) -> AsyncIterator[dict[str, str]]:
    names = await context.read(characters.names, context.caller)
    yield {name: "" for name in names if name_key(typed) in name_key(name)}


own_names = Suggester(_own_names, has_notes=False)


async def _template_names(context: Context, typed: str) -> AsyncIterator[dict[str, str]]:
    yield await context.work(partial(templates_matching, typed), small=True)


class SetCharacter(Command, name="character set"):
    """Make or change a character, and play it"""

    private = True
    name: str = option("The character's name", suggest=own_names)
    values: str | None = option(
        "Such as str 4, dex 2, hp 32/44 long. Leave it out to edit the whole sheet in a form",
        default=None,
        phrase=True,
    )
    template: str = option(
        "A game whose sheet to start from", default="", suggest=Suggester(_template_names)
    )

    examples = (
        Example("characters", "name:Mira template:v5", "a form with your game's blanks"),
        Example("characters", "name:Mira values:str 4, dex 2, prof 3", "values for your rolls"),
        Example("counters", "name:Mira values:hp 32/44 long rest", "a counter, and its rest"),
    )

    async def run(self, context: Context) -> None:
        draft = SheetDraft(character_name(self.name), [], self.values or "")
        if self.values and not self.template:
            return await save(context, draft)
        old = await stored(context, draft)
        entries = old.entries if old else {}
        if self.template:
            starting = partial(from_template, self.template, set(entries), draft.text)
            text = await context.work(starting, small=not self.values)
            draft = replace(draft, text=said(text, context.own_language))
        else:
            text = await form_text(context, entries)
            require_fits_a_form(draft.name, text, "character")
            draft = showing(SheetDraft(old.name if old else draft.name, [], text), entries)
        return await (
            save(context, draft) if self.values else context.open_form(replies.form(draft))
        )


class UseCharacter(Command, name="character use"):
    """Switch to another of your characters"""

    private = True
    name: str | None = option(
        "Which character. Leave it out to play none", default=None, suggest=own_names, phrase=True
    )

    async def run(self, context: Context) -> None:
        name = await context.write(characters.use, context.caller, self.name)
        context.note_character(name)
        playing = say("Playing {character}", character=bold(name))
        await context.send(notice(playing if name else say("No character is active now.")))


class ShowCharacter(Command, name="character show"):
    """Show a character's values and rolls"""

    private = True
    name: str | None = option(_WHICH, default=None, suggest=own_names, phrase=True)

    async def run(self, context: Context) -> None:
        sheet = await context.read(characters.require, context.caller, self.name)
        saved = await context.worked_out(sheet.entries)
        await context.send(replies.sheet_reply(sheet, saved))


class ListCharacters(Command, name="character list"):
    """List your characters"""

    private = True

    async def run(self, context: Context) -> None:
        names = await context.read(characters.names, context.caller)
        body = [
            line(say("{character} (active)", character=bold(name)) if is_active else name)
            for name, is_active in names.items()
        ]
        none = say("None yet. Try {command}", command=one_of(map(code, _FIRST_STEPS)))
        await context.send(Reply((Card(say("Your characters"), tuple(body or [line(none)])),)))


class ExportCharacter(Command, name="character export"):
    """Get a character as a text file"""

    private = True
    name: str | None = option(_WHICH, default=None, suggest=own_names, phrase=True)

    async def run(self, context: Context) -> None:
        sheet = await context.read(characters.require, context.caller, self.name)
        text = await context.work(partial(text_to_keep, sheet), small=True)
        file = File(f"{file_stem(sheet.name) or 'character'}.txt", text.encode())
        told = say("{name} is attached. /character import reads it.", name=bold(sheet.name))
        await context.send(notice(told)._replace(files=(file,)))


class DeleteSheet(Payload, action="sheet delete"):
    name: str


class DeleteCharacter(Command, name="character delete"):
    """Delete a character"""

    private = True
    name: str = option("Which character", suggest=own_names, phrase=True)

    async def run(self, context: Context) -> None:
        sheet = await context.read_to_change(characters.require, context.caller, self.name)
        title = say("Delete {name}?", name=sheet.name)
        confirm = Button(say("Delete the character"), DeleteSheet(sheet.name))
        await context.send(question(title, say("Its values and rolls go with it."), confirm))


@on_press(DeleteSheet, in_place=True)
async def delete(context: Context, pressed: DeleteSheet) -> None:
    context.note_character(await context.write(characters.delete, context.caller, pressed.name))
    await context.send(notice(say("Deleted the character {name}.", name=pressed.name)))
