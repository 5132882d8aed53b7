"""The whole bot over real sockets, beside a bare discord.py bot in the same run. Linux only."""

import asyncio
import itertools
import time
from statistics import median, quantiles
from typing import NamedTuple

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


class Round(NamedTuple):
    rolls_a_second: float
    seconds_a_roll: float  # of the bot's processor time, which a busy machine changes less


async def one_round(discord: Discord) -> Round:
    used, began, done = discord.cpu_seconds(), time.perf_counter(), 0

    async def keep_rolling(number: int) -> None:
        nonlocal done
        while time.perf_counter() - began < SECONDS_A_ROUND:
            reply = await discord.slash("roll", "1d20+5", user=user(number), guild=server(number))
            done += bool(reply.embeds) and not reply.ephemeral

    await asyncio.gather(*map(keep_rolling, range(SERVERS)))
    return Round(done / (time.perf_counter() - began), (discord.cpu_seconds() - used) / done)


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


def report_rolls(rounds: list[tuple[Round, Round]]) -> float:
    """Each pair has the bare bot's round first. Returns our rolls a second."""
    bare, ours = (
        Round(*map(median, zip(*each, strict=True))) for each in zip(*rounds, strict=True)
    )
    low, share, high = quantiles(own.rolls_a_second / other.rolls_a_second for other, own in rounds)
    by_time = median(other.seconds_a_roll / own.seconds_a_roll for other, own in rounds)
    rates = f"{ours.rolls_a_second:.0f}, bare bot {bare.rolls_a_second:.0f}"
    times = f"{ours.seconds_a_roll * 1000:.2f} ms, bare bot {bare.seconds_a_roll * 1000:.2f} ms"
    print(f"Rolls a second from {SERVERS} servers: {rates}")
    print(f"  {share:.0%} of its rate; the middle half of the rounds: {low:.0%} to {high:.0%}")
    print(f"  processor time a roll: {times}")
    print(f"  {by_time:.0%} of its rate by that; target 65%: {verdict(by_time >= 0.65)}")
    return ours.rolls_a_second


async def main() -> None:
    async with hosted(BARE_BOT) as bare, hosted(DICESTAT) as ours:
        await asyncio.sleep(3)
        floor, fresh = bare.rss_mb(), ours.rss_mb()
        idle_roll = await median_roll(ours, 5)
        busy_roll, peak, answers = await under_heavy_load(ours)
        await asyncio.sleep(5)
        rested = ours.rss_mb()
        rounds = [(await one_round(bare), await one_round(ours)) for _ in range(ROUNDS)]
        chart_rate = median([await charts_a_second(ours) for _ in range(ROUNDS_OF_CHARTS)])
        missed = len(ours.violations)

    our_rate = report_rolls(rounds)
    slowdown = busy_roll / idle_roll
    print(f"Charts a second: {chart_rate:.1f}, or one for {our_rate / chart_rate:.0f} rolls")
    print(f"Median roll: {idle_roll * 1000:.2f} ms idle, {busy_roll * 1000:.2f} ms under load")
    print(f"  {slowdown:.2f} times; target 3: {verdict(slowdown <= 3)}")
    print(f"  {missed} deadlines or limits missed; target 0: {verdict(not missed)}")
    slowest = max(answers)
    print(f"  slowest of {len(answers)} heavy answers {slowest:.1f} s: {verdict(slowest <= 20)}")
    print(f"Memory of the process tree, beside the bare bot's {floor:.0f} MB:")
    for name, size, target in (("fresh", fresh, 1.3), ("busiest", peak, 10), ("rested", rested, 4)):
        ratio = size / floor
        print(f"  {name} {size:.0f} MB, {ratio:.2f} times; target {target}:", end=" ")
        print(verdict(ratio <= target))


if __name__ == "__main__":
    asyncio.run(main())
