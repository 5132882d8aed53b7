"""The odds of a check or of a follow-up: counted by the fold, or else estimated by rolling."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil, sqrt
from typing import Any

from core.budget import DEFAULT_SECONDS, Budget, OverBudgetError, expect
from core.dice.odds import Method
from core.game import Endings, FollowUp, Game, Verdict
from core.randomizers import SeededRandomizer
from core.systems.fold import StateFold, multiply
from core.systems.playing import Played, last_state

# However short the time, a check of table size is exact.
_LEAST_SECONDS = 0.05
_STEPS_TO_ESTIMATE, _MOST_ROLLS, _USUAL_FEWEST = 6e6, 10_000, 200


@dataclass(frozen=True)
class GameOdds:
    """Every key of the game is there, even at chance 0. With no target, `outcomes` is empty."""

    outcomes: Mapping[str, Fraction]
    events: Mapping[str, Fraction]
    scores: Mapping[int, Fraction]  # rising
    success: Fraction | None
    method: Method = Method.EXACT
    margin: float = 0.0
    ceiling: int | None = None  # the score that stands for itself or more

    @property
    def mean_score(self) -> Fraction:
        return sum((score * chance for score, chance in self.scores.items()), Fraction(0))

    @property
    def has_a_mean(self) -> bool:
        """The scores above the ceiling are not told apart, so they must be too rare to matter."""
        is_rare = self.ceiling is None or self.scores.get(self.ceiling, 0) < Fraction(1, 10_000)
        return bool(self.scores) and is_rare


def odds(check: Game[Any], seconds: float = DEFAULT_SECONDS) -> GameOdds:
    """Estimated, if it would take longer."""
    return _odds(check, None, seconds)


def follow_up_odds(
    played: Played, follow_up: FollowUp[Any], seconds: float = DEFAULT_SECONDS
) -> GameOdds:
    """Given the dice on the table."""
    return _odds(played.check, follow_up, seconds)


def _odds(check: Game[Any], follow_up: FollowUp[Any] | None, seconds: float) -> GameOdds:
    with suppress(OverBudgetError):
        return _summed(check, _endings(check, follow_up, max(seconds, _LEAST_SECONDS)))
    return _estimated(check, follow_up, seconds)


def counted_odds(check: Game[Any], seconds: float) -> GameOdds:
    """Raises `OverBudgetError` where `odds` would estimate."""
    return _summed(check, _endings(check, None, seconds))


def _endings(check: Game[Any], follow_up: FollowUp[Any] | None, seconds: float) -> Endings:
    with Budget(seconds):
        if tallied := check.tallied(follow_up):
            return tallied
        states = StateFold(check).last_states(follow_up)
    return Endings(((check.verdict(state), ways) for state, ways in states.items()), check.ceiling)


def can_help(played: Played, follow_up: FollowUp[Any]) -> bool:
    """Whether any throw leaves the player better off. Too many to go through, and some may."""
    check, now = played.check, played.verdict
    if follow_up.is_always_offered:
        return True
    try:
        ways, ceiling, _ = _endings(check, follow_up, _LEAST_SECONDS)
    except OverBudgetError:
        return True
    if now.score is not None and ceiling is not None and now.score >= ceiling:
        return True
    return any(_is_gain(check, now, Verdict(*then)) for then, _ in ways)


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
    return after.is_success or escapes or (is_higher and before.is_graded)


def _summed(check: Game[Any], endings: Endings) -> GameOdds:
    outcomes, events = dict.fromkeys(check.outcomes, 0), dict.fromkeys(check.events, 0)
    scores: dict[int, Any] = defaultdict(int)
    whole, ceiling = 0, endings.ceiling
    for (outcome, score, happened), ways in endings.ways:
        whole += ways
        if outcome is not None:
            outcomes[outcome] += ways
        if score is not None:
            scores[score if ceiling is None else min(score, ceiling)] += ways
        for event in happened:
            events[event] += ways

    def chances(counts: Iterable[tuple[Any, Any]]) -> dict[Any, Fraction]:
        return {key: Fraction(ways, whole) for key, ways in counts}

    decided = chances(outcomes.items()) if sum(outcomes.values()) == whole else {}
    wins = sum(ways for key, ways in outcomes.items() if check.outcomes[key].is_success)
    return GameOdds(
        decided,
        chances(events.items()),
        chances(sorted(scores.items())) if sum(scores.values()) == whole else {},
        Fraction(wins, whole) if decided else None,
        Method.BOUNDED if endings.is_cut else Method.EXACT,
        ceiling=ceiling,
    )


def _estimated(check: Game[Any], follow_up: FollowUp[Any] | None, seconds: float) -> GameOdds:
    share, randomizer = min(seconds / DEFAULT_SECONDS, 1), SeededRandomizer(0)
    most = min(_STEPS_TO_ESTIMATE / (1 + check.rolling_steps()), _MOST_ROLLS)
    rolls = ceil(max(share * most, min(most / 3, _USUAL_FEWEST)))
    expect(share)
    seen = Counter(check.verdict(last_state(check, follow_up, randomizer)) for _ in range(rolls))
    # What was not seen may yet happen, so every outcome, all events and none get part of a roll.
    usual = seen.most_common(1)[0][0]
    unseen = [usual._replace(events=events) for events in ((), tuple(check.events))]
    if usual.outcome is not None:
        unseen += (usual._replace(outcome=key) for key in check.outcomes)
    multiply(seen, len(unseen))
    found = _summed(check, Endings((seen + Counter(unseen)).items(), check.ceiling))
    # Three standard errors, at the chance where they are widest.
    return replace(found, method=Method.ESTIMATED, margin=1.5 / sqrt(rolls))
