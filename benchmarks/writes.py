"""Every kind of change that the bot stores: how it is made, acknowledged, and found in the file."""

from typing import NamedTuple

from benchmarks.hosting import REFUSED, server, user
from tests.standin import Discord
from tests.standin.payloads import MOD_BITS
from tests.support.characters import pathbuilder

TABLE_ROWS = 300
ROOMS = "rooms.txt", "".join(f"Room {row}\n" for row in range(TABLE_ROWS)).encode()
PAGE = "heist.rules", b"game heist: Heist\nroll die = 1d6\nfail out if die < 4\npass in_time\n"
SHEET = "character set", "Ida", "hp 5/9 long"
TROLL = ("init start",), ("init add", "Troll", "12", None, "30")


class Write(NamedTuple):
    """A step is a command with its options, or the label of a button under the last reply.

    The last reply acknowledges the change if it has `sign`. `holders` finds the servers with it.
    """

    steps: tuple
    sign: str
    holders: str


WRITES = {
    "setting": Write((("platonic on",),), "[YES]", "settings WHERE platonic"),
    "language": Write((("language", "English", True),), "English", "languages"),
    "saved roll": Write((("saved set", "bow", "1d8"),), "Saved", "saved_rolls WHERE key = 'bow'"),
    # The axe stays, to tell a deletion from a server whose every change was lost.
    "deletion": Write(
        (("saved set", "bow", "1d8"), ("saved set", "axe", "1d12"), ("saved delete", "bow")),
        "Deleted",
        "saved_rolls GROUP BY place HAVING max(key) = 'axe'",
    ),
    "forgetting": Write(
        (("saved set", "bow", "1d8"), ("table import", "rooms", ROOMS), ("forget",), "Delete"),
        "Deleted",
        "tables WHERE author_id = 0 AND place NOT IN (SELECT place FROM saved_rolls)",
    ),
    "secret": Write((("roll", "1d20", True),), "Reveal", "secrets"),
    "long button": Write((("roll", "1d6" + "+1d4" * 30),), "Again", "keepsakes"),
    "character": Write((("character set", "Mira", "str 4"),), "Mira", "characters"),
    "import": Write(
        (("character import", ("a.json", pathbuilder())),),
        "Playing",
        "characters WHERE imported LIKE '%rapier%'",
    ),
    "monster": Write((("monster set", "Boss", "ac 17"),), "Saved", "monsters"),
    "game": Write((("game import", PAGE),), "Saved", "pages"),
    "combatant": Write(
        (("init start",), ("init add", "Ogre")), "Added", "fights WHERE state LIKE '%Ogre%'"
    ),
    "turn": Write(
        (*TROLL, ("init next",), ("init next",)),
        "Round 2",
        "fights WHERE json_extract(state, '$.turn[0]') = 2",
    ),
    "panel": Write((("panel", "1d6" + "+1d4" * 30),), "1d6+1d4", "panel_rolls"),
    "table": Write((("table import", "rooms", ROOMS),), "Saved", "tables"),
    "aimed roll": Write(
        (("log start",), *TROLL, ("roll", "1d1+6", None, None, None, "Troll")),
        "takes",
        "changes WHERE state LIKE '%Troll%'",
    ),
    "follow-up": Write(
        (("character set", "Zed", "fate_points 3/3"), ("roll", "fate vs 5"), "Invoke for +2"),
        "2/3",
        "characters WHERE entries LIKE '%true, [2, 3,%'",
    ),
    "counter": Write(
        (SHEET, ("track", "hp -1")), "4/9", "characters WHERE entries LIKE '%[4, 9,%'"
    ),
    "rest": Write((SHEET, ("rest",)), "9/9", "characters WHERE entries LIKE '%[9, 9,%'"),
    "undo": Write(
        (SHEET, ("track", "hp -1"), ("track", "hp -2"), "Undo"),
        "Undone",
        "characters WHERE entries LIKE '%[4, 9,%'",
    ),
    "shared counter": Write(
        (("track", "Doom 1/6", None, True),), "1/6", "channels WHERE state LIKE '%Doom%'"
    ),
    "effect": Write(
        (("init start",), ("init join", "3"), ("init effect", "all", "Bless")),
        "is on",
        "fights WHERE state LIKE '%Bless%'",
    ),
    "draw": Write(
        (("deck new",), ("deck draw", 2)),
        "50 of",
        "channels WHERE json_array_length(state, '$[2]') = 2",
    ),
    "answer": Write((("ask", "1d1 vs 1"), "Roll"), "1 of 1", "answers"),
}


async def is_acknowledged(discord: Discord, kind: str, number: int) -> bool:
    where = {"guild": server(number), "user": user(number), "permissions": MOD_BITS}
    reply = None
    for step in WRITES[kind].steps:
        if isinstance(step, tuple):
            reply = await discord.slash(*step, **where)
        elif any(step in button["label"] for button in reply.buttons):
            reply = await discord.click(reply, step, until=lambda answer: answer.messages)
        else:
            return False
        # A later step may succeed without it, and the audit would then look for the wrong thing.
        if any(embed.get("color") == REFUSED for embed in reply.embeds) and not reply.buttons:
            return False
    shown = [reply.text, *(button["label"] for button in reply.buttons)]
    return any(WRITES[kind].sign in text for text in shown)
