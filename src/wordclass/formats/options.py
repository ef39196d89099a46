"""The choices that a user can make about reading and writing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from wordclass.core import tagsets
from wordclass.errors import ArgumentTypeError, InputError
from wordclass.splitting import Tokenizer


def _check_separator(separator: str | None) -> None:
    if separator is not None and (
        not isinstance(separator, str)
        or len(separator) != 1
        or separator.isalnum()
        or separator.isspace()
    ):
        raise InputError(f"the separator must be one symbol, such as / or _, not {separator!r}")


@dataclass(frozen=True, kw_only=True)
class Reading:
    encoding: str | None = None
    input_tags: str | None = None  # by default the tags themselves tell
    tokenizer: str = "english"
    field: str | Sequence[str] | None = None
    html: bool = False  # whether the fields hold it
    markdown: bool = False
    in_source: bool = False  # whether a field of HTML gives offsets in itself, and not in its prose
    word_column: int | str | None = None
    tag_column: int | str | None = None
    separator: str | None = None
    splitter: Callable[[], Tokenizer] | None = None  # a model's, for texts that come with offsets

    def __post_init__(self) -> None:
        if self.input_tags not in (None, "upos", "xpos"):
            raise InputError(f"input_tags must be 'upos' or 'xpos', not {self.input_tags!r}")
        names = self.field if isinstance(self.field, list | tuple) else [self.field]
        if self.field is not None and not (names and all(isinstance(own, str) for own in names)):
            raise ArgumentTypeError(f"field must be a name or a list of them, not {self.field!r}")
        if self.html and self.markdown:
            raise InputError("a field is HTML or Markdown, not both. Markdown may hold HTML")
        if (name := self.markup) and self.field is None:
            raise InputError(f"--{name} is about a --field. For whole files, give --from {name}")
        for column in (self.word_column, self.tag_column):
            if not isinstance(column, int | str | None):
                raise ArgumentTypeError(f"a column is a name or a whole number, not {column!r}")
            if isinstance(column, int) and column < 1:
                raise InputError(f"columns count from 1, so there is no column {column}")
        if self.word_column is not None and self.word_column == self.tag_column:
            raise InputError(f"the words and the tags cannot both be in column {self.tag_column}")
        _check_separator(self.separator)

    @property
    def markup(self) -> str | None:
        """The format that the fields are in, if not plain text."""
        return "html" if self.html else "markdown" if self.markdown else None

    @property
    def fields(self) -> Sequence[str]:
        return [self.field] if isinstance(self.field, str) else self.field or ()


@dataclass(frozen=True, kw_only=True)
class Writing:
    tagset: str | None = None
    columns: tuple[str, ...] | None = None  # by default, all that the format has room for
    separator: str | None = None
    formula_guard: bool = True  # whether csv keeps a spreadsheet from running a cell
    tabs: bool = False  # between the cells of csv
    plus: bool = False  # whether conllu must name its columns, as CoNLL-U Plus does

    def __post_init__(self) -> None:
        tagsets.check_name(self.tagset)
        _check_separator(self.separator)

    @property
    def is_one_tag(self) -> bool:
        return self.columns in (None, ("upos",), ("xpos",))

    def shows(self, column: str) -> bool:
        return not self.columns or column in self.columns

    def asks_for(self, column: str) -> bool:
        return column in (self.columns or ())
