"""Many sentences on their way into one output: the parts that templates are made of."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from wordclass.core import tagsets
from wordclass.core.columns import SPAN_COLUMNS, Coded, Tags
from wordclass.core.stretches import Spacings, Stretch, multiwords
from wordclass.formats.cells import encoded, spelling, tag_cell, text_cell, word_cell
from wordclass.formats.options import Writing
from wordclass.formats.templates import Cells, Each, Numbers, Slot, Template, either, when

if TYPE_CHECKING:
    from numpy.typing import NDArray

Step = Callable[..., str]


class Sheet:
    kind: Hashable = None  # as its writer named it

    def __init__(self, stretch: Stretch, options: Writing, tagset: str | None, first: int) -> None:
        """`first` sentences came before it. `tagset` is that of the one tag a word."""
        self.stretch, self._options, self._tagset, self.first = stretch, options, tagset, first
        self.bounds, self.size = stretch.bounds, int(stretch.bounds[-1])
        self._words: dict[tuple[Step, ...], list[Cells]] = {}

    def __len__(self) -> int:
        return len(self.stretch)

    @cached_property
    def spacings(self) -> Spacings:
        return self.stretch.spacings()

    def by_word(self, values: NDArray[Any]) -> NDArray[Any]:
        """[words], from [sentences]."""
        return values.repeat(self.bounds[1:] - self.bounds[:-1])

    def each_word(self, *parts: Slot, between: bytes = b"") -> Each:
        return Each.of(self.bounds, [*parts], between)

    def own(self, name: str) -> Coded:
        """A column that the sentences have, or "tag" or a tag set's name for the one tag."""
        if name in ("tag", *tagsets.DERIVED):
            return self._tags
        if name in SPAN_COLUMNS:
            return self.span_columns.get(name) or self.stretch.filled(None)
        return self.stretch.filled(name)

    @cached_property
    def span_columns(self) -> dict[str, Coded]:
        """Those to write: the ones that are asked for or, by default, the corpus's own."""
        read = self.stretch.column if self._options.columns else self.stretch.stated
        found = {name: read(name) for name in filter(self._options.shows, SPAN_COLUMNS)}
        return {name: own.compact() for name, own in found.items() if own}

    @cached_property
    def span_labels(self) -> dict[str, list[Tags | None]]:
        """The same, sentence by sentence."""
        found: dict[str, list[Tags | None]] = {}
        for name, coded in self.span_columns.items():
            labels = coded.values()
            lists = (labels[first:last] for first, last in pairwise(self.bounds.tolist()))
            found[name] = [own if any(own) else None for own in lists]
        return found

    @cached_property
    def _tags(self) -> Coded:
        if self._tagset == "universal12":
            return self.own("xpos").mapped(tagsets.universal12)
        if self._tagset == "wordnet":
            upos, xpos = self.stretch.values("upos"), self.stretch.values("xpos")
            return Coded.of(list(map(tagsets.wordnet, upos, xpos)))
        return self.own("upos" if self._tagset == "upos" else "xpos")

    def tags(self, name: str, *steps: Step) -> Cells:
        """A column in its fixed place. There, tags that are mapped from others stand for XPOS."""
        if name == "xpos" and self._options.tagset in tagsets.DERIVED:
            name = "tag"
        coded = (
            self.own(name)
            if name == "tag" or self._options.shows(name)
            else self.stretch.filled(None)
        )
        return Cells(*(coded if name == "lemma" else coded.compact()), spelling(tag_cell, *steps))

    def words(self, *steps: Step) -> Template:
        if steps not in self._words:  # C works out the same part only once
            spellings = spelling(text_cell, *steps), spelling(word_cell, *steps)
            self._words[steps] = [Cells(*self.own("word"), own) for own in spellings]
        in_text, apart = self._words[steps]
        if (known := self.spacings.is_known).all() or not known.any():
            return [in_text if known.all() else apart]
        return when(known := self.by_word(known), in_text) + when(~known, apart)

    @cached_property
    def multiwords(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        return multiwords(self.spacings.continues_word)

    def at_multiwords(self, *parts: Slot) -> Template:
        """Parts with an item for each multiword token, at its first word."""
        if not len(firsts := self.multiwords[0]):
            return []
        before = np.arange(len(firsts) + 1).repeat(np.diff(firsts, prepend=-1, append=self.size))
        return [Each.of(before, [*parts])]

    def forms(self, *steps: Step) -> Cells:
        return Cells(*Coded.of(self.spacings.forms), spelling(text_cell, *steps))

    @cached_property
    def in_multiword(self) -> NDArray[np.bool_]:
        inside = self.spacings.continues_word.copy()
        inside[self.multiwords[0]] = True
        return inside

    def text(self, *steps: Step) -> Each:
        """Each sentence on one line, with spaces where its text had any."""
        is_spaced = ~self.spacings.touches_next
        is_spaced[self.bounds[1:][self.bounds[1:] > 0] - 1] = False
        words = self.words(*steps)
        if self.spacings.has_respelt:
            words = when(~self.in_multiword, *words) + self.at_multiwords(self.forms(*steps))
        return self.each_word(*words, either(is_spaced, b" ", b""))

    def confidences(self, missing: bytes) -> Numbers:
        """To four places."""
        scaled = np.rint(self.stretch.confidences().astype(np.float64) * 1e4)
        return Numbers(np.where(np.isnan(scaled), -1, scaled).astype(np.int64), True, missing)


def strings(texts: list[str], counts: list[int] | None = None) -> Cells:
    """Each text as it is, for one item or for so many."""
    return Cells(texts, np.arange(len(texts), dtype=np.uint32).repeat(counts or 1), encoded)


def headings(sheet: Sheet, texts: dict[int, str]) -> Template:
    """What stands before some of its sentences, by their numbers."""
    return at_places(texts, len(sheet))


def at_places(texts: dict[int, str], count: int) -> Template:
    """Texts for some of `count` items."""
    texts = {number: text for number, text in texts.items() if text}
    numbers = np.zeros(count, np.uint32)
    numbers[list(texts)] = np.arange(1, len(texts) + 1)
    return [Cells(["", *texts.values()], numbers, encoded)] if texts else []
