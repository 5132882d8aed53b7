"""Brings each catalogue up to date with the source, and compiles it.

python -m tests.catalogues [CODE of a new language ...]
"""

import ast
import io
import re
import sys
from pathlib import Path

from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from bot.features import commands, families
from bot.gateway.components import MAX_FORM_HINT, MAX_FORM_TITLE, MAX_LABEL
from bot.gateway.descriptions import CHOICE
from bot.kit.cards import length
from bot.kit.declaring import Face
from bot.languages import FOLDER
from core.play.templates import ADVICE, templates
from core.words import PLACE
from tests.page_texts import page_texts

ROOT = Path(__file__).parents[1]
MAX_DESCRIPTION = 100
HEADER = "# dicestat's messages, model-translated. docs/languages.md says how to correct them."
# What a player would type: a command, an option, code, or dice.
TYPED = re.compile(r"(?<![\w/])/[a-z]{3,}|\b[a-z_]+:(?=\w)|`[^`]+`|\b\d+d\d+\w*")
# By the constructor and the argument that a text is given as.
ROOM = {
    ("Button", 0): MAX_LABEL,
    ("Form", 0): MAX_FORM_TITLE,
    ("Form", "title"): MAX_FORM_TITLE,
    ("Form", 3): MAX_FORM_HINT,
    ("Form", "hint"): MAX_FORM_HINT,
}


def within(most):
    return f"At most {most} characters."


def template():
    catalog = Catalog()
    for context, text, note, *most in declared():
        catalog.add(text, context=context, auto_comments=[note, *map(within, most)])
    for path in sorted([*ROOT.glob("bot/**/*.py"), *ROOT.glob("core/**/*.py")]):
        where = [(path.relative_to(ROOT).as_posix(), None)]
        for context, text, notes in said_in(ast.parse(path.read_text(encoding="utf-8"))):
            catalog.add(text, context=context, locations=where, auto_comments=notes)
    for context, text, note in page_texts():
        catalog.add(text, context=context, auto_comments=[note])
    for key, sheet in templates().items():
        for advice in re.findall("(?m)^# (.*)", sheet):
            catalog.add(advice, context=ADVICE, auto_comments=[f"{key}; the sheet's names stay"])
    for message in catalog:
        # A place may be a game's formula, and a percent sign is only that.
        message.flags.clear()
    return catalog


def declared():
    for family in families():
        yield None, family.summary, f"/{family.word}", MAX_DESCRIPTION
    for command in commands(Face.DISCORD):
        name = f"/{command.slash_name}"
        yield None, command.summary, name, MAX_DESCRIPTION
        for option in command.options(Face.DISCORD):
            yield None, option.help, f"{name} {option.name}:", MAX_DESCRIPTION
            for choice in option.choices:
                yield CHOICE, choice, f"{name} {option.name}:", MAX_DESCRIPTION
        for example in command.examples:
            if example.meaning:
                yield None, example.meaning, f"In /help, after {name} {example.options}".strip()


def said_in(tree):
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
    room = {
        given: ROOM.get((ast.unparse(call.func), place))
        for call in calls
        for place, given in [*enumerate(call.args), *((it.arg, it.value) for it in call.keywords)]
    }
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        name = ast.unparse(call.func)
        texts = call.args[: {"say": 1, "say_in": 2, "say_n": 2}.get(name, 0)]
        if texts and all(isinstance(each, ast.Constant) for each in texts):
            first, last = texts[0].value, texts[-1].value
            notes = [within(room[call])] if room.get(call) else []
            context = first if name == "say_in" else None
            yield context, (first, last) if name == "say_n" else last, notes


def faults(message, plurals):
    """What keeps a translation from serving."""
    english = message.id[-1] if message.pluralizable else message.id
    forms = message.string if message.pluralizable else [message.string]
    if message.fuzzy or not all(forms) or len(forms) != (plurals if message.pluralizable else 1):
        yield "is not translated in every form"
        return
    places = dict(PLACE.findall(english))
    limits = [int(most) for most in re.findall(within(r"(\d+)"), " ".join(message.auto_comments))]
    for text in forms:
        if {name for name, _ in PLACE.findall(text)} != places.keys():
            yield f"must have the places {list(places)}"
        for name, form in PLACE.findall(text):
            if form.count("/") not in (0, plurals - 1):
                yield f"must count {name} in {plurals} forms"
            elif form and "/" not in form and form != places.get(name):
                yield f"has an unknown format for {name}"
        kept, bare = set(TYPED.findall(PLACE.sub("", english))), PLACE.sub("", text)
        for each in sorted(kept):
            if not re.search(re.escape(each) + "(?![a-z])" * each.startswith("/"), bare):
                yield f"must keep {each}"
        yield from (f"is over {most} characters" for most in limits if length(text) > most)


def read(path):
    with path.open("rb") as file:
        return read_po(file, abort_invalid=True)


def compiled(catalog):
    written = io.BytesIO()
    write_mo(written, catalog)
    return written.getvalue()


def write(catalog, path):
    for message in catalog:
        message.flags &= {"fuzzy"}
    with path.open("wb") as file:
        write_po(file, catalog, width=100, ignore_obsolete=True)
    path.with_suffix(".mo").write_bytes(compiled(read(path)))


def new(code):
    return Catalog(
        code,
        header_comment=HEADER,
        project="dicestat",
        version="",
        msgid_bugs_address=" ",
        last_translator=" ",
        language_team=" ",
        fuzzy=False,
    )


if __name__ == "__main__":
    source = template()
    known = {path.stem: read(path) for path in FOLDER.glob("*.po")}
    for code, catalog in ({code: new(code) for code in sys.argv[1:]} | known).items():
        catalog.update(source, no_fuzzy_matching=True, update_creation_date=False)
        write(catalog, FOLDER / f"{code}.po")
        for message in filter(lambda it: it.id, catalog):
            for fault in faults(message, catalog.num_plurals):
                print(f"{code}: {message.id!r} {fault}")
