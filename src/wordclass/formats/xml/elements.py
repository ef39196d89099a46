"""An element of a file, and what it means for the prose."""

from __future__ import annotations

import re
from functools import lru_cache
from math import inf
from typing import NamedTuple

from wordclass.formats.spelling import unescaped
from wordclass.formats.xml import content_models, vocabularies
from wordclass.formats.xml.vocabularies import ROOTS, TEI, UNKNOWN, WORDS, Vocabulary, names

LOOKAHEAD = 100_000  # characters after an element, in which its parent may show that it has text

# An aside is read after the paragraph that it is in. A hidden block is not read, but ends one.
BLOCK, INLINE, ASIDE, SKIPPED, HIDDEN = range(5)

# Of the children of a <choice> or an <app>, the first with the lowest rank is read.
_RANKS = {
    **dict.fromkeys(("corr", "reg", "expan", "lem"), 0),
    **dict.fromkeys(("sic", "orig", "abbr", "rdg", "rdgGrp", "unclear", "seg"), 1),
}
_DOCUMENTS = names("TEI TEI.2 text doc")
_CHOICES = names("choice app rdgGrp")

ATTRIBUTE = re.compile(r"""\s+([^\s=]+)\s*=\s*("[^"]*"|'[^']*')""")
NAME = re.compile(r"<([^\s/>:]+:)?([^\s/>]+)")


class Meaning(NamedTuple):
    role: int
    holds_text: bool
    is_apart: bool  # from the word that it touches
    is_seamless: bool  # so that an element beside it may be part of the same word
    bars: int  # the new elements that may not hold it
    is_closed: bool  # to new elements


@lru_cache(4096)
def _meaning(vocabulary: Vocabulary, parent: str, name: str, among_text: bool) -> Meaning:
    own, is_tei = {name, f"{parent}/{name}"}, vocabulary is TEI
    is_closed = is_tei and name in content_models.TEXT_ONLY
    if name in vocabularies.NOT_PROSE or (
        own & vocabulary.unread and (among_text or vocabulary is not UNKNOWN)
    ):
        role = SKIPPED
    elif name in vocabulary.unread_blocks:
        role = HIDDEN
    elif name in vocabulary.paragraphs or name in vocabulary.blocks or name in ROOTS:
        role = BLOCK
    elif among_text or name in vocabularies.ALWAYS_INLINE or name in vocabulary.styles:
        role = ASIDE if own & vocabulary.asides else INLINE
    else:
        role = HIDDEN if is_closed else BLOCK
    return Meaning(
        role,
        role == INLINE or name in vocabulary.paragraphs or name == "seg",
        not own.isdisjoint(vocabulary.apart),
        name in vocabulary.styles or name in vocabularies.WITHIN_WORDS,
        content_models.barred(name) if is_tei or name == "l" else 0,
        is_closed,
    )


class Element:
    """Places count characters from the start of the file."""

    __slots__ = (
        *("at", "bars", "chosen", "has_child", "has_lines", "meaning", "name", "parent", "role"),
        *("tag", "text_at", "vocabulary"),
    )
    meaning: Meaning

    def __init__(self, tag: str, at: int, parent: Element | None) -> None:
        self.tag, self.at, self.parent = tag, at, parent
        found = NAME.match(tag)
        self.name = name = found[2] if found else ""  # without its prefix
        self.text_at: float = inf  # where it first has text of its own
        self.chosen: Element | None = None
        self.role, self.bars, self.has_child, self.has_lines = BLOCK, 0, False, False
        self.vocabulary: Vocabulary = TEI if name in ROOTS else UNKNOWN
        if not parent:
            self.meaning = _meaning(UNKNOWN, "", "", False)
            return
        if name not in ROOTS:
            self.vocabulary = parent.vocabulary
        if name in WORDS or (name == "s" and "part" in tag):
            parent.text_at = min(parent.text_at, at)
        elif name in _RANKS and parent.name in _CHOICES:
            rival = parent.chosen
            parent.chosen = rival if rival and _RANKS[rival.name] <= _RANKS[name] else self

    @property
    def is_sentence(self) -> bool:
        """Whether it is a whole one."""
        return self.name == "s" and "part" not in self.tag

    def attributes(self) -> dict[str, str]:
        """Their values are still escaped."""
        return {name: value[1:-1] for name, value in ATTRIBUTE.findall(self.tag)}

    def attribute(self, name: str) -> str:
        return self.attributes().get(name, "") if name in self.tag else ""

    def document(self) -> str | None:
        """Its id, if it is one of its file's documents; "" if it is one and has none."""
        if self.name not in _DOCUMENTS or not (self.parent and self.parent.parent):
            return None
        held = self.attributes()
        name = " ".join(unescaped(held.get("xml:id") or held.get("id", "")).split())
        return name if self.name in ROOTS or (name and self.vocabulary is not TEI) else None

    def settle(self) -> int:
        """Its role, once LOOKAHEAD characters more have been read."""
        name, parent = self.name, self.parent
        assert parent
        among_text = parent.meaning.holds_text or parent.text_at <= self.at + LOOKAHEAD
        if parent.has_lines and name in TEI.asides:  # between two lines of verse
            among_text = True
        self.meaning = meaning = _meaning(self.vocabulary, parent.name, name, among_text)
        self.role, self.bars = meaning.role, meaning.bars
        parent.has_lines = name == "l" or (parent.has_lines and self.role != BLOCK)
        if not parent.parent and name != "s" and self.role != SKIPPED:
            self.role = BLOCK
        elif (parent.chosen and parent.chosen is not self and name in _RANKS) or (
            name == "xref" and self.attribute("ref-type") in vocabularies.FOOTNOTE_MARKS
        ):
            self.role = SKIPPED
        if parent.name in content_models.ELEMENTS_ONLY and self.vocabulary is TEI:
            # A new element goes around the parent, or inside its one child that is read.
            self.bars = content_models.ALL * (parent.has_child and self.role == INLINE)
            parent.has_child |= self.role == INLINE
        return self.role
