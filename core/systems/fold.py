"""Every path through a game's fold: the exact odds of a check, or of a follow-up.

A table of states, each with its number of ways, goes through the game's own `step` one die at a
time. A die that adds dice leads through further states, in order, to where the chain ends. Once a
tally is at its ceiling, such a face leads back to the same state, and the endless series is summed
by sharing its ways among the other faces. So no explosion is cut off. A game whose state is a
plain sum has a shorter way, by multiplying polynomials.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from math import lcm, prod, sqrt
from typing import Any, TypeAlias

from gmpy2 import mpz, unpack

from core.budget import DEFAULT_SECONDS, Budget, OverBudgetError, expect, spend
from core.game import FollowUp, Game, Handful, Kind, Verdict
from core.odds import Method
from core.randomizers import SeededRandomizer
from core.systems.playing import Played, play, pushed_follow_up, take

# A move carries one state's ways over one sort of face.
_STEPS_A_MOVE, _BYTES_A_STATE = 6, 1500
# However short the time, a check of table size is exact.
_LEAST_SECONDS = 0.05
_LONGEST_CHAIN = 300
_ROLLED_DICE, _FEWEST_ROLLS = 100_000, 200

States: TypeAlias = dict[Any, Any]  # the number of ways to each
# The state that a sort of face leads to, the die that it adds, and how many faces do so.
_Edge: TypeAlias = tuple[Any, Kind | None, int]
# A state, and the added die that is still to be rolled from it.
_Link: TypeAlias = tuple[Any, Kind]


@dataclass(frozen=True)
class GameOdds:
    """Every key of the game is there, even at chance 0. With no target, `outcomes` is empty."""

    outcomes: Mapping[str, Fraction]
    events: Mapping[str, Fraction]
    scores: Mapping[int, Fraction]  # rising; the check's `ceiling` stands for itself or more
    success: Fraction | None
    method: Method = Method.EXACT
    margin: float = 0.0

    @property
    def mean_score(self) -> Fraction:
        return sum((score * chance for score, chance in self.scores.items()), Fraction(0))


def odds(check: Game[Any], seconds: float = DEFAULT_SECONDS) -> GameOdds:
    """Estimated, if it would take longer."""
    with suppress(OverBudgetError):
        return counted_odds(check, max(seconds, _LEAST_SECONDS))
    return _estimated(check, lambda randomizer: play(check, randomizer), seconds)


def counted_odds(check: Game[Any], seconds: float) -> GameOdds:
    """Raises `OverBudgetError` where `odds` would estimate."""
    with Budget(seconds):
        fold, start = _Fold(check), (check.start(), check.handful(), 1)
        states = fold.add_up() if check.is_sum else fold.throw([start])
        if check.pushes:
            states = fold.throw_follow_ups(states)
    return _summed(check, ((check.verdict(state), ways) for state, ways in states.items()))


def follow_up_odds(
    played: Played,
    follow_up: FollowUp[Any],
    seconds: float = DEFAULT_SECONDS,
) -> GameOdds:
    """Given the dice on the table."""
    check = played.check
    with suppress(OverBudgetError), Budget(max(seconds, _LEAST_SECONDS)):
        states = _Fold(check).throw([(follow_up.state, follow_up.dice, 1)])
        return _summed(check, ((check.verdict(state), ways) for state, ways in states.items()))
    return _estimated(check, lambda randomizer: take(played, follow_up, randomizer), seconds)


def can_help(played: Played, follow_up: FollowUp[Any]) -> bool:
    """Whether any throw leaves the player better off. Too many to go through, and some may."""
    check, now = played.check, played.verdict
    try:
        with Budget(_LEAST_SECONDS):
            states = _Fold(check).throw([(follow_up.state, follow_up.dice, 1)])
    except OverBudgetError:
        return True
    if now.score is not None and check.ceiling is not None and now.score >= check.ceiling:
        return True
    return any(_is_gain(check, now, check.verdict(state)) for state in states)


def _is_gain(check: Game[Any], now: Verdict, then: Verdict) -> bool:
    keys, is_higher = list(check.outcomes), (then.score or 0) > (now.score or 0)
    if now.outcome is None or then.outcome is None:
        return is_higher
    before, after = check.outcomes[now.outcome], check.outcomes[then.outcome]
    is_better = keys.index(then.outcome) > keys.index(now.outcome)
    if before.is_success:
        return after.is_success and (is_better or is_higher or before.has_cost > after.has_cost)
    # One failure is as bad as another, unless it is the worst that the game has.
    escapes = is_better and now.outcome == keys[0]
    return after.is_success or escapes or (is_higher and check.counts_shortfall)


class _Fold:
    def __init__(self, check: Game[Any]) -> None:
        self._check = check
        self._sorts: dict[Kind, list[tuple[int, Kind | None, int]]] = {}
        # While a kind is rolled, states go by numbers, which are much quicker to look up.
        self._numbers: dict[Any, int] = {}
        self._untrimmed: dict[Any, int] = {}
        self._states: list[Any] = []
        self._edges: dict[Kind, dict[Any, list[_Edge]]] = defaultdict(dict)
        # Each link comes after all that it leads to.
        self._links: dict[_Link, tuple[list[_Edge], int]] = {}
        # What the ways have been multiplied by, so that they stay whole along chains.
        self._scale = 1

    def add_up(self) -> States:
        """For each setting of the flags, one long integer holds the ways to every sum."""
        check, start = self._check, self._check.trimmed(self._check.start())
        dice = {kind: count for kind, count in check.handful().items() if count}
        gains = {kind: self._steps_from(start, kind) for kind in dice}
        numbers = [at for at, value in enumerate(start) if not isinstance(value, bool)]
        bits = prod(kind.sides**count for kind, count in dice.items()).bit_length()
        shifts = {kind: [0] * len(edges) for kind, edges in gains.items()}
        spans, stride = {}, bits
        for at in reversed(numbers):
            low = high = 0
            for kind, count in dice.items():
                values = [gain[at] for gain, *_ in gains[kind]]
                least = min(values)
                low, high = low + count * least, high + count * max(values)
                for sort, value in enumerate(values):
                    shifts[kind][sort] += (value - least) * stride
            spans[at] = range(low, high + 1)
            stride *= len(spans[at])
        packed = {frozenset[int](): mpz(1)}
        for kind, count in dice.items():
            sorts = [
                (frozenset(at for at, value in enumerate(gain) if value is True), shift, faces)
                for (gain, _, faces), shift in zip(gains[kind], shifts[kind], strict=True)
            ]
            _spend(len(packed) * stride // bits, 0)
            for _ in range(count):
                before, packed = packed, defaultdict(mpz)
                for (flags, ways), (raised, shift, faces) in product(before.items(), sorts):
                    packed[flags | raised] += ways * faces << shift
        states: States = {}
        for flags, ways in packed.items():
            sums = product(*(spans.get(at, [at in flags]) for at in range(len(start))))
            found = zip(sums, unpack(ways, bits), strict=False)
            states |= {start._make(state): each for state, each in found if each}
        return states

    def throw(self, starts: Iterable[tuple[Any, Handful, Any]]) -> States:
        """From states that each have dice to roll, and a share of the whole. Returns the shares."""
        check = self._check
        landed = self._roll_each((check.trimmed(state), dice, ways) for state, dice, ways in starts)
        if type(check).last_dice is Game.last_dice:
            return landed
        return self._roll_each(
            (state, check.last_dice(state), ways) for state, ways in landed.items()
        )

    def throw_follow_ups(self, states: States) -> States:
        standing, pushed = {}, []
        for state, ways in states.items():
            if (follow_up := pushed_follow_up(self._check, state)) is None:
                standing[state] = ways
            else:
                pushed.append((follow_up.state, follow_up.dice, ways))
        if not pushed:
            return standing
        after = self.throw(pushed)
        ways_before, ways_after = sum(ways for *_, ways in pushed), sum(after.values())
        merged = {state: ways * ways_after for state, ways in standing.items()}
        for state, ways in after.items():
            merged[state] = merged.get(state, 0) + ways * ways_before
        return merged

    def _roll_each(self, starts: Iterable[tuple[Any, Handful, Any]]) -> States:
        """Horner's rule, a kind at a time: those with fewer dice to roll join in later."""
        listed = list(starts)
        kinds = list(dict.fromkeys(kind for _, dice, _ in listed for kind in dice))
        if self._check.is_unordered:
            # First the kinds whose counts vary most, which merges tables soonest, and then those
            # with the most sorts of face, while there are few states to carry over them.
            spread = {kind: len({dice.get(kind) for _, dice, _ in listed}) for kind in kinds}
            kinds.sort(key=lambda kind: (spread[kind], len(self._sorts_of(kind))), reverse=True)
        waiting: dict[tuple[int, ...], States] = defaultdict(lambda: defaultdict(int))
        for state, dice, ways in listed:
            waiting[tuple(dice.get(kind, 0) for kind in kinds)][state] += ways
        for kind in kinds:
            if not (most := max(counts[0] for counts in waiting)):
                waiting = {counts[1:]: states for counts, states in waiting.items()}
                continue
            by_rest: dict[tuple[int, ...], dict[int, States]] = defaultdict(dict)
            for counts, states in waiting.items():
                by_rest[counts[1:]][counts[0]] = states
            rolled = {rest: self._roll(kind, group, most) for rest, group in by_rest.items()}
            common = lcm(*(scale for _, scale in rolled.values()))
            for states, scale in rolled.values():
                _multiply(states, common // scale)
            waiting = {rest: states for rest, (states, _) in rolled.items()}
            for known in self._numbers, self._untrimmed, self._states, self._edges, self._links:
                known.clear()
        return waiting.get((), {})

    def _roll(self, kind: Kind, by_count: Mapping[int, States], most: int) -> tuple[States, int]:
        states: States = {}
        self._scale = 1
        for left in range(max(by_count), -1, -1):
            if states:
                states = self._one_die(kind, states)
            scale = self._scale * kind.sides ** (most - left)
            for state, ways in by_count.get(left, {}).items():
                number = self._number(state)
                states[number] = states.get(number, 0) + ways * scale
        return {self._states[number]: ways for number, ways in states.items()}, self._scale

    def _number(self, state: Any) -> int:
        number = self._numbers.setdefault(state, len(self._states))
        if number == len(self._states):
            _spend(0, number)
            self._states.append(state)
        return number

    def _one_die(self, kind: Kind, states: States) -> States:
        _spend(len(states) * len(self._sorts_of(kind)), len(states))
        after: States = defaultdict(int)
        chained: dict[_Link, Any] = defaultdict(int)
        known = self._edges[kind]
        for state, ways in states.items():
            for following, added, faces in known.get(state) or self._edges_from(state, kind):
                if added is None:
                    after[following] += ways * faces
                else:
                    chained[following, added] += ways * faces
        if chained:
            self._follow_chains(chained, after)
        return after

    def _follow_chains(self, chained: dict[_Link, Any], after: States) -> None:
        for link in chained:
            self._trace(link, 0)
        _spend(4 * len(self._links), len(self._links))
        for link, (edges, sides) in reversed(self._links.items()):
            if ways := chained.get(link):
                share, rest = divmod(ways, sides)
                if rest:
                    factor = sides**8  # more than is needed now, so that this is rare
                    _multiply(chained, factor)
                    _multiply(after, factor)
                    share, self._scale = ways * factor // sides, self._scale * factor
                for following, added, faces in edges:
                    if added is None:
                        after[following] += share * faces
                    else:
                        chained[following, added] += share * faces

    def _trace(self, link: _Link, depth: int) -> None:
        if link in self._links:
            return
        if depth > _LONGEST_CHAIN:
            raise OverBudgetError
        edges = [edge for edge in self._edges_from(*link) if edge[:2] != link]
        for following, added, _ in edges:
            if added is not None:
                self._trace((following, added), depth + 1)
        self._links[link] = edges, sum(faces for *_, faces in edges)

    def _edges_from(self, number: int, kind: Kind) -> list[_Edge]:
        known = self._edges[kind]
        if number not in known:
            check, state, numbers = self._check, self._states[number], self._untrimmed
            edges = known[number] = []
            for face, added, faces in self._sorts_of(kind):
                after = check.step(state, kind, face)
                if (to := numbers.get(after)) is None:
                    to = numbers[after] = self._number(check.trimmed(after))
                edges.append((to, added, faces))
        return known[number]

    def _steps_from(self, state: Any, kind: Kind) -> list[_Edge]:
        step, trimmed = self._check.step, self._check.trimmed
        return [
            (trimmed(step(state, kind, face)), added, faces)
            for face, added, faces in self._sorts_of(kind)
        ]

    def _sorts_of(self, kind: Kind) -> list[tuple[int, Kind | None, int]]:
        """One face of each sort, the die that it adds, and the number of faces like it."""
        if kind not in self._sorts:
            sorts: dict[Hashable, list[int]] = defaultdict(list)
            for face in range(1, kind.sides + 1):
                sorts[self._check.alike(kind, face)].append(face)
            self._sorts[kind] = [
                (faces[0], self._check.adds(kind, faces[0]), len(faces)) for faces in sorts.values()
            ]
        return self._sorts[kind]


def _spend(moves: int, states: int) -> None:
    spend(moves * _STEPS_A_MOVE, states * _BYTES_A_STATE)


def _multiply(states: States, factor: int) -> None:
    if factor != 1:
        for state in states:
            states[state] *= factor


def _summed(check: Game[Any], verdicts: Iterable[tuple[Verdict, Any]]) -> GameOdds:
    outcomes, events = dict.fromkeys(check.outcomes, 0), dict.fromkeys(check.events, 0)
    scores: dict[int, Any] = defaultdict(int)
    whole, ceiling = 0, check.ceiling
    for (outcome, score, happened), ways in verdicts:
        whole += ways
        if outcome is not None:
            outcomes[outcome] += ways
        if score is not None:
            scores[score if ceiling is None else min(score, ceiling)] += ways
        for event in happened:
            events[event] += ways

    def chances(counts: Iterable[tuple[Any, Any]]) -> dict[Any, Fraction]:
        return {key: Fraction(int(ways), int(whole)) for key, ways in counts}

    decided = chances(outcomes.items()) if sum(outcomes.values()) == whole else {}
    wins = (chance for key, chance in decided.items() if check.outcomes[key].is_success)
    success = sum(wins, Fraction(0)) if decided else None
    return GameOdds(decided, chances(events.items()), chances(sorted(scores.items())), success)


def _estimated(
    check: Game[Any], roll: Callable[[SeededRandomizer], Played], seconds: float
) -> GameOdds:
    dice = int(_ROLLED_DICE * min(seconds / DEFAULT_SECONDS, 1))
    rolls = max(dice // max(10, sum(check.handful().values())), _FEWEST_ROLLS)
    expect(seconds / DEFAULT_SECONDS)
    randomizer = SeededRandomizer(0)
    seen = Counter(roll(randomizer).verdict for _ in range(rolls))
    # What was not seen may yet happen, so every outcome, all events and none get part of a roll.
    usual = seen.most_common(1)[0][0]
    unseen = [usual._replace(events=events) for events in ((), tuple(check.events))]
    if usual.outcome is not None:
        unseen += (usual._replace(outcome=key) for key in check.outcomes)
    _multiply(seen, len(unseen))
    found = _summed(check, (seen + Counter(unseen)).items())
    # Three standard errors, at the chance where they are widest.
    return replace(found, method=Method.ESTIMATED, margin=1.5 / sqrt(rolls))
