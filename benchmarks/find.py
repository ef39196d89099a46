"""The speed and peak memory of the searching commands, beside `wordclass tag` to CoNLL-U.

Each command reads the same raw text in a process of its own, on one thread. They take turns, and
each figure is a median of processor time. For memory, one reads the text three times over.
Needs Linux or macOS. Usage: python benchmarks/find.py TEXT... [--runs 1] [-m MODEL]
"""

import argparse
import sys
from pathlib import Path
from shlex import join
from statistics import median

from memory import Usage, measured
from speed import table

TAG = ["tag", "--to", "conllu"]
REFERENCE = Path(__file__).parents[1] / "examples" / "sample" / "text.txt"
COLLOCATES = ["collocates", '[lemma="be"]']
SEARCHES = [
    ["find", '[upos="ADJ"]+ [lemma="risk"]'],
    ["find", '[upos="ADJ"] [upos="NOUN"]'],
    ["find", '[upos="ADJ"] [upos="NOUN"]', "--count", "lemma"],
    COLLOCATES,
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="+", help="files or folders, with a paragraph a line")
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("-m", "--model", default="en")
    arguments = parser.parse_args()

    def usage(command: list[str], times: int = 1) -> Usage:
        flags = ["--from", "paragraphs", "-m", arguments.model]
        flags += ["--reference", str(REFERENCE)] * (command[0] == "keywords")
        own = measured([*command, *arguments.texts * times, *flags], [])
        if own.status:
            sys.exit(own.message)
        return own

    commands = [TAG, *SEARCHES, ["keywords"]]
    runs = list(zip(*([*map(usage, commands)] for _ in range(arguments.runs)), strict=True))
    seconds = [median(run.seconds for run in own) for own in runs]
    rows = [
        (
            f"`{join(command)}`",
            f"{taken:.1f}",
            f"{seconds[0] / taken:.2f}",
            f"{own[0].megabytes:.0f}",
        )
        for command, own, taken in zip(commands, runs, seconds, strict=True)
    ]
    print("## search")
    table(("command", "seconds", "speed, × `tag`", "peak MB"), rows)
    peak = usage(COLLOCATES, 3).megabytes
    print(f"\nOn the text three times over, `collocates` takes {peak:.0f} MB.")


if __name__ == "__main__":
    main()
