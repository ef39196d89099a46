"""Reads what to train on, and decides its columns and its dev part."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from itertools import product
from typing import Any, NamedTuple

from wordclass.core.bio import Range, ranges_in
from wordclass.core.columns import COLUMNS, LABEL_COLUMNS, SPAN_COLUMNS, Tags, columns_named
from wordclass.core.spans import TOKENIZERS
from wordclass.core.storage import predictor_of, sentence_from, set_column, stated
from wordclass.core.strings import as_seen
from wordclass.core.views import Sentence, column_of
from wordclass.errors import InputError
from wordclass.formats import expand, read_corpus
from wordclass.formats.inputs import Corpus
from wordclass.formats.notes import Notes, notes_of
from wordclass.formats.surface import has_touching_tokens
from wordclass.models.file import PART_OF_COLUMN, Model
from wordclass.pipeline.languages import tokenizer_of
from wordclass.splitting import Tokenizer
from wordclass.training.labels import TAG_COLUMNS, columns_in, tags_of

_FEWEST_IN_TREES = 2000  # words
_HELD_OUT = 10  # one block of sentences in this many
_BLOCK = 20  # sentences; neighbours share their rare words, so they stay together


class Spanned(NamedTuple):
    sentence: Sentence
    ranges: list[Range]
    is_from_tree: bool  # so that it says nothing of other kinds than noun phrases


class Tagged(NamedTuple):
    sentences: list[Sentence]
    names: list[str]  # of its files, for messages and the card
    featureless: list[Sentence]  # those with only "_" in FEATS, in files that have features
    spaced: list[Sentence]  # as they were read, those of the files that show their spacing
    unspaced: list[Sentence]  # and those of the others
    spanned: dict[str, list[Spanned]]  # by column, the sentences that have it

    def __str__(self) -> str:
        return ", ".join(self.names[:3]) + ", ..." * (len(self.names) > 3) or "the corpus"


def _tags(tags: Tags | None) -> Tags | None:
    for tag in set(tags or ()):
        if tag and not set(tag).isdisjoint("\t\r\n"):
            raise InputError(f"the tag {tag!r} holds a tab or a line break. Take it out")
    return tags and [None if tag in ("", "_", None) else as_seen(tag) for tag in tags]


def _add(tagged: Tagged, sentences: Iterable[Sentence], untagged: list[Sentence]) -> None:
    """One file. A sentence that has only spans teaches no tags, and goes to `untagged`."""
    given = [sentence for sentence in sentences if sentence.words]
    for s, name in product(given, SPAN_COLUMNS):
        if labels := column_of(s, name):
            is_from_tree = not stated(s, name) and not predictor_of(s)
            own = Spanned(sentence_from([*map(as_seen, s.words)]), ranges_in(labels), is_from_tree)
            tagged.spanned.setdefault(name, []).append(own)
    only_spans = [
        s for s in given if any(stated(s, name) for name in SPAN_COLUMNS) and not columns_in([s])
    ]
    untagged.extend(only_spans)
    if only_spans:
        apart = set(map(id, only_spans))
        given = [s for s in given if id(s) not in apart]
    _add_tags(tagged, given)


def _add_tags(tagged: Tagged, given: list[Sentence]) -> None:
    """A "_" is a value of FEATS, unless the file has no other."""
    (tagged.spaced if any(map(has_touching_tokens, given)) else tagged.unspaced).extend(given)
    featured = any(any(_tags(sentence.feats) or ()) for sentence in given)
    for s in given:
        feats = ["_" if tag == "" else tag for tag in s.feats] if featured and s.feats else None
        tags = {name: _tags(getattr(s, own)) for name, own in COLUMNS.items() if name != "feats"}
        tagged.sentences.append(sentence_from([*map(as_seen, s.words)], None, feats=feats, **tags))
        if featured and feats is None and notes_of(s) != Notes():
            tagged.featureless.append(tagged.sentences[-1])


def splitter_for(earlier: Model | None, tokenizer: str | None) -> Callable[[], Tokenizer] | None:
    """What splits the texts that come with offsets, so that their words are the model's."""
    if tokenizer in TOKENIZERS:
        return cache(partial(Tokenizer, tokenizer))
    return cache(partial(tokenizer_of, earlier)) if earlier else None


def read_tagged(corpus: Corpus, format: str | None, options: dict[str, Any]) -> Tagged:
    one = isinstance(corpus, str) or not isinstance(corpus, Iterable)
    items: list[Any] = [corpus] if one else list(corpus)  # type: ignore[arg-type]
    tagged, untagged = Tagged([], [], [], [], [], {}), list[Sentence]()
    if items and isinstance(items[0], str | os.PathLike):
        for path in expand(items, format, assume_text=False):
            tagged.names.append(path.name)
            _add(tagged, read_corpus(path, format, **options), untagged)
    else:
        _add(tagged, read_corpus(items), untagged)
    if not tagged.sentences:  # they can still teach the splitter
        _add_tags(tagged, untagged)
    if not tagged.sentences:
        raise InputError(f"{tagged} has no sentences")
    if not columns_in(tagged.sentences) and not tagged.spanned:
        raise InputError(
            f"{tagged} has no tags. Give a tagged corpus, such as a CoNLL-U file with UPOS or XPOS"
        )
    return tagged


class Columns(NamedTuple):
    label: tuple[str, ...]  # what the tags' network learns; nothing, if it stays as it is
    later: tuple[str, ...]  # what is predicted given the label
    given: tuple[str, ...]  # those of `label` that the corpus teaches; the rest are inherited
    spans: tuple[str, ...] = ()


def choose_columns(
    wanted: str | Iterable[str] | None,
    corpus: Tagged,
    earlier: Model | None = None,
    *,
    dictionary: bool = False,
    feats_in_label: bool = False,
) -> Columns:
    """`feats_in_label` is for resuming a run that began so, as they did in release 0.1."""
    own = columns_in(corpus.sentences) + ["lemma"] * dictionary
    for name, spanned in corpus.spanned.items():
        # A few corrected trees are too little to learn from, and harm what is known.
        is_aside = earlier and wanted is None and all(s.is_from_tree for s in spanned)
        is_few = sum(len(s.sentence) for s in spanned) < _FEWEST_IN_TREES
        own += [name] * (any(s.ranges for s in spanned) and not (is_aside and is_few))
    if not own:
        raise InputError(f"{corpus} has no tags, and marks no span")
    present = {*own, *(earlier.columns if earlier else ())}
    names = present if wanted is None else set(columns_named(wanted))
    if names.isdisjoint(own):
        raise InputError(f"{corpus} has no tags in {' or '.join(sorted(names))}")
    for name in sorted(names - present):
        warnings.warn(f"{corpus} has no {name.upper()}, so it is left out", stacklevel=3)
    names = names & present
    if earlier:
        feats_in_label |= "feats" in earlier.label_columns
    else:
        feats_in_label |= names.isdisjoint(TAG_COLUMNS)
    allowed = LABEL_COLUMNS if feats_in_label else TAG_COLUMNS
    label = tuple(name for name in allowed if name in names)
    spans = tuple(name for name in SPAN_COLUMNS if name in names and name in own)
    names -= SPAN_COLUMNS.keys()
    later = tuple(name for name in PART_OF_COLUMN if name in names and name not in label)
    if earlier:
        given = tuple(name for name in label if name in own)
        kept = tuple(name for name in LABEL_COLUMNS if name in (*given, *earlier.label_columns))
        later = tuple(name for name in later if name in own)
        return Columns(kept if given else (), later, given, spans)
    if not names:
        return Columns((), (), (), spans)
    if not label:
        raise InputError(
            "lemmas are predicted from tags. Train on upos or xpos too, or give a model as init"
        )
    if not any(
        tags.count(None) == len(LABEL_COLUMNS) - len(label)
        for sentence in corpus.sentences
        for tags in tags_of(sentence, label)
    ):
        raise InputError(
            f"no word of {corpus} has {' and '.join(label).upper()} together, so nothing shows "
            "which tags belong together. Choose one with --columns"
        )
    return Columns(label, later, label, spans)


def hold_out(sentences: list[Sentence]) -> tuple[list[Sentence], list[Sentence]]:
    """Nine tenths and a tenth, evenly spread. Under ten sentences leave the tenth empty."""
    block = max(1, min(_BLOCK, len(sentences) // (10 * _HELD_OUT)))
    parts: tuple[list[Sentence], list[Sentence]] = [], []
    for number, sentence in enumerate(sentences):
        parts[number // block % _HELD_OUT == _HELD_OUT - 1].append(sentence)
    return parts


def mark_featureless(*corpora: Tagged | None) -> None:
    for corpus in filter(None, corpora):
        for sentence in corpus.featureless:
            set_column(sentence, "feats", ["_"] * len(sentence))


def training_and_dev(
    corpus: Tagged, dev: Tagged | None, columns: Sequence[str]
) -> tuple[list[Sentence], list[Sentence]]:
    """The two parts of a run that trains on `columns`."""
    if "feats" in columns:
        mark_featureless(corpus, dev)
    if dev and (columns_in(dev.sentences) or not dev.spanned):
        return corpus.sentences, dev.sentences
    training, held = hold_out(corpus.sentences)
    trained, scored = (set(columns_in(part, columns)) for part in (training, held))
    if scored and scored <= trained:
        return training, held
    warnings.warn(
        f"{corpus} has too few tagged sentences to hold some out, so its dev scores are of the "
        "training sentences, and run high",
        stacklevel=3,
    )
    return corpus.sentences, corpus.sentences
