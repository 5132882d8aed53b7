import asyncio

import pytest

from bot.work.lane import Lane
from core.errors import BusyError


async def queue_up(lane, places, served):
    async def use(place):
        async with lane.turn(place):
            served.append(place)

    tasks = [asyncio.create_task(use(place)) for place in places]
    await asyncio.sleep(0)
    return tasks


async def test_places_take_turns():
    lane, served = Lane(["worker"], most_waiting=8), []
    async with lane.turn("a"):
        tasks = await queue_up(lane, "aaabbc", served)
    await asyncio.gather(*tasks)
    assert "".join(served) == "abcaba"


async def test_the_queue_is_bounded_and_one_place_gets_half_of_it():
    lane, served = Lane(["worker"], most_waiting=4), []
    async with lane.turn("a"):
        tasks = await queue_up(lane, "aaabcd", served)
    results = await asyncio.gather(*tasks, return_exceptions=True)
    assert [isinstance(result, BusyError) for result in results] == [0, 0, 1, 0, 0, 1]


@pytest.mark.parametrize("already_served", [False, True])
async def test_one_who_gives_up_loses_no_worker(already_served):
    lane, served = Lane(["worker"], most_waiting=4), []
    async with lane.turn("a"):
        quitter, stayer = await queue_up(lane, "bc", served)
        if not already_served:
            quitter.cancel()
            await asyncio.sleep(0)
    quitter.cancel()
    await asyncio.wait_for(stayer, 30)
    assert served == ["c"]
    assert lane.waiting_for_each_worker == 0
