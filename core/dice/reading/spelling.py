"""The canonical spelling of a tree, which parses back to that very tree.

Nothing is spelt in a way that depends on its surroundings: a count is always `cs`, and a test
takes `vs` wherever a bare comparison could be taken for one.
"""

import re
from itertools import groupby
from typing import assert_never

from core.dice.expression import (
    D20,
    FATE,
    Absolute,
    Bands,
    Check,
    Clamp,
    Comparison,
    Condition,
    Count,
    Dice,
    Die,
    Drop,
    End,
    Explode,
    Expression,
    Extreme,
    Group,
    Hint,
    If,
    Keep,
    KeepMiddle,
    Labelled,
    Let,
    Limited,
    Matches,
    Measured,
    Modifier,
    Negation,
    Number,
    OfAKind,
    Part,
    Play,
    Pool,
    Product,
    Quotient,
    Remainder,
    Request,
    Reroll,
    RolledPool,
    Rounding,
    Selection,
    Sorted,
    Straight,
    Strike,
    Sum,
    Target,
    Unique,
    Use,
    are_die_rules,
    keeps,
)
from core.dice.faces import lowest_face, top_face
from core.dice.limits import MAX_REPEATS
from core.dice.reading.game_forms import spell_check
from core.dice.trees import varies

_ARITHMETIC = Sum, Product, Quotient, Remainder


def spell(dice: Dice) -> str:
    if isinstance(dice, Request):
        return "; ".join(map(_part, dice.parts))
    return _part(dice) if isinstance(dice, Part | Play) else _whole(dice, False)


def _part(part: Part | Play) -> str:
    text = spell_check(part.check) if isinstance(part, Play) else _with_goal(part)
    if part.repeats > 1:
        text = f"{part.repeats}x {text}"
    if not part.comment:
        return text
    # `6 # 4d6` would be a repeat.
    return f"({text}) # {part.comment}" if text.isdigit() else f"{text} # {part.comment}"


def _strike(strike: Strike) -> str:
    text, damage = _whole(strike.roll, False), _expression(strike.damage, False)
    if strike.against is not None:
        text += f" vs {strike.against}"
    if strike.crit != 20:
        text += f" crit {strike.crit}"
    # Before a plain number, the word would be a comment.
    if not re.match(r"[0-9]+d|\([0-9(]", damage):
        damage = f"({damage})"
    text += f" {'save' if strike.is_save else 'hit'} {damage}"
    extra = f" +{_expression(strike.extra, False)}" if strike.extra else ""
    return f"{text} crit{' full' * strike.is_full}{extra}" if extra or strike.is_full else text


def _with_goal(part: Part) -> str:
    if part.strike:
        return _strike(part.strike)
    text = _whole(part.expression, False)
    match part.goal:
        case None:
            pass
        case Target():
            is_doubted = is_percentile_test(part) or each_die_could_meet(part)
            lead = " vs >=" if is_doubted else _versus(part.goal.comparison)
            target = _target(part.goal.against)
            if Hint.AGAINST_ARMOUR in part.hints and lead == " vs " and target[0].isdigit():
                lead, target = " vs ac ", target if target.isdigit() else f"({target})"
            text += lead + target
        case Bands():
            text += " vs " + ",".join(map(str, part.goal.thresholds))
            if part.goal.names:
                text += " as " + ", ".join(part.goal.names)
        case _:
            assert_never(part.goal)
    return text


def is_percentile_test(part: Part) -> bool:
    """A bare `vs` would be asked about here, and likewise in the next."""
    match part:
        case Part(Pool(1, die, (), None), Target(Comparison.AT_LEAST, against)):
            return die == Die.numbered(100) and not varies(against)
    return False


def each_die_could_meet(part: Part) -> bool:
    match part:
        case Part(Pool(count, die, modifiers, None), Target(Comparison.AT_LEAST, Number(face))):
            is_pool = count >= 3 and die.is_numbered and are_die_rules(modifiers)
            return is_pool and 1 < face <= die.sides <= D20.sides
    return False


def _target(against: Expression) -> str:
    text = _expression(against, False)
    # `vs 7-9` could be a band.
    return f"({text})" if re.fullmatch("[0-9]+-[0-9]+", text) else text


def _whole(node: Expression, rounded: bool) -> str:
    """Where nothing can follow that a `let` would take in."""
    if not isinstance(node, Let):
        return _expression(node, rounded)
    return f"let ${node.name}={_expression(node.value, rounded)} in {_whole(node.body, rounded)}"


def _expression(node: Expression, rounded: bool) -> str:
    """`rounded` holds inside a rounding function, where every division must name its own."""
    match node:
        case Number():
            return str(node.value)
        case Pool():
            return _pool(node, str(node.count))
        case Sum():
            first, *rest = node.terms
            return _inside(first, rounded, Sum) + "".join(_term(term, rounded) for term in rest)
        case Negation():
            return "-" + _inside(node.operand, rounded, *_ARITHMETIC)
        case Labelled():
            operand = _inside(node.operand, rounded, *_ARITHMETIC, Negation, Labelled)
            return f"{operand}[{node.label}]"
        case Product():
            first, *rest = node.factors
            later = [_inside(factor, rounded, *_ARITHMETIC) for factor in rest]
            return "*".join([_inside(first, rounded, Sum, Product, Remainder), *later])
        case Quotient():
            return _quotient(node, rounded)
        case Absolute():
            return f"abs({_expression(node.operand, rounded)})"
        case Extreme():
            name = "max" if node.end is End.HIGHEST else "min"
            return f"{name}({_members(node.members, rounded)})"
        case Group():
            selections = "".join(map(_selection, node.selections))
            return f"{{{_repeated(node.members, rounded)}}}{selections}"
        case Check():
            return f"({_check(node, rounded)})"
        case Remainder():
            divisor = _inside(node.divisor, rounded, *_ARITHMETIC, Negation)
            return f"{_inside(node.dividend, rounded, *_ARITHMETIC)}%{divisor}"
        case _:
            return _compound(node, rounded)


def _compound(node: RolledPool | If | Let | Use | Measured | Sorted, rounded: bool) -> str:
    match node:
        case RolledPool():
            sides = None if node.sides is None else _bracketed(node.sides, rounded)
            is_typed = isinstance(node.count, Number)
            count = spell(node.count) if is_typed else _bracketed(node.count, rounded)
            return _pool(node.like, count, sides)
        case If():
            test = node.test
            text = _check(test, rounded) if isinstance(test, Check) else _expression(test, rounded)
            return f"if({text},{_members((node.then, node.otherwise), rounded)})"
        case Let():
            return f"({_whole(node, rounded)})"
        case Use():
            return f"${node.name} {''.join(map(_selection, node.selections))}".rstrip()
        case Measured():
            return _measured(node, rounded)
        case Sorted():
            order = "sa" if node.end is End.LOWEST else "sd"
            if isinstance(node.operand, Measured):
                return _measured(node.operand, rounded, order)
            return _expression(node.operand, rounded) + order
        case _:
            assert_never(node)


def _inside(node: Expression, rounded: bool, *looser: type[Expression]) -> str:
    """An operand, in parentheses if it is of a kind that binds more loosely than its place."""
    text = _expression(node, rounded)
    is_function = isinstance(node, Quotient) and _names_rounding(node, rounded)
    return f"({text})" if isinstance(node, looser) and not is_function else text


def _bracketed(node: Expression, rounded: bool) -> str:
    text = _expression(node, rounded)
    return text if isinstance(node, Check | Let) else f"({text})"


def _term(term: Expression, rounded: bool) -> str:
    if isinstance(term, Negation):
        return "-" + _inside(term.operand, rounded, Sum)
    return "+" + _inside(term, rounded, Sum)


def _members(members: tuple[Expression, ...], rounded: bool) -> str:
    return ",".join(_expression(member, rounded) for member in members)


def _repeated(members: tuple[Expression, ...], rounded: bool) -> str:
    """A repeat gives one object many times. Equal members typed apart are spelt apart."""
    written = []
    for _, same in groupby(members, key=id):
        member, *_ = run = list(same)
        text, most = _expression(member, rounded), MAX_REPEATS if varies(member) else 1
        # `2x 4+1d6` would multiply.
        sign = "#" if re.match(r"[({]*[0-9]++(?!d)", text) else "x "
        for left in range(len(run), 0, -most):
            times = min(left, most)
            written.append(text if times == 1 else f"{times}{sign}{text}")
    return ",".join(written)


def _measured(node: Measured, rounded: bool, order: str = "") -> str:
    source, measure = node.source, node.measure
    text = _expression(source, rounded)
    gap = " " if isinstance(source, Use) and not source.selections else ""
    match measure:
        case Count():
            return f"{text}{gap}{_count(measure, None)}{order}"
        case Matches(least, None):
            return f"{text}{gap}mt{'' if least == 2 else least}{order}"
        case Matches(least, condition):
            assert condition is not None
            return f"{text}{gap}mt{least}{condition.comparison}{condition.number}{order}"
        case OfAKind():
            return f"ofakind({text}{order})"
        case Straight():
            return f"straight({text}{order})"
        case _:
            assert_never(measure)


def _names_rounding(node: Quotient, rounded: bool) -> bool:
    # A plain fraction is refused as a factor unless it says that it rounds.
    is_fraction = not varies(node)
    return rounded or node.rounding is not Rounding.DOWN or is_fraction


def _quotient(node: Quotient, rounded: bool) -> str:
    named = _names_rounding(node, rounded)
    dividend = _inside(node.dividend, named, Sum, Remainder)
    text = f"{dividend}/{_inside(node.divisor, named, *_ARITHMETIC)}"
    return f"{node.rounding}({text})" if named else text


def _check(node: Check, rounded: bool) -> str:
    left = node.left
    last = left.terms[-1] if isinstance(left, Sum) else left
    ends_in_number = isinstance(last.operand if isinstance(last, Negation) else last, Number)
    alone = left.value if isinstance(left, Use) and not left.selections else left
    is_one_die = isinstance(alone, Pool) and alone == Pool(1, alone.die)
    test = node.comparison if ends_in_number or is_one_die else _versus(node.comparison)
    return f"{_expression(left, rounded)}{test}{_expression(node.right, rounded)}"


def _versus(comparison: Comparison) -> str:
    return " vs " if comparison is Comparison.AT_LEAST else f" vs {comparison}"


def _pool(pool: Pool, count: str, rolled_size: str | None = None) -> str:
    text = f"{count}d{rolled_size or die_size(pool.die)}"
    top = None if rolled_size else top_face(pool.die)
    for modifier in pool.modifiers:
        written = _modifier(modifier, top)
        if isinstance(_unlimited(modifier), Explode) and text.endswith("!"):
            # Or else `!` and `!` would run together into `!!`.
            text += _condition(Condition(Comparison.EQUAL, top_face(pool.die)))
        text += written
    return text if pool.counting is None else text + _count(pool.counting, pool)


def _unlimited(modifier: Modifier) -> Modifier:
    return modifier.rule if isinstance(modifier, Limited) else modifier


def die_size(die: Die) -> str:
    if die.is_numbered:
        return str(die.sides)
    if die == FATE:
        return "F"
    if isinstance(die.faces, range):
        return f"{{{die.faces[0]}..{die.faces[-1]}}}"
    return "{" + ",".join(map(str, die.faces)) + "}"


def _modifier(modifier: Modifier, top: int | None) -> str:
    match modifier:
        case Keep() | Drop() | KeepMiddle():
            return _selection(modifier)
        case Unique():
            return "u"
        case Limited():
            return f"{_modifier(modifier.rule, top)}lim{modifier.limit}"
        case Reroll():
            name = "ro" if modifier.once else "rr"
            return "".join(name + _condition(condition) for condition in modifier.conditions)
        case Explode():
            on_top_face = top is not None and modifier.condition == Condition(Comparison.EQUAL, top)
            return modifier.kind.value + ("" if on_top_face else _condition(modifier.condition))
        case Clamp():
            return f"{'mi' if modifier.end is End.LOWEST else 'ma'}{modifier.limit}"
        case _:
            assert_never(modifier)


def _selection(selection: Selection) -> str:
    if isinstance(selection, KeepMiddle):
        return f"km{selection.count}"
    action = "k" if keeps(selection) else "d"
    return f"{action}{'h' if selection.end is End.HIGHEST else 'l'}{selection.count}"


def _count(count: Count, pool: Pool | None) -> str:
    success, failure, double = count.success, count.failure, count.double
    text = f"cs{success.comparison}{success.number}"
    if pool and pool.die == D20 and (pool.count == 1 or pool.modifiers):
        # `cs` is refused on a single d20, and `t` is not.
        text = "t" + text.removeprefix("cs").removeprefix(">=")
    if double is not None:
        is_top = pool and double == Condition(Comparison.EQUAL, top_face(pool.die))
        text += f"ds{double.number}" if is_top else f"ds{double.comparison}{double.number}"
    if failure is None:
        return text
    if pool and failure == Condition(Comparison.EQUAL, lowest_face(pool.die)):
        return f"{text}f{_condition(failure)}"
    return f"{text}f{failure.comparison}{failure.number}"


def _condition(condition: Condition) -> str:
    if condition.comparison is Comparison.EQUAL and condition.number >= 0:
        return str(condition.number)
    return f"{condition.comparison}{condition.number}"
