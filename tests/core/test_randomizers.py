from collections import Counter
from itertools import cycle, islice

import pytest

from core.randomizers import SystemRandomizer, draw


def supply(monkeypatch, data):
    source = cycle(data)
    monkeypatch.setattr(SystemRandomizer, "randbytes", lambda _, size: bytes(islice(source, size)))


@pytest.mark.parametrize("sides", [1, 2, 6, 20, 100, 129, 255, 256])
def test_even_bytes_give_even_faces(monkeypatch, sides):
    supply(monkeypatch, range(256))
    each = 3 * (256 // sides)
    drawn = draw(SystemRandomizer(), sides, each * sides)
    assert Counter(drawn) == dict.fromkeys(range(sides), each)


def test_words_from_the_uneven_top_are_discarded(monkeypatch):
    # 2**32 is 4,294,967,296, so the last whole thousand ends at 4,294,966,999.
    words = [4_294_967_000, 4_294_966_999, 2**32 - 1, 1_007, 8]
    supply(monkeypatch, b"".join(word.to_bytes(4, "little") for word in words))
    assert list(draw(SystemRandomizer(), 1000, 2)) == [999, 7]


def test_a_die_too_large_for_a_byte_is_drawn_from_words(monkeypatch):
    supply(monkeypatch, b"".join(word.to_bytes(4, "little") for word in [256, 257]))
    assert list(draw(SystemRandomizer(), 257, 2)) == [256, 0]


def test_a_draw_too_large_for_a_word_reaches_its_upper_half():
    # All 200 fall in the lower half once in 2**200 runs.
    assert 2**32 <= max(draw(SystemRandomizer(), 2**33, 200)) < 2**33
