"""A search's results as one page: a title, a total, a chart and a table."""

from __future__ import annotations

import heapq
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any

from wordclass.display.pages import escaped, opening
from wordclass.search.showing import charts
from wordclass.search.showing.listings import figure, heading, label

if TYPE_CHECKING:
    from wordclass.search.concordances import Line
    from wordclass.search.dispersion import Dispersion
    from wordclass.search.lists import Listing, Row

# The totals and charts are known last, so they are written last, and the order shows them first.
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
@media (max-width:48rem){body{padding:1rem}.place{max-width:7rem}}
"""
_MOST_GROUPS = 200  # in a chart


def _head(title: str, kind: str, heads: Iterable[tuple[str, str]]) -> str:
    title = escaped(" ".join(title.split()))
    row = "".join(f'<th class="{own}">{escaped(name)}</th>' for own, name in heads)
    table = f'<table class="{kind}">\n<thead><tr>{row}</tr></thead>\n<tbody>\n'
    return f"{opening(title, _CSS + charts.CSS)}<body>\n<h1>{title}</h1>\n{table}"


def page_end(summary: str, dispersion: Dispersion | None, chart: str = "") -> str:
    if dispersion and (rows := dispersion.rows()):
        some = f"the {len(rows)} of {dispersion.documents:,} documents that have the most"
        which = "each document" if len(rows) == dispersion.documents else some
        chart += charts.strips(f"Where the matches fall, from start to end, in {which}", rows)
    return f"</tbody>\n</table>\n<footer>{escaped(summary)}</footer>\n{chart}</body>\n</html>\n"


def concordance_page(
    pattern: str, columns: Sequence[str], groups: Iterable[list[Line]]
) -> Iterator[str]:
    """Up to `page_end`."""

    def row(own: Line) -> str:
        place = escaped(own.file if own.document is None else f"{own.file}: {own.document}")
        tip = f"{place}, sentence {own.sentence}" + (f", line {own.line}" if own.line else "")
        more = "".join(f'<td class="tags"><bdi>{escaped(one)}</bdi></td>' for one in own.columns)
        return (
            f'<tr><td class="place" title="{tip}"><bdi>{place}</bdi></td>'
            f'<td class="left"><div><bdi>{escaped(own.left)}</bdi></div></td>'
            f'<td class="match"><mark dir="auto">{escaped(own.match)}</mark></td>'
            f'<td class="right"><div><bdi>{escaped(own.right)}</bdi></div></td>{more}</tr>\n'
        )

    heads = [("place", "file"), ("left", "before"), ("match", "match"), ("right", "after")]
    yield _head(pattern, "matches", heads + [("tags", name) for name in columns])
    yield from ("".join(map(row, lines)) for lines in groups)


class _ByGroup:
    """Keeps what the chart of a list in groups shows: the rates of its commonest items."""

    def __init__(self, listing: Listing) -> None:
        self._named, self._by = len(listing.names), listing.names[0]
        self._groups = listing.groups[:_MOST_GROUPS]
        self._is_cut = len(listing.groups) > _MOST_GROUPS
        self._rates: dict[str, dict[Any, float]] = defaultdict(dict)
        self._counts: dict[str, int] = defaultdict(int)

    def add(self, rows: list[Row]) -> None:
        for group, own in groupby(rows, lambda row: row[0]):
            for row in own if group in self._groups else ():
                name = " ".join(row[1 : self._named]) or "matches"
                self._counts[name] += row[self._named]
                self._rates[name][group] = row[self._named + 1]

    def chart(self) -> str:
        names = heapq.nlargest(charts.MOST_SERIES, self._counts, self._counts.__getitem__)
        caption = (
            f"Per million words, by {self._by}" + f" (its first {_MOST_GROUPS})" * self._is_cut
        )
        steps = [own for own in self._groups if own is not None]
        if steps[2:] and all(re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]+)?", str(own)) for own in steps):
            return charts.lines(caption, steps, {name: self._rates[name] for name in names})
        return "".join(
            charts.bars(
                f"{name}: {caption[0].lower()}{caption[1:]}",
                [(label(own), self._rates[name].get(own, 0.0)) for own in self._groups],
            )
            for name in names[:3]
        )


def listing_page(
    title: str, listing: Listing, measure: str, summary: str, dispersion: Dispersion | None
) -> Iterator[str]:
    """The list is sorted by `measure`, within each group if it has any."""
    named, place = len(listing.names), listing.header.index(measure)

    def line(row: Row) -> str:
        values = "".join(f"<td><bdi>{escaped(label(own))}</bdi></td>" for own in row[:named])
        numbers = "".join(f'<td class="figure">{figure(own)}</td>' for own in row[named:])
        return f"<tr>{values}{numbers}</tr>\n"

    heads = [("", name) for name in listing.names]
    yield _head(title, "counts", heads + [("figure", heading(own)) for own in listing.figures])
    by_group, top = _ByGroup(listing) if listing.groups else None, list["Row"]()
    for rows in listing.rows:
        top += rows[: charts.MOST_BARS - len(top)]
        if by_group:
            by_group.add(rows)
        yield "".join(map(line, rows))
    tops = [(" ".join(map(label, row[:named])), row[place]) for row in top]
    chart = by_group.chart() if by_group else charts.bars(f"The first, by {heading(measure)}", tops)
    yield page_end(summary, dispersion, chart)
