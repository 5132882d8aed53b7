"""The words that a player expects to change a roll: a row for each order.

A row gives its phrases, its readings with the likeliest first, the stage at which it acts, and
whether it is carried out or asked about. `obeying` does the rest, so a new order is a new row.
"""

import re
from collections.abc import Callable
from enum import Enum, IntEnum, auto
from functools import partial
from typing import NamedTuple

from core.dice.expression import Comparison, Drop, End, Keep, Part
from core.parser import orders as do
from core.parser.cursor import DIE


class Stage(IntEnum):
    """Orders act in this sequence, whatever the one in which they were typed."""

    DAMAGE = auto()
    REROLL = auto()
    EXPLODE = auto()
    CLAMP = auto()
    SELECT = auto()
    MORE_DICE = auto()
    BONUS = auto()
    TOTAL = auto()
    GOAL = auto()
    REPEAT = auto()


class Policy(Enum):
    APPLY = auto()  # carried out, if just one reading fits the roll
    APPLY_TO_DAMAGE = auto()  # the same, but on a d20 only straight after the dice
    APPLY_TO_SAVE = auto()  # the same, but only on a roll that has the word `save` and its damage
    ASK = auto()
    ASK_IF_IT_FITS = auto()  # and otherwise a label, as in `1d4 bless`


# Given the number in the phrase, or else the row's own. Raises `NotationError` if it does not fit.
Reading = Callable[[Part, int], Part]


class Order(NamedTuple):
    """In `phrases`, a space is any spacing, `D` digits, and `N` digits or a number's name.

    Neither takes the 3 of `3 times`, which is `R`. `NAME` is a word for one up to thirty.
    An order with no readings is refused. One that `overrules` others, by their names, leaves them
    undone.
    """

    name: str
    phrases: str
    readings: tuple[Reading, ...] = ()
    stage: Stage = Stage.TOTAL
    policy: Policy = Policy.ASK
    number: int = 1
    overrules: tuple[str, ...] = ()
    among: Callable[[list[int]], int] = max  # which number counts, if the phrase has several


_APPLY, _IF_IT_FITS = Policy.APPLY, Policy.ASK_IF_IT_FITS
_HIGH, _LOW = "(?:highe(?:st|r)|best|top)", "(?:lowe(?:st|r)|worst|bottom)"
_KEEP, _DROP = "keep(?:s|ing)?", "(?:drop(?:s|ping)?|discard)"
_REROLL, _EXPLODE = "re-?roll(?:s|ed|ing)?", "explod(?:es?|ing)"
_HOW_MANY = "(?: N)?"
_CRITICAL = "crit(?:s|ical)? ?(?:on |range )?(?:a )?"
_TAKE = "(?:take (?:the )?)?"
_DAMAGE = "(?: (?:damage|dmg))?"
_HALF_OF = "(?! (?:orc|elf|plate|dragon|giant|ogre|cover))"
_FLAT = r"D(?: ?\+ ?D)*+(?! ?[-+*/])"
_ON_SAVE = "(?:on|if) (?:a )?(?:success(?:ful)?(?: save)?|saved?|pass(?:ed)?)"


def _ranked(verb: str, end: str) -> str:
    return f"{verb} (?:the )?(?:N {end}|{end}{_HOW_MANY})(?: di(?:c?e))?"


def _tests(*comparisons: str) -> tuple[Reading, ...]:
    return tuple(
        partial(reading, Comparison(comparison))
        for comparison in comparisons
        for reading in (do.counted, do.tested)
    )


_best, _worst = partial(do.with_d20s, End.HIGHEST), partial(do.with_d20s, End.LOWEST)
_keep_high, _keep_low = (partial(do.selected, Keep, end) for end in End)
_drop_high, _drop_low = (partial(do.selected, Drop, end) for end in End)

ADVANTAGE = Order(
    "adv", "(?:with |w/ ?|at )?adv(?:antage)?", (_best,), Stage.MORE_DICE, _APPLY, 2, ("dis",)
)
DISADVANTAGE = Order(
    "dis",
    "(?:with |w/ ?|at )?dis(?:adv(?:antage)?)?",
    *((_worst,), Stage.MORE_DICE, _APPLY, 2, ("adv", "eadv")),
)

# These two are followed by dice, which `trailing` reads. Before a saved name they act as well.
_OPENS_DAMAGE = (
    rf"(?=(?:[0-9]+ ?[-+*] ?)*[0-9]*{DIE}|[0-9]+d\(|[({{]+ ?(?:[-0-9]|{DIE}|let \$|[a-z]+\()"
    r"|(?:max|min|abs|floor|ceil|round|if)\()"
)
HIT = Order("hit", "(?:to |on (?:a )?)?hit:? ")
SAVE = Order("save", "save(?: for half)?:? ")

# Where two rows match at one place, the earlier wins.
# fmt: off
VOCABULARY = (
    Order("no half", f"(?:no (?:damage|dmg)|none|nothing|zero) {_ON_SAVE}|(?:no|not|without) half"
          "|(?:save )?negates?|(?:all |save )?or (?:nothing|none)|evasion",
          (do.saved_for_nothing,), Stage.REPEAT, _IF_IT_FITS),
    Order("flat hit", rf"(?:on (?:a )?)?(?<!to\s)hit:? {_FLAT}",
          (partial(do.flat_damage, is_save=False),), Stage.DAMAGE, among=sum),
    Order("flat save", f"save:? {_FLAT}",
          (partial(do.flat_damage, is_save=True), partial(do.tested, Comparison.AT_LEAST)),
          Stage.DAMAGE, among=sum),
    Order("denied", "(?:no|not|without|w/o) (?:a )?(?:(?:dis)?adv(?:antage)?|dis|crit(?:ical)?"
          "|half|halved|doubled?|resist(?:ance|ant)|bless|guidance|gwf|rerolls?|exploding)",
          policy=_IF_IT_FITS),
    Order("saving throw",
          f"saves? for half{_DAMAGE}|half{_DAMAGE} on (?:a )?(?:save|success)",
          (do.saved_for_half,), Stage.REPEAT, Policy.APPLY_TO_SAVE),
    Order("for half", f"for half{_DAMAGE}(?= ?(?:[;#]|$))",
          (do.halved_unless_save,), Stage.REPEAT, Policy.APPLY_TO_SAVE, 2),
    ADVANTAGE,
    DISADVANTAGE,
    DISADVANTAGE._replace(phrases="(?:with )?d[-/s]?adv(?:antage)?", policy=Policy.ASK),
    Order("adv", "(?:with )?magic(?:al)? resistance",
          (do.d20_twice,), Stage.MORE_DICE, _IF_IT_FITS, 2, ("dis",)),
    Order("eadv", "(?:with )?(?:eadv|elven accuracy|(?:triple|super) adv(?:antage)?)",
          (_best,), Stage.MORE_DICE, _APPLY, 3, ("adv", "dis")),
    Order("critical range", rf"{_CRITICAL}(?:>= ?)?D(?: ?- ?20|\+(?![0-9]))?(?!-[0-9])",
          (do.critical_from,), Stage.MORE_DICE, _APPLY, among=min),
    Order("odd critical range", f"{_CRITICAL}(?:>=? ?)?D(?:-D)?"),
    Order("crit", "crit", (do.critical,), Stage.MORE_DICE, Policy.APPLY_TO_DAMAGE),
    Order("crit", "crit(?:s|ical|ted)(?: hit)?(?! (?:thinking|role|eye|care|fail|miss))",
          (do.critical_damage,), Stage.MORE_DICE),
    Order("crit", "doubled? (?:the )?dice", (do.critical,), Stage.MORE_DICE),

    Order("middle", "(?:keep|take) (?:the )?(?:middle|median)(?: N)?|median|kmD",
          (do.middle_kept,), Stage.SELECT),
    Order("drop low", f"{_ranked(_DROP, f'(?:{_LOW}|low)')}|- ?l",
          (_drop_low,), Stage.SELECT, _APPLY),
    Order("drop high", f"{_ranked(_DROP, f'(?:{_HIGH}|high)')}|- ?h",
          (_drop_high,), Stage.SELECT, _APPLY),
    Order("keep high", _ranked(_KEEP, f"(?:{_HIGH}|high)"), (_keep_high,), Stage.SELECT, _APPLY),
    Order("keep low", _ranked(_KEEP, f"(?:{_LOW}|low)"), (_keep_low,), Stage.SELECT, _APPLY),
    Order("keep high", f"{_TAKE}(?:highe(?:st|r)|best){_HOW_MANY}|{_TAKE}top D|{_KEEP} N|khD?",
          (_keep_high,), Stage.SELECT),
    Order("keep low", f"{_TAKE}(?:lowe(?:st|r)|worst){_HOW_MANY}|{_TAKE}bottom D|klD?",
          (_keep_low,), Stage.SELECT),
    Order("drop low", f"drop N|dlD?|(?:remove|minus|ignore) (?:the )?lowest{_HOW_MANY}",
          (_drop_low,), Stage.SELECT),
    Order("drop high", f"dhD?|(?:remove|minus|ignore) (?:the )?highest{_HOW_MANY}",
          (_drop_high,), Stage.SELECT),

    Order("reroll", f"{_REROLL} (?:1'?s?|ones) ?(?:and|or|&|,) ?(?:2'?s?|twos)(?: once)?",
          (do.low_rerolled_once,), Stage.REROLL, number=2),
    Order("reroll", f"{_REROLL} N(?:'?s)? (?:or|and) (?:less|lower|below|under)(?: once)?",
          (do.low_rerolled_once,), Stage.REROLL),
    Order("reroll", f"{_REROLL} (?:all |any |on )?N(?:'?s)? once",
          (do.rerolled_once,), Stage.REROLL),
    Order("reroll", f"{_REROLL} (?:all |any |on )?N(?:'?s)?",
          (do.rerolled_once, do.rerolled_until_gone), Stage.REROLL),
    Order("explode", rf"{_EXPLODE} (?:on )?D(?:\+| or (?:more|higher))|D[- ]?again",
          (do.exploding_from,), Stage.EXPLODE),
    Order("explode", f"{_EXPLODE} (?:on )?N(?:'?s|es)?", (do.exploding_on,), Stage.EXPLODE),
    Order("explode", f"{_EXPLODE}(?: dice)?", (do.exploding,), Stage.EXPLODE),
    Order("explode", "rule of six|acing", (do.exploding,), Stage.EXPLODE, _IF_IT_FITS),
    Order("minimum", "min(?:imum)? (?:of )?D", (do.each_at_least, do.total_at_least), Stage.CLAMP),
    Order("maximum", "max(?:imum)? (?:of )?D", (do.each_at_most, do.total_at_most), Stage.CLAMP),
    Order("maximise", f"maximi[sz]ed?{_DAMAGE}|max(?:imum|ed)? (?:damage|dmg)",
          (do.maximised,), Stage.CLAMP),
    Order("maximise", r"(?<!to\s)(?<!for\s)(?<!at\s)(?<!on\s)max(?:ed)?(?= ?(?:[;#]|$))",
          (do.maximised,), Stage.CLAMP, _IF_IT_FITS),

    Order("gwf", "gwf|great weapon fighting", (do.great_weapon_2014, do.great_weapon_2024),
          Stage.REROLL, _IF_IT_FITS),
    Order("luck", "halfling(?:'s)? luck|halfling lucky",
          (do.d20_rerolled,), Stage.REROLL, _IF_IT_FITS),
    Order("luck", "lucky(?! [a-z]*(?:shot|strike|charm|guess|hit|coin|day|break))",
          (do.d20_rerolled, do.d20_twice), Stage.REROLL, _IF_IT_FITS),
    Order("reliable", "reliable talent|silver tongue",
          (do.d20_at_least,), Stage.CLAMP, _IF_IT_FITS, 10),
    Order("adept", "elemental adept", (do.damage_at_least,), Stage.CLAMP, _IF_IT_FITS, 2),
    Order("savage", "savage attacker", (do.better_of_two,), Stage.BONUS, _IF_IT_FITS),
    Order("bless", "(?:with )?bless(?:ed)?(?! strike)", (do.d4_added,),
          Stage.BONUS, _IF_IT_FITS),
    Order("guidance", "(?:with )?guidance", (do.d4_added,), Stage.BONUS, _IF_IT_FITS),
    Order("bane", "(?:with )?baned?", (do.d4_subtracted,), Stage.BONUS, _IF_IT_FITS),
    Order("bonus die", "(?:with )?(?:a |N )?bonus di(?:c?e)",
          (partial(do.with_tens_dice, "bonus"),), policy=_IF_IT_FITS),
    Order("penalty die", "(?:with )?(?:a |N )?penalty di(?:c?e)",
          (partial(do.with_tens_dice, "penalty"),), policy=_IF_IT_FITS),

    Order("half", f"(?:half|halved?){_DAMAGE},? round(?:ed|ing)? up", (do.divided_up,), number=2),
    Order("half", f"(?:half|halved?){_DAMAGE},? round(?:ed|ing)? down|halved?{_DAMAGE}",
          (do.divided,), number=2),
    Order("half", f"half{_DAMAGE}{_HALF_OF}",
          (do.halved_unless_save,), policy=Policy.APPLY_TO_SAVE, number=2),
    Order("divide", "divided? by D", (do.divided,)),
    Order("resistance", "(?:with )?resist(?:ance|ant|ed)",
          (do.resisted,), policy=_IF_IT_FITS, number=2),
    Order("vulnerable", "vulnerab(?:le|ility)", (do.vulnerable,), policy=_IF_IT_FITS, number=2),
    Order("double", f"doubled?{_DAMAGE}(?! (?:slice|strike|shot|tap|attack))",
          (do.multiplied, do.critical), number=2),
    Order("triple", f"tripled?{_DAMAGE}", (do.multiplied,), number=3),
    Order("multiply", "(?:multiplied by|times) D", (do.multiplied, do.repeated)),
    Order("repeat", "R times|repeat(?:ed)? R(?: times)?|R (?:rolls|attacks)|Dx",
          (do.repeated,), Stage.REPEAT),
    Order("repeat", "x ?D", (do.repeated, do.total_multiplied), Stage.REPEAT),
    Order("repeat", "twice", (do.repeated,), Stage.REPEAT, number=2),
    Order("repeat", "thrice", (do.repeated,), Stage.REPEAT, number=3),

    Order("target", "(?:vs )?(?:tn|target(?: number)?|diff(?:iculty)?):? ?D",
          _tests(">="), Stage.GOAL),
    Order("target", r"(?:at least|needs?|needing|(?:hits?|success(?:es)?) on) (?:an? )?D\+?|tD"
          "|D or (?:more|higher|better|above|over)", _tests(">="), Stage.GOAL),
    Order("target", "(?:at most) D|tlD|D or (?:less|lower|under|below)", _tests("<="), Stage.GOAL),
    Order("target", "(?:roll )?(?:under|below) D", _tests("<=", "<"), Stage.GOAL),
    Order("target", "less than D", _tests("<"), Stage.GOAL),
    Order("target", "(?:roll )?(?:over|above) D", _tests(">", ">="), Stage.GOAL),
    Order("target", "(?:more|greater|higher) than D", _tests(">"), Stage.GOAL),
    Order("target", "(?:to )?beats? (?:an? )?D", _tests(">=", ">"), Stage.GOAL),
    Order("target", r"(?:(?:vs\.?|versus|against) (?:an? )?)?(?:dc|ac|dv|tn|difficulty):? NAME",
          _tests(">="), Stage.GOAL, among=sum),
    Order("odd count", "count(?:ing)? (?:the )?N(?:'?s|es)? ?(?:and|or|&|,) ?N(?:'?s|es)?"),
    Order("count", r"count(?:ing)? D\+|count(?:ing)? N(?:'?s|es)? (?:or|and) (?:more|higher|up)",
          (partial(do.counted, Comparison.AT_LEAST),), Stage.GOAL),
    Order("count", "count(?:ing)? (?:the )?N(?:'?s|es)",
          (partial(do.counted, Comparison.EQUAL),), Stage.GOAL),
    Order("downward", "or (?:less|lower|under|below)|roll[- ]under",
          (partial(do.turned, Comparison.AT_MOST),), Stage.REPEAT, _IF_IT_FITS),
    Order("upward", "or (?:higher|better)", (partial(do.turned, Comparison.AT_LEAST),),
          Stage.REPEAT, _IF_IT_FITS),

    Order("unclear", f"keep(?:s|ing)?|drop(?:s|ping)?|{_REROLL}|plus|minus|times|divided"
          "|multiplied|versus|xo|df"),
)
# fmt: on

_NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_TEENS = ("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen")
_VALUES = {word: at for at, word in enumerate((*_NUMBER_WORDS, *_TEENS, "nineteen", "twenty"), 1)}
_VALUES["thirty"] = 30
_NUMBER = re.compile(rf"[0-9]+|\b({'|'.join(_VALUES)})(?:e?s)?\b")
_DIGITS = rf"(?:[0-9]{{1,9}}+(?!{DIE}|\.[0-9]))"


def _pattern(phrases: str) -> str:
    phrases = phrases.replace("[- ]", r"[-\s]").replace(" ?", r"\s*").replace(" ", r"\s+")
    words = "|".join(_NUMBER_WORDS)
    phrases = phrases.replace("NAME", rf"(?:twenty[-\s](?:{words})|{'|'.join(_VALUES)})")
    for letter, number in (("N", f"(?:{_DIGITS}|{words})"), ("D", _DIGITS)):
        phrases = phrases.replace(letter, rf"(?:{number}(?!\s+(?:times|rolls)\b))")
    return phrases.replace("R", f"(?:{_DIGITS}|{words})")


_ROWS = "|".join(f"(?P<_{at}>{_pattern(row.phrases)})" for at, row in enumerate(VOCABULARY))
# A hyphen makes one word of `half-orc`.
_PHRASE = re.compile(rf"(\(\s*)?(?:{_ROWS})(?![^\W_]|['’]|-[^\W0-9]{{2}})(?(1)\s*\))")
_STRIKES = {row: re.compile(_pattern(row.phrases)) for row in (HIT, SAVE)}
_DAMAGE_NEXT = re.compile(_pattern(_OPENS_DAMAGE))
_WORD = re.compile(r"[^\W0-9_]+")
_MISSPELT = re.compile(r"(?:with\s+|w/\s*)?([ad][a-z]{2,}+)(?![^\W0-9_])")

# These say "do something" even alone, so no saved roll may be called by one.
_RESERVED = re.compile(
    r"keep(?:s|ing)?|drop(?:s|ping)?|reroll(?:s|ed|ing)?|explod(?:es?|ing)|plus|minus|times"
    r"|half|halved?|doubled?|tripled?|twice|divided|multiplied|crit(?:s|ical)?|highest|lowest"
    r"|higher|lower|best|worst|maximi[sz]ed?|critted|versus|[kd][hl]|xo|df"
)

# Modifiers, ours and other tools', that need no number. Further on they are only letters.
LEADING_MODIFIERS = frozenset(
    {"k", "x", "h", "l", "ph", "pl", "u", "ul", "uo", "ra", "km", "sa", "sd", "cf"}
)

# Two slips still leave "advantage" nearer than "adventure" or "advance" is.
_MOST_SLIPS = 2


class Said(NamedTuple):
    """An order as it was given, and where."""

    order: Order
    number: int
    start: int
    end: int


def strike_at(text: str, at: int) -> Said | None:
    """The word `hit` or `save`, whatever follows it."""
    for row, phrase in _STRIKES.items():
        if found := phrase.match(text, at):
            return Said(row, row.number, at, found.end())
    return None


def order_at(text: str, at: int) -> Said | None:
    if (said := strike_at(text, at)) and _DAMAGE_NEXT.match(text, said.end):
        return said
    if found := _PHRASE.match(text, at):
        order = VOCABULARY[int(str(found.lastgroup)[1:])]
        numbers = [
            _VALUES[each[1]] if each[1] else int(each[0]) for each in _NUMBER.finditer(found[0])
        ]
        return Said(order, order.among(numbers or [order.number]), at, found.end())
    if (found := _MISSPELT.match(text, at)) and (meant := _meant_advantage(found[1])):
        return Said(meant._replace(policy=Policy.ASK), meant.number, at, found.end())
    return None


def holds_order(words: str) -> bool:
    """Whether any of these words is an order whatever the roll."""
    found = (order_at(words, word.start()) for word in _WORD.finditer(words))
    return any(said and said.order.policy is not _IF_IT_FITS for said in found)


def is_reserved(word: str) -> bool:
    return word in LEADING_MODIFIERS or bool(_RESERVED.fullmatch(word) or _meant_advantage(word))


def _meant_advantage(word: str) -> Order | None:
    """Advantage or disadvantage, if the word is one of them in full, cut short or misspelt."""
    if len(word) < 3 or word[0] not in "ad":
        return None
    for order, full in ((ADVANTAGE, "advantage"), (DISADVANTAGE, "disadvantage")):
        if full.startswith(word) or _consonants(word) == _consonants(full):
            return order
    if _is_near(word, "disadvantage"):
        return DISADVANTAGE
    return ADVANTAGE if _is_near(word, "advantage") else None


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
