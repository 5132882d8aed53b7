from pathlib import PurePosixPath, PureWindowsPath

import pytest

from core.errors import StoreError
from core.store.sqlite_file import has_wal_bug, uri_of


@pytest.mark.parametrize("path", [r"\\nas\games\a.db", "//nas/games/a.db", r"\\?\UNC\nas\g\a.db"])
def test_a_network_share_is_refused_with_its_cause(path):
    with pytest.raises(StoreError, match="network share"):
        uri_of(PureWindowsPath(path))


@pytest.mark.parametrize("path", [r"C:\my dice\a.db", r"\\?\C:\my dice\a.db"])
def test_a_local_drive_names_no_host(path):
    assert uri_of(PureWindowsPath(path)) == "file:///C:/my%20dice/a.db"


def test_two_slashes_are_no_share_outside_windows():
    assert uri_of(PurePosixPath("//srv/a.db")) == "file:////srv/a.db"


def test_which_versions_have_the_wal_bug():
    assert all(map(has_wal_bug, [(3, 40, 1), (3, 44, 5), (3, 46, 1), (3, 50, 6), (3, 51, 2)]))
    assert not any(map(has_wal_bug, [(3, 44, 6), (3, 50, 7), (3, 51, 3), (3, 53, 0)]))
