"""The replies of /character, and its form."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.kit.cards import Card, Form, Line, Reply, Styled, Tone, bold, code, fits_a_form, line
from bot.kit.payloads import Button, Payload
from core.errors import DicestatError, StaleError
from core.parser.saved_names import Asking
from core.play.formulas import Entry, Saved
from core.play.sheet_lines import BadLine
from core.play.sheets import Sheet, counter_text
from core.text import shortened
from core.words import commas, join, say

_EXAMPLE = (
    "str 4, dex 2, prof 3\nhp 32/44 long rest\n[rolls]\nsword = 1d20+str+prof\ninit = 1d20+dex"
)
_A_MONSTER = "ac 15, hp 2d6, dex 2\n[rolls]\ninit = 1d20+dex\nscimitar = 1d20+4 hit 1d6+2"
_MOST_WARNINGS = 5


class SheetDraft(Payload, action="sheet", choice="reopens", by_name=True):
    """`shown` are the keys that the form opened with. Only those can be deleted by it.

    `version` tells how they then stood. Without one, the text replaces whatever is there.
    """

    name: str
    shown: list[str]
    text: str = ""
    version: str | None = None
    reopens: bool = False  # its form, and is not to be saved yet
    is_monster: bool = False
    is_shared: bool = False


def form(draft: SheetDraft) -> Form:
    label = say("Values, then [rolls] with one a line")
    submit = Button(label, replace(draft, text="", reopens=False))
    reopen = Button(say("Open the form"), replace(draft, reopens=True))
    hint = _A_MONSTER if draft.is_monster else _EXAMPLE
    return Form(draft.name, submit, reopen, hint, draft.text)


def edit_buttons(draft: SheetDraft, error: DicestatError | None = None) -> tuple[Button, ...]:
    label = say("Edit the text")
    if isinstance(error, StaleError):
        label, draft = say("Reopen, to replace it anyway"), replace(draft, version=None)
    return (Button(label, replace(draft, reopens=True)),) if fits_a_form(draft.text) else ()


def bad_lines_reply(draft: SheetDraft, bad_lines: Sequence[BadLine]) -> Reply:
    body = []
    for number, text, error in bad_lines:
        where = join(" ", [bold(say("Line {number}", number=number)), code(shortened(text, 60))])
        if error.span and (fault := error.text[slice(*error.span)].strip()):
            where = say("{line}, at {fault}", line=where, fault=code(shortened(fault, 30)))
        offer = [say("Did you mean {offers}?", offers=code(each)) for each in error.offers[:1]]
        body.append(line(where, ": ", join(" ", [error.message, *offer])))
    card = Card(say("Nothing was changed"), tuple(body), tone=Tone.PROBLEM)
    return Reply((card,), private=True, buttons=edit_buttons(draft))


def changes(before: Mapping[str, Entry], after: Mapping[str, Entry], saved: Saved) -> list[Line]:
    changed = {key: entry for key, entry in after.items() if before.get(key) != entry}
    body = _entries(changed, saved) or [line(say("No value or roll was set."))]
    if gone := [entry for key, entry in before.items() if key not in after]:
        named = (join(" ", [each.name, code(each.formula.dice)]) for each in gone)
        body.append(line(say("Deleted {rolls}.", rolls=commas(named))))
    return [*body, *_warnings(after, saved)]


def sheet_reply(sheet: Sheet, saved: Saved) -> Reply:
    body = _entries(sheet.entries, saved) or [line(say("No values yet."))]
    return Reply((Card(sheet.name, (*body, *_warnings(sheet.entries, saved))),))


def dice_of(entry: Entry) -> Styled:
    return code(
        counter_text(entry.gauge, entry.formula.dice) if entry.gauge else entry.formula.dice
    )


def described(entry: Entry) -> str:
    return join(" ", [bold(entry.name), dice_of(entry)])


def _entries(entries: Mapping[str, Entry], saved: Saved) -> list[Line]:
    """The plain values share a line."""
    plain, others = [], []
    for key, entry in entries.items():
        shown = described(entry)
        if asking := Asking.of(saved[key]):
            shown = say("{roll}, which asks for {values}", roll=shown, values=commas(asking.asks))
        elif entry.formula.has_names and key not in saved.broken:
            shown = join(" → ", [shown, code(str(entry.gauge.most) if entry.gauge else saved[key])])
        elif entry.is_value and not entry.gauge:
            plain.append(shown)
            continue
        others.append(line(shown))
    return [line(join(" · ", plain)), *others] if plain else others


def _warnings(entries: Mapping[str, Entry], saved: Saved) -> list[Line]:
    return [line("⚠ ", why) for key, why in saved.broken.items() if key in entries][:_MOST_WARNINGS]
