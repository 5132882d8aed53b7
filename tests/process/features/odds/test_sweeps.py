import json
import re
from fractions import Fraction
from math import comb

import pytest

from bot.cli import main
from tests.standin import OTHER


def has_chart(reply):
    return "chart-1.png" in reply.files


async def test_a_sweep_has_a_chart_and_a_csv_that_anyone_can_fetch(serving):
    async with serving(settle=0) as discord:
        await discord.slash("saved set", "sword", "1d20+5")
        reply = await discord.slash("stats", "sword+[-1..1] vs 15", until=has_chart)
        assert re.search(r"-1 +50.0\n 0 +55.0\n 1 +60.0", reply.text)
        table = await discord.click(reply, "CSV", user=OTHER, until=lambda reply: reply.files)
        assert table.files["sweep.csv"].splitlines()[:2] == [
            b"value_1,chance,method",
            b"-1,0.5,exact",
        ]


async def test_the_largest_grid_fits_a_phone_and_one_message(serving):
    async with serving(settle=0) as discord:
        reply = await discord.slash("stats", "[1..40]d6 vs [61..70]", until=has_chart)
        assert list(reply.files) == ["chart-1.png"]
        rows = "\n".join(reply.embeds[0]["description"].split("```")[1::2]).splitlines()
        assert len(rows) > 80
        assert max(map(len, rows)) <= 30


@pytest.mark.parametrize("dice", ["5x 1d20+2 vs 15", "5x dnd +2 vs 15"])
def test_the_number_of_successes_is_binomial(capsys, dice):
    assert main(["stats", dice, "--json"]) == 0
    chances = list(map(Fraction, json.loads(capsys.readouterr().out)["successes"]))
    assert chances == [Fraction(comb(5, n) * 2**n * 3 ** (5 - n), 5**5) for n in range(6)]


def test_a_sweep_as_json(capsys):
    assert main(["stats", "sr [0..1]", "--json"]) == 0
    gap, one_die = json.loads(capsys.readouterr().out)["cells"]
    assert set(gap) == {"values", "error"}
    assert (one_die["values"], one_die["chance"]) == ([1], "1/3")
