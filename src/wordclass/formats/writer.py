"""What every format's writer shares: counting, choosing tags, and refusing what cannot be held."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from wordclass import native
from wordclass.core import tagsets
from wordclass.core.batch import Batch
from wordclass.core.columns import COLUMNS, Coded, Tags
from wordclass.core.storage import confidences_of, predictor_of, sentence_from, spacing_of
from wordclass.core.strings import code_points, unwrapped
from wordclass.core.views import Sentence
from wordclass.errors import InputError
from wordclass.formats.catalogue import RECORDS
from wordclass.formats.items import Item, Passage, Record, flattened
from wordclass.formats.notes import UNLABELLED, Notes, notes_of, one_tag_of
from wordclass.formats.options import Writing
from wordclass.formats.streams import Margins, excerpt

NATIVE = native.core

_ANY_WORD = "Write jsonl instead"
_BREAKS = re.compile(r"[\t\n\r]")
_SENTENCE_END = re.compile(r"\s[.!?]\s*$", re.MULTILINE)  # as a word of its own
_BLANKS = re.compile(r"[ \t\n\r]+")


def checked(sentences: Iterable[Sentence], tagset: str | None) -> Iterator[Sentence]:
    """The sentences, once the first has shown that its tags lead to `tagset`."""
    for number, sentence in enumerate(sentences):
        if not number and any(tagsets.tags_in(sentence, None)):
            tagsets.choose(sentence, tagset)
        yield sentence


def one_line(text: str) -> str:
    return _BLANKS.sub(" ", text)


class Writer:
    """Turns sentences into one output's text."""

    errors = "strict"  # what becomes of a lone surrogate

    def __init__(self, format: str, options: Writing) -> None:
        self.format, self.options = format, options
        self.count = 0  # the sentences written so far
        self._tagset: str | None = None
        # One tag a word is shown as `tagset` says, or else from the one tag column that is named.
        named = [name for name in options.columns or () if name in ("upos", "xpos")]
        self.asked = options.tagset or (named[0] if len(named) == 1 else None)
        self._label_tags: dict[object, list[str]] = {}  # by predictor and tag set
        self._documents = 0
        self._margins: list[Margins] = []
        self._document: str | None = None

    def sentence(self, sentence: Sentence) -> str:
        raise NotImplementedError

    def record(self, record: Record) -> Iterable[str]:
        """For the formats in RECORDS: the record again, with its text's tags."""
        raise NotImplementedError

    def opening(self, origin: str | None) -> str:
        """What stands before a file's first sentence, where there are several files."""
        return "\n" if self.count and origin is not None else ""

    def next_id(self) -> int:
        """The number of the next sentence that has no id of its own."""
        return self.count + 1

    def end(self) -> str:
        """What stands after the last sentence."""
        return ""

    def shows(self, name: str) -> bool:
        return not self.options.columns or name in self.options.columns

    def column(self, sentence: Sentence, name: str) -> Tags | None:
        """A column as it is written afresh. Tags that are mapped from others stand for XPOS."""
        if name == "xpos" and self.options.tagset in tagsets.DERIVED:
            return self.tags(sentence)
        return getattr(sentence, COLUMNS[name]) if self.shows(name) else None

    def coded(self, batch: Batch, name: str) -> Coded | None:
        """`column` for a whole batch."""
        if name == "xpos" and self.options.tagset in tagsets.DERIVED:
            return self.coded_tags(batch)
        coded = batch.column(name) if self.shows(name) else None
        return coded and coded.compact()

    def named_columns(self, sentence: Sentence) -> dict[str, Tags]:
        """For the formats that name their columns: those that are shown, and any mapped tags."""
        shown, names = self.tags(sentence), filter(self.shows, COLUMNS)
        columns = {name: tags for name in names if (tags := getattr(sentence, COLUMNS[name]))}
        if self.options.tagset in tagsets.DERIVED:
            columns[self.options.tagset] = shown
        return columns

    def spelt_tags(self, sentence: Sentence) -> list[str]:
        """The one tag a word, as this format spells it."""
        return self.spelt(self.tags(sentence), len(sentence))

    def native_cells(self, batch: Batch) -> list[tuple[str, Coded | None]]:
        """For the formats that C writes too: what follows each word, each after its separator."""
        return []

    def follow(self, other: Writer) -> None:
        """Takes over what the writer of the last file has spelt for the same options."""
        if other.format == self.format:
            self._label_tags = other._label_tags

    def coded_tags(self, batch: Batch) -> Coded | None:
        """`spelt_tags` for a whole batch. The tag follows from the label, so each is spelt once."""
        if not self._tagset:
            return None
        if (key := (batch.predictor, self._tagset)) not in self._label_tags:
            columns = {name: batch.column(name) for name in ("upos", "xpos")}
            tables = {name: list(coded.table) for name, coded in columns.items() if coded}
            if not tables:
                return None
            if not self.asked and self._tagset not in tables:
                tables[self._tagset] = next(iter(tables.values()))
            count = max(map(len, tables.values()))
            self._label_tags[key] = self.spelt_tags(sentence_from(["word"] * count, None, **tables))
        return Coded(self._label_tags[key], batch.labels)

    def _natively(self, batch: Batch, first: int) -> bytes | None:
        """What `sentence` gives from sentence `first` on, from C; None leaves it to Python."""
        if not (NATIVE and batch.predictor and (spans := batch.spans)):
            return None
        if not self._tagset and {"upos", "xpos"} & {*batch.predictor.columns}:
            return None  # no sentence has settled it yet
        cells = self.native_cells(batch)
        words = unwrapped(batch.words.values())
        edges = np.cumsum([len(spans.text), *map(len, words)])
        codes = code_points(spans.text + "".join(words))
        arrays = (
            codes,
            edges[:-1],
            edges[1:],
            spans.bounds,
            spans.starts,
            spans.ends,
            spans.continues_word,
        )
        layout = spans.opens_paragraph, spans.goes_on, first
        return NATIVE.write(self.format, tuple(cells), *arrays, *layout) if cells else None

    def prepared(self, items: Sequence[Item]) -> Sequence[Item]:
        """A worker's share: all that does not hang on the items before."""
        for item in items:
            if isinstance(item, Passage) and self.count:
                item.encoded = self._natively(item.batch, 0)
        return items

    def encoded(self, items: Iterable[Item]) -> Iterator[bytes]:
        """The bytes of the whole output, in pieces that each end with a whole character."""
        for item in items:
            if isinstance(item, Record) and self.format in RECORDS:
                pieces = iter(self.record(item))
                yield self._encode(self._titled(next(pieces), item.margins))
                yield from map(self._encode, pieces)
                self.count += 1
            elif isinstance(item, Passage):
                yield from self._passage(item)
            else:
                yield from self._one_by_one(flattened([item]))
        yield (self.end() + "".join(own.postscript for own in self._margins)).encode()

    def _titled(self, text: str, margins: Margins | None) -> str:
        """The start of a file, under the lines that its reader passed over."""
        if not margins:
            return text
        self._margins += [margins] * (margins.format == self.format)
        if margins.format == self.format and not self.count:
            mark = "\ufeff" * (self.format == "csv")
            title = margins.title.replace("\n", "\r\n") if mark else margins.title
            return mark + title + text.removeprefix(mark)
        if _SENTENCE_END.search(margins.title):
            mend = "Give its words the tag _, or delete it"
            raise self.refusal("the untagged first sentence", margins.title.strip(), mend)
        return text

    def _one_by_one(self, sentences: Iterable[Sentence]) -> Iterator[bytes]:
        for sentence in sentences:
            if len(sentence) or self.format == "jsonl":
                yield self._encode(
                    self._titled(self.sentence(sentence), notes_of(sentence).margins)
                )
                self.count += 1

    def _passage(self, passage: Passage) -> Iterator[bytes]:
        first = int(not self.count)  # Python alone knows the rules for a file's first line
        if first:
            yield from self._one_by_one(islice(passage.sentences(), 1))
        if not (body := passage.encoded or self._natively(passage.batch, first)):
            yield from self._one_by_one(islice(passage.sentences(), first, None))
            return
        assert NATIVE
        yield self.opening(None if first else passage.origin).encode()
        yield NATIVE.numbered(body, self.next_id()) if self.format == "conllu" else body
        self.count += len(passage.batch.bounds) - 1 - first

    def _encode(self, text: str) -> bytes:
        if "\ufeff" in text:  # readers drop one at the start of a file, and one on each line
            text = text.replace("\n\ufeff", "\n\ufeff\ufeff")
            if text[0] == "\ufeff" and (self.count or self.format != "csv"):
                text = "\ufeff" * (1 if self.count else 2) + text
        try:
            return text.encode(errors=self.errors)
        except UnicodeEncodeError as error:
            raise self.refusal("the lone surrogate", text[error.start]) from None

    def document(self, notes: Notes) -> str | None:
        """The name of the document that the next sentence is in, if the input has documents."""
        if notes.document is not None or notes.origin is not None:
            self._documents += 1
            name = notes.document or notes.origin or str(self._documents)
            # A reader sees a new document only where the name changes.
            self._document = f"{name} ({self._documents})" if name == self._document else name
        return self._document

    def refusal(self, what: str, value: str, mend: str = _ANY_WORD) -> InputError:
        return InputError(
            f"sentence {self.count + 1}: {self.format} cannot hold {what} {excerpt(value)}. {mend}"
        )

    def cells(self, values: list[str], what: str, mend: str = _ANY_WORD) -> list[str]:
        """`values`, if each can stand between tabs on one line and be read back the same."""
        joined = "".join(values)
        if all(values) and joined.isprintable() and " " not in joined:
            return values
        for value in values:
            if not value or value != value.strip() or _BREAKS.search(value):
                raise self.refusal(what, value, mend)
        return values

    def words(self, sentence: Sentence) -> list[str]:
        if not "".join(sentence.words).isprintable() and spacing_of(sentence):
            # In raw text a line break is a space, also inside a word that has spaces.
            return list(map(one_line, sentence.words))
        return self.cells(sentence.words, "the word")

    def spelt(self, tags: Tags | None, count: int) -> list[str]:
        cells = [tag or UNLABELLED for tag in tags or [None] * count]
        return self.cells(cells, "the tag", "Take out its tab, line break or outer spaces")

    def tags(self, sentence: Sentence) -> Tags:
        """The one tag a word to show. The first tagged sentence settles the tag set for all."""
        if not self.asked and (own := one_tag_of(sentence)) and (tags := getattr(sentence, own)):
            return list(tags)  # a file of one tag a word keeps its tag set
        if notes_of(sentence).margins and not any(tagsets.tags_in(sentence, self._tagset)):
            self._tagset = self.asked and self._tagset  # the next file may have another
        if not self._tagset and any(tagsets.tags_in(sentence, None)):
            self._tagset = tagsets.choose(sentence, self.asked)
        tags = tagsets.tags_in(sentence, self._tagset)
        is_other_model = not self.asked and not any(tags) and predictor_of(sentence)
        return tagsets.tags_in(sentence, None) if is_other_model else tags

    def roles(self, sentence: Sentence, roles: dict[str, int]) -> dict[str, int]:
        """Those of its file. A named column takes the place of the one tag only if it is that."""
        own = self.options.columns and not self.options.tagset and one_tag_of(sentence)
        own = own if own and any(getattr(sentence, own) or ()) and own not in roles else "tag"
        return {own if role == "tag" else role: place for role, place in roles.items()}

    def confidences(self, sentence: Sentence) -> list[float | None]:
        return [value and round(value, 4) for value in confidences_of(sentence)]

    def text(self, sentence: Sentence) -> str:
        """The sentence on one line, with spaces where its text had any."""
        if spacing := spacing_of(sentence):
            tokens = spacing.tokens(self.words(sentence))
            return "".join(form + " " * (not touches) for form, _, touches in tokens).rstrip(" ")
        for comment in notes_of(sentence).comments:
            if comment.startswith("# text = "):
                return comment.removeprefix("# text = ").strip()
        return " ".join(self.words(sentence))
