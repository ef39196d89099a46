"""The command as a process: pipes, terminals and signals."""

import os
import select
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from subprocess import PIPE

import pytest

import wordclass
from wordclass.cli import COMMANDS

posix = pytest.mark.skipif(os.name != "posix", reason="needs terminals and signals")
PATIENCE = 120  # seconds, only so that a failure ends


def start(*arguments, **options):
    options = {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE, "bufsize": 0} | options
    return subprocess.Popen([sys.executable, "-m", "wordclass", *arguments], **options)


def on_terminal(text, *arguments, **variables):
    screen, terminal = os.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | variables
    process = start(*arguments, stdout=terminal, stderr=terminal, env=environment)
    os.close(terminal)
    process.communicate(text.encode())
    shown = b""
    with os.fdopen(screen, "rb", buffering=0) as stream, suppress(OSError):
        while piece := stream.read(4096):
            shown += piece
    return shown.decode().replace("\r\n", "\n")


def test_version_and_help(cli):
    assert cli("--version").out == f"wordclass {version('wordclass')}\n"
    assert all(about[:30] in cli("--help").out for about, _ in COMMANDS.values())
    assert cli("").status == 2


@pytest.mark.parametrize(
    "command", ["tga", "tag --to doc", "tag --threads 0", "tags --nope", "info --js", "--vers"]
)
def test_a_wrong_flag_gets_one_message(cli, command):
    status, out, err = cli(command)
    assert (status, out, err.count("\n")) == (2, "", 1) and "--help" in err


def test_messages_hold_no_escape_codes(cli):
    assert cli("convert \x1b[2J.pos").err == "wordclass: \\x1b[2J.pos: no such file\n"


def test_output_is_utf_8_whatever_the_locale():
    process = start("convert", "--to", "words", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert process.communicate("Café!".encode()) == ("Café !\n".encode(), b"")


@posix
def test_a_terminal_shows_aligned_tags():
    shown = on_terminal("We left.", "tag", NO_COLOR="1")
    assert shown == "We  left  .\nPRP VBD   .\n    leave\n\n"
    coloured = on_terminal("We left \x1b[2J", "tag")
    assert "\x1b[0m" in coloured and "\x1b[2J" not in coloured


@posix
def test_a_terminal_gets_no_escape_codes_in_any_format():
    shown = on_terminal("a\x1b[2J\x9b/X", "convert", "--from", "slash", "--to", "vertical")
    assert shown == "a\\x1b[2J\\x9b\tX\n\n"


@posix
@pytest.mark.parametrize(
    ("format", "sent"),
    [("text", b"We left.\n\nIt"), ("lines", b"We left.\n"), ("words", b"We left .\n")],
)
def test_a_slow_pipe_gets_its_answer_before_it_ends(format, sent):
    with start("tag", "--from", format, "--threads", "2") as process:
        process.stdin.write(sent)
        assert select.select([process.stdout], [], [], PATIENCE)[0]
        assert process.stdout.readline() == b"We/PRP left/VBD ./.\n"
        rest, _ = process.communicate(b" sank")
        assert rest.count(b"\n") == 1 and rest.count(b"/") == 1 + (format == "text")


@posix
def test_a_pause_is_no_paragraph_break():
    with start("convert", "--from", "lines", "--to", "text") as process:
        for line in (b"One\n", b"two\n", b"\nThree\n"):
            process.stdin.write(line)
            time.sleep(0.3)
        assert process.communicate()[0] == b"One two\n\nThree\n"


@posix
def test_a_closed_pipe_ends_quietly(tmp_path):
    (tmp_path / "a.pos").write_text("Go/VB\n" * 100_000)
    with start("convert", tmp_path / "a.pos") as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@posix
def test_ctrl_c_ends_quietly_and_keeps_the_old_file(tmp_path):
    (tmp_path / "out.pos").write_text("old")

    def hear_ctrl_c():  # which a test run in the background would otherwise ignore
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    arguments = ("convert", "--from", "slash", "-o", tmp_path / "out.pos")
    with start(*arguments, preexec_fn=hear_ctrl_c) as process:
        process.stdin.write(b"Go/VB\n" * 30_000)  # more than a pipe holds, so it is under way
        process.send_signal(signal.SIGINT)
        assert (process.wait(PATIENCE), process.stderr.read()) == (130, b"")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
@pytest.mark.parametrize("ignored", [False, True])
def test_being_told_to_end_leaves_no_draft(tmp_path, name, ignored):
    (tmp_path / "out.pos").write_text("old")
    number, text = getattr(signal, name), "Go/VB\n" * 30_000
    handling = partial(signal.signal, number, signal.SIG_IGN if ignored else signal.SIG_DFL)
    arguments = ("convert", "--from", "slash", "-o", tmp_path / "out.pos")
    with start(*arguments, preexec_fn=handling) as process:
        process.stdin.write(text.encode())
        assert len(list(tmp_path.iterdir())) == 2
        process.send_signal(number)
        assert process.communicate(timeout=PATIENCE) == (b"", b"")
    assert process.returncode == (0 if ignored else -number)
    assert [path.read_text() for path in tmp_path.iterdir()] == [text if ignored else "old"]


@posix
def test_the_library_leaves_a_programs_signals_alone(tmp_path):
    def handlers():
        return [signal.getsignal(number) for number in (signal.SIGTERM, signal.SIGHUP)]

    def sentences():
        for _ in range(3):
            assert handlers() == before
            yield wordclass.Sentence(["Go"], xpos=["VB"])

    before = handlers()
    wordclass.write(sentences(), tmp_path / "out.pos")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["Go/VB\n" * 3]


@posix
@pytest.mark.parametrize(
    ("closed", "command", "status", "out", "err"),
    [
        ([0], "tag", 1, "", "wordclass: standard input is closed"),
        ([0], "convert a.pos", 0, "Go/VB\n", ""),
        ([1], "convert a.pos", 1, "", "standard output is closed"),
        ([1], "tags NN", 1, "", "standard output is closed"),
        ([2], "convert a.pos --to words --to slash", 0, "Go/VB\n", ""),
        ([2], "convert absent.pos", 1, "", ""),
        ([0, 1, 2], "convert a.pos -o c.pos -o b.pos", 0, "", ""),
    ],
)
def test_a_closed_stream_matters_only_where_it_is_needed(
    tmp_path, closed, command, status, out, err
):
    (tmp_path / "a.pos").write_text("Go/VB\n")
    process = start(*command.split(), cwd=tmp_path, preexec_fn=lambda: list(map(os.close, closed)))
    printed, said = map(bytes.decode, process.communicate())
    assert (process.returncode, printed, said.count("\n")) == (status, out, bool(err))
    assert err in said
    assert [path.read_text() for path in tmp_path.glob("b.pos")] == ["Go/VB\n"] * ("-o" in command)


def test_a_repeated_flag_gets_a_warning_and_the_last_wins(cli):
    files = {"a.pos": "Go/VB\n"}
    status, out, err = cli("convert --to conllu a.pos --to words a.pos", files)
    assert (status, out.split()) == (0, ["Go", "Go"])
    assert err == "wordclass: --to takes one value, so only the last counts: words\n"
    assert cli("convert a.pos --to words a.pos").err == ""


def test_a_report_survives_an_output_that_lacks_its_letters(tmp_path):
    (tmp_path / "a.pos").write_bytes("東京/VBZ".encode())
    process = start(
        "evaluate", tmp_path / "a.pos", "-m", "en", env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    out, err = process.communicate()
    assert b"[\\u6771\\u4eac]" in out and not err
