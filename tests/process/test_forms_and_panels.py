from tests.standin.faults import FIRST_RESPONSE

SWORD = "<:sword:123456789012345678>"


def opened_with(form):
    return form.modal["components"][0]["component"]["value"]


async def test_a_stale_sheet_is_refused_and_handed_back(serving):
    async with serving(settle=0) as discord:
        await discord.slash("character set", "Mira", "str 4, dex 2")
        form = await discord.slash("character set", "Mira")
        await discord.slash("character set", "Mira", "str 5")
        typed = opened_with(form).replace("dex = 2", "dex = 3")
        refused = await discord.submit(form, typed)
        assert "has changed" in refused.text
        assert refused.files["your-text.txt"].decode() == typed
        assert "# 7" in (await discord.slash("roll", "1d1*str+dex")).text

        saved = await discord.submit(await discord.click(refused, "replace it anyway"))
        assert b"str = 5" in saved.files["previous.txt"]
        assert "# 43" in (await discord.slash("roll", "10d1*str+dex")).text


async def test_a_value_added_meanwhile_is_kept_or_the_form_is_refused(serving):
    async with serving(settle=0) as discord:
        form = await discord.slash("character set", "Mira")
        await discord.slash("character set", "Mira", "wis 5")
        assert "has changed" in (await discord.submit(form, "wis 1")).text
        await discord.submit(form, "str 1")
        assert "# 6" in (await discord.slash("roll", "1d1*str+wis")).text


async def test_each_opening_of_a_form_has_its_own_id(serving):
    async with serving(settle=0) as discord:
        await discord.slash("character set", "Mira", ", ".join(f"skill{n} 1" for n in range(30)))
        await discord.slash("init start")
        commands = [("character set", "Mira"), ("table create", "loot"), ("init join",)] * 2
        forms = [await discord.slash(*command) for command in commands]
        assert len({form.modal["custom_id"] for form in forms}) == 6


async def test_a_servers_own_emoji_stands_beside_its_label(serving):
    async with serving(settle=0) as discord:
        dice = f"1d20 # {SWORD} Attack {SWORD}; 1d6 # <a:fire:123456789012345679>"
        attack, fire = (await discord.slash("panel", dice)).buttons
        assert attack["label"] == "Attack :sword:"
        assert attack["emoji"] == {"name": "sword", "id": "123456789012345678", "animated": False}
        assert (fire.get("label"), fire["emoji"]["animated"]) == (None, True)

        discord.fail_next(400, FIRST_RESPONSE, code=50035)
        buttons = (await discord.slash("panel", dice)).buttons
        assert [each["label"] for each in buttons] == [":sword: Attack :sword:", ":fire:"]
        assert not any("emoji" in each for each in buttons)
