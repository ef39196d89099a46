"""CoNLL-U out: afresh, or as it was read with new columns in place of the old."""

from __future__ import annotations

import re
from itertools import chain

import numpy as np

from wordclass.core.columns import SPAN_COLUMNS
from wordclass.core.strings import as_array
from wordclass.core.views import Sentence
from wordclass.formats.cells import CellError, encoded, one_line, spelling
from wordclass.formats.conllu.blocks import (
    FIELDS,
    GLOBAL_COLUMNS,
    NEWDOC,
    STANDARD,
    Block,
    held,
    with_label,
)
from wordclass.formats.grid import Grid
from wordclass.formats.notes import NO_LEMMA, UNLABELLED, Notes, notes_of
from wordclass.formats.options import Writing
from wordclass.formats.sheets import Sheet, headings
from wordclass.formats.templates import Cells, Numbers, Slices, Template, either, when
from wordclass.formats.writer import Writer

_NUMBERED = re.compile(r"#\s*sent_id\s*=\s*([1-9][0-9]{0,17})\s*")


class _Ids:
    """The numbers that are sentences' ids so far. While they run from 1, they take no memory."""

    def __init__(self) -> None:
        self.run = self.highest = 0
        self.others: set[int] = set()

    def __contains__(self, number: int) -> bool:
        return number <= self.run or number in self.others

    def add_all(self, numbers: range) -> None:
        if numbers and numbers.start == self.run + 1 > self.highest:
            self.run = self.highest = numbers[-1]
            return
        for number in numbers:
            self.add(number)

    def add(self, number: int) -> None:
        self.highest = max(self.highest, number)
        self.others.add(number)
        while self.run + 1 in self.others:
            self.run += 1
            self.others.remove(self.run)


def _form(word: str) -> str:
    if not word or word != word.strip(" ") or not set(word).isdisjoint("\t\n\r"):
        raise CellError("the word", word)
    return word


def _misc(sheet: Sheet, touches: np.ndarray) -> Cells:
    """Spelt once for each combination of spacing and labels."""
    columns, keys = sheet.span_columns, touches.astype(np.int64)
    for table, numbers in columns.values():
        keys = keys * len(table) + as_array(numbers)
    _, examples, places = np.unique(keys, return_index=True, return_inverse=True)

    def spell(word: int) -> bytes:
        misc = "SpaceAfter=No" * bool(touches[word])
        for name, (table, numbers) in columns.items():
            misc = with_label(misc, name, table[as_array(numbers)[word]])
        return encoded(misc)

    return Cells(examples.tolist(), places.astype(np.uint32), spell)


def _afresh(sheet: Sheet) -> Template:
    """The lines of its tokens and words."""
    (firsts, lasts), touches = sheet.multiwords, sheet.spacings.touches_next
    ids = np.arange(1, sheet.size + 1) - sheet.by_word(sheet.bounds[:-1])
    ends = b"\t_\t_\t_\tSpaceAfter=No\n", b"\t_\t_\t_\t_\n"
    span = Numbers(ids[firsts]), b"-", Numbers(ids[lasts - 1]), b"\t", sheet.forms()
    line = sheet.at_multiwords(*span, b"\t_" * len(FIELDS), either(touches[lasts - 1], *ends))
    line += [Numbers(ids), b"\t", *sheet.words()]
    # Backwards, since features come after lemmas, and save them some work.
    for cells in reversed([sheet.tags(name) for name in reversed(FIELDS)]):
        line += [b"\t", cells]
    touches = touches & ~sheet.in_multiword
    line += (
        [b"\t_\t_\t_\t", _misc(sheet, touches), b"\n"]
        if sheet.span_columns
        else [either(touches, *ends)]
    )
    return [sheet.each_word(*line), b"\n"]


class ConlluWriter(Writer):
    """The first sentence settles the columns."""

    def __init__(self, format: str, options: Writing) -> None:
        super().__init__(format, options)
        self._columns: tuple[str, ...] = STANDARD
        self._ids = _Ids()
        self._last_document: str | None = None
        self._joins = False  # whether a second file has begun

    def kind(self, sentence: Sentence) -> str:
        notes = notes_of(sentence)
        return (
            "as read" if isinstance(notes, Block) and len(notes.places) == len(sentence) else "new"
        )

    def _as_read(self, sheet: Sheet, blocks: list[Block]) -> Template:
        for name, lists in sheet.span_labels.items():
            pairs = zip(blocks, lists, strict=True)
            blocks = [own.with_spans(name, labels) if labels else own for own, labels in pairs]
        text = "".join(["\n".join([*own.lines, "\n"]) for own in blocks])
        grid = Grid(text.encode(errors="surrogatepass"))
        edges = np.cumsum([0, *(len(own.lines) + 1 for own in blocks)])  # [sentences + 1], in lines
        lines = np.fromiter(chain.from_iterable(own.places for own in blocks), np.int64)
        lines += sheet.by_word(edges[:-1])
        starts = [grid.edges(lines, field) for field in range(2, len(FIELDS) + 3)]
        ends = starts[-1] - 1  # [words]: of the fields that may change
        before = np.roll(ends, 1)
        before[sheet.bounds[:-1]] = grid.starts[edges[:-1]]
        line: Template = [
            Slices(before, grid.edges(lines, 1), grid.data),
            Cells(*sheet.own("word"), spelling(_form)),
        ]
        for name, field in FIELDS.items():
            kept = np.full(sheet.size, not self.options.shows(name))
            if name == "lemma" and not kept.all() and (lacks := sheet.own(name).missing()).any():
                unknown = grid.column(lines, field).among(NO_LEMMA)
                kept = ~sheet.by_word(sheet.stretch.held(name)) | (lacks & unknown)
            old = Slices(starts[field - 2], starts[field - 1] - 1, grid.data)
            line += [b"\t", *when(kept, old), *when(~kept, sheet.tags(name))]
        rest = Slices(ends[sheet.bounds[1:] - 1], grid.starts[edges[1:]], grid.data)
        return [sheet.each_word(*line), rest]

    def _free_id(self, ahead: int = 0) -> int:
        return max(self._ids.highest, self.count + ahead) + 1

    def _comments(self, sentence: Sentence, notes: Notes, is_new: bool) -> list[str]:
        """Files that each count from 1 go on counting when they are joined. Other ids stay."""
        document = sentence.document
        moved = notes.document is None and document != self._last_document
        self._joins |= bool(self.count) and (notes.origin is not None or moved)
        self._last_document, lines = document, []
        name = notes.origin if notes.document is None else notes.document
        if name is not None and not any(map(NEWDOC.fullmatch, notes.comments)):
            lines.append(f"# newdoc id = {one_line(name)}" if name else "# newdoc")
        for line in map(one_line, notes.comments) if is_new else notes.comments:
            if own := _NUMBERED.fullmatch(line):
                if (number := int(own[1])) in self._ids and self._joins:
                    line = f"# sent_id = {(number := self._free_id())}"
                self._ids.add(number)
            lines += [] if GLOBAL_COLUMNS.match(line) else [line]
        return lines

    def _lacking(self, sentence: Sentence, own: tuple[str, ...]) -> list[str]:
        """What was asked for and has no column in the file, or all if it has none for tags."""
        asked = [*(self.options.columns or ())]
        asked += ["upos" if self.asked == "upos" else "xpos"] if self.asked else []
        if not asked and not {"UPOS", "XPOS"} & set(own):
            asked = [name for name in FIELDS if any(self.column(sentence, name) or ())]
        wanted = [name.upper() for name in FIELDS if name in asked]
        wanted += ["MISC"] * any(name in SPAN_COLUMNS for name in asked)
        return [name for name in wanted if name not in own]

    def _declaration(self, sentence: Sentence, own: tuple[str, ...]) -> list[str]:
        """Only the output's first line may name its columns."""
        if not self.count:
            self._columns = (*own, *self._lacking(sentence, own))
            if (
                own != STANDARD
                or self.options.plus
                or any(map(GLOBAL_COLUMNS.match, notes_of(sentence).comments))
            ):
                return [f"# global.columns = {' '.join(self._columns)}"]
        elif own != self._columns and not set(own) <= set(self._columns):
            mend = "Write the files apart, with -o FOLDER/"
            raise CellError("after a file with other columns the columns", " ".join(own), mend)
        return []

    def template(self, sheet: Sheet) -> Template:
        is_new, heads, blocks, layouts = sheet.kind == "new", {}, [], []
        ids, has_text = np.full(len(sheet), -1), np.zeros(len(sheet), np.bool_)
        for first, sentence, count in self.noted(sheet):
            blocks.append(notes := notes_of(sentence))
            layouts += [own := getattr(notes, "columns", STANDARD)] * count
            lines = self._declaration(sentence, own) + self._comments(sentence, notes, is_new)
            heads[first] = "\n".join([*lines, ""])
            if is_new:
                present = {comment.partition("=")[0].strip("# ") for comment in notes.comments}
                has_text[first], has_id = "text" in present, "sent_id" in present
                free = self._free_id(has_id)
                self._ids.add_all(fresh := range(free, free + count - has_id))
                ids[first + has_id : first + count] = np.arange(fresh.start, fresh.stop)
        sheet.kind = {*layouts, self._columns} != {STANDARD} and tuple(layouts)
        if not is_new:
            return [*headings(sheet, heads), *self._as_read(sheet, blocks)]  # type: ignore[arg-type]
        return [
            *headings(sheet, heads),
            either(sheet.spacings.opens_paragraph, b"# newpar\n", b""),
            *when(ids >= 0, b"# sent_id = ", Numbers(ids), b"\n"),
            *when(~has_text, b"# text = ", sheet.text(), b"\n"),
            *_afresh(sheet),
        ]

    def finished(self, sheet: Sheet, body: bytes) -> bytes:
        """In the columns of CoNLL-U Plus, if `kind` has those that each sentence was read in."""
        if not isinstance(sheet.kind, tuple):
            return body
        lines = []
        for columns, block in zip(sheet.kind, body.decode().split("\n\n"), strict=False):
            for line in block.split("\n"):
                cells = dict(zip(held(columns), line.split("\t"), strict=False))
                own = (cells.get(name, UNLABELLED) for name in self._columns)
                lines.append(line if line.startswith("#") else "\t".join(own))
            lines.append("")
        return encoded("\n".join([*lines, ""]))
