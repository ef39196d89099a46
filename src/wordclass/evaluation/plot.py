"""A comparison as a picture. It uses no pyplot, so it needs no display and leaves no state."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wordclass.errors import InputError
from wordclass.evaluation.figures import Row
from wordclass.evaluation.report import title
from wordclass.files.access import PathLike, as_path, replacing
from wordclass.files.contents import PLOT
from wordclass.files.guard import check_outputs
from wordclass.training.checks import require

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FORMATS = (".png", ".svg", ".pdf")
_MARKERS = "osD^vPX"
_COLOURS = 10  # in matplotlib's cycle; with the markers, 70 models look different


def check_drawable(path: PathLike) -> None:
    if as_path(path).suffix.lower() not in _FORMATS:
        raise InputError(f"{path}: a plot's name must end in one of {', '.join(_FORMATS)}")
    check_outputs([path], (), (PLOT,))
    require("Plotting", "matplotlib", "matplotlib", "train")


def draw(rows: list[Row], column: str, path: PathLike) -> None:
    check_drawable(path)
    from matplotlib.figure import Figure

    accuracy = f"{title(column)} accuracy (%)"
    panels = [
        ("Speed", "million words a second", accuracy),
        ("Size", "megabytes", accuracy),
        ("Training time", "seconds", accuracy),
        ("Learning, by epoch", "epoch", f"dev {accuracy}"),
        ("Learning, by data", "share of the training data (%)", accuracy),
    ]
    lines = zip(*map(_lines, rows), strict=True)  # [panels][models][points]
    drawn = [(panel, own) for panel, own in zip(panels, lines, strict=True) if any(own)]
    across = 2 if len(drawn) == 3 else 3
    down = -(-(len(drawn) + 1) // across)
    figure = Figure(figsize=(4.3 * across, 3.7 * down), dpi=110, layout="constrained")
    _accuracies(figure.add_subplot(down, across, 1), rows, accuracy)
    for place, ((heading, x_label, y_label), own) in enumerate(drawn, 2):
        axes = figure.add_subplot(down, across, place, xlabel=x_label, ylabel=y_label)
        axes.set_title(heading, loc="left", fontweight="bold")
        for number, points in enumerate(own):
            if points:
                look = f"C{number % _COLOURS}{_MARKERS[number % len(_MARKERS)]}-"
                size = 8 if len(points) == 1 else 3.5
                axes.plot(*zip(*points, strict=True), look, ms=size, lw=1.3, clip_on=False)
        axes.set_xlim(0, 1.05 * max(x for points in own for x, _ in points))
        axes.locator_params(axis="x", integer=x_label == "epoch")
    handles = figure.axes[1].lines  # every model has a speed
    legend = figure.legend(
        handles, [row.model for row in rows], loc="outside lower center", ncols=2 * across
    )
    legend.set_frame_on(False)
    for text in legend.get_texts():
        text.set_parse_math(False)
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25)
    with replacing(path) as draft:
        figure.savefig(draft, format=as_path(path).suffix[1:].lower())


def _lines(row: Row) -> list[list[tuple[float, float]]]:
    """The model's points in each panel after the first."""
    costs = row.words_per_second / 1e6, row.bytes / 1e6, row.training_seconds
    return [
        *([] if cost is None else [(cost, row.accuracy)] for cost in costs),
        row.by_epoch,
        [(100 * share, accuracy) for share, accuracy in row.by_share],
    ]


def _accuracies(axes: Axes, rows: list[Row], label: str) -> None:
    for kind, look in (("accuracy", "ko"), ("ambiguous", "k|"), ("unseen", "kx")):
        shares = [getattr(row, kind) for row in rows]
        axes.plot(shares, range(len(rows)), look, label=kind.replace("accuracy", "all"))
    axes.set_yticks(range(len(rows)), [row.model for row in rows], parse_math=False)
    axes.set(xlabel=label, ylim=(len(rows) - 0.5, -0.6 - 0.15 * len(rows)))
    axes.set_title("Accuracy", loc="left", fontweight="bold")
    axes.legend(ncols=3, loc="upper center", frameon=False, handletextpad=0, columnspacing=0.8)
