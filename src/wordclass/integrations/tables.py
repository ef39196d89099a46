"""Tagged text as columns, which pandas, Polars and Arrow all take."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from wordclass.batch import COLUMNS
from wordclass.document import Document, Sentence
from wordclass.errors import ArgumentTypeError

_NAMES = ("document", "sentence", "word", *COLUMNS, "confidence", "start", "end")
Tabular = Document | Sentence


def _numbered(items: Iterable[object]) -> Iterator[tuple[int, int, Sentence]]:
    """Each sentence, after its document's number and its own. A run of Sentences is a document."""
    document, loose = -1, 0
    for item in items:
        if isinstance(item, Document):
            document, loose = document + 1, 0
            for number, sentence in enumerate(item.sentences):
                yield document, number, sentence
        elif isinstance(item, Sentence):
            document += not loose
            yield document, loose, item
            loose += 1
        else:
            hint = " Tag it first, with tag() or tag_texts()" if isinstance(item, str) else ""
            raise ArgumentTypeError(
                f"expected Documents or Sentences, not {type(item).__name__}.{hint}"
            )


def _measures(sentence: Sentence, missing: list[None]) -> tuple[list[Any], list[Any], list[Any]]:
    """What each Token's `confidence`, `start` and `end` would say, without making the Tokens."""
    if not (batch := sentence._batch):
        return missing, missing, missing
    own = slice(*batch.bounds[sentence._number : sentence._number + 2])
    confidences = memoryview(batch.confidences).cast("f")[own].tolist() or missing
    if not batch.spans:
        return confidences, missing, missing
    starts, ends = batch.spans.starts[own], batch.spans.ends[own]
    return confidences, (starts - sentence._origin).tolist(), (ends - sentence._origin).tolist()


def table(documents: Tabular | Iterable[Tabular]) -> dict[str, list[Any]]:
    """A row for each token, as a dict of columns for `pandas.DataFrame` or `polars.DataFrame`.

    The columns are document and sentence, which count from 0, then word, upos, xpos, feats,
    confidence, start and end. What a model or a corpus lacks is None.

    Args:
        documents: one or many Documents, or Sentences, which together count as one document.
    """
    is_one = isinstance(documents, Sentence | str | bytes) or not isinstance(documents, Iterable)
    items: Any = [documents] if is_one else documents
    columns: list[list[Any]] = [[] for _ in _NAMES]
    for document, number, sentence in _numbered(items):
        count = len(sentence)
        missing = [None] * count
        tags = sentence.upos or missing, sentence.xpos or missing, sentence.feats or missing
        cells = [document] * count, [number] * count, sentence.words, *tags
        for column, more in zip(columns, (*cells, *_measures(sentence, missing)), strict=True):
            column += more
    return dict(zip(_NAMES, columns, strict=True))
