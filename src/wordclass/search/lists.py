"""Frequency lists, keywords and collocates, of files or of a program's sentences."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from wordclass.errors import InputError
from wordclass.formats.spelling import is_punctuation
from wordclass.search import measures
from wordclass.search.counting import Items, Spelt, Tally, spelt
from wordclass.search.grouping import Grouping
from wordclass.search.matcher import Hits, Matcher
from wordclass.search.needs import Needs, Searched, heading_of
from wordclass.search.passages import Part, Passage
from wordclass.search.saved import SavedList
from wordclass.search.trie import grown

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from wordclass.search.trie import Numbers

FREQUENCIES = ("count", "per_million", "documents", "dp")
KEYWORDS = ("count", "reference_count", *measures.KEYNESS, "documents", "dp")
COLLOCATES = ("count", "frequency", *measures.ASSOCIATION)
_ROWS_AT_ONCE = 10_000
_PLACES = 10  # a measure's decimals; later ones hang on the order of a sum

Row = tuple[Any, ...]
Watcher = Callable[[Sequence[Part], "Numbers", "Numbers"], object]  # parts, edges, hits' words


@dataclass
class Listing:
    names: list[str]  # of the columns that say what a row is about
    figures: Sequence[str]  # of those that follow them
    rows: Iterator[list[Row]]  # some at a time
    hits: int  # the matches, of the node for collocates
    words: int
    groups: Sequence[Any] = ()  # in order, where the first column has them
    other_words: int = 0  # of a reference

    @property
    def header(self) -> list[str]:
        return [*self.names, *self.figures]


def _in_rows(order: Numbers, columns: Callable[[Numbers], list[Any]]) -> Iterator[list[Row]]:
    for first in range(0, len(order), _ROWS_AT_ONCE):
        cells = columns(order[first : first + _ROWS_AT_ONCE])
        yield [
            *zip(*(own if isinstance(own, list) else own.tolist() for own in cells), strict=True)
        ]


def _hits_of(matcher: Matcher | None, passage: Passage) -> Hits:
    if matcher:
        return matcher.matches(passage).counted()
    return Hits(np.arange(passage.size), np.arange(1, passage.size + 1))


def _tallied(
    corpus: Searched,
    matcher: Matcher | None,
    columns: Sequence[str],
    items: Items,
    grouping: Grouping,
    watch: Watcher | None = None,
) -> Tally:
    def work(passage: Passage) -> tuple[Spelt, list[Part], Numbers]:
        found = spelt(passage, columns, _hits_of(matcher, passage))
        return found, passage.parts, passage.bounds[passage.edges]

    tally = Tally(items)
    for found, parts, edges in corpus.through(Needs(filter(None, [matcher]), columns), work):
        tally.add(found, *grouping.documents(parts, edges))
        if watch:
            watch(parts, edges, found.hits.firsts)
    return tally


def frequencies(
    corpus: Searched,
    matcher: Matcher,
    columns: Sequence[str],
    by: str | None = None,
    watch: Watcher | None = None,
) -> Listing:
    """Group by group, commonest first. With no columns, each group has one row."""
    items = Items(len(columns))
    tally = _tallied(corpus, matcher, columns, items, grouping := Grouping(by, items.groups), watch)
    if words := int(tally.words.sum()):
        grouping.check()
    heads = items.of_groups()[tally.words[: len(items.groups)] > 0]
    places, group_places = items.close()
    counts, documents, spread = tally.totals()
    heads = heads[places[heads].argsort()]
    order = np.flatnonzero(counts) if columns else heads
    order = order[np.lexsort((places[order], -counts[order], group_places[order]))]

    def cells(some: Numbers) -> list[Any]:
        groups, values = items.spellings(some)
        rates = (counts[some] * 1e6 / tally.words[groups]).round(2)
        labels = [[grouping.labels[at] for at in groups.tolist()]] if by else []
        return [*labels, *values, counts[some], rates, documents[some], spread[some].round(_PLACES)]

    names = [*map(heading_of, columns)]
    names = [f"record_{by}" if by in (*names, *FREQUENCIES) else by, *names] if by else names
    groups = [grouping.labels[at] for at in items.spellings(heads)[0]] if by else []
    return Listing(names, FREQUENCIES, _in_rows(order, cells), int(counts.sum()), words, groups)


class Ranking(NamedTuple):
    least: int  # the lowest count that is listed
    measure: str  # that sorts the list


def _ranked(
    items: Items, listed: Numbers, figures: dict[str, NDArray[Any]], by: NDArray[Any]
) -> Iterator[list[Row]]:
    """`figures` and `by` are [listed]."""
    order = np.lexsort((items.close()[0][listed], -by.round(_PLACES)))

    def cells(some: Numbers) -> list[Any]:
        values = items.spellings(listed[some])[1]
        return [*values, *(own[some].round(_PLACES) for own in figures.values())]

    return _in_rows(order, cells)


def keywords(
    corpus: Searched,
    reference: Searched | SavedList,
    matcher: Matcher | None,
    columns: Sequence[str],
    ranking: Ranking,
    negative: bool = False,
) -> Listing:
    """What the corpus has more of than the reference, or if `negative`, less."""
    items = Items(len(columns))
    if isinstance(reference, SavedList):
        others, other_words = reference.counts(items, columns), reference.words
    else:
        other = _tallied(reference, matcher, columns, items, Grouping(None, items.groups))
        others, other_words = other.totals()[0], int(other.words.sum())
    tally = _tallied(corpus, matcher, columns, items, Grouping(None, items.groups))
    (counts, documents, spread), words = tally.totals(), int(tally.words.sum())
    others = grown(others, len(counts))[: len(counts)]
    surplus = (counts * float(other_words) - others * float(words)) * (-1 if negative else 1)
    listed = np.flatnonzero((surplus > 0) & ((others if negative else counts) >= ranking.least))
    figures: dict[str, NDArray[Any]] = {"count": counts[listed], "reference_count": others[listed]}
    figures |= measures.keyness(counts[listed], others[listed], words or 1, other_words or 1)
    figures |= {"documents": documents[listed], "dp": spread[listed]}
    rows = _ranked(items, listed, figures, abs(figures[ranking.measure]))
    names = [*map(heading_of, columns)]
    return Listing(names, KEYWORDS, rows, int(counts.sum()), words, (), other_words)


def _words_of(passage: Passage) -> Hits:
    """All but punctuation, which a corpus without UPOS shows by its characters."""
    is_mark = (upos := passage.column("upos")).among({"PUNCT"})
    if None in upos.table:
        spellings = passage.column("word")
        is_mark |= upos.missing() & spellings.among({*filter(is_punctuation, spellings.table)})
    words = np.flatnonzero(~is_mark)
    return Hits(words, words + 1)


def _nodes_near(passage: Passage, nodes: Hits, others: Hits, left: int, right: int) -> Numbers:
    """[others]: how many nodes of its sentence have it in their window, by its nearest word."""
    sentences = passage.sentences_of(others.firsts)
    lowest = np.maximum(others.firsts - right, passage.bounds[sentences])
    highest = np.minimum(others.lasts + left, passage.bounds[sentences + 1])
    firsts, lasts = np.sort(nodes.firsts), np.sort(nodes.lasts)
    before = lasts.searchsorted(others.firsts, "right") - lasts.searchsorted(lowest, "right")
    return before + firsts.searchsorted(highest) - firsts.searchsorted(others.lasts)


def collocates(
    corpus: Searched,
    node: Matcher,
    wanted: Matcher | None,
    columns: Sequence[str],
    window: tuple[int, int],
    ranking: Ranking,
) -> Listing:
    """The words near the node's matches, or the matches of `wanted` that are."""
    if not sum(window):
        raise InputError("the window holds no word. Make it 1 or more on at least one side")

    def work(passage: Passage) -> tuple[Spelt, Numbers, int, int]:
        nodes = _hits_of(node, passage)
        others = _hits_of(wanted, passage) if wanted else _words_of(passage)
        near = _nodes_near(passage, nodes, others, *window)
        return spelt(passage, columns, others), near, len(nodes.firsts), passage.size

    items, nodes, words = Items(len(columns)), 0, 0
    pairs, uses = np.zeros((2, 1), np.int64)  # each [items]
    needs = Needs(filter(None, [node, wanted]), columns, () if wanted else ["upos"])
    for found, near, matches, size in corpus.through(needs, work):
        own = items.of(found)
        pairs, uses = grown(pairs, len(items)), grown(uses, len(items))
        np.add.at(pairs, own, near)
        np.add.at(uses, own, 1)
        nodes, words = nodes + matches, words + size
    listed = np.flatnonzero(pairs >= ranking.least)
    figures: dict[str, NDArray[Any]] = {"count": pairs[listed], "frequency": uses[listed]}
    figures |= measures.association(pairs[listed], nodes, uses[listed], words or 1, sum(window))
    rows = _ranked(items, listed, figures, figures[ranking.measure])
    return Listing([*map(heading_of, columns)], COLLOCATES, rows, nodes, words)
