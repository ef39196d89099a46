"""The prose of a file, or of one aside, as it is gathered."""

from __future__ import annotations

from dataclasses import dataclass, field

from wordclass.formats.xml.elements import Element
from wordclass.formats.xml.vocabularies import WORDS

BLANKS = " \t\r\n"
HYPHENS = ("-", "\xad", "¬", "\u2010", "\u2e17")
# No XML has these. One ends a paragraph, and the other a printed line, perhaps inside a word.
BREAK, LINE_END = "\0", "\1"
_LOOK_BACK = 100  # runs

# Some prose, and the range of the file that it stands for. An element's tags are runs too, with
# no prose.
Run = tuple[str, int, int, Element | None]


@dataclass(slots=True)
class Flow:
    runs: list[Run] = field(default_factory=list)
    asides: list[Run] = field(default_factory=list)  # in the first flow: its last paragraph's
    in_paragraph: bool = False
    spaced: bool = True  # whether a space would add nothing
    closed: Element | None = None  # the inline element that has just ended

    def end_paragraph(self, at: int, inside: bool = False) -> None:
        """`inside` one of the file's own words or sentences, the asides must wait."""
        if self.in_paragraph:
            self.runs.append((BREAK, at, at, None))
        if self.asides and not inside:
            self.runs += self.asides
            self.asides = []
        self.in_paragraph, self.spaced, self.closed = False, True, None

    def space(self, at: int) -> None:
        if not self.spaced:
            self.runs.append((" ", at, at, None))
            self.spaced = True

    def last_ink(self) -> tuple[str, Element | None]:
        """The last character but for blanks, and the word element that ends with it."""
        word = None
        for text, start, _, element in self.runs[: -_LOOK_BACK - 1 : -1]:
            if element and element.name in WORDS and start != element.at:
                word = element
            elif kept := text.rstrip(BLANKS + LINE_END):
                return kept[-1], word
        return "", None

    def join(self, drops_hyphen: bool = False) -> None:
        """Takes back the last spaces, and lets none follow."""
        self.spaced = True
        for place in range(len(self.runs) - 1, max(len(self.runs) - _LOOK_BACK, -1), -1):
            text, start, end, element = self.runs[place]
            if element or not text:
                continue
            kept = text.rstrip(BLANKS + LINE_END)
            shorter = kept[:-1] if drops_hyphen and kept.endswith(HYPHENS) else kept
            self.runs[place] = (shorter, start, end - len(text) + len(shorter), None)
            if kept:
                return

    def end_line(self, element: Element, at: int) -> None:
        """At <lb/>, <pb/> or the like."""
        told, is_line = element.attribute("break"), element.name in ("lb", "br")
        last, word = self.last_ink()
        force = word.attribute("force") if word else ""
        is_kept = force in ("strong", "inter") or "keep-hyphen" in element.attribute("rend")
        if told == "no" or (told != "yes" and last in HYPHENS and (force or is_kept)):
            self.join(drops_hyphen=not is_kept)
        elif told == "yes":
            self.space(at)
        elif self.in_paragraph and last in HYPHENS and not word:
            self.runs.append((LINE_END, at, at, None))
            self.spaced = True
        elif is_line and not self.spaced:
            self.runs.append(("\n", at, at, None))
            self.spaced = True
