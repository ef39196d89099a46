"""wordclass convert"""

from argparse import ArgumentParser, Namespace

from wordclass.cli import flags
from wordclass.cli.transfer import Transfer
from wordclass.errors import InputError
from wordclass.formats.catalogue import TAGGED
from wordclass.formats.jobs import splitting
from wordclass.splitting import TOKENIZERS


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_transfer(parser)
    flags.add_choice(
        parser, "--tokenizer", TOKENIZERS, "the rules that split raw text", default="english"
    )


def run(arguments: Namespace) -> None:
    job = Transfer(arguments, tokenizer=arguments.tokenizer)
    for (source, format, _), to in zip(job.inputs, job.formats, strict=True):
        untagged = format not in (*TAGGED, "xml") or arguments.field is not None
        if untagged and (to == "slash" or arguments.tagset):
            read_as = " and ".join(arguments.field or [format])
            raise InputError(
                f"{source.name}: read as {read_as}, it has no tags to write. Use "
                "`wordclass tag` to tag it, --to words to split it, or --from to name its format"
            )
    job.run(splitting(job.reading))
