"""The replies about a game's page: its form, its text, and what saving it gave."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bot.features.games.replies import CheckOdds, played_card
from bot.kit.cards import (
    Block,
    Card,
    File,
    Form,
    Grid,
    Reply,
    bold,
    code,
    file_stem,
    fits_a_form,
    line,
    notice,
    question,
)
from bot.kit.payloads import Button, Payload
from core.dice.platonic import check_sizes
from core.dice.reading.game_forms import form as typed_form
from core.errors import DicestatError, PlatonicError, StaleError
from core.game import Game
from core.questions.pages import Trial
from core.randomizers import Randomizer
from core.store.pages import Stored
from core.systems import all_games, built_in_games, play
from core.systems.registry import Listed, heading_of
from core.words import commas, join, say, say_in, say_n

FIRST_PAGE = """game heist: Heist
about Roll a d6 for each point of skill. Any 6 gets you in, and two do so unseen.
example heist 3

takes skill 1..10
roll dice = (skill)d6
score "Sixes" = count(dice = 6)

fail caught if score = 0
pass seen "In, but seen" if score = 1
pass unseen "In, unseen"
"""
NONE_KEPT = say("No game is kept here yet. Write one with /game create, or see /help games.")
_HINT = "game heist: Heist\nroll dice = 2d6\nfail caught if dice < 7\npass unseen"


class PageDraft(Payload, action="page", by_name=True):
    """`key` is that of the page that is being edited, if one is.

    Its `version` is 0 where nothing is stored yet, and None where anything may be replaced.
    """

    key: str
    version: int | None
    text: str = ""
    reopens: bool = False


class DeletePage(Payload, action="page delete"):
    version: int
    key: str


def form(draft: PageDraft) -> Form:
    submit = Button(say("The game's page"), replace(draft, text="", reopens=False))
    reopen = Button(say("Open the form"), replace(draft, reopens=True))
    return Form(draft.key or say("A new game"), submit, reopen, _HINT, draft.text)


def remedies(draft: PageDraft, error: DicestatError) -> tuple[Button, ...]:
    if not fits_a_form(draft.text):
        return ()
    draft = replace(draft, reopens=True)
    if isinstance(error, StaleError):
        return (Button(say("Reopen, to replace it anyway"), replace(draft, version=None)),)
    return (Button(say("Edit the text"), draft),)


def renamed(text: str, key: str) -> str:
    """Without the aliases and spellings, which are the original's."""
    old = re.escape(heading_of(text).key)
    text = re.sub(r"(?im)^\s*game\b.*", lambda _: f"game {key}: {key.title()}", text, count=1)
    text = re.sub(rf"(?im)^example {old}\b", lambda _: f"example {key}", text)
    return re.sub(r"(?im)^(?:spelt|unclear)\b.*\n", "", text)


def _file(name: str, texts: Sequence[str]) -> File:
    return File(f"{file_stem(name)}.rules", "\n".join(texts).encode())


def previous_file(olds: Sequence[Stored]) -> File | None:
    name = f"{olds[0].key} previous" if len(olds) == 1 else "previous"
    return _file(name, [old.text for old in olds]) if olds else None


def saved_reply(
    trials: Sequence[Trial],
    previous: File | None,
    left: Sequence[str],
    platonic: bool,
    randomizer: Randomizer,
) -> Reply:
    """Of several pages, only the first has its roll and its odds shown.

    A page that was edited is `left` as it was if the text has another key.
    """
    body: list[Block] = []
    for trial in trials:
        game = type(trial.examples[0].check)
        body.append(line(code(typed_form(game)), " ", game.title))
        if trial.unseen:
            warning = say("Cannot happen with any options that were tried:")
            body.append(line("⚠ ", bold(warning), " ", join(" · ", trial.unseen)))
    body += [line(say("What it replaced is attached."))] if previous else []
    for key in map(code, left):
        body.append(
            line(say("{game} is still here, unchanged. /game delete removes it.", game=key))
        )
    sample, shown = trials[0].examples[0], map(CheckOdds, trials[0].examples, trials[0].odds)
    cards = [each.card()._replace(chart=None) for each in shown]
    try:
        if platonic:
            check_sizes(sample)
        rolled = played_card(sample, [play(sample.check, randomizer)])
        cards.insert(0, rolled._replace(author=say("A sample roll")))
    except PlatonicError as error:
        body.append(line(say("It cannot be rolled here for now."), " ", error.message))
    title = say("Saved {name}", name=sample.check.key)
    if trials[1:]:
        title = say_n("Saved {count} page", "Saved {count} pages", len(trials))
    return Reply((Card(title, tuple(body)), *cards), (previous,) if previous else ())


def page_reply(game: type[Game[Any]]) -> Reply:
    body: list[Block] = [Grid(tuple(game.page.splitlines()))]
    first = game.key.split()[0]
    if others := [code(key) for key in all_games() if key.split()[0] == first and key != game.key]:
        body.append(line(say("Its other pages: {games}", games=commas(others))))
    footer = say("Change it with /game edit, or start from it with /game create and like.")
    return Reply((Card(game.title, tuple(body), footer=footer),))


def listing_reply() -> Reply:
    own = (each for each in all_games().listed.values() if each.is_own)
    body = tuple(line(code(each.key), " ", each.title) for each in own)
    return Reply((Card(say("The games kept here"), body),)) if body else notice(NONE_KEPT)


def export_reply(name: str, listed: Sequence[Listed]) -> Reply:
    file = _file(name, [each.load().page for each in listed])
    words = say("/game import takes {file} back.", file=file.name)
    return notice(words)._replace(files=(file,))


def deletion_question(old: Stored) -> Reply:
    confirm = Button(say_in("button", "Delete"), DeletePage(old.version, old.key))
    if old.key in built_in_games():
        title = say("Delete the house rule for {game}?", game=old.key)
        return question(title, say("The original comes back."), confirm)
    title = say("Delete the game {game}?", game=old.key)
    return question(title, say("Saved rolls that use it stop working."), confirm)


def deleted_reply(key: str, previous: File | None) -> Reply:
    words = say("Deleted the game {game}.", game=key)
    if key in built_in_games():
        words = say("{game} goes by its own rules again.", game=key)
    return notice(words)._replace(files=(previous,) if previous else ())
