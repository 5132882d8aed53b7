"""/roll, and the buttons that roll again."""

from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from bot.features.games.follow_ups import offered
from bot.features.roll.aimed import roll_in_fight
from bot.features.roll.throwing import throw
from bot.kit.changes import with_a_roll
from bot.kit.combatants import combatants
from bot.kit.context import ONLY_FOR_STATS, Context
from bot.kit.declaring import OVERVIEW, Command, Example, Face, UserId, on_press, option
from bot.kit.payloads import (
    EVERY_PLAYER,
    Audience,
    Button,
    Payload,
    RollAgain,
    RollFor,
    ShowStanding,
)
from bot.kit.problems import offer_buttons, with_other_readings
from bot.kit.records import with_also
from bot.kit.secrecy import deliver
from bot.kit.suggestions import dice_being_typed
from core.dice.expression import Request
from core.dice.reading import spell
from core.errors import DicestatError, SecrecyError, StoreError
from core.parser import name_completions, name_key, parse
from core.parser.doubting import ORDINARY
from core.parser.names import opening_name
from core.parser.other_readings import Reading
from core.play.aiming import HarmOrHelpError
from core.play.fight import Combatant
from core.play.formulas import Entry, Formula
from core.play.saving import formulas_to_lend
from core.store import fights
from core.store.channels import Kept
from core.words import say, say_in

_AGAIN = say_in("button: roll the same dice", "Again")
_ODDS = say_in("button: how likely the roll was", "Odds")


class RollOffer(Payload, action="offer", choice="audience"):
    """Not the command itself: nobody can read a click's options, so it need not begin private."""

    typed: str
    audience: Audience


async def _with_actions(context: Context, typed: str) -> AsyncIterator[dict[str, str]]:
    """On a monster's turn, its rolls come first for the game master."""
    monster, first = await _monster_at_turn(context), {}
    if monster and (actions := _actions(monster)):
        notes = {each.name: f"{monster.name}: {each.formula.dice}" for each in actions.values()}
        first = {text: notes[name] for name, text in name_completions(typed, notes).items()}
        if not first and (key := opening_name(typed, actions)):
            first = {typed: notes[actions[key].name]}
    async for found in dice_being_typed.find(context, typed):
        # Half of a monster's roll is no fault.
        yield first | {
            it: note for it, note in found.items() if not first or it not in (*first, typed)
        }


def _actions(monster: Combatant) -> dict[str, Entry]:
    return {name_key(each.name): each for each in monster.actions}


async def _monster_at_turn(context: Context) -> Combatant | None:
    if context.keeps(Kept.MONSTERS):
        with suppress(StoreError):
            return await context.read(fights.monster_at_turn, context.scene())
    return None


class Roll(Command, name="roll"):
    """Roll dice"""

    dice: str = option(
        "Such as 2d4, 1d20+5 vs 15, 4d6kh3, or the name of a saved roll",
        suggest=dice_being_typed._replace(find=_with_actions),
        phrase=True,
    )
    private: bool = option(
        "Show it only to you, with a button to reveal it", default=False, only=Face.DISCORD
    )
    gm: UserId | None = option(
        "Show it only to you and this person", default=None, only=Face.DISCORD
    )

    blind: bool = option(
        "Show it only to the gm, or to whoever runs the fight here, and not to you",
        default=False,
        only=Face.DISCORD,
    )
    at: str = option(
        "Whom in the fight it attacks, hurts or heals. Several have commas between them",
        default="",
        suggest=combatants,
    )
    by: str = option(
        "The combatant whose sheet and effects it takes", default="", suggest=combatants
    )

    examples = (
        Example(OVERVIEW, "2d4", "two four-sided dice"),
        Example(OVERVIEW, "1d20+5 adv vs 15", "with advantage, against 15"),
        Example(OVERVIEW, "v5 7 hunger 2 vs 3", "a check by your game's own rules"),
        Example("game night", "dice:1d20+3 private:True", "only you see it, until you reveal it"),
        Example("game night", "dice:1d20+3 gm:@someone", "only you and they can see it"),
        Example("fights", "1d20+7 vs 16 hit 2d6+4", "an attack, with its damage"),
        Example("fights", "5x 1d20+2 vs 15 save 8d6", "five saves against one fireball"),
        Example("fights", "dice:1d20+3 gm:@someone blind:True", "only they see it"),
    )

    @property
    def begins_private(self) -> bool:
        return self.private or self.blind or self.gm is not None or self._is_in_fight

    @property
    def _is_in_fight(self) -> bool:
        return bool((self.at + self.by).strip())

    def remedies(self, error: DicestatError) -> tuple[Button, ...]:
        if isinstance(error, HarmOrHelpError):
            signed = {say("Damage"): f"-{self.dice}", say("Healing"): f"+{self.dice}"}
            return tuple(Button(word, replace(self, dice=dice)) for word, dice in signed.items())
        if self._is_in_fight:
            sign = self.dice.strip().removesuffix(error.text) if error.text else ""
            sign = sign if len(sign.strip()) == 1 else ""
            return offer_buttons(error, lambda offer: replace(self, dice=sign + offer))
        audience = Audience(self.private, self.gm, self.blind)
        buttons = offer_buttons(error, lambda offer: RollOffer(offer, audience))
        if not isinstance(error, SecrecyError):
            return buttons
        alone, blind = Audience(True, None, False), Audience(False, None, True)
        return (
            Button(say("Roll for me alone"), RollOffer(error.dice, alone)),
            Button(say("Roll blind, for whoever runs the fight"), RollOffer(error.dice, blind)),
            *buttons,
        )

    async def run(self, context: Context) -> None:
        audience = await self._audience(context)
        if self._is_in_fight or await self._is_a_monsters(context):
            at, by = self.at.strip(), self.by.strip()
            return await roll_in_fight(context, self.dice, at, by, audience, self._again)
        roll = self
        try:
            request = await context.parse_unless_swept(roll.dice)
        except SecrecyError as wish:
            if audience.is_everyone:
                raise
            roll = replace(self, dice=wish.dice)
            request = await context.parse_unless_swept(roll.dice)
        if request is None:
            raise DicestatError(ONLY_FOR_STATS)
        readings = await context.other_readings(roll.dice, request)
        again = await roll._by_name(context, request, audience)
        return await _roll(context, request, audience, readings, again)

    def _again(self, by: str) -> Button:
        return Button(_AGAIN, replace(self, by=by))

    async def _is_a_monsters(self, context: Context) -> bool:
        monster = None if ORDINARY.match(self.dice) else await _monster_at_turn(context)
        return bool(monster and opening_name(self.dice, _actions(monster)))

    async def _by_name(
        self, context: Context, request: Request, audience: Audience
    ) -> Payload | None:
        """The button that rolls with the clicker's own names and sheet, if the roll takes any."""
        takes_a_sheet = any(play.check.from_sheet for play in request.plays)
        is_unspelt = takes_a_sheet or any(part.hints for part in request.plain_parts)
        anew = RollOffer(self.dice.strip(), audience) if is_unspelt else None
        if not (context.has_buttons and any(part.typed for part in request.parts)):
            return anew
        if not (saved := await context.saved_rolls()):
            return anew
        lending = partial(formulas_to_lend, self.dice, await context.saved_entries())
        lent = await context.read_dice(lending, self.dice, saved=saved)
        return RollAgain(self.dice.strip(), audience, lent=lent) if lent else anew

    async def _audience(self, context: Context) -> Audience:
        if self.private and (self.gm or self.blind):
            raise DicestatError(
                say("Choose private, for you alone, or gm or blind, for a game master.")
            )
        witness_id: int | None = self.gm
        if self.blind and witness_id is None:
            witness_id = await context.read(fights.game_master, context.scene())
            if witness_id is None:
                raise DicestatError(say("Say with gm who is to see this blind roll."))
        return Audience(self.private, witness_id, self.blind)


@on_press(RollOffer, private=lambda pressed: pressed.audience.private)
async def take_offer(context: Context, pressed: RollOffer) -> None:
    private, witness_id, is_blind = pressed.audience
    roll = Roll(pressed.typed, private, UserId(witness_id) if witness_id else None, is_blind)
    context.manner.remedies = roll.remedies
    await roll.run(context)


@on_press(RollFor, private=False)
async def roll_for(context: Context, pressed: RollFor) -> None:
    fight = await context.read(fights.look, context.scene(pressed.key))
    labels = {str(each.id): each.label for each in fight.known_to(context.caller)}
    labels |= {"": "", EVERY_PLAYER: EVERY_PLAYER}
    if not labels.keys() >= {pressed.at, str(pressed.monster)}:
        raise DicestatError(say("That one has already left the fight."))
    await Roll(pressed.name, at=labels[pressed.at], by=labels[str(pressed.monster)]).run(context)


@on_press(RollAgain, private=lambda pressed: pressed.audience.private)
async def roll_again(context: Context, pressed: RollAgain) -> None:
    dice = pressed.dice
    if pressed.lent:
        lent = {key: Entry(key, Formula.from_json(*each)) for key, each in pressed.lent.items()}
        saved = await context.worked_out(lent | await context.saved_entries())
        request = await context.read_dice(partial(parse, dice), dice, saved=saved.only(lent))
    else:
        request = await context.reread(dice)
    if pressed.titles:
        titled = zip(request.parts, pressed.titles, strict=True)
        request = Request(tuple(replace(part, typed=title) for part, title in titled))
    await _roll(context, request, pressed.audience, again=pressed if pressed.lent else None)


async def _roll(
    context: Context,
    request: Request,
    audience: Audience,
    readings: Sequence[Reading] = (),
    again: Payload | None = None,
) -> None:
    thrown, plan = await throw(context, request, is_blind=audience.is_blind)
    if again is None:
        titles = [part.typed for part in request.parts]
        spelling = spell(request) if thrown.effects else thrown.spelling
        again = RollAgain(spelling, audience, titles=titles if any(titles) else [])
    acting = plan and with_a_roll(context, plan, is_private=not audience.is_everyone)
    standing = ShowStanding(thrown.totals, thrown.spelling)
    buttons = [Button(_AGAIN, again), Button(_ODDS, standing)]
    if thrown.checks and not audience.is_blind:
        buttons[:0] = await offered(context, thrown.checks, audience)
    reply = thrown.reply.with_buttons(*buttons)
    reply = with_other_readings(reply, readings, lambda other: RollOffer(other, audience))
    records = partial(with_also, thrown.records, readings)
    await deliver(context, reply, audience, thrown.spelling, records, acting)
    if audience.is_everyone:
        context.count_faces(thrown.faces)
