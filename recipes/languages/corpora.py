"""Cuts a ready language's treebanks into parts, and brings their conventions together.

It writes a folder for build.py, with `everyday.conllu` beside the usual parts: dev data that is
more like users' text than the test part is.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

from wordclass.annotating.readings import features_in

Row = list[str]  # one line's cells; a comment is a single cell
Block = list[Row]  # a sentence
Parts = dict[str, list[Block]]
FORM, LEMMA, UPOS, XPOS, FEATS, MISC = 1, 2, 3, 4, 5, 9

# The tags for chat that EmpiriST adds to STTS, as the STTS of German-GSD would have them.
STTS = {
    **dict.fromkeys(("PTKIFG", "PTKMA", "PTKMWL", "ADVART"), "ADV"),
    **dict.fromkeys(("EMOASC", "EMOIMG", "HST"), "XY"),
    **dict.fromkeys(("ADR", "URL"), "NE"),
    **{"AKW": "ITJ", "ONO": "ITJ", "DM": "KON", "KOUSPPER": "KOUS", "PPERPPER": "PPER"},
    **{f"V{kind}PPER": f"V{kind}FIN" for kind in "VAM"},
}
# Its UPOS was mapped from STTS. For these, GSD has another; "_" is where GSD goes by the sentence.
GERMAN_UPOS = {"PIAT": "DET", "KOUI": "ADP", "PTKA": "ADV", "TRUNC": "NOUN", "PTKVZ": "_"}


def blocks(*paths: Path) -> list[Block]:
    texts = (own for path in paths for own in path.read_text("utf-8").strip().split("\n\n"))
    return [
        [[line] if line[0] == "#" else line.split("\t") for line in own.split("\n")]
        for own in texts
    ]


def changed(sentences: list[Block], change: Callable[[Row, dict[str, str]], None]) -> list[Block]:
    """`change` edits a word's row, and its features."""
    for row in (row for block in sentences for row in block if row[0].isdecimal()):
        feats = features_in(row[FEATS])
        change(row, feats)
        row[FEATS] = "|".join(f"{n}={feats[n]}" for n in sorted(feats, key=str.lower)) or "_"
    return sentences


def dealt(sentences: list[Block], hands: int, run: int = 25) -> tuple[list[Block], list[Block]]:
    """All but one in `hands` of the runs of sentences, and those others."""
    parts: tuple[list[Block], list[Block]] = [], []
    for number, block in enumerate(sentences):
        parts[number // run % hands == hands - 1].append(block)
    return parts


def named(sentences: list[Block], *starts: str) -> tuple[list[Block], list[Block]]:
    """Those whose id starts otherwise, and those whose id starts so."""
    parts: tuple[list[Block], list[Block]] = [], []
    comments = tuple(f"# sent_id = {own}" for own in starts)
    for block in sentences:
        parts[any(row[0].startswith(comments) for row in block)].append(block)
    return parts


def as_given(folder: Path) -> Parts:
    return {path.stem: blocks(path) for path in sorted(folder.glob("*.conllu"))}


def german(folder: Path) -> Parts:
    def from_chat(row: Row, _: dict[str, str]) -> None:
        is_doubtful = row[XPOS][:2] == "VA" and row[LEMMA] in ("haben", "werden")
        row[UPOS] = "_" if is_doubtful else GERMAN_UPOS.get(row[XPOS], row[UPOS])
        row[XPOS] = STTS.get(row[XPOS], row[XPOS])
        if row[UPOS] in ("PRON", "DET"):
            row[LEMMA] = "_"

    def from_pud(row: Row, feats: dict[str, str]) -> None:
        if row[UPOS] in ("VERB", "AUX"):
            form = "Fin" if "Mood" in feats else "Part" if feats.pop("Tense", None) else "Inf"
            feats.setdefault("VerbForm", form)

    parts = as_given(folder)
    chat, everyday = dealt(blocks(folder / "more/empirist.conllu"), 5)
    changed(parts["train-extra"], from_pud)
    return parts | {"train-more": changed(chat, from_chat), "everyday": everyday}


def spanish(folder: Path) -> Parts:
    def without_xpos(row: Row, _: dict[str, str]) -> None:
        row[XPOS] = "_"  # its 250 tags only repeat the features

    documents: list[list[Block]] = []
    for block in changed(blocks(folder / "more/ancora.conllu"), without_xpos):
        documents += [[]] * any(row[0].startswith("# newdoc") for row in block)
        documents[-1].append(block)
    parts: Parts = {"train": [], "dev": [], "test": []}
    for number, document in enumerate(documents):
        parts[{4: "dev", 9: "test"}.get(number % 10, "train")] += document
    speech, everyday = (named(blocks(folder / f"{n}.conllu"), "coser")[1] for n in ("train", "dev"))
    return parts | {"train-extra": speech, "everyday": everyday}


def french(folder: Path) -> Parts:
    def from_speech(row: Row, feats: dict[str, str]) -> None:
        """These treebanks keep in MISC what cannot be heard."""
        feats.pop("Case", None)
        if feats.get("VerbForm") == "Part":
            feats["Tense"] = "Pres" if row[FORM].endswith("ant") else "Past"
        if row[UPOS] in ("NOUN", "ADJ") or feats.get("Tense") == "Past":
            unheard = {key.partition("[")[0]: own for key, own in features_in(row[MISC]).items()}
            feats |= {name: unheard[name] for name in ("Gender", "Number") if name in unheard}

    more = folder / "more"
    train, dev = dealt(blocks(more / "gsd-dev.conllu"), 10)
    stories, everyday = dealt(changed(blocks(more / "parisstories-dev.conllu"), from_speech), 2)
    speech = changed(
        blocks(more / "parisstories-train.conllu", more / "rhapsodie.conllu"), from_speech
    )
    parts = {"train": train, "dev": dev, "test": blocks(more / "gsd-test.conllu")}
    return parts | {"train-more": stories + speech, "everyday": everyday}


def italian(folder: Path) -> Parts:
    parts = as_given(folder)
    others, informal = named(parts["train"], "twittiro", "valico")
    informal, everyday = dealt(informal, 12)
    return parts | {"train": informal + others, "everyday": everyday}


def portuguese(folder: Path) -> Parts:
    def without_features(_: Row, feats: dict[str, str]) -> None:
        feats.clear()

    news, everyday = dealt(blocks(folder / "more/porttinari.conllu"), 5)
    return as_given(folder) | {"train-more": changed(news, without_features), "everyday": everyday}


def russian(folder: Path) -> Parts:
    parts = as_given(folder)
    return parts | {"everyday": named(parts["dev"], "instagram")[1]}


LANGUAGES = {
    "de": german,
    "es": spanish,
    "fr": french,
    "it": italian,
    "ja": as_given,
    "pt": portuguese,
    "ru": russian,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("code", choices=LANGUAGES)
    parser.add_argument("source", type=Path, help="the folder with the language's treebanks")
    parser.add_argument("output", type=Path, help="the folder to write")
    arguments = parser.parse_args()
    arguments.output.mkdir(parents=True, exist_ok=True)
    for name, sentences in LANGUAGES[arguments.code](arguments.source).items():
        rows = ([row for row in own if "global.columns" not in row[0]] for own in sentences)
        text = "".join("".join("\t".join(row) + "\n" for row in own) + "\n" for own in rows)
        (arguments.output / f"{name}.conllu").write_text(text, "utf-8")


if __name__ == "__main__":
    main()
