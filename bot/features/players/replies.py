"""The replies about what is kept for a player: /saved, /luck and /forget."""

from collections.abc import Sequence
from fractions import Fraction

from bot.kit.cards import Card, Field, Line, Page, Reply, bold, code, line, notice, question
from bot.kit.payloads import Button, ConfirmForgetting, SavedPage
from bot.numbers import decimal, percent, plural, whole
from core.parser import name_key
from core.play.sheets import Sheet
from core.questions.luck import FALSE_ALARMS, MOST_SIDES, Record
from core.store.saved_rolls import SavedRoll
from core.text import shortened

_ROLLS_A_PAGE = 25

_MOST_SIZES = 12
_MOST_SEPARATE_FACES = 20
_VERY_UNUSUAL = 0.001


def saved_reply(roll: SavedRoll, replaced: str | None, active: Sheet | None) -> Reply:
    whose = _whose(roll, active is not None)
    body = [line("Saved ", bold(roll.name), f" for {whose}: " if whose else ": ", code(roll.dice))]
    if replaced not in (None, roll.dice):
        body.append(line("It was ", code(str(replaced))))
    if followed := ", ".join(roll.entry.formula.followed):
        owner = "each roller's" if roll.is_shared else "the character's"
        body.append(line(f"It follows {owner} {followed}."))
    is_own = not (roll.character or roll.is_shared)
    if is_own and active and name_key(roll.name) in active.entries:
        body.append(line(f"{active.name} has its own {roll.name}, which comes first."))
    body.append(line("Use it with ", code(f"/roll {roll.name}")))
    footer = "With all_characters:True, it would be for all of them." if roll.character else ""
    return Reply((Card(body=tuple(body), footer=footer),))


def _whose(roll: SavedRoll, is_playing: bool) -> str:
    if roll.is_shared:
        return "the whole server"
    return roll.character or ("all your characters" if is_playing else "")


def deleted_reply(roll: SavedRoll, active: str) -> Reply:
    whose = f" for {_whose(roll, True)}" if active else ""
    return notice("Deleted ", bold(roll.name), f"{whose}, which was ", code(roll.dice))


def listing_reply(rolls: Sequence[SavedRoll], page_number: int | None, active: str) -> Reply:
    rolls = [roll for roll in rolls if not roll.entry.is_value]
    if not rolls:
        return notice("None yet. Try ", code("/saved set name:sword dice:1d20+7"))
    page = Page.of(len(rolls), _ROLLS_A_PAGE, page_number)
    body = tuple(_listed(rolls[at], bool(active)) for at in page.places)
    return Reply((Card("Saved rolls", body, footer=page.caption),), buttons=page.buttons(SavedPage))


def _listed(roll: SavedRoll, is_playing: bool) -> Line:
    whose = "the server's" if roll.is_shared else _whose(roll, is_playing)
    return line(bold(roll.name), " ", code(shortened(roll.dice, 100)), whose and f" ({whose})")


def forget_question(user_id: int) -> Reply:
    return question(
        "Delete all that dicestat has stored about you?",
        "That is your characters, saved rolls, secret rolls, counts of faces and own tables, in "
        "every server and direct message. Tables that you added to a server stay there, without "
        "your name.",
        Button("Delete everything", ConfirmForgetting(user_id)),
    )


def luck_reply(whose: str, records: Sequence[Record], sides: int | None) -> Reply:
    title = f"The luck of {whose}"
    if not records:
        size = f"d{sides}" if sides else f"d2 to d{MOST_SIDES}"
        words = f"Too few rolls to tell: no public roll of a {size} is counted yet."
        return Reply((Card(title, (line(words),)),))
    most_rolled = sorted(records, key=lambda record: -record.rolls)
    judged = [record for record in most_rolled if record.usualness is not None]
    shown = (judged or most_rolled[:1])[:_MOST_SIZES]
    fields = list(map(_field, shown))
    if rest := [record for record in records if record not in shown]:
        name = "Other dice" if len(judged) > len(shown) else "Too few rolls to tell"
        sizes = ", ".join(f"d{record.sides} ({whole(record.rolls)})" for record in rest)
        fields.append(Field(name, (line(f"{sizes}. The option sides shows one."),), inline=False))
    footer = (
        "Natural faces of public rolls. "
        f"By chance alone, 1 fair die in {1 / FALSE_ALARMS} is called unusual."
    )
    return Reply((Card(title, (), tuple(fields), footer),))


def _field(record: Record) -> Field:
    fair = Fraction(record.sides + 1, 2)
    return Field(
        f"d{record.sides} · {plural(record.rolls, 'roll')}",
        (
            _verdict(record),
            line(f"Average {decimal(record.average)}; fair dice average {decimal(fair)}."),
            _faces(record),
        ),
        inline=False,
    )


def _verdict(record: Record) -> Line:
    usualness = record.usualness
    if usualness is None:
        return line(bold("Too few rolls to tell."), f" It takes {record.rolls_needed}.")
    word = "Unusual." if record.is_unusual else "Nothing unusual."
    how_often = percent(min(max(usualness, 1e-9), 1 - 1e-9))
    return line(
        bold("Very unusual." if usualness < _VERY_UNUSUAL else word),
        f" Fair dice look at least this uneven {how_often} of the time.",
    )


def _faces(record: Record) -> Line:
    """A large die's faces go in tens, or the line would fill the screen."""
    size = 1 if record.sides <= _MOST_SEPARATE_FACES else 10
    runs = []
    for start in range(0, record.sides, size):
        counts = record.counts[start : start + size]
        faces = f"{start + 1}-{start + len(counts)}" if counts[1:] else f"{start + 1}"
        runs.append(f"[{faces}]\u00a0{whole(sum(counts))}")
    each = decimal(Fraction(record.rolls * size, record.sides), 1)
    return line(f"{'  '.join(runs)} (fair: {each} {'each' if size == 1 else 'for ten faces'})")
