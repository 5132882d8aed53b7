"""A fight's tracker, which everyone sees, and what only its game master is shown."""

from collections.abc import Sequence
from string import punctuation

from bot.kit.cards import Card, Form, Line, Ping, Reply, bold, length, line, notice
from bot.kit.payloads import Button, Payload
from bot.kit.unstyled import blocks_text
from bot.numbers import whole
from core.play.initiative import Combatant, Fight, Harm
from core.text import shortened

# Of an embed's 4,096 characters, with some to spare for marks.
_ROOM_FOR_ROWS = 3_900
_LONGEST_DICE = 60


class EnterFight(Payload, action="init join"):
    key: str
    name: str = ""


class MoveTurn(Payload, action="init next", choice="back"):
    key: str
    moves: int
    back: bool = False


class ShowFightSecrets(Payload, action="init secrets"):
    key: str


class RemoveFallen(Payload, action="init remove"):
    key: str
    seniority: int


def tracker(fight: Fight, news: str = "") -> Reply:
    """The title has the turn, so that no cut can lose it."""
    shown = fight.in_view
    rows = [_row(fight, each, with_hp=each.player_id is not None) for each in shown]
    body = _around(rows, shown.index(fight.current) if fight.current else 0)
    buttons = [
        Button("Next", MoveTurn(fight.key, fight.moves), prominent=bool(fight.turn.round)),
        Button("Join", EnterFight(fight.key), prominent=not fight.turn.round),
        *([Button("Undo", MoveTurn(fight.key, fight.moves, back=True))] if fight.earlier else []),
        Button("GM view", ShowFightSecrets(fight.key)),
    ]
    empty = (line("Players press Join, and /init add adds monsters. Next begins."),)
    return Reply((Card(_title(fight), body or empty, footer=news),), buttons=tuple(buttons))


def secret_view(fight: Fight) -> Reply:
    rows = tuple(_row(fight, each, with_hp=True) for each in fight.order)
    has_hidden = any(each.is_hidden for each in fight.order)
    footer = "/init show with reveal brings a hidden monster into view." if has_hidden else ""
    return Reply((Card(_title(fight), rows, footer=footer),), private=True)


def added(fight: Fight, monsters: Sequence[Combatant]) -> Reply:
    rows = tuple(_row(fight, each, with_hp=True) for each in monsters)
    return Reply((Card("Added", rows),), private=True)


def revealed(before: Fight, after: Fight) -> Reply:
    old, new = next(
        pair for pair in zip(before.order, after.order, strict=True) if len({*pair}) > 1
    )
    renamed = f", as {new.name}" if new.name != old.name else ""
    return notice(f"{old.name} is now in view{renamed}.", private=True)


def hidden_turns(due: Sequence[Combatant]) -> Reply:
    names = ", ".join(each.name for each in due)
    return notice("Hidden, and due to act: ", bold(names), private=True)


def your_turn(player_id: int, name: str) -> Reply:
    return Reply((), ping=Ping(player_id, f"Your turn, {name}."))


def ended(fight: Fight) -> Reply:
    round_ = fight.turn.round
    return notice(f"The fight ended in round {round_}." if round_ else "The fight has ended.")


def rolled(name: str, dice: str, total: int) -> str:
    return f"{name} joins with {_amount(dice, total)}."


def hp_reply(
    fight: Fight, whose: Combatant, harm: Harm, dice: str, amount: int, *, tells_rest: bool
) -> Reply:
    verb = {Harm.DAMAGE: "takes", Harm.HEAL: "regains", Harm.SET: "is set to"}[harm]
    words = f"{whose.label} {verb} {_amount(dice, amount)}."
    if not tells_rest:
        return notice(words)
    remove = Button(f"Remove {whose.name}", RemoveFallen(fight.key, whose.rank.seniority))
    reply = notice(words, " ", bold(f"{whole(whose.hp or 0)} HP"))
    return reply if whose.hp or whose.player_id else reply._replace(buttons=(remove,))


def join_form(fight: Fight, name: str, text: str) -> Form:
    entering = EnterFight(fight.key, name)
    submit = Button("Your dice, or the number that you rolled", entering)
    hint = "1d20+3, +3 or 17. Save a roll named init, and Join will not ask."
    return Form("Initiative", submit, Button("Join", entering), hint, text)


def _amount(dice: str, total: int) -> str:
    return dice if dice == str(total) else f"{whole(total)} ({shortened(dice, _LONGEST_DICE)})"


def _title(fight: Fight) -> str:
    if not fight.turn.round:
        return "Roll initiative"
    round_ = f"Round {fight.turn.round}"
    return f"{round_}: {fight.current.name}" if fight.current else round_


def _row(fight: Fight, each: Combatant, *, with_hp: bool) -> Line:
    hp = f", {whole(each.hp)} HP" if with_hp and each.hp is not None else ""
    text = f"{whole(each.rank.total)} · {each.label}{hp}"
    return line("▶ ", bold(text)) if each.rank == fight.turn.rank else line(text)


def _around(rows: Sequence[Line], current: int) -> tuple[Line, ...]:
    """As many rows as fit. Those that have had their turn give way first."""
    texts = (blocks_text([row]) for row in rows)
    # Any mark of punctuation may need escaping.
    sizes = [length(text) + sum(map(text.count, punctuation)) + 1 for text in texts]
    first, last, size = 0, len(rows), sum(sizes)
    while size > _ROOM_FOR_ROWS:
        if first < current:
            size, first = size - sizes[first], first + 1
        else:
            size, last = size - sizes[last - 1], last - 1
    above = [line(f"… {first} above")] if first else []
    below = [line(f"… {len(rows) - last} below")] if last < len(rows) else []
    return (*above, *rows[first:last], *below)
