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

# What each does, and the arguments of an example.
COMMANDS = {
    "tag": ("tag raw text or a corpus", "story.txt -o story.conllu"),
    "find": (
        "search text or a corpus by words and tags, or count the matches",
        """'[upos="ADJ"]+ [lemma="risk"]' speeches/""",
    ),
    "keywords": (
        "list what is typical of one corpus against another",
        "speeches/ --reference news/",
    ),
    "collocates": (
        "list the words that stand near a pattern's matches",
        """'[lemma="risk"]' speeches/ --with '[upos="ADJ"]'""",
    ),
    "train": (
        "train a tagger on a tagged corpus",
        "train.conllu --dev dev.conllu -o mine.safetensors",
    ),
    "evaluate": (
        "score a tagger against gold tags, and show where it goes wrong",
        "test.conllu -m mine.safetensors",
    ),
    "convert": ("write a corpus in another format or tag set", "corpus.conllu -o corpus.csv"),
    "compare": (
        "train or load several models, and compare them on one corpus",
        "train.conllu --test test.conllu -m window-linear,collobert",
    ),
    "explain": ("show why a word got its tag", '"They can fish in the lake." fish'),
    "pretrain": ("learn word vectors from untagged text", "texts/ -o vectors.txt"),
    "dictionary": (
        "compile a list of word forms for a language, or list a compiled one",
        "words.tsv -o my.dictionary",
    ),
    "distill": (
        "teach a fast tagger with a transformer",
        "train.conllu --dev dev.conllu --text texts/ -o student.safetensors",
    ),
    "info": ("describe a model, the engine that runs it, and the languages", "en"),
    "tags": ("say what a tag or a feature means, with an example", "VBZ Voice=Pass"),
}
_FIELD_IS_FOREIGN = ". This command has no --field, so tag the records first, with `wordclass tag`"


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
    def __init__(self, prog: str, example: str = "", **options: Any) -> None:
        # A flag that is cut short would stop working once a release adds another like it.
        super().__init__(prog, allow_abbrev=False, **options)
        self.register("action", None, _OneValue)
        self._example = example

    def format_help(self) -> str:
        return f"example: {self._example}\n\n{super().format_help()}"

    def error(self, message: str) -> NoReturn:
        _say(f"{message}. See `{self.prog} --help`")
        self.exit(2)


def _parse(argv: list[str]) -> tuple[Any, argparse.Namespace]:
    if argv and argv[0] in COMMANDS:
        command = import_module(f"{__name__}.{argv[0]}")
        name, (about, example) = f"wordclass {argv[0]}", COMMANDS[argv[0]]
        description = f"{about[0].upper()}{about[1:]}."
        parser = _CommandParser(name, f"{name} {example}", description=description)
        command.add_arguments(parser)
        # Flags may stand between files, but Python 3.11 cannot combine that with "--".
        parse = parser.parse_args if "--" in argv else parser.parse_intermixed_args
        return command, parse(argv[1:])

    from importlib.metadata import version

    about = "A fast, accurate part-of-speech tagger."
    parser = _CommandParser("wordclass", 'echo "The cat sat." | wordclass tag', description=about)
    parser.add_argument("--version", action="version", version=f"wordclass {version('wordclass')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, (about, _) in COMMANDS.items():
        commands.add_parser(name, help=about)
    parser.parse_args(argv)
    parser.print_help(sys.stderr)
    parser.exit(2)


def main(argv: Sequence[str] | None = None) -> int:
    """Runs one command, and returns the exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a report may quote words in any script
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = None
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
        is_foreign = "--field" in str(error) and "field" not in (arguments or ())
        _say(f"{error}{_FIELD_IS_FOREIGN * is_foreign}")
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
