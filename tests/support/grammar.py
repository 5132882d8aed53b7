"""Hypothesis strategies that write requests from the grammar.

The texts are well formed, but some break a rule (`1d6!7`, `1d6/0`), so tests that need a tree
draw from `accepted(...)`.
"""

from hypothesis import strategies as st

from core.errors import DicestatError
from core.parser import parse

COMPARISONS = st.sampled_from(["=", "<", "<=", ">", ">="])
NAMES = st.sampled_from(["$a", "$b", "$d6", "$in", "$hit_2"])


def joined(*pieces):
    """The concatenation of strings, and of whatever the strategies among them draw."""

    def concatenated(drawn):
        values = iter(drawn)
        return "".join(piece if isinstance(piece, str) else str(next(values)) for piece in pieces)

    return st.tuples(*[piece for piece in pieces if not isinstance(piece, str)]).map(concatenated)


def either(*words):
    return st.sampled_from(words)


def maybe(strategy):
    return st.booleans().flatmap(lambda present: strategy if present else st.just(""))


def rarely(strategy):
    return maybe(maybe(strategy))


def accepted(texts):
    def parses(text):
        try:
            parse(text)
        except DicestatError:
            return False
        return True

    return texts.filter(parses)


def pools(*, counts, sizes, most_modifiers, endless):
    return st.one_of([joined(counts, dice(*size, most_modifiers, endless)) for size in sizes])


def conditions(faces):
    return st.one_of(
        joined("=", st.sampled_from(faces)),
        joined(either("<=", ">"), st.sampled_from(faces[:-1])),
        joined(either(">=", "<"), st.sampled_from(faces[1:])),
    )


def finite_modifiers(faces):
    low, high = st.sampled_from(faces[:-1]), st.sampled_from(faces[1:])
    return [
        joined(either("kh", "kl", "k"), st.integers(1, 3)),
        either("dl1", "dh1", "pl1", "ph"),
        joined("ro", conditions(faces)),
        joined("xo", maybe(conditions(faces))),
        joined(either("mi", "min"), high) | joined(either("ma", "max"), low),
        joined("km", st.integers(1, 2)),
        joined(
            either("ro", "rr", "!", "!!", "!p", "xo"), conditions(faces), either("lim1", "lim2")
        ),
    ]


def counts_of(faces):
    condition, high = conditions(faces), st.sampled_from(faces[1:])
    doubles, failures = rarely(joined("ds", condition)), maybe(joined("f", condition))
    return st.one_of(
        joined("cs", condition, doubles, failures),
        joined("t", high),
        joined(either("mt", "mt2", "mt3"), maybe(condition)),
    )


def dice(size, faces, most_modifiers, endless):
    modifiers, condition = finite_modifiers(faces), conditions(faces)
    if endless:
        modifiers += [joined("rr", condition), joined(either("!", "!!", "!p"), maybe(condition))]
        modifiers.append(st.just("u"))
    rules = st.lists(st.one_of(modifiers), max_size=most_modifiers).map("".join)
    return joined(f"d{size}", rules, rarely(counts_of(faces)), rarely(either("", "s", "sd")))


def combinations(left, right):
    pair = joined(left, ",", right)
    return st.one_of(
        joined(left, either("+", "-", " + ", " - ", "+-", "*", " * "), right),
        joined("(", left, ")", either("*", "/", "-"), "(", right, ")"),
        joined(either("floor", "ceil", "round"), "((", left, ")/(", right, "))"),
        joined(either("min(", "max("), pair, ")"),
        joined("{", pair, maybe(st.just(",2")), "}", either("", "kh1", "kl2", "dl1", "dh1")),
        joined(
            "{", pair, maybe(st.just(",2")), "}", either("km1", "kh2", ""), counts_of([1, 2, 3])
        ),
        joined("(", left, ")%(", right, ")"),
        joined(
            "if(", left, maybe(joined(" vs ", COMPARISONS, "2")), ",", right, either(",0)", ",d2)")
        ),
        named(left, right),
        joined("(", left, " vs ", COMPARISONS, right, ")"),
    )


def named(value, other):
    """Names are drawn from several, because a roll may give each only once."""
    bodies = either("@*@", "@-@+#", "if(@>=2,@,#)", "max(@,#)-@", "{@,#,@}mt", "(@ vs #)+@")
    return st.builds(_let, NAMES, value, bodies, other)


def _let(name, value, body, other=""):
    return f"(let {name}={value} in {body.replace('@', name).replace('#', f'({other})')})"


def looks_at(pool):
    """Sets, straights, and several looks at the same dice."""
    looks = either("@", "@ kh1", "@ dl1", "@ km1", "@ cs>=2", "@ kl2cs=1", "@ mt", "straight(@)")
    return joined(either("ofakind(", "straight("), pool, ")") | st.builds(
        _let, NAMES, pool, joined(looks, either("+", "-", "*"), looks)
    )


def rolled_sizes(counts, sizes):
    return joined(counts, "d(", sizes, ")", either("", "kh1", "ro1", "xo2", "cs>=2", "mt", "mi2"))


def wrappings(inner):
    return st.one_of(
        joined(either("abs(", "-(", "("), inner, ")"),
        joined("(", inner, ")", either("[fire]", " [cold iron]", "*1.5", "/2", "/-3", "/0.4")),
        joined("(", inner, ")", either("%3", " % 2", "%(-3)")),
    )


SMALL_SIZES = [("2", [1, 2]), ("3", [1, 2, 3]), ("F", [-1, 0, 1]), ("{0,2,2,5}", [0, 2, 5])]
SMALL_SIZES += [("{0..2}", [0, 1, 2])]
SIZES = [
    *SMALL_SIZES,
    ("6", range(1, 7)),
    ("20", range(1, 21)),
    ("%", range(1, 101)),
    ("1000000", [1, 2, 500_000, 1_000_000]),
    ("{-3,4}", [-3, 4]),
]

_pools = pools(
    counts=either("", 1, 2, 3, 4, 12, "(2+3)", "(1d4)", "(1d3-1)", "(2*1d2+1)"),
    sizes=SIZES,
    most_modifiers=3,
    endless=True,
)

expressions = st.recursive(
    _pools
    | st.integers(0, 30).map(str)
    | looks_at(_pools)
    | rolled_sizes(either("", 3, "(1d4)"), either("2*4", "1d6", "2*1d4+2")),
    lambda inner: st.one_of(
        combinations(inner, inner),
        wrappings(inner),
        joined("{", either("2#", "3#"), inner, either("}", "}kh1", ",1d6}cs>=4")),
    ),
    max_leaves=5,
)

parts = joined(
    rarely(either("3x ", "2#")),
    expressions | joined("1d20+", expressions, either(" adv", " with disadvantage")),
    rarely(maybe(st.just(" crit"))),
    maybe(joined(" vs ", maybe(COMPARISONS), expressions) | either(" vs 7,10", " vs -2, 0, 1")),
    maybe(either(" dex save", " # 2 goblins [left]", " #4d6")),
)

requests = st.lists(parts, min_size=1, max_size=2).map("; ".join)


def small_pools(counts, most_modifiers):
    return pools(counts=counts, sizes=SMALL_SIZES, most_modifiers=most_modifiers, endless=False)


small_terms = small_pools(st.integers(1, 2), 1) | st.integers(1, 4).map(str)


def small_expressions():
    """Few enough dice for the roller to be driven through every sequence of draws."""
    whole = small_pools(st.integers(1, 3), 2) | small_pools(st.integers(1, 2), 3)
    pairs = combinations(small_terms, small_terms)
    rolled = small_pools(either("(1d2)", "(1d3-1)", "(1d2+1)"), 1)
    rolled |= rolled_sizes(either("", 2, "(1d2)"), either("1d3", "2*1d2"))
    looks = looks_at(small_pools(st.integers(2, 3), 1) | rolled | joined("{2#", small_terms, "}"))
    staged = rolled | looks
    mixed = combinations(staged, either("1d2", "2"))
    return st.sampled_from([whole, pairs, wrappings(pairs), staged, mixed]).flatmap(lambda s: s)


def endless_expressions(rule):
    """Small ones that all have `rule`, such as `!` or `rr`, alone or among other modifiers."""

    def pool(size, faces):
        other = maybe(st.one_of(finite_modifiers(faces)))
        condition = conditions(faces) if rule == "rr" else maybe(conditions(faces))
        condition = "" if rule == "u" else condition
        dice = joined(st.integers(1, 2), f"d{size}")
        return joined(dice, other, rule, condition, other, rarely(counts_of(faces)))

    endless = st.one_of([pool(*size) for size in SMALL_SIZES])
    return either(endless, combinations(endless, small_terms)).flatmap(lambda chosen: chosen)


FRAGMENTS = """
    0 1 2 6 10 20 1.5 d d6 1d20 2d6 4d6 d% dF k kh dl p r ro rr e ie ! !! !p x xo mi max cs t f
    = < >= + - * / ( ) { } [ ] , ; # . ` ceil( max( vs adv crit with fire half ² ３ − × ≥
    km u lim ds mt s % .. $a let in if( ofakind( straight( (1d4) d( {2x
"""

# Mostly nonsense, but near enough to the notation to reach its refusals.
jumbles = joined(
    either("", "1d20", "2d6", "4d6", "5+2d10"),
    st.lists(either(*FRAGMENTS.split(), " ", " ", " ", "\u200b"), max_size=6).map("".join),
)
