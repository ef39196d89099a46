"""The words and sentences that a file marks already. They overrule the splitter's."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wordclass.core.batch import Batch
from wordclass.core.columns import Coded
from wordclass.core.spans import Spans
from wordclass.formats.spelling import unescaped
from wordclass.formats.xml.sections import Inline, Section
from wordclass.formats.xml.vocabularies import WORDS
from wordclass.splitting.chunks import NOT_INK

if TYPE_CHECKING:
    from numpy.typing import NDArray

_LETTERS = re.compile(
    r"[^\W\d_\u0e00-\u109f\u1780-\u17ff\u2e80-\U0003ffff]{2}"
)  # of spaced scripts


@dataclass(slots=True)
class _Unit:
    """A range of the prose, which one element marks, or several that are its parts."""

    first: int
    last: int
    parts: list[Inline]
    words: list[Inline] = field(default_factory=list)  # the empty ones of a multiword token


class _Word(NamedTuple):
    first: int
    last: int
    continues: bool
    spelling: str | None
    elements: list[Inline]


@dataclass(slots=True)
class Given:
    words: dict[int, list[Inline]]  # by place, the elements that hold each word's attributes
    sentences: NDArray[np.bool_]  # [sentences]


def units_of(spans: Spans) -> NDArray[np.int64]:
    """[units + 1]: the first word of each range of the text that can be an element.

    A word is one, unless its token has words that are no slices. Then the token is.
    """
    opens = np.ones(len(spans.starts) + 1, np.bool_)
    if spans.respelt is not None:
        tokens = np.cumsum(~spans.continues_word)
        opens[:-1] = ~(spans.continues_word & np.isin(tokens, tokens[spans.respelt]))
    return opens.nonzero()[0]


def _goes_on(unit: _Unit, inline: Inline, gap: str) -> bool:
    if "part" not in inline.element.tag or gap.strip(
        " " if inline.element.name in WORDS else " \n"
    ):
        return False
    before, own = (one.element.attributes().get("part") for one in (unit.parts[-1], inline))
    return before in ("I", "M") and own in ("M", "F")


def _marked(section: Section) -> tuple[list[_Unit], list[_Unit]]:
    """The innermost words, and the outermost sentences."""
    words: list[_Unit] = []
    sentences: list[_Unit] = []
    for inline in section.inlines:
        element = inline.element
        if element.name not in WORDS and element.name != "s":
            continue
        units = words if element.name in WORDS else sentences
        own = section.text[inline.first : inline.last]
        last = inline.first + len(own.rstrip(NOT_INK))
        first = inline.last - len(own.lstrip(NOT_INK))
        if last <= first:
            is_inner = units is words and words and element.parent is words[-1].parts[-1].element
            if is_inner and element.attributes().get("norm", "").strip():
                words[-1].words.append(inline)
        elif units and first < units[-1].last:
            if units is words and not element.attribute("force"):
                words[-1] = _Unit(first, last, [inline])
        elif units and _goes_on(units[-1], inline, section.text[units[-1].last : first]):
            units[-1].last = last
            units[-1].parts.append(inline)
        else:
            units.append(_Unit(first, last, [inline]))
    return words, sentences


def _without_inner_marks(words: list[_Unit], spans: Spans) -> Iterator[_Unit]:
    """A <pc force> inside a word that the file does not mark is left to the splitter."""
    for at, own in enumerate(words):
        if own.parts[0].element.attribute("force"):
            word = spans.starts.searchsorted(own.first, "right") - 1
            is_inside = spans.starts[word] < own.first and own.last < spans.ends[word]
            near = words[max(at - 1, 0) : at + 2]
            if (
                is_inside
                and sum(
                    spans.starts[word] < one.last and one.first < spans.ends[word] for one in near
                )
                == 1
            ):
                continue
        yield own


def _share_a_token(before: _Unit, unit: _Unit, text: str) -> bool:
    """Whether two words touch inside one <w>, or letter to letter, as "dir" and "lo" do."""
    if before.last != unit.first:
        return False
    outer, other = (own.parts[0].element.parent for own in (before, unit))
    is_nested = outer is other and outer is not None and outer.name == "w"
    return is_nested or bool(_LETTERS.fullmatch(text, unit.first - 1, unit.first + 1))


def _merged(spans: Spans, split: list[str], given: list[_Unit]) -> list[_Word]:
    """The file's words, and what is left of the splitter's."""
    taken = bytearray(len(spans.text))
    words: list[_Word] = []
    continuing = set(spans.starts[spans.continues_word].tolist())
    continuing -= set(spans.starts[~spans.continues_word].tolist())
    continuing |= {b.first for a, b in pairwise(given) if _share_a_token(a, b, spans.text)}
    for unit in given:
        taken[unit.first : unit.last] = b"\1" * (unit.last - unit.first)
        for number, inline in enumerate(unit.words):
            spelling = " ".join(unescaped(inline.element.attributes()["norm"]).split()) or "_"
            words.append(_Word(unit.first, unit.last, bool(number), spelling, [inline]))
        if not unit.words:
            words.append(_Word(unit.first, unit.last, unit.first in continuing, None, unit.parts))
    starts, ends, continues = (a.tolist() for a in (spans.starts, spans.ends, spans.continues_word))
    for word, beyond in pairwise(units_of(spans).tolist()):
        first, last = starts[word], ends[beyond - 1]
        if taken.find(0, first, last) < 0:
            continue
        if taken.find(1, first, last) < 0:
            for place, spelling in enumerate(split[word:beyond], word):
                is_slice = beyond - word == 1 and spelling == spans.text[first:last]
                words.append(
                    _Word(first, last, continues[place], None if is_slice else spelling, [])
                )
            continue
        for free in re.finditer(b"\0+", taken[first:last]):
            own = spans.text[first + free.start() : first + free.end()]
            if ink := own.strip(NOT_INK):
                start = first + free.start() + own.index(ink)
                words.append(_Word(start, start + len(ink), False, None, []))
    return sorted(words, key=lambda word: word.first)


def overruled(batch: Batch, section: Section) -> tuple[Batch, Given | None]:
    spans = batch.spans
    assert spans
    given_words, given_sentences = _marked(section)
    if not len(spans.starts) or not (given_words or given_sentences):
        return batch, None
    words = _merged(spans, batch.words.values(), [*_without_inner_marks(given_words, spans)])
    starts, ends = np.array([word[:2] for word in words], np.int64).T.copy()
    openings = starts.searchsorted(spans.starts[spans.bounds[:-1]])  # [the splitter's sentences]
    opens, in_paragraphs, is_given = np.zeros((3, len(words) + 1), np.bool_)
    opens[openings] = in_paragraphs[openings[spans.opens_paragraph]] = True
    for unit in given_sentences:
        first, beyond = ends.searchsorted(unit.first, "right"), starts.searchsorted(unit.last)
        opens[first:beyond], is_given[first:beyond] = False, True
        opens[[first, beyond]] = True
    opens[[0, -1]] = True
    bounds = opens.nonzero()[0]
    continues = np.array([word.continues for word in words]) & ~opens[:-1]
    continues[1:] &= ends[:-1] >= starts[1:]
    respelt = np.array([word.spelling is not None for word in words])
    own = Spans(spans.text, starts, ends, continues, bounds, in_paragraphs[bounds[:-1]], respelt)
    spelt = Coded.of([word.spelling or spans.text[word.first : word.last] for word in words])
    elements = {place: word.elements for place, word in enumerate(words) if word.elements}
    return Batch.of_text(spelt, own), Given(elements, is_given[bounds[:-1]])
