"""The table of doubts: all that players type which the grammar alone would refuse or misread.

A row has an example, what it looks for, its readings with the likeliest first, and what is done.
An `Order` looks for words after the dice, and its readings change the tree. A `Spelling` looks at
the text, and its readings are text to put there. In patterns, capitals are the senses of `words`.
Rows propose freely: a reading is offered only if it proves to parse. The earlier row wins.
"""

from collections.abc import Callable, Iterator
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from core.dice.expression import D20, Comparison, Drop, End, Keep, Part, Rounding
from core.dice.faces import top_face
from core.dice.reading.spelling import each_die_could_meet, is_percentile_test
from core.parser import orders as do
from core.parser import signs
from core.parser.cursor import COMPARISON, DICE, DIE, DIE_LETTER, FUNCTIONS, RAW, WORD_END
from core.parser.pool_checks import ALL_OR_NONE, NEVER_APPLIES
from core.parser.products import STRAY_DECIMAL
from core.parser.signs import Seen
from core.parser.words import NAMED_FACE, NAMED_NUMBER
from core.words import say


class Action(Enum):
    OBEY = auto()  # if just one reading fits the roll
    OBEY_IN_A_SAVE = auto()  # and otherwise ask
    ASK = auto()
    ASK_IF_IT_FITS = auto()  # and otherwise the words are a label, as in `1d4 bless`
    ASK_WHO_SEES = auto()
    NOTE = auto()  # roll it as it is written, and name the other reading


OBEY, IN_A_SAVE, ASK, IF_IT_FITS, WHO_SEES, NOTE = Action


# Orders act in these stages, whatever the sequence in which they were typed.
DAMAGE, GOAL, DIRECTION, REROLL, EXPLODE, CLAMP, SELECT, MORE_DICE, BONUS, TOTAL, REPEAT = range(11)

# Given the number in the phrase, or else the row's own. Raises `NotationError` if it does not fit.
Reading = Callable[[Part, int], Part]
_Kind = type[Keep | Drop]


class Order(NamedTuple):
    """One with no readings is refused. One that `overrules` others, by name, leaves them undone."""

    example: str
    looks_for: str
    readings: tuple[Reading, ...] = ()
    stage: int = TOTAL
    action: Action = ASK
    number: int = 1
    name: str = ""
    overrules: tuple[str, ...] = ()
    among: Callable[[list[int]], int] = max  # which number counts, if the phrase has several
    raw: tuple[Reading, ...] = ()  # its readings after `raw:`, if they differ


class Spelling(NamedTuple):
    """It is looked for at each of its `places`: one of those below, or the name of a modifier.

    A reading replaces the match, and is left out if it names a group that took no part, even
    as `{group:.0}`, which writes nothing. It may also name the die's `low` and `top` faces, and
    `vs`, which begins a target with the group `sign`. After brackets it replaces those too, and
    may name what is `inside`. `RAW` is the text as it stands. A refusal points at the group `at`.
    `why` may name what was `typed` there, and the `number` that is the group `n`.
    """

    example: str
    places: str
    looks_for: str
    readings: tuple[str | Callable[[Seen], str | None], ...]
    why: str
    when: Callable[[Seen], object] = lambda seen: True
    action: Action = ASK


# These are searched: a roll that is not yet read, was read, has no dice, or was refused.
UNREAD, ROLL, NO_DICE, REFUSED = "unread", "roll", "no-dice", "refused"
# These are matched where the grammar stands: at a word where a term should be, or the sign before
# it; after a term that nothing is joined to; where words begin; at a repeat, a target, or the rest.
TERM, JOINT, STRAY, WORDS = "term", "joint", "stray", "words"
REPEAT_OR_NOT, TARGET, UNREADABLE = "repeat", "target", "unreadable"
# After brackets or a label.
ONE_POOL, ONE_SUM, SEVERAL = "one-pool", "one-sum", "several"
# At a modifier that is a bare comparison, lacks its number or can never act, and at any count.
BARE, NO_NUMBER, IDLE, COUNT = "bare", "no-number", "idle", "count"
# At a count that may be a test, comes after other terms, or that no die or every die would meet.
UP_TO_HERE = COUNT_OR_TEST, LATE_COUNT, NO_COUNT = "count-or-test", "late-count", "no-count"

_WHOLE = rf"(?!{DIE_LETTER}[0-9%]|\.[0-9]|\s+(?:TIMES|ROLLS))"
_D, _N = f"(?:[0-9]{{1,9}}+{_WHOLE})", f"(?:(?:[0-9]{{1,9}}+|{NAMED_NUMBER}){_WHOLE})"
_FACES = rf"(?:{_N}(?:'?s|es|en)?|{NAMED_FACE})"
_FLAT = rf"{_D}(?: \+ {_D})*+(?! [-+*/])"
_LAST = r"(?= (?:[;#]|\Z|VS|DC))"
_ALSO = "(?:AND|OR|&|,)"
_DEALT = "(?: DAMAGE)?"
_CRITICAL = "(?:CRIT|CRITICAL)"
_DENIABLE = f"(?:ADV|DIS|{_CRITICAL}|HALF|HALVED|DOUBLE|RESIST|BLESS|GUIDANCE|GWF|REROLL|EXPLODE)"
_AN_END = "(?:HIGHEST|LOWEST|HIGH|LOW|BEST|WORST)"
_LEAVING = f"(?:KEEP )?WITHOUT|w/o|(?:NO|MINUS)(?= (?:{_N} )?(?:LOWEST|HIGHEST))"
_LOOSE = rf"(?:TAKE )?(?:{_N} END|END {_N})|TAKE END(?! [^\W0-9])"

_ARGUMENT = rf"(?:\s*{COMPARISON}\s*-?)?[0-9]+"
_EDGE = r"(?P<edge>(?P<up>\+)|(?P<down>-))"
_SPACED = r"(?P<spaced>\s+)?"
_A_TEST = rf"\s*(?P<at>(?P<sign>{COMPARISON})\s*(?P<n>-?[0-9]+))(?P<later>.*)"
_A_SIGN = r"\s*(?P<at>(?P<sign>[<>]=|(?P<strict>[<>])|=))\s*"
_A_COUNT = rf"(?P<all>(?P<at>cs|(?P<t>t(?=[0-9]))|m?t){WORD_END}(?:\s?(?P<sign>{COMPARISON}))?"
_A_COUNT += r"(?:\s?(?P<n>[0-9]+))?)"
_TOTAL = "({inside}{vs}{n})", "({inside} vs {n}{t:.0})"
_A_WORD = rf"\s*(?!vs{WORD_END}|[a-z]{{1,3}}[0-9<>=]|[kd][hl]{WORD_END})(?=[^\W0-9])"
_D100 = f"1?{DIE_LETTER}(?:100|%)"
_POOL = f"(?<![0-9])(?P<dice>[0-9]*{DIE_LETTER}(?P<size>[0-9]++))"
_OVER = rf"(?<![\w*/.])(?P<a>(?:[0-9]*{DIE_LETTER})?[0-9]+)\s*(?P<at>/)\s*"
_SEVERAL = rf"^(?!1?{DIE}){_POOL}(?P<rest>.*?)\s"
_TENS = "(2d10k{}1-1)*10+1d10".format

LET = say("A name is $ and a word in the letters a to z, as in let $a=1d6 in $a*$a.")
NO_BRACKETS = say("To keep or drop dice of one pool, leave out the brackets.")
NOT_JOINED = say("This is not joined to what comes before it, and would be lost.")
WRITE_VS = say("Dice are counted once, against a plain number. To test the total, write vs.")
_UNCLEAR = say("This can be read in more than one way.")
_RESPELL = say("Here this is written differently.")
_A_GAME = say("This looks like a game's check, which has rules of its own.")
_A_RULE = say("As a comment this does nothing, but there is a modifier for it.")
_REROLLS = say("In some tools r rerolls once (ro), and in others for as long as it takes (rr).")
_EXPLODES = say("In some tools e explodes without end (!), and in others only once (xo).")
_NO_DIE = say("This rolls no die.")
NO_D20 = say("This rolls no die. A bonus usually goes with a d20.")
_SLASH = say("As a division this would nearly always come to 0.")
_NOT_A_WORD = say(
    "“{typed}” is not dice, a function, a saved roll or a value. Dice look like 2d6+3."
)
_NO_NUMBER = say("The modifier {typed} needs a number straight after it.")
_NO_MODIFIER = say("This is not a modifier that can stand here. A comment comes after #.")
_REPEAT = say("A repeat comes first, as in 3x 2d6.")
_OR_COUNT = say("This could test the total, or count the dice that meet it.")
_OR_BURST = say("This could say which faces explode, count the dice, or test the total.")
_ONE_FACE = say("This could mean the face {number} alone, or also those beyond it.")
_UNDER = say("In most percentile games, you roll the target or less.")
_IN_SECRET = say(
    "This asks for a secret roll, so nothing was rolled. /roll has private, gm and blind."
)
_BY_RANK = say("Dice are kept or dropped by rank, as in kh3 or dl1, and not by their faces.")
_TENS_DIE = say("A bonus or penalty die rolls the tens of a d100 again, and not the units.")
_INCLUDES = say("In Roll20, {typed} includes the {number}.")
_ELSEWHERE = say("This means one thing in {tool}, and another here.")
_FOUNDRY, _MAIDEN = _ELSEWHERE.format(tool="Foundry"), _ELSEWHERE.format(tool="Dice Maiden")


def _ranked(example: str, verbs: str, kind: _Kind, action: Action, loose: str) -> Iterator[Order]:
    """The verb may come first or last, as the language has it. `loose` follows `high` or `low`."""
    low, high = End.LOWEST, End.HIGHEST
    for word, end in (("lowest", low), ("highest", high), ("worst", low), ("best", high)):
        plain, is_merit = partial(do.selected, kind, end), word in ("worst", "best")
        reading = partial(do.by_merit, partial(do.selected, kind), end) if is_merit else plain
        sense = word.upper() if is_merit else f"{word.upper()}|{word[:-3].upper()}{loose}"
        which = f"(?:{_N} )?(?:DIE )?(?:{sense})(?: {_N})?(?: DIE)?"
        pattern = f"(?:{verbs}) {which}|{which} (?:{verbs})(?! (?:[0-9]|{_AN_END}))"
        yield Order(example.format(word), pattern, (reading,), SELECT, action, raw=(plain,))


def _edge(example: str, looks_for: str, name: str, dice: int = 2, action: Action = OBEY) -> Order:
    end = End.LOWEST if name == "dis" else End.HIGHEST
    ways = (do.with_d20s, do.with_extra_dice, do.twice)
    readings = tuple(partial(do.by_merit, way, end) for way in ways)
    overrules = {"adv": ("dis",), "dis": ("adv", "eadv"), "eadv": ("adv", "dis")}[name]
    raw = (partial(do.with_d20s, end),)
    pattern = f"(?:w/ )?{looks_for}"
    return Order(example, pattern, readings, MORE_DICE, action, dice, name, overrules, raw=raw)


def _target(example: str, looks_for: str, *comparisons: str) -> Order:
    ways = (do.counted, do.tested)
    readings = tuple(partial(way, Comparison(each)) for each in comparisons for way in ways)
    return Order(example, looks_for, readings, GOAL)


_keep_high, _keep_low = (partial(do.selected, Keep, end) for end in End)
_drop_high, _drop_low = (partial(do.selected, Drop, end) for end in End)
_middle = partial(do.selected, None, End.HIGHEST)
_at_least, _equal = (partial(do.counted, Comparison(sign)) for sign in (">=", "="))
_reroll, _reroll_low = (partial(do.rerolled, Comparison(sign)) for sign in ("=", "<="))
_burst = partial(do.exploding, None)
_burst_on, _burst_from = (partial(do.exploding, Comparison(sign)) for sign in ("=", ">="))
_ceiling, _floor = (partial(do.each_limited, end) for end in End)
_total_floor, _total_ceiling = (partial(do.total_limited, end) for end in End)

# fmt: off
DOUBTS: tuple[Order | Spelling, ...] = (
    Order("d20 dc 15 save 8d6 no half", "(?:NO DAMAGE|NOTHING) (?:SUCCESS(?: SAVE)?|SAVE)"
        "|(?:NO|WITHOUT) HALF|(?:SAVE )?(?:NEGATES|OR NOTHING)", (do.saved_for_nothing,), REPEAT,
        IF_IT_FITS),
    Order("d20+7 vs 16 hit 5", f"HIT:? {_FLAT}", (partial(do.flat_damage, is_save=False),), DAMAGE,
        among=sum),
    Order("d20+2 dc 15 save 20", f"SAVE:? {_FLAT}",
        (partial(do.flat_damage, is_save=True), partial(do.tested, Comparison.AT_LEAST)), DAMAGE,
        among=sum),
    Order("d20 no advantage",
        f"(?:NO|WITHOUT|w/o) {_DENIABLE}(?: (?:AND|OR|NO) {_DENIABLE})*|{_DENIABLE} LACKING",
        action=IF_IT_FITS),
    Order("8d6 dc 15 save for half", f"SAVEHALF{_DEALT}|HALF{_DEALT} (?:SAVE|SUCCESS)",
        (do.saved_for_half,), REPEAT, IN_A_SAVE),
    Order("8d6 for half", rf"FORHALF{_DEALT}(?= (?:[;#]|\Z))", (do.halved_unless_save,), REPEAT,
        IN_A_SAVE, 2),

    _edge("d20<=12 adv", "ADV", "adv"),
    _edge("d20+5 with disadvantage", "DIS", "dis"),
    _edge("d20+7 elven accuracy", "EADV", "eadv", 3),
    _edge("d20+5 advan", "NEARADV", "adv", action=ASK),
    _edge("d20+5 dadv", "(?:NEARDIS|d/ADV)", "dis", action=ASK),
    Order("d20+2 magic resistance", "MAGICRESISTANCE|INSPIRATION", (do.d20_twice,), MORE_DICE,
        IF_IT_FITS, 2, "adv", ("dis",)),
    Order("d20<=12 2 boons", f"{_N} BOON|BOON(?: {_N}(?! BANE))?",
        (partial(do.with_boons, End.LOWEST), do.best_d6_added), BONUS, IF_IT_FITS),
    Order("d20<=12 bane", f"(?:{_N} )?BANE", (partial(do.with_boons, End.HIGHEST), do.baned), BONUS,
        IF_IT_FITS),

    Order("d20+7 hit 1d8 crit 19",
        rf"{_CRITICAL} (?:RANGE )?(?:>= )?{_D}(?: - 20|\+(?![0-9]))?(?!-[0-9])",
        (do.critical_from,), MORE_DICE, OBEY, name="critical range", among=min),
    Order("d20+7 hit 1d8 crit >18", f"{_CRITICAL} (?:RANGE )?(?:>=? )?{_D}(?:-{_D})?"),
    Order("2d6+1 max crit", rf"(?:MAXCRIT(?: HIT)?|{_CRITICAL}\s+full\b){_DEALT}",
        (do.critical_in_full, do.maximised), MORE_DICE),
    Order("2d6+3 brutal critical", f"BRUTAL(?: {_N})?", (do.brutal_critical,), MORE_DICE,
        IF_IT_FITS, overrules=("crit",)),
    Order("2d6+3 crit", "CRIT", (do.critical_damage,), MORE_DICE, OBEY, name="crit",
        raw=(do.critical,)),
    Order("2d6+3 critical hit", "CRITICAL(?: HIT)?|DOUBLE DIE", (do.critical_damage,), MORE_DICE,
        name="crit"),

    Order("4d6 reroll the lowest", f"REROLL (?:{_N} )?(?:LOWEST|WORST)(?: {_N})?(?: DIE)?"
        "|LOWEST (?:DIE )?REROLL", (do.lowest_rerolled,), REROLL),
    Order("3d20 keep the middle", f"(?:KEEP|TAKE) (?:MIDDLE|MEDIAN)(?: {_N})?|MEDIAN|km{_D}",
        (_middle,), SELECT),
    Order("3d20 middle", f"MIDDLE(?: DIE)?{_LAST}", (_middle,), SELECT, IF_IT_FITS),
    Order("4d6 don't drop the lowest",
        f"(?:NO|WITHOUT) (?:DROP|KEEP|TAKE)(?: {_N})?(?: {_AN_END})?"),
    Order("5d6 drop highest and lowest", f"(?:DROP|WITHOUT) {_AN_END} {_ALSO} {_AN_END}",
        (do.ends_dropped,), SELECT),
    *_ranked("4d6 drop {}", "DROP", Drop, OBEY, ""),
    *_ranked("4d6 keep {} 3", "KEEP|DROP WITHOUT", Keep, OBEY, ""),
    *_ranked("4d6 without the {}", _LEAVING, Drop, OBEY, r"(?! [^\W0-9])"),
    Order("4d6 lowest die", f"LOWEST(?! (?:{_N}|TAKE))(?: DIE)?",
        (do.lowest_of_many_dropped, _keep_low), SELECT),
    *_ranked("3d20 take {} 2", "TAKE|", Keep, ASK, "(?= TAKE)"),
    Order("4d6-L", r"-\s*l", (_drop_low,), SELECT, OBEY),
    Order("4d6-H", r"-\s*h", (_drop_high,), SELECT, OBEY),
    Order("4d6 keep three", f"KEEP {_N}|kh{_D}?|" + _LOOSE.replace("END", "HIGH"), (_keep_high,),
        SELECT),
    Order("4d6 drop one", f"DROP {_N}|dl{_D}?", (_drop_low,), SELECT),
    Order("2d20+1 kl", f"kl{_D}?|" + _LOOSE.replace("END", "LOW"), (_keep_low,), SELECT),
    Order("4d6+1 dh", f"dh{_D}?", (_drop_high,), SELECT),

    Order("2d6 reroll 1s and 2s", f"REROLL {_FACES} (?:{_ALSO} {_FACES}|ORLESS)(?: ONCE)?"
        f"|{_FACES} {_ALSO} {_FACES} (?:ONCE )?REROLL", (_reroll_low,), REROLL,
        among=lambda faces: max(faces) if len(faces) == 1 or faces == [1, 2] else 0),
    Order("2d6 reroll 1s once", f"REROLL {_FACES} ONCE|{_FACES} ONCE REROLL", (_reroll,), REROLL),
    Order("4d6 reroll 1s", f"REROLL {_FACES}|{_FACES} REROLL",
        (_reroll, partial(_reroll, once=False)), REROLL),
    Order("6d10 8 again", rf"EXPLODE {_D}(?:\+| ORMORE| ORHIGHER)|{_D}-? AGAIN", (_burst_from,),
        EXPLODE),
    Order("3d6 explode on 5", f"EXPLODE {_FACES}|{_FACES} EXPLODE", (_burst_on,), EXPLODE),
    Order("3d6 exploding", "EXPLODE(?: DIE)?|DIE EXPLODE", (_burst,), EXPLODE),
    Order("2d6 ace", "ACE", (_burst,), EXPLODE, IF_IT_FITS),
    Order("8d6 minimum 2", f"MIN(?![0-9]) {_D}", (_floor, _total_floor), CLAMP),
    Order("8d6 maximum 5", f"MAX(?![0-9]) {_D}", (_ceiling, _total_ceiling), CLAMP),
    Order("8d6 max damage", f"MAXIMISE{_DEALT}|MAX DAMAGE|DAMAGE MAX", (do.maximised,), CLAMP),
    Order("8d6 max", rf"MAX{_LAST}", (do.maximised,), CLAMP, IF_IT_FITS),

    Order("2d6+4 gwf", "GWF",
        (partial(do.for_damage, _reroll_low, 2), partial(do.for_damage, _floor, 3)), REROLL,
        IF_IT_FITS),
    Order("d20+5 halfling luck", "HALFLINGLUCK", (partial(do.for_d20, _reroll),), REROLL,
        IF_IT_FITS),
    Order("d20+5 lucky", "LUCKY", (partial(do.for_d20, _reroll), do.d20_twice), REROLL, IF_IT_FITS),
    Order("d20+9 reliable talent", "RELIABLE", (partial(do.for_d20, _floor),), CLAMP, IF_IT_FITS,
        10),
    Order("8d6 elemental adept", "ADEPT", (partial(do.for_damage, _floor, 2),), CLAMP, IF_IT_FITS),
    Order("2d6+4 savage attacker", "SAVAGE", (do.better_of_two,), BONUS, IF_IT_FITS),
    Order("d20+5 bless", "BLESS", (do.d4_added,), BONUS, IF_IT_FITS),
    Order("d20+5 guidance", "GUIDANCE", (do.d4_added,), BONUS, IF_IT_FITS),
    Order("d20+7 hit 1d8+3 bardic d10", rf"BARDIC(?: (?:\+ )?1?{DIE_LETTER}(?:[468]|1[02]))?",
        (do.bardic_die_added,), BONUS, IF_IT_FITS, 0),

    Order("8d6 half, round up", f"(?:HALF|HALVED){_DEALT} ,? ROUNDUP",
        (partial(do.divided, rounding=Rounding.UP),), number=2),
    Order("8d6 halved", f"HALF{_DEALT} ,? ROUNDDOWN|(?:DAMAGE )?HALVED{_DEALT}(?: ,? ROUNDDOWN)?",
        (do.divided,), number=2),
    Order("8d6 half", f"(?:FORHALF|HALF){_DEALT}|DAMAGE HALF", (do.halved_unless_save,),
        action=IN_A_SAVE, number=2),
    Order("8d6 a third", f"THIRD(?: DAMAGE|{_LAST})", (do.damage_divided,), TOTAL, IF_IT_FITS, 3),
    Order("8d6 quarter", f"QUARTER{_DEALT}", (do.damage_divided,), TOTAL, IF_IT_FITS, 4),
    Order("8d6 divided by 3", f"DIVIDE {_N}|1/{_D}", (do.divided,)),
    Order("8d6 resistance", "RESIST", (do.damage_divided,), TOTAL, IF_IT_FITS, 2),
    Order("8d6 vulnerable", "VULNERABLE", (do.vulnerable,), TOTAL, IF_IT_FITS, 2),
    Order("2d6+3 doubled", f"DOUBLE{_DEALT}|DAMAGE DOUBLE", (do.multiplied, do.critical), number=2),
    Order("2d6+3 tripled", f"TRIPLE{_DEALT}|DAMAGE TRIPLE", (do.multiplied,), number=3),
    Order("2d6+3 quadrupled", f"QUADRUPLE{_DEALT}", (do.multiplied,), number=4),
    Order("2d6+3 multiplied by 3", f"MULTIPLY {_N}|{_N} MULTIPLY", (do.multiplied,)),
    Order("2d6 times 3", f"TIMES {_D}", (do.multiplied, do.repeated)),
    Order("d20+5 3 times",
        f"(?:REPEAT )?(?:[0-9]{{1,9}}|{NAMED_NUMBER}) (?:TIMES|ROLLS)(?: REPEAT)?"
        f"|REPEAT {_N}|{_D}x", (do.repeated,), REPEAT),
    Order("2d6 fire x2", rf"x\s*{_D}", (do.repeated, do.multiplied), REPEAT),
    Order("d20+5 twice", "TWICE", (do.repeated,), REPEAT, number=2),
    Order("d20+5 thrice", "THRICE", (do.repeated,), REPEAT, number=3),

    _target("7d10 diff 6", rf"(?:VS\.? )?DIFFICULTY:? {_N}|(?:VS\.? )?DC:? {NAMED_NUMBER}", ">="),
    _target("5d6 at least 4", rf"ATLEAST {_D}\+?|t{_D}|{_D} (?:ORMORE|ORHIGHER)", ">="),
    _target("3d6 at most 12", f"ATMOST {_D}|tl{_D}|{_D} ORLESS", "<="),
    _target("d100 under 60", f"(?:ROLLUNDER|UNDER) {_D}", "<=", "<"),
    _target("d100 less than 60", f"LESSTHAN {_D}|{_D} LESSTHAN", "<"),
    _target("d20 over 12", f"OVER {_D}", ">", ">="),
    _target("d20 more than 12", f"MORETHAN {_D}", ">"),
    _target("d20 to beat 12", f"BEAT {_D}", ">=", ">"),
    Order("6d6 count 1s and 6s", f"COUNT {_FACES} {_ALSO} {_FACES}"),
    Order("6d6 count 5+", rf"COUNT (?:{_D}\+|{_FACES} (?:ORMORE|ORHIGHER))", (_at_least,), GOAL),
    Order("6d6 count sixes", f"COUNT {_FACES}|{_FACES} COUNT", (_equal,), GOAL),
    Order("6d6 sixes", f"{NAMED_FACE}{_LAST}", (_equal,), GOAL, IF_IT_FITS),
    Order("12d6 hits", "(?:COUNT )?HITS(?: COUNT)?(?!\\s*SMALL)",
        (partial(do.usual_count, {6: 5, 10: 6}), partial(do.usual_count, {6: 6, 10: 8})), DIRECTION,
        IF_IT_FITS),
    Order("d20 vs 12 or less", "ORLESS|ROLLUNDER", (partial(do.turned, Comparison.AT_MOST),),
        DIRECTION, IF_IT_FITS),
    Order("d20 vs <12 or higher", "ORHIGHER", (partial(do.turned, Comparison.AT_LEAST),), DIRECTION,
        IF_IT_FITS),
    Order("4d6 reroll", "KEEP|DROP|REROLL|PLUS|MINUS|TIMES|DIVIDE|MULTIPLY|xo|df", name="unclear"),

    Spelling("+5", NO_DICE, r"^(?=[-+])", ("1d20", RAW), NO_D20, signs.is_bonus),
    Spelling("65 spot hidden", NO_DICE, r"^(?=[2-9][0-9]\s+(?!VS|DC)[^\s0-9*/x+-])",
        ("1d100<=", "1d20+", RAW), _NO_DIE),
    Spelling("5 vs 13", NO_DICE, rf"^(?!.*{DIE}|[^\s<>=]+$)", ("1d20+", RAW), NO_D20,
        signs.is_test_or_named),
    Spelling("1-100", NO_DICE, r"^(?:1 - (?P<n>[2-9]|[0-9]{2,})|(?P<size>20|100))$",
        ("1d{n}", "1d{size}", RAW), _NO_DIE),
    Spelling("dex", NO_DICE, r"^(?=[^\W0-9]\w*$)", ("1d20+",), NO_D20, signs.is_bonus, NOTE),

    Spelling("d20+12/+7/+2 vs 18", ROLL, rf"^(?P<dice>.*{DIE_LETTER}20(?:k[hl]1?)?)\s*"
        r"(?P<at>[-+]\s*[0-9]+(?:\s*/\s*[-+]?\s*[0-9]+)+)(?![0-9]*d)(?P<rest>.*)",
        (signs.one_for_each_bonus, RAW), say("These look like the bonuses of several attacks."),
        signs.are_falling_bonuses),
    Spelling("1/1d6 sanity", ROLL, rf"{_OVER}(?P<b>[0-9]*{DIE_LETTER}[0-9]+)", ("{a}; {b}", RAW),
        _SLASH, signs.is_lost),
    Spelling("1d100/60", ROLL,
        rf"(?:(?P<die>(?={DICE}))|(?<=[0-9][-+])){_OVER}(?P<b>[0-9]+)(?![0-9]*{DIE})",
        ("{a} vs <={b}{die}", "{a} vs {b}", RAW), _SLASH, signs.is_lost),
    Spelling("1d6*1.125 Gold", ROLL,
        r"(?<=[*x])\s?(?P<n>[1-9][0-9]{,2})\.(?P<more>[0-9]{3})(?![0-9])", ("{n}{more}", RAW),
        _UNCLEAR),
    Spelling("+5+1d4 vs 15", ROLL, r"^(?=[-+][0-9]+\s?[-+](?!.*d20))", ("1d20", RAW), _UNCLEAR,
        lambda seen: seen.part.goal),
    Spelling("d20+5 against 2 orcs", ROLL, r"\s(?P<all>(?P<at>VS|DC) (?P<n>[1-5])(?=\s[^\W0-9]))",
        (" # {all}", " vs {n}"), _UNCLEAR,
        lambda seen: seen.typed("at").lower() not in ("vs", "dc", "ac")),
    Spelling("d20+5 x3", ROLL, r"\s*(?P<at>(?:x|(?<=\s)\*)\s*(?P<n>[0-9]+))(?![.0-9]|[<>=][0-9])"
        r"(?P<label>\s?\[[^]]*\]|)",
        ("{label} {n} times", "{label} multiplied by {n}", "*{n}{label}"),
        say("This multiplies only what is just before it, and could repeat the roll."),
        signs.is_last_times),
    Spelling("1d8x3=8", ROLL,
        rf"{_POOL}(?P<at>x(?P<cap>[0-9]+))(?P<sign>{COMPARISON})(?P<n>[0-9]+)",
        ("{dice}!{sign}{n}lim{cap}", "{dice}*{cap}{sign}{n}"), _FOUNDRY,
        lambda seen: seen.number <= seen.size),
    Spelling("6d10x9", ROLL, f"{_POOL}(?P<at>x(?P<n>[0-9]+))(?![.0-9])",
        ("{dice}!{n}", "{dice}*{n}"), _FOUNDRY, signs.is_high_face),
    Spelling("d20+5[adv]", ROLL,
        r"\s*(?P<at>\[(?P<words>[^][]*?(?:ADV|DIS|EADV|CRIT)[^][]*)\])(?P<rest>.*)",
        ("{rest} {words}", "{rest} # {words}"),
        say("Words in square brackets are only a label, and change no dice."), signs.keeps_all),
    Spelling("1d100 [+] vs <35", ROLL, rf"\s*(?P<at>\[{_EDGE}\])(?P<rest>.*)",
        ("{rest} adv{up:.0}", "{rest} dis{down:.0}", RAW),
        _ELSEWHERE.format(tool="Mothership"), signs.keeps_all),
    Spelling("d100<=60 hard", ROLL, rf"^{_D100} (?:VS\.?|UNDER)? <?=? (?P<n>[0-9]+)(?P<rest>\s.*?"
        "(?P<at>HARD|EXTREME|(?:BONUS|PENALTY)(?! [-+])|BONUSDIE|PENALTYDIE).*)",
        ("coc {n}{rest}", "1d100<={n} #{rest}"), _A_GAME),
    Spelling("+d% vs 45", ROLL, rf"^{_EDGE} d% (?:VS)? <?=? (?P<n>[0-9]+)",
        ("coc {n} bonus 1{up:.0}", "coc {n} penalty 1{down:.0}", RAW), _A_GAME),
    Spelling("+d%", ROLL, rf"^(?:\+ d%|{_D100} BONUSDIE)", (_TENS("l"), RAW), _TENS_DIE),
    Spelling("-d%", ROLL, rf"^(?:- d%|{_D100} PENALTYDIE)", (_TENS("h"), RAW), _TENS_DIE),
    Spelling("+d20", ROLL,
        rf"^(?P<at>{_EDGE}\s*(?P<die>{DIE_LETTER}20))(?![0-9])(?P<rest>.*?)(?=\svs|$)",
        ("{die}{rest} adv{up:.0}", "{die}{rest} dis{down:.0}", "{edge}1{die}{rest}"), _MAIDEN),
    Spelling("d% vs 45", ROLL, r"VS\.? (?![<>=]|DC)", ("vs <=", "vs >="), _UNDER,
        lambda seen: is_percentile_test(seen.part)),
    Spelling("d100 target 45", ROLL, rf"^(?P<die>{_D100}) (?P<at>DIFFICULTY) (?=[0-9])",
        ("{die} vs <=", "{die} vs >="), _UNDER),
    Spelling("1d6+2 vs 2d10", ROLL, r"^1?d6(?P<mod>.*?) (?P<at>VS 2d10)(?![0-9]| [-+*/])",
        ("ironsworn {mod}", "1d6{mod} vs >=2d10"), _A_GAME),
    Spelling("7d10 vs 6", ROLL,
        r"^(?!.*HITS)(?P<dice>\S+)(?P<words>[^0-9]*?)\s?(?P<at>VS\.?|DC) (?P<n>[0-9]+)",
        ("{dice}cs>={n}{words}", "{dice}{words} vs >={n}"), _OR_COUNT,
        lambda seen: each_die_could_meet(seen.part)),
    Spelling("2d20 vs <=12", ROLL, rf"^(?!1?d|2d(?!20)|3d6){_POOL}\s*vs{_A_SIGN}(?P<n>[0-9]+)",
        ("{dice}cs{sign}{n}", RAW), _OR_COUNT,
        lambda seen: "<" in seen.found["sign"] and seen.number <= seen.size),
    Spelling("1d20=5", ROLL, "(?<=d20)=(?P<n>[2-9])(?![0-9])", ("+{n}", " vs ={n}"), _UNCLEAR),
    Spelling("d66", ROLL, rf"^1?{DIE_LETTER}(?P<n>444?|666?|888?)(?![0-9a-z!])",
        (signs.by_digits, RAW), say("On most tables, d{number} is a die for each digit.")),
    Spelling("pool+2", ROLL, r"^[^\W0-9]\w*(?:\s*[-+]\s*\w+)+(?:\s+vs\s*[0-9]+)?",
        (signs.with_more_dice, RAW), _UNCLEAR, signs.with_more_dice),
    Spelling("3d6 blades", ROLL, r"^(?P<n>[0-9]+)d(?:6|10)\s(?P<at>GAME|v5|v20)$",
        ("{at} {n}", RAW), _A_GAME),
    Spelling("4d6 unique", ROLL, f"{_SEVERAL}(?P<at>UNIQUE)$",
        ("{dice}u{rest}", "{dice}{rest} # {at}"), _A_RULE),
    Spelling("6d6 mt", ROLL, f"{_SEVERAL}(?P<at>MATCHES)$",
        ("{dice}mt{rest}", "{dice}{rest} # {at}"), _A_RULE),

    Spelling("6d10>7", ROLL, r"(?<!cs|vs|rr|xo)(?<!vs[\s.])(?<![xt])(?!(?<=ro)<3(?![0-9]))"
        r"(?P<sign>[<>])\s*(?P<n>[0-9]+)(?![^\[]*\])", ("{sign}={n}",), _INCLUDES, action=NOTE),
    Spelling("12d6!>=5", ROLL, rf"^(?![1-3]?d){_POOL}!(?P<test>>=?(?P<n>[0-9]+))(?![0-9a-z<>=])",
        ("{dice}!cs{test}",), _OR_BURST,
        lambda seen: seen.number < seen.size - ("=" not in seen.found[0]), NOTE),
    Spelling("+d8", ROLL, rf"^{_EDGE}\s*d(?P<n>[0-9]+)(?![0-9a-z!])",
        ("2d{n}kh1{up:.0}", "2d{n}kl1{down:.0}"), _MAIDEN, action=NOTE),
    Spelling("8d6 sorted", ROLL, f"{_SEVERAL}(?:(?P<down>DESCENDING)|SORTED)$",
        ("{dice}sd{rest}{down:.0}", "{dice}s{rest}"), _A_RULE, action=NOTE),

    Spelling("/gmroll 1d20", UNREAD,
        r"^(?:[/!](?:(?:gm?r|br|broll|s?sr|secretroll|w\s+gm)\s|SECRET)"
        rf"|s(?=[0-9]+d[0-9]|cc)|p\s(?=\s*{DICE}))", ("",), _IN_SECRET, action=WHO_SEES),
    Spelling("d20+8 secret", UNREAD,
        r",?\s?[(\[]?(?P<at>SECRET(?: SECRET)*|GM(?: ONLY|$)|ONLY(?:\W{1,30}\w+){,3}?"
        r"\W{,30}GM)(?:[:=]\s?(?:true|yes))?[)\]:]?(?P<rest>(?P<words>(?: [^\W0-9]++)*+ $)|.*)",
        ("{rest}", " # {at}{words}", "{rest} # {at}"), _IN_SECRET, action=WHO_SEES),

    Spelling("1d20=>5", REFUSED, "(?P<die>(?<=d20))?=(?:(?P<sign>[<>])|(?P<same>=))",
        ("{sign}=", " vs {same}{die}", "{same}"), _RESPELL),
    Spelling("[[1d20+5]]", REFUSED, r"^(?:\[\[(?P<dice>.+)\]\]$|!(?:rr|multiroll)\s+(?P<more>.+))",
        ("{dice}", "{more}"), _RESPELL),
    Spelling("1d20+5 and 1d8", REFUSED, rf"\s+(?P<at>AND|then|&)\s+(?={DICE})", ("; ", "+"),
        _RESPELL),
    Spelling("1d20+4 -rr 2", REFUSED, r"-rr\s*(?P<n>[0-9]+)", ("{n} times",), _REPEAT),
    Spelling("x3 2d6", REFUSED, r"^(?:x|rep|repeat)(?P<n>[0-9]+)\s+", ("{n}x ",), _REPEAT),
    Spelling("repeat(4d6k3, 6)", REFUSED, r"^repeat\((?P<dice>.+),\s*(?P<n>[0-9]+)\)",
        ("{n}x {dice}",), _REPEAT),
    Spelling("5B6>=4", REFUSED, rf"^(?P<n>[0-9]+)b(?P<size>[0-9]+)\s*(?={COMPARISON})",
        ("{n}d{size}cs",), _RESPELL),
    Spelling("5k3", REFUSED, r"^(?P<size>[0-9]+)k(?P<n>[1-9])(?![0-9])",
        ("{size}d10!!kh{n}", "{size}d{n}"), _UNCLEAR, lambda seen: seen.number <= seen.size),
    Spelling("1t20", REFUSED, r"(?:^|(?<=[-+*(]))(?P<n>[0-9]*)(?:[tkвㅇ]|(?<=1)s)(?=[0-9])",
        ("{n}d",), _RESPELL),
    Spelling("1d20ー2", REFUSED, "(?<=[0-9])[ーｰ](?=[0-9])", ("-",), _RESPELL),
    Spelling("1d6*1万", REFUSED,
        r"(?<=\*)\s*(?P<n>[0-9]+)(?:(?P<k>k|千)|(?P<myriad>万))(?![a-z0-9])",
        ("{n}000{k:.0}", "{n}0000{myriad:.0}"), _RESPELL),

    Spelling("let a=1d6 in a", TERM, "let(?![a-z])", (), LET),
    Spelling("max 1d6", TERM, f"(?P<at>{'|'.join(FUNCTIONS)})(?![a-z])", (),
        say("{typed} needs parentheses around its rolls.")),
    Spelling("adv +5", TERM, r"(?P<at>(?P<up>ADV)|(?P<down>DIS))\s*(?=[-+]\s*[0-9]+(?![0-9d])|\Z)",
        ("2d20kh1{up:.0}", "2d20kl1{down:.0}"), _NOT_A_WORD, signs.opens_roll),
    Spelling("roll 1d20", TERM, rf"(?P<at>roll|dice)[\s:]+(?:an?\s+)?(?={DICE})", ("",),
        _NOT_A_WORD),
    Spelling("Attack: 1d20+5", TERM, rf"(?P<words>(?P<at>\w{{1,32}})[^0-9;#]*?)[\s:]+(?={DICE})"
        r"(?P<dice>[^;#]*?)(?=\s*(?:[;#]|\Z))", ("{dice} # {words}", "{dice} {words}"), _NOT_A_WORD,
        signs.opens_roll),
    Spelling("stealth +5", TERM, r"(?P<words>(?P<at>\w{1,32})[^0-9;#]*?)[\s:]*"
        r"(?P<dice>[-+]\s*[0-9]+)(?![0-9d])", ("1d20{dice} {words}",), _NOT_A_WORD,
        signs.opens_roll),
    Spelling("1+d 6", f"{TERM} {STRAY}", rf"(?P<at>{DIE_LETTER})(?!\w)(?P<gap>\s+(?=[0-9]))?",
        ("{at}{gap:.0}",), say("A die needs its number of sides straight after the d, as in 2d6.")),
    Spelling("1d6+foo", TERM, r"(?P<at>\w{1,32})", (), _NOT_A_WORD),
    Spelling("1d20 - stealth", JOINT, r"(?P<joint>\s+(?:(?P<dash>-)|vs\.?|x-)\s*)(?P<at>\w{1,32})",
        (" #{joint}{at}", " {at}{dash:.0}"), _NOT_A_WORD),
    Spelling("{4d6}kh3", ONE_POOL, "(?<=})(?P<at>[kd][hl0-9]|km)", ("{inside}{at}",), NO_BRACKETS),
    Spelling("{3d6}cs>=5", ONE_POOL, _A_COUNT, ("{inside}{all}", *_TOTAL), _OR_COUNT),
    Spelling("(3d6+1)t5", ONE_SUM, _A_COUNT, _TOTAL, _OR_COUNT),
    Spelling("{3d6}>=5", f"{ONE_POOL} {ONE_SUM}", f"(?<=}}){_A_SIGN}",
        ("{{{inside}}}{vs}", "{{{inside}}}cs{sign}"), _OR_COUNT),
    Spelling("{3d6,2d10}>=10", SEVERAL, _A_SIGN, ("{vs}", "cs{sign}"), _OR_COUNT),

    Spelling("1d20+2 d6", STRAY, rf"(?<=[0-9])\s+(?=(?P<at>{DIE}[0-9]*))", ("", "+"), _UNCLEAR),
    Spelling("3 d 6", STRAY, rf"(?<=[0-9])\s+{DIE_LETTER}\s+(?=[0-9])", ("d",), _RESPELL),
    Spelling("1d6 1d20", STRAY, rf"(?:\s*,\s*|\s+)(?=(?P<at>{DICE}[0-9]*))", ("; ", "+"),
        NOT_JOINED),
    Spelling("d100 45", STRAY, r"(?:(?<=d100)|(?<=d%))\s+(?=(?P<at>[0-9]+))", (" vs <=", "+"),
        NOT_JOINED),
    Spelling("1d20 5", STRAY,
        r"(?:(?<=[-+][0-9])(?P<bonus>)|(?<=\*[0-9])(?P<factor>)|)\s(?=(?P<at>[0-9]+))",
        (" vs {bonus}", "{factor}", "+"), NOT_JOINED),
    Spelling("2[a]d6", STRAY, f"{DIE}[0-9]*", (),
        say("The number of dice is a whole number, or a sum in parentheses.")),
    Spelling("2d6*1,5", STRAY, r"[.,](?P<n>(?P<thousands>[0-9]{3})|[0-9]+)(?![0-9])",
        ("{thousands}", ".{n}"), STRAY_DECIMAL),
    Spelling("1d6 (1+2)", STRAY, r"\s*(?=(?P<at>\()[^;]*[0-9])", ("*", "+"), NOT_JOINED),
    Spelling("1d20stealth", WORDS, r"(?:[,:]\s*)?(?=(?P<at>[^\W0-9]{4,}+)[^0-9;]*(?:;|\Z))",
        (" # ", " "), _NO_MODIFIER),
    Spelling("2d6+3 ! fire", WORDS, r"\s+!\s*(?=[^\W0-9])", (" # ",), _MAIDEN),

    Spelling("2 (1d6+1)", REPEAT_OR_NOT, r"\s*(?P<at>[0-9]+)\s+(?=\()", ("{at}*", "{at}x "),
        _UNCLEAR),
    Spelling("2 d6", REPEAT_OR_NOT, r"\s*(?P<at>[0-9]+)\s+", ("{at}", "{at}x "), _UNCLEAR),
    Spelling("2d6 vs 7-9", TARGET,
        r"\s*(?P<at>(?P<size>[0-9]+)\s*-\s*(?P<n>[0-9]+))(?=\s*(?:[;#]|\Z)|\s+[a-z])",
        (lambda it: f" {it.size},{it.number + 1}", lambda it: f" {it.size - it.number}"),
        _UNCLEAR, lambda seen: seen.size < seen.number),
    Spelling("1d6)", UNREADABLE, r"[)}\]]", (), say("This bracket closes nothing that is open.")),
    Spelling("(d20 vs 5 vs 6)", UNREADABLE, "[<>=]|vs", (), do.ONE_TARGET),
    Spelling("1d٦", UNREADABLE, r"[a-z]*(?:(?![0-9])\d|[²³¹¼-¾])", (),
        say("Numbers are written with the plain digits 0 to 9.")),
    Spelling("1d6+1!", UNREADABLE, r"[^\W0-9]+[0-9]*|!", (), _NO_MODIFIER),

    Spelling("2d6>=6", COUNT_OR_TEST, _A_TEST, ("{later}{vs}{n}", "cs{sign}{n}{later}"), _OR_COUNT),
    Spelling("5+1d20>=15", LATE_COUNT, f"(?P<dice>[^<>=]*?){_A_TEST}",
        ("{dice}{later}{vs}{n}", signs.tested_alone),
        say("This could test the whole total, or only the dice just before it.")),
    Spelling("2d6>6", NO_COUNT,
        rf"(?P<name>\s?(?:(?P<t>t(?=[0-9]))|[a-z]*))(?:{_A_SIGN})?(?P<n>-?[0-9]+)(?P<later>.*)",
        ("{later}{vs}{n}", "{later} vs {n}{t:.0}", "{name}{strict}={n}{later}"), ALL_OR_NONE),
    Spelling("3d6!>6", IDLE, rf"(?P<name>\s*(?:(?P<burst>![!p]?|xo?|ie)|[a-z]+))(?!=){_A_SIGN}",
        ("{name}{strict}=", "{name}{vs}{burst:.0}", "{name}cs{sign}{burst:.0}"), NEVER_APPLIES),
    Spelling("3d6>=2d6", BARE, rf"{_A_SIGN}(?=[0-9]+(?!d1(?![0-9])){DIE})", ("{vs}",), WRITE_VS),
    Spelling("1d20cs<=(10+5)", "cs t", rf"\s*(?:cs|t){_A_SIGN}(?=\()", ("{vs}",), WRITE_VS),
    Spelling("1d8lim3", "lim", r"\s*lim", (),
        say("lim comes straight after a reroll or an explosion.")),
    Spelling("1d20cs>=19+5", COUNT, rf"\s*cs\s*(?P<sign>{COMPARISON})?\s*(?P<n>[0-9]+)"
        "(?P<fumbles>cf[<>=]*[0-9]+)?", (signs.count_or_nothing,),
        say("In Roll20, cs on a d20 marks a critical hit. Here it would count successes."),
        lambda it: it.rules.die == D20 and (it.rules.count == 1 or it.rules.keeps_one)),
    Spelling("4d6 r2", "r", r"\s*r(?P<n>[0-9]+)", ("ro{n}", "rr{n}", "ro<={n}"), _REROLLS,
        signs.is_above_lowest),
    Spelling("2d8r<3", "r", r"\s*r\s*(?P<sign>[<>])\s*(?P<n>-?[0-9]+)",
        ("ro{sign}{n}", "rr{sign}{n}", "rr{sign}={n}"), _REROLLS),
    Spelling("2d6r1", "r", rf"\s*r\s*?(?P<n>{_ARGUMENT})", ("ro{n}", "rr{n}"), _REROLLS),
    Spelling("2d6r", "r", f"{_SPACED}r", ("ro{low}", "rr{low}", "{spaced}# r"), _REROLLS),
    Spelling("3d6e6", "e", r"(?:(?P<spaced>\s+)e(?![0-9])|\s*e(?P<n>[0-9]++)?)(?!\s*[<>=])",
        ("!", "xo", "{spaced}# e"), _EXPLODES, signs.is_top_face),
    Spelling("3d6e5", "e", rf"\s*e(?P<n>(?P<face>[0-9]+)|{_ARGUMENT})",
        ("!{n}", "xo{n}", "xo>={face}"), _EXPLODES),
    Spelling("4d6p1", "p", rf"\s*p(?:(?P<n>[0-9]+)|{_ARGUMENT})|{_SPACED}p",
        ("dl{n}", "{spaced}# p"), _BY_RANK),
    Spelling("4d6rol1", "rol", r"\s*rol(?P<n>[0-9]+)?", ("ro<={top}lim{n}", "ro<={top}lim1"),
        _RESPELL),
    Spelling("3d6ra6", "ra", rf"\s*ra(?P<n>(?:{_ARGUMENT})?)", (signs.one_explosion,), _RESPELL),
    Spelling("6d6mt >=2", "mt", rf"(?P<name>\s*mt[0-9]*)(?=\s){_A_SIGN}",
        ("{name}{vs}", "{name}{sign}"), _UNCLEAR),
    Spelling("5d10t7ds9", "ds", r"\s*ds(?P<n>[0-9]+)", ("ds={n}", "ds>={n}"), _ONE_FACE,
        lambda seen: seen.number < top_face(seen.rules.die)),
    Spelling("2d6ro<2", "ro", r"\s*ro\s*<\s*0*(?P<n>2)(?![0-9])", ("ro1", "ro<=2"), _INCLUDES,
        signs.is_above_lowest),
    Spelling("10d10t8f2", "f", r"\s*f(?P<n>-?[0-9]+)", ("f={n}", "f<={n}"),
        _ONE_FACE, signs.is_above_lowest),
    Spelling("4d6 kh 3", f"k kh kl km dh dl ph pl {NO_NUMBER}",
        r"(?P<name>\s*(?P<at>[a-z]{1,3}))\s+(?=[0-9])", ("{name}",), _NO_NUMBER),
    Spelling("1d8 t", NO_NUMBER, f"{_SPACED}(?P<at>[a-z]+)", ("{spaced}# {at}",), _NO_NUMBER),
    Spelling("4d6k>3", "k km dh dl ph pl", rf"\s*(?:km?|[dp][hl])\s*{COMPARISON}\s*", (), _BY_RANK),
    Spelling("4d6k1k2", "k", r"\s*k[0-9]+\s*k[0-9]", (), _BY_RANK),
    Spelling("8d6 d4", "d", r"\s+d(?!1(?![0-9]))(?P<n>[0-9]+)", ("+d{n}", "dl{n}"), _UNCLEAR),
    Spelling("3d6 x6", "x", rf"{_SPACED}x\s*(?P<n>[0-9]+)(?![0-9]|\.[0-9]|{DIE})",
        ("{spaced}{n} times", "*{n}", "!"), _FOUNDRY, signs.is_top_face),
    Spelling("3d6!!!", "!!", r"\s*!!!", ("!", "!!"), _RESPELL),
    Spelling("1d20 !=1", "!", r"\s+!=", (),
        say("There is no test for not equal. To explode on a face, write it after the !.")),
    Spelling("3d6! >=5", "! !! !p x xo ie", rf"(?P<name>\s*(?:![!p]?|xo?|ie))(?=\s){_A_SIGN}",
        ("{name}{sign}", "{name}cs{sign}", "{name}{vs}"), _OR_BURST),
    Spelling("2d6 ! fire", "!", rf"\s+!{_A_WORD}", (" # ", "! # "), _MAIDEN),
    Spelling("2d6 k fire", "k x", rf"\s+(?P<at>(?P<keep>k)|(?P<burst>x)){_A_WORD}(?!{DIE})",
        (" # {at} ", "kh1 # {keep:.0}", "! # {burst:.0}"), _UNCLEAR),
)
# fmt: on
