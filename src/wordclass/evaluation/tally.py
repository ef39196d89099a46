"""Counts that grow with the number of tags, not with the corpus, and the scores they give."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from wordclass.core.columns import Tags
from wordclass.evaluation.alignment import Answer
from wordclass.evaluation.figures import Column, Confusion, Example, Retrieval
from wordclass.evaluation.statistics import per_cent, ratio_with_interval

UNSEEN, AMBIGUOUS = 0, 2  # as a model's `tag_counts` has them
NO_TAG = "_"

Marks = dict[int, bool]  # whether each labelled word of a sentence is right

_EXAMPLES = 5
_ERRORS_HELD, _ERRORS_SHOWN = 5000, 100  # kinds of error, in an open-ended column
_CONTEXT = 6  # words on each side


def retrieval(right: int, gold: int, predicted: int) -> Retrieval:
    f1 = 200 * right / max(gold + predicted, 1)
    return Retrieval(gold, predicted, per_cent(right, predicted), per_cent(right, gold), f1)


@dataclass
class Tally:
    """The counts of one column. Those of all columns together have no tags and no confusions."""

    open_ended: bool = False  # too many values to list: it keeps only the commonest errors
    sentences: Counter[tuple[int, float]] = field(default_factory=Counter)  # by (right, out of)
    kinds: Counter[tuple[int, bool]] = field(default_factory=Counter)  # by (tag count, right)
    whole: Counter[bool] = field(default_factory=Counter)
    words: int = 0
    # By (gold, predicted) tag. None is a word that the other side does not have.
    pairs: Counter[tuple[str | None, str | None]] = field(default_factory=Counter)
    examples: dict[tuple[str, str], list[Example]] = field(
        default_factory=lambda: defaultdict(list)
    )

    def add_tags(
        self, answer: Answer, number: int, gold: Tags, predicted: Tags, strays: Tags
    ) -> Marks:
        """Counts the tags of sentence `number`, and returns whether each labelled word is right."""
        given: Tags = [tag or NO_TAG for tag in predicted]
        for index in answer.missed:
            given[index] = None
        marks = {index: tag == given[index] for index, tag in enumerate(gold) if tag}
        if self.open_ended:
            self._forget_rare_errors()
            self.pairs.update([(gold[i], given[i]) for i in marks if given[i] and not marks[i]])
        elif marks:
            self.pairs.update([(gold[index], given[index]) for index in marks])
            self.pairs.update([(None, tag or NO_TAG) for tag in strays])
        for index, right in marks.items():
            if not right and (ours := gold[index]) and (theirs := given[index]):
                _remember(self.examples[ours, theirs], answer.gold.words, index, number)
        return marks

    def _forget_rare_errors(self) -> None:
        if len(self.pairs) > _ERRORS_HELD:
            for pair in sorted(self.examples, key=self.pairs.__getitem__)[: -_ERRORS_HELD // 2]:
                del self.pairs[pair], self.examples[pair]

    def add_marks(self, answer: Answer, marks: Marks, kinds: Sequence[int]) -> None:
        if not marks:
            return
        # The mean of the two sides' word counts makes the ratio an F1, or accuracy if they agree.
        surplus = len(answer.strays or ()) - sum(index in marks for index in answer.missed)
        self.sentences[sum(marks.values()), len(marks) + surplus / 2] += 1
        self.whole[all(marks.values())] += 1
        self.words += len(marks)
        if kinds:
            self.kinds.update([(kinds[index], right) for index, right in marks.items()])

    def tags(self) -> dict[str, Retrieval]:
        gold: Counter[str | None] = Counter()
        predicted: Counter[str | None] = Counter()
        for (ours, theirs), count in self.pairs.items():
            gold[ours] += count
            predicted[theirs] += count
        names = sorted(filter(None, {*gold, *predicted}), key=lambda tag: (-gold[tag], tag))
        return {tag: retrieval(self.pairs[tag, tag], gold[tag], predicted[tag]) for tag in names}

    def column(self) -> Column:
        accuracy, interval = ratio_with_interval(self.sentences)
        unseen, ambiguous = (
            self.kinds[k, True] + self.kinds[k, False] for k in (UNSEEN, AMBIGUOUS)
        )
        confusions = [Confusion(*pair, self.pairs[pair], e) for pair, e in self.examples.items()]
        confusions.sort(key=lambda c: (-c.count, c.gold, c.predicted))
        return Column(
            accuracy=accuracy,
            interval=interval,
            words=self.words,
            unseen=per_cent(self.kinds[UNSEEN, True], unseen),
            unseen_words=unseen,
            ambiguous=per_cent(self.kinds[AMBIGUOUS, True], ambiguous),
            ambiguous_words=ambiguous,
            whole_sentences=per_cent(self.whole[True], self.whole.total()),
            tags={} if self.open_ended else self.tags(),
            confusions=confusions[:_ERRORS_SHOWN] if self.open_ended else confusions,
        )


def _remember(examples: list[Example], words: list[str], index: int, number: int) -> None:
    """Keeps the first few examples, each of another word."""
    if len(examples) < _EXAMPLES and all(example.word != words[index] for example in examples):
        examples.append(example_at(words, index, index + 1, number))


def example_at(words: list[str], first: int, last: int, number: int) -> Example:
    parts = (
        words[max(0, first - _CONTEXT) : first],
        words[first:last],
        words[last : last + _CONTEXT],
    )
    return Example(number, *map(" ".join, parts))
