"""Scores a model, and writes its package, its card, and its row of the table in the manual."""

import argparse
import json
import re
import subprocess
import sys
import textwrap
import tomllib
from pathlib import Path
from statistics import fmean
from typing import Any

from build import Treebank

import wordclass
from wordclass.models import dictionary
from wordclass.models.file import read_model
from wordclass.models.parts import Part

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
MODEL_LICENCE = "CC-BY-SA-4.0"
LAST_HEADINGS = "of nouns and adjectives", "noun phrases (F1)"
MOST_BYTES = 12_000_000
LITTLE_DATA = 100_000  # words
PROJECT = """\
[build-system]
requires = ["setuptools>=77"]
build-backend = "setuptools.build_meta"

# It does not depend on wordclass by name: that is not on PyPI, so pip could fetch a stranger's.
[project]
name = "wordclass-{code}"
version = "0.2.0"
description = "The {name} model for wordclass: from raw text to tags, lemmas and noun phrases"
readme = "README.md"
license = "{expression}"
license-files = {notices}

[project.entry-points."wordclass.models"]
{code} = "wordclass_{code}"

[tool.setuptools]
packages = ["wordclass_{code}"]
package-data.wordclass_{code} = ["*.safetensors", "*.dictionary"]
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
    page = ROOT / "docs" / "results.md"
    parts = r"(?s)(.*<!-- languages -->.*?--:\|\n)(.*?)(\n<!-- end -->.*)"
    start, table, end = re.fullmatch(parts, page.read_text("utf-8")).groups()
    rows = [line for line in table.splitlines() if f"`{code}`" not in line]
    page.write_text(start + "".join(f"{line}\n" for line in sorted([*rows, own])) + end, "utf-8")


def by_class(tagger: wordclass.Tagger, corpus: list[Path], *tags: str) -> float:
    """The per cent of right lemmas, among the words that have one of these gold tags."""
    gold = list(wordclass.read(corpus))
    ours = (token for own in tagger.tag_sentences(s.words for s in gold) for token in own)
    pairs = zip((token for own in gold for token in own), ours, strict=True)
    return 100 * fmean(a.lemma == b.lemma for a, b in pairs if a.upos in tags and a.lemma)


def write_package(code: str, built: Path, facts: dict[str, Any]) -> Path:
    """The model's file. Its dictionary goes beside it."""
    (package := ROOT / "languages" / code / f"wordclass_{code}").mkdir(parents=True, exist_ok=True)
    (package / "__init__.py").touch()
    model, path = read_model(built), package / f"{code}.safetensors"
    if part := model.part(dictionary.DICTIONARY_PART):
        own = Part(part.description | {"card": {"about": credit(facts)}}, part.arrays)
        dictionary.beside(path).write_bytes(dictionary.file_bytes(own))
        model = model.without_dictionary()
    path.write_bytes(model.to_bytes())
    if sum(own.stat().st_size for own in package.glob("*.*")) > MOST_BYTES - 50_000:
        sys.exit(f"{package} is too large. Give build.py fewer --vector-words")
    return path


def credit(facts: dict[str, Any]) -> str:
    return wrapped(
        f"The dictionary is under {facts['dictionary_licence']}. It is {facts['dictionary']}. "
        "`recipes/languages/dictionaries.py` changed it: it kept the open classes, and gave them "
        "the treebank's tags and conventions."
    )


def files(code: str, facts: dict[str, Any]) -> list[str]:
    rows = ["| file | licence (SPDX) |", "|---|---|", row(f"`{code}.safetensors`", MODEL_LICENCE)]
    if "dictionary" not in facts:
        return ["\n".join(rows)]
    rows.append(row(f"`{code}.dictionary`", facts["dictionary_licence"]))
    how = f"`wordclass dictionary {code}` lists it as text, and you can replace it with your own."
    return ["\n".join(rows), credit(facts), how]


def main() -> None:
    languages = tomllib.loads((HERE / "languages.toml").read_text("utf-8"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("code", choices=languages)
    parser.add_argument("model", type=Path)
    parser.add_argument("treebank", type=Path, help="the folder that build.py was given")
    parser.add_argument("--entities", type=Path, help="the test part of its corpus of names")
    arguments = parser.parse_args()
    code, treebank, facts = (
        arguments.code,
        Treebank.within(arguments.treebank),
        languages[arguments.code],
    )
    tagger = wordclass.load(model := write_package(code, arguments.model, facts))
    command = [sys.executable, "-m", "wordclass", "info", "--json", model]
    info = json.loads(subprocess.check_output(command))
    words = sum(map(len, wordclass.read(treebank.gold)))
    gold, raw = (wordclass.evaluate(tagger, treebank.test, raw=raw) for raw in (False, True))
    split = [raw.splitting[name].f1 for name in ("words", "sentences")]
    low, high = gold.columns["upos"].interval

    def scored(name: str, own: Any, corpus: list[Path]) -> str:
        lemmas = [by_class(tagger, corpus, *tags) for tags in (["VERB"], ["NOUN", "ADJ"])]
        return row(name, own.upos, own.xpos, own.ufeats, own.udeval_lemma, *lemmas, own.chunk)

    table = [
        row("on", "UPOS", "XPOS", "features", "lemmas", "of verbs", *LAST_HEADINGS),
        "|---|--:|--:|--:|--:|--:|--:|--:|",
        row(
            "The test part, from raw text (F1)",
            raw.upos,
            raw.xpos,
            raw.ufeats,
            raw.udeval_lemma,
            *[None] * 3,
        ),
    ]
    told = f"The test part has {gold.words:,} words, and is {facts['test']}."
    if corpus := list(arguments.treebank.glob("everyday.conllu")):
        table.append(
            scored("Everyday text", everyday := wordclass.evaluate(tagger, corpus), corpus)
        )
        told += f" The everyday text is dev data: {everyday.words:,} words of {facts['everyday']}."
    if arguments.entities:
        names = wordclass.evaluate(tagger, arguments.entities).entity
        told += f" For names, it is {names:.2f} on the test part of Universal NER, with its tokens."
    card = [
        f"# {facts['name']} for wordclass",
        wrapped(
            f"From raw {facts['name']} text to sentences, words, tags, features, lemmas and noun "
            f"phrases{', and to names' * bool(arguments.entities)}. "
            "Install wordclass, and then, in a clone:"
        ),
        f"```sh\npip install ./languages/{code}\nwordclass tag -m {code} FILE\n```",
        learnt(facts, info, words),
        f"`recipes/languages` rebuilds it, and writes this card.\n\nChecksum: `{info['checksum']}`",
        "## Scores",
        "[Results](../../docs/results.md#other-languages) has the main scores. Here are others.",
        "\n".join(table),
        wrapped(told),
        wrapped(
            f"Scores are per cent. The 95% interval of UPOS on the test part is {low:.2f} to "
            f"{high:.2f}. Features and all lemmas are as `udeval` counts them."
        ),
        "## Weaknesses",
        weaknesses(facts, gold),
        "## Files",
        *files(code, facts),
        (HERE / "sources" / f"{code}.md").read_text("utf-8"),
    ]

    folder = ROOT / "languages" / code
    (folder / "README.md").write_text("\n\n".join(card), "utf-8")
    notices = json.dumps(["README.md", *sorted(path.name for path in folder.glob("LICENSE*"))])
    expression = " AND ".join(
        dict.fromkeys([MODEL_LICENCE, facts.get("dictionary_licence", MODEL_LICENCE)])
    )
    project = PROJECT.format(code=code, notices=notices, expression=expression, name=facts["name"])
    (folder / "pyproject.toml").write_text(project, "utf-8")
    name = f"[`{code}`](../languages/{code}/README.md) {facts['name']}"
    size = f"{words:,}" + " (little)" * (words < LITTLE_DATA)
    put_in_manual(
        code,
        row(name, size, gold.upos, gold.xpos, gold.ufeats, gold.udeval_lemma, gold.chunk, *split),
    )


if __name__ == "__main__":
    main()
