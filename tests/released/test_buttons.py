"""Buttons and forms that a released bot posted still do what they did.

`data` holds their ids as they were sent, and the database that the same run left behind.
"""

import pytest
import pytest_asyncio

from tests.released.interfaces import DATA, recorded
from tests.released.running import running_bot
from tests.standin import G2, MOD, OTHER, OWNER

pytestmark = pytest.mark.asyncio(loop_scope="module")

BUTTONS, FORMS = recorded("buttons"), recorded("forms")
PUBLIC, PRIVATE, IN_PLACE = "public", "private", "in place"
UPDATE_MESSAGE = (6, 7)
SCALED = ("40% (2/5)", "60% (3/5)")
TWO_D4_OR_D8 = ("2d4", "1d8", "(1/2)", "(3/8)", "(1/8)")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def discord(tmp_path_factory):
    async with running_bot(tmp_path_factory.mktemp("buttons"), DATA / "buttons.sqlite") as served:
        yield served


async def press(discord, name, **how):
    return await discord.click_old(**BUTTONS[name], **how)


def audience(reply):
    if reply.callback_type in UPDATE_MESSAGE:
        return IN_PLACE
    return PRIVATE if reply.ephemeral else PUBLIC


@pytest.mark.parametrize(
    ("name", "seen_by", "shows"),
    [
        ("Again", PUBLIC, ("2x 3d{7,7}+1", r"a\|b", "44", "1d1 vs 1")),
        ("Again, stored", PUBLIC, ("3d{7,7}", "the end", "21")),
        ("Again, private", PRIVATE, ("3d{7,7}", "21")),
        # 2d6 showed 5 and 6, 1d20+5 showed 11, and 3d6 showed 8.
        ("Odds", PRIVATE, ("(5/6)", "(13/18)", "(3/4)")),
        ("Odds, stored", PRIVATE, ("3d6", "(181/216)")),
        ("Reveal", PUBLIC, ("hidden", "768,036")),
        ("Show", PRIVATE, ("whispered", "320,588")),
        ("offer of /roll", PUBLIC, ("2d6rr1",)),
        ("offer of /roll, stored", PUBLIC, ("2d6rr1", "the end")),
        ("offer of /roll, private", PRIVATE, ("2d6rr1",)),
        ("offer of /stats", PUBLIC, ("2d6rr1", "8 5 20%")),
        ("offer of /stats, private", PRIVATE, ("2d6rr1", "8 5 20%")),
        ("offer of /compare", PUBLIC, ("2d6rr1", "1d12", "(7/12)")),
        # Two attacks at +7 against 16, with advantage and criticals from 19, at 20 hit points.
        ("offer of /attack", PUBLIC, ("(4/25)", "(19/100)", "16.48", "31.27%")),
        ("Exactly", PRIVATE, ("5    25%",)),
        ("At least", PRIVATE, ("3 93.75%",)),
        ("At most", PRIVATE, ("7 93.75%",)),
        ("At least, stored", PRIVATE, ("3 93.75%",)),
        ("At least, private", IN_PLACE, ("3 93.75%",)),
        ("Scale of /pick", PUBLIC, SCALED),
        ("Again of /table roll, private", PRIVATE, ("a1", "b2", "c3", "e5", "f6", "g7", "h8")),
        ("Reveal of /table roll", PUBLIC, ("a1\nd4 (**2**)\nh8\ne5\nb2\ng7\nf6\nc3",)),
        ("Last of /table show", PRIVATE, ("Room 31", "Room 40")),
    ],
)
async def test_a_button_answers(discord, name, seen_by, shows):
    reply = await press(discord, name)
    assert [text for text in shows if text not in reply.text] == [], reply.text
    assert audience(reply) == seen_by


async def test_a_secret_is_for_its_roller_and_their_witness(discord):
    announced = await press(discord, "offer of /roll, gm")
    assert "2d6" not in announced.text
    assert "2d6rr1" in (await discord.click(announced, "Show", user=MOD)).text
    assert "2d6rr1" not in (await discord.click(announced, "Show", user=OTHER)).text
    assert "320,588" in (await press(discord, "Show", user=MOD)).text
    assert "320,588" not in (await press(discord, "Show", user=OTHER)).text


@pytest.mark.parametrize("view", ["Exactly", "At least", "At most"])
async def test_a_view_of_a_comparison(discord, view):
    reply = await press(discord, f"{view} of /compare")
    assert all(text in reply.text for text in TWO_D4_OR_D8)
    assert [button["label"] for button in reply.buttons if button["style"] == 1] == [view]


async def test_csv(discord):
    assert b"\n3,0.125,0.9375,0.1875" in (await press(discord, "CSV")).files["odds.csv"]


async def test_a_draw_keeps_its_count_and_modifier(discord):
    reply = await press(discord, "Again of /table roll")
    assert ("1d2+5" in reply.text, reply.text.count("Fog"), audience(reply)) == (True, 3, PUBLIC)


async def test_the_second_page_of_a_list(discord):
    tables = await press(discord, "Next of /table list", guild=G2)
    assert ("t35" in tables.text, "t10" in tables.text, audience(tables)) == (True, False, IN_PLACE)
    rolls = await press(discord, "Next of /saved list", user=OTHER)
    assert ("1d35" in rolls.text, "1d10" in rolls.text, audience(rolls)) == (True, False, IN_PLACE)


async def test_an_offer_saves_a_roll_for_its_owner_or_for_the_server(discord):
    await press(discord, "offer of /saved set")
    await press(discord, "offer of /saved set, server", user=MOD)
    assert "2d6rr1" in (await discord.slash("roll", "axe")).text
    assert "2d6rr1" not in (await discord.slash("roll", "axe", user=OTHER)).text
    assert "3d6rr1" in (await discord.slash("roll", "trap", user=OTHER)).text


async def test_cancel_and_delete(discord):
    assert audience(await press(discord, "Cancel")) == IN_PLACE
    assert "doomed" in (await discord.slash("table list")).text
    assert audience(await press(discord, "Delete")) == IN_PLACE
    assert "doomed" not in (await discord.slash("table list")).text


async def test_forgetting_is_only_for_the_one_who_asked(discord):
    await press(discord, "Delete everything", user=OTHER)
    assert "dagger" in (await discord.slash("saved list", user=OWNER)).text
    assert "1d10" in (await discord.slash("saved list", user=OTHER)).text
    await press(discord, "Delete everything", user=OWNER)
    assert "dagger" not in (await discord.slash("saved list", user=OWNER)).text


@pytest.mark.parametrize(
    ("name", "table"), [("Scale of a table", "rescaled"), ("Scale of a table, stored", "imported")]
)
async def test_scaling_saves_the_table(discord, name, table):
    await press(discord, name)
    shown = await discord.slash("table show", table)
    assert all(chance in shown.text for chance in SCALED)


@pytest.mark.parametrize(
    ("name", "table", "text"),
    [
        ("Edit the text", "reopened", "a: 60%\nb: 90%"),
        ("Edit the text, stored", "imported", f"{'a' * 50}: 60%\n{'b' * 50}: 90%"),
    ],
)
async def test_a_refused_table_reopens_in_a_form(discord, name, table, text):
    form = await press(discord, name)
    assert form.modal["components"][0]["component"]["value"] == text
    await discord.submit(form, "Sun\nMoon")
    assert "Moon" in (await discord.slash("table show", table)).text


@pytest.mark.parametrize(
    ("name", "table"), [("/table create", "made"), ("/table create, stored", "made at length")]
)
async def test_an_open_form_makes_its_table_on_its_dice(discord, name, table):
    await discord.submit_old(FORMS[name], "2-4 Crypt\n5-8 Hall")
    shown = await discord.slash("table show", table)
    assert ("2d4" in shown.text, "(3/8)" in shown.text) == (True, True)


async def test_an_open_form_replaces_its_table(discord):
    await discord.submit_old(FORMS["/table edit"], "Sun\nMoon")
    assert "Moon" in (await discord.slash("table show", "edited")).text
