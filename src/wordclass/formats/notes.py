"""What a sentence carries beside its words and tags, so that writing it loses nothing."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from wordclass.core.columns import LABEL_COLUMNS, Tags
from wordclass.core.spans import Spacing
from wordclass.core.storage import sentence_from, set_source, source_of, spacing_of
from wordclass.core.views import Sentence
from wordclass.formats.streams import Margins

UNLABELLED = "_"
OURS = "wordclass_"  # stands before a result's name, where a column of the user's has that name
NO_LEMMA = ("", "<unknown>")  # the second is TreeTagger's
# What R, pandas, databases and spreadsheets put in a cell that has no value.
NO_VALUE = {
    *("NA", "<NA>", "N/A", "n/a", "NaN", "nan", "None", "null", "NULL", "\\N"),
    *("#N/A", "#NV", "#N/D", "#N/B", "#REF!", "#VALUE!", "#NAME?", "#NULL!", "#NUM!", "#DIV/0!"),
}
_NO_TAG = NO_VALUE | {"", UNLABELLED}
_NO_LEMMA = _NO_TAG.union(NO_LEMMA)
_NO_XPOS = _NO_TAG - {"NA"}  # which some tag sets have, so `tags.settled` looks at the others


@dataclass(slots=True, kw_only=True)
class Notes:
    """Formats with more to keep extend this."""

    comments: list[str] = field(default_factory=list)
    document: str | None = None  # the one that its file says it opens; "" if that has no name
    origin: str | None = None  # the file or record that it opens, where there are several
    spacing: Spacing | None = None
    margins: Margins | None = None  # of the file that it opens
    one_tag: str | None = None  # the column that its tags fill, where its file does not name one

    def __setstate__(self, state: tuple[None, dict[str, Any]]) -> None:
        self.margins = self.one_tag = None
        for name in state[1].keys() - {"has_features"}:  # which an earlier release pickled
            setattr(self, name, state[1][name])

    def is_lost(self, count: int, format: str) -> bool:
        """Whether `format` would have kept columns of its own that do not fit `count` words."""
        return False


def notes_of(sentence: Sentence) -> Notes:
    return source if isinstance(source := source_of(sentence), Notes) else Notes()


def annotate(sentence: Sentence) -> Notes:
    """Notes that stay with the sentence, to be changed."""
    set_source(sentence, notes := notes_of(sentence))
    return notes


def one_tag_of(sentence: Sentence) -> str | None:
    return getattr(source_of(sentence), "one_tag", None)


def opens_paragraph(sentence: Sentence) -> bool:
    if (spacing := spacing_of(sentence)) and spacing.opens_paragraph:
        return True
    return any(comment.startswith("# newpar") for comment in notes_of(sentence).comments)


def _labelled(cells: list[str], missing: set[str]) -> Tags | None:
    """A column of a file as tags, or None if it has none."""
    tags = [None if cell in missing else cell for cell in cells]
    return tags if any(tags) else None


def _lemma(word: str, cell: str) -> str | None:
    """Words such as "NA" and "nulls" do have lemmas that look like no value."""
    is_own = cell in NO_VALUE and (cell in word + word.lower() or cell.lower() == word.lower())
    return cell if is_own else None


def sentence_of(
    words: list[str],
    columns: dict[str, list[str]],
    notes: Notes | None = None,
    input_tags: str | None = None,
) -> Sentence:
    """A sentence from a file's cells. In FEATS, "_" is a value, unless there is nothing else."""
    if "tag" in columns:
        notes = notes or Notes()
        notes.one_tag = input_tags or "xpos"
        columns = columns | {notes.one_tag: columns["tag"]}
    tags = {
        name: _labelled(columns[name], _NO_XPOS if name == "xpos" else _NO_TAG)
        for name in LABEL_COLUMNS
        if name in columns
    }
    if feats := tags.get("feats"):
        tags["feats"] = [tag or "_" for tag in feats]
    if not {"", UNLABELLED}.issuperset(columns.get("lemma", ())):
        lemmas = [
            word if word == UNLABELLED else _lemma(word, cell) if cell in _NO_LEMMA else cell
            for word, cell in zip(words, columns["lemma"], strict=True)
        ]
        tags["lemma"] = lemmas if any(lemmas) else None
    return sentence_from(words, notes, **tags)
