"""Settings, from the environment or else from a `.env` in the working folder."""

import io
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from dotenv.parser import parse_stream
from platformdirs import user_data_path

from bot.kit.cards import WEB_ADDRESS
from bot.kit.context import Host
from core.errors import DicestatError
from core.text import text_and_guess

SETTINGS = (
    "DISCORD_TOKEN",
    "DICESTAT_DB",
    "DICESTAT_WORKERS",
    "DICESTAT_SHARD_COUNT",
    "DICESTAT_SHARD_IDS",
    "DICESTAT_PRIVACY_URL",
    "DICESTAT_CONTACT",
)
PLACEHOLDER = "paste-your-token-here"
HOW_TO_SET_A_TOKEN = (
    "Copy it from the Bot page of https://discord.com/developers/applications, and put "
    "DISCORD_TOKEN=<the token> in the environment or in a file named .env in this folder."
)

_LONGEST_SHOWN = 300
_WRAPPING = "\"'`“”‘’<>; \t\u00a0\u200b"


class ConfigError(DicestatError):
    """A setting is missing or unusable. The message never quotes the token."""


class NoTokenError(ConfigError):
    """Nobody has set a token yet."""


@dataclass(frozen=True)
class Config:
    values: Mapping[str, str] = field(repr=False)
    stray_token_line: int | None = None
    are_letters_guessed: bool = False

    @classmethod
    def load(cls) -> "Config":
        text, guess = _text_of(Path(".env"))
        from_file, stray_token_line = _settings_in(text)
        found = {name: os.environ.get(name, "").strip() or from_file.get(name) for name in SETTINGS}
        values = {name: value for name, value in found.items() if value}
        return cls(values, stray_token_line, bool(guess))

    @property
    def token(self) -> str:
        token = self.values.get("DISCORD_TOKEN", "").strip(_WRAPPING)
        token = re.sub(r"(?i)^bot\s+", "", token).strip(_WRAPPING)
        if not token and self.stray_token_line:
            raise NoTokenError(
                f"DISCORD_TOKEN is not set. If line {self.stray_token_line} of .env holds the "
                "bot's token, make that line begin with DISCORD_TOKEN="
            )
        if not token and Path(".env.txt").exists():
            raise NoTokenError(
                "DISCORD_TOKEN is not set. The file .env.txt must be renamed .env. "
                + HOW_TO_SET_A_TOKEN
            )
        if not token:
            raise NoTokenError(f"DISCORD_TOKEN is not set. {HOW_TO_SET_A_TOKEN}")
        if token == PLACEHOLDER:
            raise NoTokenError(f"DISCORD_TOKEN is still the placeholder. {HOW_TO_SET_A_TOKEN}")
        if PLACEHOLDER in token:
            raise ConfigError(f"DISCORD_TOKEN still has {PLACEHOLDER} in it. Delete that part.")
        if not re.fullmatch(r"[!-~]+", token):
            raise ConfigError(
                "DISCORD_TOKEN holds a space, a line break or a letter that no token has. "
                + HOW_TO_SET_A_TOKEN
            )
        return token

    @property
    def database(self) -> Path:
        chosen = self.values.get("DICESTAT_DB")
        if chosen is None:
            return user_data_path("dicestat", appauthor=False) / "dicestat.db"
        if not chosen.isprintable():
            raise ConfigError(
                "DICESTAT_DB holds a control character. In .env, write a path that has "
                "backslashes without double quotes."
            )
        try:
            os.fsencode(chosen)
            path = Path(os.path.expandvars(chosen.strip(_WRAPPING))).expanduser()
        except UnicodeEncodeError:
            raise ConfigError(
                "DICESTAT_DB holds a letter that this locale cannot spell. Set PYTHONUTF8=1."
            ) from None
        except RuntimeError:
            raise ConfigError("DICESTAT_DB starts with ~, but names no home folder.") from None
        # One wrong letter would start an empty database somewhere else.
        if self.are_letters_guessed and not chosen.strip(_WRAPPING).isascii() and not path.exists():
            raise ConfigError("The letters of DICESTAT_DB are in doubt. Save .env as UTF-8.")
        return path

    @property
    def workers(self) -> int:
        return self._positive_number("DICESTAT_WORKERS") or 1

    @property
    def shard_count(self) -> int | None:
        return self._positive_number("DICESTAT_SHARD_COUNT")

    @property
    def shard_ids(self) -> list[int] | None:
        listed, count = self.values.get("DICESTAT_SHARD_IDS"), self.shard_count
        if listed is None:
            return None
        if count is None:
            raise ConfigError("DICESTAT_SHARD_IDS needs DICESTAT_SHARD_COUNT to be set too.")
        ids = [each.strip() for each in listed.split(",")]
        if not set(ids) <= set(map(str, range(count))):
            raise ConfigError(
                f"DICESTAT_SHARD_IDS must be numbers from 0 to {count - 1}, with commas between."
            )
        return sorted(set(map(int, ids)))

    @property
    def host(self) -> Host:
        url, contact = self._shown("DICESTAT_PRIVACY_URL"), self._shown("DICESTAT_CONTACT")
        if url and not WEB_ADDRESS.fullmatch(url):
            raise ConfigError(
                "DICESTAT_PRIVACY_URL must be one whole web address, such as "
                "https://example.com/privacy."
            )
        # Among other words, or without its https://, an address could not be clicked.
        if "/" in contact and not WEB_ADDRESS.fullmatch(contact):
            raise ConfigError(
                "DICESTAT_CONTACT must be a name, an email address, or one whole web address, "
                "such as https://example.com/help."
            )
        return Host(url, contact)

    def _shown(self, name: str) -> str:
        """A setting that every player can read."""
        value = self.values.get(name, "").strip()
        # Docker's --env-file keeps quotes. One at a single end belongs to the text.
        if value and value[0] in _WRAPPING and value[-1] in _WRAPPING:
            value = value.strip(_WRAPPING)
        if "DISCORD_TOKEN" in value:
            raise ConfigError(f"{name} runs into DISCORD_TOKEN. Give each a line of its own.")
        if not value.isprintable() or len(value) > _LONGEST_SHOWN:
            raise ConfigError(f"{name} must be one line of at most {_LONGEST_SHOWN} characters.")
        return value

    def _positive_number(self, name: str) -> int | None:
        value = self.values.get(name)
        if value is None:
            return None
        if not re.fullmatch(r"[1-9][0-9]{0,3}", value):
            raise ConfigError(f"{name} must be a whole number from 1 to 9999.")
        return int(value)


def _text_of(path: Path) -> tuple[str, str | None]:
    try:
        # A folder of this name is usually someone's virtual environment.
        return text_and_guess(path.read_bytes()) if path.is_file() else ("", None)
    except OSError as error:
        raise ConfigError(f".env cannot be read: {error.strerror}.") from None
    except DicestatError as error:
        raise ConfigError(f".env cannot be read. {error.message}") from None


def _settings_in(text: str) -> tuple[dict[str, str], int | None]:
    """The settings, and the line of any token that is misnamed or commented out.

    `dotenv_values` would skip what it cannot read, and tell neither lines nor repeated names.
    """
    values: dict[str, str] = {}
    stray_token_line = None
    # Appending to a file from PowerShell can leave a byte-order mark in the middle.
    for key, value, (typed, line), is_broken in parse_stream(
        io.StringIO(text.replace("\ufeff", ""))
    ):
        name, value = (key or "").upper(), value and value.strip()
        line += typed.count("\n") - typed.lstrip().count("\n")
        if is_broken or (name and value is None):
            raise ConfigError(
                f"Line {line} of .env is not of the form NAME=value, or leaves a quote open."
            )
        if name in SETTINGS:
            if value != PLACEHOLDER or not values.get(name):
                values[name] = value or ""
        elif "DICESTAT" in name:
            # A misspelt DICESTAT_DB would quietly start an empty database somewhere else.
            raise ConfigError(f"Line {line} of .env names none of {', '.join(SETTINGS)}.")
        elif "TOKEN" in name or (not name and re.search(r"DISCORD_TOKEN\s*=\s*\S", typed)):
            stray_token_line = line
    return values, stray_token_line
