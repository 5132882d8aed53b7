import asyncio
import os
from functools import partial

import pytest

from bot.charts.kinds import Label, Shares
from bot.work import scheduler as module
from bot.work.jobs import Job, are_simple, is_short, odds_job
from bot.work.scheduler import Scheduler
from core.parser import parse
from tests.support import work

ANN, BOB = 1, 2
SLOW, QUICK, INSTANT = 1.0, 0.04, 0.0
QUICK_WORKER, SLOW_WORKER = (min(19, os.nice(0) + more) for more in (5, 15))


@pytest.fixture
async def scheduler():
    scheduler = Scheduler()
    yield scheduler
    await scheduler.close()


def waiting_for(path, needs=SLOW):
    return Job(partial(work.after_file, str(path), needs), is_simple=True)


async def start(scheduler, user, job):
    task = asyncio.create_task(scheduler.calculate(user, job))
    await asyncio.sleep(0)
    return task


async def test_work_runs_in_the_first_place_where_it_fits(scheduler):
    async def place(seconds, small):
        return await scheduler.run(ANN, partial(work.needing, seconds), small=small)

    assert (await place(INSTANT, True))[0] == os.getpid()
    assert (await place(INSTANT, False))[1] == QUICK_WORKER
    assert (await place(QUICK, True))[1] == QUICK_WORKER
    assert (await place(SLOW, True))[1] == SLOW_WORKER


async def test_work_that_overruns_unannounced_is_moved_and_the_quick_worker_lives(scheduler):
    before = await scheduler.run(ANN, work.identity)
    moved = asyncio.create_task(scheduler.run(ANN, partial(work.busy_for, 0.6)))
    await asyncio.sleep(0)
    assert await scheduler.run(BOB, work.identity) == before
    assert await moved == SLOW_WORKER


async def test_quick_work_passes_a_backlog_of_slow_work(scheduler, tmp_path):
    slow = [await start(scheduler, ANN, waiting_for(tmp_path / "go")) for _ in range(3)]
    assert (await scheduler.calculate(BOB, waiting_for(tmp_path, QUICK)))[0] == "exact"
    assert not any(task.done() for task in slow)
    (tmp_path / "go").touch()
    first, *others = await asyncio.gather(*slow)
    assert first[0] == "exact"
    assert others == [first, first]


async def test_an_overrun_ends_in_an_estimate_that_is_not_kept(tmp_path):
    scheduler = Scheduler(deadline=0.05)
    first = await scheduler.calculate(ANN, waiting_for(tmp_path / "never"))
    second = await scheduler.calculate(ANN, waiting_for(tmp_path / "never"))
    await scheduler.close()
    assert first[0] == second[0] == "estimate"
    assert first != second


async def test_a_dead_worker_ends_in_an_estimate(scheduler):
    job = Job(partial(work.die_unless_estimating), is_simple=True)
    assert await scheduler.calculate(ANN, job) == "estimate"


async def test_the_cache_is_bounded_in_bytes(monkeypatch, tmp_path):
    monkeypatch.setattr(module, "ANSWER_BYTES", 4000)
    scheduler = Scheduler()
    jobs = [waiting_for(f"{tmp_path}{'/.' * n}", INSTANT) for n in range(30)]
    answers = [await scheduler.calculate(ANN, job) for job in jobs]
    assert await scheduler.calculate(ANN, jobs[-1]) == answers[-1]
    assert await scheduler.calculate(ANN, jobs[0]) != answers[0]


async def test_an_equal_chart_needs_no_painter(scheduler):
    def chart(name):
        return Shares(Label("Loot"), ((Label(name), 1),))

    picture = await scheduler.paint(ANN, chart("Gold"))
    await scheduler.wind_down()
    assert picture.startswith(b"\x89PNG")
    assert await scheduler.paint(BOB, chart("Gold")) == picture
    assert await scheduler.paint(BOB, chart("Iron")) is None


def test_the_key_is_as_tight_as_the_tree():
    def key(text):
        return repr(odds_job(parse(text).parts).work)

    assert key("d6 + 0 # again") == key("3x 1d6")
    assert len({key(text) for text in ("12d6", "1d6", "1d6 vs 2", "1d6; 2", "1d{1,2,3}")}) == 5


def test_what_is_known_to_be_small():
    saved = {"sword": "1d20+7", "saga": "1d6+" * 100 + "1"}
    assert is_short("sword+1d4", saved)
    assert not is_short("Saga", saved)
    assert are_simple(parse("4d6ro1kh3+2 vs 1d20").parts)
    assert not are_simple(parse("4d6ro1!kh3").parts)
    assert not are_simple(parse(saved["saga"]).parts)


async def test_a_file_that_overruns_holds_up_no_calculation(scheduler, tmp_path):
    def reading():
        return scheduler.read_file(ANN, partial(work.needing, SLOW))

    calculating = await start(scheduler, BOB, waiting_for(tmp_path / "go"))
    reader, niceness = await reading()
    assert (niceness, calculating.done()) == (SLOW_WORKER, False)
    (tmp_path / "go").touch()
    await calculating
    assert (await scheduler.run(BOB, partial(work.needing, SLOW)))[0] != reader
