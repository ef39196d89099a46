"""Words and tags that must stand between tabs on one line, and be read back the same."""

import re
from collections.abc import Callable
from functools import cache
from itertools import islice

from wordclass.core.columns import Tags
from wordclass.core.strings import Memo, unwrapped
from wordclass.errors import InputError
from wordclass.formats.notes import UNLABELLED
from wordclass.formats.streams import LONGEST_SENTENCE, excerpt

_WORD = re.compile(r"[^ \t]+")
_BREAKS = re.compile(r"[\t\n\r]")
_BLANKS = re.compile(r"[ \t\n\r]+")


class CellError(InputError):
    """What a format cannot hold. Its writer then says where that is."""

    def __init__(self, what: str, value: str, mend: str = "Write jsonl instead") -> None:
        super().__init__(f"{what} {excerpt(value)}. {mend}")

    def at(self, sentence: int, format: str) -> InputError:
        return InputError(f"sentence {sentence}: {format} cannot hold {self}")


def one_line(text: str) -> str:
    return _BLANKS.sub(" ", text)


def blank_separated(line: str) -> list[str]:
    """Only spaces and tabs separate: a no-break space is there to keep a word whole.

    It stops one word past the limit on a sentence, for which the line will be refused.
    """
    if len(line) > 2 * LONGEST_SENTENCE:
        return [word[0] for word in islice(_WORD.finditer(line.strip()), LONGEST_SENTENCE + 1)]
    return list(filter(None, line.strip().replace("\t", " ").split(" ")))


def encoded(text: str, errors: str = "strict") -> bytes:
    try:
        return text.encode(errors=errors)
    except UnicodeEncodeError as error:
        raise CellError("the lone surrogate", text[error.start]) from None


def _is_cell(value: str) -> bool:
    return bool(value) and value == value.strip() and not _BREAKS.search(value)


def word_cell(word: str) -> str:
    if not _is_cell(word):
        raise CellError("the word", word)
    return word


def text_cell(word: str) -> str:
    """In raw text a line break is a space, also inside a word that has spaces."""
    return word_cell(word) if word.isprintable() else one_line(*unwrapped([word]))


def tag_cell(tag: str | None) -> str:
    if tag and not _is_cell(tag):
        raise CellError("the tag", tag, "Take out its tab, line break or outer spaces")
    return tag or UNLABELLED


def checked_cells(values: list[str], check: Callable[[str], str] = word_cell) -> list[str]:
    joined = "".join(values)
    is_plain = all(values) and joined.isprintable() and " " not in joined
    return values if is_plain else list(map(check, values))


def spelt_tags(tags: Tags | None, count: int) -> list[str]:
    return checked_cells([tag or UNLABELLED for tag in tags or [None] * count], tag_cell)


@cache
def spelling(*steps: Callable[..., str]) -> Callable[[str | None], bytes]:
    """The steps in turn, and then UTF-8. It remembers each value, for all the outputs."""

    def spelt(value: str | None) -> bytes:
        for step in steps:
            value = step(value)
        return encoded(str(value))

    return Memo(spelt).__getitem__
