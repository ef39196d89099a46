"""What a sentence carries beside its words and tags, so that writing it loses nothing."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from wordclass.document import Sentence, Tags, sentence_from
from wordclass.spans import Spans

UNLABELLED = "_"


class Spacing(NamedTuple):
    """How a sentence's tokens stood in their text."""

    touches_next: list[bool]
    continues_word: list[bool]
    opens_paragraph: bool

    @classmethod
    def within(cls, spans: Spans, sentence: int) -> Spacing:
        first, last = spans.bounds[sentence : sentence + 2].tolist()
        following = spans.starts[first + 1 : last + 1]
        touches = (spans.ends[first : first + len(following)] == following).tolist()
        if len(touches) < last - first or spans.opens_paragraph[sentence + 1]:
            touches[last - first - 1 :] = [False]
        continues = spans.continues_word[first:last].tolist()
        return cls(touches, continues, bool(spans.opens_paragraph[sentence]))


@dataclass(slots=True, kw_only=True)
class Notes:
    """Formats with more to keep extend this."""

    comments: list[str] = field(default_factory=list)
    document: str | None = None  # the name of the document that it opens; "" for a nameless one
    spacing: Spacing | None = None


def notes_of(sentence: Sentence) -> Notes:
    return sentence._source if isinstance(sentence._source, Notes) else Notes()


def open_document(sentence: Sentence, name: str) -> None:
    """Makes `sentence` the first of a document, unless its file says that it is already."""
    notes = sentence._source = notes_of(sentence)
    if notes.document is None:
        notes.document = name


def spacing_of(sentence: Sentence) -> Spacing | None:
    if sentence._batch and sentence._batch.spans:
        return Spacing.within(sentence._batch.spans, sentence._number)
    return notes_of(sentence).spacing


def labelled(cells: list[str]) -> Tags | None:
    """A column of a file as tags, or None if it has none."""
    tags = [None if cell in ("", UNLABELLED) else cell for cell in cells]
    return tags if any(tags) else None


def sentence_of(
    words: list[str], columns: dict[str, list[str]], notes: Notes | None = None
) -> Sentence:
    """A sentence from a file's cells. In FEATS, "_" is a value, unless there is nothing else."""
    upos, xpos, feats = (labelled(columns.get(name, [])) for name in ("upos", "xpos", "feats"))
    return sentence_from(words, upos, xpos, feats and [tag or "_" for tag in feats], notes)
