"""Flags that `train`, `pretrain`, `distill` and `compare` share."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any

from wordclass.cli import flags
from wordclass.errors import InputError
from wordclass.files.access import PathLike
from wordclass.files.contents import CHECKPOINT, MODEL
from wordclass.files.guard import check_outputs
from wordclass.formats import read_pieces
from wordclass.models import locate
from wordclass.training.settings import SPLITTERS, Settings, resolve

_LONGEST_ABOUT = 100_000


def _sizes(text: str) -> list[int]:
    try:
        return [int(size) for size in text.replace(",", " ").split()]
    except ValueError:
        raise ArgumentTypeError(f"expected sizes such as 300 or 300,128, not {text!r}") from None


def add_settings(parser: ArgumentParser, usual: Mapping[str, Any], whose: str) -> None:
    group = parser.add_argument_group(
        "settings", f"A flag overrides --config. The defaults shown are those of {whose}."
    )
    defaults = resolve(usual, {})
    group.add_argument("--config", metavar="FILE", help="a TOML file of any of these settings")
    for about in fields(Settings):
        kind: Any = type(about.default)
        default = getattr(defaults, about.name)
        shown = ",".join(map(str, default)) or 0 if kind is tuple else default
        group.add_argument(
            f"--{about.name.replace('_', '-')}",
            type={tuple: _sizes, str: str.lower}.get(kind, kind),
            choices=about.metadata["choices"] or None,
            metavar={tuple: "N,...", int: "N", float: "X"}.get(kind),
            help=f"{about.metadata['about']} (default: {shown})",
        )


def settings(arguments: Namespace) -> dict[str, Any]:
    """Those that were given."""
    given = {about.name: getattr(arguments, about.name) for about in fields(Settings)}
    return {name: value for name, value in given.items() if value is not None}


def add_running(parser: ArgumentParser, device: str) -> None:
    parser.add_argument(
        "--seed", type=int, default=1, metavar="N", help="the random seed (default: 1)"
    )
    parser.add_argument(
        "--device", default=device, help=f"cpu, cuda, or auto for a GPU if any (default: {device})"
    )
    parser.add_argument("-q", "--quiet", action="store_true", help="show no progress")


def add_training(parser: ArgumentParser, *, device: str) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="tagged corpora: files or folders")
    parser.add_argument("-o", "--output", required=True, metavar="MODEL", help="the model to write")
    flags.add_paths(
        parser, "--dev", "the corpus that chooses the best epoch (default: a tenth, held out)"
    )
    parser.add_argument(
        "--columns",
        help="what to learn, among upos,xpos,feats,lemma,chunk,entity (default: all that the "
        "corpus has, and trees count as chunks); the model of --init keeps its other columns",
    )
    parser.add_argument(
        "--dictionary",
        metavar="FILE",
        help="lines of a form, a tag, a lemma and any features; or a compiled dictionary",
    )
    flags.add_choice(
        parser,
        "--tokenizer",
        SPLITTERS,
        "how the model will split raw text (default: learnt, or that of --init)",
    )
    parser.add_argument(
        "--about",
        metavar="FILE",
        help="a text for the model's card: the data's credits and licence",
    )
    add_running(parser, device)
    flags.add_reading(parser)


def about(arguments: Namespace) -> str | None:
    text = ""
    for piece in read_pieces(arguments.about) if arguments.about else ():
        if len(text := text + piece) > _LONGEST_ABOUT:
            raise InputError(
                f"{arguments.about}: a card holds at most {_LONGEST_ABOUT:,} characters"
            )
    return text or None


def check_output(arguments: Namespace, read: Iterable[PathLike | None]) -> None:
    """Before the long work: the model takes the place of nothing but an earlier one."""
    named = [arguments.config, arguments.about, arguments.dictionary]
    models = filter(None, [arguments.init, getattr(arguments, "vectors", None)])
    check_outputs([arguments.output], [*read, *named, *map(locate, models)], (MODEL, CHECKPOINT))
