"""Reads a user's list of forms, tags, lemmas and features."""

from __future__ import annotations

import csv
import re
import sys
import warnings
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from wordclass.core.columns import Label, tag_spellings
from wordclass.core.strings import plain
from wordclass.errors import InputError
from wordclass.files.access import PathLike
from wordclass.formats.notes import NO_VALUE
from wordclass.formats.streams import Input, excerpt, previewed
from wordclass.models.dictionary import LONGEST_WORD

MOST_ENTRIES = 10_000_000
_SEPARATORS = "\t,;| "
_SAMPLE = 50  # lines
# What a header may call the form, the tag, the lemma and the features, in plain letters.
_NAMES = (
    "(word|full|surface|inflected)?forms?|(inflected)?words?|tokens?|surface|inflect(ed|ion)|text",
    "([ux]|universal)?(pos|postag|tag)s?|partofspeech(tag)?|wordclass|category",
    "lemmas?|lemmata|headword|lexeme|base|root|stem|(base|root|citation|dictionary|lemma)(form|word)",
    "(u|ud|morph|morphological)?feat(ure)?s|morph(ology)?",
)
_FEATURE = re.compile(r"\w+(\[\w+\])?=\w+(,\w+)*")
_PHRASE = re.compile(r"part of speech|pos tag|(?!pos|tag|lemma)\w+ form|word class", re.IGNORECASE)


class Listing(NamedTuple):
    form: str
    tag: str  # UPOS or XPOS
    lemma: str
    feats: tuple[str, ...] = ()  # each set that the form may have


@lru_cache(1 << 16)
def _feats(cell: str) -> tuple[str, ...] | None:
    """With spaces between the sets. None if they are not features as UD writes them."""
    if cell in NO_VALUE or cell in ("", "_", "-"):
        return ()
    sets = [own.split("|") for own in re.sub(r" *([|=,]) *", r"\1", cell).split()]
    if not all(map(_FEATURE.fullmatch, chain.from_iterable(sets))):
        return None
    return tuple("|".join(sorted(own, key=str.lower)) for own in sets)


def _cells(line: str, separator: str) -> list[str]:
    if separator == " ":
        return line.split()
    cells = line.split(separator)
    if '"' in line:  # a spreadsheet's quoting, unless the mark is itself a word
        try:
            quoted = next(
                csv.reader([line], delimiter=separator, strict=True, skipinitialspace=True)
            )
        except csv.Error:
            quoted = []
        cells = quoted if len(quoted) >= 3 else cells
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _role(cell: str) -> int | None:
    name = re.sub(r"\([^()]*\)|[\W_]", "", cell).lower()
    return next((role for role, names in enumerate(_NAMES) if re.fullmatch(names, name)), None)


def _header(line: str, separator: str, is_first: bool) -> tuple[list[int], int] | None:
    """The places of the form, the tag, the lemma and any features, and the number of columns.

    Above the first entry, a header may have a separator of its own, and one name that is unknown.
    """
    if not is_first and "lemma" not in line.lower():
        return None
    is_remark = line.lstrip().startswith("#")
    line = _PHRASE.sub(
        lambda phrase: phrase[0].replace(" ", "_"), line.lstrip("# ") if separator == " " else line
    )
    for own in (separator, *_SEPARATORS):
        roles = [_role(cell) for cell in _cells(line, own)]
        lacking = {0, 1, 2} - set(roles)
        if is_first and len(roles) == 3 and None in roles and lacking in ({0}, {2}):
            roles[roles.index(None)] = lacking.pop()
        # A title or a comment may well have the three names among its words.
        if not lacking and (
            len(roles) == 3 + (3 in roles) or (own == separator and not (is_remark and own == " "))
        ):
            return [roles.index(role) for role in range(3 + (3 in roles))], len(roles)
    return None


def read_listings(path: PathLike, labels: Iterable[Label], encoding: str | None) -> list[Listing]:
    """Its tags must be among the `labels`. A header may put the fields in another order."""
    if not (spelling := tag_spellings(labels)):
        raise InputError("a dictionary needs a model with tags: add upos or xpos to the columns")
    source = Input(path, encoding)
    sample, lines = previewed(source.lines(), _SAMPLE)

    def tag_of(cell: str) -> str | None:
        return spelling.get(cell) or spelling.get(cell.upper())

    def fit(separator: str) -> tuple[int, int]:
        rows = [cells for _, line in sample if len(cells := _cells(line, separator)) >= 3]
        tagged = sum(any(map(tag_of, cells[1:])) for cells in rows)
        return tagged, 0 if tagged else len(rows)

    def is_data(line: str) -> bool:
        cells = _cells(line, separator)
        if line.startswith("#") or _header(line, separator, True) or any(map(tag_of, cells[1:3])):
            return True
        return separator != " " and len(cells) >= 3  # a title may well have three words

    separator = max(_SEPARATORS, key=fit)
    entries: list[Listing] = []
    order, widest, unread = [0, 1, 2], 3, 0
    for number, line in source.below_title(lines, is_data):
        if not (cells := _cells(line, separator)):
            continue
        if named := _header(line, separator, not entries):
            order, widest = named
            continue
        if separator == "\t" and len(cells) > widest == 3:  # several tabs line the columns up
            cells = list(filter(None, cells))
        feats = None
        if len(cells) > widest == 3 or order[3:] == [widest - 1]:  # separators may stand in them
            at = max(widest - len(order[3:]), 3)
            feats = _feats(separator.join(cells[at:]))
            cells = cells if feats is None else cells[:at]
        elif order[3:] and order[3] < len(cells):
            feats = _feats(cells[order[3]])
        whole, cells_given = max(order[:3]) < len(cells) <= widest, cells
        form, given, lemma = cells = [cells[at] if whole else "" for at in order[:3]]
        tag = tag_of(given)
        if not tag and (given in NO_VALUE or line.lstrip().startswith("#")):
            continue
        # "NA" may be a word, but then its form and its lemma start alike.
        if form[:1].lower() != lemma[:1].lower() and (lemma in NO_VALUE or form in NO_VALUE):
            continue
        if not all(cells) or "\t" in "".join(cells):
            raise source.error(
                number,
                "expected a form, a tag and a lemma with tabs between them, and then only features "
                f"such as Number=Plur, not {excerpt(line)}",
            )
        if not entries and _role(given) == 1 and len(form) > 2:  # the tag POS is for 's
            raise source.error(number, "call the header's columns form, tag and lemma")
        if not tag:
            raise source.error(
                number,
                f"the model has no tag {excerpt(given)}. A line is a form, a tag and a lemma, "
                "unless a header of those three words gives another order. The tags are: "
                + " ".join(sorted(set(spelling.values())))[:1000],
            )
        if max(map(len, cells)) > LONGEST_WORD:
            raise source.error(number, f"a form or a lemma has at most {LONGEST_WORD} characters")
        if len(entries) == MOST_ENTRIES:
            raise source.error(number, f"a dictionary has at most {MOST_ENTRIES:,} entries")
        if feats is None and order[3:] and order[3] < len(cells_given):
            unread = unread or number
        entries.append(Listing(plain(form), tag, sys.intern(plain(lemma)), feats or ()))
    if unread:
        warnings.warn(
            f"{source.name}, line {unread}: features that are not like Case=Nom|Number=Sing are "
            "passed over, here and below",
            stacklevel=4,
        )
    if not entries:
        raise InputError(f"{source.name} has no entries: lines of a form, a tag and a lemma")
    if len({own.lemma for own in entries}) > max(5, 1.5 * len({own.form for own in entries})):
        raise InputError(
            f"{source.name} has far more lemmas than forms, so it seems to be reversed. "
            "Give it a header, such as lemma, tag, form"
        )
    return entries
