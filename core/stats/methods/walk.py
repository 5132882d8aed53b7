"""Any window of any mixture of dice, by walking along the values in order.

At each value the walk decides how many of each kind of die show it. All that it must remember is
how many dice are left and what is left of the window, and for each such state the distribution of
the total so far. (The idea is from Liu's paper on Icepool, AIIDE 2022.)

The dice that chains add are unlimited in number, but how many show one value has a negative
binomial distribution, and each of them acts on the other values as one more chain. All counts
that would fill the window are one case, which is why `4d6!kh3` comes out exact.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from math import comb, prod
from typing import NamedTuple, TypeAlias

from core.dice.expression import End
from core.stats import plans, prices
from core.stats.convolution import multisets
from core.stats.distribution import NOTHING, ZERO, Distribution
from core.stats.plans import Plan, Shape
from core.stats.prices import Deadline, Price
from core.stats.simplify import Window

# How many dice there are of each kind.
Census: TypeAlias = tuple[int, ...]
State: TypeAlias = tuple[Census, Window]


class Kind(NamedTuple):
    """If `chained`, a census counts chains, and `die` is the part of a die that prolongs one."""

    die: Distribution
    chained: bool = False


class _Step(NamedTuple):
    value: int
    kind: int
    chained: bool
    ways: int  # for a die to show the value
    other_ways: int  # for it to show a later value or, in a chain, to do anything else
    is_last: bool


def walk(
    kinds: Sequence[Kind],
    starts: Mapping[State, Fraction],
    worth: Callable[[int], Distribution],
    tolerance: float,
    deadline: Deadline,
) -> Distribution:
    """The total worth of the dice in the window. All the windows count from the same end."""
    end = next(iter(starts))[1].end
    tolerance /= max(sum(len(kind.die) for kind in kinds if kind.chained), 1)
    states: dict[State | None, Distribution] = {}
    steps = _steps(kinds, end)
    _arrive(states, _departures(kinds, steps, starts, deadline), deadline)
    for step in steps:
        moving = [state for state in states if state and state[0][step.kind]]
        branches = cache(partial(_branches, step, tolerance))
        worth_of_several = cache(partial(_several, worth, step.value))
        arrivals: _Arrivals = defaultdict(list)
        for state in moving:
            deadline.check()
            (census, window), so_far = state, states.pop(state)
            for showing, left, chance in branches(census[step.kind], window.depth):
                kept, rest = window.after(showing)
                remaining = (*census[: step.kind], left, *census[step.kind + 1 :])
                arrivals[_state(remaining, rest)].append((chance, so_far, worth_of_several(kept)))
        _arrive(states, arrivals, deadline)
    finished = states[None]
    return replace(finished, truncated=finished.cut > 0).shortened()


# By state, with `None` for a finished roll: a chance, the total so far, and what is added to it.
_Arrivals: TypeAlias = dict[State | None, list[tuple[Fraction, Distribution, Distribution]]]


def _state(census: Census, window: Window) -> State | None:
    return (census, window) if any(census) and window.take != 0 else None


def _several(worth: Callable[[int], Distribution], value: int, dice: int) -> Distribution:
    return worth(value).repeat(dice) if dice else ZERO


def _departures(
    kinds: Sequence[Kind],
    steps: Sequence[_Step],
    starts: Mapping[State, Fraction],
    deadline: Deadline,
) -> _Arrivals:
    """The steps take each die to be whole, so what was cut from the dice is taken off here."""
    uncut = {
        place: Fraction(sum(die.ways), die.outcomes)
        for place, (die, chained) in enumerate(kinds)
        if die.truncated and not chained
    }
    zero = Distribution(ZERO.totals, ZERO.ways, 1, truncated=bool(uncut))
    arrivals: _Arrivals = defaultdict(list)
    certain = [step.kind for step in steps if len(kinds[step.kind].die) == 1 and not step.chained]
    for (census, window), chance in starts.items():
        deadline.check()
        whole = prod((share ** census[place] for place, share in uncut.items()), start=chance)
        state = _state(_within_reach(census, certain, window), window)
        arrivals[state].append((whole, zero, ZERO))
    return arrivals


def _within_reach(census: Census, certain: Sequence[int], window: Window) -> Census:
    """Without the dice of known value that others of known value keep out of the window."""
    room = window.depth
    if room is None:
        return census
    counts = list(census)
    for kind in certain:
        counts[kind] = min(counts[kind], room)
        room -= counts[kind]
    return tuple(counts)


def _arrive(
    states: dict[State | None, Distribution], arrivals: _Arrivals, deadline: Deadline
) -> None:
    memory = 0.0
    while arrivals:
        state, routes = arrivals.popitem()
        cases: list[tuple[Fraction | int, Distribution]] = [(1, states.get(state, NOTHING))]
        for chance, so_far, added in routes:
            deadline.check(2 * memory)
            cases.append((chance, so_far + added))
        states[state] = arrived = Distribution.mix(cases).reduced()
        memory += 700 + 2 * prices.stored(len(arrived), arrived.outcomes.bit_length())


def _steps(kinds: Sequence[Kind], end: End) -> list[_Step]:
    order = -1 if end is End.HIGHEST else 1
    steps = []
    for place, (die, chained) in enumerate(kinds):
        later = sum(die.ways)
        for value, ways in list(die)[::order]:
            others = die.outcomes - later if chained else later - ways
            later -= ways
            steps.append(_Step(value, place, chained, ways, others, is_last=not later))
    return sorted(steps, key=lambda step: step.value * order)


def _branches(
    step: _Step, tolerance: float, number: int, enough: int | None
) -> list[tuple[int, int, Fraction]]:
    """How many dice show the value, how many dice or chains that leaves, and the chance of it."""
    if not step.chained and step.is_last:
        return [(number, 0, Fraction(1))]
    share = Fraction(step.ways, step.ways + step.other_ways)
    chances = chain_counts(number, share) if step.chained else dice_counts(number, share)
    branches = []
    unassigned = Fraction(1)
    for showing, chance in enumerate(chances):
        if showing == enough:
            branches.append((showing, 0, unassigned))
            break
        left = number + showing if step.chained else number - showing
        branches.append((showing, 0 if step.is_last else left, chance))
        unassigned -= chance
        if step.chained and enough is None and unassigned < tolerance:
            break
    return branches


def dice_counts(dice: int, share: Fraction) -> Iterator[Fraction]:
    """The chances that 0, 1, 2… of the dice do something that has the chance `share`."""
    ways, outcomes = share.as_integer_ratio()
    for count in range(dice + 1):
        arrangements = comb(dice, count) * ways**count * (outcomes - ways) ** (dice - count)
        yield Fraction(arrangements, outcomes**dice)


def chain_counts(chains: int, share: Fraction) -> Iterator[Fraction]:
    """The chances of 0, 1, 2… links in all, if each chain goes on with the chance `share`."""
    chance = (1 - share) ** chains
    links = 0
    while chance:
        yield chance
        links += 1
        chance *= share * Fraction(chains + links - 1, links)


def plan_walk(members: Sequence[tuple[Plan, int]], window: Window) -> Plan:
    inputs, census = zip(*members, strict=True)
    shapes = [plan.shape for plan in inputs]
    kept, depth = window.take or 1, window.depth or 1
    reach, span = max(shape.reach for shape in shapes), max(shape.span for shape in shapes)
    values = sum(shape.size for shape in shapes)
    bits = sum(shape.bits * count for shape, count in zip(shapes, census, strict=True))
    truncated = any(shape.truncated for shape in shapes)
    size = multisets(values, kept)
    shape = Shape.within(reach * kept, span * kept, 1, size, bits, truncated)
    states = min(prod(count + 1 for count in census), multisets(len(census) + 1, depth - 1))
    branches = min(max(census), depth) / 2 + 1.5
    price = walk_price(values, states, branches, shape, kept / depth)

    def run(deadline: Deadline) -> Distribution:
        kinds = [Kind(plan.run(deadline)) for plan in inputs]
        return walk(kinds, {(census, window): Fraction(1)}, Distribution.constant, 0, deadline)

    # How many states a walk will meet is only bounded, and it watches its own deadline.
    plan = plans.after(inputs, run, shape, price)
    return plan._replace(doubtful_seconds=plan.doubtful_seconds + price.seconds)


def walk_price(steps: float, states: float, branches: float, result: Shape, filled: float) -> Price:
    """`filled` is the share of the states in which any dice have been kept."""
    size = result.size * filled / 5 + 1
    entry = 3e-7 + prices.multiplying(result.bits, result.bits / 2)
    move = 1.2e-5 + size * entry
    seconds = steps * (states * branches * move + 4e-5 + result.size * entry)
    return Price(seconds, result.size * 200 + 3 * result.memory)
