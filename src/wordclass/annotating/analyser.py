"""A model's features, lemmas and spans. Each is checked and set up when it is first read."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING

from wordclass.annotating.pairs import Labelled
from wordclass.core.columns import SPAN_COLUMNS, Coded, tag_spellings
from wordclass.errors import LexiconError
from wordclass.models.file import PART_OF_COLUMN, Model
from wordclass.models.parts import Part

if TYPE_CHECKING:
    from wordclass.annotating.features import Features
    from wordclass.annotating.lemmas import Lemmas, Listed
    from wordclass.annotating.span_finder import SpanFinder


class Analyser:
    def __init__(self, model: Model, engine: str, listed: Listed) -> None:
        # Nothing here refers back to self, so a dropped tagger frees its caches at once.
        self._features = cache(partial(_features, model, engine))
        features = self._features if PART_OF_COLUMN["feats"] in model.parts else None
        self._lemmas = cache(partial(_lemmas, model, _checked(listed, model), features))
        self._finder = cache(partial(_finder, model, engine))

    def column(self, name: str, words: Labelled, feats: Coded | None) -> Coded:
        """`feats` is that column, if it has been worked out: a few lemmas hang on it."""
        if name in SPAN_COLUMNS:
            return self._finder(name).find(words)
        if name == "lemma":
            return self._lemmas().lemmatise(words, feats and feats.numbers)
        return Coded(self._features().table, self._features().analyse(words))

    def lemma_source(self, word: str, label: int, lemma: str) -> str:
        return self._lemmas().source(word, label, lemma)


def _part(model: Model, column: str) -> Part:
    part = model.part(PART_OF_COLUMN[column])
    assert part
    return part


def _features(model: Model, engine: str) -> Features:
    from wordclass.annotating.features import Features

    return Features(_part(model, "feats"), model.labels, engine, model.dictionary)


def _finder(model: Model, engine: str, column: str) -> SpanFinder:
    from wordclass.annotating.span_finder import SpanFinder

    return SpanFinder(_part(model, column), model, engine)


def _lemmas(model: Model, listed: Listed, features: Callable[[], Features] | None) -> Lemmas:
    from wordclass.annotating.lemmas import Lemmas

    return Lemmas(_part(model, "lemma"), model.labels, listed, features, model.dictionary)


def _checked(listed: Listed, model: Model) -> Listed:
    """With its tags spelt as the model spells them."""
    if not listed:
        return listed
    if "lemma" not in model.columns:
        raise LexiconError(
            f"the lexicon gives lemmas, but the model has none. It has: {', '.join(model.columns)}"
        )
    spelling = tag_spellings(model.labels) | {"": ""}
    checked: dict[str, dict[str, str]] = {}
    for word, lemmas in listed.items():
        for tag, lemma in lemmas.items():
            if (meant := spelling.get(tag, spelling.get(tag.upper()))) is None:
                raise LexiconError(
                    f"the lexicon gives {word!r} a lemma for the tag {tag!r}, which the model "
                    f"lacks. Its tags are:{' '.join(sorted(set(spelling.values())))}. "
                    "A word with a full stop in it needs quotes"
                )
            checked.setdefault(word, {})[meant] = lemma
    return checked
