"""For speed.py: accuracy against speed."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

OURS, PRESET, PEER = "#d98032", "#e9bf98", "#3d6fa8"
Row = tuple[str, dict[str, float], float]  # a name, its accuracy by column, and words a second


def draw(rows: list[Row], unnamed: list[str], path: Path) -> None:
    """The first row is the headline. Models in `unnamed` share one entry of the legend."""
    figure = Figure(figsize=(8, 4.6), dpi=110, layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="words a second on one core")
    axes.set_ylabel("UPOS accuracy on EWT test (%)")
    for place, (name, scores, rate) in enumerate(rows):
        accuracy = scores.get("upos") or scores["xpos"]
        if name in unnamed:
            label = "other wordclass models" if name == unnamed[0] else None
            axes.scatter(rate, accuracy, 22, PRESET, label=label)
            continue
        ours = name.startswith("wordclass")
        axes.scatter(rate, accuracy, 50 if place else 130, OURS if ours else PEER, zorder=3)
        text = name.removeprefix("wordclass, " if place else "")
        text += "" if "upos" in scores else " (XPOS)"
        above = place % 2 == 0 if ours else name != "spaCy sm"
        style = {"ha": "center", "textcoords": "offset points", "weight": None if place else "bold"}
        axes.annotate(text, (rate, accuracy), (0, 9 if above else -16), **style)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.margins(0.12)
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    if unnamed:
        axes.legend(loc="lower right", edgecolor="grey")
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path)
