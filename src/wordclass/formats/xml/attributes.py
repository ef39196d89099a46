"""A word's columns as TEI's attributes. `pos` has one tag, and `msd` may have UPOS as well."""

from __future__ import annotations

from wordclass.formats.spelling import unescaped
from wordclass.formats.xml.elements import Element

UPOS_IN_MSD = "UPosTag="  # as ParlaMint has it


def msd_of(upos: str | None, feats: str | None) -> str:
    parts = upos and UPOS_IN_MSD + upos, feats != "_" and feats
    return "|".join(own for own in parts if own)


def cells_of(word: Element, one_tag: str) -> dict[str, str]:
    """By column. `one_tag` is the one that `pos` fills."""
    held = {name: " ".join(unescaped(value).split()) for name, value in word.attributes().items()}
    cells = {"lemma": held.get("lemma", ""), "feats": held.get("msd", "")}
    if UPOS_IN_MSD in cells["feats"]:
        items = cells["feats"].split("|")
        cells["feats"] = "|".join(own for own in items if not own.startswith(UPOS_IN_MSD))
        cells["upos"] = held["msd"].partition(UPOS_IN_MSD)[2].partition("|")[0]
    return cells | ({one_tag: held["pos"]} if "pos" in held else {})
