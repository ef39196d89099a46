"""Splits raw text into tokens and sentences.

Python's rules would be far too slow on every word, so they run once for each distinct chunk. All
that is done for each character or token is done by NumPy and the index, mostly without the GIL.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from wordclass.core.spans import LEARNT, TOKENIZERS, Spans
from wordclass.core.strings import code_points
from wordclass.core.vocabulary import Pool
from wordclass.errors import InputError
from wordclass.models.parts import Part
from wordclass.splitting.chunks import Chunks, find_chunks
from wordclass.splitting.learnt.stored import section
from wordclass.splitting.sentences import sentence_bounds
from wordclass.splitting.shapes import ShapeCache

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from wordclass.splitting.ends.judge import SentenceEnds
    from wordclass.splitting.rules import Rules

# For each layout, how many line breaks end a sentence, and how many a paragraph.
LAYOUTS = {"text": (2, 2), "paragraphs": (1, 1), "lines": (1, 2)}

CACHE_BYTES = 20 << 20  # 100 MB of prose fills it, so that longer texts take no more memory


def rules_named(
    name: str, keep: Iterable[str], abbreviations: Iterable[str], part: Part | None
) -> Rules:
    if name == "english":
        from wordclass.splitting.english import English

        return English(keep, abbreviations)
    if name == "generic":
        from wordclass.splitting.generic import Generic

        return Generic(keep, abbreviations)
    if name == LEARNT and part:
        from wordclass.splitting.learnt.tokens import Learnt

        return Learnt(keep, abbreviations, section(part, "tokens") or Part({}, {}))
    raise InputError(f"there is no tokenizer {name!r}; choose from {', '.join(TOKENIZERS)}")


def _sentence_ends(part: Part | None) -> SentenceEnds | None:
    if not (own := part and section(part, "sentences")):
        return None
    from wordclass.splitting.ends.judge import SentenceEnds

    return SentenceEnds(own)


def _with_stops(spans: Spans, lasts: NDArray[np.int64]) -> Spans:
    """Gives abbreviations their stops back. `lasts` has the last token of each one's chunk."""
    return spans.joined(lasts[spans.ends[lasts] - spans.starts[lasts] == 1])


class Tokenizer:
    """Finds tokens, words and sentences. Safe to share between threads."""

    def __init__(
        self,
        name: str,
        keep: Iterable[str] = (),
        abbreviations: Iterable[str] = (),
        part: Part | None = None,
        multiwords: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        """`part` is what the model has learnt. The other arguments are a lexicon's."""
        keep, abbreviations, multiwords = tuple(keep), tuple(abbreviations), multiwords or {}
        self._arguments = name, keep, abbreviations, part, multiwords
        rules = self._rules = rules_named(name, (*keep, *multiwords), abbreviations, part)
        ends = self._ends = _sentence_ends(part)
        self._caches = Pool(lambda: (ShapeCache(rules.shapes), ends.readings() if ends else None))
        self.lookahead = ends.lookahead if ends else 1  # chunks that settle the gap before them
        self.longest_kept = rules.longest_kept
        self._words = None
        if multiwords or (part and not part.description.keys().isdisjoint(("joins", "multiwords"))):
            from wordclass.splitting.words import Words

            self._words = Words(part, rules.kept, multiwords)

    def __reduce__(self) -> tuple[type[Tokenizer], tuple[object, ...]]:
        return Tokenizer, self._arguments

    def split(self, text: str, layout: str = "text", resumes: bool = False) -> Spans:
        """A text that `resumes` another opens a paragraph only if its first line breaks do."""
        return self.split_with_chunks(text, layout, resumes)[0]

    def split_with_chunks(self, text: str, layout: str, resumes: bool) -> tuple[Spans, Chunks]:
        if layout not in LAYOUTS:
            raise InputError(f"there is no layout {layout!r}; choose from {', '.join(LAYOUTS)}")
        sentence_breaks, paragraph_breaks = LAYOUTS[layout]
        codes = code_points(text)
        phrases = []
        if self._rules.phrases.strings:  # a line may wrap inside one, which then reads as a space
            unwrapped = text.replace("\n", " ") if layout == "text" else text
            phrases, codes = list(self._rules.phrases.find(unwrapped)), codes.copy()
            for start, end in phrases:
                codes[start:end] = code_points(unwrapped[start:end])
        chunks = find_chunks(text, codes, phrases, self._rules.cuts(text))
        if not len(chunks.starts):
            none, flags = chunks.starts, np.zeros(0, np.bool_)
            return Spans(text, codes, none, none, flags, np.zeros(1, np.int64), flags), chunks
        if self._ends and layout != "lines":
            chunks = self._ends.cut_run_ons(text, codes, chunks, self._rules)
        line_breaks = chunks.line_breaks
        opens_first = not resumes or line_breaks[0] >= paragraph_breaks
        line_breaks[0] = line_breaks[-1] = paragraph_breaks
        certain = line_breaks >= sentence_breaks

        cache, readings = self._caches.borrow()
        numbers, new = cache.number(codes, chunks)
        if readings and new:
            readings.add(new)
        rows, abbreviated = cache.rows(numbers), None
        if layout == "lines":
            bounds = certain.nonzero()[0]
        elif self._ends and readings:
            passage = readings.passage(codes, chunks, certain, numbers, cache.edges(rows))
            bounds, abbreviated = self._ends.find(passage)
        else:
            bounds = sentence_bounds(chunks, *cache.edges(rows), certain)
        rows[bounds[1:] - 1] += 1
        starts, ends, continues_word, chunk_bounds = cache.tokens(rows, chunks)
        if cache.size() + (readings.size() if readings else 0) <= CACHE_BYTES:
            self._caches.give_back((cache, readings))

        opens = line_breaks[bounds[:-1]] >= paragraph_breaks
        opens[0] = opens_first
        spans = Spans(text, codes, starts, ends, continues_word, chunk_bounds[bounds], opens)
        if abbreviated is not None and len(abbreviated) and self._rules.keeps_stops:
            spans = _with_stops(spans, chunk_bounds[abbreviated] - 1)
        return self._words.within(spans) if self._words else spans, chunks
