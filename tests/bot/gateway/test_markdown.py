import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.gateway.embeds import Abilities, message
from bot.gateway.escaping import render, render_within
from bot.kit.cards import Card, Grid, Reply, bold, code, figure, large, length, line, struck


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("2*3*4", r"2\*3\*4"),
        ("__a__ ~~b~~ ||c|| `d` \\", r"\_\_a\_\_ \~\~b\~\~ \|\|c\|\| \`d\` \\"),
        ("[a](b) **x** [c](d)", r"\[a\](b) \*\*x\*\* \[c\](d)"),
        ("# big", r"\# big"),
        ("  # big", r"  \# big"),
        ("-# small", r"\-# small"),
        ("> quote", r"\> quote"),
        ("- item", r"\- item"),
        ("1. item", r"1\. item"),
        ("a\n# b", "a # b"),
        ("<#1> <t:1> </roll:1>", r"\<#1> \<t:1> \</roll:1>"),
        ("<@1> @everyone", "\\<@\u200b1> @\u200beveryone"),
        ("https://example.com :smile:", r"https\://example.com \:smile:"),
        ("\u202eevil\x1b", "\ufffdevil\ufffd"),
        ("2d6ro<=2 [NO] (3 size-12 dice) -5", "2d6ro<=2 [NO] (3 size-12 dice) -5"),
    ],
)
def test_text_stays_text(typed, sent):
    assert render([line(typed)]) == sent


def test_a_link_cannot_form_across_spans():
    assert render([line("[a]", "(b)")]) == r"\[a\](b)"


def test_code_cannot_be_closed_from_inside():
    assert render([line(code("a`b")), Grid(("```",))]) == "`aˋb`\n```\nˋˋˋ\n```"


def test_styles():
    assert render([line(bold("*"), " ", struck("1")), large("7")]) == "**\\*** ~~1~~\n# 7"


def test_a_cut_spares_the_total_and_leaves_nothing_open():
    text = render_within([line(*[struck("12"), ", "] * 500), large("77")], 100)
    assert text.endswith("…\n# 77")
    assert text.count("~~") % 2 == 0
    assert 90 < len(text) <= 100


SPANS = st.text("a*💥\n`", max_size=30).flatmap(lambda t: st.sampled_from([t, bold(t), code(t)]))
BLOCKS = st.one_of(
    st.lists(SPANS, max_size=5).map(lambda spans: line(*spans)),
    st.lists(st.text("a💥", max_size=9), max_size=5).map(lambda rows: Grid(tuple(rows))),
)


@given(st.lists(BLOCKS, max_size=8), st.integers(8, 200))
def test_nothing_passes_its_limit(blocks, limit):
    assert length(render_within(blocks, limit)) <= limit


def test_two_styled_spans_stay_apart():
    assert render([line(bold("2"), bold("4"))]) == "**2**\u200b**4**"


@pytest.mark.parametrize("embeds", [True, False])
@pytest.mark.parametrize(
    "invite", ["discord.gg/x", "Discord.GG/x", "discord.com/invite/x", "DISCORDAPP.com/invite/x"]
)
def test_an_invite_stays_text_in_every_part_of_a_message(invite, embeds):
    body = (line(invite, " ", bold(invite), " ", code(invite)), Grid((invite,)))
    split = line(invite[:8], invite[8:])
    card = Card(invite, (*body, split), (figure(invite, invite),), invite, author=invite)
    sent = message(Reply((card,)), Abilities(embeds))
    text = f"{sent['content']} {[each.to_dict() for each in sent['embeds']]}"
    assert invite not in text
    assert text.replace("\u200b", "").replace(r"\u200b", "").count(invite) == 10
