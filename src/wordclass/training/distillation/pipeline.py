"""Distillation's stages, in order. Each is skipped if the work folder has its result."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import torch

from wordclass.core.storage import sentence_from
from wordclass.core.views import Sentence
from wordclass.errors import InputError
from wordclass.models.dictionary import Dictionary
from wordclass.splitting import Tokenizer
from wordclass.tagger import Tagger, load
from wordclass.training.distillation import sampling, workspace
from wordclass.training.distillation.acceleration import accelerate
from wordclass.training.distillation.embedding import word_vectors
from wordclass.training.distillation.fine_tuning import fine_tune
from wordclass.training.distillation.heads import Heads
from wordclass.training.distillation.labelling import label, label_all
from wordclass.training.distillation.teacher import Teacher, batches_by_length
from wordclass.training.examples import Taught
from wordclass.training.fitting import TrainingRun
from wordclass.training.overlap import key_of
from wordclass.training.progress import described, progress_bar, say
from wordclass.training.settings import STUDENT, VECTOR_WORDS, Settings
from wordclass.training.untagged import word_lists
from wordclass.training.validation import Dev
from wordclass.training.vectors import load_vectors, write_vectors
from wordclass.training.word_types import Forms

_DRAFT = replace(
    Settings(**STUDENT), second_stage=(), dropout=0.2, min_count=1, epochs=8, case_noise=0.05
)
_MOST_FOR_HEADS = 4_000_000  # words; the small networks gain no more, and each takes memory
_RANGE_SENTENCES = 150  # those that show the range of the teacher's activations


@dataclass
class Distillation:
    student: TrainingRun  # with no vectors and no taught sentences yet
    heads: Heads
    teacher_name: str
    teacher_layers: int | None
    teacher_epochs: int
    texts: list[Path]
    text_format: str
    encoding: str | None
    excluded: list[Sentence]  # never labelled, like the gold and dev sentences
    words: int  # to label, drawn at random
    hard_words: int  # to label besides, where a draft, or the earlier model, is unsure
    vector_words: int
    work: Path

    def run(self) -> tuple[Tagger, list[Sentence]]:
        """The student, and the sentences that the teacher gave its other columns."""
        self.open()
        self.prepare_text()
        scores = self.teacher_scores()
        say(self.student.progress, f"The teacher: dev {described(scores)}")
        taught = self.taught()
        count = sum(len(shard.labels) for shard in taught)
        teacher = {
            "name": Path(self.teacher_name).name,
            "dev": scores,
            "model_labelled_words": count,
        }
        card = self.student.card | {"teacher": teacher}
        vars(self).pop("_teacher", None)
        vars(self).pop("_labeller", None)
        # Students of other shapes can share the folder, and so the labels.
        shape: tuple[object, ...] = self.student.settings, count
        shape += (self.vector_words,) * (self.vector_words != VECTOR_WORDS)
        name = hashlib.sha256(repr(shape).encode()).hexdigest()[:12]
        student = self._fit(f"student-{name}", taught=taught, card=card)
        shards = taught[:: -(-count // _MOST_FOR_HEADS)] if count and self.heads.values else []
        labels = self.student.labels.labels
        return student, [s for own in shards for s in self.heads.labelled(own, labels)]

    def open(self) -> None:
        """Makes every check that can fail, before the long work."""
        run = self.student
        settings = {
            "corpus": workspace.digest_of_sentences(run.gold),
            "dev": workspace.digest_of_sentences(run.dev),
            "finish-on": workspace.digest_of_sentences(run.finish_on),
            "exclude": workspace.digest_of_sentences(self.excluded),
            "text": workspace.digest_of_files(self.texts),
            "text-format": self.text_format,
            "encoding": self.encoding,
            "columns": ",".join(run.labels.columns),
            "other-columns": self.heads.digest(),
            "tokenizer": run.tokenizer,
            "init": run.init and run.init.checksum,
            "teacher": self.teacher_name,
            "teacher-layers": self.teacher_layers,
            "teacher-epochs": self.teacher_epochs,
            "drops-spaces": workspace.drops_spaces(self.work),
            "seed": run.seed,
        }
        workspace.check(self.work, settings)
        self._dev = Dev(run.dev, run.labels, Forms())
        self._unwanted = {key_of(s.words) for s in chain(run.gold, run.dev, self.excluded)}
        sentences = chain.from_iterable(map(self._sentences_in, self.texts))
        if all(key_of(words) in self._unwanted for words in sentences):
            raise InputError(
                "the text is empty, or has only sentences of the tagged corpora. Give untagged text"
            )
        if not (self.work / "teacher.json").exists():
            self._teacher  # noqa: B018 (loading it is the check)
        workspace.claim(self.work, settings)

    def _sentences_in(self, path: Path) -> Iterator[list[str]]:
        return word_lists(path, self._tokenizer, self.text_format, self.encoding)

    def _files(self, stage: str) -> Iterator[Path]:
        sizes = [path.stat().st_size for path in self.texts]
        with progress_bar(stage, sum(sizes), self.student.progress, unit="B") as bar:
            for path, size in zip(self.texts, sizes, strict=True):
                yield path
                bar.update(size)

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        run = self.student
        dictionary = Dictionary(run.dictionary) if run.dictionary else None
        return Tokenizer(run.tokenizer, part=run.splitter, dictionary=dictionary)

    @cached_property
    def _teacher(self) -> Teacher:
        torch.manual_seed(self.student.seed)
        shape = len(self.student.labels.labels), self.teacher_layers
        drops_spaces = bool(workspace.drops_spaces(self.work))
        teacher = Teacher(self.teacher_name, *shape, drops_spaces, self.heads.values)
        return teacher.to(self.student.device)

    @cached_property
    def _labeller(self) -> Teacher:
        run, teacher = self.student, self._teacher
        epochs = [run.gold] * (self.teacher_epochs - 1) + [run.finish_on or run.gold]
        tagged = {tuple(s.words) for s in chain(run.gold, run.finish_on, run.dev)}
        spanned = [sentence_from([*own]) for own in self.heads.sentences() if own not in tagged]
        fine_tune(
            teacher,
            [[*own, *spanned] for own in epochs],
            run.labels,
            self.heads,
            checkpoint=self.work / "teacher.safetensors",
            seed=run.seed,
            progress=run.progress,
        )
        sample = [s.words for s in run.gold[:: 1 + len(run.gold) // _RANGE_SENTENCES]]
        accelerate(teacher, batches_by_length(teacher.windows(sample), 512))
        return teacher

    def teacher_scores(self) -> dict[str, float]:
        if not (path := self.work / "teacher.json").exists():
            labels = label(self._labeller, [s.words for s in self.student.dev]).labels[:, 0]
            workspace.save_json(path, self._dev.accuracy(labels))
        scores: dict[str, float] = json.loads(path.read_bytes())
        return scores

    @property
    def _vectors_file(self) -> Path:
        count = "" if self.vector_words == VECTOR_WORDS else f"-{self.vector_words}"
        return self.work / f"vectors{count}.txt"

    def _fit(self, name: str, **changes: Any) -> Tagger:
        vectors = None if self.student.init else load_vectors(self._vectors_file, ())
        checkpoint = self.work / f"{name}.checkpoint"
        return replace(self.student, vectors=vectors, checkpoint=checkpoint, **changes).fit()

    def prepare_text(self) -> None:
        """The vectors, and the sentences to label. None of it needs the fine-tuning."""
        if not self.student.init and not self._vectors_file.exists():
            texts = map(self._sentences_in, self._files("counting words"))
            corpora = chain([(s.words for s in self.student.gold)], texts)
            write_vectors(
                self._vectors_file, *word_vectors(self._teacher, corpora, self.vector_words)
            )
        self._chosen = {"random": self._choose("random", self.words, self._at_random)}
        if self.hard_words:
            self._chosen["hard"] = self._choose("hard", self.hard_words, self._by_doubt)

    def _choose(
        self, name: str, words: int, ranked: Callable[[], Iterator[sampling.Ranked]]
    ) -> list[list[str]]:
        record = self.work / f"{name}.json"
        if record.exists() and (earlier := json.loads(record.read_bytes())["words"]) < words:
            flag = "--words" if name == "random" else "--hard-words"
            raise InputError(
                f"{self.work} was left by a run with {flag} {earlier}. Give that or fewer, or "
                "give --work a new folder"
            )
        if not record.exists():
            sampling.save(
                sampling.choose(ranked(), words, self._unwanted), record.with_suffix(".jsonl")
            )
            workspace.save_json(record, {"words": words})
        sentences = sampling.restore(record.with_suffix(".jsonl"))
        self._unwanted.update(map(key_of, sentences))
        return sentences

    def _at_random(self) -> Iterator[sampling.Ranked]:
        for path in self._files("drawing sentences"):
            yield from sampling.at_random(
                self._sentences_in(path), path.stat().st_size, self.student.seed
            )

    def _draft(self) -> Tagger:
        if self.student.init:
            return Tagger(self.student.init)
        if not (path := self.work / "draft.safetensors").exists():
            say(self.student.progress, "Training a draft on the corpus, to find the hard sentences")
            self._fit("draft", settings=_DRAFT).save(path)
        return load(path)

    def _by_doubt(self) -> Iterator[sampling.Ranked]:
        draft = self._draft()
        sentences = chain.from_iterable(map(self._sentences_in, self._files("counting readings")))
        rarity = sampling.rarities(sentences, draft, names="entity" in self.heads.values)
        for path in self._files("finding hard sentences"):
            yield from sampling.by_doubt(self._sentences_in(path), draft, rarity)

    def taught(self) -> list[Taught]:
        wanted = {"random": self.words, "hard": self.hard_words}
        return [
            shard
            for name, sentences in self._chosen.items()
            for shard in label_all(
                lambda: self._labeller,
                sentences,
                wanted[name],
                self.work / name,
                self.student.progress,
            )
        ]
