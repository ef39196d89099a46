"""wordclass distill"""

from argparse import ArgumentParser, Namespace
from dataclasses import fields
from typing import Any

from wordclass.cli import flags, training_flags
from wordclass.files.access import as_path
from wordclass.formats import expand
from wordclass.formats.catalogue import RAW
from wordclass.training.distillation.distill_job import DistillationJob
from wordclass.training.settings import STUDENT, VECTOR_WORDS


def add_arguments(parser: ArgumentParser) -> None:
    training_flags.add_training(parser, device="auto")
    group = parser.add_argument_group("teaching")
    flags.add_paths(group, "--text", "untagged text: a file or a folder", required=True)
    flags.add_choice(group, "--text-format", (*RAW, "words"), "the text's layout", default="text")
    group.add_argument(
        "--teacher",
        default="FacebookAI/xlm-roberta-base",
        metavar="NAME",
        help="a Hugging Face encoder's name or folder (default: %(default)s)",
    )
    flags.add_count(
        group, "--teacher-layers", "use only the teacher's first N layers, for speed (default: all)"
    )
    flags.add_count(group, "--teacher-epochs", "the teacher's passes over the corpus", 3)
    flags.add_count(
        group, "--words", "about how many words of the text to label, drawn at random", 2_000_000
    )
    flags.add_count(
        group,
        "--hard-words",
        "about how many more to label, in the sentences that a draft model finds hardest",
        0,
    )
    group.add_argument(
        "--init",
        metavar="MODEL",
        help="a student to teach further. It keeps its shape, and finds the hard sentences",
    )
    flags.add_count(
        group, "--vector-words", "how many words get a vector, at 100 bytes each", VECTOR_WORDS
    )
    flags.add_paths(
        group, "--finish-on", "the tagged corpus of the last epochs, whose conventions then win"
    )
    flags.add_paths(
        group, "--exclude", "a corpus, such as the test part, whose sentences are never labelled"
    )
    group.add_argument(
        "--work",
        metavar="FOLDER",
        help="where each stage saves its result, and resumes from (default: MODEL.work)",
    )
    training_flags.add_settings(parser, STUDENT, "a new student, without --init")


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
