"""/track and /rest, and the buttons that undo, halve or double a change."""

import re
from collections.abc import AsyncIterator, Sequence
from functools import partial

from bot.kit.cards import Card, Line, Reply, bold, code, line
from bot.kit.change_lines import Rescale, change_lines, receipt_buttons, standing
from bot.kit.changes import as_wished, by_hand
from bot.kit.combatants import combatants
from bot.kit.context import Context
from bot.kit.declaring import Command, Example, Suggester, on_press, option
from bot.kit.payloads import EXPIRED, Button, Payload
from bot.kit.recording import Recorder, recorder
from core.dice.limits import MAX_CHARACTERS
from core.errors import DicestatError, ExpiredError, LimitError
from core.play.changes import CHANNEL, DOUBLE, HALF, NONE, WHOLE, Change, Holder
from core.play.counters import Adjustment, read_wishes, rests
from core.play.formulas import Entry
from core.store import receipts
from core.store.channels import Kept, Scene
from core.store.database import Connection
from core.store.stage import Stage
from core.text import shortened
from core.words import say, say_in

_SCALES = {"undo": NONE, "half": HALF, "apply": WHOLE, "double": DOUBLE}
_TITLES = {
    NONE: say_in("a change to a counter", "Undone"),
    HALF: say_in("the damage was halved", "Half"),
    WHOLE: say_in("the damage was dealt", "Applied"),
    DOUBLE: say_in("the damage was doubled", "Double"),
}
_RESTS = {"short": say("Short rest"), "long": say("Long rest")}
# Each has two buttons, which leaves a message room for those of the last change.
_MOST_STEPPED = 10
_FIRST_COUNTER = "/track change:hp 32/44"
_LAST_NAME = re.compile(r"(.*[,;]\s*|)([^-+−–:=,;]*)\Z")


class Step(Payload, action="step", by_name=True):
    """`character` is None for the channel. `now` tells one press from the next."""

    name: str
    by: int
    now: int
    character: str | None = None


async def _counter_names(context: Context, typed: str) -> AsyncIterator[dict[str, str]]:
    yield (as_typed := {typed: ""} if typed.strip() else {})
    if begun := _LAST_NAME.match(typed):
        sheets = await context.read(_counters, context.scene(), "")
        found = (it for _, counters in sheets for it in counters)
        named = (it for it in found if it.name.casefold().startswith(begun[2].casefold()))
        yield {begun[1] + it.name: standing(it) for it in named} or as_typed


class Track(Command, name="track"):
    """Change hit points or other counters, or show them"""

    change: str = option(
        "Such as hp -2d6, hunger +1, temp 5, or clock 0/6 for a new one. Leave it out to see them",
        default="",
        suggest=Suggester(_counter_names),
        phrase=True,
    )
    who: str = option("Combatants, in place of your character", default="", suggest=combatants)
    shared: bool = option("The channel's counters, and not your character's", default=False)

    examples = (
        Example("counters", "change:hunger 1/5", "another, on your active character"),
        Example("counters", "change:hp -2d6, hunger +1", "before and after, with Undo"),
        Example("counters", "change:Alarm 0/6 shared:True", "a clock for the channel"),
        Example("counters", "", "all of them, with buttons"),
    )

    @property
    def private(self) -> bool:
        return bool(self.who) or not self.change.strip()

    async def run(self, context: Context) -> None:
        if len(self.change) > MAX_CHARACTERS:
            sentence = say("That is too long: the limit is {most:,} characters.")
            raise LimitError(sentence.format(most=MAX_CHARACTERS))
        if self.who and self.shared:
            raise DicestatError(say("Choose who, for combatants, or shared, for the channel."))
        if not self.change.strip():
            await context.send(await context.read(_shown, context.scene(), self.who))
        elif (halves := _SCALES.get(self.change.strip().lower())) is not None:
            await rescale(context, Rescale("", halves))
        else:
            entries = await context.saved_entries()
            wishes = read_wishes(self.change, [key for key, it in entries.items() if it.gauge])
            reply, _ = await as_wished(context, wishes, self.who, shared=self.shared)
            await context.send(reply)


@on_press(Step, in_place=True)
async def step(context: Context, pressed: Step) -> None:
    is_shared = pressed.character is None
    if pressed.character and pressed.character != await context.character_name():
        raise DicestatError(say("Another character is active now. Use /track again."))
    adjustments = [Adjustment.by(pressed.name, pressed.by)]
    reply, _ = await by_hand(context, lambda stage: stage.typed(adjustments, shared=is_shared))
    await context.send(await context.read(_shown, context.scene(), ""))
    context.manner.private = False
    await context.send(reply)


class Rest(Command, name="rest"):
    """Restore the counters that a rest restores"""

    kind: str = option(
        "short, long, or any other rest that your sheet names (long)", default="long"
    )
    who: str = option("Combatants, in place of your character", default="", suggest=combatants)

    examples = (Example("counters", "", "fills what your sheet marks for a long rest"),)

    @property
    def private(self) -> bool:
        return bool(self.who)

    async def run(self, context: Context) -> None:
        kind = self.kind.lower().removesuffix("rest").strip()
        title = _RESTS.get(kind) or say("{kind} rest", kind=shortened(kind, 20).capitalize())
        reply, receipt = await by_hand(context, partial(self._restored, kind), title=title)
        context.manner.private = receipt.is_private
        await context.send(reply)

    def _restored(self, kind: str, stage: Stage) -> list[Change]:
        holders = stage.named(self.who) if self.who else stage.own()
        resting = [
            (it, *each) for it in holders for each in rests(stage.counters(it), kind).items()
        ]
        if not resting:
            raise DicestatError(
                say(
                    "No counter is restored by that rest. Name the rest on the sheet, with "
                    "/character set, as in hp 32/44 long rest or ki 3/3 short rest."
                )
            )
        return [Change(holder, each) for holder, each, is_needed in resting if is_needed]


@on_press(Rescale)
async def rescale(context: Context, pressed: Rescale) -> None:
    """The answer is a message of its own, so that no change can be made quietly."""
    reply = await context.write(_rescaled, context.scene(), pressed, await recorder(context))
    context.note_kept(Kept.COUNTERS)  # since one that was deleted may be back
    context.manner.private = reply.private
    await context.send(context.signed(reply))


def _rescaled(connection: Connection, scene: Scene, asked: Rescale, record: Recorder) -> Reply:
    if (receipt := receipts.look(connection, scene, asked.key)) is None:
        raise ExpiredError(EXPIRED if asked.key else say("You have changed nothing here lately."))
    stage = Stage(connection, scene)
    receipt, done = stage.rescale(receipt, asked.halves)
    body = change_lines(done, tells_all=receipt.is_private and stage.confides)
    card = Card(_TITLES[asked.halves], tuple(body))
    reply = Reply((card,), private=receipt.is_private, buttons=tuple(receipt_buttons(receipt)))
    if not reply.private:
        record(connection, reply)
    return reply


def _counters(connection: Connection, scene: Scene, who: str) -> list[tuple[Holder, list[Entry]]]:
    stage = Stage(connection, scene)
    holders = stage.named(who, to_see=True) if who else [*stage.own(), CHANNEL]
    return [(each, list(found.values())) for each in holders if (found := stage.counters(each))]


def _shown(connection: Connection, scene: Scene, who: str) -> Reply:
    sheets, body = _counters(connection, scene, who), list[Line]()
    for holder, counters in sheets:
        body.append(line(bold(holder.label or say("This channel"))))
        body += (line(standing(each)) for each in counters)
    if not body:
        body.append(line(say("No counters yet. Try {command}", command=code(_FIRST_COUNTER))))
    cards, buttons = [Card(say("Counters"), tuple(body))], [] if who else _steps(sheets)
    # After a crash, this is where a roll that changed something can still be seen.
    if not who and (last := receipts.look(connection, scene)):
        is_undone = not any(each.halves or each.is_offer for each in last.changes)
        # Only the first change of a counter knows where an Undo left it.
        firsts = [*{each.counter: each for each in reversed(last.changes)}.values()][::-1]
        told = change_lines(firsts if is_undone else last.changes, tells_all=False)
        title = say("Your last change, undone") if is_undone else say("Your last change")
        cards.append(Card(title, (line(last.cause), *told) if last.cause else tuple(told)))
        buttons += receipt_buttons(last)
    return Reply(tuple(cards), buttons=tuple(buttons))


def _steps(sheets: Sequence[tuple[Holder, list[Entry]]]) -> list[Button]:
    """The small counters first, since those go by ones."""
    every = [(holder, it, it.gauge) for holder, counters in sheets for it in counters if it.gauge]
    small = sorted(every, key=lambda each: each[2].most is None or each[2].most > 2 * _MOST_STEPPED)
    return [
        Button(
            f"{entry.name} {sign}1",
            Step(entry.name, by, gauge.now, None if holder == CHANNEL else holder.character),
        )
        for holder, entry, gauge in small[:_MOST_STEPPED]
        for sign, by in (("−", -1), ("+", 1))
    ]
