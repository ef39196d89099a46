"""What writers take: a sentence, or many that still belong together."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Protocol

from wordclass.core.batch import Batch
from wordclass.core.storage import set_document, views_of
from wordclass.core.views import Sentence
from wordclass.formats.notes import OURS, annotate
from wordclass.formats.streams import Margins
from wordclass.formats.values import to_json


@dataclass(slots=True)
class Passage:
    """Part of a raw text, still in its batch, so that C can write it all at once."""

    batch: Batch
    document: str | None = None
    origin: str | None = None  # the file that it opens, where there are several
    encoded: bytes | None = None  # what a worker has written of it already

    def sentences(self) -> Iterable[Sentence]:
        sentences = list(views_of(self.batch))
        for sentence in sentences:
            set_document(sentence, self.document, None)
        if self.origin is not None:
            annotate(sentences[0]).origin = self.origin
        return sentences


def as_text(value: Any) -> str:
    """A field's value, for a format that has only text."""
    return value if isinstance(value, str) else to_json(value)


@dataclass(slots=True)
class Text:
    """A record's field that holds a raw text."""

    field: str  # its name
    text: str | None
    was_html: bool = False
    result: Iterable[Sentence] = ()  # the text, split or tagged; a long one can be read only once

    @property
    def result_name(self) -> str:
        return f"{self.field}_tagged"


@dataclass(slots=True)
class Record:
    """A line of jsonl, or a row of csv or parquet."""

    names: list[str]
    values: Sequence[Any]
    texts: list[Text]
    line: str | None = None  # as it stood in jsonl, where a number has its own spelling
    origin: str = ""  # its own id, or else its number
    file: str | None = None  # where there are several
    margins: Margins | None = None  # of the file that it opens

    def size(self) -> int:
        """The characters of its texts."""
        return sum(len(own.text or "") for own in self.texts)

    def fields(self) -> dict[str, Any]:
        """Each under a name of its own: a spreadsheet's columns can share one, or lack one."""
        fields: dict[str, Any] = {}
        for place, (name, value) in enumerate(zip(self.names, self.values, strict=True), 1):
            if name or value:
                fields[f"{name}_{place}" if name in fields else name] = value
        return fields

    def is_result(self, text: Text, name: str) -> bool:
        """Whether an earlier run added this field. Ours follow NAME_tagged, and a user's do not."""
        names = self.names
        return text.result_name in names and name in names[names.index(text.result_name) :]

    @property
    def added(self) -> dict[str, str | None]:
        """The fields that follow the results: the prose that offsets count in, and the file."""
        added: dict[str, str | None] = {}
        for own in self.texts:
            name = f"{own.field}_text"
            name = OURS + name if name in self.names and not self.is_result(own, name) else name
            if own.was_html or name in self.names:
                added[name] = own.text
        return added | (
            {"document": self.file} if self.file and "document" not in self.names else {}
        )

    def sentences(self) -> Iterator[Sentence]:
        """The results as a document, with the other fields as its comments."""
        left_out = ["", *(name for own in self.texts for name in (own.field, own.result_name))]
        left_out += self.added
        for number, sentence in enumerate(chain.from_iterable(own.result for own in self.texts)):
            set_document(sentence, self.origin, self.origin)
            if not number:
                notes = annotate(sentence)
                notes.origin = self.origin
                notes.comments = [
                    f"# meta::{name} = {as_text(self.values[place])}"
                    for place, name in enumerate(self.names)
                    if name not in left_out
                ]
            yield sentence


@dataclass(slots=True)
class Heading:
    """Stands for a file that names its columns and has no rows."""

    record: Record  # with no values to read

    def sentences(self) -> Iterable[Sentence]:
        return ()


class Portion(Protocol):
    """What a format's reader hands to its own writer. To all others, it is its sentences."""

    def sentences(self) -> Iterable[Sentence]: ...


Item = Sentence | Passage | Record | Portion


def flattened(items: Iterable[Item]) -> Iterator[Sentence]:
    for item in items:
        yield from [item] if isinstance(item, Sentence) else item.sentences()
