"""A model at work: labels for a batch's words at once, and each column when it is first read."""

from __future__ import annotations

from abc import ABC, abstractmethod
from array import array
from copy import copy
from typing import TYPE_CHECKING, Self

import numpy as np

from wordclass import native
from wordclass.annotating.analyser import Analyser
from wordclass.annotating.pairs import Labelled
from wordclass.core.batch import Batch
from wordclass.core.columns import COLUMNS, LABEL_COLUMNS, REGISTRY, Alternative, Coded, ranked
from wordclass.core.strings import unwrapped
from wordclass.core.vocabulary import Vocabularies
from wordclass.models.file import Model
from wordclass.pipeline.corrections import CORRECTIONS_PART, LABEL, Corrections, corrected, replaced
from wordclass.splitting.lexicon import Lexicon
from wordclass.tagging.runner import Runner

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Predictor(ABC):
    vocabularies: Vocabularies
    columns: tuple[str, ...]
    replaces: tuple[str, ...]  # those that take the place of a corpus's own
    by_label: dict[str, tuple[str | None, ...]]  # each label's tag, in the columns that it settles

    def only(self, columns: tuple[str, ...], replacing: bool = True) -> Self:
        """The same, giving no other columns, by default in place of a corpus's own."""
        narrow = copy(self)
        narrow.columns = tuple(name for name in columns if name in self.columns)
        narrow.replaces = narrow.columns if replacing else ()
        narrow.by_label = {name: tags for name, tags in self.by_label.items() if name in columns}
        return narrow

    @abstractmethod
    def label(self, batch: Batch) -> None: ...
    @abstractmethod
    def column(self, name: str, batch: Batch) -> Coded: ...
    @abstractmethod
    def alternatives(self, words: list[str], index: int, k: int) -> list[Alternative]: ...


class Foreign(Predictor):
    """For text that no model fits: what treebanks give a foreign word, with no confidence."""

    def __init__(self) -> None:
        self.vocabularies = Vocabularies()
        self.columns = self.replaces = tuple(COLUMNS)
        self.by_label = {"upos": ("X",), "xpos": ("FW",), "feats": ("Foreign=Yes",)}

    def label(self, batch: Batch) -> None:
        count = batch.bounds[-1]
        batch.labels, batch.confidences, batch.predictor = bytes(2 * count), bytes(4 * count), self

    def column(self, name: str, batch: Batch) -> Coded:
        if name in self.by_label:
            return Coded(self.by_label[name], batch.labels)
        words, numbers = batch.words.compact()
        return Coded([word or "_" for word in unwrapped(words)], numbers)

    def alternatives(self, words: list[str], index: int, k: int) -> list[Alternative]:
        return []


class ModelPredictor(Predictor):
    def __init__(self, model: Model, lexicon: Lexicon) -> None:
        self.model, self.columns, self.vocabularies = model, model.columns, Vocabularies()
        self.runner = Runner(model, native.chosen_engine(), lexicon.tags)
        self._analyser = Analyser(model, self.runner.engine, lexicon.lemmas)
        self._corrections = Corrections(model, lexicon) if CORRECTIONS_PART in model.parts else None
        tags = dict(zip(LABEL_COLUMNS, zip(*model.labels, strict=True), strict=True))
        self.by_label = {name: tags[name] for name in model.label_columns}
        self.replaces = tuple(name for name in model.columns if name in COLUMNS)
        self._gazetteer = None
        if lexicon.entities:
            from wordclass.annotating.gazetteer import Gazetteer

            self._gazetteer = Gazetteer(lexicon.entities)
            self.columns = tuple(name for name in REGISTRY if name in (*model.columns, "entity"))
        self._latest: tuple[list[str], NDArray[np.float32]] | None = None

    def label(self, batch: Batch) -> None:
        vocabulary = self.vocabularies.borrow(batch.words.table)
        ids = vocabulary.ids_of(batch.words)
        batch.labels, batch.confidences = self.runner.tag(vocabulary, ids, batch.bounds)
        self.vocabularies.give_back(vocabulary)
        if self._corrections and (
            found := self._corrections.find(LABEL, batch.words, batch.bounds)
        ):
            batch.labels = replaced(batch.labels, np.uint16, found)
            batch.confidences = replaced(batch.confidences, np.float32, dict.fromkeys(found, 1))
        if not self.model.label_columns:
            batch.confidences = b""
        batch.predictor = self

    def column(self, name: str, batch: Batch) -> Coded:
        if name in self.by_label:
            return Coded(self.by_label[name], batch.labels)
        if name == "entity" and self._gazetteer:
            predicted = self._annotated(name, batch) if name in self.model.columns else None
            return self._gazetteer.over(predicted, batch)
        return self._annotated(name, batch)

    def _annotated(self, name: str, batch: Batch) -> Coded:
        is_apart = self._corrections or "feats" in self.by_label or "feats" not in self.columns
        vocabulary = self.vocabularies.borrow(batch.words.table)
        words = Labelled(vocabulary, vocabulary.ids_of(batch.words), batch.labels, batch.bounds)
        column = self._analyser.column(name, words, None if is_apart else batch.coded.get("feats"))
        self.vocabularies.give_back(vocabulary)
        if not self._corrections or name not in COLUMNS:
            return column
        found = self._corrections.find(name, batch.words, batch.bounds, batch.labels)
        return corrected(column, found) if found else column

    def lemma_source(self, word: str, label: int, lemma: str) -> str:
        return self._analyser.lemma_source(word, label, lemma)

    def corrected_labels(self, words: list[str]) -> dict[int, int]:
        """Those of one sentence, by the word's place."""
        if not self._corrections:
            return {}
        return self._corrections.find(LABEL, Coded.of(words), array("q", [0, len(words)]))

    def probabilities(self, words: list[str]) -> NDArray[np.float32]:
        """One sentence's [words, labels]."""
        probabilities = self.runner.probabilities(words)
        for place, label in self.corrected_labels(words).items():
            probabilities[place] = np.arange(len(self.model.labels)) == label
        return probabilities

    def alternatives(self, words: list[str], index: int, k: int) -> list[Alternative]:
        latest = self._latest  # kept, because a sentence's tokens ask in turn
        if not latest or latest[0] != words:
            latest = self._latest = words[:], self.probabilities(words)
        return ranked(self.model.labels, latest[1][index].tolist(), k)
