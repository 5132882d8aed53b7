"""A game's page of /help, made from its rules."""

from collections.abc import AsyncIterator
from typing import Any

from bot.kit.cards import Card, Reply, bold, code, line
from bot.kit.context import Context
from bot.kit.declaring import Suggester
from bot.kit.game_suggestions import games_matching, option_meaning
from core.dice.reading.game_forms import form
from core.errors import DicestatError
from core.game import Game, Place
from core.systems import all_games, games_by_name


def game_help_reply(name: str) -> Reply:
    """`name` is a key or an alias, or enough of one or of a title to tell the game."""
    found = games_matching(name)
    if len(found) != 1 and name.strip().lower() not in games_by_name():
        keys = [each.key for each in found] or all_games()
        raise DicestatError(f"That does not name one game. Choose from: {', '.join(keys)}.")
    game = found[0]
    body = [line(code(form(game)))]
    body += (line(code(word), f" {meaning}") for word, meaning in option_meanings(game))
    body += [line(), *(line(code(f"/roll {example}")) for example in game.examples)]
    body += [line(code(f"/stats {game.examples[0]}")), line()]
    body += (line(bold(f"{heading}:"), f" {text}") for heading, text in game_facts(game))
    body += [line(), line(game.rules)]
    return Reply((Card(game.title, tuple(body)),))


def option_meanings(game: type[Game[Any]]) -> list[tuple[str, str]]:
    """A main option has no name to type, so it goes by its blank in the form."""
    blanks = (word.strip("[]") for word in form(game).split()[1:])
    return [
        (next(blanks) if each.place is Place.MAIN else each.name, option_meaning(each))
        for each in game.options
    ]


def game_facts(game: type[Game[Any]]) -> list[tuple[str, str]]:
    """Each under its heading, for /help and for the docs."""
    results = game.outcomes.values()
    facts = (
        ("Outcomes, worst first", [result.name for result in results]),
        ("Events", list(game.events.values())),
        ("With push, the follow-up is taken after", [r.name for r in results if r.is_pushed]),
        ("Also typed as", game.aliases),
    )
    return [(heading, " · ".join(names)) for heading, names in facts if names]


async def _game_names(context: Context, typed: str) -> AsyncIterator[dict[str, str]]:
    yield {game.key: game.title for game in games_matching(typed)}


game_names = Suggester(_game_names)
