"""Learns a table of multiword tokens, the contexts of doubtful ones, and clitics for new ones."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from wordclass.models.parts import Part
from wordclass.splitting.learnt.letters import folded, key_of
from wordclass.splitting.learnt.multiwords import FACTS, Guesser, vocabulary_in
from wordclass.splitting.learnt.sealed import sealed
from wordclass.splitting.learnt.stored import nested
from wordclass.splitting.word_finder import TokenRow
from wordclass.training.splitting.fit_clitics import learn_clitics
from wordclass.training.splitting.regression import learn_linear

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from wordclass.core.views import Sentence
    from wordclass.splitting.learnt.orthography import ListedClitics
    from wordclass.training.splitting.written import Written

_TEMPLATES = """
    key+0, key+0 kind+0, key+0 kind+0 kind-1, key+0 kind+1,
    key+0 key-2, key+0 key-1, key+0 key+1, key+0 key+2, key+0 key-2 key-1,
    key+0 ending-1, key+0 ending+1, key+0 ending-1 class-1,
    key+0 class-1, key+0 class+1, key+0 class-2 class-1, key+0 class-2 key-1,
    key+0 class-1 class+1, key+0 class+1 class+2,
    class-1, class+1, key-1, key+1, class+1 class+2
"""
_NOISE = 50  # a reading that a token has less than once in this many is a slip
_MOST_CLASSES = 255
# A closed class, of which a small corpus shows only some.
_NEGATED = "ai are ca could did do does had has have is must need should was were wo would"


class _Classes:
    """Each word's commonest tag, as a number from 1."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self._tags: dict[str, Counter[str | None]] = defaultdict(Counter)
        for sentence in sentences:
            tags = sentence.upos or sentence.xpos or [None] * len(sentence)
            for word, tag in zip(sentence.words, tags, strict=True):
                self._tags[folded(word)][tag] += 1
        commonest = {word: tags.most_common(1)[0][0] for word, tags in self._tags.items()}
        ranked = Counter(commonest.values()).most_common(_MOST_CLASSES)
        numbers = {tag: number for number, (tag, _) in enumerate(ranked, 1)}
        self._classes = {word: numbers.get(tag, 0) for word, tag in commonest.items()}

    def class_of(self, word: str, unseen_uses: int = 0) -> int:
        known = word in self._tags and self._tags[word].total() > unseen_uses
        return self._classes[word] if known else 0

    def arrays(self, unseen_uses: int = 0) -> dict[str, NDArray[Any]]:
        """Those of a Vocabulary."""
        by_key = {key_of(word): self.class_of(word, unseen_uses) for word in self._tags}
        keys, classes = np.array(sorted(by_key.items()), np.uint32).T.copy()
        return {"keys": keys, "classes": classes.astype(np.uint8)}


def _guesses(
    tokens: list[str], splits: dict[str, list[str]], uses: Counter[str], classes: _Classes
) -> Part:
    """What a Guesser is made from."""

    def class_of(token: str, word: str) -> int:
        return classes.class_of(word, uses[token] if word in splits.get(token, ()) else 0)

    # Each counts once, as new tokens are like the rare ones.
    examples = sorted({(folded(token), token[0].isupper()) for token in set(tokens)})
    mirrored = {token[::-1]: [w[::-1] for w in words[::-1]] for token, words in splits.items()}
    return nested(
        Part({}, classes.arrays()),
        after=learn_clitics(examples, splits, class_of),
        before=learn_clitics(
            [(token[::-1], capitalised) for token, capitalised in examples],
            mirrored,
            lambda token, word: class_of(token[::-1], word[::-1]),
        ),
    )


def learn_multiwords(
    written: Written, sentences: Iterable[Sentence], listed: ListedClitics | None = None
) -> Part | None:
    ranges = zip(written.starts.tolist(), written.ends.tolist(), strict=True)
    tokens = [written.text[start:end] for start, end in ranges]
    forms = list(map(folded, tokens))
    readings: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for at, words in written.words.items():
        if forms[at] and all(own := tuple(map(folded, words))):
            readings[forms[at]][own] += 1
    if not readings:
        return None
    uses, classes = Counter(forms), _Classes(sentences)
    splits, doubtful = {}, {}
    for form, counts in sorted(readings.items()):
        commonest, times = list(counts.most_common(1)[0][0]), counts.total()
        if min(times, uses[form] - times) * _NOISE > uses[form]:
            doubtful[form] = commonest
        if 2 * times >= uses[form]:
            splits[form] = commonest

    part = _guesses(tokens, splits, uses, classes)
    guesser = Guesser(part, vocabulary_in(part), listed)
    plain = sorted(uses.keys() - doubtful.keys() - {""})
    sure = {}  # only those that would be guessed wrong
    for case in "aA":
        guessed = guesser.splits(plain, [case] * len(plain))
        for at, form in enumerate(plain):
            if guessed.get(at) != splits.get(form):
                sure[form] = splits.get(form, [])

    if any(words[1:] == ["n't"] for words in splits.values()):
        sure |= {f"{own}n't": [own, "n't"] for own in _NEGATED.split() if f"{own}n't" not in uses}

    # Words that the corpus has once stand for the new ones.
    vocabulary = vocabulary_in(Part({}, classes.arrays(unseen_uses=1)))
    facts = {token: vocabulary.facts_of(token) for token in set(tokens)}
    row = TokenRow.of(np.array([facts[token] for token in tokens], np.uint32), written.bounds)
    asked = [at for at, form in enumerate(forms) if form in doubtful]
    answers = np.array([at in written.words for at in asked], np.bool_)
    context = learn_linear(_TEMPLATES, FACTS, row.facts, row.places[asked], answers)
    tables = {"sure": sealed(sure), "doubtful": sealed(doubtful), "sealed": True}
    return Part(part.description | tables, part.arrays | context)
