"""Flags that several commands share."""

from __future__ import annotations

import os
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace, _ActionsContainer
from collections.abc import Collection
from typing import TYPE_CHECKING, Any

from wordclass.core.tagsets import TAGSETS
from wordclass.errors import MissingFileError
from wordclass.formats.catalogue import READABLE, WRITABLE
from wordclass.formats.inputs import about_fields
from wordclass.formats.options import Reading
from wordclass.formats.streams import excerpt
from wordclass.models import AUTO

if TYPE_CHECKING:
    from wordclass.tagger import Tagger


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError(f"expected a whole number, 1 or more, not {text!r}")
    return int(text)


def _column(text: str) -> int | str:
    return int(text) if text.isdecimal() else text


def add_count(group: _ActionsContainer, flag: str, about: str, default: int | None = None) -> None:
    about += f" (default: {default})" if default else ""
    group.add_argument(flag, type=_positive, default=default, metavar="N", help=about)


def add_choice(
    group: _ActionsContainer, flag: str, choices: Collection[str], about: str, **more: Any
) -> None:
    """One of `choices`, in any case. Where a `metavar` stands for them, the help lists them."""
    about += ". One of: %(choices)s" if "metavar" in more else ""
    about += " (default: %(default)s)" if "default" in more else ""
    group.add_argument(flag, type=str.lower, choices=choices, help=about, **more)


def add_paths(group: _ActionsContainer, flag: str, about: str, **more: Any) -> None:
    group.add_argument(flag, action="append", metavar="FILE", help=f"{about}; repeatable", **more)


def add_reading(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading")
    add_choice(
        group,
        "--from",
        READABLE,
        "the input's format, if its extension does not name it",
        dest="format",
        metavar="FORMAT",
    )
    group.add_argument("--encoding", metavar="NAME", help="the input's encoding, if not UTF-8")
    add_choice(
        group,
        "--input-tags",
        ("xpos", "upos"),
        "the column that a format with one tag a word fills "
        "(default: upos if its tags are universal, else xpos)",
    )
    for name, default in (("word", "1"), ("tag", "2 if the words are in 1")):
        group.add_argument(
            f"--{name}-column",
            type=_column,
            metavar="COLUMN",
            help=f"where the {name}s are in a table or in columns: a name, or a number from 1 "
            f"(default: as the header says, else {default})",
        )
    group.add_argument(
        "--separator",
        metavar="SYMBOL",
        help="what stands between word and tag in slash (/, _ and | are recognised without it)",
    )


def reading(arguments: Namespace) -> dict[str, Any]:
    """The keywords for `read_corpus`, the format included."""
    names = ("format", "encoding", "input_tags", "word_column", "tag_column", "separator")
    return {name: getattr(arguments, name) for name in names}


def add_files(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="files or folders, compressed or not, each file a document (default: standard input)",
    )
    add_reading(parser)
    add_fields(parser)


def add_fields(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--field",
        action="append",
        metavar="NAME",
        help="the field of jsonl, csv or parquet records that holds a raw text; the others pass "
        "through. Give it again for more",
    )
    parser.add_argument("--html", action="store_true", help="read those fields as HTML")
    parser.add_argument("--markdown", action="store_true", help="read those fields as Markdown")


def _check_for_prose(files: list[str]) -> None:
    """Text that was typed in place of a file's name."""
    text = " ".join(files)
    looks_like_a_path = re.search(r"[/\\]|\.\w{1,11}( |$)", text)
    if " " in text and not looks_like_a_path and not any(map(os.path.lexists, {*files} - {"-"})):
        raise MissingFileError(
            f"{excerpt(text)}: no such file. To give the text itself, use a pipe: "
            'echo "The cat sat." | wordclass tag'
        )


def reading_files(arguments: Namespace, **more: Any) -> tuple[str | None, Reading]:
    """The format and the options that the flags of `add_files` give."""
    _check_for_prose(arguments.files)
    keywords = reading(arguments) | more
    format = keywords.pop("format")
    keywords |= {name: getattr(arguments, name) for name in ("field", "html", "markdown")}
    return about_fields(format, Reading(**keywords))


def add_transfer(parser: ArgumentParser) -> None:
    """What `tag` and `convert` share: files in, and one output."""
    add_files(parser)
    group = parser.add_argument_group("writing")
    group.add_argument(
        "-o",
        "--output",
        default="-",
        metavar="FILE",
        help="the file to write, compressed if it ends in .gz, .bz2, .xz or .zst; or FOLDER/, for "
        "a file for each input (default: standard output)",
    )
    add_choice(
        group,
        "--to",
        WRITABLE,
        "the output's format (default: the extension of -o, else the "
        "input's format if it holds tags, else slash)",
        metavar="FORMAT",
    )
    add_choice(
        group, "--tagset", TAGSETS, "the tags to show (default: XPOS where there is one, else UPOS)"
    )
    group.add_argument(
        "--columns",
        metavar="NAME,...",
        help="only these of upos, xpos, feats, lemma, chunk and entity; tagging keeps a corpus's "
        "others (default: all that the format has room for, but a model's chunk and entity)",
    )
    group.add_argument(
        "--output-separator",
        metavar="SYMBOL",
        help="what to write between word and tag in slash (default: --separator, else /)",
    )
    add_formula_guard(group)


def add_formula_guard(group: _ActionsContainer) -> None:
    group.add_argument(
        "--no-formula-guard",
        action="store_true",
        help="in csv, put no apostrophe before =, +, - or @: for a program, not a spreadsheet",
    )


def add_threads(parser: ArgumentParser) -> None:
    add_count(parser, "--threads", "how many cores to use; the output is the same", 1)


def prompt(arguments: Namespace, format: str) -> None:
    """Tells a person that the command is waiting for them."""
    if not arguments.files and sys.stdin.isatty():
        then = ", then a blank line" if format == "text" else ""
        end = "Ctrl-Z" if sys.platform == "win32" else "Ctrl-D"
        print(f"Type some text{then}. {end} ends.", file=sys.stderr)


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-m",
        "--model",
        default=AUTO,
        help="a model file, or an installed language (default: the language that the text is in)",
    )
    parser.add_argument(
        "--lexicon",
        action="append",
        default=[],
        metavar="FILE",
        help="a TOML file of strings to keep whole, abbreviations, multiwords, tags and lemmas. "
        "Give it again for more",
    )


def tagger(arguments: Namespace) -> Tagger:
    from wordclass.tagger import load

    return load(arguments.model, lexicon=arguments.lexicon)
