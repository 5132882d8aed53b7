"""A pool as the chances of its hands, which can follow modifiers that act on the dice jointly.

A hand says how many dice there are of each kind. Each modifier turns a hand into several, and
tells no more about the dice than it must: an explosion only parts those that explode from those
that stand. Where values matter they are opened, and each becomes a kind that always shows it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, partial
from itertools import count as counting_up
from math import comb, lcm, log2, prod
from typing import TypeAlias, assert_never

from core.dice.expression import (
    Clamp,
    Comparison,
    Condition,
    Count,
    DieRule,
    Explode,
    Explosion,
    Limited,
    Pool,
    Reroll,
    Selection,
    Unique,
    adds_dice,
)
from core.dice.faces import Faces, runs_on
from core.stats.convolution import big, multisets, pack, unpack
from core.stats.distribution import Distribution
from core.stats.methods.one_die import Roll, added_faces, chain_length, values_on
from core.stats.methods.sets import (
    MOST_STEPS,
    SECONDS_A_STEP,
    Budget,
    Fold,
    Hand,
    Kind,
    Look,
    Source,
    folded,
    hand_of,
    looked_at,
    walk_steps,
)
from core.stats.plans import Plan, Shape
from core.stats.prices import Deadline, OverBudgetError

_Hands: TypeAlias = dict[Hand, Fraction]
_Cases: TypeAlias = Iterable[tuple[Hand, Fraction]]

_STEPS_A_HAND = 60
_BYTES_A_HAND = 1500
_BITS_A_STEP = 100  # of a product of packed polynomials
_MOST_COMPOUNDED = 20
_CERTAIN = Fraction(1)

_EVERY_DIE = Fold((), lambda seen, value, dice: (*seen, (value, dice)) if dice else seen)


def pool_source(pool: Pool, tolerance: float, deadline: Deadline) -> Source:
    """The dice that the pool keeps, uncounted. Each explosion may cut off `tolerance`."""
    fresh = Faces.on(pool.die)
    dealer = _Dealer(Roll(fresh, None, tolerance), Budget(deadline))
    hands = {hand_of([(Kind(fresh), pool.count)]): _CERTAIN}
    waiting: tuple[Selection, ...] = ()
    for modifier in pool.modifiers:
        if isinstance(modifier, Selection):
            waiting += (modifier,)
            continue
        if waiting or any(kind.distinct for hand in hands for kind, _ in hand):
            hands, waiting = dealer.opened(hands, waiting), ()
        hands = dealer.modified(hands, modifier)
    return Source(hands, waiting)


def pool_total(pool: Pool, tolerance: float, deadline: Deadline) -> Distribution:
    pool, look = _as_look(pool)
    if _is_lottery(pool):
        return _lottery(pool.count, Faces.on(pool.die), deadline)
    source = pool_source(pool, tolerance, deadline)
    if _is_plain_sum(pool):
        return _summed(source.hands, pool.counting, Budget(deadline))
    return looked_at(source, [look], deadline).alone()


def _is_lottery(pool: Pool) -> bool:
    is_numbered = isinstance(pool.die.faces, range)
    return pool.modifiers == (Unique(),) and is_numbered and not pool.counting


def _lottery(dice: int, fresh: Faces, deadline: Deadline) -> Distribution:
    """The sums of different faces are the coefficients of a Gaussian binomial."""
    outcomes = comb(fresh.size, dice)
    width, packed = outcomes.bit_length(), big(1)
    for drawn in range(min(dice, fresh.size - dice)):
        deadline.check(width * fresh.size * (drawn + 1))
        packed = (packed << width * (fresh.size - drawn)) - packed
        packed //= (big(1) << width * (drawn + 1)) - 1
    lowest = fresh.runs[0].low * dice + comb(dice, 2)
    return Distribution.spaced(lowest, 1, unpack(packed, width), outcomes)


def _is_plain_sum(pool: Pool) -> bool:
    """Whether all the dice of its hands are independent and count, with few gaps in the totals."""
    if pool.modifiers and isinstance(pool.modifiers[-1], Selection | Unique):
        return False
    runs = runs_on(pool.die)
    return bool(pool.counting) or max(-runs[0].low, runs[-1].high) <= 10 * pool.die.sides


def _summed(hands: Mapping[Hand, Fraction], counting: Count | None, budget: Budget) -> Distribution:
    """Each hand is a product of powers of its kinds, as packed polynomials."""
    kinds = {kind: kind.faces.scored(counting) for hand in hands for kind, _ in hand}
    wholes = [
        chance.denominator * prod(kind.faces.outcomes**dice for kind, dice in hand)
        for hand, chance in hands.items()
    ]
    outcomes = lcm(*wholes)
    lows = [sum(kinds[kind].runs[0].low * dice for kind, dice in hand) for hand in hands]
    high = max(sum(kinds[kind].runs[-1].high * dice for kind, dice in hand) for hand in hands)
    lowest, width = min(lows), outcomes.bit_length()
    bits = (high - lowest + 1) * width
    budget.spend(len(hands) * (_STEPS_A_HAND + bits / _BITS_A_STEP), bits + (high - lowest) * 100)
    packed = {kind: pack(Distribution.of(die).spread(1), width) for kind, die in kinds.items()}
    total = big(0)
    for (hand, chance), whole, low in zip(hands.items(), wholes, lows, strict=True):
        budget.spend(0)
        product = prod([packed[kind] ** dice for kind, dice in hand])
        total += product * (outcomes // whole * chance.numerator) << (low - lowest) * width
    ways = unpack(total, width)
    return Distribution.spaced(lowest, 1, ways, outcomes, sum(ways) < outcomes).shortened()


def _as_look(pool: Pool) -> tuple[Pool, Look]:
    if pool.counting:
        return pool, Look((), pool.counting)
    match pool.modifiers:
        case (*earlier, Limited(Explode(Explosion.COMPOUND, condition), limit)):
            # Nothing is left to tell one large die from several small ones.
            last = Limited(Explode(Explosion.ADD, condition), limit)
            pool = replace(pool, modifiers=(*earlier, last))
    return pool, Look()


def _showing(value: int) -> Kind:
    return Kind(Faces.showing(value))


def _size(hand: Hand) -> int:
    return sum(count for _, count in hand)


@dataclass(frozen=True, slots=True)
class _Dealer:
    roll: Roll
    budget: Budget

    def modified(self, hands: _Hands, modifier: DieRule | Unique | Limited) -> _Hands:
        match modifier:
            case Explode() if adds_dice(modifier):
                return self._each(hands, partial(self._exploded, modifier, None))
            case Reroll() | Clamp() | Explode():
                changed = cache(lambda kind: Kind(self.roll.changed(kind.faces, modifier)))
                return self._each(
                    hands, lambda hand: [(hand_of((changed(k), n) for k, n in hand), _CERTAIN)]
                )
            case Unique():
                return self._unique(hands)
            case Limited(Reroll() as rule, limit):
                # A die that may be rerolled again takes its turn among the rest each time.
                for at_once in [limit] if rule.once else [1] * limit:
                    hands = self._each(hands, partial(self._rerolled, rule, at_once))
                return hands
            case Limited(rule, limit):
                assert isinstance(rule, Explode)
                return self._each(hands, partial(self._exploded, rule, limit))
            case _:
                assert_never(modifier)

    def opened(self, hands: _Hands, selections: tuple[Selection, ...] = ()) -> _Hands:
        joint = folded(Source(hands), [(selections, _EVERY_DIE)], self.budget)
        self.budget.spend(len(joint.ways) * _STEPS_A_HAND, len(joint.ways) * _BYTES_A_HAND)
        showing = cache(_showing)
        return {
            hand_of((showing(value), dice) for value, dice in seen): Fraction(ways, joint.outcomes)
            for (seen,), ways in joint.ways.items()
        }

    def _each(self, hands: _Hands, cases: Callable[[Hand], _Cases]) -> _Hands:
        found: _Hands = {}
        for hand, chance in hands.items():
            for new, share in cases(hand):
                both = chance * share
                bits = both.denominator.bit_length()
                self.budget.spend(_STEPS_A_HAND + bits / 20, len(found) * (_BYTES_A_HAND + bits))
                known = found.get(new)
                found[new] = both if known is None else known + both
        return found

    def _parted(self, hand: Hand, condition: Condition) -> list[tuple[Hand, Hand, Fraction]]:
        """The dice that meet the condition, the rest, and the chance of that."""
        cases: list[tuple[Hand, Hand, int]] = [((), (), 1)]
        outcomes = 1
        for kind, dice in hand:
            meeting, failing = kind.faces.split(condition)
            yes, no = meeting.weight, failing.weight
            met, failed = Kind(meeting.given()), Kind(failing.given())
            counts = range(0 if no else dice, (dice if yes else 0) + 1)
            size = len(cases) * len(counts)
            self.budget.spend(_STEPS_A_HAND + size * (10 + dice), size * (_BYTES_A_HAND + dice))
            cases = [
                (
                    (*these, (met, count)),
                    (*rest, (failed, dice - count)),
                    ways * comb(dice, count) * yes**count * no ** (dice - count),
                )
                for these, rest, ways in cases
                for count in counts
            ]
            outcomes *= kind.faces.outcomes**dice
        return [(hand_of(these), rest, Fraction(ways, outcomes)) for these, rest, ways in cases]

    def _rerolled(self, rule: Reroll, limit: int, hand: Hand) -> _Cases:
        """From the lowest value up, dice are taken out until the limit is reached."""
        fresh, size = Kind(self.roll.fresh), _size(hand)
        meeting = [kind.faces.split(*rule.conditions)[0] for kind, _ in hand]
        self.budget.spend(0, sum(faces.size for faces in meeting) * _BYTES_A_HAND)
        waiting = {hand: _CERTAIN}
        for value in values_on(meeting):
            earlier, waiting = waiting, defaultdict(Fraction)
            for dice, chance in earlier.items():
                for _, rest, share in self._parted(dice, Condition(Comparison.EQUAL, value)):
                    if (spared := size - _size(rest) - limit) < 0:
                        waiting[hand_of(rest)] += chance * share
                        continue
                    new = (_showing(value), spared), (fresh, limit)
                    yield hand_of([*rest, *new]), chance * share
        for dice, chance in waiting.items():
            yield hand_of([*dice, (fresh, size - _size(dice))]), chance

    def _exploded(self, rule: Explode, limit: int | None, hand: Hand) -> _Cases:
        again, last = added_faces(rule, self.roll.fresh)
        prolonging, ending = Kind(again.given()), Kind(last.given())
        ways = again.weight, last.weight
        for meeting, rest, chance in self._parted(hand, rule.condition):
            if rule.kind is Explosion.COMPOUND and meeting:
                for dice, share in self._compounded(rule, limit or 0, meeting).items():
                    yield hand_of([*rest, *dice]), chance * share
                continue
            for links, ends, share in _chains(_size(meeting), *ways, limit, self.roll.tolerance):
                added = (prolonging, links), (ending, ends)
                yield hand_of([*rest, *meeting, *added]), chance * share

    def _compounded(self, rule: Explode, limit: int, exploding: Hand) -> _Hands:
        """The dice take their turns from the left, which a hand can tell only if all are equal."""
        (kind, dice), *others = exploding
        if others or (kind.faces.size > 1 and dice > 1):
            raise OverBudgetError
        again, last = added_faces(rule, self.roll.fresh)
        first, link, end = (Distribution.of(each.given()) for each in (kind.faces, again, last))
        if not dice or not limit:
            return {hand_of(exploding): _CERTAIN}

        def turns(_: Hand) -> _Cases:
            for links, ends, chance in _chains(1, again.weight, last.weight, limit, 0):
                self.budget.spend(_STEPS_A_HAND * (len(end) + links * len(link)))
                grown = Kind((first + link.repeat(links) + end.repeat(ends)).as_die()), 1
                rest = self._compounded(rule, limit - links - ends, ((kind, dice - 1),))
                for hand, share in rest.items():
                    yield hand_of([grown, *hand]), chance * share

        return self._each({exploding: _CERTAIN}, turns)

    def _unique(self, hands: _Hands) -> _Hands:
        """Whatever the order, each value that is shown stays, and fresh ones replace repeats."""
        fresh = self.roll.fresh
        if _is_even(fresh) and all([kind for kind, _ in hand] == [Kind(fresh)] for hand in hands):
            distinct = Kind(fresh.given(), distinct=True)
            return {((distinct, _size(hand)),): chance for hand, chance in hands.items()}
        self.budget.spend(fresh.size * _STEPS_A_HAND, fresh.size * _BYTES_A_HAND)
        weights = {_showing(value): ways for value, ways in zip(*fresh.listed(), strict=True)}

        def one_replaced(hand: Hand) -> _Cases:
            seen = dict(hand)
            if len(seen) == _size(hand):
                return [(hand, _CERTAIN)]
            # Which value is repeated no longer matters, so all the repeats go to the first.
            (first, _), *rest = hand
            kept = [(first, _size(hand) - len(hand)), *((kind, 1) for kind, _ in rest)]
            unseen = {kind: ways for kind, ways in weights.items() if kind not in seen}
            whole = sum(unseen.values())
            if not whole:
                raise OverBudgetError
            return ((hand_of([*kept, (k, 1)]), Fraction(n, whole)) for k, n in unseen.items())

        hands = self.opened(hands)
        for _ in range(max(_size(hand) - len(hand) for hand in hands)):
            hands = self._each(hands, one_replaced)
        return hands


def _is_even(die: Faces) -> bool:
    return len({run.ways for run in die.runs}) == 1


def _chains(
    chains: int, again: int, last: int, limit: int | None, tolerance: float
) -> Iterator[tuple[int, int, Fraction]]:
    """How many added dice explode again, how many end a chain, and the chance of that."""
    if not chains or not again:
        yield 0, chains if limit is None else min(chains, limit), _CERTAIN
        return
    sides, unassigned = again + last, _CERTAIN
    for links in counting_up() if limit is None else range(limit - chains + 1):
        ways = comb(links + chains - 1, links) * again**links * last**chains
        chance = Fraction(ways, sides ** (links + chains))
        if ways:
            yield links, chains, chance
        if limit is None and (unassigned := unassigned - chance) < tolerance:
            return
    assert limit is not None
    for ends in range(min(chains, limit + 1) if last else 1):
        ways = comb(limit, ends) * again ** (limit - ends) * last**ends
        yield limit - ends, ends, Fraction(ways, sides**limit)


def outline(pool: Pool, tolerance: float) -> tuple[Shape, int, float]:
    """Limits on one die and on how many there are, and about how many hands the pool has."""
    fresh = Faces.on(pool.die)
    low, high = fresh.runs[0].low, fresh.runs[-1].high
    face_reach = max(-low, high)
    dice, hands, size, rolls, truncated = pool.count, 1.0, fresh.size, 1.0, False
    is_hidden = True  # whether the next modifier can leave the values unopened
    for place, modifier in enumerate(pool.modifiers):
        limit = modifier.limit if isinstance(modifier, Limited) else None
        rule = modifier.rule if isinstance(modifier, Limited) else modifier
        if isinstance(rule, Selection):
            is_hidden = False
            continue
        is_plain_unique = isinstance(rule, Unique) and not place and _is_even(fresh)
        if not is_hidden or (isinstance(rule, Unique) and not is_plain_unique):
            hands = max(hands, multisets(size, dice))
        is_hidden = not is_plain_unique
        if isinstance(rule, Clamp):
            low, high, size = min(low, rule.limit), max(high, rule.limit), size + 1
        elif isinstance(rule, Reroll) and limit is not None:
            meeting = fresh.split(*rule.conditions)[0].size
            turns = meeting if rule.once else multisets(meeting + 1, min(dice, limit)) * limit
            hands *= (turns + 1) * (dice + 1)
            rolls += 1 + limit / dice
        elif isinstance(rule, Explode):
            again = added_faces(rule, fresh)[0]
            chance = again.weight / again.outcomes
            links = chain_length(chance, tolerance) if limit is None else limit
            truncated = truncated or (limit is None and chance > 0)
            if not adds_dice(rule):
                if limit and (min(dice, limit) > _MOST_COMPOUNDED or min(again.size, dice) > 1):
                    raise OverBudgetError
                low, high = low + links * min(low, 0), high + links * face_reach
                size = min(high - low + 1, size * multisets(again.size + 1, links) * fresh.size)
                hands *= 1 if limit is None else (dice + 1) * multisets(min(dice, limit) + 1, limit)
                rolls += links
                continue
            added = limit or (int(3 * dice * chance / (1 - chance)) + links if chance else dice)
            if limit is None:
                hands *= (dice + 1) * (added + 1 if chance else 1)
            elif not place and rule.kind is Explosion.ADD:
                hands *= (dice + 1 + limit) * (1 + min(dice, limit) / 4)
            else:
                hands *= (dice + 1 + min(dice, limit) * limit / 2) * (min(dice, limit) + 1)
            dice += added
            if rule.kind is Explosion.PENETRATE:
                low, size = low - 1, 2 * size
        elif not is_plain_unique:
            rolls += 1
        hands = min(hands, MOST_STEPS**2)
    bits = rolls * log2(fresh.outcomes)
    return Shape.within(max(-low, high), high - low, 1, size, bits, truncated), dice, hands


def pool_steps(pool: Pool, looks: Sequence[Look], tolerance: float) -> float:
    """Roughly and on the high side, for `pool_source` and then `looked_at`."""
    die, dice, hands = outline(pool, tolerance)
    last: list[Selection] = []
    for modifier in pool.modifiers:
        last = [*last, modifier] if isinstance(modifier, Selection) else []
    walking = walk_steps([(die, dice)], last, looks)
    if Unique() in pool.modifiers:
        walking *= min(1, 4 / dice)
    # Hands share their later steps, except that limited rerolls leave many kinds of dice.
    is_varied = any(isinstance(m, Limited) and isinstance(m.rule, Reroll) for m in pool.modifiers)
    return walking * max(1, hands / (1 if is_varied else dice)) + _dealing_steps(pool, hands)


def _dealing_steps(pool: Pool, hands: float) -> float:
    return 1000 + hands * _STEPS_A_HAND * (2 + len(pool.modifiers))


def plan_joint(pool: Pool, tolerance: float) -> Plan:
    """The total of any pool, though only those with `Unique` or `Limited` have no quicker way."""
    pool, look = _as_look(pool)
    die, dice, hands = outline(pool, tolerance)
    reach = dice * (1 if pool.counting else die.reach)
    span = dice * (2 if pool.counting else die.span if dice == pool.count else die.span + die.reach)
    size = multisets(die.size + 1, dice)
    shape = Shape.within(reach, span, 1, size, die.bits * dice, die.truncated)
    if _is_lottery(pool):
        span, fewer = dice * (die.size - dice), min(dice, die.size - dice)
        shape = Shape.within(reach, span, 1, span + 1, log2(comb(die.size, dice)))
        steps = 100 + span + fewer * span * shape.bits / _BITS_A_STEP
    elif _is_plain_sum(pool):
        packed = shape.slots * die.bits * dice / _BITS_A_STEP
        steps = _dealing_steps(pool, hands) + hands * packed + shape.slots
    else:
        steps = pool_steps(pool, [look], tolerance)
    seconds = steps * SECONDS_A_STEP
    return Plan(shape, seconds, 4 * shape.memory, partial(pool_total, pool, tolerance), seconds)
