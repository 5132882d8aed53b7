import pytest

from bot.charts.kinds import View
from bot.cogs import COGS
from bot.kit import declaring
from bot.kit import payloads as buttons
from bot.kit.payloads import Audience, DrawOptions, Payload, TableDraft


@pytest.mark.parametrize(
    "payload",
    [
        buttons.RollOffer("1d20 # a | b", Audience(witness_id=12)),
        buttons.RollAgain("1d20", Audience(private=True)),
        buttons.ShowStanding([[1, 2], [-3]], "2x 1d6; -3"),
        buttons.ShowOdds("1d6 vs 3", View.AT_LEAST),
        buttons.SaveOffer("axe", "1d12 + 3", server=True),
        buttons.StatsOffer("1d4", private=False),
        buttons.DrawAgain(DrawOptions("wild magic", 2, True, -1), Audience()),
        buttons.ScaleTable(TableDraft("épées", None, False, "a: 60%\nb: 60%")),
        buttons.TablePage("wild magic", 3),
        buttons.Cancel(),
        buttons.EnterFight("key"),
        buttons.EnterFight("key", "Old Tom"),
    ],
    ids=lambda payload: payload.action,
)
def test_a_payload_reads_back(payload):
    assert Payload.read(payload.written()) == payload


def test_join_reads_with_or_without_a_space_at_its_end():
    joining = buttons.EnterFight("key")
    assert joining.written().subject == "key"
    assert Payload.read(buttons.Written("init join", "", "key ")) == joining


def test_loading_the_cogs_gives_every_payload_a_handler():
    assert COGS
    assert set(declaring._HANDLERS) == set(Payload.__subclasses__())
