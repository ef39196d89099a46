"""wordclass distill"""

from argparse import ArgumentParser, Namespace
from dataclasses import fields
from typing import Any

from wordclass.cli import flags, training_flags
from wordclass.files.access import as_path
from wordclass.formats import expand
from wordclass.formats.catalogue import RAW
from wordclass.training.distillation.job import DistillationJob
from wordclass.training.settings import VECTOR_WORDS


def add_arguments(parser: ArgumentParser) -> None:
    training_flags.add_training(parser, device="auto")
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
        type=flags.positive,
        metavar="N",
        help="use only the teacher's first N layers, for speed (default: all)",
    )
    add(
        "--teacher-epochs",
        type=flags.positive,
        default=3,
        metavar="N",
        help="the teacher's passes over the corpus (default: 3)",
    )
    add(
        "--words",
        type=flags.positive,
        default=2_000_000,
        metavar="N",
        help="about how many words of the text to label, drawn at random (default: 2000000)",
    )
    add(
        "--hard-words",
        type=flags.positive,
        default=0,
        metavar="N",
        help="about how many more to label, in the sentences that a draft model finds hardest",
    )
    add(
        "--init",
        metavar="MODEL",
        help="a student to teach further. It keeps its shape, and finds the hard sentences",
    )
    add(
        "--vector-words",
        type=flags.positive,
        default=VECTOR_WORDS,
        metavar="N",
        help="how many words get a vector, at 100 bytes each (default: %(default)s)",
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


def run(arguments: Namespace) -> None:
    reading = flags.reading(arguments)
    format = reading.pop("format")
    files = {
        name: expand(getattr(arguments, name) or (), format, assume_text=name == "exclude")
        for name in ("files", "dev", "finish_on", "exclude")
    }
    files["text"] = expand(arguments.text, arguments.text_format)
    training_flags.check_output(arguments, (path for own in files.values() for path in own))
    given: dict[str, Any] = vars(arguments) | files
    given |= {
        "reading": reading,
        "tokenizer": arguments.tokenizer,
        "settings": training_flags.settings(arguments),
        "about": training_flags.about(arguments),
        "work": as_path(arguments.work or f"{arguments.output}.work"),
        "progress": not arguments.quiet,
    }
    job = DistillationJob(**{about.name: given[about.name] for about in fields(DistillationJob)})
    job.run().save(arguments.output)
