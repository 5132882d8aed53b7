"""What the table sees of attacks, saves and many rolls at once."""

from bot.features.roll.replies import roll_reply
from bot.kit.secrecy import written_down
from bot.kit.unstyled import cards_text
from core.parser import parse
from core.roller import roll_all
from tests.support.enumeration import showing


def reply_to(text, *faces):
    request = parse(text)
    reply = roll_reply(request, roll_all(request, showing(*faces)))
    written_down(reply)
    return reply


def test_only_damage_that_lands_is_added():
    text = cards_text(reply_to("3x d20+4 vs 16 hit 1d6[fire]+2", 3, 12, 5, 20, 1, 2).cards)
    assert "(1) [3] + 4 = 7 ❌ Miss\n" in text
    assert "(2) [12] + 4 = 16 ✅ Hit: [5] fire + 2 = 7" in text
    assert "Critical: [1, 2] fire + 2 = 5" in text
    assert "12 damage · 2 of 3 hit\n12 fire" in text


def test_a_save_shows_its_damage_once():
    text = cards_text(reply_to("2x d20 vs 15 save 2d6", 15, 3, 4, 2).cards)
    assert text.count("[3, 4] = 7, half 3") == 1
    assert "(1) [15] = 15 ✅ Saves, takes 3\n(2) [2] = 2 ❌ Fails, takes 7" in text


def test_25_rolls_fit_a_message():
    (card,) = reply_to(";".join(["d20+1"] * 25)).cards
    assert len(card.body) == 25
    cards = reply_to(";".join(["2x d6"] * 25)).cards
    assert len(cards) <= 10
    assert cards_text(cards).count("2x 1d6") == 25
