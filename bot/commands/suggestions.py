"""What autocomplete offers while an option is being typed."""

from collections.abc import AsyncIterator, Callable
from functools import partial

from bot.commands.context import Context
from bot.replies.roll_odds import fault_label, preview_label
from core.compare import read_contenders
from core.errors import DicestatError
from core.expression import Request
from core.parser import name_completions, name_key, parse
from core.stats.report import glance
from core.store import saved_rolls, tables

MOST_SUGGESTIONS = 25


async def _dice(
    read: Callable[..., Request], context: Context, typed: str
) -> AsyncIterator[dict[str, str]]:
    """What has been typed and how it reads, then the saved rolls that it could go on to."""
    as_typed = {typed: typed} if typed.strip() else {}
    yield as_typed
    saved = await context.saved_rolls()
    rolls = await context.read(saved_rolls.listing, context.caller) if saved else []
    completed = name_completions(typed, [roll.name for roll in rolls])
    names = {
        completed[roll.name]: f"{completed[roll.name]} · {saved.get(name_key(roll.name))}"
        for roll in rolls
        if roll.name in completed
    }
    yield as_typed | names
    if as_typed:
        label = await context.work(partial(_preview, read, typed, context.platonic, saved))
        yield as_typed | names | {typed: label}


def _preview(
    read: Callable[..., Request], typed: str, platonic: bool, saved: dict[str, str]
) -> str:
    try:
        request = read(typed, platonic=platonic, saved=saved)
    except DicestatError as error:
        return fault_label(typed, error)
    first, *others = request.parts
    return preview_label(typed, request, None if others else glance(first.expression))


def _contenders(typed: str, *, platonic: bool, saved: dict[str, str]) -> Request:
    return Request(read_contenders(typed, platonic=platonic, saved=saved))


dice_being_typed = partial(_dice, parse)
contenders_being_typed = partial(_dice, _contenders)


async def saved_names(context: Context, typed: str) -> AsyncIterator[dict[str, str]]:
    suggestions: dict[str, str] = {}
    for roll in await context.read(saved_rolls.listing, context.caller):
        if name_key(typed) in name_key(roll.name):
            suggestions.setdefault(roll.name, f"{roll.name} · {roll.dice}")
    yield suggestions


async def table_names(context: Context, typed: str) -> AsyncIterator[dict[str, str]]:
    names = await context.read(tables.names, context.caller.place, typed, MOST_SUGGESTIONS)
    yield {name: name for name in names}
