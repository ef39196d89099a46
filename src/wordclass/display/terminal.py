"""Tagged sentences for a person at a terminal: each tag stands under its word."""

import os
import sys
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import zip_longest

from wordclass.core.bio import Range
from wordclass.core.columns import SPAN_COLUMNS
from wordclass.core.storage import confidences_of, spacing_of
from wordclass.core.strings import unwrapped
from wordclass.core.views import Sentence
from wordclass.display.style import (
    TERMINAL_COLOURS,
    UNCERTAIN,
    badges,
    spans_shown,
    telling_lemmas,
    visible,
)

_UNDERLINE, _FAINT = "4", "2"
_SPAN_STYLES = {"chunk": "7", "entity": "30;43"}  # reversed; black on yellow
Row = list[tuple[str, str]]  # for each word, a text and its style


def wants_colour() -> bool:
    return not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def cells(text: str) -> int:
    """How many of a terminal's columns `text` fills, once it is `visible`."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return int(wcswidth(text))


def lined_up(
    table: Sequence[Sequence[str]], left: Container[int] = (0,), widest: int = sys.maxsize
) -> str:
    """A table as text. The columns numbered in `left` are flush left, the others flush right."""
    rows = [[visible(cell) for cell in row] for row in table]
    widths = [min(max(map(cells, column)), widest) for column in zip(*rows, strict=True)]
    for row in rows:
        for number, cell in enumerate(row):
            padding = " " * (widths[number] - cells(cell))
            row[number] = cell + padding if number in left else padding + cell
    return "\n".join("  ".join(row).rstrip(" ") for row in rows)


def _bracketed(ranges: list[Range], count: int, style: str) -> Row:
    """As "[PER" under a name's first word, and "-]" under its last."""
    row = [("", "")] * count
    for first, last, kind in ranges:
        marks = [f"[{kind}", *"-" * (last - first - 1)]
        marks[-1] += "]"
        row[first:last] = [(mark, style) for mark in marks]
    return row


def _rows(sentence: Sentence, tagset: str | None, columns: Sequence[str] | None) -> list[Row]:
    """The words, under any multiword tokens and over their tags."""
    uncertain = [own is not None and own < UNCERTAIN for own in confidences_of(sentence)]
    spacing = spacing_of(sentence)
    words = zip_longest(unwrapped(sentence.words) if spacing else sentence.words, uncertain)
    rows = [[(word, _UNDERLINE if doubt else "") for word, doubt in words]]
    if spacing and (forms := spacing.forms):
        rows.insert(0, [(forms.get(index, ""), _FAINT) for index in range(len(sentence))])
    spans = spans_shown(sentence, columns)
    for name in columns or ["", *spans]:
        if name in SPAN_COLUMNS:
            rows.append(_bracketed(spans.get(name, []), len(sentence), _SPAN_STYLES[name]))
        elif name in ("", "upos", "xpos"):
            shown = badges(sentence, name if name == "upos" else tagset or name or None)
            rows.append([(tag or "_", TERMINAL_COLOURS[family]) for tag, family, _ in shown])
        else:
            rows.append([(getattr(token, name) or "_", _FAINT) for token in sentence])
    if not columns and any(lemmas := telling_lemmas(sentence)):
        rows.append([(lemma, _FAINT) for lemma in lemmas])
    return rows


def aligned(
    sentences: Iterable[Sentence],
    tagset: str | None = None,
    width: int = 80,
    colour: bool = False,
    columns: Sequence[str] | None = None,
) -> Iterator[str]:
    """Groups of lines no wider than `width`, unless a word is, and a blank line after a sentence.

    With `colour`, tags are coloured by family and uncertain words are underlined.
    """
    for sentence in filter(None, sentences):
        rows = _rows(sentence, tagset, columns)
        lines, used = [""] * len(rows), 0
        for stack in zip(*rows, strict=True):
            texts = [visible(text) for text, _ in stack]
            needed = max(map(cells, texts))
            if used and used + needed > width:
                yield _joined(lines)
                lines, used = [""] * len(rows), 0
            for row, (text, (_, code)) in enumerate(zip(texts, stack, strict=True)):
                lines[row] += styled(text, code) if colour and code and text else text
                lines[row] += " " * (needed + 1 - cells(text))
            used += needed + 1
        yield _joined(lines) + "\n"


def _joined(lines: list[str]) -> str:
    return "".join(f"{line.rstrip(' ')}\n" for line in lines if line.strip(" "))


def styled(text: str, code: str) -> str:
    return f"\x1b[{code}m{text}\x1b[0m"
