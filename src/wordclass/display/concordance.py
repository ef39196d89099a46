"""A search's matches and their frequencies, at a terminal and on a page.

A match's row has its file, document, sentence, left, match and right, and then any columns.
A row of frequencies has its values, and then its count, its count per million and its documents.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from wordclass.display.pages import escaped, opening
from wordclass.display.style import visible
from wordclass.display.terminal import cells, lined_up, styled

Row = tuple[Any, ...]

_NAME, _MATCH, _FAINT, _BOLD = "35", "1;31", "2", "1"  # the first two as grep has them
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


def _figures(row: Row) -> list[str]:
    return [f"{row[-3]:,}", f"{row[-2]:,.2f}", f"{row[-1]:,}"]


def frequency_table(header: Sequence[str], rows: list[Row], colour: bool) -> str:
    """Aligned, for a person. The figures come first, as a value can be of any length."""
    heads = [name.replace("_", " ") for name in (*header[-3:], *header[:-3])]
    table = [heads, *([*_figures(row), *row[:-3]] for row in rows)]
    first, *rest = lined_up(table, range(3, len(heads)), _WIDEST_NAME).split("\n")
    return "\n".join([styled(first, _BOLD) if colour else first, *rest, ""])


def tabbed(rows: Iterable[Row]) -> str:
    return "".join("\t".join(visible(str(cell)) for cell in row) + "\n" for row in rows)


# The totals are known last, so they are written last, and the order shows them at the top.
_CSS = """\
body{display:flex;flex-direction:column;max-width:90rem;--accent:oklch(.62 .19 25)}
h1{order:-2;margin:0;font:600 1.25rem/1.4 ui-monospace,Menlo,Consolas,monospace;
overflow-wrap:anywhere}
footer{order:-1;margin:.2rem 0 1rem;color:var(--faint)}
table{border-spacing:0}
th{position:sticky;top:0;background:var(--paper);border-bottom:1px solid #8886;text-align:left}
th,td{padding:.22rem .45rem}
tbody tr:nth-child(even){background:var(--panel)}
tbody tr:hover{background:color-mix(in oklab,var(--accent) 9%,transparent)}
th,.place,.tags{color:var(--faint);font-size:.8rem;font-weight:400}
.place,.tags{white-space:nowrap}
.place{max-width:18rem;overflow:hidden;text-overflow:ellipsis}
.matches{min-width:44rem}
.left,.right{width:50%;max-width:0}
.left div,.right div{display:flex;overflow:hidden;white-space:nowrap}
.left div{justify-content:flex-end;mask:linear-gradient(90deg,transparent,#000 2rem)}
.right div{mask:linear-gradient(270deg,transparent,#000 2rem)}
th.left,.figure{text-align:right}
.match{text-align:center}
mark{display:inline-block;width:max-content;max-width:30vw;overflow-wrap:anywhere;font-weight:600;
background:none;color:color-mix(in oklab,var(--accent) 80%,var(--ink))}
.counts{align-self:start;min-width:min(36rem,100%)}
.counts td{overflow-wrap:anywhere}
.counts .figure{white-space:nowrap;padding-left:1.5rem;font-variant-numeric:tabular-nums}
.bar{width:10rem}
.bar div{height:.6rem;border-radius:.2rem;background:var(--accent)}
@media (max-width:48rem){body{padding:1rem}.place{max-width:7rem}}
"""


def _head(pattern: str, kind: str, heads: Iterable[tuple[str, str]]) -> str:
    title = escaped(" ".join(pattern.split()))
    row = "".join(f'<th class="{own}">{escaped(name)}</th>' for own, name in heads)
    table = f'<table class="{kind}">\n<thead><tr>{row}</tr></thead>\n<tbody>\n'
    return f"{opening(title, _CSS)}<body>\n<h1>{title}</h1>\n{table}"


def page_end(summary: str) -> str:
    return f"</tbody>\n</table>\n<footer>{escaped(summary)}</footer>\n</body>\n</html>\n"


def page(pattern: str, columns: Sequence[str], groups: Iterable[list[Row]]) -> Iterator[str]:
    """A concordance, up to `page_end`."""

    def line(row: Row) -> str:
        file, document, number, left, match, right, *tags = row
        place = escaped(file if document is None else f"{file}: {document}")
        more = "".join(f'<td class="tags"><bdi>{escaped(own)}</bdi></td>' for own in tags)
        return (
            f'<tr><td class="place" title="{place}, sentence {number}"><bdi>{place}</bdi></td>'
            f'<td class="left"><div><bdi>{escaped(left)}</bdi></div></td>'
            f'<td class="match"><mark dir="auto">{escaped(match)}</mark></td>'
            f'<td class="right"><div><bdi>{escaped(right)}</bdi></div></td>{more}</tr>\n'
        )

    heads = [("place", "file"), ("left", "before"), ("match", "match"), ("right", "after")]
    yield _head(pattern, "matches", heads + [("tags", name) for name in columns])
    yield from ("".join(map(line, rows)) for rows in groups)


def frequency_page(
    pattern: str, header: Sequence[str], groups: Iterable[list[Row]]
) -> Iterator[str]:
    """A frequency list, commonest first, up to `page_end`."""

    def line(row: Row) -> str:
        values = "".join(f"<td><bdi>{escaped(own)}</bdi></td>" for own in row[:-3])
        numbers = "".join(f'<td class="figure">{own}</td>' for own in _figures(row))
        bar = f'<td class="bar"><div style="width:{row[-3] / most:.1%}"></div></td>'
        return f"<tr>{values}{numbers}{bar}</tr>\n"

    figures = [("figure", name.replace("_", " ")) for name in header[-3:]]
    yield _head(pattern, "counts", [*(("", name) for name in header[:-3]), *figures, ("bar", "")])
    most = 0
    for rows in groups:
        most = most or rows[0][-3]
        yield "".join(map(line, rows))
