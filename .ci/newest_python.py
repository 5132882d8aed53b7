"""Prints the version and the path of a Python newer than this one, on the PATH or in pyenv."""

import os
import re
import subprocess
import sys
from pathlib import Path

ASK = "import ensurepip, sys; print(*sys.version_info[:2])"


def version(python: Path) -> tuple[int, ...]:
    """Empty if it does not run, or cannot make a virtual environment."""
    answer = subprocess.run([python, "-c", ASK], capture_output=True, text=True)
    return tuple(map(int, answer.stdout.split()))


pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
folders = [*map(Path, os.get_exec_path()), *pyenv.glob("versions/*/bin")]
pythons = [
    python
    for folder in folders
    for python in folder.glob("python3.*")
    if re.fullmatch(r"python3\.[0-9]+", python.name) and os.access(python, os.X_OK)
]
newest, python = max(((version(each), each) for each in pythons), default=((), Path()))
if newest > sys.version_info[:2]:
    print(".".join(map(str, newest)), python)
else:
    print("No Python here is newer than the one that runs the tests.", file=sys.stderr)
