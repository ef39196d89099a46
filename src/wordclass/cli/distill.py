"""wordclass distill"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from wordclass.cli import options, training_options
from wordclass.errors import InputError
from wordclass.files import as_path
from wordclass.formats import expand, read
from wordclass.formats.catalogue import RAW
from wordclass.training.api import check_seed, command_line, require
from wordclass.training.corpus import choose_columns, read_tagged, training_and_dev
from wordclass.training.labels import LabelSet
from wordclass.training.settings import STUDENT, read_config, resolve

if TYPE_CHECKING:
    from wordclass.training.distillation.pipeline import Distillation


def add_arguments(parser: ArgumentParser) -> None:
    training_options.add_training(parser, "auto")
    add = parser.add_argument_group("teaching").add_argument
    add(
        "--text",
        action="append",
        required=True,
        metavar="FILE",
        help="untagged text: a file or a folder; repeatable",
    )
    add(
        "--text-format",
        type=str.lower,
        choices=(*RAW, "words"),
        default="text",
        help="the text's layout (default: text)",
    )
    add(
        "--teacher",
        default="FacebookAI/xlm-roberta-base",
        metavar="NAME",
        help="a Hugging Face encoder's name or folder (default: %(default)s)",
    )
    add(
        "--teacher-layers",
        type=options.positive,
        metavar="N",
        help="use only the teacher's first N layers, for speed (default: all)",
    )
    add(
        "--teacher-epochs",
        type=options.positive,
        default=3,
        metavar="N",
        help="the teacher's passes over the corpus (default: 3)",
    )
    add(
        "--words",
        type=options.positive,
        default=2_000_000,
        metavar="N",
        help="about how many words of the text to label, drawn at random (default: 2000000)",
    )
    add(
        "--hard-words",
        type=options.positive,
        default=0,
        metavar="N",
        help="about how many more to label, in the sentences that a draft model finds hardest",
    )
    add(
        "--finish-on",
        action="append",
        metavar="FILE",
        help="the tagged corpus of the last epochs, whose conventions then win; repeatable",
    )
    add(
        "--exclude",
        action="append",
        metavar="FILE",
        help="a corpus, such as the test part, whose sentences are never labelled; repeatable",
    )
    add(
        "--work",
        metavar="FOLDER",
        help="where each stage saves its result, and resumes from (default: MODEL.work)",
    )


def prepare(arguments: Namespace) -> Distillation:
    require("Distilling", "torch", "PyTorch", "distill")
    require("Distilling", "transformers", "Transformers", "distill")
    tagged = [arguments.files, arguments.dev, arguments.finish_on, arguments.exclude]
    corpora = expand([name for names in tagged for name in names or ()], arguments.format)
    texts = expand(arguments.text, arguments.text_format)
    inputs = [*map(str, [*corpora, *texts]), arguments.config, arguments.about]
    training_options.check_output(arguments.output, inputs)
    check_seed(arguments.seed)
    changes = (
        read_config(arguments.config) if arguments.config else {}
    ) | training_options.settings(arguments)
    if "preset" in changes:
        raise InputError(f"a student has no preset: take that line out of {arguments.config}")
    settings = resolve(STUDENT, changes)
    if settings.loss != "cross-entropy":
        raise InputError(
            "a student learns its teacher's probabilities, so its loss is cross-entropy"
        )
    reading = options.reading(arguments)
    format = reading.pop("format")
    corpus = read_tagged(arguments.files, format, reading)
    dev, closing = (
        part and read_tagged(part, format, reading) for part in (arguments.dev, arguments.finish_on)
    )
    columns = choose_columns(arguments.columns, corpus)
    training, tuning = training_and_dev(corpus, dev, columns)
    held = set() if dev or tuning is training else {tuple(s.words) for s in tuning}
    finish_on = [s for s in closing.sentences if tuple(s.words) not in held] if closing else []
    tokenizer = arguments.tokenizer or "generic"
    recorded = ("teacher_layers", "teacher_epochs", "words", "hard_words", "text_format", "seed")
    flags = {"dev": dev and dev.names, "finish_on": closing and closing.names, "text": "TEXT"}
    flags |= {
        "teacher": as_path(arguments.teacher).name
        if as_path(arguments.teacher).exists()
        else arguments.teacher,
        "tokenizer": tokenizer,
    }
    flags |= {name: getattr(arguments, name) or None for name in recorded} | changes
    card = {
        "data": corpus.names,
        "text": [path.name for path in texts[:1000]],
        "command": command_line("distill", corpus.names, flags),
    }
    if about := training_options.about(arguments):
        card["about"] = about

    from transformers.utils import logging

    from wordclass.training.distillation.pipeline import Distillation
    from wordclass.training.fitting import Run
    from wordclass.training.hardware import pick_device

    # It would list every layer that is left out, as though that were a fault.
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    labels = LabelSet.collect([*corpus.sentences, *finish_on], columns)
    device = pick_device(arguments.device)
    return Distillation(
        Run(
            settings,
            labels,
            training,
            tuning,
            tokenizer,
            arguments.seed,
            device,
            not arguments.quiet,
            card,
            finish_on=finish_on,
        ),
        arguments.teacher,
        arguments.teacher_layers,
        arguments.teacher_epochs,
        texts,
        arguments.text_format,
        arguments.encoding,
        list(read(arguments.exclude, format, **reading)) if arguments.exclude else [],
        arguments.words,
        arguments.hard_words,
        as_path(arguments.work or f"{arguments.output}.work"),
    )


def run(arguments: Namespace) -> None:
    prepare(arguments).run().save(arguments.output)
