"""A game's check as text: its spelling, its reading, and the form that all of its kind take."""

from typing import Any, assert_never

from core.game import Game, Option, Place, Written


def spell_check(check: Game[Any]) -> str:
    """Options that are at their default are left out."""
    text = check.key
    for option in check.options:
        value = getattr(check, option.name)
        if option.is_required or value != option.default:
            text += _joint(check, option) + _with_name(option, _value(option.written, value))
    return text


def describe_check(check: Game[Any]) -> str:
    return f"{check.title}: {spell_check(check).removeprefix(check.key).strip() or 'no options'}"


def form(game: type[Game[Any]]) -> str:
    """Such as `v5 POOL [hunger N] [push] [vs N]`."""
    text = game.key
    for option in game.options:
        blank = option.name.upper() if option.place is Place.MAIN else "N"
        written = {Written.DIE: "dX", Written.THREE: "A/B/C"}.get(option.written, blank)
        shown = _with_name(option, written)
        text += f" {shown}" if option.is_required else f" [{shown}]"
    return text


def _joint(check: Game[Any], option: Option) -> str:
    """A modifier follows a die as it does in plain dice: `d8+1`."""
    follows_a_die = check.options[0].written is Written.DIE and option.written is Written.SIGNED
    return "" if follows_a_die and option.place is Place.MAIN else " "


def _with_name(option: Option, value: str) -> str:
    match option.place:
        case Place.MAIN:
            return value
        case Place.NAMED:
            return f"{option.name} {value}"
        case Place.COUNTED:
            return f"{value}{option.aliases[0]}"
        case Place.FLAG:
            return option.name
        case _:
            assert_never(option.place)


def _value(written: Written, value: Any) -> str:
    match written:
        case Written.NUMBER:
            return str(value)
        case Written.SIGNED:
            return f"{value:+}"
        case Written.DIE:
            return f"d{value}"
        case Written.THREE:
            return "/".join(map(str, value))
        case _:
            assert_never(written)
