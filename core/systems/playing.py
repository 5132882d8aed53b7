"""One path through a game's fold: rolling a check, and taking its follow-up."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from core.errors import DicestatError
from core.game import FollowUp, Game, Handful, Kind, Verdict
from core.randomizers import Randomizer, SystemRandomizer


class GameDie(NamedTuple):
    kind: Kind
    face: int
    kept: bool = True
    is_added: bool = False  # by the die before it
    is_new: bool = False  # rolled by the follow-up
    is_replaced: bool = False


class Played(NamedTuple):
    """A rolled check. After a follow-up, `first` is the verdict that it began from."""

    check: Game[Any]
    state: Any
    dice: tuple[GameDie, ...]
    taken: str = ""  # the follow-up's label
    first: Verdict | None = None

    @property
    def verdict(self) -> Verdict:
        return self.check.verdict(self.state)

    @property
    def faces(self) -> list[int]:
        """All that `replay` needs."""
        return [die.face for die in self.dice]

    @property
    def follow_ups(self) -> Sequence[FollowUp[Any]]:
        return () if self.taken else self.check.follow_ups(self.state)

    def follow_up(self, key: str) -> FollowUp[Any]:
        for each in self.follow_ups:
            if each.key == key:
                return each
        raise DicestatError("The rules do not allow that after this roll.")


def play(check: Game[Any], randomizer: Randomizer | None = None) -> Played:
    played = _first_throw(check, _rolling(randomizer))
    pushed = pushed_follow_up(check, played.state)
    return played if pushed is None else take(played, pushed, randomizer)


def replay(check: Game[Any], faces: Iterable[int], taken: str = "") -> Played:
    """The roll once more, from its faces and the key of any follow-up that was `taken`."""
    shown = iter(faces)
    first = _first_throw(check, lambda kind: next(shown))
    return _followed_up(first, first.follow_up(taken), lambda kind: next(shown)) if taken else first


def take(played: Played, follow_up: FollowUp[Any], randomizer: Randomizer | None = None) -> Played:
    return _followed_up(played, follow_up, _rolling(randomizer))


def _followed_up(
    played: Played, follow_up: FollowUp[Any], face_of: Callable[[Kind], int]
) -> Played:
    check, room, before = played.check, Counter(follow_up.dice), list[GameDie]()
    for die in played.dice:
        if die.is_added:
            is_replaced = before[-1].is_replaced
        elif is_replaced := room[die.kind] > 0 and follow_up.replaces(die.kind, die.face):
            room[die.kind] -= 1
        before.append(die._replace(is_replaced=is_replaced))
    state, new = _throw(check, follow_up.state, follow_up.dice, face_of)
    dice = [*before, *(die._replace(is_new=True) for die in new)]
    return Played(check, state, _with_unused(check, dice), follow_up.label, played.verdict)


def pushed_follow_up(check: Game[Any], state: Any) -> FollowUp[Any] | None:
    """The one that was asked for in advance, if this first throw calls for it."""
    if not check.pushes:
        return None
    outcome = check.verdict(state).outcome
    if outcome is None or not check.outcomes[outcome].is_pushed:
        return None
    return next(iter(check.follow_ups(state)), None)


def _rolling(randomizer: Randomizer | None) -> Callable[[Kind], int]:
    source = randomizer or SystemRandomizer()
    return lambda kind: source.randrange(kind.sides) + 1


def _first_throw(check: Game[Any], face_of: Callable[[Kind], int]) -> Played:
    state, dice = _throw(check, check.start(), check.handful(), face_of)
    return Played(check, state, _with_unused(check, dice))


def _throw(
    check: Game[Any], state: Any, handful: Handful, face_of: Callable[[Kind], int]
) -> tuple[Any, list[GameDie]]:
    dice = []

    def roll(handful: Handful) -> None:
        nonlocal state
        for first in Counter(handful).elements():
            kind: Kind | None = first
            is_added = False
            while kind is not None:
                face = face_of(kind)
                dice.append(GameDie(kind, face, is_added=is_added))
                state, kind, is_added = check.step(state, kind, face), check.adds(kind, face), True

    roll(handful)
    roll(check.last_dice(state))
    return state, dice


def _with_unused(check: Game[Any], dice: Sequence[GameDie]) -> tuple[GameDie, ...]:
    unused = Counter(check.unused([(die.kind, die.face) for die in dice if not die.is_replaced]))
    marked = []
    for die in dice:
        is_unused = not die.is_replaced and unused[die.kind, die.face] > 0
        if is_unused:
            unused[die.kind, die.face] -= 1
        marked.append(die._replace(kept=not (is_unused or die.is_replaced)))
    return tuple(marked)
