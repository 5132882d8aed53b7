"""Hands, called directly, because marking often finishes first on the same dice."""

import pytest

from core.stats import Method, analyze
from core.stats.methods.joint import by_hands
from core.stats.methods.one_die import Roll
from tests.support.parsing import expression
from tests.support.reference import pool_chances


@pytest.mark.parametrize(
    "text",
    [
        *["2d4!>=3kh3", "2d4!>=3kl2", "1d8!>=7kh3", "3d6!dl1dl1", "3d6!dh1kh2kl1", "2d6!kh3dl1"],
        *["3d6!kh4dl2", "2d6!dl1kh1", "1d6! !!1kl1", "1d6!xo1kh2", "2d6!ro1kh2"],
        *[
            "2d3xoxo1kh2",
            "2d6!pkl2",
            "3d3kh2xo1kl2",
            "2d4ro1!mi2kh2",
            "3d3kh2ro<=2kh1",
            "3d3kh2mi2kh1",
            "1d6! !!kh1",
            "2d6!dl1ro1kh1",
        ],
    ],
)
def test_hands_match_the_reference(text):
    pool = expression(text)
    found = by_hands(Roll.of(pool, 1e-9), pool.count, pool.modifiers)
    expected = pool_chances(pool, negligible=1e-7)
    forgotten = 1 - sum(expected.values())
    assert forgotten < 1e-3
    assert 0 <= found.cut / found.outcomes < 1e-8
    for total in {*found.totals, *expected}:
        assert abs(found.ways_of(total) / found.outcomes - expected[total]) < forgotten + 1e-8


@pytest.mark.parametrize(
    "text", ["4d6!kh3", "2d6!>=5kh2", "3d4!kl2", "3d4!ro1kh2", "3d4!dh1kh2", "3d4kh2!kh2"]
)
def test_a_keep_makes_an_endless_explosion_exact(text):
    statistics, expected = analyze(expression(text)), pool_chances(expression(text), 1e-11)
    assert statistics.method is Method.EXACT
    assert sum(statistics.distribution.ways) == statistics.distribution.outcomes
    for total, chance in expected.items():
        assert statistics.chance_of(total) == pytest.approx(chance, abs=1e-6)
