"""The last stage of `train` and `distill`: gives a model its noun phrases and names."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from wordclass.core.bio import NOUN_PHRASE, ranges_in
from wordclass.core.columns import SPAN_COLUMNS
from wordclass.core.storage import labels_of
from wordclass.core.views import Sentence, column_of
from wordclass.models.file import Model
from wordclass.models.parts import Part
from wordclass.tagger import Tagger
from wordclass.training.corpus import Spanned, Tagged
from wordclass.training.overlap import Seen
from wordclass.training.progress import described, say
from wordclass.training.spans.fit_spans import SpannedSentence, learn_spans


def _f1(model: Model, column: str, dev: Sequence[Spanned]) -> float | None:
    right = total = 0
    tagged = Tagger(model).tag_sentences(own.sentence.words for own in dev)
    for gold, sentence in zip(dev, tagged, strict=True):
        found = ranges_in(column_of(sentence, column) or ())
        found = [own for own in found if own[2] == NOUN_PHRASE or not gold.is_from_tree]
        right += len({*found} & {*gold.ranges})
        total += len(found) + len(gold.ranges)
    return 200 * right / total if total else None


def _as_tagged(model: Model, sentences: Sequence[Spanned]) -> list[SpannedSentence]:
    tagged = Tagger(model).tag_sentences(own.sentence.words for own in sentences)
    return [
        SpannedSentence(own.sentence.words, labels_of(ours), own.ranges, own.is_from_tree)
        for own, ours in zip(sentences, tagged, strict=True)
    ]


@dataclass(frozen=True)
class SpanStage:
    columns: tuple[str, ...]
    corpora: Sequence[Tagged | None]  # all of each, since no epoch has to be chosen
    dev: Tagged | None  # only scored
    seed: int
    progress: bool
    card: dict[str, Any] = field(default_factory=dict)  # where the model's own says too little
    taught: Sequence[Sentence] = ()  # model-labelled

    def add_to(self, model: Model) -> Model:
        """A part that the model has is where the new one starts from."""
        for column in self.columns:
            name = SPAN_COLUMNS[column]
            gold = [s for own in self.corpora if own for s in own.spanned.get(column, ())]
            only_trees = all(own.is_from_tree for own in gold)
            labelled = ((s, column_of(s, column)) for s in self.taught)
            taught = [Spanned(s, ranges_in(own), only_trees) for s, own in labelled if own]
            lessons = _as_tagged(model, gold), _as_tagged(model, taught)
            earlier, card = model.part(name), dict(self.card)
            part = learn_spans(name, *lessons, model, earlier, self.seed, self.progress)
            model = Seen.of([own.sentence for own in gold]).recorded_in(model, None)
            dev = self.dev.spanned.get(column, []) if self.dev else []
            fair = set(map(id, Seen.by(model).fair([own.sentence for own in dev])))
            dev = [own for own in dev if id(own.sentence) in fair]
            if (f1 := _f1(model.with_part(name, part), column, dev)) is not None:
                card["dev"] = {column: f1}
                say(self.progress, f"Spans, by F1: dev {described(card['dev'])}")
            if earlier and earlier.description.get("card"):
                card["adapted_from"] = earlier.description["card"]
            model = model.with_part(name, Part(part.description | {"card": card}, part.arrays))
        return model
