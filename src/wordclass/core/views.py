"""Documents, sentences and tokens. A tagged one is a view of a `Batch`, filled in on demand."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol, overload

from wordclass import core
from wordclass.core import tagsets
from wordclass.core.batch import Batch
from wordclass.core.columns import COLUMNS, Alternative, Tags
from wordclass.core.spans import Spans
from wordclass.core.strings import take
from wordclass.errors import ArgumentTypeError, InputError, PositionError, whole_number


class Source(Protocol):
    """What a reader keeps of a sentence so that writing it loses nothing. It must pickle."""

    @property
    def comments(self) -> list[str]: ...


class Place(NamedTuple):
    """Where a sentence stands in raw text."""

    spans: Spans
    number: int
    origin: int  # where its document starts in `spans.text`


def as_words(words: Iterable[str]) -> list[str]:
    """A list of one's own of `words`, or an error that says what was given instead."""
    if isinstance(words, str | bytes):
        raise ArgumentTypeError(
            f"expected a list of words, not a {type(words).__name__}. "
            "For raw text, use tag() or tag_texts()"
        )
    if not isinstance(words, Iterable):
        raise ArgumentTypeError(f"expected a list of words, not {type(words).__name__}")
    listed = list(words)
    for word in listed:
        if not isinstance(word, str):
            raise ArgumentTypeError(f"each word must be a str, not {type(word).__name__}: {word!r}")
    return listed


def _as_tags(tags: Iterable[str | None], name: str, count: int) -> Tags:
    listed = None if isinstance(tags, str) or not isinstance(tags, Iterable) else list(tags)
    if listed is None or not all(tag is None or isinstance(tag, str) for tag in listed):
        raise ArgumentTypeError(f"{name} must be a list with a str or None for each word")
    if len(listed) != count:
        raise InputError(f"{name} has {len(listed)} tags for {count} words")
    return listed


def _column(name: str, doc: str) -> Any:
    slot = f"_{name}"

    def get(self: Sentence) -> Tags | None:
        tags: Tags | None = getattr(self, slot)
        if tags is None and (batch := self._batch) and batch.predictor:
            bounds, own = batch.bounds, self._number
            if table := batch.predictor.by_label.get(name):  # the short way
                tags = take(table, batch.labels, bounds[own], bounds[own + 1])
            elif coded := batch.coded.get(name) or batch.column(name):
                tags = take(coded[0], coded[1], bounds[own], bounds[own + 1])
            setattr(self, slot, tags)
        return tags

    return property(get, doc=doc)


def column_of(sentence: Sentence, name: str) -> Tags | None:
    """A tag for each word, or None. It is an error if an edit has left the list behind."""
    tags: Tags | None = getattr(sentence, COLUMNS[name])
    if tags and len(tags) != (count := len(sentence)):
        raise InputError(
            f"the sentence has {count} words, but its list {COLUMNS[name]} has {len(tags)} items. "
            "Edit that list too, clear() it, or tag the sentence again"
        )
    return tags or None


class Sentence(Sequence["Token"]):
    """Words, and their tags where known. It is a sequence of `Token`.

    A column that the model or the corpus lacks is None, and so is an unlabelled word's tag.
    Its lists can be edited: tags go by position, and a changed word has no offsets or confidence.
    """

    # A batch's sentences are made by the million, so they set only what differs from these.
    _words: list[str] | None = None
    _given: tuple[str, ...] | None = None  # a view's words, from before any edit
    _upos: Tags | None = None
    _xpos: Tags | None = None
    _feats: Tags | None = None
    _lemma: Tags | None = None
    _source: Source | None = None
    _document: str | None = None
    _among_several: str | None = None  # its file or record, where several were read
    _batch: Batch | None = None
    _number = 0  # in the batch
    _origin = 0  # where the document starts in the batch's text
    _place: Place | None = None  # in another batch's text, once it is tagged again

    def __init__(
        self,
        words: Iterable[str],
        upos: Iterable[str | None] | None = None,
        xpos: Iterable[str | None] | None = None,
        feats: Iterable[str | None] | None = None,
        lemmas: Iterable[str | None] | None = None,
    ) -> None:
        self._words = as_words(words)
        for name, tags in zip(COLUMNS, (upos, xpos, feats, lemmas), strict=True):
            if tags is not None:
                setattr(self, f"_{name}", _as_tags(tags, COLUMNS[name], len(self._words)))

    upos = _column("upos", "Each word's Universal Dependencies tag, or None.")
    xpos = _column("xpos", "Each word's language-specific tag (for English, Penn's), or None.")
    feats = _column("feats", 'Each word\'s morphological features ("_" for none), or None.')
    lemmas = _column("lemma", "Each word's dictionary form, or None.")

    @property
    def words(self) -> list[str]:
        """The words, exactly as they were given or stand in the text."""
        if self._words is None:
            assert self._batch
            self._words = self._batch.words_of(self._number)
            self._given = tuple(self._words)
        return self._words

    def _is_as_given(self) -> bool:
        return self._given is None or self._given == tuple(self.words)

    def _in_text(self) -> Place | None:
        spans = self._batch and self._batch.spans
        return Place(spans, self._number, self._origin) if spans else self._place

    @property
    def comments(self) -> list[str]:
        """The comment lines that stood above the sentence in its file."""
        return self._source.comments if self._source else []

    @property
    def document(self) -> str | None:
        """The name of the document, record or file that it was read from, or None."""
        return self._document

    def __len__(self) -> int:
        if self._words is None and self._batch:
            return self._batch.bounds[self._number + 1] - self._batch.bounds[self._number]
        return len(self.words)

    @overload
    def __getitem__(self, index: int) -> Token: ...
    @overload
    def __getitem__(self, index: slice) -> list[Token]: ...
    def __getitem__(self, index: int | slice) -> Token | list[Token]:
        try:
            found = range(len(self))[index]
        except IndexError:
            raise PositionError(f"no word {index} in a sentence of {len(self)} words") from None
        except TypeError:
            raise ArgumentTypeError(f"an index must be a whole number, not {index!r}") from None
        return Token(self, found) if isinstance(found, int) else [Token(self, i) for i in found]

    def __iter__(self) -> Iterator[Token]:
        return (Token(self, index) for index in range(len(self)))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sentence):
            return NotImplemented
        lists = ("words", *COLUMNS.values())
        return all((getattr(self, own) or None) == (getattr(other, own) or None) for own in lists)

    def __repr__(self) -> str:
        shown = [f", {name}={tags!r}" for name in COLUMNS.values() if (tags := getattr(self, name))]
        return f"Sentence({self.words!r}{''.join(shown)})"

    def _repr_html_(self) -> str:
        return core.notebook_view([self])

    def __getstate__(self) -> dict[str, Any]:
        """Its own part of the batch, without the other sentences or the model."""
        state = {f"_{name}": getattr(self, plural) for name, plural in COLUMNS.items()}
        state |= {"_words": self.words, "_given": self._given}
        state["_source"] = self._source
        state |= {"_document": self._document, "_among_several": self._among_several}
        if batch := self._batch:
            first, last = batch.bounds[self._number : self._number + 2]
            own = Batch([0, last - first], confidences=batch.confidences[4 * first : 4 * last])
            state["_batch"] = own
            if place := self._in_text():
                spans, number, origin = place
                own.spans = spans.excerpt(number)
                state["_origin"] = origin - int(spans.starts[spans.bounds[number]])
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        given = tuple(state["_words"]) if "_batch" in state else None  # the first release kept none
        vars(self).update({"_given": given} | state)


class Token:
    """One word of a `Sentence`, with its tags."""

    __slots__ = ("_index", "_sentence")

    def __init__(self, sentence: Sentence, index: int) -> None:
        self._sentence = sentence
        self._index = index

    def _tag(self, name: str) -> str | None:
        tags = column_of(self._sentence, name)
        return tags[self._index] if tags else None

    def _is_as_given(self) -> bool:
        given, words, index = self._sentence._given, self._sentence._words or (), self._index
        return given is None or (len(given) == len(words) and given[index] == words[index])

    def _offset(self, name: str) -> int | None:
        if not (place := self._sentence._in_text()) or not self._is_as_given():
            return None
        spans, number, origin = place
        return int(getattr(spans, name).item(spans.bounds.item(number) + self._index) - origin)

    @property
    def text(self) -> str:
        """The word, exactly as it was given."""
        return self._sentence.words[self._index]

    @property
    def upos(self) -> str | None:
        """The Universal Dependencies tag."""
        return self._tag("upos")

    @property
    def xpos(self) -> str | None:
        """The language-specific tag: Penn Treebank, for English."""
        return self._tag("xpos")

    @property
    def feats(self) -> str | None:
        """The morphological features, as CoNLL-U writes them."""
        return self._tag("feats")

    @property
    def lemma(self) -> str | None:
        """The dictionary form: "goose" for "geese"."""
        return self._tag("lemma")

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
        """Where it starts in `Document.text`; None if it did not come from a text."""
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


class Document:
    """A text and its sentences.

    Attributes:
        text: the text, exactly as it was given.
        sentences: a list of `Sentence`.
        language: the installed language that tagged it, such as "de". It is None for a model
            file, and where no installed language fits the text.
    """

    __slots__ = ("_tokens", "language", "sentences", "text")

    def __init__(self, text: str, sentences: list[Sentence], language: str | None = None) -> None:
        self.text, self.language = text, language
        self.sentences = sentences
        self._tokens: list[Token] | None = None

    def __setstate__(self, state: tuple[None, dict[str, Any]]) -> None:
        for name, value in ({"language": None} | state[1]).items():
            setattr(self, name, value)

    @property
    def tokens(self) -> list[Token]:
        """Every sentence's tokens, in order."""
        if self._tokens is None:
            self._tokens = [token for sentence in self.sentences for token in sentence]
        return self._tokens

    def __repr__(self) -> str:
        text = self.text if len(self.text) <= 60 else self.text[:57] + "..."
        count = len(self.sentences)
        return f"Document({text!r}, {count} sentence{'s' * (count != 1)})"

    def _repr_html_(self) -> str:
        return core.notebook_view(self.sentences)
