"""wordclass tag"""

from argparse import ArgumentParser, Namespace

from wordclass.cli import flags
from wordclass.cli.transfer import Transfer
from wordclass.core.columns import COLUMNS
from wordclass.core.threads import check_threads
from wordclass.errors import InputError
from wordclass.models import locate
from wordclass.tagger import pipeline_of


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_model(parser)
    flags.add_transfer(parser)
    flags.add_threads(parser)


def run(arguments: Namespace) -> None:
    also_read = [locate(arguments.model), *arguments.lexicon]
    job = Transfer(arguments, also_read)
    check_threads(arguments.threads)
    tagger = flags.tagger(arguments)
    if not arguments.columns and COLUMNS.keys().isdisjoint(tagger.columns):
        if job.in_place:
            raise InputError(
                "the model has only spans. To replace the file's, name them in --columns"
            )
        arguments.columns = ",".join(tagger.columns)
        job = Transfer(arguments, also_read)
    pipeline = pipeline_of(tagger).only(job.writing.columns)
    flags.prompt(arguments, job.inputs[0][1])
    job.run(pipeline, arguments.threads, aligned=job.on_terminal and not arguments.to)
