import asyncio
import csv
import io
import re
import signal

from tests.standin import MOD, OTHER, USER

GM, ANN, BOB = USER, OTHER, OTHER + 11


def labels(reply):
    return [button["label"] for button in reply.buttons]


async def counters(discord, user):
    return (await discord.slash("track", user=user)).text


async def test_an_aimed_round_gives_nothing_away(serving):
    async with serving() as discord:
        await discord.slash(
            "character set", "Mira", "ac 1, hp 900/900, axe = d20+5000 hit (13)", user=ANN
        )
        await discord.slash("log start")
        tracker = await discord.slash("init start")
        await discord.slash("init join", "20", user=ANN)
        await discord.slash("init add", "Ogre", "10", hp="8765", ac=987, values="dex -99")
        await discord.slash("init add", "Spy", "15", hp="4321", ac=654, hidden=True)
        handing_over = await discord.click(tracker, "Next")
        assert "acts after Mira" in handing_over.text

        attack = await discord.slash("roll", "20x axe", at="Ogre", user=ANN)
        blast = await discord.slash("roll", "dex vs 15 save 1d1+9", at="monsters", user=ANN)
        seen = [attack, blast, await discord.click(attack, "Odds")]
        seen += [await discord.click(attack, "Undo"), await discord.click(blast, "Half")]
        assert (await discord.click(blast, "Double", user=BOB)).ephemeral
        assert "Ogre, 8760/8765" in (await discord.click(tracker, "GM view")).text

        secret = await discord.slash("roll", "3", at="Spy")
        assert all(message.ephemeral for message in secret.messages)
        for how in ({"at": "Spy"}, {"at": "Ogre", "private": True}):
            seen.append(refused := await discord.slash("roll", "3", user=ANN, **how))
            assert (refused.ephemeral, "takes" in refused.text) == (True, False)
        seen.append(await discord.click(tracker, "Next", user=ANN))
        await discord.expect(lambda: "due to act" in secret.text, "a word to the game master")
        assert all(message.ephemeral for message in secret.messages)

        seen += [await discord.slash("track", who="Ogre", user=user) for user in (ANN, MOD)]
        texts = [reply.text + str(labels(reply)) for reply in seen]
        texts += map(bytes.decode, (await discord.slash("log export", user=ANN)).files.values())
        assert [it for it in ("Spy", "987", "876", "875", "4321") if it in "".join(texts)] == []


async def test_a_player_with_two_characters_never_gets_a_mixture(serving):
    async with serving(settle=0) as discord:
        await discord.slash("init start")
        for name, total in (("Mira", "20"), ("Bran", "10")):
            await discord.slash("character set", name, "hp 20/20", user=ANN)
            await discord.slash("init join", total, user=ANN)
        await discord.slash("init next")
        await discord.slash("init effect", "Mira", "Bless +1d4")
        await discord.slash("init effect", "Bran", "Poison dis")
        assert "2d20kl1+3" in (rolled := await discord.slash("roll", "d20+3", user=ANN)).text
        assert "Bless" not in rolled.text
        assert "Mira or Bran" in (await discord.slash("roll", "+5", at="me", user=ANN)).text
        await discord.slash("character set", "Cato", "hp 9/9", user=ANN)
        assert "With" not in (await discord.slash("roll", "d20+3", user=ANN)).text


async def test_again_and_a_saved_roll_remember_that_a_roll_is_an_attack(serving):
    async with serving(settle=0) as discord:
        await discord.slash("character set", "Mira", "str 5, ac 12")
        await discord.slash("saved set", "axe", "d20+5 vs ac 15")
        await discord.slash("saved set", "maul", "d20+str vs ac 15")
        await discord.slash("saved set", "club", "axe # again")
        await discord.slash("init start")
        await discord.slash("init join", "20")
        await discord.slash("init effect", "me", "Aim attacks +70, checks +30")
        for typed in ("d20+5 vs ac 15", "axe", "maul", "club"):
            first = await discord.slash("roll", typed)
            for reply in (first, await discord.click(first, "Again")):
                assert "1d20+5+70 vs ac 15" in reply.text


async def test_a_monsters_bonus_is_never_posted_as_its_roll(serving):
    async with serving(settle=0) as discord:
        await discord.slash("init start")
        await discord.slash("init add", "Mage")
        await discord.slash("character set", "Sidekick", "hp 5/5")
        await discord.slash("saved set", "dex save", "1d20+99")
        for typed, dice in (
            ("wis save", "1d20+4"),
            ("dex save", "1d20+2"),
            ("2x int", "2x 1d20+3"),
        ):
            asked = await discord.slash("roll", typed, by="Mage")
            (offer,) = labels(asked)
            assert asked.ephemeral
            assert dice in (await discord.click(asked, offer)).text


async def test_a_player_with_a_familiar_and_no_active_character_has_one_set_of_hit_points(serving):
    async with serving(settle=0) as discord:
        await discord.slash("init start")
        await discord.slash("character set", "Ed", "hp 12/20", user=ANN)
        await discord.slash("init join", "10", user=ANN)
        await discord.slash("character use", user=ANN)
        assert "11/20" in (await discord.slash("track", "hp -1", user=ANN)).text
        await discord.slash("init join", "20", "Owl", user=ANN)
        assert "10/20" in (await discord.slash("init hp", "me", "-1", user=ANN)).text


async def test_an_undo_of_two_changes_ends_where_the_counter_stands(serving):
    async with serving(settle=0) as discord:
        await discord.slash("character set", "Mira", "hp 44/44, ki 3/3")
        undone = await discord.click(await discord.slash("track", "hp -5, ki -1, hp -7"), "Undo")
        assert re.findall(r"(\d+) → \*\*(\d+)", undone.text) == [
            ("32", "39"),
            ("39", "44"),
            ("2", "3"),
        ]
        assert "39" not in await counters(discord, USER)


async def test_rolls_that_would_change_each_others_target_go_one_at_a_time(serving):
    async with serving(settle=0) as discord:
        await discord.slash("character set", "Mira", "sanity 50/99, luck 40/99, hunger 0/5")
        await discord.slash("track", "stress 5/20")
        for typed in ("2x coc sanity 5/5", "coc sanity 5/5; coc sanity 1/1", "mosh 1; mosh panic"):
            assert "one at a time" in (await discord.slash("roll", typed)).text
        for typed in ("2x coc 50", "coc luck; coc 50", "2x v5 rouse", "coc sanity 5/5"):
            assert not (await discord.slash("roll", typed)).ephemeral
        assert "45/99" in await counters(discord, USER)


async def test_a_monster_rolls_with_its_own_sheet_and_effects(serving):
    async with serving(settle=0) as discord:
        await discord.slash("character set", "Mira", "hp 20/20, hunger 2", user=ANN)
        await discord.slash("init start")
        await discord.slash("init join", "20", user=ANN)
        await discord.slash("init add", "Spy", "1", hidden=True, values="wis 70, stab = 1d1+3")
        await discord.slash("init effect", "Spy", "Bane -9")
        save = await discord.slash("roll", "d20+wis vs 15", by="Spy")
        assert (save.ephemeral, "1d20+70-9 vs 15" in save.text) == (True, True)
        assert "20 → **16/20**" in (await discord.slash("roll", "stab", at="Mira", by="Spy")).text
        await discord.slash("init show", "Spy")
        assert "Only the game" in (await discord.slash("roll", "wis", by="Spy", user=ANN)).text

        made = await discord.slash("track", "hunger 2/5", user=ANN)
        assert "is the value 2" in (await discord.click(made, "Undo")).text
        asked = await discord.slash("ask", "hunger")
        assert "] + 2" in (await discord.click(asked, "Roll", user=ANN)).text.replace(
            "⭐", ""
        ).replace("💀", "")


async def test_changes_at_once_all_count_and_a_double_click_counts_once(serving):
    async with serving(settle=0) as discord:
        await discord.slash("track", "gold 100", shared=True)
        spenders = (discord.slash("track", "gold -3", user=BOB + n) for n in range(10))
        first, *_ = await asyncio.gather(*spenders)
        await asyncio.gather(*(discord.click(first, "Undo") for _ in range(3)))
        await discord.restart(signal.SIGKILL)
        assert "gold 73" in await counters(discord, GM)

        await discord.slash("init start")
        await discord.slash("init add", "Orc", "1", hp="50")
        assert "changes nothing" in (await discord.slash("roll", "0", at="Orc")).text
        blow = await discord.slash("roll", "7", at="Orc")
        await asyncio.gather(*(discord.click(blow, "Again") for _ in range(2)))
        assert "hp 36/50" in (await discord.slash("track", who="Orc")).text


async def test_a_follow_up_is_paid_for_once_by_the_character_that_rolled(serving):
    async with serving(settle=0.1) as discord:
        await discord.slash("character set", "Zed", "fate_points 1/3")
        first, second = [await discord.slash("roll", "fate vs 6") for _ in range(2)]
        await discord.slash("character set", "Kit", "fate_points 3/3")
        presses = (discord.click(each, "Invoke for +2") for each in (first, first, second))
        answers = await asyncio.gather(*presses)
        assert any("costs 1, and Zed has fate\\_points 0" in each.text for each in answers)
        assert "3/3" in await counters(discord, GM)
        assert "0/3" in (await discord.slash("character show", "Zed")).text


async def test_a_game_reads_and_changes_the_sheet_but_its_odds_and_blind_rolls_do_not(serving):
    async with serving(settle=0) as discord:
        await discord.slash("character set", "Lu", "hunger 2/5, willpower 5/5 session rest")
        rolled = await discord.slash("roll", "v5 7")
        assert "v5 7 hunger 2" in rolled.text
        await discord.slash("track", "hunger +1")
        assert "v5 7 hunger 3" in (await discord.click(rolled, "Again")).text
        assert (
            "Bestial" in (await discord.slash("stats", "v5 [3..4]", until=lambda it: it.text)).text
        )

        await discord.slash("stats", "wod 3 willpower")
        await discord.slash("roll", "wod 3 willpower", gm=MOD, blind=True)
        assert "willpower 5/5" in await counters(discord, GM)
        assert "5 → **3/5**" in (await discord.slash("roll", "2x wod 3 willpower", True)).text
        shown = await discord.slash("track")
        assert "2x wod 3" in shown.text
        await discord.click(shown, "willpower −1", until=lambda it: it.messages[1:])
        assert "2 → **5/5**" in (await discord.slash("rest", "session")).text


async def test_everyone_is_asked_and_each_answers_once(serving):
    async with serving() as discord:
        for n in range(6):
            await discord.slash(
                "character set", f"P{n}", f"spot {100 * (n - 2)}", user=BOB + n, settle=0
            )
        asked = await discord.slash("ask", "spot vs 50")
        await asyncio.gather(*(discord.click(asked, "Roll", user=BOB + n % 6) for n in range(12)))
        await discord.expect(lambda: "3 of 6 succeeded" in asked.text, "all six")
        assert (await discord.click(asked, "Roll", user=MOD)).ephemeral

        await discord.slash("log start")
        blind = await discord.slash("ask", "1d1+spot+4242", True)
        seen = [await discord.click(blind, each, user=BOB + 2) for each in ("Roll", "Results")]
        seen.append(await discord.slash("log show"))
        assert not any("4243" in each.text for each in seen)
        assert "4243" in (await discord.click(blind, "Results")).text


async def test_cards_stay_out_and_private_ones_unseen(serving):
    async with serving() as discord:
        await discord.slash("table import", "fates", ("f.txt", b"Sun\nMoon\nComet [[1d1+6]]"))
        await discord.slash("log start")
        await discord.slash("deck new", "fates")
        own, told = (await discord.slash("deck draw", 1, True, user=ANN)).messages
        (card,) = (each for each in ("Sun", "Moon", "Comet") if each in own.text)
        await discord.restart(signal.SIGKILL)
        draws = await asyncio.gather(*(discord.slash("deck draw", user=BOB + n) for n in range(3)))
        assert sum(each.ephemeral for each in draws) == 1
        assert "Comet 7" in own.text + "".join(each.text for each in draws)
        seen = [told, *draws, await discord.slash("deck show"), await discord.slash("log show")]
        assert (own.ephemeral, [each.text for each in seen if card in each.text]) == (True, [])
        assert card in (await discord.slash("deck show", user=ANN)).messages[1].text
        assert (await discord.slash("deck shuffle", user=ANN)).ephemeral
        assert "3 of 3" in (await discord.slash("deck shuffle")).text


async def test_the_record_has_public_rolls_as_text_while_it_is_on(serving):
    async with serving(settle=0) as discord:
        await discord.slash("character set", "=Mira()", "hp 9/9")
        await discord.slash("roll", "1d6 # before")
        assert not (await discord.slash("log start")).ephemeral
        await discord.restart()
        await discord.slash("roll", "0-1d1 # =cmd() [a](http://b.c) <i>")
        await discord.click(await discord.slash("roll", "1d6 # whispered", True), "Reveal")
        await discord.slash("roll", "1d6 # witnessed", gm=MOD)
        await discord.slash("roll", "1d6 # elsewhere", channel=77)
        await discord.slash("track", "hp -2")
        await discord.slash("log stop")
        await discord.slash("roll", "1d6 # after")
        files = (await discord.slash("log export")).files
        _, *rows = csv.reader(io.StringIO(files["record.csv"].decode("utf-8-sig")))
        assert [row[3].split()[-2] for row in rows] == ["the", "·", "7/9", "the"]
        assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row)
        assert r"=cmd() \[a\](http://b.c) \<i\>" in files["record.md"].decode()

        question = await discord.slash("log stop", True)
        assert "moderators" in (await discord.click(question, "Erase")).text
        await discord.click(await discord.slash("log stop", True, user=MOD), "Erase")
        assert "no record" in (await discord.slash("log show")).text
