"""Trains each preset with no flags on a treebank, and scores its test part.

Models and results stay in OUTPUT, and a preset that has a result there is not trained again.
Usage: python benchmarks/presets.py UD_English-EWT OUTPUT [senna collobert+vectors.txt ...]
"""

import argparse
import json
import time
from pathlib import Path
from typing import Any

from small_treebanks import read_parts
from speed import table

import wordclass
from wordclass import Sentence
from wordclass.training.settings import PRESETS

KINDS = {"all words": "accuracy", "ambiguous words": "ambiguous", "unseen words": "unseen"}
ROW = "`{name}` {accuracy:.2f} {ambiguous:.1f} {unseen:.1f} {seconds:.0f} {megabytes:.1f}"


def result_of(model: str, parts: dict[str, list[Sentence]], output: Path) -> dict[str, Any]:
    preset, _, vectors = model.partition("+")
    name = f"{preset}+{Path(vectors).name.partition('.')[0]}" if vectors else preset
    if not (record := output / f"{name}.json").exists():
        started = time.process_time()
        tagger = wordclass.train(
            parts["train"],
            dev=parts["dev"],
            preset=preset,
            vectors=vectors or None,
            columns="upos,xpos",
            tokenizer="generic",
            progress=False,
        )
        seconds = time.process_time() - started
        tagger.save(path := output / f"{name}.safetensors")
        scores, card = wordclass.evaluate(tagger, parts["test"]), tagger._model.card
        result = {kind: getattr(scores.columns["upos"], kind) for kind in KINDS.values()}
        result |= {"name": name, "xpos": scores.xpos, "seconds": seconds}
        result |= {"megabytes": path.stat().st_size / 1e6, "dev": card["dev"]["upos"]}
        result["quantising"] = card["dev_before_quantising"]["upos"] - result["dev"]
        record.write_text(json.dumps(result))
    return json.loads(record.read_text())


def plot(results: list[dict[str, Any]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9.5, 1 + 0.27 * len(results)), dpi=100, layout="constrained")
    names = [result["name"] for result in results]
    for axes, (title, kind) in zip(figure.subplots(1, 3, sharey=True), KINDS.items(), strict=True):
        errors = [100 - result[kind] for result in results]
        colours = ["#d98032" if "+" in name else "#3d6fa8" for name in names]
        axes.bar_label(axes.barh(names, errors, color=colours), fmt="%.1f", padding=3)
        axes.set(xlim=(0, 1.2 * max(errors)), ylim=(len(names) - 0.5, -0.5), xticks=[])
        axes.set_title(title, loc="left")
        axes.spines[["top", "right", "bottom"]].set_visible(False)
    figure.suptitle("UPOS errors, per cent (orange: with pretrained vectors)", fontweight="bold")
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank", type=Path, help="a folder of CoNLL-U files")
    parser.add_argument("output", type=Path, help="a folder for the models and results")
    parser.add_argument("models", nargs="*", help="PRESET or PRESET+VECTORS (default: all)")
    parser.add_argument("--plot", type=Path, help="a picture of the errors to write")
    arguments = parser.parse_args()

    arguments.output.mkdir(parents=True, exist_ok=True)
    parts, models = read_parts(arguments.treebank), arguments.models or [*PRESETS, "collobert+en"]
    results = [result_of(model, parts, arguments.output) for model in models]
    print("## presets")
    table(
        ("preset", "UPOS", "ambiguous words", "unseen words", "seconds to train", "MB"),
        (ROW.format(**own).split() for own in results),
    )
    if arguments.plot:
        plot(results, arguments.plot)


if __name__ == "__main__":
    main()
