"""A search's matches at a terminal, or as plain text.

A row has its file, document, sentence, left, match and right, and then any columns.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from wordclass.display.style import visible
from wordclass.display.terminal import cells, styled

Row = tuple[Any, ...]

_NAME, _MATCH, _FAINT = "35", "1;31", "2"  # the first two as grep has them
_GAP = "  "  # the text itself never has two spaces in a row
_PLAIN_SIDE = 40  # columns, where no terminal sets a width
_ROOM_A_WORD = 8
_USUAL_MATCH = 16
_WIDEST_NAME = 60


def _fitted(text: str, room: int, at_left: bool) -> str:
    """Exactly `room` columns of the text: its end `at_left` of the match, and else its start."""
    if text.isascii():
        return text[-room:].rjust(room) if at_left else text[:room].ljust(room)
    text = text[-2 * room :] if at_left else text[: 2 * room]
    while (spare := room - cells(text)) < 0:
        cut = (1 - spare) // 2  # no character fills more than two columns
        text = text[cut:] if at_left else text[:-cut]
    return " " * spare + text if at_left else text + " " * spare


def _shortened(name: str, room: int) -> str:
    """Names differ most at their ends."""
    return name if cells(name) <= room else "…" + _fitted(name, room - 1, at_left=True)


def lines(
    groups: Iterable[list[Row]],
    files: Sequence[str],
    width: int | None,
    colour: bool,
    words: int | None = None,
) -> Iterator[str]:
    """A line a match, which starts at the middle.

    Only a terminal's `width` cuts a name, or the context where `words` of it were asked for.
    """
    names = {file: visible(file) for file in files}
    room = min(max(map(cells, names.values())), max(width // 4, 4) if width else _WIDEST_NAME)
    for file, name in names.items():
        name = _shortened(name, room) if width else name
        names[file] = (styled(name, _NAME) if colour else name) + " " * (room - cells(name))
    plain = _PLAIN_SIDE if words is None else words * _ROOM_A_WORD
    free = width - room - 3 * len(_GAP) if width else 2 * plain + _USUAL_MATCH
    side, cuts = max((free - _USUAL_MATCH) // 2, 8), width or words is None

    def line(row: Row) -> str:
        left, match, right = map(visible, row[3:6])
        more = "".join([_GAP + visible(own) for own in row[6:]])
        if row[1] is not None:
            more += _GAP + (_shortened(visible(row[1]), side // 2) if width else visible(row[1]))
        rest = free - side - cells(match)
        rest = max(rest - cells(more), 1) if width else max(rest, side // 2)
        left = _fitted(left, side if cuts else max(side, cells(left)), at_left=True)
        right = _fitted(right, rest if cuts else max(rest, cells(right)), at_left=False)
        if colour:
            match, more = styled(match, _MATCH), more and styled(more, _FAINT)
        return f"{names[row[0]]}{_GAP}{left}{_GAP}{match}{_GAP}{right}{more}".rstrip(" ") + "\n"

    return ("".join(map(line, rows)) for rows in groups)
