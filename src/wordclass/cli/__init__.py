"""The command line. Each command is a module with `add_arguments` and `run`, imported if chosen."""

import argparse
import errno
import io
import os
import re
import signal
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from wordclass.errors import Error

COMMANDS = {
    "tag": "tag raw text or a corpus",
    "find": "search text or a corpus by words and tags, or count the matches",
    "keywords": "list what is typical of one corpus against another",
    "collocates": "list the words that stand near a pattern's matches",
    "train": "train a tagger on a tagged corpus",
    "evaluate": "score a tagger against gold tags, and show where it goes wrong",
    "convert": "write a corpus in another format or tag set",
    "compare": "train or load several models, and compare them on one corpus",
    "explain": "show why a word got its tag",
    "pretrain": "learn word vectors from untagged text",
    "dictionary": "compile a list of word forms for a language, or list a compiled one",
    "distill": "teach a fast tagger with a transformer",
    "info": "describe a model, the engine that runs it, and the languages",
    "tags": "say what a tag means, with an example",
}


def harmless(text: str) -> str:
    """`text` with whatever could steer a terminal spelt out, but for tabs and line ends."""
    from wordclass.display.style import visible

    return re.sub(r"[^\t\n]+", lambda run: visible(run[0]), text)


def _say(message: object, *_: Any, **__: Any) -> None:
    print(f"wordclass: {harmless(str(message))}", file=sys.stderr)


class _OneValue(argparse.Action):
    """The last of a repeated flag wins, as scripts may rely on, but not in silence."""

    _given = False

    def __call__(self, _: Any, arguments: Any, value: Any, flag: str | None = None) -> None:
        if flag and self._given:
            warnings.warn(f"{flag} takes one value, so only the last counts: {value}", stacklevel=1)
        self._given = True
        setattr(arguments, self.dest, value)


class _CommandParser(argparse.ArgumentParser):
    def __init__(self, prog: str, **options: Any) -> None:
        # A flag that is cut short would stop working once a release adds another like it.
        super().__init__(prog, allow_abbrev=False, **options)
        self.register("action", None, _OneValue)

    def error(self, message: str) -> NoReturn:
        _say(f"{message}. See `{self.prog} --help`")
        self.exit(2)


def _parse(argv: list[str]) -> tuple[Any, argparse.Namespace]:
    if argv and argv[0] in COMMANDS:
        command = import_module(f"{__name__}.{argv[0]}")
        about = COMMANDS[argv[0]]
        parser = _CommandParser(
            f"wordclass {argv[0]}", description=f"{about[0].upper()}{about[1:]}."
        )
        command.add_arguments(parser)
        # Flags may stand between files, but Python 3.11 cannot combine that with "--".
        parse = parser.parse_args if "--" in argv else parser.parse_intermixed_args
        return command, parse(argv[1:])

    from importlib.metadata import version

    parser = _CommandParser("wordclass", description="A fast, accurate part-of-speech tagger.")
    parser.add_argument("--version", action="version", version=f"wordclass {version('wordclass')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, about in COMMANDS.items():
        commands.add_parser(name, help=about)
    parser.parse_args(argv)
    parser.print_help(sys.stderr)
    parser.exit(2)


def main(argv: Sequence[str] | None = None) -> int:
    """Runs one command, and returns the exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a report may quote words in any script
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _say
            command, arguments = _parse(list(sys.argv[1:] if argv is None else argv))
            if getattr(arguments, "threads", 1) > 1:
                sys.setswitchinterval(1e-3)  # a worker needs the GIL only briefly between C calls
            command.run(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except Error as error:
        _say(error)
        return 1
    except OSError as error:  # such as a full disk behind standard output
        # Otherwise Python complains on its way out that it cannot flush standard output.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 0
        is_closed = error.errno == errno.EBADF
        _say("standard output is closed. Send it to a file" if is_closed else error)
        return 1
    return 0
