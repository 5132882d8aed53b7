"""Every game in `games`, for parsing, help, autocomplete, the docs and the tests."""

import pkgutil
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from typing import Any

from core.game import Game
from core.systems import games


@cache
def all_games() -> Mapping[str, type[Game[Any]]]:
    """By key. They are loaded at the first need, which plain dice never have."""
    names = [f"{games.__name__}.{found.name}" for found in pkgutil.iter_modules(games.__path__)]
    for name in names:
        import_module(name)
    ours = (game for game in Game.__subclasses__() if game.__module__ in names)
    return {game.key: game for game in sorted(ours, key=lambda game: game.key)}


@cache
def games_by_name() -> Mapping[str, type[Game[Any]]]:
    return {name: game for game in all_games().values() for name in (game.key, *game.aliases)}
