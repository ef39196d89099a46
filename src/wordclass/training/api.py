"""`wordclass.train`: checks all that it was given, and only then starts the long work."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial
from typing import Any

from wordclass.errors import ArgumentTypeError, InputError
from wordclass.files.access import PathLike, as_path, check_writable
from wordclass.formats import expand
from wordclass.formats.inputs import Corpus
from wordclass.models.dictionary import DICTIONARY_PART, Dictionary
from wordclass.models.file import Model
from wordclass.splitting import Tokenizer
from wordclass.tagger import Tagger, model_of
from wordclass.training.card import command_line, descended_from
from wordclass.training.checks import check_seed, require
from wordclass.training.corpus import (
    choose_columns,
    mark_featureless,
    read_tagged,
    splitter_for,
    training_and_dev,
)
from wordclass.training.labels import LabelSet
from wordclass.training.morphology.paradigms import chosen_dictionary
from wordclass.training.progress import say
from wordclass.training.settings import (
    INIT_KEEPS,
    PRESETS,
    SPLITTERS,
    configured,
    for_adapting,
    from_preset,
    preset_named,
)
from wordclass.training.untagged import lines_in, word_lists

READING_OPTIONS = ("encoding", "input_tags", "word_column", "tag_column", "separator")


def _name(source: PathLike | Tagger | None) -> str | None:
    if source is None:
        return None
    return "MODEL" if isinstance(source, Tagger) else as_path(source).name


def train(
    corpus: Corpus,
    *,
    dev: Corpus | None = None,
    preset: str | None = None,
    config: PathLike | None = None,
    columns: str | Iterable[str] | None = None,
    dictionary: PathLike | None = None,
    vectors: PathLike | Tagger | None = None,
    init: PathLike | Tagger | None = None,
    tokenizer: str | None = None,
    text: PathLike | Iterable[PathLike] | None = None,
    seed: int = 1,
    device: str = "cpu",
    checkpoint: PathLike | None = None,
    about: str | None = None,
    format: str | None = None,
    progress: bool = True,
    **settings: Any,
) -> Tagger:
    """Trains a tagger, and returns the quantised model of its best epoch. It needs PyTorch.

    Args:
        corpus: a file, a folder, several files, or Sentences.
        dev: the sentences that choose the best epoch; by default a tenth held out of `corpus`.
        preset: the kind of model, from "word-linear" to "default".
        config: a TOML file of settings. They override the preset, and keywords override them.
        columns: some of "upos", "xpos", "feats", "lemma", "chunk" and "entity"; by default all
            that the corpus has. Trees count as chunks. The model of `init` keeps its others.
        dictionary: a file with lines of a form, a tag, a lemma and any features, or one that
            `wordclass dictionary` has compiled. The model keeps it, as evidence for all three.
        vectors: a word2vec or GloVe text file, or a model such as "en", as a frozen input.
        init: a model to adapt, which keeps its shape, and gains new words and tags.
        tokenizer: "learnt", "english" or "generic", for raw text. By default that of `init`, or
            else "learnt".
        text: files or folders of untagged text, a paragraph or a sentence a line. With it, any
            tokenizer learns its sentence ends afresh, from `corpus` and from this text's words.
            The model also finds more words whose tag is sure, which makes it faster.
        seed: the same seed, data and machine give the same model, but not on a GPU.
        device: "cpu", "cuda", another of PyTorch's devices, or "auto".
        checkpoint: a file that is saved each epoch, and resumed from if it exists.
        about: a text for the model's card, such as the data's credits and licence.
        format: the corpora's format, where their extensions do not name it.
        progress: whether to report on stderr.
        settings: any setting, such as `window`, `hidden`, `loss` or `epochs` (`wordclass train
            --help` lists them), and how to read the corpora, as for `read`: `encoding` and so on.
    """
    options = {name: settings.pop(name) for name in READING_OPTIONS if name in settings}
    earlier = None if init is None else model_of(init)
    if earlier and vectors is not None:
        raise InputError(INIT_KEEPS)
    settle = partial(for_adapting, earlier, {"dropout": 0.15}) if earlier else from_preset
    chosen, changes = configured(config, settings | {"preset": preset}, settle)
    preset = changes.pop("preset", "default")
    if tokenizer and tokenizer not in SPLITTERS:
        raise InputError(f"there is no tokenizer {tokenizer!r}; choose from {', '.join(SPLITTERS)}")
    texts = [] if text is None else expand(text, "paragraphs")
    check_seed(seed)
    if not isinstance(about, str | None):
        raise ArgumentTypeError(f"about must be a str, not {type(about).__name__}")
    if checkpoint is not None:
        check_writable(checkpoint)
    if earlier and not earlier.label_columns:
        raise InputError(
            "init has only spans, and cannot be adapted. Train on both corpora instead"
        )
    require("Training", "torch", "PyTorch", "train")
    from wordclass.training.adapting import completed, grown_labels, warn_of_new_tags
    from wordclass.training.checkpoints import has_feats_in_label, is_from_an_earlier_release
    from wordclass.training.correcting import HANDFUL, MOST_CORRECTED
    from wordclass.training.fitting import TrainingRun
    from wordclass.training.hardware import pick_device
    from wordclass.training.morphology.stage import MorphologyStage
    from wordclass.training.spans.stage import SpanStage
    from wordclass.training.spans.untagging import model_without_tags
    from wordclass.training.splitting.fit_splitter import choose_splitter
    from wordclass.training.vectors import load_vectors

    resumed = None if checkpoint is None else as_path(checkpoint)
    if is_from_an_earlier_release(resumed):  # which read one tag a word as XPOS
        options["input_tags"] = options.get("input_tags") or "xpos"
    options["splitter"] = splitter_for(earlier, tokenizer)
    tagged = read_tagged(corpus, format, options)
    held = None if dev is None else read_tagged(dev, format, options)
    kept, later, given, spans = choose_columns(
        columns,
        tagged,
        earlier,
        dictionary=dictionary is not None,
        feats_in_label=columns is not None and has_feats_in_label(resumed),
    )
    untagged = lines_in(texts, options.get("encoding")) if texts else None
    splits_by, splitter = choose_splitter(tokenizer, tagged, earlier, untagged)
    frozen = None
    if vectors is not None:
        wanted = {word.lower() for s in tagged.sentences for word in s.words}
        frozen = load_vectors(vectors, wanted, options.get("encoding"))
    flags = {
        "dev": (held and held.names) or None,
        "preset": None if earlier else preset,
        "init": _name(init),
        "vectors": _name(vectors),
        "columns": given + later + spans,
        "dictionary": _name(dictionary),
        "tokenizer": tokenizer if earlier else splits_by,
        "text": "TEXT" if texts else None,
        "seed": seed,
    }
    card: dict[str, Any] = {
        "data": tagged.names,
        "command": command_line("train", tagged.names, flags | changes),
    }
    card |= {"about": about} if about else {}
    labels = None
    if earlier and kept:
        if "feats" in given:
            mark_featureless(tagged)
        labels = grown_labels(earlier, completed(earlier, tagged.sentences, given), kept)
    elif kept:
        labels = LabelSet.collect(tagged.sentences, kept)
    known = labels.labels if labels else earlier.labels if earlier else ()
    listed, entries = chosen_dictionary(
        dictionary, known, options.get("encoding"), earlier, keeps_tags=labels is None
    )
    stage = MorphologyStage(later, tagged, held, entries, seed, progress, earlier)
    finder = SpanStage(spans, [tagged], held, seed, progress)
    if labels is None:
        earlier = earlier or model_without_tags(frozen, splits_by, card)
        if changes:
            unused = ", ".join(changes)
            warnings.warn(f"the tags stay as they are, so these do nothing: {unused}", stacklevel=2)
        model = Model(earlier.description | {"tokenizer": splits_by}, earlier.arrays)
        model = model.with_part("splitter", splitter).with_part(DICTIONARY_PART, listed)
        model = replace(stage, card=card).add_to(model)
        return Tagger(replace(finder, card=card).add_to(model))
    if earlier:
        card |= descended_from(earlier)
        warn_of_new_tags(earlier, tagged, given)
    size = sum(map(len, tagged.sentences))
    may_correct = bool(earlier and not changes and size < MOST_CORRECTED)
    corrects = may_correct and size < HANDFUL and not (resumed and resumed.exists())
    training, tuning = training_and_dev(tagged, held or (tagged if corrects else None), given)
    if earlier:  # the dev part is scored on its own tags alone
        is_own = tuning is training
        training = completed(earlier, training, given)
        tuning = training if is_own else tuning
    forms = Dictionary(listed) if listed else None
    splitting = cache(partial(Tokenizer, splits_by, part=splitter, dictionary=forms))
    run = TrainingRun(
        chosen,
        labels,
        training,
        tuning,
        splits_by,
        seed,
        pick_device(device),
        progress,
        card,
        frozen,
        earlier,
        checkpoint=resumed,
        splitter=splitter,
        dictionary=listed,
        finds_sure_words=preset_named(preset) is PRESETS["default"],
        corrects=corrects,
        dev_is_given=held is not None,
        untagged=(
            words
            for path in texts
            if path.is_file()  # a pipe has been read
            for words in word_lists(path, splitting(), "paragraphs", options.get("encoding"))
        ),
    )
    tagger = run.fit()
    if earlier and may_correct and not corrects and run.gain < 1:
        say(progress, "Dev gains no more than luck would, so these are corrections.")
        gold = completed(earlier, tagged.sentences, given)
        run = replace(run, gold=gold, dev=tuning if held else gold, corrects=True, checkpoint=None)
        tagger, stage = run.fit(), replace(stage, corrects=True)
    elif run.gain < 0:
        warnings.warn(
            "the adapted model is worse on dev than the one it started from", stacklevel=2
        )
    return Tagger(finder.add_to(stage.add_to(model_of(tagger))))
