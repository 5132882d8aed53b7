"""What each order in the `vocabulary` does to a roll.

A reading takes a part and the order's number, and raises `NotationError` if it does not fit.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile

from core.dice.expression import (
    D20,
    Acts,
    Clamp,
    Comparison,
    Condition,
    Count,
    Die,
    DieRule,
    Drop,
    End,
    Explode,
    Explosion,
    Expression,
    Extreme,
    Group,
    Keep,
    KeepMiddle,
    Measured,
    Modifier,
    Negation,
    Number,
    Part,
    Pool,
    Product,
    Quotient,
    Reroll,
    Rounding,
    Selection,
    Strike,
    Sum,
    Target,
    acts,
    adds_dice,
    are_die_rules,
)
from core.dice.faces import top_face
from core.dice.limits import MAX_REPEATS
from core.dice.trees import has_d20, pools, sum_of, terms_of, written_out
from core.errors import NotationError
from core.parser.pool_checks import Rules
from core.parser.rewriting import (
    UnsayableError,
    check_dice_act_alone,
    check_gives_no_name,
    doubled_dice,
    with_pools,
)
from core.parser.size import check_divisor

_D4 = Die.numbered(4)
_ADDED = Pool(1, _D4)
_ALREADY = "These dice already have a rule of this kind."


class NeedsGameError(UnsayableError):
    """The order fits the roll, but only a game's check can say it: `check`, if that is known."""

    check = ""


def with_d20s(end: End, part: Part, count: int) -> Part:
    """Roll the only lone d20 `count` times, each with its own modifiers, and keep one.

    Advantage that the dice already have does not add up, and it cancels with disadvantage.
    """
    if edged := _edged_d20(part):
        if edged.modifiers[-1] != Keep(end, 1):
            return with_one_d20(part)
        return _with_pool(part, edged, replace(edged, count=max(count, edged.count)))
    if (bare := bare_d20s(part)) and bare.count == count:
        return _with_pool(part, bare, replace(bare, modifiers=(Keep(end, 1),)))
    lone = [pool for pool in pools(part.expression) if pool.count == 1 and pool.die == D20]
    if len(lone) != 1:
        raise NotationError(
            f"Advantage and disadvantage need exactly one lone d20, and this has {len(lone)}."
        )
    (d20,) = lone
    if any(map(adds_dice, d20.modifiers)):
        raise NotationError("A d20 that explodes into more dice cannot be rolled this way.")
    check_dice_act_alone(d20)
    if not are_die_rules(d20.modifiers):
        raise NotationError("This d20 already has a keep, so it is unclear which die would count.")
    several = replace(d20, count=count, modifiers=(*d20.modifiers, Keep(end, 1)))
    return _with_pool(part, d20, several)


def with_one_d20(part: Part) -> Part:
    """Without any advantage or disadvantage that is written into the dice."""
    if edged := _edged_d20(part):
        return _with_pool(part, edged, replace(edged, count=1, modifiers=edged.modifiers[:-1]))
    return part


def bare_d20s(part: Part) -> Pool | None:
    """The roll's d20s, if they are several that are simply added up."""
    d20s = _only_d20s(part)
    return d20s if d20s and d20s.count > 1 and not d20s.modifiers else None


def _edged_d20(part: Part) -> Pool | None:
    match _only_d20s(part):
        case Pool(2 | 3, _, (*rules, Keep(_, 1))) as d20s if all(
            acts(rule) is Acts.ALONE and not adds_dice(rule) for rule in rules
        ):
            return d20s
    return None


def _only_d20s(part: Part) -> Pool | None:
    found = [pool for pool in pools(part.expression) if pool.die == D20]
    return found[0] if len(found) == 1 and not found[0].counting else None


def on_target(reading: Callable[[Part, int], Part], part: Part, number: int) -> Part:
    """The reading, carried out on the other side of an opposed roll."""
    assert part.target is not None
    against = reading(Part(part.target.against), number).expression
    return replace(part, goal=replace(part.target, against=against))


def critical(part: Part, _: int) -> Part:
    _require(
        part.strike is None,
        "Here the d20 decides what is critical. To widen that, give the lowest face: crit 19.",
    )
    return replace(part, expression=doubled_dice(part.expression))


def critical_damage(part: Part, number: int) -> Part:
    _require(
        part.strike is not None or not has_d20(part.expression),
        "A critical doubles the dice of the damage, and not the d20.",
    )
    return critical(part, number)


def flat_damage(part: Part, damage: int, *, is_save: bool) -> Part:
    _require(part.strike is None, "This roll already has its damage.")
    _require(has_d20(part.expression), "A hit or a save follows a roll of a d20.")
    dealt = Number(damage)
    return replace(part, strike=Strike(part.expression, None, dealt, dealt, is_save=is_save))


def saved_for_nothing(part: Part, _: int) -> Part:
    _require(part.strike is not None and part.strike.is_save, "This rule is for a save.")
    raise UnsayableError(
        "With save, a success always takes half the damage. "
        "For none, write the test out, as in if(1d20+2>=15, 0, 8d6).",
        has_example=True,
    )


def critical_from(part: Part, face: int) -> Part:
    if part.strike is None or part.strike.is_save:
        raise NotationError(
            "A critical range belongs to an attack with its damage, "
            "as in 1d20+5 vs 15 crit 19 hit 1d8+3.",
            has_example=True,
        )
    _require(2 <= face <= 20, "The lowest face of a critical must be from 2 to 20.")
    return replace(part, strike=replace(part.strike, crit=face))


def saved_for_half(part: Part, _: int) -> Part:
    """A save says so already. Damage with a DC becomes that of a plain d20's save."""
    if part.strike and part.strike.is_save:
        return part
    if part.strike or not part.target or has_d20(part.expression):
        raise NotationError(
            "A save is written with its roll, its DC and then the damage, "
            "as in 1d20+2 vs 15 save 8d6.",
            has_example=True,
        )
    d20, damage = Pool(1, D20), part.expression
    return replace(part, expression=d20, strike=Strike(d20, None, damage, damage, is_save=True))


def halved_unless_save(part: Part, divisor: int) -> Part:
    if part.strike is None:
        return divided(part, divisor)
    return part if part.strike.is_save else on_damage(divided, part, divisor)


def on_damage(reading: Callable[[Part, int], Part], part: Part, number: int) -> Part:
    """The reading, carried out on the damage of an attack or a save."""
    assert part.strike is not None
    result = reading(replace(part, expression=part.strike.damage, strike=None), number)
    strike = replace(part.strike, damage=result.expression)
    return replace(result, expression=part.expression, strike=strike)


def selected(kind: type[Keep | Drop], end: End, part: Part, count: int) -> Part:
    return _selected(part, kind(end, count))


def middle_kept(part: Part, count: int) -> Part:
    return _selected(part, KeepMiddle(count))


def _selected(part: Part, selection: Selection) -> Part:
    several = [pool for pool in pools(part.expression) if pool.count > 1]
    _require(len(several) == 1, "A keep or a drop needs exactly one pool of several dice.")
    (chosen,) = several
    _require(not _is_ranked(chosen), "These dice already have a keep or a drop.")
    changed = _modified(chosen, (*chosen.modifiers, selection))
    return _with_pool(part, chosen, changed)


def rerolled_once(part: Part, face: int) -> Part:
    return _ruled(part, lambda _: Reroll((Condition(Comparison.EQUAL, face),), once=True))


def rerolled_until_gone(part: Part, face: int) -> Part:
    return _ruled(part, lambda _: Reroll((Condition(Comparison.EQUAL, face),), once=False))


def low_rerolled_once(part: Part, face: int) -> Part:
    return _ruled(part, lambda _: Reroll((Condition(Comparison.AT_MOST, face),), once=True))


def exploding(part: Part, _: int) -> Part:
    return _ruled(part, lambda die: _explosion(die, Comparison.EQUAL, top_face(die)))


def exploding_on(part: Part, face: int) -> Part:
    return _ruled(part, lambda die: _explosion(die, Comparison.EQUAL, face))


def exploding_from(part: Part, face: int) -> Part:
    return _ruled(part, lambda die: _explosion(die, Comparison.AT_LEAST, face))


def each_at_least(part: Part, face: int) -> Part:
    return _ruled(part, lambda _: Clamp(End.LOWEST, face))


def each_at_most(part: Part, face: int) -> Part:
    return _ruled(part, lambda _: Clamp(End.HIGHEST, face))


def maximised(part: Part, _: int) -> Part:
    return _ruled(_damage(part), lambda die: Clamp(End.LOWEST, top_face(die)))


def total_at_least(part: Part, total: int) -> Part:
    return replace(part, expression=Extreme(End.HIGHEST, (part.expression, Number(total))))


def total_at_most(part: Part, total: int) -> Part:
    return replace(part, expression=Extreme(End.LOWEST, (part.expression, Number(total))))


def great_weapon_2014(part: Part, _: int) -> Part:
    return low_rerolled_once(_plain_damage(part), 2)


def great_weapon_2024(part: Part, _: int) -> Part:
    return damage_at_least(part, 3)


def damage_at_least(part: Part, face: int) -> Part:
    return each_at_least(_plain_damage(part), face)


def d20_rerolled(part: Part, face: int) -> Part:
    return rerolled_once(_d20_roll(part), face)


def d20_twice(part: Part, _: int) -> Part:
    _require(not any(pool.modifiers for pool in pools(part.expression)), _ALREADY)
    return with_d20s(End.HIGHEST, part, 2)


def d20_at_least(part: Part, face: int) -> Part:
    return each_at_least(_d20_roll(part), face)


def better_of_two(part: Part, _: int) -> Part:
    roll = _damage(part).expression
    is_done = any(isinstance(term, Group | Extreme) for term in terms_of(roll))
    _require(not is_done and not any(map(_is_ranked, pools(roll))), _ALREADY)
    check_gives_no_name(roll)
    return replace(part, expression=Group((roll, roll), (Keep(End.HIGHEST, 1),)))


def d4_added(part: Part, _: int) -> Part:
    return _with_d4(part, _ADDED)


def d4_subtracted(part: Part, _: int) -> Part:
    return _with_d4(part, Negation(_ADDED))


def with_tens_dice(kind: str, part: Part, count: int) -> Part:
    _require(part.expression == Pool(1, Die.numbered(100)), "This rule is for a d100.")
    error = NeedsGameError(
        f"A {kind} die belongs to a check of Call of Cthulhu, such as coc 60 {kind} 1.",
        has_example=True,
    )
    if part.target and isinstance(skill := part.target.against, Number):
        error.check = f"coc {skill.value} {kind} {count}"
    raise error


def divided(part: Part, divisor: int, rounding: Rounding = Rounding.DOWN) -> Part:
    check_divisor(Number(divisor))
    return replace(part, expression=Quotient(part.expression, Number(divisor), rounding))


def divided_up(part: Part, divisor: int) -> Part:
    return divided(part, divisor, Rounding.UP)


def multiplied(part: Part, factor: int) -> Part:
    return replace(part, expression=Product((part.expression, Number(factor))))


def total_multiplied(part: Part, factor: int) -> Part:
    return on_damage(multiplied, part, factor) if part.strike else multiplied(part, factor)


def resisted(part: Part, divisor: int) -> Part:
    # A lone d4 is the cantrip of that name.
    _require(
        not isinstance(part.expression, Quotient) and part.expression != Pool(1, _D4), _ALREADY
    )
    return divided(_damage(part), divisor)


def vulnerable(part: Part, factor: int) -> Part:
    _require(not isinstance(part.expression, Product), _ALREADY)
    return multiplied(_damage(part), factor)


def repeated(part: Part, times: int) -> Part:
    _require(part.repeats == 1, "This roll already repeats.")
    _require(1 <= times <= MAX_REPEATS, f"A roll can be repeated from 1 to {MAX_REPEATS} times.")
    return replace(part, repeats=times)


def counted(comparison: Comparison, part: Part, face: int) -> Part:
    pool = part.expression
    if not isinstance(pool, Pool) or pool.count < 3 or pool.counting:
        raise NotationError("Only a pool of dice can be counted.")
    _require(not _is_ranked(pool), "These dice already have a keep or a drop.")
    counting = replace(pool, counting=Count(Condition(comparison, face)))
    return replace(part, expression=_modified(counting, pool.modifiers))


def tested(comparison: Comparison, part: Part, total: int) -> Part:
    _require(part.goal is None, "A roll can be tested against only one target.")
    return replace(part, goal=Target(comparison, Number(total)))


def turned(comparison: Comparison, part: Part, _: int) -> Part:
    if part.target is None or part.target.comparison is comparison:
        raise NotationError("There is no target to turn round.")
    return replace(part, goal=Target(comparison, part.target.against))


def _require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise NotationError(otherwise)


def _is_ranked(pool: Pool) -> bool:
    return any(acts(modifier) is Acts.BY_RANK for modifier in pool.modifiers)


def _d20_roll(part: Part) -> Part:
    _require(has_d20(part.expression), "This rule is for a roll of a d20.")
    return part


def _damage(part: Part) -> Part:
    dice = list(pools(part.expression))
    is_check = any(pool.die in (D20, Die.numbered(100)) or pool.counting for pool in dice)
    is_check = is_check or any(isinstance(node, Measured) for node in written_out(part.expression))
    _require(bool(dice) and not is_check, "This rule is for a roll of damage.")
    return part


def _plain_damage(part: Part) -> Part:
    _require(not any(pool.modifiers for pool in pools(part.expression)), _ALREADY)
    return _damage(part)


def _with_d4(part: Part, term: Expression) -> Part:
    terms = terms_of(_d20_roll(part).expression)
    # A d4 that was typed is taken to be this one. Another order's is not.
    _require(
        not any(pool.die == _D4 and pool is not _ADDED for pool in pools(part.expression)), _ALREADY
    )
    # In `vs 15 +1d4 bless`, it was typed on the wrong side.
    if part.target and term in (against := terms_of(part.target.against))[1:]:
        rest = [each for each in against if each != term] or [term]
        target = replace(part.target, against=sum_of(rest))
        part = replace(part, goal=target)
    return replace(part, expression=Sum((*terms, term)))


def _explosion(die: Die, comparison: Comparison, face: int) -> Explode:
    comparison = Comparison.EQUAL if face == top_face(die) else comparison
    return Explode(Explosion.ADD, Condition(comparison, face))


def _ruled(part: Part, rule_for: Callable[[Die], DieRule]) -> Part:
    """With a rule on the d20, or on all dice if there is none. It acts before any keep or drop."""
    _require(any(pools(part.expression)), "There are no dice for this rule to act on.")
    only_d20 = has_d20(part.expression)

    def change(pool: Pool) -> Pool:
        if only_d20 and pool.die != D20:
            return pool
        check_dice_act_alone(pool)
        rule = rule_for(pool.die)
        _require(not any(type(each) is type(rule) for each in pool.modifiers), _ALREADY)
        first = tuple(takewhile(lambda each: acts(each) is Acts.ALONE, pool.modifiers))
        return _modified(pool, (*first, rule, *pool.modifiers[len(first) :]))

    return _with_pools(part, change)


def _modified(pool: Pool, modifiers: tuple[Modifier, ...]) -> Pool:
    """The pool with these modifiers, checked as if they had been typed."""
    rules = Rules(pool.count, pool.die)
    for modifier in modifiers:
        rules.add(modifier)
    if pool.counting:
        rules.check_count(pool.counting.success)
    return replace(pool, modifiers=modifiers)


def _with_pool(part: Part, old: Pool, new: Pool) -> Part:
    return _with_pools(part, lambda pool: new if pool is old else pool)


def _with_pools(part: Part, change: Callable[[Pool], Pool]) -> Part:
    return replace(part, expression=with_pools(part.expression, change))
