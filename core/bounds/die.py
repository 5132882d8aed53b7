"""Where `core.stats` still looks for `adds_dice`."""

from core.expression import adds_dice

__all__ = ["adds_dice"]
