"""wordclass tags"""

from argparse import ArgumentParser, Namespace

from wordclass.cli import flags
from wordclass.core.tagsets import GLOSSARIES, TAGSETS
from wordclass.display.terminal import lined_up
from wordclass.errors import InputError
from wordclass.formats.streams import STANDARD, writing


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "tags",
        nargs="*",
        metavar="TAG",
        help="tags to look up, in any case; write -- before -LRB- (default: list them all)",
    )
    flags.add_choice(
        parser, "--tagset", TAGSETS, "look in this tag set alone; xpos stands for penn"
    )


def run(arguments: Namespace) -> None:
    chosen = "penn" if arguments.tagset == "xpos" else arguments.tagset
    rows = [
        (tag, tagset, *entry)
        for tagset, glossary in GLOSSARIES.items()
        for tag, entry in glossary.items()
        if chosen in (None, tagset)
    ]
    found = []
    for wanted in arguments.tags:
        matches = [row for row in rows if row[0].lower() == wanted.lower()]
        if not matches:
            where = chosen or ", ".join(GLOSSARIES)
            raise InputError(f"no tag {wanted!r} in {where}. `wordclass tags` lists them all")
        found += matches
    with writing(STANDARD) as stream:
        stream.write(f"{lined_up(found or rows, range(len(rows[0])))}\n".encode())
