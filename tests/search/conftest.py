import json
import shlex
from pathlib import Path

import pytest

from wordclass.cli import main


@pytest.fixture
def command(capsys, monkeypatch, tmp_path):
    """Gives standard output; the messages are then in `command.said`."""
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text("We saw an old\ngrey ferry, at last. No. The new boat sank.")
    Path("other.txt").write_text("A new boat came.")

    def run(line, status=0):
        assert main(shlex.split(line)) == status
        out, run.said = capsys.readouterr()
        return [*map(json.loads, out.splitlines())] if "--to jsonl" in line else out

    return run


@pytest.fixture
def find(command):
    def run(pattern, flags, status=0):
        out = command(f"find {shlex.quote(pattern)} {flags}", status)
        run.said = command.said
        return out

    return run
