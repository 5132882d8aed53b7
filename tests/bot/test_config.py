from pathlib import Path

import pytest

from bot.config import SETTINGS, Config, ConfigError, NoTokenError

EXAMPLE = Path(__file__).parents[2] / ".env.example"
SECRET = "abc.DEF-1_2"


@pytest.fixture
def env_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in SETTINGS:
        monkeypatch.delenv(name, raising=False)
    return tmp_path / ".env"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize(
    "line",
    [
        "DISCORD_TOKEN={}",
        'DISCORD_TOKEN="{}"',
        "  DISCORD_TOKEN = '{}'  ",
        "DISCORD_TOKEN=“{}”",
        "DISCORD_TOKEN=Bot {}",
        "export DISCORD_TOKEN={} # mine",
    ],
)
def test_env_files_as_people_save_them(env_file, line, encoding):
    env_file.write_bytes(f"{line.format(SECRET)}\r\n# café\r\n".encode(encoding))
    assert Config.load().token == SECRET


def test_the_settings_of_other_programs_are_left_alone(env_file):
    key = 'KEY="first\nDICESTAT_X==\n# last" # it\'s mine'
    env_file.write_text(f"{key}\nDISCORD_TOKEN={SECRET}\nDICESTAT_DB=${{KEY}}.db")
    assert Config.load().values == {"DISCORD_TOKEN": SECRET, "DICESTAT_DB": "${KEY}.db"}


def test_the_environment_wins(env_file, monkeypatch):
    env_file.write_text("DISCORD_TOKEN=from.file\nDICESTAT_DB=here.db")
    monkeypatch.setenv("DISCORD_TOKEN", SECRET)
    config = Config.load()
    assert (config.token, config.database) == (SECRET, Path("here.db"))
    assert SECRET not in repr(config)


def test_the_placeholder_is_no_token(env_file):
    env_file.write_bytes(EXAMPLE.read_bytes())
    with pytest.raises(NoTokenError, match="placeholder"):
        _ = Config.load().token


def test_a_file_that_notepad_misnamed_is_pointed_out(env_file):
    env_file.with_name(".env.txt").touch()
    with pytest.raises(NoTokenError, match=r"\.env\.txt"):
        _ = Config.load().token


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"# mine\n\n{SECRET}\n", "Line 3"),
        (f'DISCORD_TOKEN="{SECRET}\n', "Line 1"),
        (f'KEY="a\nb"\nDISCORD_TOKEN {SECRET}\nOTHER=1', "Line 3"),
        (f"DISCORD_TOKEN={SECRET}\n\n\n  DICESTAT_DB: a.db", "Line 4"),
        (f'DISCORD_TOKEN={SECRET}\nDICESTAT_DB="a.db', "Line 2"),
        (f"DISCORD_TOKEN={SECRET}\n\nDICESTAT_BD=a.db", "Line 3"),
        (f"DISCORD_TOKEN={SECRET} {SECRET}", "a space"),
    ],
)
def test_a_fault_is_named_and_the_token_is_not(env_file, text, cause):
    env_file.write_text(text)
    with pytest.raises(ConfigError, match=cause) as raised:
        _ = Config.load().token
    assert SECRET not in str(raised.value)


def test_a_path_whose_letters_were_guessed_must_lead_to_a_database(env_file):
    env_file.write_bytes("DICESTAT_DB=Würfel.db".encode("cp1252"))
    with pytest.raises(ConfigError, match="UTF-8"):
        _ = Config.load().database
    env_file.with_name("Würfel.db").touch()
    assert Config.load().database == Path("Würfel.db")


def test_shards():
    config = Config({"DICESTAT_SHARD_COUNT": "4", "DICESTAT_SHARD_IDS": "2, 0"})
    assert (config.shard_count, config.shard_ids) == (4, [0, 2])
    assert (Config({}).shard_count, Config({}).shard_ids) == (None, None)


@pytest.mark.parametrize(("count", "ids"), [(None, "0"), ("2", "2"), ("2", ","), ("0", "0")])
def test_shards_that_make_no_sense(count, ids):
    with pytest.raises(ConfigError, match="DICESTAT_SHARD"):
        _ = Config({"DICESTAT_SHARD_COUNT": count, "DICESTAT_SHARD_IDS": ids}).shard_ids


@pytest.mark.parametrize("contact", ["a@example.com", "https://discord.gg/x", 'Zoë "GM"'])
def test_what_the_host_shows(env_file, monkeypatch, contact):
    assert Config.load().host == ("", "")
    env_file.write_text(f"DICESTAT_CONTACT={contact}", encoding="utf-8")
    monkeypatch.setenv("DICESTAT_PRIVACY_URL", '"https://example.com/a_b?c=1#d"')
    assert Config.load().host == ("https://example.com/a_b?c=1#d", contact)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DICESTAT_PRIVACY_URL", "example.com/privacy"),
        ("DICESTAT_PRIVACY_URL", "https://"),
        ("DICESTAT_PRIVACY_URL", "https://example.com/a b"),
        ("DICESTAT_PRIVACY_URL", "https://example.com/a>b"),
        ("DICESTAT_CONTACT", "discord.gg/x"),
        ("DICESTAT_CONTACT", "a\nb"),
        ("DICESTAT_CONTACT", "a" * 301),
        ("DICESTAT_CONTACT", f"AnnDISCORD_TOKEN={SECRET}"),
    ],
)
def test_what_cannot_be_shown_is_refused(name, value):
    with pytest.raises(ConfigError, match=name):
        _ = Config({name: value}).host
