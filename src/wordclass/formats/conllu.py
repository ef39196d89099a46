"""CoNLL-U, as in universaldependencies.org/format.html, and CoNLL-U Plus (ext-format.html)."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, takewhile

from wordclass.core.batch import Batch
from wordclass.core.columns import Coded
from wordclass.core.spans import Spacing
from wordclass.core.storage import spacing_of
from wordclass.core.views import Sentence
from wordclass.formats.notes import NO_LEMMA, Notes, notes_of, sentence_of
from wordclass.formats.options import Reading, Writing
from wordclass.formats.streams import LONGEST_LINE, LONGEST_SENTENCE, Input, excerpt
from wordclass.formats.writer import Writer, one_line

_STANDARD = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_FIELDS = {"lemma": 2, "upos": 3, "xpos": 4, "feats": 5}
_RANGE_OR_EMPTY_NODE = re.compile(r"\d+[-.]\d+")
_NEWDOC = re.compile(r"#\s*newdoc(?:\s+id\s*=\s*(.*)|\s*)")
_GLOBAL_COLUMNS = re.compile(r"#\s*global\.columns\s*=(.*)")
_NUMBERED = re.compile(r"#\s*sent_id\s*=\s*([1-9][0-9]{0,17})\s*")
_STARTS_DATA = re.compile(r"\s*(#|\d+([-.]\d+)?\t|[01]([-.]\d+)? )")


@dataclass(slots=True, kw_only=True)
class Block(Notes):
    lines: list[str]  # all that follows the comments
    places: list[int]  # [words]: each word's index in `lines`

    def is_lost(self, count: int, format: str) -> bool:
        cells = (cell for at in self.places for cell in self.lines[at].split("\t")[6:])
        is_edited = format == "conllu" and count != len(self.places)
        return is_edited and any(cell not in ("_", "SpaceAfter=No") for cell in cells)


@dataclass(slots=True, kw_only=True)
class PlusBlock(Block):
    """Its lines have the ten standard fields too, and then the file's others."""

    columns: tuple[str, ...]  # in the file's order


def _held(columns: tuple[str, ...]) -> list[str]:
    return [*_STANDARD, *(name for name in columns if name not in _STANDARD)]


def _declared(source: Input, number: int, names: str) -> tuple[str, ...]:
    columns = tuple(name.upper() if name.upper() in _STANDARD else name for name in names.split())
    if "FORM" not in columns or len(set(columns)) < len(columns):
        raise source.error(number, "global.columns must name FORM, and no column twice")
    return columns


def _mended(source: Input, number: int, line: str, columns: tuple[str, ...]) -> list[str]:
    """The fields of a line that has stray blanks at its ends, or spaces for tabs."""
    line, width = line.strip(), len(columns)
    if "\t" in line or width == 1:
        fields = [field.strip(" ") for field in line.split("\t", LONGEST_SENTENCE)]
    elif len(fields := line.split(None, LONGEST_SENTENCE)) > width:
        # Aligned columns, with a space in a word.
        fields = re.split(" {2,}", line, maxsplit=LONGEST_SENTENCE) if "  " in line else fields
    if len(fields) == width:
        return fields
    rule = "CoNLL-U has" if columns == _STANDARD else "global.columns names"
    raise source.error(
        number,
        f"{rule} {width} fields with tabs between them, but {excerpt(line)} has {len(fields)}. "
        "Mend the line, or name the file's real format with --from",
    )


def _starts_with_a_word(line: str, columns: tuple[str, ...]) -> bool:
    """Where the IDs do not come first, "#" or a hashtag can, with the other fields after it."""
    fields = line.strip().split("\t", len(columns))
    return columns[0] != "ID" and len(fields) == len(columns) > 1 and " " not in fields[0].strip()


def _sentence(
    comments: list[str], lines: list[str], words: dict[int, list[str]], columns: tuple[str, ...]
) -> Sentence:
    make = Block if columns == _STANDARD else partial(PlusBlock, columns=columns)
    block = make(comments=comments, lines=lines, places=list(words))
    for comment in comments:
        if newdoc := _NEWDOC.fullmatch(comment):
            block.document = (newdoc[1] or "").strip()
    _, forms, lemmas, upos, xpos, feats, *_ = map(list, zip(*words.values(), strict=True))
    return sentence_of(forms, {"lemma": lemmas, "upos": upos, "xpos": xpos, "feats": feats}, block)


def read(source: Input, options: Reading) -> Iterator[Sentence]:
    comments: list[str] = []
    lines: list[str] = []
    words: dict[int, list[str]] = {}  # by index in `lines`
    first = size = 0
    columns: tuple[str, ...] = _STANDARD
    for number, line in chain(source.below_title(source.lines(), _STARTS_DATA.match), [(0, "")]):
        if not line or line.isspace():
            if words:
                yield _sentence(comments, lines, words, columns)
                comments, lines, words, size = [], [], {}, 0
            continue
        first, size = first if size else number, size + len(line)
        if size > LONGEST_LINE or len(lines) + len(comments) > LONGEST_SENTENCE:
            raise source.too_long(first)
        if line.lstrip().startswith("#") and not _starts_with_a_word(line, columns):
            (lines if lines else comments).append(line.lstrip())
            if not lines and (named := _GLOBAL_COLUMNS.match(comments[-1])):
                columns = _declared(source, number, named[1])
            continue
        fields = line.split("\t", LONGEST_SENTENCE)
        if len(fields) != len(columns) or (" " in line and any(f != f.strip(" ") for f in fields)):
            line = "\t".join(fields := _mended(source, number, line, columns))
        if columns is not _STANDARD:
            cells = {"ID": str(len(words) + 1)} | dict(zip(columns, fields, strict=True))
            line = "\t".join(fields := [cells.get(name, "_") for name in _held(columns)])
        if fields[0] == str(len(words) + 1):
            if not fields[1]:
                raise source.error(number, "the word's FORM is empty. Write _ if it has none")
            words[len(lines)] = fields
        elif not _RANGE_OR_EMPTY_NODE.fullmatch(fields[0]):
            raise source.error(
                number,
                f"the ID is {excerpt(fields[0])} where {len(words) + 1} belongs. Number each "
                "sentence's words from 1, with a blank line between sentences and none inside",
            )
        lines.append(line)
    if lines:
        raise source.error(first, "the sentence has no words. Mend or delete it")
    if comments:
        source.skip(first, comments[0], "and any comments after it, as no sentence follows")
        source.margins.postscript = "\n".join(comments) + "\n"


def _is_comment(line: str) -> bool:
    return line.startswith("#")


class _Numbers:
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


class ConlluWriter(Writer):
    """The first sentence settles the columns."""

    def __init__(self, format: str, options: Writing) -> None:
        super().__init__(format, options)
        self._columns: tuple[str, ...] = _STANDARD
        self._ids = _Numbers()
        self._seen = 0  # the sentences whose ids are among those; C has written any others
        self._last_document: str | None = None
        self._joins = False  # whether a second file has begun

    def next_id(self) -> int:
        return max(self._ids.highest, self._seen) + self.count - self._seen + 1

    def opening(self, origin: str | None) -> str:
        name = f" id = {one_line(origin)}" if origin else ""
        return "" if origin is None else f"# newdoc{name}\n"

    def native_cells(self, batch: Batch) -> list[tuple[str, Coded | None]]:
        names = _FIELDS if self._columns == _STANDARD else ()
        # Backwards, since features come after lemmas, and save them some work.
        return [("\t", self.coded(batch, name)) for name in [*names][::-1]][::-1]

    def _word_lines(self, sentence: Sentence, spacing: Spacing | None) -> Iterator[str]:
        columns = (self.spelt(self.column(sentence, name), len(sentence)) for name in _FIELDS)
        words, tags = self.words(sentence), list(map("\t".join, zip(*columns, strict=True)))
        for form, places, touches in (spacing or Spacing.apart(len(words))).tokens(words):
            misc = "SpaceAfter=No" if touches else "_"
            if len(places) > 1:
                yield f"{places.start + 1}-{places.stop}\t{form}\t_\t_\t_\t_\t_\t_\t_\t{misc}\n"
                misc = "_"
            for index in places:
                yield f"{index + 1}\t{words[index]}\t{tags[index]}\t_\t_\t_\t{misc}\n"

    def _as_read(self, sentence: Sentence, block: Block) -> list[str]:
        lines, rows = block.lines.copy(), [block.lines[at].split("\t") for at in block.places]
        for name in filter(self.shows, _FIELDS):
            if not (tags := self.column(sentence, name)) and name == "lemma":
                continue
            for row, cell in zip(rows, self.spelt(tags, len(rows)), strict=True):
                if cell != "_" or name != "lemma" or row[2] not in NO_LEMMA:
                    row[_FIELDS[name]] = cell
        for place, word, row in zip(block.places, sentence.words, rows, strict=True):
            if word != row[1]:
                row[1:2] = self.cells([word], "the word")
            lines[place] = "\t".join(row)
        return [line + "\n" for line in block.comments + lines]

    def _afresh(self, sentence: Sentence, notes: Notes) -> list[str]:
        spacing = spacing_of(sentence)
        lines = [one_line(comment) + "\n" for comment in notes.comments]
        present = {comment.partition("=")[0].strip("# ") for comment in notes.comments}
        if spacing and spacing.opens_paragraph:
            lines.append("# newpar\n")
        if "sent_id" not in present:
            lines.append(f"# sent_id = {self.next_id()}\n")
        if "text" not in present:
            lines.append(f"# text = {self.text(sentence)}\n")
        return [*lines, *self._word_lines(sentence, spacing)]

    def _keep_id_unique(self, sentence: Sentence, notes: Notes, lines: list[str]) -> None:
        """Files that each count from 1 go on counting when they are joined. Other ids stay."""
        moved = notes.document is None and sentence.document != self._last_document
        self._joins |= bool(self.count) and (notes.origin is not None or moved)
        self._last_document, free = sentence.document, self.next_id()
        self._ids.add_all(range(free - (self.count - self._seen), free))
        self._seen = self.count + 1
        for place, line in enumerate(takewhile(_is_comment, lines)):
            if own := _NUMBERED.fullmatch(line):
                if (number := int(own[1])) in self._ids and self._joins:
                    number, lines[place] = free, f"# sent_id = {free}\n"
                self._ids.add(number)

    def _lacking(self, sentence: Sentence, own: tuple[str, ...]) -> list[str]:
        """What was asked for and has no column in the file, or all if it has none for tags."""
        asked = [*(self.options.columns or ())]
        asked += ["upos" if self.asked == "upos" else "xpos"] if self.asked else []
        if not asked and not {"UPOS", "XPOS"} & set(own):
            asked = [name for name in _FIELDS if any(self.column(sentence, name) or ())]
        return [name.upper() for name in _FIELDS if name in asked and name.upper() not in own]

    def _in_columns(self, sentence: Sentence, own: tuple[str, ...], lines: list[str]) -> list[str]:
        """The lines in the output's columns, which only its first line may name."""
        named = list(filter(_GLOBAL_COLUMNS.match, takewhile(_is_comment, lines)))
        lines = [line for line in lines if line not in named] if named else lines
        if not self.count:
            self._columns = (*own, *self._lacking(sentence, own))
            if named or self.options.plus or own != _STANDARD:
                lines.insert(0, f"# global.columns = {' '.join(self._columns)}\n")
        if self._columns == own == _STANDARD:
            return lines
        if not set(own) <= set(self._columns):
            mend = "Write the files apart, with -o FOLDER/"
            raise self.refusal("after a file with other columns the columns", " ".join(own), mend)

        def arranged(line: str) -> str:
            cells = dict(zip(_held(own), line[:-1].split("\t"), strict=False))
            return "\t".join(cells.get(name, "_") for name in self._columns) + "\n"

        return [line if _is_comment(line) else arranged(line) for line in lines]

    def sentence(self, sentence: Sentence) -> str:
        self.tags(sentence)  # refuses a tag set that is out of reach
        notes = notes_of(sentence)
        own = notes.columns if isinstance(notes, PlusBlock) else _STANDARD
        if isinstance(notes, Block) and len(notes.places) == len(sentence):
            lines = self._as_read(sentence, notes)
        else:
            lines = self._afresh(sentence, notes)
        self._keep_id_unique(sentence, notes, lines)
        name = notes.origin if notes.document is None else notes.document
        if name is not None and not any(map(_NEWDOC.fullmatch, notes.comments)):
            lines.insert(0, self.opening(name))
        return "".join(self._in_columns(sentence, own, lines)) + "\n"


writer = ConlluWriter
