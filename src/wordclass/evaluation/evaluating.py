"""Scores a tagger, or its output, against a gold corpus, in one pass."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, tee
from typing import Any

from wordclass.core import tagsets
from wordclass.core.columns import SPAN_COLUMNS
from wordclass.core.storage import moved, predictor_of, set_column, stated
from wordclass.core.views import Sentence
from wordclass.errors import ArgumentTypeError, InputError
from wordclass.evaluation.alignment import Answer, answers, word_for_word
from wordclass.evaluation.scorer import Scorer
from wordclass.evaluation.scores import Scores
from wordclass.files.access import PathLike
from wordclass.formats import expand, read_corpus
from wordclass.formats.inputs import Corpus, as_sentence
from wordclass.formats.penn import BRACKETS
from wordclass.formats.surface import raw_text, records_spacing
from wordclass.tagger import Tagger, for_text, load, model_of, pipeline_of
from wordclass.training import overlap
from wordclass.training.labels import TAG_COLUMNS, columns_in

_LOOK_AHEAD = 1000  # sentences read to learn which columns a file has
_BRACKET = re.compile("|".join(BRACKETS))  # no real text spells one as a treebank does


def evaluate(
    tagger: Tagger | PathLike | Iterable[Sentence],
    corpus: Corpus,
    *,
    raw: bool = False,
    tagset: str | None = None,
    format: str | None = None,
    **options: Any,
) -> Scores:
    """Scores a tagger against a gold corpus. Print the result for a report.

    Args:
        tagger: a Tagger, a model to load, or any tagger's output, such as `read("out.conllu")`.
        corpus: the gold corpus: a file, a folder, several files, or Sentences.
        raw: start from the corpus's text, so that finding words and sentences is scored too.
        tagset: score only "upos", "xpos", "penn", "universal12" or "wordnet".
        format: the corpus's format, where its extension does not name it.
        options: how to read the corpus, as for `read`: `encoding`, `input_tags` and so on.
    """
    tagsets.check_name(tagset)
    if isinstance(tagger, str | os.PathLike):
        tagger = load(tagger)
    if isinstance(tagger, Tagger) and _has_upos_as_xpos(tagger):
        options["input_tags"] = options.get("input_tags") or "xpos"
    if isinstance(tagger, Tagger):
        options["splitter"] = pipeline_of(tagger).tokenizer
    name, gold = _gold(corpus, format, options)
    head, gold = _peek(gold)
    if not head:
        raise InputError(f"{name} has no sentences to score")
    if isinstance(tagger, Tagger):
        tagger = for_text(tagger, " ".join(chain.from_iterable(own.words for own in head)))
        label = list(model_of(tagger).label_columns)
        scorer = Scorer(name, tagger.columns, label, tagset, tagger)
        results = _from_text(tagger, gold, [*scorer.spans]) if raw else _from_words(tagger, gold)
    else:
        columns, label, predicted = _output(tagger, raw)
        scorer = Scorer(name, columns, label, tagset, None)
        results = answers(gold, predicted, [*scorer.spans])
    if raw and not any(map(records_spacing, head)):
        scorer.notes.append(
            "The corpus does not record its text, so its words were joined with spaces, which "
            "makes them easier to find than in real text."
        )
    learnt = overlap.Seen.by(model_of(tagger) if isinstance(tagger, Tagger) else None)
    scorer.add(_new(results, learnt, scorer.notes) if learnt.keys else enumerate(results, 1))
    return scorer.scores(raw)


def _has_upos_as_xpos(tagger: Tagger) -> bool:
    """As earlier releases' models do, if they learnt from a file with one tag a word."""
    return (
        "upos" not in tagger.columns
        and "xpos" in tagger.columns
        and all(xpos in tagsets.UPOS for _, xpos, _ in model_of(tagger).labels)
    )


def _new(
    results: Iterable[Answer], learnt: overlap.Seen, notes: list[str]
) -> Iterator[tuple[int, Answer]]:
    """Holds back the sentences that were trained on, until the end shows whether they count."""
    held, words, number = [], 0, 0
    for number, answer in enumerate(results, 1):
        words += len(answer.gold)
        if overlap.key_of(answer.gold.words) in learnt.keys:
            held.append((number, answer))
        else:
            yield number, answer
    if held:
        shared = overlap.size(answer.gold for _, answer in held)
        left_out = shared < words and not learnt.is_chance(shared, words)
        notes.append(f"{overlap.noted(len(held), number, left_out)}.")
        yield from () if left_out else held


def _peek(sentences: Iterable[Sentence]) -> tuple[list[Sentence], Iterator[Sentence]]:
    rest = filter(None, sentences)
    head = list(islice(rest, _LOOK_AHEAD))
    return head, chain(head, rest)


def _gold(
    corpus: Corpus, format: str | None, options: dict[str, Any]
) -> tuple[str, Iterator[Sentence]]:
    """The corpus's name, for messages, and its sentences."""
    given: Any = [corpus] if isinstance(corpus, str | os.PathLike) else corpus
    if isinstance(given, list | tuple) and given and isinstance(given[0], str | os.PathLike):
        files = [read_corpus(path, format, **options) for path in expand(given, format)]
        name = str(given[0]) if len(given) == 1 else "the corpus"
        return name, chain.from_iterable(map(_with_features, files))
    return "the corpus", _with_features(read_corpus(corpus, format, **options))


def _with_features(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """In a file with features, a sentence without any has "_" for each word: it is labelled."""
    head, sentences = _peek(sentences)
    featured = any(sentence.feats for sentence in head)
    for sentence in sentences:
        if featured and not sentence.feats:
            set_column(sentence := moved(sentence), "feats", ["_"] * len(sentence))
        yield sentence


def _output(
    sentences: Iterable[Sentence], raw: bool
) -> tuple[list[str], list[str], Iterator[Sentence]]:
    """The columns of a tagger's output, those of its label, and its sentences."""
    if not isinstance(sentences, Iterable):
        raise ArgumentTypeError(
            f"expected a Tagger, or a tagger's output as Sentences, not {type(sentences).__name__}"
        )
    if raw:
        raise InputError("raw text needs a model: an output's own splitting is always scored")
    head, sentences = _peek(map(as_sentence, sentences))
    columns = columns_in(head)
    for name in SPAN_COLUMNS:  # a tree in the output was copied, and not predicted
        predictors = filter(None, map(predictor_of, head))
        columns += [name] * (
            any(stated(own, name) for own in head) or any(name in own.columns for own in predictors)
        )
    if not columns:
        raise InputError("the predicted sentences have no tags")
    return columns, [name for name in columns if name in TAG_COLUMNS], sentences


def _from_words(tagger: Tagger, gold: Iterable[Sentence]) -> Iterator[Answer]:
    ahead, behind = tee(gold)
    return map(word_for_word, behind, tagger.tag_sentences(sentence.words for sentence in ahead))


def _from_text(tagger: Tagger, gold: Iterable[Sentence], spans: list[str]) -> Iterator[Answer]:
    ahead, behind = tee(gold)
    texts = (_BRACKET.sub(lambda found: BRACKETS[found[0]], raw_text(own)) for own in ahead)
    return answers(behind, pipeline_of(tagger).stream(texts), spans)
