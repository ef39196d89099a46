"""wordclass tag"""

from argparse import ArgumentParser, Namespace

from wordclass.cli import flags
from wordclass.cli.transfer import Transfer
from wordclass.core.threads import check_threads
from wordclass.models import locate
from wordclass.tagger import pipeline_of


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_model(parser)
    flags.add_transfer(parser)
    flags.add_threads(parser)


def run(arguments: Namespace) -> None:
    job = Transfer(arguments, [locate(arguments.model), *arguments.lexicon])
    check_threads(arguments.threads)
    pipeline = pipeline_of(flags.tagger(arguments)).only(job.writing.columns)
    flags.prompt(arguments, job.inputs[0][1])
    job.run(pipeline, arguments.threads, aligned=job.on_terminal and not arguments.to)
