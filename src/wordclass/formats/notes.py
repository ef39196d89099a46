"""What a sentence carries beside its words and tags, so that writing it loses nothing."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any

from wordclass.core.spans import Spacing
from wordclass.core.storage import source_of, spacing_of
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

_ATTRIBUTE = r"(?s)#\s*+(?!(?:sent_id|text|newpar id)\s*=)(?:meta::|newdoc )?([^=]+)=(.*)"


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

    def attributes(self) -> dict[str, Any]:
        """What the file says of the document that this sentence opens."""
        found = (re.fullmatch(_ATTRIBUTE, comment) for comment in self.comments)
        return {own[1].strip(): own[2].strip() for own in found if own}

    def is_lost(self, count: int, format: str) -> bool:
        """Whether `format` would have kept columns of its own that do not fit `count` words."""
        return False


def notes_of(sentence: Sentence) -> Notes:
    return source if isinstance(source := source_of(sentence), Notes) else Notes()


def one_tag_of(sentence: Sentence) -> str | None:
    return getattr(source_of(sentence), "one_tag", None)


def opens_paragraph(sentence: Sentence) -> bool:
    if (spacing := spacing_of(sentence)) and spacing.opens_paragraph:
        return True
    return any(comment.startswith("# newpar") for comment in notes_of(sentence).comments)
