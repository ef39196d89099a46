"""The manual's examples run, and its links lead somewhere.

Each page runs from top to bottom in an empty folder with a copy of examples/: its `python`
blocks, and the lines of its `sh` blocks that call wordclass or a script of examples/.
`<!-- not run -->` on the line above a block leaves it out. A `text` block straight after an example
is what it shows on a terminal, but for the amount of space, and with "..." for any text.
"""

import inspect
import io
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from contextlib import redirect_stdout, suppress
from doctest import ELLIPSIS, NORMALIZE_WHITESPACE, OutputChecker
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt
from test_public_surface import parameters, public_things

from wordclass.cli import main

ROOT = Path(__file__).parents[1]
MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *ROOT.glob("examples/README.md")]
FOLDERS = ("benchmarks", "docs", "examples", "fuzz", "languages", "recipes", "src/wordclass")
PAGES = [
    *ROOT.glob("*.md"),
    *(p for folder in FOLDERS for p in sorted(ROOT.glob(f"{folder}/**/*.md"))),
]

NOT_RUN = "<!-- not run -->"
OURS = re.compile(r"(^|[|;&]\s*)(\w+=\S+\s+)*(wordclass|python3? -m wordclass|python3? examples/)")
NEEDS_A_SHELL = re.compile(r"[|<>$*;&`~]")


def name(page):
    return page.relative_to(ROOT).as_posix()


def parse(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text("utf-8"))


def steps(page):
    """Each example that runs: its language, its fence's line, its text, and any output shown."""
    blocks = [None, *parse(page), None]
    for before, block, after in zip(blocks, blocks[1:], blocks[2:], strict=False):
        if block.type != "fence" or (before and before.content.rstrip().endswith(NOT_RUN)):
            continue
        shown = after.content if after and after.info == "text" else None
        if block.info in ("python", "py"):
            yield "python", block.map[0] + 1, block.content, shown
        elif block.info in ("sh", "bash", "shell"):
            lines = (line.strip() for line in block.content.replace("\\\n", " ").splitlines())
            ours = [line for line in lines if OURS.search(line) and not line.startswith("#")]
            for text in ours if shown is None else [block.content] * bool(ours):
                yield "sh", block.map[0] + 1, text, shown


def on_a_terminal(script):
    """Standard output alone."""
    import pty

    reader, writer = pty.openpty()
    settings = os.environ | {"NO_COLOR": "1", "COLUMNS": "100"}
    shell = ["bash", "-e", "-o", "pipefail", "-c", script]
    with subprocess.Popen(shell, stdin=subprocess.DEVNULL, stdout=writer, env=settings) as process:
        os.close(writer)
        output = b""
        with suppress(OSError):  # which is how Linux ends a terminal
            while more := os.read(reader, 4096):
                output += more
    os.close(reader)
    assert process.returncode == 0, script
    return output.decode("utf-8-sig").replace("\r", "")


def status_of(command):
    if NEEDS_A_SHELL.search(command) or not command.startswith("wordclass "):
        shell = ["bash", "-o", "pipefail", "-c", command]
        return subprocess.run(shell, stdin=subprocess.DEVNULL).returncode
    try:  # in this process, which imports PyTorch only once
        return main(shlex.split(command, comments=True)[1:])
    except SystemExit as stop:
        return stop.code


def outputs(page):
    """Runs the examples. For those that show an output: the line, that output and the real one."""
    namespace = {"__name__": "__main__"}
    for language, line, text, shown in steps(page):
        if language == "python":
            with redirect_stdout(io.StringIO()) as printed:
                exec(compile("\n" * line + text, page, "exec"), namespace)
        elif shown is None:
            assert status_of(text) == 0, f"{page.name}, block at line {line}: {text}"
        if shown is not None:
            yield line, shown, printed.getvalue() if language == "python" else on_a_terminal(text)


def is_shown_truly(shown, real):
    return OutputChecker().check_output(shown, real, ELLIPSIS | NORMALIZE_WHITESPACE)


def follow(page):
    for line, shown, real in outputs(page):
        assert is_shown_truly(shown, real), f"{page.name}, block at line {line} gives:\n{real}"


def links(page):
    for block in parse(page):
        for token in [block, *(block.children or ())]:
            if token.type in ("link_open", "image"):
                yield token.attrs.get("href") or token.attrs["src"]
            elif token.type.startswith("html"):
                yield from re.findall(r'(?:href|src)="(.*?)"', token.content)


def anchors(page):
    """The names that GitHub gives to a page's headings."""
    for opening, heading in pairwise(parse(page)):
        if opening.type == "heading_open":
            text = "".join(token.content for token in heading.children)
            yield re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-")


def broken_links(page):
    for link in links(page):
        parts = urlsplit(link)
        if parts.scheme or parts.netloc:
            continue
        target = page.parent / unquote(parts.path) if parts.path else page
        heading = unquote(parts.fragment) if target.suffix == ".md" else ""
        if not target.exists() or (heading and heading not in anchors(target)):
            yield link


@pytest.fixture
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO()))
    return tmp_path


@pytest.mark.parametrize("page", [page for page in MANUAL if any(steps(page))], ids=name)
def test_examples_run(page, empty_folder, program):
    shutil.copytree(ROOT / "examples", empty_folder / "examples")
    if any("spark" in text for _, _, text, _ in steps(page)):
        # A process has only one Java machine, which keeps the folder that it started in.
        program("java")
        subprocess.run([sys.executable, __file__, page], check=True)
    else:
        follow(page)


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_and_pictures_exist(page):
    assert list(broken_links(page)) == []


def test_the_page_of_signatures_has_every_public_function_and_method():
    page = " ".join((ROOT / "docs/signatures.md").read_text("utf-8").split())
    public = [(name, own) for name, own in public_things() if inspect.isfunction(own)]
    calls = (f"{name}{parameters(own)}".replace("'", '"') for name, own in public)
    assert [own for own in calls if re.sub("self(, )?", "", own) not in page] == []


def test_no_page_installs_by_name():
    """The name is not ours on PyPI, so such a command could fetch a stranger's package."""
    by_name = re.compile(r"""(pipx?|uv) (install|add)( -\S+)* ['"]?wordclass(?![-/\w]|\S* ?@)""")
    assert [name(page) for page in PAGES if by_name.search(page.read_text("utf-8"))] == []


@pytest.mark.parametrize(
    ("language", "example"),
    [
        ("python", "assert 1 == 2"),
        ("python", "print(1)\n```\n```text\n2"),
        ("sh", "echo Yes | wordclass tag\n```\n```text\nYes NN"),
        ("sh", "wordclass tag \\\n  --no-such-flag"),
        ("sh", "echo Hello | wordclass tag missing.txt | cat"),
    ],
)
def test_a_broken_example_fails_unless_it_is_marked(empty_folder, language, example):
    page, block = empty_folder / "page.md", f"```{language}\n{example}\n```\n"
    page.write_text(f"Try:\n{NOT_RUN}\n{block}")
    follow(page)
    page.write_text(f"{NOT_RUN}\n{block}\n{block}")
    with pytest.raises(AssertionError):
        follow(page)


def test_broken_links_are_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text('# A `b`, c\n[](#a-b-c) [](page.md#d) [](e.md) ![](f.png) <img src="g.png">')
    assert list(broken_links(page)) == ["page.md#d", "e.md", "f.png", "g.png"]


if __name__ == "__main__":
    follow(Path(sys.argv[1]))
