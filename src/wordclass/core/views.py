"""Sentences and tokens. A tagged one is a view of a `Batch`, filled in on demand."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import repeat
from typing import Any, NamedTuple, overload

from wordclass import core, former, native
from wordclass.core import tagsets
from wordclass.core.arguments import as_tags, as_words, checked_labels
from wordclass.core.batch import Batch, Source
from wordclass.core.bio import NOUN_PHRASE, as_bio, ranges_in
from wordclass.core.columns import ALL_COLUMNS, COLUMNS, SPAN_COLUMNS, Alternative, Coded, Tags
from wordclass.core.phrases import Span, located
from wordclass.core.spans import Spans
from wordclass.core.strings import take
from wordclass.errors import ArgumentTypeError, InputError, PositionError, whole_number
from wordclass.former import public


class Place(NamedTuple):
    """Where a sentence stands in raw text."""

    spans: Spans
    number: int
    origin: int | None  # where its document starts in `spans.text`


class Whence(NamedTuple):
    """What its batch would say, for a sentence that has left the one that it was read in."""

    source: Source | None = None
    document: str | None = None
    file: str | None = None
    place: Place | None = None


def _list_of(name: str, doc: str) -> Any:
    def get(self: Sentence) -> Tags | None:
        lists: dict[str, Tags] | None = self._lists
        if lists is None:
            lists = self._lists = {}
        elif (tags := lists.get(name)) is not None:
            return tags
        if not (batch := self._batch):
            return self._implied(name)
        first, last = batch.bounds[self._number], batch.bounds[self._number + 1]
        if batch.predictor and (table := batch.predictor.by_label.get(name)):  # the short way
            return lists.setdefault(name, take(table, batch.labels, first, last))
        if not (coded := batch.coded.get(name) or batch.column(name)):
            return self._implied(name)
        tags = take(coded[0], coded[1], first, last)
        return lists.setdefault(name, tags) if any(tags) or (batch.predictor and not tags) else None

    return property(get, doc=doc)


@native.twin
class Word:
    __slots__ = ("_index", "_sentence")
    _index: int
    _sentence: Sentence


@native.twin
def tokens_of(
    kind: type[Token], sentence: Sentence, listed: object, first: int, last: int
) -> list[Token]:
    """C also notes where they stand in the batch's `listed` columns."""
    return [kind(sentence, index) for index in range(last - first)]


@native.twin
def reader_of(name: str, read: Callable[[Token], Any]) -> Callable[[Token], Any]:
    """C takes the value from `listed`, if it is there and the sentence has no lists."""
    return read


def _value_of(name: str, doc: str) -> Any:
    def get(self: Token) -> str | None:
        sentence = self._sentence
        if sentence._lists is None:  # it has handed out no list, so nothing can have been edited
            batch: Any = sentence._batch
            values = batch.listed.get(name) or batch.values(name)
            return values[batch.bounds[sentence._number] + self._index]  # type: ignore[no-any-return]
        values = sentence.words if name == "word" else column_of(sentence, name)
        return values[self._index] if values else None

    return property(reader_of(name, get), doc=doc)


def column_of(sentence: Sentence, name: str) -> Tags | None:
    """A tag for each word, or None. It is an error if an edit has left the list behind."""
    tags: Tags | None = getattr(sentence, plural := ALL_COLUMNS[name])
    if tags and len(tags) != (count := len(sentence)):
        raise InputError(
            f"the sentence has {count} words, but its list {plural} has {len(tags)} items. "
            "Edit that list too, clear() it, or tag the sentence again"
        )
    return tags or None


def chosen(index: int | slice, count: int, whole: str) -> int | range:
    try:
        return range(count)[index]
    except IndexError:
        raise PositionError(f"no word {index} in a {whole} of {count} words") from None
    except TypeError:
        raise ArgumentTypeError(f"an index must be a whole number, not {index!r}") from None


@public
class Sentence(Sequence["Token"]):
    """Words, and their tags where known. It is a sequence of `Token`.

    A column that the model or the corpus lacks is None, and so is an unlabelled word's tag.
    Its lists can be edited: tags go by position, and a changed word has no offsets or confidence.
    """

    # A batch's sentences are made by the million, so they set only what differs from these.
    _batch: Batch | None = None
    _number = 0  # in the batch
    _lists: dict[str, Any] | None = None  # by column, and "word": those that a caller could edit
    _given: tuple[str, ...] | None = None  # a view's words, from before any edit
    _whence: Whence | None = None
    _unasked: tuple[str, ...] | None = None  # the spans that are not stated, if no batch can tell

    def __init__(
        self,
        words: Iterable[str],
        upos: Iterable[str | None] | None = None,
        xpos: Iterable[str | None] | None = None,
        feats: Iterable[str | None] | None = None,
        lemmas: Iterable[str | None] | None = None,
        *,
        chunk_labels: Iterable[str | None] | None = None,
        entity_labels: Iterable[str | None] | None = None,
    ) -> None:
        self._lists = {"word": as_words(words)}
        given = upos, xpos, feats, lemmas, chunk_labels, entity_labels
        for (name, plural), tags in zip(ALL_COLUMNS.items(), given, strict=True):
            if tags is not None:
                own = as_tags(tags, plural, len(self))
                self._lists[name] = own if name in COLUMNS else as_bio(checked_labels(own, plural))

    upos = _list_of("upos", "Each word's Universal Dependencies tag, or None.")
    xpos = _list_of("xpos", "Each word's language-specific tag (for English, Penn's), or None.")
    feats = _list_of("feats", 'Each word\'s morphological features ("_" for none), or None.')
    lemmas = _list_of("lemma", "Each word's dictionary form, or None.")
    chunk_labels = _list_of("chunk", 'Each word\'s "B-NP", "I-NP", "O" or the like, or None.')
    entity_labels = _list_of("entity", 'Each word\'s "B-PER", "I-PER", "O" or the like, or None.')

    @property
    def entities(self) -> list[Span] | None:
        """Its names, in order; None if the model or the corpus has no such column."""
        return self._spans("entity", None)

    @property
    def noun_phrases(self) -> list[Span] | None:
        """Its chunks that are labelled NP; None if the model or the corpus has no chunks."""
        return self._spans("chunk", NOUN_PHRASE)

    def _spans(self, name: str, wanted: str | None) -> list[Span] | None:
        batch = self._lists is None and self._batch
        if batch and batch.predictor and name in batch.predictor.columns and not batch._earlier:
            if not (found := batch.listed.get(key := SPAN_COLUMNS[name])):
                found = batch.listed[key] = located(batch, name, wanted)
            edges, places, kinds = found
            own = slice(edges[self._number], edges[self._number + 1])
            return [*map(Span, repeat(self), places[own], kinds[own])]
        labels = column_of(self, name) if self else getattr(self, ALL_COLUMNS[name])
        if labels is None:
            return None
        ranges = ranges_in(labels)
        return [Span(self, range(a, b), kind) for a, b, kind in ranges if wanted in (None, kind)]

    def _implied(self, name: str) -> Tags | None:
        """The spans that its tree defines, once it has left the batch that it was read in."""
        implied = self._whence and getattr(self._whence.source, "implied", None)
        if not (implied and (labels := implied(name)) and len(labels) == len(self)):
            return None
        self._unasked = (name, *(own for own in SPAN_COLUMNS if not self._states(own)))
        self._lists = (self._lists or {}) | {name: labels}
        return labels  # type: ignore[no-any-return]

    def _states(self, name: str) -> bool:
        """Whether it has that column of spans as its file's own, or as one that was asked for."""
        if self._unasked is not None or not (batch := self._batch):
            return name not in (self._unasked or ()) and bool((self._lists or {}).get(name))
        first, last = batch.bounds[self._number : self._number + 2]
        return bool(
            first < last and (own := batch.stated(name)) and take(*own, first, first + 1)[0]
        )

    def _shown(self) -> list[str]:
        """The lists that it is compared and printed by."""
        return [
            plural for name, plural in ALL_COLUMNS.items() if name in COLUMNS or self._states(name)
        ]

    @property
    def words(self) -> list[str]:
        """The words, exactly as they were given or stand in the text."""
        if (lists := self._lists) is None:
            lists = self._lists = {}
        if "word" not in lists:
            assert self._batch
            lists["word"] = self._batch.words_of(self._number)
            self._given = tuple(lists["word"])
        return lists["word"]  # type: ignore[no-any-return]

    def _is_as_given(self) -> bool:
        return self._given is None or self._given == tuple(self.words)

    def _in_text(self) -> Place | None:
        if self._whence or not (batch := self._batch):
            return self._whence and self._whence.place
        return batch.spans and Place(batch.spans, self._number, batch.origin(self._number))

    def _whereabouts(self) -> Whence:
        if self._whence or not self._batch:
            return self._whence or Whence()
        own, number = self._batch.provenance, self._number
        return Whence(own.source(number), own.document(number), own.file, self._in_text())

    @property
    def comments(self) -> list[str]:
        """The comment lines that stood above the sentence in its file."""
        if not (source := (whence := self._whereabouts()).source):
            self._whence = whence._replace(source=(source := core.blank_source()))
        return source.comments

    @property
    def document(self) -> str | None:
        """The name of the document, record or file that it was read from, or None."""
        if self._whence or not self._batch:
            return self._whence and self._whence.document
        return self._batch.provenance.document(self._number)

    def __len__(self) -> int:
        if self._batch and not (self._lists and "word" in self._lists):
            return self._batch.bounds[self._number + 1] - self._batch.bounds[self._number]
        return len(self.words)

    @overload
    def __getitem__(self, index: int) -> Token: ...
    @overload
    def __getitem__(self, index: slice) -> list[Token]: ...
    def __getitem__(self, index: int | slice) -> Token | list[Token]:
        found = chosen(index, len(self), "sentence")
        return Token(self, found) if isinstance(found, int) else [Token(self, i) for i in found]

    def __iter__(self) -> Iterator[Token]:
        if self._lists is None and (batch := self._batch):
            first, last = batch.bounds[self._number], batch.bounds[self._number + 1]
            return iter(tokens_of(Token, self, batch.listed, first, last))
        return map(Token, repeat(self), range(len(self)))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sentence):
            return NotImplemented
        lists = ("words", *self._shown(), *other._shown())
        return all((getattr(self, own) or None) == (getattr(other, own) or None) for own in lists)

    def __repr__(self) -> str:
        shown = [f", {name}={tags!r}" for name in self._shown() if (tags := getattr(self, name))]
        return f"Sentence({self.words!r}{''.join(shown)})"

    def _repr_html_(self) -> str:
        return core.notebook_view([self])

    def __getstate__(self) -> dict[str, Any]:
        """Its own part of the batch, as plain data, without the other sentences or the model."""
        lists = {name: getattr(self, plural) for name, plural in ALL_COLUMNS.items()}
        state: dict[str, Any] = {"lists": lists | {"word": self.words}, "given": self._given}
        state["unasked"] = tuple(name for name in SPAN_COLUMNS if not self._states(name))
        source, state["document"], state["file"], place = self._whereabouts()
        state["source"] = source and former.packed(source)
        if batch := self._batch:
            first, last = batch.bounds[self._number : self._number + 2]
            state |= {"size": last - first, "confidences": batch.confidences[4 * first : 4 * last]}
        if place:
            spans, number, origin = place
            state["spans"] = tuple(spans.excerpt(number))
            start = int(spans.starts[spans.bounds[number]])
            state["origin"] = None if origin is None else origin - start
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = state if "lists" in state else former.sentence_state(state)
        self._lists, self._given, source = state["lists"], state["given"], state["source"]
        self._unasked = state.get("unasked", ())
        place = Place(Spans(*state["spans"]), 0, state["origin"]) if "spans" in state else None
        source = former.unpacked(source) if isinstance(source, bytes) else source
        self._whence = Whence(source, state["document"], state["file"], place)
        if "size" in state:
            self._batch = Batch(array("q", [0, state["size"]]), _NO_WORDS)
            self._batch.confidences = state["confidences"]


_NO_WORDS = Coded.of([])  # a pickled sentence has its own list


@public
class Token(Word):
    """One word of a `Sentence`, with its tags."""

    __slots__ = ()

    def __init__(self, sentence: Sentence, index: int) -> None:
        self._sentence = sentence
        self._index = index

    def __reduce__(self) -> tuple[Any, ...]:
        return Token, (self._sentence, self._index)

    def _is_as_given(self) -> bool:
        if (given := self._sentence._given) is None:
            return True
        words = self._sentence.words
        return len(given) == len(words) and given[self._index] == words[self._index]

    def _offset(self, name: str) -> int | None:
        if not (place := self._sentence._in_text()) or not self._is_as_given():
            return None
        spans, number, origin = place
        if origin is None:
            return None
        word = spans.bounds.item(number) + self._index
        if spans.in_source is not None:
            return spans.in_source.item(int(name == "ends"), word)
        return int(getattr(spans, name).item(word) - origin)

    text = _value_of("word", "The word, exactly as it was given.")
    upos = _value_of("upos", "The Universal Dependencies tag.")
    xpos = _value_of("xpos", "The language-specific tag: Penn Treebank, for English.")
    feats = _value_of("feats", "The morphological features, as CoNLL-U writes them.")
    lemma = _value_of("lemma", 'The dictionary form: "goose" for "geese".')
    chunk = _value_of("chunk", '"B-NP" begins a noun phrase, "I-NP" goes on, and "O" is outside.')
    entity = _value_of("entity", '"B-PER" begins a person\'s name, and so on, as with `chunk`.')

    @property
    def wordnet(self) -> str | None:
        """WordNet's "n", "v", "a" or "r", for lemmatisers; None for other words."""
        return tagsets.wordnet(self.upos, self.xpos)

    @property
    def universal12(self) -> str | None:
        """The tag among the 12 of Petrov et al.; None unless `xpos` is a Penn Treebank tag."""
        return tagsets.universal12(self.xpos)

    @property
    def confidence(self) -> float | None:
        """The probability that its label is right; None if no model tagged it."""
        batch = self._sentence._batch
        if not batch or not batch.confidences or not self._is_as_given():
            return None
        place = batch.bounds[self._sentence._number] + self._index
        return memoryview(batch.confidences).cast("f")[place]

    @property
    def start(self) -> int | None:
        """Where it starts in its text, file or record; None if it did not come from a text."""
        return self._offset("starts")

    @property
    def end(self) -> int | None:
        """Where it ends, so that `doc.text[token.start:token.end] == token.text`.

        A word that is no slice of the text, as "de" in "du", has the offsets of its whole token.
        """
        return self._offset("ends")

    def alternatives(self, k: int = 3) -> list[Alternative]:
        """The `k` most probable labels, best first."""
        batch = self._sentence._batch
        if not batch or not batch.predictor:
            raise InputError("alternatives need the model: tag this sentence (again) first")
        if whole_number(k, "k") < 0:
            raise InputError(f"k must be 0 or more, not {k}")
        return batch.predictor.alternatives(self._sentence.words, self._index, k)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Token):
            return NotImplemented
        return self._sentence is other._sentence and self._index == other._index

    def __hash__(self) -> int:
        return hash((id(self._sentence), self._index))

    def __repr__(self) -> str:
        shown = [f", {name}={tag!r}" for name in COLUMNS if (tag := getattr(self, name))]
        return f"Token({self.text!r}{''.join(shown)})"
