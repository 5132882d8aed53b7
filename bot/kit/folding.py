"""More cards than a message holds, folded into a few that have only lines."""

from collections.abc import Iterator

from bot.kit.cards import Card, Line, Reply, bold, joined, line

MOST_CARDS = 10


def folded(reply: Reply) -> Reply:
    """Charts, tables and wide fields are left out. Every different footer is kept."""
    if len(reply.cards) <= MOST_CARDS:
        return reply
    cards = []
    for start in range(0, len(reply.cards), MOST_CARDS):
        group = reply.cards[start : start + MOST_CARDS]
        footer = " · ".join(dict.fromkeys(card.footer for card in group if card.footer))
        cards.append(Card(body=tuple(row for card in group for row in _lines(card)), footer=footer))
    return reply._replace(cards=tuple(cards))


def _lines(card: Card) -> Iterator[Line]:
    yield line(bold(card.title))
    yield from (line(*block.spans) for block in card.body if isinstance(block, Line))
    figures = [
        (f"{field.name}: ", *field.body[0].spans)
        for field in card.fields
        if field.inline and isinstance(field.body[0], Line)
    ]
    if figures:
        yield line(*joined(" · ", figures))
