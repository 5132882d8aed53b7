import ssl
from unittest.mock import AsyncMock, Mock

import aiohttp
import pytest

from bot.serve import ConnectError, Restarts, _connect, rationed_wait

DAY = 24 * 3600


def test_each_failure_doubles_the_wait_until_a_run_ends_well(tmp_path):
    restarts = Restarts(tmp_path / "count")
    assert [restarts.begin() for _ in range(4)] == [0, 5, 10, 20]
    restarts.reset()
    assert restarts.begin() == 0


def test_a_day_of_crashes_stays_far_below_the_limit_on_connections(tmp_path):
    for restarts in (Restarts(tmp_path / "count"), Restarts(tmp_path / "no folder" / "count")):
        assert sum(restarts.begin() for _ in range(300)) > 24 * 3600


@pytest.mark.parametrize("seconds_up", [10, 3700])
@pytest.mark.parametrize("shards", [1, 16, 64, 200])
def test_no_number_of_crashing_shards_spends_the_days_connections(shards, seconds_up):
    now, remaining = 0, 1000
    while (now := now + rationed_wait(shards, remaining, 1000, DAY - now)) < DAY - 1:
        remaining -= shards
        now = min(now + seconds_up, DAY)
    assert 100 <= remaining < 1000


@pytest.mark.parametrize(
    ("count", "remaining", "waits"), [(None, 1000, []), (None, 300, [100]), (50, 300, [500])]
)
async def test_a_start_waits_by_discords_own_count(tmp_path, monkeypatch, count, remaining, waits):
    monkeypatch.setattr("bot.serve.asyncio.sleep", sleep := AsyncMock())
    bot = AsyncMock(shard_count=count)
    limit = {"total": 1000, "remaining": remaining, "reset_after": 2_000_000}
    bot.http.get_bot_gateway.return_value = (10, "", limit)
    await _connect(bot, "token", Restarts(tmp_path / "count"))
    assert [call.args[0] for call in sleep.await_args_list] == waits
    bot.connect.assert_awaited_once()


async def test_an_untrusted_certificate_is_told_with_its_cure():
    bot = AsyncMock()
    cause = ssl.SSLCertVerificationError("unable to get local issuer certificate")
    bot.login.side_effect = aiohttp.ClientConnectorCertificateError(Mock(), cause)
    with pytest.raises(ConnectError, match=r"Install Certificates\.command"):
        await _connect(bot, "token", None)
