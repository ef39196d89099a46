"""Runs the benchmarks, and writes their tables into docs/results.md. Linux only.

TREEBANKS has the folders en_ewt, af_afribooms, hu_szeged, vi_vtb and wo_wtb, each with its
*train.conllu, *dev.conllu and *test.conllu. TEXT has .txt files with a paragraph a line.
Usage: python benchmarks/results.py TREEBANKS TEXT NOUN_VERB_DEV [PART...] [FLAG OF speed.py...]
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
PAGE, IMAGES = HERE.parent / "docs" / "results.md", HERE.parent / "docs" / "images"
SMALL = ("af_afribooms", "hu_szeged", "vi_vtb", "wo_wtb")
TIMINGS = ("machine", "words", "lemmas", "spans", "command", "short", "sentence", "start")


def paste(part: str, results: str) -> None:
    block = re.compile(rf"(?s)(?<=<!-- {part} -->\n).*?(?=<!-- end -->)")
    page, count = block.subn(lambda _: f"\n{results.strip()}\n\n", PAGE.read_text("utf-8"), 1)
    if not count:
        sys.exit(f"{PAGE} has no place for {part}")
    PAGE.write_text(page, "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", type=Path)
    parser.add_argument("text")
    parser.add_argument("noun_verb")
    parser.add_argument("parts", nargs="*", help="the page's names of tables (default: all)")
    given, flags = parser.parse_known_args()
    ewt = given.treebanks / "en_ewt"
    timed = [own for own in TIMINGS if own in given.parts or not given.parts]
    flags += ["--noun-verb", given.noun_verb, "--plot", IMAGES / "speed.png"]
    commands = {
        "presets": ["presets.py", ewt, "build/presets", "--plot", IMAGES / "models.png"],
        "treebanks": ["small_treebanks.py", *(given.treebanks / name for name in SMALL)],
        "search": ["find.py", given.text],
    }
    chosen = [own for name, own in commands.items() if name in given.parts or not given.parts]
    for script, *arguments in chosen + [["speed.py", ewt, given.text, *timed, *flags]] * any(timed):
        output = subprocess.check_output([sys.executable, HERE / script, *arguments], text=True)
        for part, results in re.findall(r"(?ms)^## (\w+)\n(.*?)(?=^## |\Z)", output):
            paste(part, results)


if __name__ == "__main__":
    main()
