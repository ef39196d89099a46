"""Draws the prose out of the mark-up, and remembers where each character of it stood."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate

from wordclass.errors import InputError
from wordclass.formats.streams import LONGEST_MARKUP, Input, excerpt
from wordclass.formats.xml.documents import Documents
from wordclass.formats.xml.elements import (
    ASIDE,
    BLOCK,
    INLINE,
    NAME,
    ROOTS,
    SKIPPED,
    SPACES,
    TEI,
    WORDS,
    Element,
)
from wordclass.formats.xml.outline import CLOSE, OPEN, REFERENCE, TEXT, Event, events_in
from wordclass.splitting.chunks import LINE_BREAKS
from wordclass.splitting.pieces import PIECE_CHARACTERS

LONGEST_PARAGRAPH = 1_000_000  # characters of mark-up; a longer one is cut at any space

_BLANKS = " \t\r\n"
_BREAK = "\0"  # ends a paragraph; no XML has it
_HYPHENS = ("-", "\xad", "¬", "\u2010", "\u2e17")
_SURE_END = re.compile(r" [^\W\dA-ZÀ-ÞА-Я_]{5,}[.?!](?= [A-ZÀ-ÞА-Я])|[。！？](?=\w)")

# Some prose, and the range of the file that it stands for. An inline element's two tags are runs
# too, with no prose.
Run = tuple[str, int, int, Element | None]


@dataclass(slots=True)
class Inline:
    """An element's range in the prose, and in the mark-up. -1 is a tag in another section."""

    element: Element
    first: int
    last: int
    start: int
    end: int


@dataclass(slots=True)
class Section:
    """A job's share of a file, which no sentence leaves. Places count from its own start."""

    markup: str
    text: str  # its prose, a paragraph a line
    edges: list[int]  # [runs + 1]: run i is text[edges[i]:edges[i + 1]]
    starts: tuple[int, ...]  # [runs]: and stands for the mark-up starts[i] - at:ends[i] - at
    ends: tuple[int, ...]  # [runs]
    at: int
    inlines: list[Inline]  # in the order of their start tags in the prose
    prefix: str  # that new elements take
    resumes: bool  # whether it starts inside a paragraph
    document: str  # the one that the prose before it is in; "" is the file
    documents: list[tuple[int, str]]  # each that starts in it, after its place in the prose

    @property
    def opens_file(self) -> bool:
        return not self.at


@dataclass(slots=True)
class _Flow:
    """The prose of the file itself, or of one aside."""

    runs: list[Run] = field(default_factory=list)
    asides: list[Run] = field(default_factory=list)  # in the first flow: its last paragraph's
    in_paragraph: bool = False
    spaced: bool = True  # whether a space would add nothing

    def end_paragraph(self, at: int, inside: bool = False) -> None:
        """`inside` one of the file's own words or sentences, the asides must wait."""
        if self.in_paragraph:
            self.runs.append((_BREAK, at, at, None))
        if self.asides and not inside:
            self.runs += self.asides
            self.asides = []
        self.in_paragraph, self.spaced = False, True

    def space(self, at: int) -> None:
        if not self.spaced:
            self.runs.append((" ", at, at, None))
            self.spaced = True

    def join_word(self) -> None:
        """At `break="no"`, takes back the spaces and the hyphen before it."""
        self.spaced = True
        for place in range(len(self.runs) - 1, max(len(self.runs) - 100, -1), -1):
            text, start, end, element = self.runs[place]
            if element or not text:
                continue
            kept = text.rstrip(_BLANKS)
            shorter = kept[:-1] if kept.endswith(_HYPHENS) else kept
            self.runs[place] = (shorter, start, end - len(text) + len(shorter), None)
            if kept:
                return


class _Reader:
    def __init__(self, file: str | None) -> None:
        self.documents = Documents(file)
        self.tokens: list[str] = []  # since the last section
        self.start = self.at = 0
        self.flows = [_Flow()]
        self.open: list[Element] = []
        self.skipped = 0  # how many of the open elements are not read
        self.given = 0  # how many of them are the file's own words and sentences
        self.prefixes = [("", 0)]  # each with the depth of the element that has it
        self.resumes = False

    def take(self, events: list[Event]) -> Iterator[Section]:
        for kind, token, value in events:
            if self.at - self.start > PIECE_CHARACTERS and len(self.flows) == 1 and not self.given:
                if not self.flows[0].in_paragraph or self._follows_a_sentence():
                    yield self.section()
                elif kind == TEXT and not self.skipped and (cut := self._end_in(token)):
                    self._add(token[:cut], token[:cut])
                    yield self.section()
                    token = token[cut:]
            if kind == TEXT and not self.skipped:
                self._add(token, token)
                continue
            if kind == REFERENCE and not self.skipped:
                self._add(token, value)
                continue
            if kind == OPEN:
                if self.skipped:
                    self.skipped += 1
                elif (prefix := self._open(value)) is not None:
                    if self.at:
                        yield self.section()
                    self.prefixes.append((prefix, len(self.open)))
            elif kind == CLOSE:
                if self.skipped:
                    self.skipped -= 1
                else:
                    self._close(self.at + len(token))
                    if self.prefixes[-1][1] > len(self.open):
                        yield self.section()
                        self.prefixes.pop()
            self.tokens.append(token)
            self.at += len(token)

    def _follows_a_sentence(self) -> bool:
        flow = self.flows[0]
        last = [element for *_, element in flow.runs[-2:] if element]
        return flow.spaced and bool(last) and last[-1].is_sentence and self.tokens[-1][:2] == "</"

    def _end_in(self, text: str) -> int:
        """Where to cut a paragraph that has outgrown a job: at what any splitter calls an end."""
        size = self.at - self.start
        if size > 2 * PIECE_CHARACTERS and (found := _SURE_END.search(text)):
            return found.end()
        found = re.search(r"\s", text) if size > LONGEST_PARAGRAPH else None
        return found.end() if found else 0

    def _add(self, token: str, text: str) -> None:
        self.tokens.append(token)
        start, flow = self.at, self.flows[-1]
        self.at += len(token)
        if text[:1] in _BLANKS and (flow.spaced or (self.open and self.open[-1].chosen)):
            shorter = text.lstrip(_BLANKS)
            start, text = start + len(text) - len(shorter), shorter
        if text:
            flow.runs.append((text, start, self.at, None))
            flow.in_paragraph, flow.spaced = True, text[-1] in _BLANKS

    def _open(self, element: Element) -> str | None:
        """Gives the prefix that TEI's elements have from here on, if that changes."""
        role, flow, at, name = element.settle(), self.flows[-1], self.at, element.name
        if role == SKIPPED:
            self.skipped = 1
            return None
        self.open.append(element)
        if role == INLINE:
            joins = element.attributes().get("break") if "break" in element.tag else None
            if joins == "no":
                flow.join_word()
            elif name in SPACES or joins == "yes" or element.is_sentence:
                flow.space(at)
            self.given += name == "s" or name in WORDS
            if element.tag[-2] != "/" or name in WORDS:
                flow.runs.append(("", at, at + len(element.tag), element))
        elif role == ASIDE:
            self.flows.append(_Flow())
        else:
            flow.end_paragraph(at, inside=self.given > 0)
            if self.given:  # where a word or a sentence runs on through it
                flow.runs.append(("", at, at + len(element.tag), element))
            elif len(self.flows) == 1:
                self.documents.open(element, len(flow.runs))
            is_tei = name in ROOTS or (len(self.open) == 1 and TEI in element.tag)
            if is_tei and len(self.flows) == 1 and not self.given:
                found = NAME.match(element.tag)
                prefix = (found and found[1]) or ""
                return None if prefix == self.prefixes[-1][0] else prefix
        return None

    def _close(self, end: int) -> None:
        element, flow = self.open.pop(), self.flows[-1]
        if element.role == INLINE:
            self.given -= element.name == "s" or element.name in WORDS
            if element.tag[-2] != "/" or element.name in WORDS:
                flow.runs.append(("", self.at, end, element))
            if element.is_sentence:
                flow.space(end)
            return
        flow.end_paragraph(self.at, inside=self.given > 0)
        if element.role != BLOCK:
            self.flows.pop()
            self.flows[0].asides += flow.runs
        elif self.given:
            flow.runs.append(("", self.at, end, element))
        else:
            self.documents.close(element, len(flow.runs))

    def section(self) -> Section:
        flow, at = self.flows[0], self.start
        if flow.asides:
            flow.end_paragraph(self.at)
        texts, starts, ends, elements = zip(*flow.runs, (" ", self.at, self.at, None), strict=True)
        edges = list(accumulate(map(len, texts), initial=0))
        inlines: dict[Element, Inline] = {}
        for place, element in enumerate(elements):
            if element is None:
                continue
            if starts[place] == element.at:
                inlines[element] = Inline(element, edges[place], -1, element.at - at, -1)
            else:
                own = inlines.setdefault(element, Inline(element, -1, -1, -1, -1))
                own.last, own.end = edges[place], ends[place] - at
        text = "".join(texts)
        for character in LINE_BREAKS:
            text = text.replace(character, " ")
        text = text.replace(_BREAK, "\n")
        section = Section(
            "".join(self.tokens),
            text,
            edges,
            starts,
            ends,
            at,
            list(inlines.values()),
            self.prefixes[-1][0],
            self.resumes,
            self.documents.latest,
            self.documents.starting_in(text, edges),
        )
        self.tokens, self.start, flow.runs = [], self.at, []
        self.resumes = flow.in_paragraph
        return section


def sections_of(source: Input) -> Iterator[Section]:
    reader = _Reader(source.document)
    for events in events_in(source):
        yield from reader.take(events)
        if reader.at - reader.start > LONGEST_MARKUP:
            tag = excerpt(reader.open[-1].tag) if reader.open else "the root"
            raise InputError(
                f"{source.name}: in {tag}, a word, a sentence or a note passes the limit of "
                f"{LONGEST_MARKUP:,} characters with its mark-up. Divide it"
            )
    yield reader.section()
