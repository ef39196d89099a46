"""Charts for a page that runs no script and loads nothing: inline SVG."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from wordclass.display.pages import escaped
from wordclass.search.showing.listings import figure, label

CSS = """\
figure{order:-1;margin:0 0 1.5rem;max-width:56rem}
figcaption{margin-bottom:.4rem;color:var(--faint);font-size:.85rem}
svg{width:100%;overflow:visible;font-size:13px;fill:var(--ink)}
svg .value,svg .tick{fill:var(--faint);font-size:11px}
svg .grid{stroke:#8884}
svg .track{fill:#8882}
svg rect,svg circle,svg .key{fill:var(--series,var(--accent))}
svg polyline{fill:none;stroke:var(--series);stroke-width:2}
"""
MOST_BARS, MOST_SERIES = 25, 6
_WIDTH, _LABELS, _BARS, _ROW = 800, 200, 530, 20
_LEFT, _PLOT_WIDTH, _PLOT_HEIGHT = 60, 590, 240
_HUES = (25, 255, 150, 320, 85, 200)
_MOST_TICKS = 10


def _text(text: str, x: float, y: float, anchor: str, kind: str = "", room: int = 26) -> str:
    shown = escaped(text if len(text) <= room else f"{text[: room // 2]}…{text[1 - room // 2 :]}")
    return f'<text class="{kind}" x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{shown}</text>'


def _box(x: float, y: float, width: float, title: str = "", more: str = "") -> str:
    place = f'x="{x:.1f}" y="{y + 3}" width="{width:.1f}" height="{_ROW - 6}"'
    return f"<rect {place}{more}>{title and f'<title>{escaped(title)}</title>'}</rect>"


def _figure(caption: str, height: float, shapes: Sequence[str]) -> str:
    caption, drawn = escaped(caption), "\n".join(shapes)
    opening = f'<svg viewBox="0 0 {_WIDTH} {height}" role="img" aria-label="{caption}">'
    return f"<figure><figcaption>{caption}</figcaption>{opening}\n{drawn}\n</svg></figure>\n"


def bars(caption: str, rows: Sequence[tuple[str, float]]) -> str:
    most, shapes = max((abs(value) for _, value in rows), default=0) or 1, []
    for at, (name, value) in enumerate(rows):
        width, y = _BARS * abs(value) / most, at * _ROW
        shapes += [
            _text(name, _LABELS - 8, y + 14, "end"),
            _box(_LABELS, y, width, f"{name}: {figure(value)}"),
            _text(figure(value), _LABELS + width + 6, y + 14, "start", "value"),
        ]
    return _figure(caption, _ROW * len(rows), shapes) if rows else ""


def lines(caption: str, steps: Sequence[Any], series: Mapping[str, Mapping[Any, float]]) -> str:
    """`steps` are numbers, such as years, in order. A series is zero where it has no value."""
    low, high = float(steps[0]), float(steps[-1])
    most = max((value for own in series.values() for value in own.values()), default=0) or 1
    xs = [_LEFT + _PLOT_WIDTH * (float(step) - low) / (high - low or 1) for step in steps]
    right, bottom, shapes, free = _LEFT + _PLOT_WIDTH, 10 + _PLOT_HEIGHT, [], 0.0
    for share in (0, 0.5, 1):
        y = bottom - _PLOT_HEIGHT * share
        shapes.append(f'<line class="grid" x1="{_LEFT}" x2="{right}" y1="{y}" y2="{y}"/>')
        shapes.append(_text(figure(most * share * 1.0), _LEFT - 8, y + 4, "end", "tick"))
    for step, x in zip(steps, xs, strict=True):
        if x >= free:
            shapes.append(_text(label(step), x, bottom + 18, "middle", "tick", 10))
            free = x + _PLOT_WIDTH / _MOST_TICKS - 1
    for at, (name, values) in enumerate(series.items()):
        ys = [bottom - _PLOT_HEIGHT * values.get(step, 0) / most for step in steps]
        points = " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(xs, ys, strict=True))
        shapes += [
            f'<g style="--series:oklch(.62 .17 {_HUES[at]})"><polyline points="{points}"/>',
            *(
                f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3"><title>'
                f"{escaped(f'{name}, {step}: {figure(values.get(step, 0))}')}</title></circle>"
                for step, x, y in zip(steps, xs, ys, strict=True)
            ),
            _text(name, right + 16, 20 + at * _ROW, "start", "key", 20) + "</g>",
        ]
    return _figure(caption, bottom + 24, shapes)


def strips(caption: str, rows: Sequence[tuple[str, Sequence[float], int]]) -> str:
    """Each row has a name, its marks' places from 0 to 1, and a count."""
    shapes = []
    for at, (name, places, count) in enumerate(rows):
        y = at * _ROW
        shapes += [
            _text(name, _LABELS - 8, y + 14, "end"),
            _box(_LABELS, y, _BARS + 2, name, ' class="track"'),
            *(_box(_LABELS + _BARS * own, y, 2, more=' class="hit"') for own in places),
            _text(figure(count), _LABELS + _BARS + 8, y + 14, "start", "value"),
        ]
    return _figure(caption, _ROW * len(rows), shapes) if rows else ""
