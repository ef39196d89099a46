"""Learns where sentences end: logistic regression over the gaps that no verdict decides."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wordclass import native
from wordclass.core.strings import Strings
from wordclass.models.parts import Part
from wordclass.splitting.ends import signs
from wordclass.splitting.ends.contexts import ENDS, JOINS, SLOTS, ChunkedText, Habits, slot, walk
from wordclass.splitting.ends.judge import TERMS, Classifier, SentenceEnds, Verdicts
from wordclass.splitting.english import English
from wordclass.splitting.sentences import ENDS_BEFORE, Closing
from wordclass.splitting.splitter import CompiledSplitter, Splitter
from wordclass.splitting.tokenizer import LAYOUTS
from wordclass.training.splitting.english_signs import WORD_SIGNS
from wordclass.training.splitting.habits import learn_words
from wordclass.training.splitting.regression import fit_logistic
from wordclass.training.splitting.verdicts import TOLD, VERDICTS

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from wordclass.core.views import Sentence
    from wordclass.splitting.rules import Rules
    from wordclass.training.splitting.written import Written

# A feature joins the traits that "+" parts. The first also carries the rules' own opinion.
FEATURES = """
    last.closing+next.opening last.word next.word before.word second.word last.word+next.word
    last.outline next.outline last.tail+next.head last.outline+next.outline
    before.outline+last.outline+next.head last.tail+next.outline+second.outline
    earlier.head+before.head+last.head+last.tail last.tail+next.head+second.head+third.head
    last.word+last.tail next.word+next.head last.tail+next.word+next.head
    last.word+last.tail+next.head last.ending+last.tail next.ending+next.head last.tag+last.tail
    next.tag+next.head last.tag+next.tag last.tail+next.tag+second.tag before.tag+last.tag+last.tail
    next.tag+second.tag+third.tag last.tail+next.word+second.tag last.tail+next.head+next.capital
    last.tail+next.head+next.starts last.ends+last.tail last.tail+next.capital+next.starts
    last.ends+last.head+next.capital+next.head last.tail+last.clipped+last.length
    last.tail+last.clipped+next.head last.head+last.capital+next.head+next.capital
    next.capital+second.head+second.capital before.head+last.head+last.capital+last.tail
    first.head+last.tail+next.head first.word+sentence.size first.outline+sentence.size+last.tail
    sentence.size+sentence.verbs+last.tail ahead.size+ahead.verbs+last.tail
    sentence.verbs+ahead.verbs+last.tail+next.head sentence.open+last.tail sentence.open+next.head
    ahead.open+last.tail+next.head ahead.open+next.outline ahead.open+next.capital+last.tail
    last.ends+last.length+last.tail+next.capital before.word+last.word next.word+second.word
"""
WEIGHTS = 1 << 18
_PRIOR = 2.0  # the log-odds that the rules are right, until the corpus says otherwise
_STEP = 1 / 32  # of log-odds, in the stored weights

MOST_UNTAGGED = 100_000_000  # characters that are read; more would change little
_MOST_PROSE = 12_000_000  # of them, those that are searched for false ends
_MOST_CORRECTIONS = 0.08  # of the corpus's examples
_AMPLE = 2_000_000  # characters, in which a word that is never seen bare is suspect

ENDS_BY_RULE = np.array([[own in ENDS_BEFORE.get(row, ()) for own in range(8)] for row in range(8)])


def _classifier() -> Classifier:
    """With all weights zero."""
    features = FEATURES.split()
    slots = np.zeros((len(features), TERMS), np.uint8)
    factors = np.random.default_rng(0).integers(1 << 32, size=(len(slots), TERMS + 1), dtype="u4")
    factors |= 1
    for row, feature in enumerate(features):
        own = [slot(*term.split(".")) for term in feature.split("+")]
        slots[row, : len(own)] = own
        factors[row, len(own) : TERMS] = 0
    return Classifier(slots, factors, np.zeros(WEIGHTS, np.int8))


class _Gaps(NamedTuple):
    contexts: NDArray[np.int64]  # [gaps, SLOTS]
    ends: NDArray[np.bool_]  # [gaps]


def _part(words: Habits, classifier: Classifier, dropped: Collection[str] = ()) -> Part:
    return Part({}, words._asdict() | classifier._asdict() | _verdicts(dropped)._asdict())


def _verdicts(dropped: Collection[str] = ()) -> Verdicts:
    return Verdicts.of(
        [(own.outcome, own.clauses()) for own in VERDICTS if own.name not in dropped]
    )


def _splitter(rules: Rules, part: Part) -> Splitter:
    return (CompiledSplitter if native.core else Splitter)(rules, SentenceEnds(part), Strings())


def _examples(reading: ChunkedText, words: Habits, opens: NDArray[np.bool_]) -> _Gaps:
    """The doubtful gaps, where `opens` [chunks] marks each sentence's first chunk."""
    contexts: dict[int, NDArray[np.int64]] = {}

    def note(gap: int, context: NDArray[np.int64]) -> int:
        contexts[gap] = context
        return ENDS if opens[gap] else JOINS

    walk(reading, words, note)
    found = np.array(list(contexts.values()), np.int64).reshape(-1, SLOTS)
    return _Gaps(found, opens[list(contexts)])


def _contradicted(examples: _Gaps) -> set[str]:
    """The verdicts that go against this corpus's conventions."""
    fitting = _verdicts().fitting(examples.contexts)
    decided = fitting.any(1)
    verdicts = (VERDICTS[number] for number in fitting[decided].argmax(1))
    uses = Counter(
        (verdict.name, (verdict.outcome == ENDS) == ends)
        for verdict, ends in zip(verdicts, examples.ends[decided].tolist(), strict=True)
    )
    return {name for name, _ in uses if uses[name, False] > 2 + uses[name, True] / 2} - {TOLD}


def _prior(classifier: Classifier) -> NDArray[np.float64]:
    closings, openings = np.indices(ENDS_BY_RULE.shape).reshape(2, -1)
    contexts = np.zeros((len(closings), SLOTS), np.int64)
    contexts[:, slot("last", "closing")], contexts[:, slot("next", "opening")] = closings, openings
    prior = np.zeros(WEIGHTS)
    prior[classifier.places(contexts)[:, 0]] = np.where(ENDS_BY_RULE.ravel(), _PRIOR, -_PRIOR)
    return prior


def _fitted(examples: _Gaps, words: Habits, dropped: set[str]) -> Part:
    classifier = _classifier()
    weights = fit_logistic(classifier.places(examples.contexts), examples.ends, _prior(classifier))
    classifier.weights[:] = np.clip(np.rint(weights / _STEP), -127, 127)
    return _part(words, classifier, dropped)


def _first_lines(untagged: Iterable[str]) -> Iterator[str]:
    left = MOST_UNTAGGED
    for line in untagged:
        yield line[:left]
        if (left := left - len(line) - 1) <= 0:
            return


def _prose(lines: list[str]) -> list[str]:
    """An even sample of the lines that open and close as whole sentences do."""
    step = 1 + sum(map(len, lines)) // (2 * _MOST_PROSE)
    sample = (line.strip() for line in lines[::step] if 40 < len(line) < 5000)
    return [line for line in sample if line[0].isupper() and line.rstrip('"”»')[-1] in ".?!"]


def _corrections(part: Part, prose: list[str], rules: Rules, most: int) -> _Gaps:
    """The gaps with no stop in the paragraphs of `prose` where `part` sees an end at one.

    A treebank of web text teaches that sentences often end with no stop. Careful prose shows, with
    no labels, where that lesson goes too far.
    """
    splitter, text = _splitter(rules, part), "\n\n".join(prose)
    batch, (starts, ends) = splitter.split(text, LAYOUTS["text"], False, True)
    spans = batch.spans
    assert spans
    firsts = spans.starts[spans.bounds[:-1]][~spans.opens_paragraph]
    before = starts.searchsorted(firsts) - 1
    lasts = [text[start:end] for start, end in zip(starts[before], ends[before], strict=True)]
    bare = firsts[[shape.closing == Closing.NONE for shape in rules.shapes(lasts)]]
    limits = np.cumsum([len(line) + 2 for line in prose])
    wrong = np.unique(limits.searchsorted(bare, "right"))
    wrong = np.random.default_rng(0).permutation(wrong)[: most // 4]
    reading = splitter.read("\n\n".join(prose[line] for line in wrong), LAYOUTS["text"])
    openings, closings = reading.edges()
    opens = np.append(False, ENDS_BY_RULE[closings[:-1], openings[1:]])
    contexts, answers = _examples(reading, SentenceEnds(part).habits, opens)
    unmarked = contexts[:, slot("last", "closing")] == Closing.NONE
    chosen = (unmarked & (contexts[:, slot("last", "signs")] & signs.FINAL == 0)).nonzero()[0]
    return _Gaps(contexts[chosen[:most]], answers[chosen[:most]])


def learn_sentence_ends(
    written: Written, rules: Rules, untagged: Iterable[str], tagged: Iterable[Sentence]
) -> Part:
    """`untagged` has the lines of any text, and `tagged` the sentences of `written`."""
    lines = list(_first_lines(untagged))
    words = learn_words(
        chain([written.text], lines), tagged, WORD_SIGNS if isinstance(rules, English) else {}
    )
    reading = _splitter(rules, _part(words, _classifier())).read(written.text, LAYOUTS["text"])
    examples = _examples(
        reading, words, np.isin(reading.chunks.starts, written.starts[written.bounds[:-1]])
    )
    dropped = _contradicted(examples)
    if len(written.text) + sum(map(len, lines)) < _AMPLE:
        dropped.add("unknown")
    part = _fitted(examples, words, dropped)
    if prose := _prose(lines):
        more = _corrections(part, prose, rules, int(_MOST_CORRECTIONS * len(examples.ends)))
        if len(more.ends):
            contexts = np.concatenate([examples.contexts, more.contexts])
            part = _fitted(_Gaps(contexts, np.append(examples.ends, more.ends)), words, dropped)
    return part
