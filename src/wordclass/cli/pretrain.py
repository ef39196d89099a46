"""wordclass pretrain"""

from argparse import ArgumentParser, Namespace
from dataclasses import fields
from typing import Any

from wordclass.cli import flags, training_flags
from wordclass.files.contents import VECTORS
from wordclass.files.guard import check_outputs
from wordclass.formats.inputs import inputs
from wordclass.splitting import TOKENIZERS
from wordclass.training.pretraining.pretrain_job import EPOCHS, OBJECTIVES, Pretraining


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="text: files or folders, or - for standard input"
    )
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        metavar="FILE",
        help="the word2vec text file to write; compressed if it ends in .gz, .bz2, .xz or .zst",
    )
    flags.add_choice(
        parser,
        "--objective",
        OBJECTIVES,
        "counts of neighbouring words, or Collobert's ranking loss",
        default="counts",
    )
    flags.add_count(parser, "--size", "the numbers in a vector", 64)
    flags.add_count(parser, "--words", "how many of the commonest words get a vector", 100_000)
    flags.add_count(parser, "--min-count", "the occurrences that earn a word a vector", 2)
    parser.add_argument(
        "--minutes", type=float, default=15, metavar="X", help="the time limit (default: 15)"
    )
    flags.add_count(
        parser, "--epochs", f"ranking's passes over the text, if time allows (default: {EPOCHS})"
    )
    training_flags.add_running(parser, "cpu")
    flags.add_reading(parser)
    flags.add_fields(parser)
    flags.add_choice(
        parser,
        "--tokenizer",
        TOKENIZERS,
        "how to split raw text; choose the one nearest the treebank",
        default="generic",
    )


def run(arguments: Namespace) -> None:
    format, reading = flags.reading_files(arguments, tokenizer=arguments.tokenizer)
    texts = inputs(arguments.files, format, reading, assume_text=True)
    check_outputs([arguments.output], [source.path for source, _, _ in texts], (VECTORS,))
    given: dict[str, Any] = vars(arguments) | {"texts": texts, "reading": reading}
    given["progress"] = not arguments.quiet
    job = Pretraining(**{about.name: given[about.name] for about in fields(Pretraining)})
    job.write(arguments.output)
