"""Finds the words that nearly always get one label, for which the engine can skip the network."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from wordclass.core.batch import Batch, bounds_of
from wordclass.core.threads import batches
from wordclass.core.views import Sentence
from wordclass.models.file import Model
from wordclass.pipeline.predictor import ModelPredictor
from wordclass.pipeline.stages import BATCH_WORDS
from wordclass.splitting.lexicon import Lexicon
from wordclass.tagging.sure import SURE_PART, part_of
from wordclass.training.labels import LabelSet, values_of
from wordclass.training.privacy import is_public
from wordclass.training.word_types import Forms

_LEAST_USES = 30
# The most exceptions, as a share of a word's uses, and the most doubt that the model has of it on
# average. The first pair that costs the dev part next to nothing wins.
_LIMITS = ((0.005, 0.02), (0.005, 0.01), (0.002, 0.02), (0.002, 0.01), (0.001, 0.005))
_MOST_LOSS = 0.0002  # of the dev part's words, and none without untagged text as evidence
_MOST_WORDS = 8_000_000  # of untagged text
_LOWER_CASE = 8  # one sentence in this many counts in lower case too, where "bush" may be a name


def _tagged(
    model: Model, sentences: Iterable[list[str]], forms: Forms
) -> Iterator[tuple[NDArray[np.int32], NDArray[np.uint16], NDArray[np.float32]]]:
    """Each word's number, label and confidence, a batch at a time."""
    predictor, count = ModelPredictor(model, Lexicon()), 0
    for some in batches(sentences, BATCH_WORDS):
        batch = Batch(bounds_of(map(len, some)), predictor.vocabularies.coded([*chain(*some)]))
        predictor.label(batch)
        labels, confidences = np.frombuffer(batch.labels, np.uint16), batch.confidences
        yield forms.number(some), labels, np.frombuffer(confidences, np.float32)
        if (count := count + len(labels)) > _MOST_WORDS:
            return


def _also_in_lower_case(sentences: Iterable[list[str]]) -> Iterator[list[str]]:
    for number, words in enumerate(sentences):
        yield words
        if not number % _LOWER_CASE:
            yield [word.lower() for word in words]


def with_sure_words(
    model: Model,
    gold: Sequence[Sentence],
    dev: Sequence[Sentence],
    scored: tuple[str, ...],
    untagged: Iterable[list[str]] = (),
) -> Model:
    """The model, with as many sure words as leave it hardly worse in `dev`'s columns `scored`."""
    model = model.with_part(SURE_PART, None)
    if "transitions" in model.arrays or not model.layout.hidden:
        return model  # a path needs every word's scores, and a sum is no slower than a look-up
    forms = Forms()
    texts = _also_in_lower_case(chain((s.words for s in gold), untagged))
    words, labels, confidences = map(
        np.concatenate, zip(*_tagged(model, texts, forms), strict=True)
    )
    dev_words, dev_labels, _ = map(
        np.concatenate, zip(*_tagged(model, (s.words for s in dev), forms), strict=True)
    )
    gold_words, count = forms.number(s.words for s in gold), len(forms.words())

    pairs, seen = np.unique(words.astype(np.int64) << 16 | labels, return_counts=True)
    commonest_last = pairs[seen.argsort(kind="stable")]
    usual = np.zeros(count, np.intp)  # [distinct words]
    usual[commonest_last >> 16] = commonest_last & 0xFFFF

    def mean(numbers: NDArray[np.int32], values: NDArray[np.generic]) -> NDArray[np.float64]:
        totals = np.bincount(numbers, values.astype(np.float64), count)
        return np.asarray(totals / np.bincount(numbers, minlength=count).clip(1))

    rows, right = LabelSet(model.label_columns, model.labels).targets(gold)
    is_usual = labels == usual[words]
    exceptions = np.maximum(
        mean(words, ~is_usual), mean(gold_words, ~right[rows, usual[gold_words]])
    )
    doubts = np.maximum(mean(words, 1 - confidences * is_usual), exceptions)
    candidates = np.bincount(words, minlength=count) >= _LEAST_USES
    candidates &= [word.isprintable() and is_public(word) for word in forms.words()]
    upos = np.array([label[0] for label in model.labels], object)
    given = np.array([tag for s in gold for tag in values_of(s, "upos")], object)
    noun, verb = (
        mean(words, upos[labels] == tag) + mean(gold_words, given == tag) > 0
        for tag in ("NOUN", "VERB")
    )
    candidates &= ~(noun & verb & np.isin(upos[usual], ["NOUN", "VERB"]))

    rows, right = LabelSet(scored, model.labels).targets(dev)
    has_text = len(words) > 2 * len(gold_words)
    least_right = right[rows, dev_labels].sum() - has_text * _MOST_LOSS * len(dev_words)
    for share, doubt in _LIMITS:
        sure = candidates & (exceptions <= share) & (doubts <= doubt)
        skipping = np.where(sure[dev_words], usual[dev_words], dev_labels)
        if sure.any() and right[rows, skipping].sum() >= least_right:
            spellings = [word for word, own in zip(forms.words(), sure, strict=True) if own]
            return model.with_part(SURE_PART, part_of(spellings, usual[sure], doubts[sure]))
    return model
