"""Secret results: what the table sees of one, and how it is written down until it is shown."""

import json
from typing import Any

from bot.kit.cards import (
    Card,
    File,
    Line,
    Moment,
    Reply,
    Span,
    Style,
    Styled,
    Tone,
    bold,
    line,
    notice,
)
from bot.kit.payloads import (
    Button,
    Payload,
    RevealSecret,
    ShowFollowUpOdds,
    ShowSecret,
    TakeFollowUp,
    Written,
)
from core.store.secrets import Secret


def with_reveal(result: Reply, key: str) -> Reply:
    return result._replace(buttons=(*result.buttons, Button("Reveal", RevealSecret(key))))


def not_stored(result: Reply) -> Reply:
    *cards, last = result.cards
    excuse = line("Only you can see this roll: it could not be stored to be shown later.")
    return result._replace(cards=(*cards, last._replace(body=(*last.body, excuse))), private=True)


def kept_from_the_roller() -> Reply:
    return notice("🔒 Rolled. Only the game master can see the result.")


def announcement(key: str, roller: str, witness: str | None, *, is_blind: bool) -> Reply:
    """Not even the dice are named, because they or their comment may give the game away."""
    to: tuple[Span, ...] = (" for ", bold(witness)) if witness else ()
    words = line("🔒 ", bold(roller), f" made a {'blind' if is_blind else 'secret'} roll", *to)
    return Reply((Card(body=(words,)),), buttons=(Button("Show", ShowSecret(key)),))


def shown(secret: Secret, roller: str | None, *, is_to_roller: bool) -> Reply:
    follow_ups = json.loads(secret.result).get("follow_ups", []) if is_to_roller else []
    buttons = tuple(
        Button(label, Payload.read(Written(*written))) for label, *written in follow_ups
    )
    return _stamped(secret, "🔒 Rolled in secret", roller)._replace(buttons=buttons)


def revealed(secret: Secret, roller: str) -> Reply:
    return _stamped(secret, "Revealed. Rolled in private", roller)


def written_down(result: Reply, character: str = "") -> str:
    """As JSON, which later releases must go on reading. A result has only lines and text files."""
    cards = [
        {
            "title": card.title,
            "lines": [[list(map(_span, each.spans)), each.large] for each in _lines(card)],
            "footer": card.footer,
            "tone": card.tone.name,
        }
        for card in result.cards
    ]
    files = {file.name: file.data.decode() for file in result.files}
    kinds = (TakeFollowUp, ShowFollowUpOdds)
    buttons = [
        [b.label, *b.payload.written()] for b in result.buttons if isinstance(b.payload, kinds)
    ]
    stored = {"cards": cards, "files": files, "follow_ups": buttons, "character": character}
    return json.dumps(stored, ensure_ascii=False)


def _lines(card: Card) -> list[Line]:
    lines = [block for block in card.body if isinstance(block, Line)]
    assert len(lines) == len(card.body)
    assert not card.fields
    return lines


def _span(span: Span) -> str | list[str]:
    assert isinstance(span, str | Styled)
    return span if isinstance(span, str) else [span.text, span.style.name]


def _stamped(secret: Secret, words: str, roller: str | None) -> Reply:
    stored = json.loads(secret.result)
    first, *others = map(_card, stored["cards"])
    *cards, last = first._replace(author=stored.get("character", "")), *others
    by: tuple[Span, ...] = (" by ", bold(roller)) if roller else ()
    stamp = line(words, *by, " at ", Moment(secret.rolled_at))
    files = tuple(File(name, text.encode()) for name, text in stored["files"].items())
    return Reply((*cards, last._replace(body=(*last.body, stamp))), files)


def _card(stored: dict[str, Any]) -> Card:
    body = tuple(
        Line(tuple(s if isinstance(s, str) else Styled(s[0], Style[s[1]]) for s in spans), large)
        for spans, large in stored["lines"]
    )
    return Card(stored["title"], body, footer=stored["footer"], tone=Tone[stored["tone"]])
