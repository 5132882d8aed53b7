"""What one greedy member costs everyone else, for each command, button and autocomplete.

python -m benchmarks.fairness ["/roll" "press anew" ...]

A command is flooded with its first example, unless `HOSTILE` has a worse load for it. A button that
holds a command costs what the command does. Each scenario has a bot of its own, restarted once its
data is in place, so that no backlog, cache or spent allowance carries over. Linux only.
"""

import asyncio
import io
import itertools
import json
import math
import sys
import time
import zipfile
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from functools import cache, partial
from statistics import median
from typing import Any, NamedTuple

from benchmarks.hosting import REFUSED, hosted, server, user, verdict
from bot.features import commands
from bot.kit.declaring import Command, Face
from tests.standin import MOD, Discord
from tests.standin.replies import Reply
from tests.support.characters import BEYOND, pdf_form
from tests.support.examples import options_typed

SLOWEST_SECONDS, MOST_SLOWDOWN = 1, 3
IDLE_SECONDS, BUSY_SECONDS = 1, 2
# Bystanders carry on while the greedy member still waits for answers, up to this long.
LONGEST_SECONDS = 4
BYSTANDERS, BYSTANDERS_A_SECOND = 16, 32
# A burst is spread a little, or the stand-in's own work on it would count as the bot's delay.
SECONDS_BETWEEN_SENDS = 0.002
BUTTONS_PRESSED = 4
# A moderator, who may use every command.
GREEDY = {"user": MOD, "guild": server(0)}
# For the limits from which a moderator is exempt.
GREEDY_PLAYER = {"user": user(BYSTANDERS), "guild": server(0)}

# It takes a number, by which it varies its input so that no cache helps.
Send = Callable[[Discord, int], Coroutine[Any, Any, Reply]]
Prepare = Callable[[Discord], Awaitable[None]]

KNOTTY = "d99999xo>=2ro<=2rr1!99999ro3rr2!!"
ROWS = "".join(f"{'A strange thing ' * 5}no. {row},{row + 1}\n" for row in range(9_999))


def slow_to_roll(n: int, drops: int = 164) -> str:
    return f"10000d{1_000_000 - n}" + "dl1dh1" * drops


def slow_to_count(n: int, terms: int = 27) -> str:
    return "+".join(f"{1 + term % 9}{KNOTTY}" for term in range(terms)) + f"+{n}"


def slow_to_parse(n: int) -> str:
    return f"d{999_999 - n}" + "".join(f"ro{face}" for face in range(2, 210))


def slow_to_preview(n: int) -> str:
    """Autocomplete reads at most 100 characters."""
    return f"40{KNOTTY}+39{KNOTTY}+{n}"


def slow_to_solve(n: int) -> str:
    return f"200d100kh100+{n}"


def wide(n: int) -> str:
    return f"1000d100+{n}"


def slow_to_sweep(n: int) -> str:
    """400 cells that share nothing."""
    return f"[161..200]d[91..100]kh100+{n}"


def wide_sweep(n: int) -> str:
    return f"[1..40]d100+{n} vs [991..1000]"


def damage(n: int) -> str:
    return f"40{KNOTTY}+{n}"


def contenders(n: int) -> str:
    return ";".join(slow_to_count(n + each, terms=4) for each in range(6))


def mistyped(dice: Callable[[int], str]) -> Callable[[int], str]:
    """Refused at its very end, with offers that each have to be read in turn."""
    return lambda n: f"{dice(n)} plus 1d6"


def choices(n: int, weight: str = "1") -> str:
    """Dice in an entry are rolled only up to 200 characters."""
    return ", ".join(f"{name} [[{slow_to_roll(n, drops=31)}]]: {weight}" for name in "ab")


def unscaled(n: int) -> str:
    return "\n".join(f"{n} no. {row} [[d{row + 2}!]]: 1%" for row in range(150))


def big_file(n: int) -> tuple[str, bytes]:
    return "big.csv", f"Name,Weight\n{ROWS}Last {n},1\n".encode()


def doubtful_file(n: int) -> tuple[str, bytes]:
    """It could have columns or be a list of phrases, and is small enough for a button to keep."""
    return "words.txt", "".join(f"thing {n} no. {row},red,old\n" for row in range(700)).encode()


def linked_file(n: int) -> tuple[str, bytes]:
    lines = (
        f"!import-table --t{each} --show\n"
        f"!import-table-item --t{each} --{n} [[table:t{each + 1}]] --1 --\n"
        for each in range(150)
    )
    return "many.txt", "".join(lines).encode()


def wide_file(n: int) -> tuple[str, bytes]:
    rows = [[f"Part {chr(65 + column)}" for column in range(10)]]
    rows += ([f"thing {row}"] * 10 for row in range(2_000))
    return "wide.md", "\n".join(
        f"| {' | '.join(row)} |" for row in [rows[0], ["---"] * 10, *rows[1:]]
    ).encode()


@cache
def workbook(rows: int, cell: str, cells: int) -> bytes:
    """An OpenDocument file, since that needs only two parts."""
    space = "urn:oasis:names:tc:opendocument:xmlns:"
    row = f"<table:table-row>{cell * cells}</table:table-row>"
    content = (
        f'<office:document-content xmlns:office="{space}office:1.0" xmlns:text="{space}text:1.0" '
        f'xmlns:table="{space}table:1.0"><office:body><office:spreadsheet>'
        f'<table:table table:name="Big">{"".join(map(row.format, range(rows)))}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", content)
    return packed.getvalue()


WORDS = '<table:table-cell office:value-type="string"><text:p>thing {0}</text:p></table:table-cell>'
SHARE = '<table:table-cell office:value-type="percentage" office:value="0.{0}"></table:table-cell>'


def workbook_file(rows: int, cell: str, cells: int, n: int) -> tuple[str, bytes]:
    """Bytes after its end make each copy another file."""
    return "big.ods", workbook(rows, cell, cells) + str(n).encode()


def character_pdf(n: int) -> tuple[str, bytes]:
    return "big.pdf", _crowded_pdf() + b"%" * n


@cache
def _crowded_pdf() -> bytes:
    return pdf_form(BEYOND | {f"note {at}": "x" for at in range(20_000)})


def character_json(n: int) -> tuple[str, bytes]:
    """As many skills as fit, and a portrait."""
    skills = [{"name": f"Skill no{at}", "value": "50"} for at in range(190)]
    details = {"Name": f"hero {n}", "Portrait": "é" * 3_000_000}
    data = {"Investigator": {"PersonalDetails": details, "Skills": {"Skill": skills}}}
    return "big.json", json.dumps(data, ensure_ascii=False).encode()


def long_weight_file(n: int) -> tuple[str, bytes]:
    """Every chance in it is a fraction of 160 digits."""
    rows = "".join(f"no. {row},1\n" for row in range(9_999))
    return "rare.csv", f"Name,Weight\nCommon {n},{'9' * 79}\n{rows}".encode()


def labelled(length: int) -> str:
    return f"100x {{100x 1d2[{'🎲' * length}]}}"


def _filled(values: Any, n: int) -> list[Any]:
    return [value(n) if callable(value) else value for value in values]


def slash(command: str, *values: Any, **options: Any) -> Send:
    """A value may be a function of the number."""
    return lambda discord, n: discord.slash(command, *_filled(values, n), **options, **GREEDY)


def typing(command: str, *values: Any, **options: Any) -> Send:
    return lambda discord, n: discord.autocomplete(
        command, *_filled(values, n), **options, **GREEDY
    )


def form(text: Callable[[int], str]) -> Send:
    async def send(discord: Discord, n: int) -> Reply:
        opened = await discord.slash("table create", f"form {n}", **GREEDY)
        return await discord.submit(opened, text(n)) if opened.modal else opened

    return send


async def insist(discord: Discord, send: Send, n: int, worked: Callable[[Reply], object]) -> Reply:
    """For setting a scenario up. A restart lifts any throttling."""
    for _ in range(2):
        reply = await send(discord, n)
        if worked(reply):
            return reply
        await discord.restart()
    raise RuntimeError(f"The scenario could not be set up: {reply}")


def is_saved(reply: Reply) -> bool:
    return reply.text.startswith("Saved")


def button_id(reply: Reply, action: str, label: str = "") -> str | None:
    ids = (button["custom_id"] for button in reply.buttons if button["label"].startswith(label))
    return next((each for each in ids if each.startswith(f"{action}|")), None)


async def nothing(discord: Discord) -> None:
    pass


async def saved_rolls(discord: Discord) -> None:
    save = slash("saved set", "roll_{}".format, lambda n: f"1d20+{n}" + "+1d4" * 240)
    for n in range(200):
        await insist(discord, save, n, is_saved)


def tables(count: int, file: Callable[[int], tuple[str, bytes]]) -> Prepare:
    async def prepare(discord: Discord) -> None:
        for n in range(count):
            await insist(discord, slash("table import", "t{}".format, file), n, is_saved)

    return prepare


big_table = tables(1, big_file)
many_tables = tables(199, lambda n: ("small.txt", b"Gold\nGems"))
dice_table = tables(1, lambda n: ("dice.txt", choices(n).replace(", ", "\n").encode()))


async def luck(discord: Discord) -> None:
    every_size = slash("roll", "+".join(f"100d{sides}" for sides in range(2, 101)))
    await insist(discord, every_size, 0, is_public)


SHEET = (
    "big = "
    + "+".join(["1d6"] * 240)
    + "\n[rolls]\n"
    + "".join(f"roll{n} = big+{n}\n" for n in range(199))
)
UNKNOWN_NAMES = "a.txt", "".join(f"roll{n} = 1d6+ab+cd+ef+gh+ij+mn\n" for n in range(199)).encode()
import_sheet = slash("character import", ("sheet.txt", SHEET.encode()), "hero {}".format)
add_horde = slash("init add", "*" * 32, "100d20", 90, "100d20")


async def sheet(discord: Discord) -> None:
    await insist(discord, import_sheet, 0, lambda reply: "hero" in reply.text)


async def horde(discord: Discord) -> None:
    await discord.slash("init start", **GREEDY)
    await insist(discord, add_horde, 0, lambda reply: "Added" in reply.text)


COUNTERS = ", ".join(f"c{at} 5/9 long" for at in range(20))
MONSTER = "dex 2, " + ", ".join(f"v{at} = 9d6+dex+ac" for at in range(22))
DRAGON = ", ".join(f"blow{at} = 1d20+dex hit {'1d4+' * 20}str" for at in range(3))
WORDS_OF_A_ROLL = "100x 1d20 # " + "*" * 900


async def battle(discord: Discord) -> None:
    """A recorded fight that is full of sheets and effects."""
    for send in (
        slash(
            "character import",
            ("sheet.txt", f"hp 9/9 long\n{SHEET.rpartition('roll190')[0]}".encode()),
            "hero 0",
        ),
        slash("init start"),
        slash("init join", "1"),
        slash("init add", "Orc", "+2", 90, "999999", ac=12, values=MONSTER, like="none"),
        *(slash("init effect", "Orcs", f"Hex {n}", 9, "+9d99, adv") for n in range(3)),
        slash("init effect", "hero", "Bless", 9, "+9d99"),
        slash("track", COUNTERS.replace(" long", ""), shared=True),
        slash("log start"),
    ):
        await insist(discord, send, 0, lambda it: it.embeds and it.embeds[0]["color"] != REFUSED)


async def dragons(discord: Discord) -> None:
    """The largest sheets that a fight can hold, and the turn of one."""
    for send in (
        slash("init start"),
        slash("init join", "1"),
        slash("init add", "Adult Gold Dragon", "30", 99, "999999", values=DRAGON),
        slash("init next"),
    ):
        await insist(discord, send, 0, lambda it: it.embeds and it.embeds[0]["color"] != REFUSED)


async def gm_view(discord: Discord, n: int) -> Reply:
    return await discord.click(await discord.slash("init show", **GREEDY), "GM view", user=MOD)


async def many_monsters(discord: Discord) -> None:
    for n in range(200):
        await insist(discord, slash("monster set", "beast {}".format, MONSTER), n, is_saved)


async def long_record(discord: Discord) -> None:
    await discord.slash("log start", **GREEDY)
    for n in range(500):
        roll = ";".join(["9x 9d6"] * 10)
        await discord.slash("roll", roll, user=user(100 + n), guild=server(0))


async def big_deck(discord: Discord) -> None:
    cards = "".join(f"{'card ' * 14}{n} [[{slow_to_roll(n, 1)}]]\n" for n in range(999))
    await insist(
        discord, slash("table import", "cards", ("cards.txt", cards.encode())), 0, is_saved
    )
    await discord.slash("deck new", "cards", **GREEDY)


async def offered_effect(discord: Discord, n: int) -> Reply:
    await discord.slash("init join", "1", **GREEDY_PLAYER)
    return await discord.slash("init effect", "players", f"Aid {n}", **GREEDY_PLAYER)


def sheet_form(text: str) -> Send:
    async def send(discord: Discord, n: int) -> Reply:
        opened = await discord.slash("character set", f"hero {n}", **GREEDY)
        return await discord.submit(opened, text) if opened.modal else opened

    return send


def hostile_page(n: int) -> str:
    """At the limits: wide dice, many of them, every look, and odds that cannot be counted."""
    looks = "+".join(f"highest(a>{at},{at + 2})" for at in range(60))
    return (
        f"game evil{n}\ntakes n 0..9999\nexample evil{n} 1\nroll a = 100d1000!>=300\n"
        f"roll b = (count(a > 0) % 100)d1000\nscore = {looks} + ofakind(b) + n\n"
        "fail low if score % 2\npass high\nbutton go: reroll 100 of a\nrepeat go\npush low\n"
        + "".join(f"spelt {{game}} x{at}[y{{m}}]z{{n}} as {{game}} {{n}}\n" for at in range(10))
        + "".join(f'mark "{{score}}" a > {at}\n' for at in range(80))
    )


def page_file(n: int, pages: int = 1) -> tuple[str, bytes]:
    return "evil.rules", "".join(hostile_page(n + at) for at in range(pages)).encode()


async def hostile_games(discord: Discord) -> None:
    importing = slash("game import", partial(page_file, pages=50), until=is_saved, timeout=60)
    await insist(discord, importing, 0, is_saved)


def page_form(text: Callable[[int], str]) -> Send:
    async def send(discord: Discord, n: int) -> Reply:
        opened = await discord.slash("game create", **GREEDY)
        return await discord.submit(opened, text(n)) if opened.modal else opened

    return send


def is_public(reply: Reply) -> bool:
    return bool(reply.messages) and not reply.ephemeral


class Ordinary(NamedTuple):
    """What a bystander sends, and how to tell its answer from a refusal."""

    send: Callable[..., Awaitable[Reply]]
    is_answer: Callable[[Reply], object] = is_public


def asking(command: str, *values: Any, **options: Any) -> Callable[..., Awaitable[Reply]]:
    """A value may be a function of a number that is new each time."""
    numbers = itertools.count(1)

    def send(discord: Discord, **how: Any) -> Awaitable[Reply]:
        n = next(numbers)
        named = dict(zip(options, _filled(options.values(), n), strict=True))
        return discord.slash(command, *_filled(values, n), **how | named)

    return send


# These need the quick worker.
LARGE = (
    Ordinary(asking("stats", "1000d20+{}".format), lambda reply: "Median" in reply.text),
    Ordinary(asking("roll", "5000d6")),
)
CHECKS = (Ordinary(asking("roll", "v5 7 hunger 2", guild=server(0))),)
TRACKING = (
    Ordinary(asking("track", "own {}/999".format, shared=True, guild=server(0), channel=7)),
)
JOINING = (Ordinary(asking("init join", "+2", "Hero no. {}x".format, guild=server(0))),)
STARTING = (Ordinary(asking("init start", guild=server(0), channel=lambda n: server(0) + n)),)
SAVING = (
    Ordinary(
        asking("table import", "own {}".format, ("a.txt", b"Gold\nGems"), guild=server(0)), is_saved
    ),
)


def join_as_many(discord: Discord, n: int) -> Coroutine[Any, Any, Reply]:
    return discord.slash("init join", "1", f"Wolf no. {n}x", **GREEDY_PLAYER)


async def crowded_fight(discord: Discord) -> None:
    await discord.slash("init start", **GREEDY)
    for n in range(100):
        await join_as_many(discord, 1_000 + n)
        await asyncio.sleep(0.05)


def start_everywhere(discord: Discord, n: int) -> Coroutine[Any, Any, Reply]:
    return discord.slash("init start", channel=server(0) + 2_000 + n, **GREEDY_PLAYER)


async def full_quota(discord: Discord) -> None:
    for n in range(100):
        if not is_saved(await slash("table import", "t{}".format, long_weight_file)(discord, n)):
            return


class Scenario(NamedTuple):
    """Named "/command", "type /command option", "press action" or "submit action"; then ": more".

    For a press, `send` brings up the button: the first of that action whose `label` begins so. A
    burst goes out each second. Bystanders `also` send what this load is most likely to harm.
    """

    name: str
    send: Send
    burst: int = 50
    prepare: Prepare = nothing
    bursts: int = BUSY_SECONDS
    also: tuple[Ordinary, ...] = ()
    label: str = ""


HOSTILE = (
    Scenario("/roll", slash("roll", slow_to_roll), 8, bursts=1),
    Scenario("/roll: parsing", slash("roll", slow_to_parse)),
    Scenario("/roll: refused", slash("roll", mistyped(slow_to_parse))),
    Scenario("/roll: words", slash("roll", lambda n: f"d20+{n} der le com с で " + "the a " * 160)),
    Scenario("/roll: saved", slash("roll", "roll_{}".format), prepare=saved_rolls),
    Scenario("/roll: hopeless", slash("roll", "100x yz 40 skill 30 gear 30 vs 99"), 8, bursts=1),
    Scenario("/roll: private", slash("roll", "100x 100d{}".format, private=True)),
    Scenario("/roll: labels", slash("roll", labelled(20), private=True), 6, also=LARGE),
    Scenario("/roll: long labels", slash("roll", labelled(900), private=True), 6, also=LARGE),
    Scenario("/doubles", slash("doubles", 5_000, 1_000_000)),
    Scenario("/flip", slash("flip", 10_000)),
    Scenario("/pick", slash("pick", choices), 20),
    Scenario("/stats", slash("stats", slow_to_count), 20),
    Scenario("/stats: refused", slash("stats", mistyped(slow_to_count)), 20),
    Scenario("/stats: solving", slash("stats", slow_to_solve), 20),
    Scenario("/stats: charts", slash("stats", "3d12+{}".format)),
    Scenario(
        "/stats: games", slash("stats", "yz 40 skill 30 gear 30 push vs 2{}".format), 8, bursts=1
    ),
    Scenario("/stats: sweeps", slash("stats", slow_to_sweep), 8, bursts=1),
    Scenario(
        "/stats: saves", slash("stats", "100x d20 vs 15 save 5000d1000+{}".format), 8, bursts=1
    ),
    Scenario("/stats: attacks", slash("stats", lambda n: ";".join([f"d20 hit 9d99+{n}"] * 25)), 20),
    Scenario("/compare", slash("compare", contenders), 8, bursts=1),
    Scenario("/attack", slash("attack", "5", 15, f"40{KNOTTY}", attacks=20), 20, bursts=1),
    Scenario("/attack: varied", slash("attack", "5", 15, damage, attacks=20), 20),
    Scenario("/table create", slash("table create", "new {}".format), prepare=many_tables),
    Scenario("/table import", slash("table import", "big", big_file), 250, bursts=1),
    *(
        Scenario(
            f"/table import: {name}",
            slash("table import", "big", partial(workbook_file, *shape)),
            2,
            also=LARGE,
        )
        for name, shape in {
            "workbook": (50_000, WORDS, 4),
            "dense workbook": (2_400, SHARE, 100),
        }.items()
    ),
    Scenario(
        "/table import: quota",
        slash("table import", "more {}".format, long_weight_file),
        5,
        full_quota,
        also=SAVING,
    ),
    Scenario("/table roll", slash("table roll", "t0"), 20, dice_table),
    Scenario("/table roll: unique", slash("table roll", "t0", 100, True), prepare=big_table),
    Scenario("/table roll: several", slash("table roll", ",".join(["t0"] * 10)), 20, dice_table),
    Scenario(
        "/table roll: separately",
        slash("table roll", "t0", 100, True, separately=True),
        prepare=tables(1, wide_file),
    ),
    Scenario("/table import: all", slash("table import", "all", linked_file, all_tables=True), 20),
    Scenario("/table edit: hidden", slash("table edit", "t0", hidden=False), prepare=big_table),
    Scenario("/table show", slash("table show", "t0"), 150, big_table, bursts=1),
    Scenario("/table list", slash("table list"), prepare=many_tables),
    Scenario("/table edit", slash("table edit", "t0"), prepare=big_table),
    Scenario("/table export", slash("table export", "t0"), prepare=big_table),
    Scenario("/table delete", slash("table delete", "t0"), prepare=big_table),
    Scenario("/saved set", slash("saved set", "roll_{}".format, slow_to_parse)),
    Scenario("/saved list", slash("saved list"), prepare=saved_rolls),
    Scenario("/saved delete", slash("saved delete", "roll_{}".format), prepare=saved_rolls),
    Scenario("/panel", slash("panel", lambda n: ";".join([slow_to_parse(n)] * 3))),
    Scenario("/character set", slash("character set", "hero", "big {}".format), 20, sheet),
    Scenario("/character import", import_sheet, 20),
    Scenario("/character import: PDF", slash("character import", character_pdf), 4, also=LARGE),
    Scenario("/character import: JSON", slash("character import", character_json), 4, also=LARGE),
    Scenario("/character set: template", slash("character set", "a", "str {}".format, "dnd"), 20),
    Scenario("/character import: unknown names", slash("character import", UNKNOWN_NAMES), 20),
    Scenario("/monster set", slash("monster set", "beast {}".format, MONSTER), 20),
    Scenario("/monster delete", slash("monster delete", "beast {}".format), prepare=many_monsters),
    Scenario("type /init add name", typing("init add", "baest {}".format), prepare=many_monsters),
    Scenario("/init next: dragons", slash("init next"), prepare=dragons, also=TRACKING),
    Scenario("type /roll dice: monster", typing("roll", "b"), prepare=dragons),
    Scenario("press for", gm_view, prepare=dragons, also=TRACKING),
    Scenario("press init action", gm_view, prepare=dragons),
    *(
        Scenario(f"/character {verb}", slash(f"character {verb}", "hero 0"), prepare=sheet)
        for verb in ("use", "show", "export", "delete")
    ),
    Scenario("/character list", slash("character list"), prepare=sheet),
    Scenario("/roll: sheet", slash("roll", "roll{}".format), prepare=sheet),
    Scenario("/init add", add_horde, prepare=horde),
    Scenario("/init join", slash("init join", "10000d6", "pet {}".format), prepare=horde),
    Scenario("/init join: many names", join_as_many, prepare=crowded_fight, also=JOINING),
    Scenario("/init start: everywhere", start_everywhere, also=STARTING),
    Scenario("/init hp", slash("init hp", "*" * 32 + " 1", "-10000d6"), prepare=horde),
    Scenario("/init remove", slash("init remove", lambda n: f"{'*' * 32} {n}"), prepare=horde),
    *(
        Scenario(f"/init {verb}", slash(f"init {verb}"), prepare=horde)
        for verb in ("start", "next", "show", "end")
    ),
    Scenario("/init move", slash("init move", "Orcs", "100d20"), prepare=battle),
    Scenario(
        "/init effect", slash("init effect", "Orcs", "Hex 0", 9, "+{}".format), prepare=battle
    ),
    Scenario("/init next: full", slash("init next"), prepare=battle, also=TRACKING),
    Scenario(
        "/roll: aimed",
        slash("roll", "d20 hit 20d6+{}".format, at="Orcs"),
        prepare=battle,
        also=TRACKING,
    ),
    Scenario(
        "/roll: aimed save", slash("roll", "dex vs {} save 8d6".format, at="Orcs"), prepare=battle
    ),
    Scenario("/roll: recorded", slash("roll", WORDS_OF_A_ROLL), prepare=battle, also=TRACKING),
    Scenario("/track", slash("track", "hp -9000d6", "Orcs"), prepare=battle, also=TRACKING),
    Scenario("/track: shared", slash("track", COUNTERS.replace("5/9 long", "+1")), prepare=battle),
    Scenario("/track: shown", slash("track", who="Orcs"), prepare=battle),
    Scenario("/rest", slash("rest", who="all"), prepare=battle),
    Scenario("/ask", slash("ask", slow_to_parse)),
    Scenario("/deck new", slash("deck new", "cards"), prepare=big_deck),
    Scenario("/deck draw", slash("deck draw", 10, True), prepare=big_deck),
    Scenario("/deck show", slash("deck show"), prepare=big_deck),
    Scenario("/deck shuffle", slash("deck shuffle"), prepare=big_deck),
    Scenario("/log show", slash("log show"), prepare=long_record),
    Scenario("/log export", slash("log export"), 20, long_record, also=LARGE),
    Scenario("type /track change", typing("track", "c"), prepare=battle),
    Scenario("type /roll at", typing("roll", "d6", at="Orc 1, O"), prepare=battle),
    Scenario(
        "press change",
        slash("roll", "1{}".format, at="Orcs", until=lambda it: it.text),
        prepare=battle,
        also=TRACKING,
    ),
    Scenario("press step", slash("track"), prepare=battle),
    Scenario("press init accept", offered_effect, prepare=battle),
    Scenario("press ask", slash("ask", slow_to_roll), 8),
    Scenario("press ask results", slash("ask", "d20", True)),
    Scenario("press log erase", slash("log stop", True), prepare=long_record),
    Scenario("/luck", slash("luck", server=True), prepare=luck),
    Scenario("type /roll dice", typing("roll", slow_to_preview)),
    Scenario("type /roll dice: game", typing("roll", "v5 100 hunger 5 push vs {}9".format)),
    Scenario("type /roll dice: saved", typing("roll", "roll"), prepare=saved_rolls),
    Scenario("type /stats dice", typing("stats", slow_to_preview)),
    Scenario("type /compare dice", typing("compare", lambda n: f"{slow_to_preview(n)};1d6")),
    Scenario("type /saved set dice", typing("saved set", "name", slow_to_preview)),
    Scenario("type /saved delete name", typing("saved delete", "roll"), prepare=saved_rolls),
    *(
        Scenario(f"type /table {verb} name", typing(f"table {verb}", str), prepare=many_tables)
        for verb in ("roll", "show", "edit", "export", "delete")
    ),
    Scenario("type /panel dice", typing("panel", slow_to_preview)),
    *(
        Scenario(f"type /character {verb} name", typing(f"character {verb}", "h"), prepare=sheet)
        for verb in ("set", "use", "show", "export", "delete")
    ),
    Scenario("type /init add hp", typing("init add", "orc", "+2", 1, slow_to_preview)),
    Scenario("type /init show reveal", typing("init show", "*"), prepare=horde),
    Scenario("type /init hp name", typing("init hp", "*"), prepare=horde),
    Scenario("type /init remove name", typing("init remove", "*"), prepare=horde),
    Scenario("press panels", slash("panel", partial(slow_to_roll, drops=12)), 8),
    Scenario("press panels kept", slash("panel", slow_to_roll), 8),
    *(
        Scenario(f"press init {verb}", slash("init show"), prepare=horde)
        for verb in ("join", "next", "secrets")
    ),
    Scenario(
        "press init remove", slash("init hp", lambda n: f"{'*' * 32} {n + 1}", "0"), prepare=horde
    ),
    Scenario("press sheet", sheet_form(SHEET[:3_000] + "\n???")),
    Scenario("press sheet delete", slash("character delete", "hero 0"), prepare=sheet),
    Scenario("submit sheet", sheet_form(SHEET[:3_900].rpartition("\n")[0]), 20),
    Scenario("press offer", slash("roll", mistyped(slow_to_parse))),
    Scenario("press anew", slash("roll", slow_to_roll), 8),
    Scenario("press anew: titled", slash("roll", "4000d6+{} crit".format)),
    Scenario("press anew: named", slash("roll", "roll{}".format), prepare=sheet),
    Scenario("press follow", slash("roll", "20x v5 100 hunger 5 vs {}9".format)),
    Scenario("press follow odds", slash("roll", "yz 40 skill 30 gear 30 vs {}9".format)),
    Scenario("press follow: page", slash("roll", "evil0 {}".format), prepare=hostile_games),
    Scenario("press follow more", slash("roll", "100x v5 99 vs {}9".format)),
    Scenario(
        "/roll: page", slash("roll", "9x evil0 {} push".format), prepare=hostile_games, also=CHECKS
    ),
    Scenario(
        "/roll: no page", slash("roll", "nothing{}".format), prepare=hostile_games, also=CHECKS
    ),
    Scenario(
        "/stats: page", slash("stats", "evil0 {} push".format), 20, hostile_games, also=CHECKS
    ),
    Scenario("type /roll dice: page", typing("roll", "evil1 {}".format), prepare=hostile_games),
    Scenario("/game import", slash("game import", partial(page_file, pages=100)), 20),
    Scenario("/game edit", slash("game edit", "evil0"), prepare=hostile_games),
    Scenario("/game delete", slash("game delete", "evil0"), prepare=hostile_games),
    Scenario("/game export", slash("game export"), prepare=hostile_games),
    Scenario("submit page", page_form(hostile_page), 20),
    Scenario("press page", page_form(lambda n: hostile_page(n) + "???")),
    Scenario("press page delete", slash("game delete", "evil{}".format), prepare=hostile_games),
    Scenario("press odds", slash("roll", slow_to_count), 20),
    Scenario(
        "press show",
        slash("roll", slow_to_parse, gm=user(0), until=lambda reply: reply.messages[1:]),
    ),
    Scenario("press reveal", slash("roll", slow_to_parse, private=True)),
    Scenario("press view", slash("stats", wide, until=lambda reply: reply.buttons), 20),
    Scenario("press versus", slash("compare", lambda n: f"{wide(n)};{wide(n + 9)}"), 20),
    Scenario("press csv", slash("stats", wide, until=lambda reply: reply.buttons), 20),
    Scenario("press sweep", slash("stats", wide_sweep, until=lambda reply: reply.buttons), 20),
    Scenario("press saved list", slash("saved list"), prepare=saved_rolls),
    Scenario("press forget", slash("forget"), prepare=saved_rolls),
    Scenario("press cancel", slash("forget")),
    Scenario("press table page", slash("table show", "t0"), prepare=big_table),
    Scenario("press table list", slash("table list"), prepare=many_tables),
    Scenario("press table delete", slash("table delete", "t0"), prepare=big_table),
    Scenario("press table: reopen", form(unscaled), label="Edit"),
    Scenario("press table: reread", slash("table import", "words {}".format, doubtful_file), 20),
    Scenario("press table: all", slash("table import", "first", linked_file), 20),
    Scenario("press table: scale", form(unscaled)),
    Scenario("submit table", form(lambda n: unscaled(n).replace("%", "")), 20),
)


def declared(command: type[Command]) -> Iterator[Scenario]:
    name, options = command.slash_name, command.options(Face.DISCORD)
    example = command.examples[0].options if command.examples else ""
    given = options_typed(example, [each.name for each in options]) if example else {}
    yield Scenario(f"/{name}", slash(name, options=given))
    for each in options:
        if each.suggest:
            typed = {each.name: given.get(each.name, "a")}
            yield Scenario(f"type /{name} {each.name}", typing(name, options=typed))


_SPOKEN_FOR = {scenario.name for scenario in HOSTILE}
_DECLARED = (scenario for command in commands(Face.DISCORD) for scenario in declared(command))
SCENARIOS = (*HOSTILE, *(each for each in _DECLARED if each.name not in _SPOKEN_FOR))


async def armed(discord: Discord, scenario: Scenario) -> Send:
    """Store what the scenario needs, and return what the greedy member sends."""
    await scenario.prepare(discord)
    verb, _, action = scenario.name.partition(":")[0].partition(" ")
    if verb != "press":
        return scenario.send
    find = partial(button_id, action=action, label=scenario.label)
    replies = [await insist(discord, scenario.send, n, find) for n in range(BUTTONS_PRESSED)]
    presses = [
        partial(discord.click_old, find(reply), private=reply.ephemeral, **GREEDY)
        for reply in replies
    ]
    return lambda _, n: presses[n % BUTTONS_PRESSED]()


ORDINARY = (
    Ordinary(asking("roll", "1d20+5")),
    Ordinary(asking("roll", "sword")),
    Ordinary(asking("roll", "1d20 stealth")),
    Ordinary(asking("roll", "1d20", True), partial(button_id, action="reveal")),
    Ordinary(asking("stats", "3d12"), lambda reply: "Median" in reply.text),
    Ordinary(asking("pick", "a, b")),
    Ordinary(asking("table roll", "loot")),
    Ordinary(
        lambda discord, **how: discord.autocomplete("roll", "swo", **how),
        lambda reply: "sword" in str(reply.choices),
    ),
)


def bystander(n: int) -> dict[str, int]:
    """Each kind of command comes from the greedy member's server and from another, in turn."""
    n %= BYSTANDERS
    return {"user": user(n), "guild": server(n // len(ORDINARY) % 2)}


async def settle_in(discord: Discord) -> None:
    for n in range(BYSTANDERS):
        await discord.slash("saved set", "sword", "1d20+7", **bystander(n))
    for n in (0, len(ORDINARY)):
        await discord.slash("table import", "loot", ("loot.txt", b"Gold\nGems"), **bystander(n))


async def ordinary(discord: Discord, n: int, also: tuple[Ordinary, ...]) -> float | None:
    """The seconds until the answer, or None if it was lost or refused."""
    lap, place = divmod(n, len(ORDINARY) + 1)
    send, is_answer = also[lap % len(also)] if also and not place else ORDINARY[n % len(ORDINARY)]
    began = time.perf_counter()
    try:
        reply = await send(
            discord,
            **bystander(n),
            timeout=LONGEST_SECONDS,
            until=lambda reply: is_answer(reply) or reply.ephemeral or reply.choices is not None,
        )
    except TimeoutError:
        return None
    return time.perf_counter() - began if is_answer(reply) else None


async def stand_by(
    discord: Discord, also: tuple[Ordinary, ...], goes_on: Callable[[float], bool]
) -> list[float | None]:
    """At a steady pace, not each after the last, so that a stall counts for all that it delays."""
    began, asked = time.perf_counter(), list[asyncio.Task[float | None]]()
    while goes_on(time.perf_counter() - began):
        asked.append(asyncio.create_task(ordinary(discord, len(asked), also)))
        await asyncio.sleep(1 / BYSTANDERS_A_SECOND)
    return await asyncio.gather(*asked)


async def flood(discord: Discord, scenario: Scenario, send: Send) -> None:
    numbers = itertools.count(2)
    async with asyncio.TaskGroup() as sent:
        for _ in range(scenario.bursts):
            for n in itertools.islice(numbers, scenario.burst):
                sent.create_task(send(discord, n))
                await asyncio.sleep(SECONDS_BETWEEN_SENDS)
            await asyncio.sleep(max(0, 1 - scenario.burst * SECONDS_BETWEEN_SENDS))


async def judge(scenario: Scenario) -> str:
    async with hosted() as discord:
        await settle_in(discord)
        send = await armed(discord, scenario)
        await discord.restart()
        await discord.slash("stats", "3d12", until=lambda reply: reply.files)
        # What loads at first use would make the idle bot look slow, and any load look light.
        await stand_by(discord, scenario.also, lambda seconds: seconds < IDLE_SECONDS / 2)
        idle = await stand_by(discord, scenario.also, lambda seconds: seconds < IDLE_SECONDS)
        assert None not in idle, "The idle bot lost or refused an ordinary command."

        flooding = asyncio.create_task(flood(discord, scenario, send))
        watching = asyncio.create_task(
            stand_by(
                discord,
                scenario.also,
                lambda seconds: seconds < (BUSY_SECONDS if flooding.done() else LONGEST_SECONDS),
            )
        )
        peak = 0.0
        while not watching.done():
            peak = max(peak, discord.rss_mb())
            await asyncio.wait([watching], timeout=0.25)
        if not flooding.cancel():
            flooding.result()
        await discord.stop(grace=2)
    return row(scenario.name, median(filter(None, idle)), watching.result(), peak)


def row(name: str, idle: float, waits: list[float | None], peak: float) -> str:
    """A command that got no answer counts in the median as endless."""
    lost = waits.count(None)
    slowest = max(filter(None, waits), default=math.inf)
    middle = median(math.inf if wait is None else wait for wait in waits)
    met = slowest < SLOWEST_SECONDS and not lost and middle <= MOST_SLOWDOWN * idle
    return (
        f"| {name} | {slowest * 1000:.0f} ms | {middle * 1000:.1f} ms | {middle / idle:.1f} "
        f"| {lost} of {len(waits)} | {peak:.0f} MB | {verdict(met)} |"
    )


async def main(names: list[str]) -> None:
    known = {scenario.name: scenario for scenario in SCENARIOS}
    if unknown := [name for name in names if name not in known]:
        sys.exit(f"There is no scenario {unknown[0]!r}. Choose from: {', '.join(known)}")
    print(
        f"Bystanders' targets: slowest under {SLOWEST_SECONDS} s, none lost or refused, "
        f"median at most {MOST_SLOWDOWN} times the idle one.\n"
        "| One member sends | Slowest | Median | Times idle | Lost | Peak memory | Targets |\n"
        "|---|---|---|---|---|---|---|"
    )
    for name in names or known:
        print(await judge(known[name]), flush=True)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1:]))
