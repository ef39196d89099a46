"""What an element means for the prose. Names are TEI's, XHTML's, DocBook's and JATS's.

Any other element is inline where it stands among text, and otherwise a block.
"""

from __future__ import annotations

import re
from math import inf

from wordclass.formats.spelling import unescaped

LOOKAHEAD = 100_000  # characters after an element, in which its parent may show that it has text
TEI = "http://www.tei-c.org/ns/1.0"

BLOCK, INLINE, ASIDE, SKIPPED = range(4)  # an aside is read after the paragraph that it is in


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


WORDS = _names("w pc")
ROOTS = _names("TEI TEI.2 teiCorpus teiCorpus.2")
NOT_PROSE = _names("teiHeader facsimile standOff binaryObject egXML script style math svg")
SPACES = _names("lb br break space")
_NOT_READ = _names("del fw formula figDesc gap index incident kinesic vocal rt rp")
_ASIDES = _names("note noteGrp footnote fn figure stage witDetail")
_PARAGRAPHS = _names("p para ab l s seg li td th dt dd h1 h2 h3 h4 h5 h6")
_BLOCKS = (_PARAGRAPHS - {"s", "seg"}) | ROOTS | _names(
    "addrLine blockquote body byline caption castItem cell closer dateline div head item lg list "
    "listitem ol opener pre row salute sec section signed sp speaker table tr trailer ul"
)  # fmt: skip
_INLINE = WORDS | _names("s hi emph em strong span italic bold emphasis lb pb cb br")
# Of the children of a <choice> or an <app>, the first with the lowest rank is read.
_RANKS = {
    **dict.fromkeys(("corr", "reg", "expan", "lem"), 0),
    **dict.fromkeys(("sic", "orig", "abbr", "rdg", "rdgGrp", "unclear", "seg"), 1),
}
_DOCUMENTS = _names("TEI TEI.2 text doc")
_CHOICES = _names("choice app rdgGrp")

ATTRIBUTE = re.compile(r"""\s+([^\s=]+)\s*=\s*("[^"]*"|'[^']*')""")
NAME = re.compile(r"<([^\s/>:]+:)?([^\s/>]+)")


class Element:
    """Places count characters from the start of the file."""

    __slots__ = ("at", "chosen", "holds_text", "in_tei", "name", "parent", "role", "tag", "text_at")

    def __init__(self, tag: str, at: int, parent: Element | None) -> None:
        self.tag, self.at, self.parent = tag, at, parent
        found = NAME.match(tag)
        self.name = name = found[2] if found else ""  # without its prefix
        self.text_at: float = inf  # where it first has text of its own
        self.chosen: Element | None = None
        self.role, self.holds_text, self.in_tei = BLOCK, False, False
        if not parent:
            return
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

    def document(self) -> str | None:
        """Its id, if it is one of its file's documents; "" if it is one and has none."""
        if self.name not in _DOCUMENTS or not (self.parent and self.parent.parent):
            return None
        held = self.attributes()
        name = " ".join(unescaped(held.get("xml:id") or held.get("id", "")).split())
        return name if self.name in ROOTS or (name and not self.in_tei) else None

    def settle(self) -> int:
        """Its role, once LOOKAHEAD characters more have been read."""
        name, parent = self.name, self.parent
        assert parent
        self.in_tei = parent.in_tei or name in ROOTS
        among_text = parent.holds_text or parent.text_at <= self.at + LOOKAHEAD
        if name in NOT_PROSE or (name == "head" and parent.name == "html"):
            self.role = SKIPPED
        elif name in _BLOCKS or not (parent.parent or name == "s"):
            self.role = BLOCK
        elif (name in _NOT_READ and (among_text or self.in_tei)) or (
            parent.chosen and parent.chosen is not self and name in _RANKS
        ):
            self.role = SKIPPED
        elif among_text or name in _INLINE:
            self.role = ASIDE if name in _ASIDES else INLINE
        is_heading = name == "head" and self.in_tei
        self.holds_text = self.role == INLINE or name in _PARAGRAPHS or is_heading
        return self.role
