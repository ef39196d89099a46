"""What every format's writer shares: counting, choosing tags, and refusing what cannot be held."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wordclass import native, tagsets
from wordclass.batch import Batch, Inventory
from wordclass.document import Sentence, Tags, sentence_from, sentences_of
from wordclass.errors import InputError
from wordclass.formats.notes import notes_of, open_document, spacing_of
from wordclass.formats.options import Writing
from wordclass.formats.streams import excerpt

NATIVE = native.extension("_write")

_BREAKS = re.compile(r"[\t\n\r]")
_BLANKS = re.compile(r"[ \t\n\r]+")


class Passage(NamedTuple):
    """Raw text's sentences, still in their batch, so that C can write them all at once."""

    batch: Batch
    document: str | None = None  # the name of the document that it opens

    def sentences(self) -> list[Sentence]:
        sentences = sentences_of(self.batch)
        if sentences and self.document is not None:
            open_document(sentences[0], self.document)
        return sentences


def flattened(items: Iterable[Sentence | Passage]) -> Iterator[Sentence]:
    for item in items:
        yield from item.sentences() if isinstance(item, Passage) else [item]


def checked(sentences: Iterable[Sentence], tagset: str | None) -> Iterator[Sentence]:
    """The sentences, once the first has shown that its tags lead to `tagset`."""
    for number, sentence in enumerate(sentences):
        if not number and any(tagsets.tags_in(sentence, None)):
            tagsets.choose(sentence, tagset)
        yield sentence


def one_line(text: str) -> str:
    return _BLANKS.sub(" ", text)


def every_label(inventory: Inventory) -> Sentence:
    """A sentence with a word for each of a model's labels, to ask a writer how it spells them."""
    columns = (list(tags) if tags else None for tags in inventory.columns)
    upos, xpos, feats = columns
    return sentence_from(["word"] * len(inventory.labels), upos, xpos, feats)


class Writer:
    """Turns sentences into one output's text."""

    format: str
    errors = "strict"  # what becomes of a lone surrogate

    def __init__(self, options: Writing) -> None:
        self.options = options
        self.count = 0  # the sentences written so far
        self._tagset: str | None = None

    def sentence(self, sentence: Sentence) -> str:
        raise NotImplementedError

    def natively(self, passage: Passage) -> bytes | None:
        """What `sentence` gives for each of a tagged passage's, or None to leave it to that."""
        return None

    def start(self) -> str:
        """What stands before the first sentence."""
        return ""

    def end(self) -> str:
        """What stands after the last sentence."""
        return ""

    def encoded(self, items: Iterable[Sentence | Passage]) -> Iterator[bytes]:
        for item in items:
            if isinstance(item, Passage) and NATIVE and (done := self.natively(item)) is not None:
                self.count += len(item.batch.bounds) - 1
                yield done
            else:
                yield b"".join(map(self._encoded, flattened([item])))
        yield self.end().encode()

    def _encoded(self, sentence: Sentence) -> bytes:
        if not len(sentence) and self.format != "jsonl":
            return b""
        text = self.sentence(sentence)
        if not self.count:
            # Readers drop one byte order mark, so a word that starts with one needs another.
            text = (self.start() or "\ufeff" * text.startswith("\ufeff")) + text
        try:
            encoded = text.encode(errors=self.errors)
        except UnicodeEncodeError as error:
            raise self.refusal("the lone surrogate", text[error.start]) from None
        self.count += 1
        return encoded

    def refusal(self, what: str, value: str, mend: str = "Write jsonl instead") -> InputError:
        return InputError(
            f"sentence {self.count + 1}: {self.format} cannot hold {what} {excerpt(value)}. {mend}"
        )

    def cells(self, values: list[str], what: str) -> list[str]:
        """`values`, if each can stand between tabs on one line and be read back the same."""
        if all(values) and not _BLANKS.search(joined := "".join(values)) and joined.isprintable():
            return values
        for value in values:
            if not value or value != value.strip() or _BREAKS.search(value):
                raise self.refusal(what, value)
        return values

    def words(self, sentence: Sentence) -> list[str]:
        if not "".join(sentence.words).isprintable() and spacing_of(sentence):
            # In raw text a line break is a space, also inside a token that a lexicon keeps whole.
            return [_BREAKS.sub(" ", word) for word in sentence.words]
        return self.cells(sentence.words, "the word")

    def spelt(self, tags: Tags | None, count: int) -> list[str]:
        return self.cells([tag or "_" for tag in tags], "the tag") if tags else ["_"] * count

    def tags(self, sentence: Sentence) -> Tags:
        """The one tag a word to show. The first tagged sentence settles the tag set for all."""
        if not self._tagset and any(tagsets.tags_in(sentence, None)):
            self._tagset = tagsets.choose(sentence, self.options.tagset)
        return tagsets.tags_in(sentence, self._tagset)

    def text(self, sentence: Sentence) -> str:
        """The sentence on one line, with spaces where its text had any."""
        if spacing := spacing_of(sentence):
            pairs = zip(self.words(sentence), spacing.touches_next, strict=True)
            return "".join(word if touches else word + " " for word, touches in pairs).rstrip(" ")
        for comment in notes_of(sentence).comments:
            if comment.startswith("# text = "):
                return comment.removeprefix("# text = ").strip()
        return " ".join(self.words(sentence))
