import asyncio
from functools import partial

import pytest

from bot.work import calculator as module
from bot.work.calculator import Calculator
from bot.work.jobs import Job, odds_job
from core.callers import Caller
from core.errors import BusyError
from core.parser import parse
from tests.support import work

ANN, BOB = Caller(1, 10), Caller(2, 10)
HEAVY, LIGHT, INSTANT = 1.0, 0.01, 0.0


def waiting_for(path, expected=HEAVY):
    return Job(partial(work.after_file, str(path)), expected)


async def start(calculator, job, caller):
    task = asyncio.create_task(calculator.answer(job, caller))
    await asyncio.sleep(0)
    return task


async def test_light_work_passes_heavy_work(calculator, tmp_path):
    heavy = await start(calculator, waiting_for(tmp_path / "go"), ANN)
    assert (await calculator.answer(waiting_for(tmp_path, LIGHT), ANN))[0] == "exact"
    assert not heavy.done()
    (tmp_path / "go").touch()
    assert (await heavy)[0] == "exact"


async def test_a_user_has_one_heavy_job_at_a_time(calculator, tmp_path):
    first = await start(calculator, waiting_for(tmp_path / "go"), ANN)
    with pytest.raises(BusyError, match="Try again in a moment"):
        await calculator.answer(waiting_for(tmp_path), ANN)
    (tmp_path / "go").touch()
    await first
    assert (await calculator.answer(waiting_for(tmp_path), ANN))[0] == "exact"


async def test_equal_questions_share_one_computation(calculator, tmp_path):
    both = [await start(calculator, waiting_for(tmp_path / "go"), who) for who in (ANN, BOB)]
    (tmp_path / "go").touch()
    first, second = await asyncio.gather(*both)
    assert first == second == await calculator.answer(waiting_for(tmp_path / "go"), BOB)


async def test_an_overrun_ends_in_an_estimate_that_is_not_kept(tmp_path):
    calculator = Calculator(deadline=0.05)
    first = await calculator.answer(waiting_for(tmp_path / "never"), ANN)
    second = await calculator.answer(waiting_for(tmp_path / "never"), ANN)
    await calculator.close()
    assert first[0] == second[0] == "estimate"
    assert first != second


async def test_a_dead_worker_ends_in_an_estimate(calculator):
    job = Job(partial(work.die_unless_estimating), HEAVY)
    assert await calculator.answer(job, ANN) == "estimate"


async def test_the_cache_is_bounded_in_bytes(monkeypatch, tmp_path):
    monkeypatch.setattr(module, "CACHE_BYTES", 4000)
    calculator = Calculator()
    jobs = [waiting_for(f"{tmp_path}{'/.' * n}", INSTANT) for n in range(30)]
    answers = [await calculator.answer(job, ANN) for job in jobs]
    assert await calculator.answer(jobs[-1], ANN) == answers[-1]
    assert await calculator.answer(jobs[0], ANN) != answers[0]


def test_the_key_is_as_tight_as_the_tree():
    def key(text):
        return repr(odds_job(parse(text)).work)

    assert key("d6 + 0 # again") == key("3x 1d6")
    assert len({key(text) for text in ("12d6", "1d6", "1d6 vs 2", "1d6; 2", "1d{1,2,3}")}) == 5
