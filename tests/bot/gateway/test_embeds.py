import pytest

from bot.gateway.embeds import Abilities, message
from bot.kit.cards import Card, File, Reply, figure, large, line
from tests.standin import rules


@pytest.mark.parametrize("embeds", [True, False])
@pytest.mark.parametrize("letter", "a*💥")
@pytest.mark.parametrize(
    ("size", "fields", "count"), [(5000, 0, 1), (1500, 3, 2), (200, 27, 1), (40, 27, 11)]
)
def test_no_reply_breaks_a_limit(size, fields, count, letter, embeds):
    text = letter * size
    card = Card(text, (line(text), line(text)), (figure(text, text),) * fields, text)
    sent = message(Reply((card,) * count), Abilities(embeds))
    payload = {"content": sent["content"], "embeds": [each.to_dict() for each in sent["embeds"]]}
    assert list(rules.message(payload | {"flags": 0})) == []


def test_what_is_cut_is_attached_whole():
    sent = message(Reply((Card("title", (line("x" * 5000), large("12"))),)), Abilities())
    assert sent["embeds"][0].description.endswith("…\n# 12")
    assert sent["files"][0].fp.read().decode() == f"title\n{'x' * 5000}\n12\n"


def test_without_permission_to_embed_the_reply_is_text():
    card = Card("3d12", (line("reading"),), (figure("Average", "19.5"),), "Exact")
    sent = message(Reply((card,)), Abilities(embeds=False))
    assert sent["embeds"] == []
    assert sent["content"] == "**3d12**\nreading\n**Average:** 19.5\nExact"


def test_a_file_that_cannot_be_sent_is_mentioned():
    sent = message(Reply((Card("t"),), (File("dice.txt", b"12"),)), Abilities(file_bytes=1))
    assert sent["files"] == []
    assert "could not be attached" in sent["embeds"][0].description
