from contextlib import closing

import pytest

from core.callers import Caller, server_place
from core.errors import ExpiredError, LimitError
from core.play.formulas import Entry, Formula
from core.store import Database, button_subjects, retention, saved_rolls, secrets, settings, tables
from tests.support.stored import WITNESS, callers, rows, store_everything

DAY = 24 * 3600
ANN, BOB = 111_222_333, 444_555_666


@pytest.fixture
def database(tmp_path):
    with closing(Database.open(tmp_path / "dicestat.db")) as opened:
        for caller in callers(ANN, 10, 11, None) + callers(BOB, 10):
            opened.write(store_everything, caller)
        yield opened


def sweep(database, day, present, is_ours=lambda server: True):
    return database.write(retention.sweep_servers, is_ours, present, day * DAY)


def test_no_table_of_the_schema_is_overlooked(database):
    def having(connection, column):
        listed = "SELECT m.name FROM sqlite_master m, pragma_table_info(m.name) c WHERE c.name = ?"
        return {name for (name,) in connection.execute(listed, (column,))}

    stored = database.read(rows)
    assert set(stored) == database.read(having, "place") | database.read(having, "table_id")
    assert [name for name, table in stored.items() if not table] == ["departures"]


def test_a_forgotten_user_leaves_no_trace_on_disk(database, tmp_path):
    database.write(retention.forget_user, ANN)
    database.empty_log()
    left = database.read(rows)
    assert not any(ANN in row or f"user:{ANN}" in row for table in left.values() for row in table)
    assert all(f"words of {ANN}".encode() not in file.read_bytes() for file in tmp_path.iterdir())
    assert database.read(saved_rolls.usable, Caller(BOB, 10)) == {
        "sword": Entry("sword", Formula("1d20+7"))
    }
    assert len(database.read(tables.listing, Caller(1, 10))) == 2


def test_a_forgotten_witness_is_struck_from_the_secrets_of_others(database):
    database.write(retention.forget_user, WITNESS)
    assert database.read(secrets.look, Caller(BOB), f"{BOB}in10", 0).witness_id is None


def test_a_server_is_deleted_30_days_after_it_left(database):
    database.write(retention.note_departures, [server_place(10)], 0)
    assert sweep(database, 29.9, present={11}) == []
    assert sweep(database, 30, present={11}) == ["server:10"]
    left = database.read(rows)
    assert "server:10" not in repr(left)
    assert (len(left["tables"]), len(left["table_entries"])) == (2, 4)


def test_a_server_that_returns_keeps_its_data_and_its_grace_starts_anew(database):
    sweep(database, 0, present={11})
    sweep(database, 29, present={10, 11})
    assert sweep(database, 31, present={11}) == []
    assert sweep(database, 60, present={11}) == []
    assert sweep(database, 61, present={11}) == ["server:10"]


def test_a_server_without_the_bots_user_keeps_its_data_through_a_long_break(database):
    for day in (0, 100):
        database.write(retention.note_use, [server_place(10)], day * DAY)
    assert sweep(database, 464, present={11}) == []
    assert sweep(database, 465, present={11}) == ["server:10"]


def test_the_servers_of_other_shards_are_left_alone(database):
    for day in (0, 31):
        sweep(database, day, present=set(), is_ours=lambda server: server == 11)
    assert database.read(settings.platonic_places) == {"server:10"}


def test_what_buttons_need_expires(database):
    key, bob = f"{BOB}in10", Caller(BOB, 10)
    database.write(retention.expire, 29 * DAY)
    assert database.read(button_subjects.recall, key, 29 * DAY)
    assert database.read(secrets.look, bob, key, 29 * DAY)
    assert database.read(button_subjects.recall, key, 30 * DAY) is None
    with pytest.raises(ExpiredError):
        database.read(secrets.look, bob, key, 30 * DAY)
    database.write(retention.expire, 30 * DAY)
    assert database.read(rows)["keepsakes"] == database.read(rows)["secrets"] == []


def test_a_user_cannot_fill_the_disk_with_buttons(database, monkeypatch):
    monkeypatch.setattr(button_subjects, "MOST_KEPT", 2)
    monkeypatch.setattr(secrets, "MOST_KEPT", 2)
    database.write(store_everything, Caller(ANN, 12), now=1)
    for table in ("keepsakes", "secrets"):
        kept = {row[0] for row in database.read(rows)[table]}
        assert kept == {f"{ANN}inNone", f"{ANN}in12", f"{BOB}in10"}


def test_long_texts_push_out_only_long_ones(database):
    ann, long = Caller(ANN, 10), "x" * 400_000
    for n in range(7):
        database.write(button_subjects.keep, ann, {f"long {n}": long}, n)
        database.write(secrets.keep, ann, f"long {n}", secrets.Secret(ANN, None, "", long, 0))
    for table in ("keepsakes", "secrets"):
        kept = {row[0] for row in database.read(rows)[table]}
        assert kept >= {f"{ANN}in10", f"{ANN}in11", f"{ANN}inNone"}
        assert {key for key in kept if "long" in key} == {f"long {n}" for n in range(2, 7)}


def test_a_text_that_would_take_most_of_the_room_is_not_stored(database):
    before, huge = database.read(rows), "x" * 500_001
    with pytest.raises(LimitError, match="too large"):
        database.write(secrets.keep, Caller(ANN, 10), "k", secrets.Secret(ANN, None, "", huge, 0))
    with pytest.raises(LimitError, match="too large"):
        database.write(button_subjects.keep, Caller(ANN, 10), {"k": huge}, 0)
    assert database.read(rows) == before


def test_only_the_roller_reveals_and_only_once(database):
    key = f"{BOB}in10"
    assert not database.read(secrets.may_reveal, Caller(WITNESS, 10), key)
    assert database.read(secrets.may_reveal, Caller(BOB, 10), key)
    database.write(secrets.mark_revealed, key)
    assert not database.read(secrets.may_reveal, Caller(BOB, 10), key)


def test_a_player_has_room_for_200_saved_rolls(database):
    def save(connection, names):
        for name in names:
            saved_rolls.save(connection, Caller(BOB, 10), name, Formula("1"), shared=False)

    database.write(save, [f"spell{number}" for number in range(199)])
    database.write(save, ["SWORD"])
    with pytest.raises(LimitError, match="200"):
        database.write(save, ["another"])
