"""/language: a player's choice for their private replies, and a server's for its public ones."""

from collections.abc import AsyncIterator
from functools import cache

from bot.kit.cards import notice
from bot.kit.context import Context
from bot.kit.declaring import Command, Example, Face, Suggester, option
from bot.languages import CODES, OWN_NAME, read
from core.callers import user_place
from core.errors import DicestatError
from core.text import shortened
from core.words import join, one_of, said, say

_AS_IN_DISCORD = "auto"


@cache
def _codes_by_name() -> dict[str, str]:
    """Only the names are kept, so that a catalogue still takes no memory until it is used."""
    return {said(OWN_NAME, read(code)): code for code in CODES} | {_AS_IN_DISCORD: ""}


async def _names(context: Context, typed: str) -> AsyncIterator[dict[str, str]]:
    yield {name: "" for name in _codes_by_name() if typed.strip().casefold() in name.casefold()}


class ChooseLanguage(Command, name="language", only=Face.DISCORD):
    """Choose the language of your private replies, or of the server's public ones"""

    private = True
    name: str | None = option(
        "A language, or auto to follow Discord's setting",
        default=None,
        suggest=Suggester(_names, has_notes=False),
    )
    server: bool = option("For the whole server (moderators)", default=False)

    examples = (Example("game night", "name:English", "the language of your private replies"),)

    async def run(self, context: Context) -> None:
        caller = context.caller
        if self.name is not None:
            if self.server:
                context.require_moderator()
            place = caller.place if self.server else user_place(caller.user_id)
            await context.set_language(place, _code_of(self.name.strip()))
        state = say(
            "Your private replies are in {own}, and public replies here are in {public}.",
            own=said(OWN_NAME, context.own_language),
            public=said(OWN_NAME, context.table_language),
        )
        how = say("/language name: changes the first, and with server:True the second.")
        await context.send(notice(state if self.name else join(" ", (state, how))))


def _code_of(typed: str) -> str:
    for name, code in _codes_by_name().items():
        if typed.casefold() in (name.casefold(), name.casefold().split()[0], code.casefold()):
            return code
    sentence = say("dicestat does not speak {language}. Choose {languages}.")
    raise DicestatError(
        sentence.format(language=shortened(typed, 40), languages=one_of(_codes_by_name()))
    )
