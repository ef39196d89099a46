"""Tagged text as columns, which pandas, Polars and Arrow all take."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from wordclass.core.columns import COLUMNS, columns_named
from wordclass.core.documents import Document
from wordclass.core.storage import fitted
from wordclass.core.stretches import stretches
from wordclass.core.threads import batches
from wordclass.core.views import Sentence
from wordclass.errors import ArgumentTypeError

_WORDS_AT_ONCE = 30_000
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


def _listed(values: np.ndarray[Any, Any], is_missing: np.ndarray[Any, Any]) -> list[Any]:
    listed: list[Any] = (
        np.where(is_missing, np.array(None), values) if is_missing.any() else values
    ).tolist()
    return listed


def table(
    documents: Tabular | Iterable[Tabular], *, columns: str | Iterable[str] | None = None
) -> dict[str, list[Any]]:
    """A row for each token, as a dict of columns for `pandas.DataFrame` or `polars.DataFrame`.

    The columns are document and sentence, which count from 0, then word, upos, xpos, feats,
    lemma, confidence, start and end. What a model or a corpus lacks is None.

    Args:
        documents: one or many Documents, or Sentences, which together count as one document.
        columns: these in place of upos, xpos, feats and lemma. Name "chunk" or "entity" for spans.
    """
    named = ("word", *(COLUMNS if columns is None else columns_named(columns)))
    is_one = isinstance(documents, Sentence | Document | str | bytes) or not isinstance(
        documents, Iterable
    )
    items: Any = [documents] if is_one else documents
    found: dict[str, list[Any]] = {
        name: [] for name in ("document", "sentence", *named, "confidence", "start", "end")
    }
    for rows in batches(_numbered(items), _WORDS_AT_ONCE, lambda row: len(row[2])):
        for document, number, sentence in rows:
            found["document"] += [document] * len(sentence)
            found["sentence"] += [number] * len(sentence)
        for stretch in stretches(fitted(sentence) for _, _, sentence in rows):
            for name in named:
                found[name] += stretch.values(name)
            confidences, (starts, ends) = stretch.confidences(), stretch.offsets()
            found["confidence"] += _listed(confidences, np.isnan(confidences))
            found["start"] += _listed(starts, starts < 0)
            found["end"] += _listed(ends, ends < 0)
    return found
