"""A sentence's lines, as they were read."""

import re
from dataclasses import dataclass, replace
from typing import Self

from wordclass.core.bio import as_bio, labels_for, respelt
from wordclass.core.columns import COLUMNS, REGISTRY, Tags
from wordclass.formats.cells import CellError, tag_cell
from wordclass.formats.conllu.trees import noun_phrases
from wordclass.formats.notes import Notes

STANDARD = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
FIELDS = {name: REGISTRY[name].field for name in sorted(COLUMNS, key=lambda n: REGISTRY[n].field)}
MISC = STANDARD.index("MISC")
KEYS = {name: column.key for name, column in REGISTRY.items() if column.key}
NEWDOC = re.compile(r"#\s*newdoc(?:\s+id\s*=\s*(.*)|\s*)")
GLOBAL_COLUMNS = re.compile(r"#\s*global\.columns\s*=(.*)")


def _is_key(item: str, name: str) -> bool:
    return item.partition("=")[0].strip().lower() == KEYS[name].lower()


def label_in(misc: str, name: str) -> str:
    """Its label in a column of spans, or ""."""
    labels = (item.partition("=")[2].strip() for item in misc.split("|") if _is_key(item, name))
    return next(filter(respelt, labels), "")


def with_label(misc: str, name: str, label: str | None) -> str:
    """It takes an old one's place, or else stands where the alphabet puts it."""
    if label and "|" in tag_cell(label):
        raise CellError("the label", label)
    items = [item for item in misc.split("|") if item not in ("", "_")]
    later = [at for at, item in enumerate(items) if _is_key(item, name)]
    later += [at for at, item in enumerate(items) if item.lower() > KEYS[name].lower()]
    items = [item for item in items if not _is_key(item, name)]
    if label:
        items.insert(later[0] if later else len(items), f"{KEYS[name]}={label}")
    return "|".join(items) or "_"


@dataclass(slots=True, kw_only=True)
class Block(Notes):
    lines: list[str]  # all that follows the comments
    places: list[int]  # [words]: each word's index in `lines`

    def is_lost(self, count: int, format: str) -> bool:
        cells = (cell for at in self.places for cell in self.lines[at].split("\t")[6:])
        is_edited = format == "conllu" and count != len(self.places)
        return is_edited and any(cell not in ("_", "SpaceAfter=No") for cell in cells)

    def _rows(self) -> list[list[str]]:
        return [self.lines[at].split("\t") for at in self.places]

    def implied(self, name: str) -> Tags | None:
        ranges = noun_phrases(self._rows()) if name == "chunk" else None
        return None if ranges is None else labels_for(ranges, len(self.places))

    def with_spans(self, name: str, labels: Tags) -> Self:
        """Labels that mean the same as its own leave those as they are spelt."""
        rows = self._rows()
        if any(own := [label_in(row[MISC], name) for row in rows]) and as_bio(own) == labels:
            return self
        lines = self.lines[:]
        for at, row, label in zip(self.places, rows, labels, strict=True):
            row[MISC] = with_label(row[MISC], name, label)
            lines[at] = "\t".join(row)
        return replace(self, lines=lines)


@dataclass(slots=True, kw_only=True)
class PlusBlock(Block):
    """Its lines have the ten standard fields too, and then the file's others."""

    columns: tuple[str, ...]  # in the file's order


def held(columns: tuple[str, ...]) -> list[str]:
    return [*STANDARD, *(name for name in columns if name not in STANDARD)]
