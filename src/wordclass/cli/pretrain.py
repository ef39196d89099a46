"""wordclass pretrain"""

from argparse import ArgumentParser, Namespace
from dataclasses import fields
from typing import Any

from wordclass.cli import flags, training_flags
from wordclass.files.contents import VECTORS
from wordclass.files.guard import check_outputs
from wordclass.formats import expand
from wordclass.splitting import TOKENIZERS
from wordclass.training.pretraining.job import EPOCHS, OBJECTIVES, Pretraining


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="text: files or folders, or - for standard input")
    add(
        "-o",
        "--output",
        required=True,
        metavar="FILE",
        help="the word2vec text file to write; compressed if it ends in .gz, .bz2, .xz or .zst",
    )
    add(
        "--objective",
        type=str.lower,
        choices=OBJECTIVES,
        default="counts",
        help="counts of neighbouring words, or Collobert's ranking loss (default: counts)",
    )
    for flag, default, about in (
        ("--size", 64, "the numbers in a vector"),
        ("--words", 100_000, "how many of the commonest words get a vector"),
        ("--min-count", 2, "the occurrences that earn a word a vector"),
    ):
        about = f"{about} (default: {default})"
        add(flag, type=flags.positive, default=default, metavar="N", help=about)
    add("--minutes", type=float, default=15, metavar="X", help="the time limit (default: 15)")
    add(
        "--epochs",
        type=flags.positive,
        metavar="N",
        help=f"ranking's passes over the text, if time allows (default: {EPOCHS})",
    )
    training_flags.add_running(parser, "cpu")
    flags.add_source(parser).add_argument(
        "--tokenizer",
        type=str.lower,
        choices=TOKENIZERS,
        default="generic",
        help="how to split raw text; choose the one nearest the treebank (default: generic)",
    )


def run(arguments: Namespace) -> None:
    texts = expand(arguments.files, arguments.format, assume_text=True)
    check_outputs([arguments.output], texts, (VECTORS,))
    given: dict[str, Any] = vars(arguments) | {"texts": texts, "progress": not arguments.quiet}
    job = Pretraining(**{about.name: given[about.name] for about in fields(Pretraining)})
    job.write(arguments.output)
