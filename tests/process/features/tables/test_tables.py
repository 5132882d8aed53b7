from tests.standin import G2, MOD, OTHER
from tests.standin.faults import FIRST_RESPONSE
from tests.standin.payloads import MEMBER_BITS

ATTACH_FILES = 1 << 15
WEATHER = "2d6,Weather\n2-6,Rain\n7,=1+1\n8-12,[[2d1]] suns"
TOO_MUCH = "a: 10%\nb: 15%\nc: 25%\nd: 30%\ne: 10%\nf: 15%"


async def test_the_life_of_a_table(serving):
    async with serving(settle=0) as discord:
        form = await discord.slash("table create", "Weather")
        await discord.restart()
        assert "Saved Weather" in (await discord.submit(form, WEATHER)).text
        shown = await discord.slash("table show", "WEATHER", until=lambda reply: reply.files)
        assert "16.67% (1/6)" in shown.text

        drawn = await discord.slash("table roll", "weather", count=3, unique=True, user=OTHER)
        assert all(text in drawn.text for text in ("Rain", "=1+1", "**2** suns"))
        assert "other" in (await discord.click(drawn, "Again")).text
        secret = await discord.slash("table roll", "weather", modifier=20, private=True)
        assert secret.ephemeral
        assert "suns" in (await discord.click(secret, "Reveal")).text

        assert (await discord.slash("table roll", "weather", guild=G2)).ephemeral
        assert (await discord.slash("table roll", "weather", guild=None)).ephemeral
        assert (await discord.autocomplete("table roll", "wea")).choices[0]["value"] == "Weather"

        exported = (await discord.slash("table export", "weather")).files["Weather.csv"]
        assert "16.67%" in (await discord.slash("table import", "copy", ("x.bin", exported))).text

        for command in ("table edit", "table delete"):
            assert "author" in (await discord.slash(command, "weather", user=OTHER)).text
        stolen = await discord.slash("table import", "weather", ("a", b"a\nb"), user=OTHER)
        assert "author" in stolen.text

        edited = await discord.submit(await discord.slash("table edit", "weather"), "Fog\nHail")
        assert edited.files["previous.csv"] == exported

        asked = await discord.slash("table delete", "weather", user=MOD)
        assert "author" in (await discord.click(asked, "Delete", user=OTHER)).text
        assert "Weather" in (await discord.slash("table list")).text
        await discord.click(asked, "Delete")
        assert "Weather" not in (await discord.slash("table list")).text


async def test_nothing_is_lost_when_a_table_is_refused(serving):
    async with serving(settle=0) as discord:
        await discord.slash("table import", "loot", ("loot.txt", b"Gold\nGems"))
        refusal = await discord.submit(await discord.slash("table edit", "loot"), TOO_MUCH)
        assert refusal.ephemeral
        assert "105%" in refusal.text
        assert refusal.files["your-text.txt"].decode() == TOO_MUCH
        assert "Gems" in (await discord.slash("table show", "loot")).text

        form = await discord.click(refusal, "Edit the text")
        assert form.modal["components"][0]["component"]["value"] == TOO_MUCH
        assert "(2/21)" in (await discord.click(refusal, "Scale")).text

        too_big = await discord.slash("table import", "loot", ("big.txt", b"x\n" * 600_000))
        assert "1 MB" in too_big.text

        picked = await discord.click(await discord.slash("pick", "a: 60%, b: 60%"), "Scale")
        assert "a 50% (1/2)" in picked.text


async def test_a_long_table_is_paged_and_too_long_for_a_form(serving):
    rows = "".join(f"{number} Room number {number}\n" for number in range(1, 1001))
    async with serving(settle=0) as discord:
        await discord.slash("table import", "rooms", ("rooms.txt", rows.encode()))
        first = await discord.slash("table show", "rooms")
        last = await discord.click(first, "Last", user=OTHER)
        assert (last.ephemeral, "Room number 1000" in last.text) == (True, True)
        assert "Page 1 of" in first.text
        assert "/table export" in (await discord.slash("table edit", "rooms")).text


async def test_a_hidden_table_and_its_old_buttons(serving):
    plots = "".join(f"The duke has plot {n}x\n" for n in range(40)).encode()
    async with serving(settle=0) as discord:
        await discord.slash("table import", "secret", ("plots.txt", plots))
        page = await discord.slash("table show", "secret", until=lambda reply: reply.files)
        drawn = await discord.slash("table roll", "secret")
        await discord.slash("table edit", "secret", hidden=True)
        for reply, label in ((page, page.buttons[-1]["label"]), (drawn, "Again")):
            assert "no table" in (await discord.click(reply, label, user=OTHER)).text
        for reply in (
            await discord.click(page, page.buttons[-1]["label"]),
            await discord.slash("table show", "secret", user=MOD),
        ):
            assert ("duke" in reply.text, reply.ephemeral) == (True, True)
        await discord.submit(await discord.slash("table edit", "secret"), "Duke\nDuchess")
        assert "secret" not in (await discord.slash("table list", user=OTHER)).text
        assert (await discord.autocomplete("table roll", "a, s", user=OTHER)).choices == []


async def test_a_draw_that_a_hidden_table_has_a_part_in_is_private(serving):
    async with serving(settle=0) as discord:
        await discord.slash("table import", "plot", ("a.txt", b"1-2 The duke"))
        before = await discord.slash("table roll", "plot")
        await discord.slash("table edit", "plot", hidden=True)
        await discord.slash("table import", "inn", ("a.txt", b"1-2 Ale"))
        await discord.slash("table import", "news", ("a.txt", b"1-2 [[table:plot]]"))
        assert not (await discord.slash("table roll", "inn")).ephemeral
        draws = [await discord.slash("table roll", each) for each in ("plot", "inn, plot", "news")]
        for drawn in (*draws, await discord.click(before, "Again")):
            assert (drawn.ephemeral, "duke" in drawn.text) == (True, True)
            revealed = await discord.click(drawn, "Reveal")
            assert (revealed.ephemeral, "duke" in revealed.text) == (False, True)


async def test_nothing_is_replaced_that_cannot_be_handed_back(serving):
    no_files = {"app_permissions": MEMBER_BITS & ~ATTACH_FILES}
    async with serving(settle=0) as discord:
        new = await discord.slash("table import", "loot", ("a.txt", b"Gold\nGems"), **no_files)
        assert "Saved loot" in new.text
        await discord.slash("character set", "Mira", "str 4")
        form = await discord.slash("table edit", "loot")
        for refused in (
            await discord.slash("table import", "loot", ("a.txt", b"Dust\nAsh"), **no_files),
            await discord.slash("table edit", "loot", **no_files),
            await discord.submit(form, "Dust\nAsh", **no_files),
            await discord.slash("character import", ("Mira.txt", b"str 1"), **no_files),
        ):
            assert ("Nothing was changed" in refused.text, "Attach Files" in refused.text) == (1, 1)
        assert "Gems" in (await discord.slash("table show", "loot")).text
        imported = await discord.slash("character import", ("Mira.txt", b"str 1"))
        assert b"str = 4" in imported.files["previous.txt"]


async def test_the_old_table_comes_back_even_if_the_reply_is_blocked(serving):
    async with serving(settle=0) as discord:
        await discord.slash("table import", "loot", ("a.txt", b"Gold\nGems"))
        discord.fail_next(400, FIRST_RESPONSE, code=200000)
        blocked = await discord.slash("table import", "loot", ("a.txt", b"Dust\nAsh"))
        assert "saved even so" in blocked.text
        assert b"Gems" in blocked.files["previous.csv"]


async def test_an_import_offers_the_other_way_and_the_other_tables(serving):
    seas = b"calm,rough\nA breeze rises.,Hail falls.\nGulls follow.,Fog rolls in.\n"
    linked = b"# Chest\n|d2|Item|\n|-|-|\n|1-2|[[2 table:gems]]|\n\n"
    linked += b"# Gems\n|d2|Gem|\n|-|-|\n|1-2|Opal|"
    async with serving(settle=0) as discord:
        saved = await discord.slash("table import", "seas", ("seas.csv", seas))
        assert "2 entries" in saved.text
        assert "3 entries" in (await discord.click(saved, "Read it the other way")).text

        saved = await discord.slash("table import", "chest", ("loot.md", linked), hidden=True)
        assert "“gems”" in saved.text
        assert "previous.zip" in (await discord.click(saved, "Import all 2 tables")).files
        assert "Opal, Opal" in (await discord.slash("table roll", "chest")).text
        assert "Gems" not in (await discord.slash("table list", user=OTHER)).text
