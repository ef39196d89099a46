import os
import shutil
import subprocess
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from wordclass.cli import main

# Every run tries the same examples, and a busy machine fails none of them.
settings.register_profile(
    "repeatable", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("repeatable")


def works(path):
    """Being on PATH is not enough: macOS has a `java` that only offers to install one."""
    return subprocess.run([path, "--version"], capture_output=True).returncode == 0


@pytest.fixture(scope="session")
def program():
    """Finds a program by any of its names. Without it the test is skipped, but in CI it fails."""

    def find(*names):
        for path in filter(None, map(shutil.which, names)):
            if works(path):
                return path
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"needs {' or '.join(names)}, which is not installed")

    return find


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Runs a command in this process, in an empty folder, after saving `files` there."""
    monkeypatch.chdir(tmp_path)

    def run(command, files=None):
        for name, text in (files or {}).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text.encode())
        try:
            status = main(command.split())
        except SystemExit as stop:
            status = stop.code
        return Result(status, *capsys.readouterr())

    return run
