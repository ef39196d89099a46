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


@pytest.fixture(scope="module")
def browser(program):
    from playwright.sync_api import sync_playwright

    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page, and checks afterwards that it asked for nothing else and raised nothing."""
    tab, events, file = browser.new_page(), [], tmp_path / "page.html"
    tab.on("request", lambda request: events.append(request.url))
    tab.on("console", lambda message: events.append(message.text))

    def go(text):
        file.write_text(text, encoding="utf-8")
        tab.goto(file.as_uri())
        return tab

    yield go
    tab.close()
    assert set(events) == {file.as_uri()}


@pytest.fixture(scope="session")
def spanless(tmp_path_factory):
    """The file of the English model, less its names and noun phrases."""
    from wordclass.tagger import Tagger, model_of

    path = tmp_path_factory.mktemp("spanless") / "model.safetensors"
    Tagger(model_of("en").with_part("entities", None).with_part("chunks", None)).save(path)
    return path
