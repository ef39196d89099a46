"""Draws the prose out of the mark-up, a section at a time."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from wordclass.errors import InputError
from wordclass.formats.source_map import SourceMap
from wordclass.formats.streams import LONGEST_MARKUP, Input, excerpt
from wordclass.formats.xml.documents import Documents
from wordclass.formats.xml.elements import ASIDE, BLOCK, HIDDEN, INLINE, NAME, SKIPPED, Element
from wordclass.formats.xml.flows import BLANKS, Flow
from wordclass.formats.xml.outline import CLOSE, DRIFT, OPEN, REFERENCE, TEXT, Event, Outline
from wordclass.formats.xml.sections import Drift, Inline, Section
from wordclass.formats.xml.vocabularies import ROOTS, TEI_NAMESPACE, WORDS
from wordclass.splitting.pieces import PIECE_CHARACTERS

# In characters of mark-up. A longer paragraph is cut at any space, and a longer aside is a block.
LONGEST_PARAGRAPH, LONGEST_ASIDE = 1_000_000, 100_000

_SURE_END = re.compile(r" [^\W\dA-ZÀ-ÞА-Я_]{5,}[.?!](?= [A-ZÀ-ÞА-Я])|[。！？](?=\w)")
_LINE_ENDS, _SPACES = ("lb", "br", "pb", "cb"), ("l", "break", "space")


class _Reader:
    def __init__(self, source: Input) -> None:
        self.outline, self.documents = Outline(source), Documents(source.document)
        self.tokens: list[str] = []  # since the last section
        self.start = self.at = 0
        self.flows = [Flow()]
        self.aside_at = 0  # where the outermost open one starts
        self.open: list[Element] = []
        self.skipped = 0  # how many of the open elements are not read
        self.given = 0  # how many of them are the file's own words and sentences
        self.prefixes = [("", 0)]  # each with the depth of the element that has it
        self.resumes = False
        self.drifts = [Drift(0, 0, 0)]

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
            elif kind == DRIFT:
                at = max(self.at - self.start - (value[0] < 0), 0)  # inside what is too long
                _, characters, lines = self.drifts[-1]
                self.drifts.append(Drift(at, characters + value[0], lines + value[1]))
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
        if len(self.flows) > 1 and self.at - self.aside_at > LONGEST_ASIDE and not self.given:
            self._read_asides_in_place()
        self.tokens.append(token)
        start, flow = self.at, self.flows[-1]
        self.at += len(token)
        if text[:1] in BLANKS and (flow.spaced or (self.open and self.open[-1].chosen)):
            shorter = text.lstrip(BLANKS)
            start, text = start + len(text) - len(shorter), shorter
        if text:
            if flow.closed and flow.closed.meaning.is_apart and text[0].isalnum():
                flow.space(start)
            flow.runs.append((text, start, self.at, None))
            flow.in_paragraph, flow.spaced, flow.closed = True, text[-1] in BLANKS, None

    def _read_asides_in_place(self) -> None:
        """As blocks, so that jobs can end inside them."""
        main, *asides = self.flows
        for flow in asides:
            main.end_paragraph(self.aside_at)
            main.runs += flow.runs
            main.in_paragraph, main.spaced = flow.in_paragraph, flow.spaced
        for element in (own for own in self.open if own.role == ASIDE):
            element.role = BLOCK
        del self.flows[1:]

    def _open(self, element: Element) -> str | None:
        """Gives the prefix that TEI's elements have from here on, if that changes."""
        role, flow, at = element.settle(), self.flows[-1], self.at
        if element.bars and role != BLOCK:
            self._bar(element, flow)
        if role in (SKIPPED, HIDDEN):
            self.skipped = 1
            if role == HIDDEN and not self.given:
                flow.end_paragraph(at)
            return None
        self.open.append(element)
        if role == INLINE:
            self._open_inline(element, flow)
        elif role == ASIDE:
            self.aside_at = self.aside_at if self.flows[1:] else at
            self.flows.append(Flow())
        else:
            flow.end_paragraph(at, inside=self.given > 0)
            if self.given:  # where a word or a sentence runs on through it
                flow.runs.append(("", at, at + len(element.tag), element))
            elif len(self.flows) == 1:
                self.documents.open(element, len(flow.runs))
            is_tei = element.name in ROOTS or (len(self.open) == 1 and TEI_NAMESPACE in element.tag)
            if is_tei and len(self.flows) == 1 and not self.given:
                found = NAME.match(element.tag)
                prefix = (found and found[1]) or ""
                return None if prefix == self.prefixes[-1][0] else prefix
        return None

    def _bar(self, element: Element, flow: Flow) -> None:
        """A new element that is cut at this one is cut at the inline ones around it too."""
        if element.role != INLINE or (element.tag[-2] == "/" and element.name not in WORDS):
            flow.runs += [("", self.at, self.at, element), ("", self.at + 1, self.at, element)]
        outer = element.parent
        while outer and outer.role == INLINE and element.bars & ~outer.bars:
            if outer.name in WORDS:
                return
            outer.bars, outer = outer.bars | element.bars, outer.parent

    def _open_inline(self, element: Element, flow: Flow) -> None:
        at, name, meaning, closed = self.at, element.name, element.meaning, flow.closed
        if name in WORDS and self.outline.has_joins:
            if element.attribute("join") in ("left", "both"):
                flow.join()
            elif closed and closed.name in WORDS and "part" not in element.tag:
                flow.space(at)
        elif name in _LINE_ENDS or ("break" in element.tag and element.attribute("break")):
            flow.end_line(element, at)
        elif name in _SPACES or (name == "s" and element.is_sentence):
            flow.space(at)
        elif element.tag[-2] != "/" and not flow.spaced:
            touches = closed and not (closed.meaning.is_seamless or meaning.is_seamless)
            if touches or (meaning.is_apart and re.match(r"[\w.]", flow.last_ink()[0])):
                flow.space(at)
        self.given += name == "s" or name in WORDS
        if element.tag[-2] != "/" or name in WORDS:
            flow.runs.append(("", at, at + len(element.tag), element))

    def _close(self, end: int) -> None:
        element, flow = self.open.pop(), self.flows[-1]
        if element.role == INLINE:
            name = element.name
            self.given -= name == "s" or name in WORDS
            if element.tag[-2] != "/" or name in WORDS:
                flow.runs.append(("", self.at, end, element))
                flow.closed = element
            if name == "l" or (name == "s" and element.is_sentence):
                flow.space(end)
            elif name in WORDS and element.attribute("join") in ("right", "both"):
                flow.join()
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
                own = Inline(element, edges[place], -1, element.at - at, -1, element.bars)
                inlines[element] = own
            else:
                own = inlines.setdefault(element, Inline(element, -1, -1, -1, -1, element.bars))
                own.last, own.end = edges[place], ends[place] - at
        text, markup = "".join(texts), "".join(self.tokens)
        section = Section(
            markup,
            text,
            SourceMap(np.array(edges), np.array(starts) - at, np.array(ends) - at),
            not at,
            list(inlines.values()),
            self.prefixes[-1][0],
            self.resumes,
            self.documents.latest,
            self.documents.starting_in(text, edges),
            self.drifts,
        )
        doubles, (_, characters, lines) = markup.count("\r\n"), self.drifts[-1]
        lines += markup.count("\n") + markup.count("\r") - doubles
        self.drifts = [Drift(0, characters + len(markup) - doubles, lines)]
        self.tokens, self.start, flow.runs = [], self.at, []
        self.resumes = flow.in_paragraph
        return section


def sections_of(source: Input) -> Iterator[Section]:
    reader = _Reader(source)
    for events in reader.outline.in_blocks():
        yield from reader.take(events)
        if reader.at - reader.start > LONGEST_MARKUP:
            tag = excerpt(reader.open[-1].tag) if reader.open else "the root"
            raise InputError(
                f"{source.name}: in {tag}, a word or a sentence passes the limit of "
                f"{LONGEST_MARKUP:,} characters with its mark-up. Divide it"
            )
    yield reader.section()
