"""A sentence's lines, as they were read."""

import re
from dataclasses import dataclass

from wordclass.core.columns import REGISTRY
from wordclass.formats.notes import Notes

STANDARD = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
FIELDS = {name: REGISTRY[name].field for name in sorted(REGISTRY, key=lambda n: REGISTRY[n].field)}
NEWDOC = re.compile(r"#\s*newdoc(?:\s+id\s*=\s*(.*)|\s*)")
GLOBAL_COLUMNS = re.compile(r"#\s*global\.columns\s*=(.*)")


@dataclass(slots=True, kw_only=True)
class Block(Notes):
    lines: list[str]  # all that follows the comments
    places: list[int]  # [words]: each word's index in `lines`

    def is_lost(self, count: int, format: str) -> bool:
        cells = (cell for at in self.places for cell in self.lines[at].split("\t")[6:])
        is_edited = format == "conllu" and count != len(self.places)
        return is_edited and any(cell not in ("_", "SpaceAfter=No") for cell in cells)


@dataclass(slots=True, kw_only=True)
class PlusBlock(Block):
    """Its lines have the ten standard fields too, and then the file's others."""

    columns: tuple[str, ...]  # in the file's order


def held(columns: tuple[str, ...]) -> list[str]:
    return [*STANDARD, *(name for name in columns if name not in STANDARD)]
