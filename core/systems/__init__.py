"""Checks by the rules of a game, with named outcomes and exact odds. See `docs/games.md`."""

from core.systems.fold import GameOdds, can_help, counted_odds, follow_up_odds, odds
from core.systems.playing import GameDie, Played, play, replay, take
from core.systems.registry import all_games, games_by_name

__all__ = [
    "GameDie",
    "GameOdds",
    "Played",
    "all_games",
    "can_help",
    "counted_odds",
    "follow_up_odds",
    "games_by_name",
    "odds",
    "play",
    "replay",
    "take",
]
