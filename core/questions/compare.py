"""Which of several rolls comes out highest.

"This roll beats all the others" is itself a roll with a target, so the statistics answer it.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from core import stats
from core.budget import DEFAULT_SECONDS, share_of
from core.dice.expression import Comparison, End, Extreme, Part, Play, Target
from core.dice.odds import Method, Report
from core.dice.strikes import lacks_armour_class
from core.errors import DicestatError
from core.parser import parse, unfinished_check
from core.parser.request import read_request
from core.stats.report import report
from core.words import say

MOST_CONTENDERS = 6

_TRACE = Fraction(1, 10**12)
_DICE_NEXT = re.compile(r"(?i)\s*(?:[0-9]*d[0-9%f{]|[a-z]+\()")
_NEXT_WORD = re.compile(r"\s*[^\s,]*")
_STRIKE_WORD = re.compile(r"(?i)hit|save")
_OR_NEXT = re.compile(r"(?i)\s*or\b")
_BRACKET_OR_JOINT = re.compile(
    r"(?i)[][(){}]|(?P<comma>,)|(?<![^\W\d])(?P<joint>vs\.?|versus|or)(?![^\W\d])"
)


@dataclass(frozen=True)
class Contest:
    """`highest` has each roll's chance to be highest alone. `method` is of those chances."""

    reports: tuple[Report, ...]
    highest: tuple[Fraction, ...]
    method: Method
    margin: float

    @property
    def tie(self) -> Fraction:
        return 1 - sum(self.highest, Fraction(0))


def read_contenders(
    text: str, *, platonic: bool = False, saved: Mapping[str, str] | None = None
) -> tuple[Part | Play, ...]:
    """Rolls joined by semicolons, or by commas or "vs" where there is no semicolon.

    Each side of a "vs" is read as a roll of its own, so that it keeps its own `adv` and label.
    """
    try:
        rolls = _as_separate_rolls(text, saved)
        parts = parse(rolls, platonic=platonic, saved=saved, is_amount=True).parts
    except DicestatError as error:
        error.offers = tuple(offer for offer in error.offers if ";" in offer)
        if error.as_comment not in error.offers:
            error.as_comment = None
        raise
    if any(map(lacks_armour_class, parts)):
        raise DicestatError(say("To compare an attack, give it an armour class, such as vs 16."))
    if not 2 <= len(parts) <= MOST_CONTENDERS or any(part.repeats > 1 for part in parts):
        sentence = say(
            "A comparison takes 2 to {most} rolls with no repeats, joined by semicolons, "
            "such as 2d6 # greatsword; 1d12 # greataxe."
        )
        raise DicestatError(sentence.format(most=MOST_CONTENDERS))
    return parts


def _as_separate_rolls(text: str, saved: Mapping[str, str] | None) -> str:
    if ";" in text or "；" in text:
        return text
    joints, commas, depth = [], [], 0
    for found in _BRACKET_OR_JOINT.finditer(text):
        if found["comma"]:
            commas += [found] if depth == 0 else []
        elif not found["joint"]:
            depth += 1 if found[0] in "([{" else -1
        elif depth == 0:
            joints.append(found)
    joints = _without_targets_of_checks(text, joints, saved)
    # A comma before dice divides rolls, and a "vs" is then a target. In `vs 7,10` it does not.
    dividing = [comma for comma in commas if _opens_roll(text, comma.end(), saved)]
    words = [joint for joint in joints if joint[0].lower() == "or"]
    if not dividing and joints and _has_aimed_strike(_cut_at(text, words), saved):
        return _cut_at(text, words)
    if dividing or not joints:
        commas = [each for each in dividing or commas if not _OR_NEXT.match(text, each.end())]
        return _cut_at(text, sorted(commas + words, key=lambda found: found.start()))
    # After a #, the word may be part of a label. It divides the rolls only if nothing else does.
    before_labels = [joint for joint in joints if "#" not in text[: joint.start()]]
    return _cut_at(text, before_labels or joints)


def _has_aimed_strike(text: str, saved: Mapping[str, str] | None) -> bool:
    """Then each "vs" gives an AC or a DC, and divides nothing."""
    if not saved and not _STRIKE_WORD.search(text):
        return False
    try:
        parts = read_request(text, False, saved).plain_parts
    except DicestatError:
        return False
    return any(part.strike and part.strike.against is not None for part in parts)


def _opens_roll(text: str, at: int, saved: Mapping[str, str] | None) -> bool:
    word = _NEXT_WORD.match(text, at)
    return bool(_DICE_NEXT.match(text, at) or (word and unfinished_check(word[0], saved)))


def _without_targets_of_checks(
    text: str, joints: Sequence[re.Match[str]], saved: Mapping[str, str] | None
) -> list[re.Match[str]]:
    """A "vs" between a game's check and a number belongs to the check."""
    dividing: list[re.Match[str]] = []
    for joint in joints:
        before = text[dividing[-1].end() if dividing else 0 : joint.start()].partition("#")[0]
        may_be_target = joint[0].lower() != "or" and not _opens_roll(text, joint.end(), saved)
        if not (may_be_target and unfinished_check(before, saved)):
            dividing.append(joint)
    return dividing


def _cut_at(text: str, joints: Sequence[re.Match[str]]) -> str:
    for joint in reversed(joints):
        text = f"{text[: joint.start()].rstrip(', ')};{text[joint.end() :]}"
    return text


def compare(parts: Sequence[Part], seconds: float = DEFAULT_SECONDS) -> Contest:
    share = share_of(seconds, 2 * len(parts))
    reports = tuple(report(part, seconds=share) for part in parts)
    duels = [_duel(parts, place, share) for place in range(len(parts))]
    chances, methods, margins = zip(*duels, strict=True)
    # Separate estimates can add up to more than the whole, and never show a tie to be impossible.
    method = max(methods, key=lambda each: each.roughness)
    least_tie = _TRACE if method is Method.ESTIMATED else Fraction(0)
    whole = max(sum(chances, least_tie), Fraction(1))
    return Contest(reports, tuple(chance / whole for chance in chances), method, max(margins))


def _duel(parts: Sequence[Part], place: int, seconds: float) -> tuple[Fraction, Method, float]:
    others = [part.expression for part in parts]
    roll = others.pop(place)
    best_other = Extreme(End.HIGHEST, tuple(others)) if others[1:] else others[0]
    found = stats.analyze(Part(roll, Target(Comparison.ABOVE, best_other)), seconds=seconds)
    return found.chance or Fraction(0), found.method, found.chance_margin
