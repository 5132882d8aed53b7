"""Which combatants some typed names mean."""

import re
from collections.abc import Sequence

from core.callers import Caller
from core.errors import DicestatError
from core.play.fight import Combatant, Fight
from core.play.initiative import MAX_COMBATANTS, number_among
from core.words import say

_NUMBERS = re.compile(r"(?P<kind>.*?) ?(?P<first>[0-9]{1,4})(?: ?[-–] ?(?P<last>[0-9]{1,4}))?")
_ALL_OF_A_KIND = re.compile(r"all (.+?)(?:e?s)?|(.+?)(?:e?s| ?\*)")


def named(fight: Fight, caller: Caller, names: str) -> list[Combatant]:
    """One, or several with commas between them. A hidden monster is never one of a group."""
    known, found, kind = fight.known_to(caller), dict[int, Combatant](), ""
    names = " ".join(names.split()).casefold()
    if whole := _called(known, names):
        return whole
    pieces = list(filter(None, map(str.strip, re.split(",| and |&", names))))
    if not 0 < len(pieces) <= MAX_COMBATANTS:
        raise DicestatError(say("Give 1 to {most} names.", most=MAX_COMBATANTS))
    for name in pieces:
        own = [each for each in known if name == "me" and each.player_id == caller.user_id]
        own = [each for each in own if each.theirs] or own
        some = _called(known, name) or (own and _alone(own)) or _group(known, name, kind)
        some = some or _alone([each for each in known if each.name.casefold().startswith(name)])
        found |= {each.id: each for each in some}
        kind = some[-1].kind.casefold()
    return list(found.values())


def _called(known: Sequence[Combatant], name: str) -> list[Combatant]:
    """A word in brackets marks one who is hidden, in whichever language it was shown."""
    bare = re.sub(r" ?[(（][^,()（）]*[)）]$", "", name)
    hidden = [it for it in known if it.is_hidden and it.name.casefold() == bare]
    found = sorted((it for it in known if it.name.casefold() == name), key=lambda it: it.is_hidden)
    return (found or hidden)[:1]


def _group(known: Sequence[Combatant], name: str, last_kind: str) -> list[Combatant]:
    """Such as `players`, `goblins`, `goblin 2-4`, `g2`, or the 3 of `goblin 1, 3`."""
    seen = [each for each in known if not each.is_hidden]
    if name in ("all", "everyone", "players", "monsters"):
        left_out = {"players": False, "monsters": True}.get(name)
        return [each for each in seen if bool(each.player_id) is not left_out]
    if found := _NUMBERS.fullmatch(name):
        numbers = range(int(found["first"]), int(found["last"] or found["first"]) + 1)
        begun = found["kind"].removesuffix("s") or last_kind
        kinds = {it.kind.casefold() for it in seen if it.kind.casefold().startswith(begun)}
        kinds = {begun} & kinds or {it for it in kinds if _of_kind(seen, it, numbers)}
        some = _of_kind(seen, kinds.pop(), numbers) if begun and len(kinds) == 1 else []
        return some if found["last"] or len(some) == 1 else []
    if found := _ALL_OF_A_KIND.fullmatch(name):
        stem = found[1] or found[2]
        return _of_kind(seen, stem) or _of_kind(seen, f"{stem}e") or _of_kind(seen, f"{stem[:-1]}f")
    return []


def _of_kind(seen: Sequence[Combatant], kind: str, numbers: range | None = None) -> list[Combatant]:
    numbered = sorted((number_among(each.name, kind), at) for at, each in enumerate(seen))
    return [
        seen[at] for number, at in numbered if number and (numbers is None or number in numbers)
    ]


def _alone(found: list[Combatant]) -> list[Combatant]:
    if not found:
        raise DicestatError(say("Nobody of that name is in the fight."))
    if len(found) > 1:
        first, second, *_ = found
        advice = say("That could be {one} or {other}.", one=first.label, other=second.label)
        if first.kind == second.kind:
            advice += " " + say("For all of them, write {group}.", group=f"all {first.kind}")
        raise DicestatError(advice)
    return found
