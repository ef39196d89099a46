"""wordclass tags"""

from argparse import ArgumentParser, Namespace

from wordclass.cli import flags
from wordclass.core.feats import FEATURES, explained
from wordclass.core.tagsets import GLOSSARIES, TAGSETS
from wordclass.display.terminal import lined_up
from wordclass.errors import InputError
from wordclass.formats.streams import STANDARD, writing


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "tags",
        nargs="*",
        metavar="TAG",
        help="tags, or features such as Voice=Pass or Case, in any case; write -- before -LRB- "
        "(default: list all the tags)",
    )
    flags.add_choice(
        parser, "--tagset", (*TAGSETS, "feats"), "look in this set alone; xpos stands for penn"
    )


def run(arguments: Namespace) -> None:
    chosen = "penn" if arguments.tagset == "xpos" else arguments.tagset
    rows = [
        (tag, tagset, *entry)
        for tagset, glossary in GLOSSARIES.items()
        for tag, entry in glossary.items()
        if chosen in (None, tagset)
    ]

    def features(wanted: str) -> list[tuple[str, str, str, str]]:
        own = explained(wanted) if chosen in (None, "feats") else []
        return [(name, "feats", meaning, example) for name, meaning, example in own]

    found = []
    for wanted in arguments.tags:
        matches = [row for row in rows if row[0].lower() == wanted.lower()] or features(wanted)
        if not matches and ("=" in wanted or chosen == "feats"):
            raise InputError(f"no feature {wanted!r}. `wordclass tags --tagset feats` lists them")
        if not matches:
            where = chosen or ", ".join(GLOSSARIES)
            raise InputError(f"no tag {wanted!r} in {where}. `wordclass tags` lists them all")
        found += matches
    found = found or rows or features("|".join(FEATURES))
    with writing(STANDARD) as stream:
        stream.write(f"{lined_up(found, range(4))}\n".encode())
