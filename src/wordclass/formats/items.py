"""What a job hands to a writer: a batch, a sentence, a record, or part of a marked-up file."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, product, starmap
from typing import TYPE_CHECKING, Any, Protocol

from wordclass.core.batch import Batch
from wordclass.core.columns import REGISTRY
from wordclass.core.storage import moved, views_of
from wordclass.core.stretches import Run
from wordclass.core.views import Sentence
from wordclass.formats.notes import OURS, Notes
from wordclass.formats.roles import places_of_ids
from wordclass.formats.streams import Margins
from wordclass.formats.values import to_json

if TYPE_CHECKING:
    from wordclass.formats.drawing import Prose


def as_text(value: Any) -> str:
    """A field's value, for a format that has only text."""
    return value if isinstance(value, str) else to_json(value)


@dataclass(slots=True)
class Text:
    """A record's field that holds a raw text."""

    field: str  # its name
    text: str | None
    was_html: bool = False
    prose: Prose | None = None  # where `text` was drawn out of mark-up that its offsets count in
    # Batches, each with the first of its sentences there and the one after its last. A long text's
    # can be read only once.
    result: Iterable[tuple[Batch, int, int]] = ()

    @property
    def result_name(self) -> str:
        return f"{self.field}_tagged"

    def sentences(self) -> Iterator[Sentence]:
        return chain.from_iterable(starmap(views_of, self.result))


@dataclass(slots=True)
class Record:
    """A line of jsonl, or a row of csv or parquet."""

    names: list[str]
    values: Sequence[Any]
    texts: list[Text]
    line: str | None = None  # as it stood in jsonl, where a number has its own spelling
    number: int = 0  # in its file, from 1
    file: str | None = None  # where there are several
    margins: Margins | None = None  # of the file that it opens

    @property
    def origin(self) -> str:
        """Its own id, or else its number."""
        own = (self.values[at] for at in places_of_ids(tuple(self.names)))
        ids = (as_text(value).strip() for value in own if value is not None and value == value)
        return next(
            filter(None, ids), f"{self.file}:{self.number}" if self.file else str(self.number)
        )

    def size(self) -> int:
        """The characters of its texts."""
        return sum([len(own.text) for own in self.texts if own.text])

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
            if own.was_html or (name in self.names and not own.prose):
                added[name] = own.text
        return added | (
            {"document": self.file} if self.file and "document" not in self.names else {}
        )

    def parts(self) -> Iterator[Sentence]:
        """The results as a document, with the other fields as its comments."""
        left_out = ["", *(name for own in self.texts for name in (own.field, own.result_name))]
        left_out += self.added
        comments = [
            f"# meta::{field} = {as_text(self.values[place])}"
            for place, field in enumerate(self.names)
            if field not in left_out
        ]
        notes: Notes | None = Notes(comments=comments, origin=(name := self.origin))
        for sentence in chain.from_iterable(own.sentences() for own in self.texts):
            yield moved(sentence, source=notes, document=name, file=name)
            notes = None


@dataclass(slots=True)
class Heading:
    """Stands for a file that names its columns and has no rows."""

    record: Record  # with no values to read

    def parts(self) -> Iterable[Sentence]:
        return ()


class Portion(Protocol):
    """What a format's reader hands to its own writer. To all others, it is its parts."""

    def parts(self) -> Iterable[Batch | Sentence]: ...


Item = Batch | Run | Sentence | Portion


def unpacked(items: Iterable[Item]) -> Iterator[Batch | Run | Sentence]:
    for item in items:
        yield from [item] if isinstance(item, Batch | Run | Sentence) else item.parts()


def annotate(items: Iterable[Item], columns: Iterable[str]) -> None:
    """Has their batches work out these columns now, on this thread."""
    wanted = [name for name in REGISTRY if name in columns]
    for item in items if wanted else ():
        texts = (own.result for own in getattr(item, "texts", ()) if isinstance(own.result, list))
        found = [getattr(item, "batch", item), *(part[0] for own in texts for part in own)]
        for batch, name in product(found, wanted):
            if isinstance(batch, Batch):
                batch.column(name)


def flattened(items: Iterable[Item]) -> Iterator[Sentence]:
    for part in unpacked(items):
        if isinstance(part, Batch):
            yield from views_of(part)
        else:
            yield from part.sentences if isinstance(part, Run) else [part]
