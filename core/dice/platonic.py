"""The Platonic rule: only dice that can be bought in a shop and trusted to be fair."""

from core.dice.expression import FATE, Die
from core.errors import PlatonicError

# The five solids, and the coin, the d10 and the d100 that every table has as well.
PLATONIC_SIZES = (2, 4, 6, 8, 10, 12, 20, 100)


def is_platonic(die: Die) -> bool:
    """A Fate die is a cube."""
    return die.sides in PLATONIC_SIZES or die == FATE


def check_die(die: Die) -> None:
    if is_platonic(die):
        return
    name = f"A d{die.sides}" if die.is_numbered else f"A {die.sides}-faced die"
    *smaller, largest = PLATONIC_SIZES
    message = (
        f"{name} is not a Platonic size. Dice here have {', '.join(map(str, smaller))} or "
        f"{largest} sides, so check your dice: no shaving corners to get weird sizes."
    )
    if substitute := stand_in(die):
        message += f" A real die can stand in for a d{die.sides}: {substitute}."
    raise PlatonicError(message)


def stand_in(die: Die) -> str | None:
    """One roll of a Platonic die that has the same odds as `die`, if there is one."""
    if die.is_numbered:
        for size in PLATONIC_SIZES:
            if size % die.sides == 0:
                return f"ceil(1d{size}/{size // die.sides})"
    return None
