"""Splits raw text into tokens, words and sentences.

Python's rules would be far too slow on every word, so they run once for each distinct chunk.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from wordclass import native
from wordclass.core.batch import Batch
from wordclass.core.spans import LEARNT, TOKENIZERS
from wordclass.core.vocabulary import Vocabularies
from wordclass.errors import InputError
from wordclass.models.parts import Part
from wordclass.splitting.ends.judge import EndsByRule, SentenceEnds
from wordclass.splitting.learnt.stored import section
from wordclass.splitting.splitter import Breaks, CompiledSplitter, Splitter
from wordclass.splitting.wraps import split_unwrapped

if TYPE_CHECKING:
    from wordclass.models.dictionary import Dictionary
    from wordclass.splitting.rules import Rules
    from wordclass.splitting.splitter import Edges

LAYOUTS = {"text": Breaks(2, 2), "paragraphs": Breaks(1, 1), "lines": Breaks(1, 2, by_lines=True)}


def rules_named(
    name: str,
    keep: Iterable[str],
    abbreviations: Iterable[str],
    part: Part | None,
    dictionary: Dictionary | None = None,
) -> Rules:
    if name == "english":
        from wordclass.splitting.english import English

        return English(keep, abbreviations)
    if name == "generic":
        from wordclass.splitting.generic import Generic

        return Generic(keep, abbreviations)
    if name == LEARNT and part:
        from wordclass.splitting.learnt.orthography import Orthography
        from wordclass.splitting.learnt.tokens import Learnt

        told = Orthography(own, dictionary) if (own := section(part, "orthography")) else None
        return Learnt(keep, abbreviations, section(part, "tokens") or Part({}, {}), told)
    raise InputError(f"there is no tokenizer {name!r}; choose from {', '.join(TOKENIZERS)}")


class Tokenizer:
    """Finds tokens, words and sentences. Safe to share between threads."""

    def __init__(
        self,
        name: str,
        keep: Iterable[str] = (),
        abbreviations: Iterable[str] = (),
        part: Part | None = None,
        multiwords: Mapping[str, Sequence[str]] | None = None,
        vocabularies: Vocabularies | None = None,
        dictionary: Dictionary | None = None,
        knows: Callable[[str], bool] = lambda word: False,
    ) -> None:
        """`part` is what the model has learnt. The strings are a lexicon's."""
        keep, abbreviations, multiwords = tuple(keep), tuple(abbreviations), multiwords or {}
        rules = rules_named(name, (*keep, *multiwords), abbreviations, part, dictionary)
        ends = SentenceEnds(own) if (own := part and section(part, "sentences")) else EndsByRule()
        self._splitter = partial(CompiledSplitter if native.core else Splitter, rules, ends)
        self._vocabularies = vocabularies or Vocabularies()
        self.knows = knows  # whether its language has a word
        self.lookahead = ends.lookahead
        self.longest_kept = rules.longest_kept
        self._words = None
        if multiwords or (part and not part.description.keys().isdisjoint(("joins", "multiwords"))):
            from wordclass.splitting.word_finder import WordFinder

            self._words = WordFinder(part, rules.kept, multiwords, dictionary)

    def split(self, text: str, layout: str = "text", resumes: bool = False) -> Batch:
        """A text that `resumes` another opens a paragraph only if its first line breaks do."""
        return self.split_with_chunks(text, layout, resumes, False)[0]

    def split_with_chunks(
        self, text: str, layout: str, resumes: bool, edges: bool = True
    ) -> tuple[Batch, Edges]:
        if layout not in LAYOUTS:
            raise InputError(f"there is no layout {layout!r}; choose from {', '.join(LAYOUTS)}")
        if layout == "text" and not text.isascii():
            return split_unwrapped(text, partial(self._split, layout, resumes, edges))
        return self._split(layout, resumes, edges, text)

    def _split(self, layout: str, resumes: bool, edges: bool, text: str) -> tuple[Batch, Edges]:
        vocabulary = self._vocabularies.borrow()
        batch, chunks = vocabulary[self._splitter].split(text, LAYOUTS[layout], resumes, edges)
        if self._words and batch.bounds[-1]:
            batch = self._words.within(batch, vocabulary)
        self._vocabularies.give_back(vocabulary)
        return batch, chunks
