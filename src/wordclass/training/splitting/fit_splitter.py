"""Chooses how a new model will split raw text, and learns that from its corpus."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from wordclass.core.spans import LEARNT
from wordclass.errors import InputError
from wordclass.models.parts import Part
from wordclass.splitting.learnt.stored import nested
from wordclass.splitting.tokenizer import rules_named
from wordclass.training.splitting.fit_multiwords import learn_multiwords
from wordclass.training.splitting.fit_tokens import learn_tokens
from wordclass.training.splitting.joins import learn_joins
from wordclass.training.splitting.sentence_ends import learn_sentence_ends
from wordclass.training.splitting.written import written

if TYPE_CHECKING:
    from wordclass.core.views import Sentence
    from wordclass.models.file import Model
    from wordclass.training.corpus import Tagged


def learn_splitter(
    sentences: Sequence[Sentence],
    untagged: Iterable[str] = (),
    name: str = LEARNT,
    part: Part | None = None,
    unspaced: Sequence[Sentence] = (),
) -> Part:
    """From sentences that show their spacing, any `unspaced` ones, and the lines of any text.

    A tokenizer that has rules, or that has learnt its `part`, learns only its sentence ends.
    """
    corpus = written(sentences, unspaced)
    sentences = [*sentences, *unspaced]
    if not corpus.text:
        raise InputError("the corpus's words are all blank, so no splitter can be learnt from it")
    if corpus.disagreeing:
        warnings.warn(
            f"in {corpus.disagreeing:,} of {len(sentences):,} sentences, `# text` disagrees with "
            "the tokens, so the splitter learns those from their tokens",
            stacklevel=4,
        )
    if name == LEARNT and not part:
        part = nested(
            Part({}, {}),
            tokens=learn_tokens(corpus),
            joins=learn_joins(corpus),
            multiwords=learn_multiwords(corpus, sentences),
        )
    ends = learn_sentence_ends(corpus, rules_named(name, (), (), part), untagged, sentences)
    return nested(part or Part({}, {}), sentences=ends)


def choose_splitter(
    wanted: str | None, corpus: Tagged, earlier: Model | None, untagged: Iterable[str] | None
) -> tuple[str, Part | None]:
    """The tokenizer's name, and its part of the model. `earlier` is the model being adapted."""
    if earlier and (not wanted or wanted == earlier.tokenizer != LEARNT):
        name, part = earlier.tokenizer, earlier.part("splitter")
    else:
        name, part = wanted or LEARNT, None
    if untagged is None and (part or name != LEARNT):
        return name, part
    # Real spacing is the better teacher, where there is enough of it.
    unspaced = corpus.unspaced if len(corpus.unspaced) > len(corpus.spaced) else []
    return name, learn_splitter(corpus.spaced, untagged or (), name, part, unspaced)
