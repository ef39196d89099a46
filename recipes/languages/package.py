"""Scores a model, and writes its package, its card, and its row of the table in the manual."""

import argparse
import json
import re
import shutil
import subprocess
import sys
import textwrap
import tomllib
from pathlib import Path
from typing import Any

from build import Treebank

import wordclass

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
LITTLE_DATA = 100_000  # words
PROJECT = """\
[build-system]
requires = ["setuptools>=77"]
build-backend = "setuptools.build_meta"

# It does not depend on wordclass by name: that is not on PyPI, so pip could fetch a stranger's.
[project]
name = "wordclass-{code}"
version = "0.1.0"
description = "The {name} model for wordclass: from raw text to tags, features and lemmas"
readme = "README.md"
license = "{licence}"
license-files = {notices}

[project.entry-points."wordclass.models"]
{code} = "wordclass_{code}"

[tool.setuptools]
packages = ["wordclass_{code}"]
package-data.wordclass_{code} = ["*.safetensors"]
"""


def wrapped(text: str, bullet: str = "") -> str:
    indent = " " * len(bullet)
    return textwrap.fill(
        text, 120, initial_indent=bullet, subsequent_indent=indent, break_on_hyphens=False
    )


def row(*cells: object) -> str:
    shown = ("–" if c is None else f"{c:.2f}" if isinstance(c, float) else str(c) for c in cells)
    return f"| {' | '.join(shown)} |"


def learnt(facts: dict[str, Any], info: dict[str, Any], words: int) -> str:
    told = f"It learnt {words:,} tagged words of {facts['corpus']}."
    told += " **That is little data**, so expect more errors on other kinds of text." * (
        words < LITTLE_DATA
    )
    if teacher := info["card"].get("adapted_from", {}).get("teacher"):
        told += (
            f" It also learnt {teacher['model_labelled_words']:,} words that a fine-tuned "
            f"{teacher['name']} model-labelled: {facts['text']}."
        )
    return wrapped(told)


def weaknesses(facts: dict[str, Any], scores: Any) -> str:
    upos = scores.columns["upos"]
    pairs = ", ".join(f"{own.gold} for {own.predicted}" for own in upos.confusions[:3])
    measured = [
        f"Words that its treebanks lack are {upos.unseen_words / scores.words:.0%} of the test "
        f"part, and their UPOS is {upos.unseen:.1f}% right.",
        f"Most often it mistakes {pairs}.",
    ]
    return "\n".join(wrapped(line, "- ") for line in [*measured, *facts["weaknesses"]])


def put_in_manual(code: str, own: str) -> None:
    page = ROOT / "docs" / "languages.md"
    start, table, end = re.split(r"(?<=--:\|\n)((?:\|.*\n)*)", page.read_text("utf-8"), maxsplit=1)
    rows = [line for line in table.splitlines() if f"`{code}`" not in line]
    page.write_text(start + "".join(f"{line}\n" for line in sorted([*rows, own])) + end, "utf-8")


def main() -> None:
    languages = tomllib.loads((HERE / "languages.toml").read_text("utf-8"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("code", choices=languages)
    parser.add_argument("model", type=Path)
    parser.add_argument("treebank", type=Path, help="the folder that build.py was given")
    arguments = parser.parse_args()
    code, model, treebank = arguments.code, arguments.model, Treebank.within(arguments.treebank)
    facts = languages[code]
    command = [sys.executable, "-m", "wordclass", "info", "--json", model]
    info = json.loads(subprocess.check_output(command))
    words = sum(map(len, wordclass.read([*treebank.extra, *treebank.train])))
    gold, raw = (wordclass.evaluate(model, treebank.test, raw=raw) for raw in (False, True))
    split = [raw.splitting[name].f1 for name in ("words", "sentences")]
    low, high = gold.columns["upos"].interval
    card = [
        f"# {facts['name']} for wordclass",
        f"From raw {facts['name']} text to sentences, words, tags, features and lemmas. "
        "Install wordclass, and then, in a clone:",
        f"```sh\npip install ./languages/{code}\nwordclass tag -m {code} FILE\n```",
        learnt(facts, info, words),
        f"`recipes/languages` rebuilds it, and writes this card.\n\nChecksum: `{info['checksum']}`",
        "## Scores",
        wrapped(f"Per cent, on a test part of {gold.words:,} words. That is {facts['test']}."),
        "\n".join(
            [
                "| from | words | sentences | UPOS | XPOS | features | lemmas |",
                "|---|--:|--:|--:|--:|--:|--:|",
                row(
                    "Gold tokens", None, None, gold.upos, gold.xpos, gold.ufeats, gold.udeval_lemma
                ),
                row("Raw text (F1)", *split, raw.upos, raw.xpos, raw.ufeats, raw.udeval_lemma),
            ]
        ),
        f"The 95% interval of UPOS on gold tokens is {low:.2f} to {high:.2f}.",
        "Features and lemmas are as `udeval` counts them: "
        "`scores.ufeats` and `scores.udeval_lemma`.",
        "## Weaknesses",
        weaknesses(facts, gold),
        info["card"]["about"],
    ]

    folder = ROOT / "languages" / code
    (package := folder / f"wordclass_{code}").mkdir(parents=True, exist_ok=True)
    (package / "__init__.py").touch()
    shutil.copyfile(model, package / f"{code}.safetensors")
    (folder / "README.md").write_text("\n\n".join(card), "utf-8")
    notices = json.dumps(["README.md", *(path.name for path in folder.glob("LICENSE"))])
    project = PROJECT.format(code=code, notices=notices, **facts)
    (folder / "pyproject.toml").write_text(project, "utf-8")
    name = f"[`{code}`](../languages/{code}/README.md) {facts['name']}"
    size = f"{words:,}" + " (little)" * (words < LITTLE_DATA)
    put_in_manual(
        code, row(name, size, gold.upos, gold.ufeats, gold.udeval_lemma, *split, raw.upos)
    )


if __name__ == "__main__":
    main()
