"""The whole bot over real sockets, beside a bare discord.py bot in the same run. Linux only."""

import asyncio
import itertools
import time
from statistics import median, quantiles

from benchmarks.hosting import BARE_BOT, DICESTAT, hosted, server, user, verdict
from tests.standin import Discord

SERVERS = 64
# Many short pairs, because a shared machine changes speed from one second to the next.
ROUNDS = 21
SECONDS_A_ROUND = 2
SECONDS_OF_HEAVY_LOAD = 25
HEAVY_USERS = 8
CHARTS = 30
ROUNDS_OF_CHARTS = 3
# Each takes a number, so that no answer comes from the cache.
HEAVIEST = (
    "100d100kh50+{}",
    "1000d100+{}",
    "200d100kh100+{}",
    "10000d1000000kh5000+{}",
    "500d100+500d99+{}",
    "1d1000000*1d1000000+{}",
    "3000d6!kh1000+{}",
    "1d3000*1d3000+{}",
)


async def rolls_a_second(discord: Discord) -> float:
    began, done = time.perf_counter(), 0

    async def keep_rolling(number: int) -> None:
        nonlocal done
        while time.perf_counter() - began < SECONDS_A_ROUND:
            reply = await discord.slash("roll", "1d20+5", user=user(number), guild=server(number))
            done += bool(reply.embeds) and not reply.ephemeral

    await asyncio.gather(*map(keep_rolling, range(SERVERS)))
    return done / (time.perf_counter() - began)


async def charts_a_second(discord: Discord) -> float:
    began = time.perf_counter()
    replies = await asyncio.gather(
        *(
            discord.slash(
                "stats",
                f"3d12+{number} vs 30",
                user=user(number),
                guild=server(number),
                until=lambda reply: bool(reply.files),
            )
            for number in range(CHARTS)
        )
    )
    return sum(len(reply.files) for reply in replies) / (time.perf_counter() - began)


async def median_roll(discord: Discord, seconds: float) -> float:
    began, waits = time.perf_counter(), list[float]()
    while time.perf_counter() - began < seconds:
        reply = await discord.slash("roll", "1d20+5", user=user(len(waits) % 50))
        assert not reply.ephemeral, reply
        waits.append(reply.ack_seconds)
        await asyncio.sleep(0.01)
    return median(waits)


async def under_heavy_load(discord: Discord) -> tuple[float, float, list[float]]:
    """The median roll, the peak of memory, and how long each heavy answer took."""
    numbers, answers, peak = itertools.count(1), list[float](), 0.0
    rolling = asyncio.create_task(median_roll(discord, SECONDS_OF_HEAVY_LOAD))

    async def keep_asking(number: int) -> None:
        for dice in itertools.islice(itertools.cycle(HEAVIEST), number, None):
            if rolling.done():
                return
            reply = await discord.slash(
                "stats",
                dice.format(next(numbers)),
                user=user(1000 + number),
                guild=server(number),
                until=lambda reply: reply.ephemeral or "Median" in reply.text,
            )
            assert not reply.ephemeral, reply
            answers.append(reply.done_seconds)

    asking = asyncio.gather(*map(keep_asking, range(HEAVY_USERS)))
    while not asking.done():
        peak = max(peak, discord.rss_mb())
        await asyncio.sleep(0.05)
    await asking
    return await rolling, peak, answers


async def main() -> None:
    async with hosted(BARE_BOT) as bare, hosted(DICESTAT) as ours:
        await asyncio.sleep(3)
        floor, fresh = bare.rss_mb(), ours.rss_mb()
        idle_roll = await median_roll(ours, 5)
        busy_roll, peak, answers = await under_heavy_load(ours)
        await asyncio.sleep(5)
        rested = ours.rss_mb()
        rounds = [(await rolls_a_second(bare), await rolls_a_second(ours)) for _ in range(ROUNDS)]
        chart_rate = median([await charts_a_second(ours) for _ in range(ROUNDS_OF_CHARTS)])
        missed = len(ours.violations)

    bare_rate, our_rate = map(median, zip(*rounds, strict=True))
    low, share, high = quantiles(rate / beside for beside, rate in rounds)
    slowdown = busy_roll / idle_roll
    print(f"Rolls a second from {SERVERS} servers: {our_rate:.0f}, bare bot {bare_rate:.0f}")
    print(f"  {share:.0%} of its rate; target 70%: {verdict(share >= 0.7)}")
    print(f"  the middle half of the rounds: {low:.0%} to {high:.0%}")
    print(f"Charts a second: {chart_rate:.1f}, or one for {our_rate / chart_rate:.0f} rolls")
    print(f"Median roll: {idle_roll * 1000:.2f} ms idle, {busy_roll * 1000:.2f} ms under load")
    print(f"  {slowdown:.2f} times; target 3: {verdict(slowdown <= 3)}")
    print(f"  {missed} deadlines or limits missed; target 0: {verdict(not missed)}")
    slowest = max(answers)
    print(f"  slowest of {len(answers)} heavy answers {slowest:.1f} s: {verdict(slowest <= 20)}")
    print(f"Memory of the process tree, beside the bare bot's {floor:.0f} MB:")
    for name, size, target in (("fresh", fresh, 4), ("busiest", peak, 10), ("rested", rested, 4)):
        ratio = size / floor
        print(f"  {name} {size:.0f} MB, {ratio:.1f} times; target {target}:", end=" ")
        print(verdict(ratio <= target))


if __name__ == "__main__":
    asyncio.run(main())
