"""The stage after the tags, in `train` and `distill`: gives a model its features and lemmas."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain
from typing import Any

from wordclass.annotating.features import Analysis, Choices, as_learnt
from wordclass.annotating.lemmas import learnt_tags
from wordclass.annotating.readings import Tags
from wordclass.core.views import Sentence
from wordclass.models.dictionary import Dictionary
from wordclass.models.file import PART_OF_COLUMN, Model
from wordclass.models.parts import Part
from wordclass.tagger import Tagger
from wordclass.training.corpus import Tagged, mark_featureless
from wordclass.training.correcting import HANDFUL, remembering
from wordclass.training.labels import TAG_COLUMNS, agrees, tags_of, values_of
from wordclass.training.morphology.analyses import AnalysedWord, learn_features
from wordclass.training.morphology.fit_lemmas import learn_lemmas
from wordclass.training.morphology.listings import Listing
from wordclass.training.morphology.sources import Pair, Sources
from wordclass.training.overlap import Seen
from wordclass.training.progress import described, say

Lesson = list[tuple[Sentence, list[Tags]]]  # a corpus, with each word's label


def _labels(model: Model, sentences: Sequence[Sentence]) -> Iterator[list[Tags]]:
    """Each word's own tags. The model supplies what a word lacks, or what it cannot give itself."""
    known, tagger = dict.fromkeys(label[:2] for label in model.labels), Tagger(model)

    @cache
    def completed(given: Tags, guess: Tags) -> Tags:
        return next((tags for tags in (guess, *known) if agrees(given, tags)), guess)

    columns = [name for name in TAG_COLUMNS if name in model.label_columns]
    for sentence in sentences:
        own = [label[:2] for label in tags_of(sentence, columns)]
        if not all(map(known.__contains__, own)):
            guesses = tags_of(tagger.tag_words(sentence.words), columns)
            own = [completed(given, guess[:2]) for given, guess in zip(own, guesses, strict=True)]
        yield own


def _words(
    sentence: Sentence, labels: list[Tags], unsure: dict[Pair, dict[str, str]], sources: Sources
) -> Iterator[AnalysedWord]:
    columns = values_of(sentence, "feats"), values_of(sentence, "lemma")
    for word, tags, feats, lemma in zip(sentence.words, labels, *columns, strict=True):
        choices = unsure.get((sources.spelt(word).lower(), tags)) if lemma else None
        own = choices.get(lemma.lower(), "") if choices and lemma else ""
        yield AnalysedWord(word, tags, Analysis(feats, own) if feats else None)


def _scores(model: Model, dev: Sequence[Sentence], columns: Sequence[str]) -> dict[str, float]:
    tagged, scores = list(Tagger(model).tag_sentences(s.words for s in dev)), {}
    for name in columns:
        golds, guesses = (chain(*(values_of(s, name) for s in own)) for own in (dev, tagged))
        right = [gold == guess for gold, guess in zip(golds, guesses, strict=True) if gold]
        if right:
            scores[name] = 100 * sum(right) / len(right)
    return scores


@dataclass(frozen=True)
class MorphologyStage:
    columns: tuple[str, ...]  # among "feats" and "lemma"
    corpus: Tagged  # all of it, since no epoch has to be chosen
    dev: Tagged | None  # only scored
    dictionary: list[Listing]
    seed: int
    progress: bool
    earlier: Model | None = None
    finish_on: Tagged | None = None  # a corpus that is learnt last, so that its conventions win
    card: dict[str, Any] = field(default_factory=dict)  # where the model's own says too little
    corrects: bool = False  # whether `corpus` is corrections, although it is more than a handful
    taught: Sequence[Sentence] = ()  # model-labelled, in the conventions of the last corpus

    def _inherited(self, column: str) -> Part | None:
        return self.earlier.part(PART_OF_COLUMN[column]) if self.earlier else None

    def add_to(self, model: Model) -> Model:
        if not self.columns:
            return model
        mark_featureless(self.corpus, self.finish_on, self.dev)
        lessons = []
        for corpus in filter(None, (self.corpus, self.finish_on)):
            useful = [s for s in corpus.sentences if s.feats or s.lemmas]
            lessons.append(list(zip(useful, _labels(model, useful), strict=True)))
        parts = {column: self._inherited(column) for column in self.columns}
        corrections: list[tuple[str, Lesson]] = []
        sources = Sources.of(parts.get("lemma"))
        if "lemma" in parts:
            parts["lemma"] = self._lemmas(model, sources, lessons)
            corrections += [("lemma", own) for own in lessons if self._corrects_lemmas(own)]
        unsure = dict(sources.unsure())
        featured = [[(s, own) for s, own in lesson if s.feats] for lesson in lessons]
        featured = list(filter(None, featured)) if "feats" in parts else []
        for lesson in featured:
            earlier = parts["feats"]
            if self._corrects(lesson, earlier):
                corrections.append(("feats", lesson))
                continue
            known = Choices.of(earlier).labels if earlier else []
            more = [s for s in self.taught if s.feats] if lesson is featured[-1] else []
            gold, taught = (
                [list(_words(s, as_learnt(own, known), unsure, sources)) for s, own in part]
                for part in (lesson, zip(more, _labels(model, more), strict=True))
            )
            parts["feats"] = learn_features(
                gold, taught, earlier, model.dictionary, self.seed, self.progress
            )
        model = Seen.of([s for own in lessons for s, _ in own]).recorded_in(model, self.earlier)
        model, public = self._with(model, parts, {}), sources.public()

        def is_public(word: str, known: Dictionary | None = model.dictionary) -> bool:
            return word in public or bool(known and known.entries([word])[0])

        for column, lesson in corrections:
            if lesson:  # a lemma would spell out its word
                may_store = is_public if column == "lemma" else None
                model = remembering(model, [s for s, _ in lesson], column, may_store)
        dev = Seen.by(model).fair(self.dev.sentences) if self.dev else ()
        scores = _scores(model, dev, self.columns) if dev else {}
        if scores:
            say(self.progress, f"With the predicted tags: dev {described(scores)}")
        return self._with(model, parts, scores)

    def _corrects(self, lesson: Lesson, earlier: Part | None) -> bool:
        return bool(earlier) and (self.corrects or sum(len(s) for s, _ in lesson) < HANDFUL)

    def _corrects_lemmas(self, lesson: Lesson) -> bool:
        return self._corrects([own for own in lesson if own[0].lemmas], self._inherited("lemma"))

    def _lemmas(self, model: Model, sources: Sources, lessons: list[Lesson]) -> Part:
        earlier = self._inherited("lemma")
        known = learnt_tags(earlier)[0] if earlier else []
        for lesson in lessons:
            words = (
                (word, tags, lemma)
                for s, labels in lesson
                for word, tags, lemma in zip(
                    s.words, as_learnt(labels, known), s.lemmas or (), strict=False
                )
                if lemma
            )
            sources.add_corpus(words, self._corrects_lemmas(lesson))
        sources.add_dictionary(self.dictionary)
        corrects = all(map(self._corrects_lemmas, lessons))
        unsure = [pair for pair, _ in sources.unsure()]
        labels = as_learnt(model.labels, known)
        return learn_lemmas(sources, labels, unsure, earlier, corrects, model.dictionary)

    def _with(self, model: Model, parts: dict[str, Part | None], scores: dict[str, float]) -> Model:
        """Each part has a card, which holds that of the part that it was adapted from."""
        named = {name: model.part(name) for name in model.parts}
        for column, part in parts.items():
            assert part
            earlier = self._inherited(column)
            card = self.card | ({"dev": {column: scores[column]}} if column in scores else {})
            if earlier and earlier.description.get("card"):
                card["adapted_from"] = earlier.description["card"]
            named[PART_OF_COLUMN[column]] = Part(part.description | {"card": card}, part.arrays)
        return model.with_parts(named)
