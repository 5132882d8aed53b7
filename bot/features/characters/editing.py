"""Saving the text of a sheet, be it a character's or a monster's, typed or sent from a form."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial

from bot.features.characters import replies
from bot.features.characters.replies import SheetDraft
from bot.kit.cards import Card, File, Line, Reply, Tone, line
from bot.kit.context import Context
from bot.kit.declaring import on_press
from bot.kit.problems import handing_back
from core.errors import DicestatError, StaleError
from core.play.formulas import Entry
from core.play.imports.draft import Draft
from core.play.sheet_lines import lines_of
from core.play.sheets import Reading, Sheet, read_sheet, text_to_keep, version_of
from core.store import characters, monsters, saved_rolls
from core.words import commas, say

_STALE = say("Nothing was saved, because the sheet has changed since the form opened.")


def showing(draft: SheetDraft, entries: Mapping[str, Entry]) -> SheetDraft:
    """Its text stands for all of these entries."""
    return replace(draft, shown=list(entries), version=version_of(entries, list(entries)))


@on_press(SheetDraft)
async def take_draft(context: Context, draft: SheetDraft) -> None:
    if draft.reopens:
        await context.open_form(replies.form(draft))
    else:
        await save(context, replace(draft, text=context.submitted or ""))


async def form_text(context: Context, entries: dict[str, Entry]) -> str:
    writing = partial(text_to_keep, Sheet("", entries), titled=False)
    return await context.work(writing, small=True) if entries else ""


async def stored(context: Context, draft: SheetDraft) -> Sheet | None:
    if draft.is_monster:
        finding = partial(monsters.find, shared=draft.is_shared)
        return await context.read_to_change(finding, context.caller, draft.name)
    return await context.read_to_change(characters.find, context.caller, draft.name)


async def save(context: Context, draft: SheetDraft, *, whole: bool = False) -> None:
    """All of the text is saved, or none. If it is the `whole` sheet, nothing else is kept."""
    context.manner.remedies = lambda error: replies.edit_buttons(draft, error)
    old = await stored(context, draft)
    before = old.entries if old else {}
    if whole:
        draft = showing(draft, before)
    if draft.version not in (None, version_of(before, draft.shown)):
        raise StaleError(_STALE)
    kept = {key: entry for key, entry in before.items() if key not in draft.shown}
    beneath = await context.read_to_change(saved_rolls.usable, context.caller, character=False)
    (entries, bad_lines), blanks = await context.work(partial(_read, draft.text, kept, beneath))
    if bad_lines:
        reply = replies.bad_lines_reply(draft, bad_lines)
        await context.send(handing_back(reply, draft.text) if context.submitted else reply)
        return
    if draft.version and any(entries[key] != entry for key, entry in kept.items()):
        raise StaleError(_STALE)
    if whole and not entries:
        raise DicestatError(say("This file has no values or rolls, so nothing was changed."))
    told = replies.changes(before, entries, await context.worked_out(entries))
    if blanks:
        told.append(line(say("Left blank: {names}.", names=commas(blanks))))
    added = {key for key, entry in entries.items() if entry.is_value and key not in before}
    rolls = before if draft.is_monster else beneath | before
    if supplied := [each.name for each in rolls.values() if added & set(each.formula.values)]:
        news = say("These rolls now follow a value, and no longer ask for it: {rolls}.")
        told.append(line(news.format(rolls=commas(supplied))))
    # An edit shows its author what it changes. An import, or a form sent over a change, does not.
    is_unseen = whole or (bool(draft.shown) and not draft.version)
    await keep(context, draft, old, entries, told, is_unseen=is_unseen)


async def keep(
    context: Context,
    draft: SheetDraft,
    old: Sheet | None,
    entries: dict[str, Entry],
    told: Iterable[Line],
    *,
    is_unseen: bool,
    imported: Draft | None = None,
) -> None:
    """Stores the entries, and answers. The `old` sheet is handed back if any of it is lost."""
    (name, before), previous = old or (draft.name, {}), None
    if any(key not in entries or (is_unseen and entries[key] != before[key]) for key in before):
        text = await context.work(partial(text_to_keep, Sheet(name, before)), small=True)
        previous = File("previous.txt", text.encode())
    if is_unseen:
        context.require_room_for(previous)
    caller, sheet = context.caller, Sheet(name, entries)
    if draft.is_monster:
        await context.write(monsters.save, caller, sheet, old, shared=draft.is_shared)
        title = say("Saved {name}", name=name)
    else:
        brought = imported.entries if imported else None
        await context.write(characters.save, caller, sheet, old, brought)
        context.note_character(name)
        title = say("Playing {character}", character=name)
    footer = imported.source if imported else ""
    reply = Reply((Card(title, tuple(told), footer=footer, tone=Tone.GOOD),))
    if previous and context.file_bytes:
        context.manner.replaced = previous
        reply = reply.adding(line(say("The sheet as it was is attached.")))
        reply = reply._replace(files=(previous,))
    await context.send(reply)


def _read(
    text: str, kept: Mapping[str, Entry], beneath: Mapping[str, Entry]
) -> tuple[Reading, list[str]]:
    reading = read_sheet(text, kept, beneath)
    return reading, [line.name for line in lines_of(text)[0].values() if line.is_blank]
