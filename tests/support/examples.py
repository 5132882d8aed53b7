"""The examples of /help, as a player would send them."""

import re

from tests.standin import OTHER

TABLE = "Gold: 3\nGems: 1"
# What a player would pick in Discord's client, where an example can only hint at it.
PICKED = {"True": True, "False": False, "@someone": OTHER, "…": ("loot.txt", TABLE.encode())}


def options_typed(text, names):
    """Options go by name, as Discord shows them, or else the text is the first option."""
    unnamed, *pieces = re.split(rf"(?:^| )({'|'.join(names)}):", text)
    named = zip(pieces[::2], pieces[1::2], strict=True)
    return ({names[0]: unnamed} if unnamed else {}) | {k: PICKED.get(v, v) for k, v in named}
