"""What else an accepted request probably means, at the player's table or in their last dice tool.

The request keeps its meaning; a reply only names these beside it. Each rule in `_RULES` looks at
one roll and proposes freely, and only what proves to parse leaves this module.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from core.dice.expression import (
    D20,
    Comparison,
    Condition,
    Count,
    Die,
    Explode,
    Explosion,
    Expression,
    Number,
    Part,
    Pool,
    Product,
    Request,
    Sum,
    Target,
    are_die_rules,
    only_part,
)
from core.dice.faces import top_face
from core.dice.reading import spell
from core.dice.trees import constant, has_d20, pools
from core.errors import DicestatError
from core.parser import name_key, parse, unshadowed

_MOST_READINGS = 2
_LARGEST_BONUS = 30

_D6, _D10, _D66, _D100 = map(Die.numbered, (6, 10, 66, 100))

# Most requests are plain sums or d20 checks, and need not be shown to any rule.
_ORDINARY = re.compile(
    r"[0-9]*d(?!66)[0-9]+(?:k[hl]?[0-9]*)?(?: ?[-+] ?[0-9d]+)*"
    r"|1?d20(?:[-+][0-9]+)*(?: adv| dis)?(?: vs [0-9]+)?"
)
# Leaves out a pasted command, the repeat and the comment.
_DICE_TYPED = re.compile(
    r"[\s`]*(?:[/!]r(?:oll)?\s+)?(?:[0-9]+\s*[x#]\s*)?((?:\[[^\]]*\]|[^#`])*)", re.IGNORECASE
)
_LABEL = re.compile(r"(\[[^\]]*\])")
_MINUS_SIGNS = str.maketrans("\u2212\u2013\u2014", "---")

# Roll20 has none of the words that `strict` follows, and `ro<3` is Avrae's way to reroll 1 and 2.
_STRICT_SIGN = re.compile(
    r"(?P<strict>(?:cs|vs\.?|xo?|rr|t)\s*[<>]|ro<3(?![0-9]))|(?P<sign>[<>])\s*(?P<face>[0-9]+)",
    re.IGNORECASE,
)
_SIGNED_DIE = re.compile(r"\A([+-])\s*d(%|[0-9]+)(?![0-9a-z!])", re.IGNORECASE)
_CRIT = re.compile(r"\s*(?<![a-z])crit\b", re.IGNORECASE)
_LAST_TIMES = re.compile(r"\s+[x×]\s*([0-9]+)(?=(?:\s+[a-z]+)*\Z)", re.IGNORECASE)
_EDGE = r"(?:with\s+)?(?:adv|dis|disadv|(?:dis)?advantage)"
_EDGE_LAST = re.compile(rf"(?<=\S)\s+({_EDGE})\b(?!.*\bvs\b)", re.IGNORECASE)
_EDGE_AS_LABEL = re.compile(rf"\[\s*({_EDGE})\s*\]", re.IGNORECASE)
_X_AND_NUMBER = re.compile(r"[0-9]x[0-9]", re.IGNORECASE)

# A die, the comments that ask for a count of it, that count, and who counts so.
_COUNTS = (
    (_D6, {"hits", "successes"}, "cs>=5", "Shadowrun counts each 5 and 6."),
    (_D6, {"successes", "sixes"}, "cs>=6", "Year Zero games count each 6."),
    (_D10, {"hits", "successes"}, "cs>=6", "Vampire counts each die of 6 or more."),
    (_D10, {"hits", "successes"}, "cs>=8", "Chronicles of Darkness counts each die of 8 or more."),
)
# The comments that ask for a modifier, that modifier, and what it does.
_MODIFIERS = (
    ({"mt", "matches", "matching"}, "mt", "With no space, mt counts the faces that match."),
    ({"unique"}, "u", "The modifier u rerolls repeats until all the dice differ."),
    ({"s", "sort", "sorted", "ascending"}, "s", "The modifier s shows the dice sorted."),
    ({"descending"}, "sd", "The modifier sd shows the highest dice first."),
    ({"middle", "mid"}, "km1", "The modifier km keeps the middle die."),
)
# A game's key, its die, its name, and the comments that stand for it.
_POOL_GAMES = (
    ("blades", _D6, "Blades in the Dark", {"blades", "bitd", "fitd", "blades in the dark"}),
    ("sr", _D6, "Shadowrun", {"sr", "shadowrun"}),
    ("yz", _D6, "Year Zero", {"yz", "yze", "myz", "year zero"}),
    ("v5", _D10, "Vampire", {"v5", "vtm"}),
    ("wod", _D10, "World of Darkness", {"wod", "owod", "v20"}),
    ("cofd", _D10, "Chronicles of Darkness", {"cofd", "nwod"}),
    ("exalted", _D10, "Exalted", {"exalted"}),
)


class Reading(NamedTuple):
    """Another request in its canonical spelling, and one sentence on why it may be the one."""

    spelling: str
    why: str


class _Roll(NamedTuple):
    """One part of a request. `typed` is its dice and target, or empty if they cannot be told."""

    part: Part
    typed: str
    saved: Mapping[str, str]

    @property
    def remark(self) -> str:
        """The comment, unless it is only the name of a saved roll."""
        key = name_key(self.part.comment) if self.part.comment else ""
        return "" if key in self.saved else key

    def edited(self, pattern: re.Pattern[str], new: str | Callable[[re.Match[str]], str]) -> Part:
        """The roll as if it had been typed with this change outside its labels."""
        pieces = _LABEL.split(self.typed)
        pieces[::2] = [pattern.sub(new, piece) for piece in pieces[::2]]
        if "".join(pieces) == self.typed:
            return self.part
        other = only_part(parse("".join(pieces), saved=self.saved))
        return replace(other, repeats=self.part.repeats, comment=self.part.comment)

    def written(self, dice: str, *, comment: bool = True) -> str:
        """Other dice, with this roll's repeat and comment."""
        text = f"{self.part.repeats}x {dice}" if self.part.repeats > 1 else dice
        return f"{text} # {self.part.comment}" if comment and self.part.comment else text


def other_readings(
    typed: str, request: Request, *, platonic: bool = False, saved: Mapping[str, str] | None = None
) -> tuple[Reading, ...]:
    """At most two other likely meanings of `typed`, which parsed as `request`; likeliest first."""
    if _ORDINARY.fullmatch(typed) or request.plays:
        return ()
    rolls = _rolls(typed, request, saved or {})
    found: dict[str, Reading] = {}
    for rule in _RULES:
        # A player who means it in one roll means it in all, so a rule rewrites them together.
        proposals = [_proposals(rule, roll) for roll in rolls]
        for turn in range(max(map(len, proposals))):
            chosen = [each[min(turn, len(each) - 1)] if each else None for each in proposals]
            text = "; ".join(
                reading.spelling if reading else spell(roll.part)
                for reading, roll in zip(chosen, rolls, strict=True)
            )
            with suppress(DicestatError):
                if (other := parse(text, platonic=platonic)) != request:
                    why = next(reading.why for reading in chosen if reading)
                    spelt = "; ".join(unshadowed(spell(part), saved or {}) for part in other.parts)
                    found.setdefault(spelt, Reading(spelt, why))
    return tuple(found.values())[:_MOST_READINGS]


def _rolls(typed: str, request: Request, saved: Mapping[str, str]) -> list[_Roll]:
    if not typed.isascii():
        typed = unicodedata.normalize("NFKC", typed).translate(_MINUS_SIGNS)
    texts = [found[1].strip() for text in typed.split(";") if (found := _DICE_TYPED.match(text))]
    if len(texts) != len(request.plain_parts):
        # A saved name stood for several rolls.
        texts = [""] * len(request.plain_parts)
    return [_Roll(part, text, saved) for part, text in zip(request.plain_parts, texts, strict=True)]


def _proposals(rule: Callable[[_Roll], Iterator[Reading]], roll: _Roll) -> list[Reading]:
    if roll.part.strike:
        return []
    try:
        return list(rule(roll))
    except DicestatError:
        return []


def _pool_and_bonus(node: Expression) -> tuple[Pool, int] | None:
    """The parts of a roll that is one pool and nothing else but numbers added to it."""
    match node:
        case Pool():
            return node, 0
        case Sum((Pool() as pool, *rest)) | Sum((*rest, Pool() as pool)):
            bonus = constant(Sum(tuple(rest)))
            return None if bonus is None else (pool, bonus)
    return None


def _inclusive_signs(roll: _Roll) -> Iterator[Reading]:
    if "<" not in roll.typed and ">" not in roll.typed:
        return
    signs = [each for each in _STRICT_SIGN.finditer(_LABEL.sub("", roll.typed)) if each["sign"]]
    if signs:
        other = roll.edited(
            _STRICT_SIGN, lambda each: each["strict"] or f"{each['sign']}={each['face']}"
        )
        sign, face = signs[0].group("sign", "face")
        yield Reading(spell(other), f"In Roll20, {sign}{face} includes the {face}.")


def _explosion_as_count(roll: _Roll) -> Iterator[Reading]:
    match roll.part.expression:
        case Pool(count, die, (Explode(kind, condition),), None) as pool if (
            count >= 4 and "!" in roll.typed and condition.comparison.startswith(">")
        ):
            top = top_face(die)
            if condition.matches(top - 1):
                explosion = Explode(kind, Condition(Comparison.EQUAL, top))
                counted = replace(pool, modifiers=(explosion,), counting=Count(condition))
                yield Reading(
                    spell(replace(roll.part, expression=counted)),
                    f"Here {condition.comparison}{condition.number} says which dice explode, "
                    "but it could count successes.",
                )


def _roll_under(roll: _Roll) -> Iterator[Reading]:
    match roll.part:
        case Part(Pool(1, die, (), None), Target(Comparison.AT_LEAST, against)) if (
            die == _D100
            and 0 < (constant(against) or 0) < 100
            and "vs" in roll.typed.lower()
            and not {">", "≥"} & set(roll.typed)
        ):
            under = replace(roll.part, goal=Target(Comparison.AT_MOST, against))
            yield Reading(spell(under), "In most percentile games, you roll the target or less.")


def _target_for_each_die(roll: _Roll) -> Iterator[Reading]:
    match roll.part:
        case Part(Pool(count, die, modifiers, None) as pool, Target(comparison, Number(face))) if (
            die.is_numbered
            and 1 < face <= die.sides
            and are_die_rules(modifiers)
            and not any(_explosion_as_count(roll))
        ):
            # Two small dice are added in most games, and so are 3d6 that must roll low.
            is_pool = count >= 3 or (count == 2 and die == D20)
            if is_pool and not (pool == Pool(3, _D6) and comparison.startswith("<")):
                counted = replace(pool, counting=Count(Condition(comparison, face)))
                yield Reading(
                    spell(replace(roll.part, expression=counted, goal=None)),
                    f"Dice pool games test each die against {face}, not the total.",
                )


def _bare_bonus(roll: _Roll) -> Iterator[Reading]:
    if roll.typed.startswith(("+", "-")):
        bonus = constant(roll.part.expression)
        if bonus is not None and abs(bonus) <= _LARGEST_BONUS:
            sign = "" if (written := spell(roll.part.expression)).startswith("-") else "+"
            check = only_part(parse(f"1d20{sign}{written}")).expression
            why = "A bonus alone rolls no dice, and usually goes with a d20."
            yield Reading(spell(replace(roll.part, expression=check)), why)


def _foundry_explosion(roll: _Roll) -> Iterator[Reading]:
    def exploding(pool: Pool, comparison: Comparison, face: int) -> Pool:
        return replace(pool, modifiers=(Explode(Explosion.ADD, Condition(comparison, face)),))

    match roll.part.expression:
        case Product((Pool(_, die, (), None) as pool, Number(number))) if _X_AND_NUMBER.search(
            roll.typed
        ):
            match roll.part.goal:
                case Target(comparison, Number(face)) if (
                    face <= die.sides and "vs" not in roll.typed.lower()
                ):
                    yield Reading(
                        roll.written(f"{spell(exploding(pool, comparison, face))}lim{number}"),
                        f"In Foundry, x{number} before a test explodes, adding at most {number}.",
                    )
                # Dice are multiplied by small or round numbers, and explode on their top faces.
                case _ if max(7, die.sides - 2) <= number <= die.sides and number % 5:
                    other = replace(roll.part, expression=exploding(pool, Comparison.EQUAL, number))
                    yield Reading(spell(other), f"In Foundry, x{number} explodes on {number}.")


def _times_as_repeat(roll: _Roll) -> Iterator[Reading]:
    found = _LAST_TIMES.search(roll.typed)
    if found and roll.part.repeats == 1 and (times := int(found[1])) > 1:
        once = roll.edited(_LAST_TIMES, "")
        # Dice alone, as in `2d6 x 10`, are often multiplied, but a d20 hardly ever is.
        if has_d20(once.expression) or once.goal or isinstance(roll.part.expression, Sum):
            why = f"Here x{times} multiplies what is just before it, but it could repeat the roll."
            yield Reading(spell(replace(once, repeats=times)), why)


def _their_advantage(roll: _Roll) -> Iterator[Reading]:
    if roll.part.target and (found := _EDGE_LAST.search(roll.typed)):
        plain = roll.edited(_EDGE_LAST, "")
        if plain.target and plain.expression != roll.part.expression:
            theirs = only_part(parse(f"{spell(plain.target.against)} {found[1]}")).expression
            other = replace(plain, goal=replace(plain.target, against=theirs))
            why = f"Here {found[1]} is for the first roll, but it could be for the second."
            yield Reading(spell(other), why)


def _label_as_advantage(roll: _Roll) -> Iterator[Reading]:
    if found := _EDGE_AS_LABEL.search(roll.typed):
        plain = only_part(parse(_EDGE_AS_LABEL.sub("", roll.typed), saved=roll.saved))
        if all(pool.count == 1 for pool in pools(plain.expression) if pool.die == D20):
            dice = only_part(parse(f"{spell(plain.expression)} {found[1]}")).expression
            why = "Words in square brackets are only a label, and change no dice."
            yield Reading(spell(replace(roll.part, expression=dice)), why)


def _signed_die(roll: _Roll) -> Iterator[Reading]:
    if found := _SIGNED_DIE.match(roll.typed):
        sign, size = found.groups()
        # Percentile dice are better when low.
        end = "h" if (sign == "+") != (size == "%") else "l"
        meaning = "advantage" if sign == "+" else "disadvantage"
        other = roll.edited(_SIGNED_DIE, f"2d{size}k{end}1")
        yield Reading(spell(other), f"In Dice Maiden, {sign}d{size} rolls with {meaning}.")


def _critical_attack(roll: _Roll) -> Iterator[Reading]:
    if "crit" in roll.typed.lower() and any(
        pool.die == D20 and pool.count == 2 for pool in pools(roll.part.expression)
    ):
        other = roll.edited(_CRIT, "")
        if other != roll.part:
            yield Reading(spell(other), "Here crit doubles the d20, but it is meant for damage.")


def _more_dice(roll: _Roll) -> Iterator[Reading]:
    match roll.saved and _pool_and_bonus(roll.part.expression):
        case (Pool(counting=Count()) as pool, int(bonus)) if bonus and pool.count + bonus > 0:
            # A bonus that was saved with the pool was meant as it stands.
            terms = [name_key(term.strip()) for term in re.split("[-+]", roll.typed)]
            if len(terms) > 1 and any(term in roll.saved for term in terms):
                other = replace(roll.part, expression=replace(pool, count=pool.count + bonus))
                why = f"Here {bonus:+} changes the successes, but it could change the dice."
                yield Reading(spell(other), why)


def _digit_dice(roll: _Roll) -> Iterator[Reading]:
    if roll.part.expression == Pool(1, _D66):
        digits = Sum((Product((Pool(1, _D6), Number(10))), Pool(1, _D6)))
        why = "On most tables, d66 is two d6 read as tens and units."
        yield Reading(spell(replace(roll.part, expression=digits)), why)


def _comment_as_rule(roll: _Roll) -> Iterator[Reading]:
    """The comment becomes the rule, so these readings leave it out."""
    if not (remark := roll.remark):
        return
    match roll.part:
        case Part(Pool(count, die, modifiers, None) as pool, None):
            for its_die, remarks, counting, why in _COUNTS:
                if die == its_die and remark in remarks and count >= 3:
                    yield Reading(roll.written(spell(pool) + counting, comment=False), why)
            for key, its_die, game, remarks in _POOL_GAMES:
                if die == its_die and remark in remarks and not modifiers:
                    why = f"{game} does not add its dice up."
                    yield Reading(roll.written(f"{key} {count}", comment=False), why)
        case Part(Pool(1, die, (), None), Target(Comparison.AT_MOST, Number(skill))) if (
            die == _D100 and remark in ("hard", "extreme")
        ):
            share = "half" if remark == "hard" else "a fifth of"
            why = f"In Call of Cthulhu, {remark} needs {share} the skill."
            yield Reading(roll.written(f"coc {skill} {remark}", comment=False), why)


def _comment_as_modifier(roll: _Roll) -> Iterator[Reading]:
    found = _pool_and_bonus(roll.part.expression)
    for remarks, modifier, why in _MODIFIERS:
        if roll.remark in remarks and found and found[0].count > 1:
            dice = spell(found[0])
            bare = spell(replace(roll.part, repeats=1, comment=""))
            yield Reading(roll.written(bare.replace(dice, dice + modifier, 1), comment=False), why)


def _action_roll(roll: _Roll) -> Iterator[Reading]:
    if (target := roll.part.target) and target.against == Pool(2, _D10):
        found = _pool_and_bonus(roll.part.expression)
        if found and found[0] == Pool(1, _D6):
            why = "Ironsworn compares the score with each d10, not with their sum."
            yield Reading(roll.written(f"ironsworn {found[1]:+}"), why)


# Likeliest first, where several fit the same roll.
_RULES = (
    _times_as_repeat,
    _their_advantage,
    _label_as_advantage,
    _signed_die,
    _inclusive_signs,
    _explosion_as_count,
    _foundry_explosion,
    _roll_under,
    _target_for_each_die,
    _bare_bonus,
    _critical_attack,
    _more_dice,
    _digit_dice,
    _comment_as_rule,
    _comment_as_modifier,
    _action_roll,
)
