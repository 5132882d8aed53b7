from contextlib import closing
from functools import partial

import pytest

from bot.features.tables.editing import ImportTable, _packed
from bot.features.tables.replies import TableDraft
from bot.kit.declaring import Upload
from bot.terminal.sitting import Sitting
from core.budget import Overrun, within
from tests.support.messages import fail_reads_after_a_write


def upload(data):
    async def read():
        return data

    return Upload("loot.txt", len(data), read)


def test_a_replaced_table_is_handed_back_if_reads_then_fail(tmp_path, monkeypatch):
    monkeypatch.setenv("DICESTAT_DB", str(tmp_path / "dicestat.db"))
    with closing(Sitting(remembers=True)) as sitting:
        sitting.run(ImportTable("loot", upload(b"Gold\nGems")).answer(sitting))
        fail_reads_after_a_write(monkeypatch)
        linking = ImportTable("loot", upload(b"Dust\n[[table:more]]"))
        reply = sitting.run(linking.answer(sitting)).reply
    assert reply.cards[0].title.startswith("Replaced")
    assert b"Gems" in reply.files[0].data


@pytest.mark.parametrize("data", [b"PK\x03\x04", b"Gold\n" * 20_000], ids=["workbook", "long"])
def test_a_file_that_cannot_be_stopped_is_not_begun_in_a_slice(data):
    with pytest.raises(Overrun):
        within(60, partial(_packed, TableDraft("loot", None, True), data))
