"""`wordclass.frequencies`, `keywords` and `collocates`: lists from a program's sentences."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike as OsPathLike
from typing import Any

from wordclass.errors import ArgumentTypeError, InputError, whole_number
from wordclass.files.access import PathLike
from wordclass.search import lists, measures
from wordclass.search.matcher import Matcher
from wordclass.search.needs import columns_listed
from wordclass.search.saved import SavedList
from wordclass.search.sentences import Sentences, Tagged

Columns = dict[str, list[Any]]
WIDEST_WINDOW = 99_999  # words at a side


def _as_columns(listing: lists.Listing) -> Columns:
    found: Columns = {name: [] for name in listing.header}
    for rows in listing.rows:
        for column, cells in zip(found.values(), zip(*rows, strict=True), strict=True):
            column += cells
    return found


def _ranking(min_count: int, sort: str, known: Sequence[str]) -> lists.Ranking:
    if whole_number(min_count, "min_count") < 1:
        raise InputError(f"min_count must be 1 or more, not {min_count}")
    if sort not in (*known, "count"):
        raise InputError(f"sort must be one of {', '.join(known)} and count, not {sort!r}")
    return lists.Ranking(min_count, sort)


def frequencies(
    pattern: str,
    sentences: Tagged,
    *,
    count: str | Iterable[str] | None = "lemma",
    by: str | None = None,
) -> Columns:
    """How often each match occurs, commonest first, as a dict of columns.

    The columns are those of `by` and `count`, then count, per_million, documents and dp.

    Args:
        pattern: as for `find`. If it has a target, marked with @, only that is counted.
        sentences: a Document, or any iterable of Sentences or Documents.
        count: the columns that tell matches apart, such as "lemma,upos"; "word%c" is the word in
            lower case. With None, all matches count together.
        by: counts each group apart: "document", "file", "folder", or a field of the documents.
    """
    if not isinstance(by, str | None):
        raise ArgumentTypeError(f"by must be a field's name, not {type(by).__name__}")
    columns = [] if count is None else columns_listed(count)
    return _as_columns(lists.frequencies(Sentences(sentences), Matcher(pattern), columns, by))


def keywords(
    sentences: Tagged,
    reference: Tagged | Mapping[str, Sequence[Any]] | PathLike,
    *,
    pattern: str | None = None,
    count: str | Iterable[str] | None = None,
    min_count: int = 5,
    sort: str = "log_likelihood",
    negative: bool = False,
) -> Columns:
    """What is more frequent in the sentences than in a reference, as a dict of columns.

    The columns are those of `count`, then count, reference_count, log_likelihood, log_ratio,
    documents and dp.

    Args:
        reference: other sentences, a result of `frequencies`, or the file of a frequency list.
        pattern: counts its matches in place of single words, as in "<np> []+ </np>".
        count: as for `frequencies`. By default "lemma", or what a reference list counts.
        min_count: the fewest occurrences that are listed.
        sort: "log_likelihood", "log_ratio" or "count".
        negative: lists what the reference has more of.
    """
    other: SavedList | Sentences | None
    if isinstance(reference, str | OsPathLike):
        if not (other := SavedList.in_file(reference)):
            raise InputError(
                f"{str(reference)[:200]} is not the file of a frequency list. For a corpus, give "
                "its tagged sentences"
            )
    elif isinstance(reference, Mapping):
        other = SavedList.of_columns(reference)
    else:
        other = Sentences(reference)
    columns = columns_listed(count or (other.columns if isinstance(other, SavedList) else "lemma"))
    matcher = None if pattern is None else Matcher(pattern)
    ranking = _ranking(min_count, sort, measures.KEYNESS)
    found = lists.keywords(Sentences(sentences), other, matcher, columns, ranking, negative)
    return _as_columns(found)


def collocates(
    pattern: str,
    sentences: Tagged,
    *,
    window: int | tuple[int, int] = 5,
    with_: str | None = None,
    count: str | Iterable[str] = "lemma",
    min_count: int = 3,
    sort: str = "log_dice",
) -> Columns:
    """The words that stand near a pattern's matches, as a dict of columns.

    The columns are those of `count`, then count, frequency, log_dice, mi, t and log_likelihood.

    Args:
        pattern: as for `find`. If it has a target, marked with @, the window is around that.
        window: how many words at each side, or at the left and at the right, within the sentence.
        with_: a pattern for the collocates. By default, any word but punctuation.
        count: as for `frequencies`.
        min_count: the fewest occurrences in the window that are listed.
        sort: "log_dice", "mi", "t", "log_likelihood" or "count".
    """
    sides = window if isinstance(window, tuple | list) and len(window) == 2 else (window, window)
    left, right = (whole_number(own, "window") for own in sides)
    if not (0 <= left <= WIDEST_WINDOW and 0 <= right <= WIDEST_WINDOW):
        raise InputError(f"a window has 0 to {WIDEST_WINDOW:,} words at a side, not {window!r}")
    matchers = Matcher(pattern), None if with_ is None else Matcher(with_)
    ranking = _ranking(min_count, sort, measures.ASSOCIATION)
    columns = columns_listed(count)
    return _as_columns(
        lists.collocates(Sentences(sentences), *matchers, columns, (left, right), ranking)
    )
