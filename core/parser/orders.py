"""Words that a player expects to change a roll.

Advantage and criticals are carried out, by rewriting the finished expression. The other words are
recognised, so that they cannot pass as a comment and their notation can be offered.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, assert_never

from core.errors import NotationError
from core.expression import (
    D20,
    Absolute,
    Check,
    End,
    Expression,
    Extreme,
    Group,
    Keep,
    Labelled,
    Negation,
    Number,
    Pool,
    Product,
    Quotient,
    Sum,
    adds_dice,
    are_die_rules,
    pools,
)
from core.parser.size import DiceAllowance, check_divisor

_INSTRUCTION = re.compile(
    r"keep(?:s|ing)?|drop(?:s|ping)?|reroll(?:s|ed|ing)?|explod(?:es?|ing)|plus|minus|times"
    r"|half|halved?|doubled?|tripled?|twice|divided|multiplied|crit(?:s|ical)?|highest|lowest"
    r"|higher|lower|best|worst|maximi[sz]ed?|critted|versus|[kd][hl]|xo|df"
)

# Modifiers, ours and other tools', that need no number. Further on they are only letters.
_LEADING_MODIFIERS = frozenset(
    {"k", "x", "h", "l", "ph", "pl", "u", "ul", "uo", "ra", "km", "sa", "sd", "cf"}
)

_SELECTION = re.compile(
    r"(?:(?:keep(?:ing)?|take|(drop)(?:ping)?)\s+)?(?:the\s+)?"
    r"(?:(highe(?:st|r)|best)|lowe(?:st|r)|worst)(?:\s+([0-9]+))?\b"
)
_SYMBOLS = {"plus": "+", "minus": "-", "times": "*", "and": "; ", "then": "; "}
_SYMBOLS |= dict.fromkeys(("dc", "ac", "versus", "against"), " vs ")
_OPERATOR = re.compile(rf"({'|'.join(_SYMBOLS)})\s*(?=[0-9]|d[0-9])")
_EXPLODING = re.compile(r"explod(?:es?|ing)\b")

# Two slips still leave "advantage" nearer than "adventure" or "advance" is.
_MOST_SLIPS = 2


class Notation(NamedTuple):
    """What to write in place of the first `length` characters of some words."""

    text: str
    length: int


def is_instruction(word: str, *, is_first: bool) -> bool:
    if is_first and word in _LEADING_MODIFIERS:
        return True
    return bool(_INSTRUCTION.fullmatch(word) or meant_advantage(word))


def meant_advantage(word: str) -> str | None:
    """`adv` or `dis`, if the word is one of them in full, cut short or misspelt."""
    if len(word) < 3 or word[0] not in "ad":
        return None
    for shorthand, full in (("adv", "advantage"), ("dis", "disadvantage")):
        if full.startswith(word) or _consonants(word) == _consonants(full):
            return shorthand
    if _is_near(word, "disadvantage"):
        return "dis"
    return "adv" if _is_near(word, "advantage") else None


def notation_for(words: str) -> Notation | None:
    """The notation for the plain English that `words` begin with, where it is beyond doubt."""
    if found := _SELECTION.match(words):
        rule = ("d" if found[1] else "k") + ("h" if found[2] else "l")
        return Notation(f"{rule}{found[3] or 1}", found.end())
    if found := _EXPLODING.match(words):
        return Notation("!", found.end())
    if found := _OPERATOR.match(words):
        return Notation(_SYMBOLS[found[1]], found.end())
    return None


def _consonants(word: str) -> str:
    return "".join(letter for letter in word if letter not in "aeiou")


def _is_near(word: str, full: str, slips: int = _MOST_SLIPS) -> bool:
    """Whether a few letters added, left out, changed or swapped turn `word` into `full`."""
    if abs(len(word) - len(full)) > slips:
        return False
    while word and full and word[0] == full[0]:
        word, full = word[1:], full[1:]
    if word == full or slips == 0:
        return word == full
    mended = [(word[1:], full), (word, full[1:]), (word[1:], full[1:])]
    if word[:2] == full[:2][::-1]:
        mended.append((word[2:], full[2:]))
    return any(_is_near(rest, full_rest, slips - 1) for rest, full_rest in mended)


def with_advantage(expression: Expression, end: End) -> Expression:
    """Roll the only lone d20 twice, each with its own modifiers, and keep one."""
    lone = [pool for pool in pools(expression) if pool.count == 1 and pool.die == D20]
    if len(lone) != 1:
        raise NotationError(
            f"Advantage and disadvantage need exactly one lone d20, and this has {len(lone)}."
        )
    (d20,) = lone
    if any(map(adds_dice, d20.modifiers)):
        raise NotationError("A d20 that explodes into more dice cannot be rolled this way.")
    if not are_die_rules(d20.modifiers):
        raise NotationError("This d20 already has a keep, so it is unclear which die would count.")
    twice = replace(d20, count=2, modifiers=(*d20.modifiers, Keep(end, 1)))
    return _rewritten(expression, lambda node: twice if node is d20 else node)


def doubled_dice(expression: Expression) -> Expression:
    """A critical hit: twice the dice, and the same numbers. The result is within the limits."""
    doubled = _rewritten(expression, _doubled)
    DiceAllowance().spend(doubled)
    return doubled


def dice_rolled_twice(expression: Expression) -> Expression:
    """As `doubled_dice`, but a pool with a keep, drop or count is rolled twice, and added up."""

    def twice(node: Expression) -> Expression:
        is_pool = isinstance(node, Pool)
        return Sum((node, node)) if is_pool and _chooses_or_counts(node) else _doubled(node)

    doubled = _rewritten(expression, twice)
    DiceAllowance().spend(doubled)
    return doubled


def _doubled(node: Expression) -> Expression:
    if _chooses_or_counts(node):
        raise NotationError(
            "A critical doubles the dice, which has no one meaning with a keep, drop, count or "
            "test. Write out the dice that you want."
        )
    if isinstance(node, Quotient):
        check_divisor(node.divisor)
    return replace(node, count=2 * node.count) if isinstance(node, Pool) else node


def _chooses_or_counts(node: Expression) -> bool:
    if isinstance(node, Pool):
        return bool(node.counting) or not are_die_rules(node.modifiers)
    return isinstance(node, Check) or (isinstance(node, Group) and bool(node.selections))


def _rewritten(node: Expression, change: Callable[[Expression], Expression]) -> Expression:
    """The tree with `change` applied to every node, from the leaves up."""

    def visit(child: Expression) -> Expression:
        return _rewritten(child, change)

    match node:
        case Number() | Pool():
            pass
        case Negation() | Absolute() | Labelled():
            node = replace(node, operand=visit(node.operand))
        case Sum():
            node = Sum(tuple(map(visit, node.terms)))
        case Product():
            node = Product(tuple(map(visit, node.factors)))
        case Quotient():
            node = Quotient(visit(node.dividend), visit(node.divisor), node.rounding)
        case Extreme() | Group():
            node = replace(node, members=tuple(map(visit, node.members)))
        case Check():
            node = Check(visit(node.left), node.comparison, visit(node.right))
        case _:
            assert_never(node)
    return change(node)
