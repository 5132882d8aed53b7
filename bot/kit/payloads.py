"""Every button's payload, and how it is written into an id and read back.

Messages sent long ago hold these ids, so a released payload keeps its action and its fields. An id
has three pieces: the action, a short choice (one field at most), and a subject of any length, which
is the other fields with spaces between. Only the last of those may itself hold a space.
"""

import json
from dataclasses import dataclass, fields
from typing import Any, ClassVar, NamedTuple, dataclass_transform

from bot.charts.kinds import View
from core.errors import ExpiredError

EXPIRED = "That button has expired. Run the command again."


class Written(NamedTuple):
    action: str
    choice: str
    subject: str


class Audience(NamedTuple):
    """Who sees a result. A button carries it, so that what it rolls is as secret as the first."""

    private: bool = False
    witness_id: int | None = None
    is_blind: bool = False  # so that only the witness sees it

    @property
    def is_everyone(self) -> bool:
        return not self.private and self.witness_id is None


@dataclass_transform(frozen_default=True)
class Payload:
    action: ClassVar[str]
    _choice: ClassVar[str]
    _kinds: ClassVar[dict[str, Any]]
    _by_action: ClassVar[dict[str, type["Payload"]]] = {}

    def __init_subclass__(cls, *, action: str, choice: str = "") -> None:
        made: Any = dataclass(frozen=True)(cls)
        cls.action, cls._choice = action, choice
        cls._kinds = {field.name: field.type for field in fields(made)}
        assert action not in cls._by_action
        cls._by_action[action] = cls

    def written(self) -> Written:
        texts = {name: _write(name, getattr(self, name)) for name in self._kinds}
        choice = texts.pop(self._choice, "")
        *others, last = list(texts.values()) or [""]
        return Written(self.action, choice, " ".join([*others, last] if last else others))

    @classmethod
    def read(cls, written: Written) -> "Payload":
        kind = cls._by_action.get(written.action)
        if kind is None:
            raise ExpiredError(EXPIRED)
        names = [name for name in kind._kinds if name != kind._choice]
        texts = dict(zip(names, written.subject.split(" ", len(names) - 1), strict=False))
        texts[kind._choice] = written.choice
        return kind(**{name: _read(of, texts.get(name, "")) for name, of in kind._kinds.items()})


def _write(name: str, value: object) -> str:
    match value:
        case bool():
            return name if value else ""
        case str() | int():
            return str(value)
        case Audience():
            blind = "b" if value.is_blind else ""
            return "p" if value.private else f"{blind}{value.witness_id or ''}"
        case _:
            return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _read(kind: Any, text: str) -> object:
    if kind is Audience:
        witness = text.removeprefix("b")
        return Audience(text == "p", int(witness) if witness.isdigit() else None, witness != text)
    if kind in (bool, str, int, View):
        return kind(text)
    return kind(*json.loads(text)) if hasattr(kind, "_fields") else json.loads(text)


class Emoji(NamedTuple):
    """One of a server's own."""

    name: str
    id: str
    animated: bool


class Button(NamedTuple):
    label: str
    payload: Payload
    prominent: bool = False
    emoji: Emoji | None = None

    def without_emoji(self) -> "Button":
        name = f":{self.emoji.name}: " if self.emoji else ""
        return self._replace(label=(name + self.label).strip(), emoji=None)


class RollOffer(Payload, action="roll", choice="audience"):
    typed: str
    audience: Audience


class RollAgain(Payload, action="again", choice="audience"):
    spelling: str
    audience: Audience


class Titled(NamedTuple):
    titles: list[str]
    spelling: str


class RollTitledAgain(Payload, action="again as", choice="audience"):
    rolls: Titled
    audience: Audience


class NamedDice(NamedTuple):
    """As typed, with the formula of each name, for whoever clicks and has none of that name."""

    typed: str
    lent: dict[str, Any]


class RollOwnAgain(Payload, action="again own", choice="audience"):
    dice: NamedDice
    audience: Audience


class ShowStanding(Payload, action="odds"):
    totals: list[list[int]]
    spelling: str


class TakeFollowUp(Payload, action="follow", choice="audience"):
    key: str
    which: str
    audience: Audience


class ShowFollowUpOdds(Payload, action="follow odds"):
    key: str


class PanelOptions(NamedTuple):
    dice: str
    title: str


class PanelOffer(Payload, action="panel offer"):
    options: PanelOptions


class RollFromPanel(Payload, action="panel", choice="place"):
    typed: str
    place: int  # Discord wants each id in a message to differ


class RollKeptForPanel(Payload, action="panel kept"):
    key: str


class ShowSecret(Payload, action="show"):
    key: str


class RevealSecret(Payload, action="reveal"):
    key: str


class StatsOffer(Payload, action="stats", choice="private"):
    typed: str
    private: bool


class CompareOffer(Payload, action="compare"):
    typed: str


class AttackOffer(Payload, action="attack"):
    options: dict[str, Any]


class ShowOdds(Payload, action="view", choice="view"):
    spelling: str
    view: View


class ShowComparison(Payload, action="versus", choice="view"):
    spelling: str
    view: View


class SendCsv(Payload, action="csv"):
    spelling: str


class SweptDice(NamedTuple):
    """With the saved rolls that it may name, since whoever clicks has other ones."""

    typed: str
    saved: dict[str, str]


class SendSweepCsv(Payload, action="sweep csv"):
    dice: SweptDice


class SaveOffer(Payload, action="save", choice="server"):
    name: str
    typed: str
    server: bool


class SavedPage(Payload, action="saved list", choice="page"):
    page: int


class ConfirmForgetting(Payload, action="forget"):
    user_id: int


class Cancel(Payload, action="cancel"):
    pass


class PickScaled(Payload, action="pick"):
    choices: str


class DrawOptions(NamedTuple):
    name: str
    draws: int
    unique: bool
    modifier: int
    column: str | None = None
    separately: bool = False


class DrawAgain(Payload, action="draw", choice="audience"):
    options: DrawOptions
    audience: Audience


class TablePage(Payload, action="table page", choice="page"):
    name: str
    page: int


class TableListPage(Payload, action="table list", choice="page"):
    page: int


class ConfirmDeletion(Payload, action="table delete"):
    name: str


class TableDraft(NamedTuple):
    """A table on its way in. If it is an edit, `version` is the one that was opened."""

    name: str
    dice: str | None
    replace: bool
    text: str = ""
    version: int | None = None
    hidden: bool = False
    filename: str = ""
    read_as: str | None = None
    scale: bool = False
    all_tables: bool = False


class SubmitTable(Payload, action="table submit"):
    draft: TableDraft


class ReopenTable(Payload, action="table reopen"):
    draft: TableDraft


class ScaleTable(Payload, action="table scale"):
    draft: TableDraft


class RereadTable(Payload, action="table reread"):
    draft: TableDraft


class ImportAllTables(Payload, action="table all"):
    draft: TableDraft


class SaveForAllOffer(Payload, action="save for all"):
    name: str
    typed: str


class SheetDraft(NamedTuple):
    """`shown` are the keys that the form opened with. Only those can be deleted by it.

    `version` tells how they then stood. Without one, the text replaces whatever is there.
    """

    name: str
    shown: list[str]
    text: str = ""
    version: str | None = None


class SubmitSheet(Payload, action="sheet submit"):
    draft: SheetDraft


class ReopenSheet(Payload, action="sheet reopen"):
    draft: SheetDraft


class DeleteSheet(Payload, action="sheet delete"):
    name: str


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
