"""What one step of a search goes through: many sentences, their columns and their documents."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from wordclass.core.batch import Batch, Multiword
from wordclass.core.columns import Coded
from wordclass.core.storage import attributes_of, predictor_of, slices_of, source_of
from wordclass.core.stretches import Run, Stretch, multiwords, stretches
from wordclass.core.views import Sentence
from wordclass.formats.items import Item, Record, unpacked
from wordclass.formats.surface import implied_text, surface_tokens
from wordclass.search.comparisons import EITHER

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Places = NDArray[np.int64]


class Part(NamedTuple):
    """Sentences of one document."""

    file: str | None
    document: str | None  # where it is not the whole file
    sentences: int
    opens: bool  # whether it is a new document, even if it has the last one's name
    attributes: Callable[[], Mapping[str, Any]]  # of its document, if it is the first part
    field: str | None = None  # in a record, the one that holds the text


class Excerpt(NamedTuple):
    """Word i stands at `text[starts[i]:ends[i]]`."""

    text: str
    starts: Places  # [words]
    ends: Places  # [words]


class Tokens(NamedTuple):
    """The multiword tokens."""

    firsts: Places  # [tokens]
    lasts: Places  # [tokens]: the word after each
    forms: list[str]
    owners: Places  # [words]: each one's token from 1, or 0


class Passage:
    def __init__(
        self, stretch: Stretch, parts: list[Part] | None = None, given: Sequence[str] = ()
    ) -> None:
        """`given` are the columns that an XML file has itself, beside the model's."""
        self.stretch, self.bounds, self.size = stretch, stretch.bounds, int(stretch.bounds[-1])
        self.parts, self.given = parts or [], given
        self.columns: dict[str, Coded] = {}

    @cached_property
    def edges(self) -> Places:
        """[parts + 1], in sentences."""
        return np.cumsum([0, *(own.sentences for own in self.parts)])

    def column(self, name: str) -> Coded:
        """With a short table, and None for a word that has no value."""
        if name not in self.columns:
            first, *second = EITHER.get(name, [name])
            if name == "pos" and "upos" in self.given and "xpos" not in self.given:
                first, second = "upos", []
            own = self.stretch.filled(first).compact()
            if second and None in own.table and (other := self.stretch.column(second[0])):
                own = own.over(other)
            self.columns[name] = own
        return self.columns[name]

    def possible_features(self) -> tuple[list[str], bool]:
        """The values of its column, and whether they are all that a model can give."""
        predictor = predictor_of(sentence := self.stretch.sentence(0))
        is_all = predictor and "feats" in predictor.columns and sentence._batch
        given = sentence._batch and is_all and sentence._batch.column("feats")
        values = dict.fromkeys([*self.column("feats").table, *(given.table if given else ())])
        return [own for own in values if own], bool(is_all)

    def sentences_of(self, words: Places) -> Places:
        return self.bounds.searchsorted(words, "right") - 1

    @cached_property
    def tokens(self) -> Tokens:
        stretch = self.stretch
        if isinstance(stretch, Run) and (spans := stretch.batch.spans):
            firsts, lasts = multiwords(spans.continues_word[stretch.words])
            starts, ends = spans.starts[stretch.words][firsts], spans.ends[stretch.words][lasts - 1]
            forms = [*map(spans.text.__getitem__, map(slice, starts.tolist(), ends.tolist()))]
        else:
            found = [*_multiwords_in(stretch)]
            firsts, lasts = np.array([own[:2] for own in found], np.int64).reshape(-1, 2).T
            forms = [own.form for own in found]
        steps = np.zeros(self.size + 1, np.int64)
        steps[firsts] = numbers = np.arange(1, len(forms) + 1)
        steps[lasts] -= numbers
        return Tokens(firsts, lasts, forms, steps[:-1].cumsum())

    def written(self, sentences: Places) -> Excerpt:
        """For the words of these sentences at least."""
        stretch = self.stretch
        if isinstance(stretch, Run) and (spans := stretch.batch.spans):
            return Excerpt(spans.text, spans.starts[stretch.words], spans.ends[stretch.words])
        places = np.zeros((2, self.size), np.int64)
        texts, size = [], 0
        for number in dict.fromkeys(sentences.tolist()):
            sentence = stretch.sentence(number)
            text, *own = slices_of(sentence) or implied_text(sentence)
            places[:, self.bounds[number] : self.bounds[number + 1]] = np.add(own, size)
            texts.append(text)
            size += len(text)
        return Excerpt("".join(texts), *places)


def _multiwords_in(stretch: Stretch) -> Iterator[Multiword]:
    """No two overlap, whatever a file says."""
    if isinstance(stretch, Run):
        start = reached = stretch.words.start
        for first, last, form in stretch.batch.provenance.multiwords():
            if reached <= first and last <= stretch.words.stop:
                yield Multiword(first - start, (reached := last) - start, form)
        return
    for sentence, first in zip(stretch.sentences, stretch.bounds.tolist(), strict=False):
        tokens = surface_tokens(sentence)
        for form, count, _ in tokens if sum(own.words for own in tokens) == len(sentence) else ():
            if count > 1:
                yield Multiword(first, first + count, form)
            first += count


def opens_document(sentence: Sentence) -> bool:
    return getattr(source_of(sentence), "document", None) is not None


def _parts_of(stretch: Stretch, file: str | None) -> Iterator[Part]:
    first = 0
    for name, count in stretch.documents():
        sentence = stretch.sentence(first)
        if isinstance(stretch, Run):
            opens = stretch.first + first in stretch.batch.provenance.openings()
        else:
            opens = opens_document(sentence)
        own = None if name == file else name
        yield Part(file or "-", own, count, opens, partial(attributes_of, sentence))
        first += count


def _fields_of(record: Record) -> dict[str, Any]:
    texts = {name for own in record.texts for name in (own.field, own.result_name)}
    return {name: value for name, value in record.fields().items() if name not in texts}


def _pieces_of(records: Iterable[Record], file: str) -> Iterator[tuple[Batch, int, int, Part]]:
    for record in records:
        name, fields, opens = record.origin, partial(_fields_of, record), True
        for text in record.texts:
            for batch, first, last in text.result:
                yield batch, first, last, Part(file, name, last - first, opens, fields, text.field)
                opens = False


def passages_in(items: Iterable[Item], file: str | None) -> Iterator[Passage]:
    """Those of one job."""
    for is_record, own in groupby(items, lambda item: isinstance(item, Record)):
        if not is_record:
            given = [*getattr((alike := [*own])[0], "own_cells", ())]
            for stretch in stretches(unpacked(alike)):
                yield Passage(stretch, [*_parts_of(stretch, file)], given)
            continue
        for batch, pieces in groupby(_pieces_of(own, file or "-"), lambda piece: piece[0]):  # type: ignore[arg-type]
            _, firsts, lasts, parts = zip(*pieces, strict=True)
            yield Passage(Run(batch, firsts[0], lasts[-1]), [*parts])
