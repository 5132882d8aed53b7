import asyncio
import threading

from bot.work.side_thread import SideThread
from core.errors import BusyError


async def test_the_loop_goes_on_and_one_user_cannot_take_the_whole_queue():
    side, go = SideThread(), threading.Event()
    tasks = [asyncio.create_task(side.run(lambda: go.wait(30), user)) for user in [1] * 9 + [2]]
    await asyncio.sleep(0)
    go.set()
    *first, ninth, other = await asyncio.gather(*tasks, return_exceptions=True)
    assert (first, type(ninth), other) == ([True] * 8, BusyError, True)
    assert await side.run(go.is_set, 1)
    side.close()
