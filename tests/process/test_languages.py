"""Who is answered in which language. The expected words are in any dictionary."""

from tests.standin import MOD, OTHER

GERMAN_AT_A_FRENCH_TABLE = {"locale": "de", "guild_locale": "fr"}
SURE = "1d1 vs 1"


async def test_a_reply_follows_its_audience(serving):
    async with serving() as discord:
        where = GERMAN_AT_A_FRENCH_TABLE
        assert "Réussite" in (await discord.slash("roll", SURE, **where)).text
        secret = await discord.slash("roll", SURE, private=True, **where)
        assert "Erfolg" in secret.text
        assert "Réussite" in (await discord.click(secret, "reveal|")).text
        refused = await discord.slash("roll", "20000d6", **where)
        assert refused.ephemeral
        assert all(text in refused.text for text in ("Würfel", "10.000"))
        assert "Erfolg" in (await discord.slash("roll", SURE, guild=None, locale="de")).text
        assert "Success" in (await discord.slash("roll", SURE, locale="de", guild_locale="ko")).text
        hints = await discord.autocomplete("roll", "1d6", **where)
        assert "3,5" in hints.choices[0]["name"]


async def test_the_title_of_an_aimed_save_is_translated(serving):
    async with serving() as discord:
        await discord.slash("init start")
        await discord.slash("init add", "Goblin")
        aimed = await discord.slash("roll", "dex vs 15 save 1d1", at="Goblin", guild_locale="de")
        assert "Rettungswurf: dex" in aimed.text
        assert "dex save" not in aimed.text


async def test_a_template_gives_its_advice_in_the_players_language(serving):
    async with serving() as discord:
        form = await discord.slash("character set", "Mira", template="coc", locale="de")
        text = form.modal["components"][0]["component"]["value"]
        assert text.startswith("# Ersetze jedes ?")
        await discord.submit(form, text.replace("?", "60"), locale="de")
        assert "coc 60" in (await discord.slash("roll", "spot hidden")).text


async def test_a_choice_outranks_discord_and_outlasts_a_restart(serving):
    async def heard(**how):
        return (await discord.slash("roll", SURE, **how)).text

    async with serving() as discord:
        assert "moderators" in (await discord.slash("language", "Deutsch", True)).text
        assert "Русский" in (await discord.slash("language", "Klingon")).text
        assert "Deutsch" in (await discord.slash("language", "de", True, user=MOD)).text
        await discord.slash("language", "日本語")
        await discord.restart()
        assert "Erfolg" in await heard()
        assert "成功" in await heard(private=True)
        assert "Success" in await heard(private=True, user=OTHER)
        await discord.slash("language", "auto", True, user=MOD)
        assert "Success" in await heard()
        await discord.click(await discord.slash("forget"), "forget|")
        assert "Success" in await heard(private=True)


async def test_descriptions_are_translated_and_names_are_not(serving):
    async with serving() as discord:
        (roll,) = [each for each in discord.commands if each["name"] == "roll"]
        (help_,) = [each for each in discord.commands if each["name"] == "help"]
    locales = {"de", "es-ES", "es-419", "fr", "pt-BR", "ru", "ja"}
    for node in (roll, *roll["options"]):
        assert node["description_localizations"].keys() >= locales
        assert not node.get("name_localizations")
    topics = {it["name"]: it["name_localizations"]["de"] for it in help_["options"][0]["choices"]}
    assert topics["dice"] == "Würfel (dice)"


async def test_a_chart_is_drawn_for_each_language(serving):
    async with serving() as discord:
        charts = [
            await discord.slash("stats", "3d6", guild_locale=locale, until=lambda it: it.files)
            for locale in ("en-US", "ru", "en-GB")
        ]
    english, russian, british = (each.files["chart-1.png"] for each in charts)
    assert english == british != russian


async def test_a_long_fight_fits_and_a_hidden_monster_answers_to_its_shown_name(serving):
    async with serving(settle=0) as discord:
        how = {"user": MOD, "locale": "fr", "guild_locale": "fr"}
        await discord.slash("init start", **how)
        await discord.slash("init add", "Goblin", count=99, **how)
        await discord.slash("init add", "Spy", **how)
        added = await discord.slash("init add", "Spy", hidden=True, **how)
        assert "Spy 2 (caché)" in added.text
        hurt = await discord.slash("init hp", "Spy 2 (caché)", "-2", **how)
        assert "Spy 2 (caché)" in hurt.text
        await discord.slash("init next", **how)
        for effect in ("Bless", "Bane", "Haste"):
            await discord.slash("init effect", "goblins", effect, rounds=5, **how)
        shown = await discord.slash("init show", until=lambda it: it.embeds, **how)
        assert "Haste" in shown.text
        assert not shown.files
