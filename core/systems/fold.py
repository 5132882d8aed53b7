"""Every path through a game's fold: the exact odds of a check, or of a follow-up.

A table of states, each with its number of ways, goes through the game's own `step` one die at a
time. A die that adds dice leads through further states, in order, to where the chain ends. Once a
tally is at its ceiling, such a face leads back to the same state, and the endless series is summed
by sharing its ways among the other faces. So no explosion is cut off.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from graphlib import TopologicalSorter
from math import sqrt
from time import monotonic
from typing import Any, TypeAlias

from gmpy2 import mpq

from core.game import FollowUp, Game, Handful, Kind, Verdict
from core.odds import Method
from core.randomizers import SeededRandomizer
from core.systems.playing import Played, play, pushed_follow_up, take

DEFAULT_SECONDS = 8.0
# A step carries one state's ways over one sort of face. These many take a second or less, and the
# cap on states keeps the work under 150 MB.
_STEPS_A_SECOND, _MOST_STATES = 2_000_000, 150_000
_ROLLED_DICE = 300_000

# Ways are whole numbers, until a chain of added dice makes them fractions.
States: TypeAlias = dict[Any, Any]
# The state that a sort of face leads to, the die that it adds, and how many faces do so.
_Edge: TypeAlias = tuple[Any, Kind | None, int]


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


class _TooLargeError(Exception):
    pass


def odds(
    check: Game[Any],
    seconds: float = DEFAULT_SECONDS,
    expect: Callable[[float], None] | None = None,
) -> GameOdds:
    """Estimated, if it would take longer. `expect` is told of each die's cost, and may raise."""
    with suppress(_TooLargeError):
        fold = _Fold(check, seconds, expect)
        states = fold.throw([(check.start(), check.dice(), 1)])
        if check.pushes:
            states = fold.throw_follow_ups(states)
        return _summed(check, ((check.verdict(state), ways) for state, ways in states.items()))
    return _estimated(check, lambda randomizer: play(check, randomizer))


def follow_up_odds(
    played: Played, follow_up: FollowUp[Any], expect: Callable[[float], None] | None = None
) -> GameOdds:
    """Given the dice on the table."""
    check = played.check
    with suppress(_TooLargeError):
        states = _Fold(check, DEFAULT_SECONDS, expect).throw([(follow_up.state, follow_up.dice, 1)])
        return _summed(check, ((check.verdict(state), ways) for state, ways in states.items()))
    return _estimated(check, lambda randomizer: take(played, follow_up, randomizer))


class _Fold:
    def __init__(
        self, check: Game[Any], seconds: float, expect: Callable[[float], None] | None
    ) -> None:
        self._check = check
        self._expect = expect or (lambda seconds: None)
        # However short the time, a check of table size is exact.
        self._steps_left = max(seconds, 0.05) * _STEPS_A_SECOND
        self._deadline = monotonic() + 1.25 * seconds + 1
        self._sorts: dict[Kind, list[tuple[int, Kind | None, int]]] = {}
        self._edges: dict[Kind, dict[Any, list[_Edge]]] = defaultdict(dict)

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
        whole, standing, pushed = sum(states.values()), {}, []
        for state, ways in states.items():
            if (follow_up := pushed_follow_up(self._check, state)) is None:
                standing[state] = mpq(ways, whole)
            else:
                pushed.append((follow_up.state, follow_up.dice, ways))
        after = self.throw(pushed)
        share = mpq(sum(ways for *_, ways in pushed), whole * sum(after.values()) or 1)
        for state, ways in after.items():
            standing[state] = standing.get(state, 0) + ways * share
        return standing

    def _roll_each(self, starts: Iterable[tuple[Any, Handful, Any]]) -> States:
        """Horner's rule, a kind at a time: those with fewer dice to roll join in later."""
        listed = list(starts)
        kinds = list(dict.fromkeys(kind for _, dice, _ in listed for kind in dice))
        waiting: dict[tuple[int, ...], States] = defaultdict(lambda: defaultdict(int))
        for state, dice, ways in listed:
            waiting[tuple(dice.get(kind, 0) for kind in kinds)][state] += ways
        for kind in kinds:
            most = max(counts[0] for counts in waiting)
            by_rest: dict[tuple[int, ...], dict[int, States]] = defaultdict(dict)
            for counts, states in waiting.items():
                by_rest[counts[1:]][counts[0]] = states
            waiting = {rest: self._roll(kind, group, most) for rest, group in by_rest.items()}
            self._edges.clear()
        return waiting.get((), {})

    def _roll(self, kind: Kind, by_count: Mapping[int, States], most: int) -> States:
        states: States = {}
        for left in range(max(by_count), -1, -1):
            states = self._one_die(kind, states)
            scale = kind.sides ** (most - left)
            for state, ways in by_count.get(left, {}).items():
                states[state] = states.get(state, 0) + ways * scale
        return states

    def _one_die(self, kind: Kind, states: States) -> States:
        self._spend(len(states) * len(self._sorts_of(kind)), len(states))
        after: States = defaultdict(int)
        chained: dict[tuple[Any, Kind], Any] = defaultdict(int)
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

    def _follow_chains(self, chained: dict[tuple[Any, Kind], Any], after: States) -> None:
        onward: dict[tuple[Any, Kind], list[tuple[Any, Kind]]] = {}
        unseen = list(chained)
        while unseen:
            if (link := unseen.pop()) not in onward:
                edges = self._edges_from(*link)
                onward[link] = [
                    (to, added) for to, added, _ in edges if added and (to, added) != link
                ]
                unseen += onward[link]
                if len(onward) > _MOST_STATES:
                    raise _TooLargeError
        # Fractions, and the sorting, make each of these steps as slow as five.
        self._spend(5 * 3 * len(onward), len(onward))
        for link in reversed(list(TopologicalSorter(onward).static_order())):
            edges = [edge for edge in self._edges_from(*link) if edge[:2] != link]
            share = mpq(chained[link], sum(faces for *_, faces in edges))
            for following, added, faces in edges:
                if added is None:
                    after[following] += share * faces
                else:
                    chained[following, added] += share * faces

    def _edges_from(self, state: Any, kind: Kind) -> list[_Edge]:
        known, check = self._edges[kind], self._check
        if state not in known:
            if len(known) > _MOST_STATES:
                known.clear()
            known[state] = [
                (check.trimmed(check.step(state, kind, face)), added, faces)
                for face, added, faces in self._sorts_of(kind)
            ]
        return known[state]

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

    def _spend(self, steps: int, states: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0 or states > _MOST_STATES or monotonic() > self._deadline:
            raise _TooLargeError
        self._expect(steps / _STEPS_A_SECOND)


def _summed(check: Game[Any], verdicts: Iterable[tuple[Verdict, Any]]) -> GameOdds:
    outcomes, events = dict.fromkeys(check.outcomes, 0), dict.fromkeys(check.events, 0)
    scores: dict[int, Any] = defaultdict(int)
    whole, ceiling = 0, check.ceiling
    for verdict, ways in verdicts:
        whole += ways
        if verdict.outcome is not None:
            outcomes[verdict.outcome] += ways
        if verdict.score is not None:
            scores[verdict.score if ceiling is None else min(verdict.score, ceiling)] += ways
        for event in verdict.events:
            events[event] += ways

    def chances(counts: Iterable[tuple[Any, Any]]) -> dict[Any, Fraction]:
        shares = ((key, mpq(ways) / whole) for key, ways in counts)
        return {key: Fraction(int(each.numerator), int(each.denominator)) for key, each in shares}

    decided = chances(outcomes.items()) if any(outcomes.values()) else {}
    wins = (chance for key, chance in decided.items() if check.outcomes[key].is_success)
    success = sum(wins, Fraction(0)) if decided else None
    return GameOdds(decided, chances(events.items()), chances(sorted(scores.items())), success)


def _estimated(check: Game[Any], roll: Callable[[SeededRandomizer], Played]) -> GameOdds:
    randomizer, rolls = SeededRandomizer(0), _ROLLED_DICE // max(10, sum(check.dice().values()))
    found = _summed(check, Counter(roll(randomizer).verdict for _ in range(rolls)).items())
    # Three standard errors, at the chance where they are widest.
    margin = 1.5 / sqrt(rolls)
    return GameOdds(
        found.outcomes, found.events, found.scores, found.success, Method.ESTIMATED, margin
    )
