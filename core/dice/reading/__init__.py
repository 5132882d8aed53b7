"""Tree in, text out: the canonical spelling of a roll, and how it was read, in words."""

from core.dice.reading.description import (
    band_names,
    describe,
    describe_target,
    gloss,
    remarks,
)
from core.dice.reading.spelling import die_size, spell

__all__ = [
    "band_names",
    "describe",
    "describe_target",
    "die_size",
    "gloss",
    "remarks",
    "spell",
]
