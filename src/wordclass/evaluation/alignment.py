"""Finds which predicted word answers which gold word, by the rules of the UD scorer, `udeval`.

Both sides spell the same characters once spaces are gone. Two words match if they cover the same
ones; inside a multiword token, whose words have no place of their own, if they are spelt alike.
"""

import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from os.path import commonprefix
from typing import NoReturn

from wordclass.core.bio import Range, ranges_in
from wordclass.core.columns import COLUMNS
from wordclass.core.storage import sentence_from
from wordclass.core.views import Sentence, Token, column_of
from wordclass.errors import InputError
from wordclass.evaluation.marking import composed
from wordclass.formats.penn import BRACKETS
from wordclass.formats.surface import surface_tokens

Extent = tuple[int, int]

_LONGEST_TOKEN = 1000  # words

# Taggers in the Penn Treebank's tradition respell quotes and brackets. Both sides are taken to the
# longer spelling, which a character at a time can reach however the text was split.
_RESPELT = str.maketrans(
    dict.fromkeys('"“”', "''") | dict.fromkeys("`‘’", "'") | {v: k for k, v in BRACKETS.items()}
)


@dataclass(slots=True)
class Answer:
    """What a tagger made of one gold sentence."""

    gold: Sentence
    predicted: Sentence  # a word for each gold word
    confidences: list[float | None]
    missed: Sequence[int] = ()  # the gold words that no predicted word matches
    strays: Sentence | None = None  # the predicted words that match no gold word
    sentences_predicted: int = 1
    sentence_found: bool = True
    # By column, in gold words: the predicted spans, and apart those whose ends are no gold word's.
    # None where the words are the same, so that `predicted` has them.
    spans: dict[str, tuple[list[Range], list[Range]]] | None = None


def word_for_word(gold: Sentence, predicted: Sentence) -> Answer:
    return Answer(gold, predicted, [token.confidence for token in predicted])


def answers(
    gold: Iterable[Sentence], predicted: Iterable[Sentence], spans: Sequence[str] = ()
) -> Iterator[Answer]:
    """Holds only the stretch between two places where both sides end a sentence."""
    golds, guesses = filter(None, gold), filter(None, predicted)
    number = 0
    for sentence in golds:
        number += 1
        guess = next(guesses, None)
        if guess and _same_words(sentence, guess):
            yield word_for_word(sentence, guess)
            continue
        ours, theirs = _Side(), _Side()
        ours_ahead, theirs_ahead = ours.add(sentence), theirs.add(guess) if guess else ""
        while ours_ahead or theirs_ahead:
            agreed = len(commonprefix([ours_ahead, theirs_ahead]))  # noqa: RUF071
            ours_ahead, theirs_ahead = ours_ahead[agreed:], theirs_ahead[agreed:]
            if ours_ahead and not theirs_ahead and (more := next(guesses, None)):
                theirs_ahead = theirs.add(more)
            elif theirs_ahead and not ours_ahead and (more := next(golds, None)):
                ours_ahead = ours.add(more)
                number += 1
            elif ours_ahead or theirs_ahead:
                _differ(number, ours_ahead, theirs_ahead)
        yield from _stretch(ours, theirs, spans)
    if extra := next(guesses, None):
        _differ(number, "", "".join(extra.words))


def _same_words(gold: Sentence, predicted: Sentence) -> bool:
    pairs = zip(gold.words, predicted.words, strict=False)
    return len(gold) == len(predicted) and all(a == b or _ink(a) == _ink(b) for a, b in pairs)


def _ink(form: str) -> str:
    """Without the spaces and the invisible marks, which a tokenizer may leave out of its words."""
    # One at a time, since normalising a long run of accents together takes quadratic time.
    return "".join(
        unicodedata.normalize("NFD", letter)
        for letter in form.translate(_RESPELT)
        if not letter.isspace() and unicodedata.category(letter) != "Cf"
    )


def _differ(number: int, gold: str, predicted: str) -> NoReturn:
    ours, theirs = (repr(rest[:30]) if rest else "no more text" for rest in (gold, predicted))
    raise InputError(
        f"the gold and the predicted text part ways at gold sentence {number}: spaces aside, the "
        f"gold has {ours} where the prediction has {theirs}. Both must hold the same text"
    )


@dataclass(slots=True)
class _Side:
    """One side's part of a stretch. Extents count its characters, spaces aside."""

    sentences: list[Sentence] = field(default_factory=list)
    sentence_spans: list[Extent] = field(default_factory=list)
    words: list[tuple[Token, Extent]] = field(default_factory=list)
    multiwords: list[Extent] = field(default_factory=list)

    def add(self, sentence: Sentence) -> str:
        """Takes a sentence, and returns its characters."""
        first = end = self.sentence_spans[-1][1] if self.sentences else 0
        forms, words = [], iter(sentence)
        for token in surface_tokens(sentence):
            forms.append(_ink(token.form))
            span = end, end + len(forms[-1])
            end = span[1]
            self.words += [(next(words), span) for _ in range(token.words)]
            if token.words > 1:
                self.multiwords.append(span)
        self.sentences.append(sentence)
        self.sentence_spans.append((first, end))
        return "".join(forms)

    def grouped(self, regions: list[Extent]) -> dict[Extent, list[Token]]:
        """The words, by the region that holds them, or else by their own span."""
        groups = defaultdict(list)
        for word, (start, end) in self.words:
            last = bisect_right(regions, start, key=lambda region: region[0]) - 1
            inside = last >= 0 and end <= regions[last][1]
            groups[regions[last] if inside else (start, end)].append(word)
        return groups


def _merged(spans: list[Extent]) -> list[Extent]:
    regions: list[Extent] = []
    for start, end in sorted(spans):
        if regions and start < regions[-1][1]:
            regions[-1] = regions[-1][0], max(end, regions[-1][1])
        else:
            regions.append((start, end))
    return regions


def _matches(gold: _Side, predicted: _Side) -> Iterator[tuple[Token, Token]]:
    regions = _merged(gold.multiwords + predicted.multiwords)
    guesses = predicted.grouped(regions)
    for span, ours in gold.grouped(regions).items():
        theirs = guesses.get(span, [])
        if len(ours) == len(theirs) == 1:
            yield ours[0], theirs[0]
            continue
        first, second = (
            ["".join(composed(w.text).lower().split()) for w in own] for own in (ours, theirs)
        )
        yield from ((ours[i], theirs[j]) for i, j in _common(first, second))


def _common(first: list[str], second: list[str]) -> list[tuple[int, int]]:
    """The places of a longest common subsequence. Of several, it is the one that `udeval` takes."""
    if len(first) * len(second) > _LONGEST_TOKEN**2:
        raise InputError(f"a multiword token can be scored up to {_LONGEST_TOKEN:,} words")
    # How many words first[i:] and second[j:] have in common.
    shared = [[0] * (len(second) + 1) for _ in range(len(first) + 1)]
    for i, j in product(reversed(range(len(first))), reversed(range(len(second)))):
        alike = first[i] == second[j]
        shared[i][j] = (
            shared[i + 1][j + 1] + 1 if alike else max(shared[i + 1][j], shared[i][j + 1])
        )
    places, i, j = [], 0, 0
    while shared[i][j]:
        if first[i] == second[j]:
            places.append((i, j))
            i, j = i + 1, j + 1
        elif shared[i + 1][j] == shared[i][j]:
            i += 1
        else:
            j += 1
    return places


def _gathered(words: Sequence[Token | None]) -> Sentence:
    columns = {name: [getattr(word, name, None) for word in words] for name in COLUMNS}
    return sentence_from([word.text if word else "" for word in words], None, **columns)


def _carried(
    gold: _Side, predicted: _Side, match: dict[Token, Token], column: str
) -> list[tuple[list[Range], list[Range]]]:
    """For each gold sentence, what `Answer.spans` has for a column."""
    found: list[tuple[list[Range], list[Range]]] = [([], []) for _ in gold.sentences]
    places = [(n, at) for n, sentence in enumerate(gold.sentences) for at in range(len(sentence))]
    numbers = {match[word]: at for at, (word, _) in enumerate(gold.words) if word in match}
    starts, before = [start for _, (start, _) in gold.words], 0
    for sentence in predicted.sentences:
        for first, last, kind in ranges_in(column_of(sentence, column) or ()):
            (left, (start, _)), (right, (_, end)) = (
                predicted.words[before + at] for at in (first, last - 1)
            )
            head = numbers.get(left, max(bisect_right(starts, start) - 1, 0))
            tail = numbers.get(right, max(bisect_right(starts, end - 1) - 1, 0))
            (number, opening), (other, closing) = places[head], places[tail]
            is_exact = (
                number == other
                and (left in numbers or starts[head] == start)
                and (right in numbers or gold.words[tail][1][1] == end)
            )
            closing = closing + 1 if number == other else len(gold.sentences[number])
            found[number][not is_exact].append((opening, closing, kind))
        before += len(sentence)
    return found


def _stretch(gold: _Side, predicted: _Side, columns: Sequence[str]) -> Iterator[Answer]:
    """The first gold sentence answers for whatever the tagger added to the stretch."""
    match = dict(_matches(gold, predicted))
    matched, spans = set(match.values()), set(predicted.sentence_spans)
    strays = _gathered([word for word, _ in predicted.words if word not in matched])
    carried = {name: _carried(gold, predicted, match, name) for name in columns}
    for place, sentence in enumerate(gold.sentences):
        guesses = [match.get(word) for word in sentence]
        yield Answer(
            sentence,
            _gathered(guesses),
            [guess.confidence if guess else None for guess in guesses],
            missed=[index for index, guess in enumerate(guesses) if not guess],
            strays=None if place else strays,
            sentences_predicted=0 if place else len(predicted.sentences),
            sentence_found=gold.sentence_spans[place] in spans,
            spans={name: own[place] for name, own in carried.items()},
        )
