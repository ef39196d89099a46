"""Counts the right answers in each column, and decides what the user should be told of them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from wordclass.core.columns import COLUMNS, LABEL_COLUMNS, SPAN_COLUMNS
from wordclass.core.storage import sentence_from, stated
from wordclass.errors import InputError
from wordclass.evaluation import statistics
from wordclass.evaluation.alignment import Answer
from wordclass.evaluation.figures import (
    ALL,
    LEMMA,
    OPEN_ENDED,
    REVIEWED,
    SCORED,
    UDEVAL_LEMMA,
    VARIANTS,
)
from wordclass.evaluation.marking import paired, sources_of, tags_of
from wordclass.evaluation.report import title
from wordclass.evaluation.scores import Scores
from wordclass.evaluation.span_tally import SpanTally
from wordclass.evaluation.tally import Marks, Tally, retrieval
from wordclass.pipeline.lacking import where_to_get
from wordclass.tagger import Tagger, model_of
from wordclass.training.labels import columns_in

_BATCH = 500  # sentences whose distinct words are looked up in the model at once
_LEAST_OVERLAP = 2 / 3  # of the gold words, with tags that the tagger has
_TELLING = 20  # wrong tags, beside which a column without any error was hardly predicted


class Scorer:
    """`label` has those of the tagger's `columns` that its confidence is about."""

    def __init__(
        self,
        corpus: str,
        columns: Sequence[str],
        label: Sequence[str],
        tagset: str | None,
        tagger: Tagger | None,
    ) -> None:
        self._corpus, self._columns, self._label, self._tagger = corpus, columns, label, tagger
        # For each thing scored, the tagger's columns that it comes from.
        names = [name for name in SCORED if sources_of(name)[0] in columns]
        self._sources = {name: list(sources_of(name)) for name in names}
        if tagset:
            name = "xpos" if tagset == "penn" else tagset
            self._sources = {name: [own for own in sources_of(name) if own in self._columns]}
            if not self._sources[name]:
                raise InputError(
                    f"{tagset} cannot be scored: the tagger gives only {_listed(self._columns)}"
                )
        self._tallies = {name: Tally(name in OPEN_ENDED) for name in (*self._sources, ALL)}
        self.spans = {
            name: SpanTally(name) for name in SPAN_COLUMNS if name in columns and not tagset
        }
        self._gold_columns: set[str] = set()
        self._counts: Counter[str] = Counter()
        self._reviewed: statistics.Outcomes = Counter()
        self._calibrated: statistics.Outcomes = Counter()
        self.notes: list[str] = []

    def add(self, answers: Iterator[tuple[int, Answer]]) -> None:
        """Each comes with its sentence's number in the corpus."""
        while batch := list(islice(answers, _BATCH)):
            tag_counts = {}
            if self._tagger:
                words = list({word for _, answer in batch for word in answer.gold.words})
                for column, *_ in self._sources.values():
                    known = column if column in self._label else self._label[0]
                    counts = model_of(self._tagger).tag_counts(words, known).tolist()
                    tag_counts[column] = dict(zip(words, counts, strict=True))
            for number, answer in batch:
                self._add(number, answer, tag_counts)

    def _add(self, number: int, answer: Answer, tag_counts: dict[str, dict[str, int]]) -> None:
        gold, strays = answer.gold, answer.strays or sentence_from([])
        self._counts.update(
            words=len(gold),
            missed=len(answer.missed),
            strays=len(strays),
            sentences=1,
            sentences_found=answer.sentence_found,
            sentences_predicted=answer.sentences_predicted,
        )
        self._gold_columns.update(columns_in([gold]), (n for n in SPAN_COLUMNS if stated(gold, n)))
        for own_spans in self.spans.values():
            own_spans.add(answer, number)
        marked: dict[str, Marks] = {}
        kinds: list[int] = []
        for name, sources in self._sources.items():
            tally = self._tallies[name]
            ours, theirs = paired(gold, answer.predicted, name, sources)
            if marks := tally.add_tags(
                answer, number, ours, theirs, tags_of(strays, name, sources)
            ):
                own = [tag_counts[sources[0]][word] for word in gold.words] if tag_counts else []
                tally.add_marks(answer, marks, own)
                if not tally.open_ended:
                    marked[name] = marks
                    kinds = list(map(max, own, kinds or own))
        self._tallies[ALL].add_marks(answer, _together(marked.values()), kinds)
        self._add_confidences(
            answer, {n: marks for n, marks in marked.items() if self._sources[n][0] in self._label}
        )

    def _add_confidences(self, answer: Answer, marked: dict[str, Marks]) -> None:
        # Rounding bounds the number of counts. A model whose sums overflow gives no confidence.
        outcomes = {
            index: (round(confidence, 4), not right)
            for index, right in _together(marked.values()).items()
            if (confidence := answer.confidences[index]) is not None and 0 <= confidence < 2
        }
        self._reviewed.update(outcomes.values())
        # A confidence is that of the whole label, so only a word with all its tags can test it.
        if set(marked) == set(self._label):
            self._calibrated.update(
                outcomes[index] for index in set(outcomes).intersection(*marked.values())
            )

    def _scored(self) -> list[str]:
        tallies = self._tallies
        tags = [n for n in self._sources if tallies[n].words and not tallies[n].open_ended]
        scored = tags + [ALL] * (len(tags) > 1)
        for name in filter(OPEN_ENDED.__contains__, self._sources):
            own, plain = tallies[name], tallies[VARIANTS.get(name, name)]
            if plain.words and (own is plain or own.sentences != plain.sentences):
                scored.append(name)
        return scored

    def scores(self, raw: bool) -> Scores:
        spans = {name: own.scores() for name, own in self.spans.items() if own.sentences}
        if not (scored := self._scored()) and not spans:
            raise self._nothing_to_score()
        count = self._counts
        found = count["words"] - count["missed"]
        splitting = {
            "words": retrieval(found, count["words"], found + count["strays"]),
            "sentences": retrieval(
                count["sentences_found"], count["sentences"], count["sentences_predicted"]
            ),
        }
        split_alike = not raw and all(own.f1 == 100 for own in splitting.values())
        return Scores(
            words=count["words"],
            sentences=count["sentences"],
            columns={name: self._tallies[name].column() for name in scored},
            splitting={} if split_alike else splitting,
            calibration_error=statistics.calibration_error(self._calibrated),
            errors_in_least_confident=statistics.errors_found(self._reviewed, REVIEWED),
            notes=self.notes + [note for name in scored for note in self._notes_on(name)],
            spans=spans,
        )

    def _nothing_to_score(self) -> InputError:
        if not self._gold_columns:
            return InputError(
                f"{self._corpus} has no tags to score against. Give a tagged corpus, and check "
                "that --from (format= in Python) names its format"
            )
        mend = where_to_get(min(self._gold_columns)) if self._tagger else ""
        return InputError(
            f"{self._corpus} has {_listed(self._gold_columns)}, "
            f"and no tags that can be scored as {_listed([*self._sources, *self.spans])}{mend}"
        )

    def _notes_on(self, name: str) -> Iterator[str]:
        tally, words = self._tallies[name], self._counts["words"]
        if name == LEMMA and tally.words < words:
            yield (
                f"{words - tally.words:,} of the {words:,} words have no gold lemma. They are left "
                f"out of {title(LEMMA)}, and count as right in {title(UDEVAL_LEMMA)}."
            )
        is_perfect = name in COLUMNS and not tally.whole[False]
        if is_perfect and not self._tagger and self._tallies[ALL].whole[False] >= _TELLING:
            yield (
                f"{title(name)} has no error, even where other tags are wrong. If the tagger "
                "copied that column from its input, the score is not its own."
            )
        if name == ALL or tally.open_ended:
            return
        if tally.words < words:
            yield (
                f"{tally.words:,} of the {words:,} words have a gold {_listed([name])} tag. "
                "Only they count towards its scores."
            )
        tags = tally.tags()
        known = {tag for tag, counts in tags.items() if counts.predicted}
        if self._tagger and name in LABEL_COLUMNS:
            place = LABEL_COLUMNS.index(name)
            known.update(filter(None, (own[place] for own in model_of(self._tagger).labels)))
        foreign = [tag for tag in tags if tag not in known]
        overlap = 1 - sum(tags[tag].gold for tag in foreign) / tally.words
        if overlap < _LEAST_OVERLAP:
            yield (
                f"The gold {_listed([name])} tags and the tagger's barely overlap: only "
                f"{overlap:.0%} of the words have a tag that it uses, and it never gives "
                f"{', '.join(foreign[:5])}. They may be different tag sets, and then the score "
                "says little."
            )


def _together(marked: Iterable[Marks]) -> Marks:
    together: Marks = {}
    for marks in marked:
        together |= {index: right and together.get(index, True) for index, right in marks.items()}
    return together


def _listed(names: Iterable[str]) -> str:
    return " and ".join(sorted(map(title, names)))
