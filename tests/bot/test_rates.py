import pytest

from bot.work.rates import SERVER_BURST, USER_BURST, USER_PER_SECOND, Rates
from core.callers import Caller
from core.errors import BusyError


def admitted(rates, callers):
    count = 0
    for caller in callers:
        try:
            rates.admit(caller)
        except BusyError:
            continue
        count += 1
    return count


def test_a_flood_is_stopped_and_time_forgives_it():
    now = [0.0]
    rates, flood = Rates(lambda: now[0]), [Caller(1, 10)] * 1000
    assert admitted(rates, flood) == pytest.approx(USER_BURST, abs=1)
    assert admitted(rates, [Caller(2, 10)]) == 1
    now[0] += 2
    assert admitted(rates, flood) == pytest.approx(2 * USER_PER_SECOND, abs=1)


def test_one_server_cannot_use_up_another():
    rates = Rates(lambda: 0.0)
    crowd = [Caller(user, 10) for user in range(5000)]
    assert admitted(rates, crowd) == pytest.approx(SERVER_BURST, abs=1)
    assert admitted(rates, [Caller(1, 11)]) == 1


def test_large_work_counts_by_its_processor_time(monkeypatch):
    monkeypatch.setattr("time.thread_time", iter([5.0, 5.2]).__next__)
    rates = Rates(lambda: 0.0)
    with rates.metering(Caller(1)) as metered:
        assert metered(sum)([1, 2]) == 3
    assert admitted(rates, [Caller(1)] * 1000) == pytest.approx(USER_BURST - 200, abs=1)
