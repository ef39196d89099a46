"""`wordclass distill`: checks all that it was given, and only then starts the stages."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from wordclass.core.spans import LEARNT
from wordclass.errors import InputError
from wordclass.files.access import as_path
from wordclass.formats import read
from wordclass.formats.catalogue import RAW
from wordclass.models.file import Model
from wordclass.tagger import Tagger, model_of
from wordclass.training.card import command_line, descended_from
from wordclass.training.checks import check_seed, require
from wordclass.training.corpus import (
    Tagged,
    choose_columns,
    read_tagged,
    splitter_for,
    training_and_dev,
)
from wordclass.training.distillation.workspace import (
    has_feats_in_label,
    recorded_tokenizer,
    teaches_only_tags,
)
from wordclass.training.labels import LabelSet
from wordclass.training.morphology.paradigms import chosen_dictionary
from wordclass.training.settings import (
    STUDENT,
    VECTOR_WORDS,
    Settings,
    configured,
    for_adapting,
    resolve,
)
from wordclass.training.untagged import lines_in
from wordclass.training.vectors import MOST_WORDS

_MOST_TEXTS_NAMED = 1000  # in the card


@dataclass(frozen=True, kw_only=True)
class DistillationJob:
    files: list[Path]
    dev: list[Path]
    finish_on: list[Path]
    exclude: list[Path]
    format: str | None
    reading: dict[str, Any]  # the other keywords of `read`
    columns: str | None
    dictionary: str | None
    text: list[Path]
    text_format: str
    tokenizer: str | None
    init: str | None
    teacher: str
    teacher_layers: int | None
    teacher_epochs: int
    words: int
    hard_words: int
    vector_words: int
    config: str | None
    settings: dict[str, Any]  # these override those of `config`
    about: str | None
    work: Path
    seed: int
    device: str
    progress: bool

    def __post_init__(self) -> None:
        require("Distilling", "torch", "PyTorch", "distill")
        require("Distilling", "transformers", "Transformers", "distill")
        check_seed(self.seed)
        if self.vector_words > MOST_WORDS:
            raise InputError(f"--vector-words can be at most {MOST_WORDS:,}")

    def run(self) -> Tagger:
        earlier = None if self.init is None else model_of(self.init)
        settle = partial(self._student_settings, earlier)
        settings, changes = configured(self.config, self.settings, settle)
        reading = self.reading | {"splitter": splitter_for(earlier, self.tokenizer)}
        corpus = read_tagged(self.files, self.format, reading)
        dev, closing = (
            read_tagged(part, self.format, reading) if part else None
            for part in (self.dev, self.finish_on)
        )
        columns, later, given, spans = choose_columns(
            self.columns,
            corpus,
            earlier,
            dictionary=self.dictionary is not None,
            feats_in_label=has_feats_in_label(self.work),
        )
        if not columns:
            raise InputError(
                "a teacher teaches tags: give a corpus and columns with upos or xpos. "
                "To add only spans to a model, use train --init"
            )
        training, tuning = training_and_dev(corpus, dev, given)
        held = set() if dev or tuning is training else {tuple(s.words) for s in tuning}
        finish_on = [s for s in closing.sentences if tuple(s.words) not in held] if closing else []
        excluded = list(read(self.exclude, self.format, **self.reading))

        from transformers.utils import logging

        from wordclass.training.adapting import completed, warn_of_new_tags
        from wordclass.training.distillation.heads import Heads
        from wordclass.training.distillation.pipeline import Distillation
        from wordclass.training.fitting import TrainingRun
        from wordclass.training.hardware import pick_device
        from wordclass.training.morphology.stage import MorphologyStage
        from wordclass.training.spans.stage import SpanStage
        from wordclass.training.splitting.fit_splitter import choose_splitter

        taught = [*corpus.sentences, *finish_on]
        if earlier and given != columns:  # the teacher learns the other columns from that model
            taught, training, finish_on = (
                completed(earlier, own, given, wholly=True) for own in (taught, training, finish_on)
            )
        known = earlier.labels if earlier and columns == earlier.label_columns else ()
        labels = LabelSet.collect(taught, columns, known)
        listed, entries = chosen_dictionary(
            self.dictionary, labels.labels, self.reading["encoding"], earlier
        )
        # A run that is resumed splits as it began to, whatever the default was then.
        wanted = self.tokenizer or (None if earlier else recorded_tokenizer(self.work))
        learns = (
            self.text_format in RAW
            and (wanted or (earlier.tokenizer if earlier else LEARNT)) == LEARNT
        )
        untagged = lines_in(self.text, self.reading["encoding"]) if learns else None
        tokenizer, splitter = choose_splitter(wanted, corpus, earlier, untagged)
        card = self._card(corpus, tokenizer, changes)
        if earlier:
            card |= descended_from(earlier)
            warn_of_new_tags(earlier, corpus, given)

        # It would list every layer that is left out, as though that were a fault.
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        student = TrainingRun(
            settings,
            labels,
            training,
            tuning,
            tokenizer,
            self.seed,
            pick_device(self.device),
            self.progress,
            card,
            init=earlier,
            finish_on=finish_on,
            splitter=splitter,
            dictionary=listed,
            dev_is_given=dev is not None,
        )
        others = [name for name in later + spans if name != "lemma"]
        heads = Heads.of([] if teaches_only_tags(self.work) else others, corpus, closing)
        tagger, labelled = Distillation(
            student=student,
            heads=heads,
            teacher_name=self.teacher,
            teacher_layers=self.teacher_layers,
            teacher_epochs=self.teacher_epochs,
            texts=self.text,
            text_format=self.text_format,
            encoding=self.reading["encoding"],
            excluded=excluded,
            words=self.words,
            hard_words=self.hard_words,
            vector_words=self.vector_words,
            work=self.work,
        ).run()
        seed, progress = self.seed, self.progress
        stage = MorphologyStage(
            later, corpus, dev, entries, seed, progress, earlier, closing, taught=labelled
        )
        finder = SpanStage(spans, [corpus, closing], dev, seed, progress, taught=labelled)
        return Tagger(finder.add_to(stage.add_to(model_of(tagger))))

    def _student_settings(self, earlier: Model | None, changes: dict[str, Any]) -> Settings:
        if "preset" in changes:
            raise InputError("a student has no preset: take that line out")
        if earlier and "transitions" in earlier.arrays:
            raise InputError("a student tags word by word, so init cannot be a Viterbi model")
        if earlier and self.vector_words != VECTOR_WORDS:
            raise InputError("init keeps the model's own vectors: leave out --vector-words")
        settings = for_adapting(earlier, STUDENT, changes) if earlier else resolve(STUDENT, changes)
        if settings.loss != "cross-entropy":
            raise InputError(
                "a student learns its teacher's probabilities, so its loss is cross-entropy"
            )
        return settings

    def _card(self, corpus: Tagged, tokenizer: str, changes: dict[str, Any]) -> dict[str, Any]:
        folder = as_path(self.teacher)
        flags = {
            "dev": [path.name for path in self.dev] or None,
            "finish_on": [path.name for path in self.finish_on] or None,
            "dictionary": self.dictionary and as_path(self.dictionary).name,
            "init": self.init and as_path(self.init).name,
            "text": "TEXT",
            "teacher": folder.name if folder.exists() else self.teacher,
            "tokenizer": tokenizer,
            "teacher_layers": self.teacher_layers,
            "teacher_epochs": self.teacher_epochs,
            "words": self.words,
            "hard_words": self.hard_words or None,
            "vector_words": None if self.vector_words == VECTOR_WORDS else self.vector_words,
            "text_format": self.text_format,
            "seed": self.seed,
        }
        card = {
            "data": corpus.names,
            "text": [path.name for path in self.text[:_MOST_TEXTS_NAMED]],
            "command": command_line("distill", corpus.names, flags | changes),
        }
        return card | ({"about": self.about} if self.about else {})
