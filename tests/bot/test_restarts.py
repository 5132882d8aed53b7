from bot.serve import Restarts


def test_each_failure_doubles_the_wait_until_a_run_ends_well(tmp_path):
    restarts = Restarts(tmp_path / "count")
    assert [restarts.begin() for _ in range(4)] == [0, 5, 10, 20]
    restarts.reset()
    assert restarts.begin() == 0


def test_a_day_of_crashes_stays_far_below_the_limit_on_connections(tmp_path):
    for restarts in (Restarts(tmp_path / "count"), Restarts(tmp_path / "no folder" / "count")):
        assert sum(restarts.begin() for _ in range(300)) > 24 * 3600
