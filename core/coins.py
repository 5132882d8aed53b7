"""Tossing coins."""

from core.dice.limits import MAX_DICE
from core.errors import LimitError
from core.randomizers import Randomizer, SystemRandomizer
from core.tables import Roller, even

HEADS = "heads"
TAILS = "tails"
COIN = even([HEADS, TAILS])


def flip(coins: int = 1, randomizer: Randomizer | None = None) -> list[str]:
    if not 1 <= coins <= MAX_DICE:
        raise LimitError(f"The number of coins must be from 1 to {MAX_DICE:,}.")
    return Roller(COIN, randomizer or SystemRandomizer()).roll_many(coins)
