"""The peak memory of `wordclass tag` on piped texts whose vocabulary never stops growing.

The text is examples/sample/text.txt over and over, with a made-up word after every 32 words.
Needs Linux or macOS. Usage: python benchmarks/memory.py 100 1000 [--line-breaks]
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

SAMPLE = Path(__file__).parent.parent / "examples" / "sample" / "text.txt"
BLOCK_BYTES = 1_000_000
WORDS_BETWEEN_NEW = 32


class Usage(NamedTuple):
    status: int
    message: str
    seconds: float  # of processor time
    megabytes: float


def measured(arguments: list[str], blocks: Iterable[bytes]) -> Usage:
    """Runs a wordclass command on a pipe, and throws its output away."""
    command = [sys.executable, "-m", "wordclass", *arguments]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, **pipes) as process:
        with suppress(BrokenPipeError), process.stdin:
            process.stdin.writelines(blocks)
        message = process.stderr.read().decode().strip()
        _, status, usage = os.wait4(process.pid, 0)
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    seconds = usage.ru_utime + usage.ru_stime
    return Usage(os.waitstatus_to_exitcode(status), message, seconds, peak / 1e6)


def endless_text(line_breaks: bool) -> Iterator[bytes]:
    sample = SAMPLE.read_bytes()
    words = (sample if line_breaks else sample.replace(b"\n", b" ")).split(b" ")
    for place in range(0, len(words), WORDS_BETWEEN_NEW):
        words[place] += b" " + b"\0" * 7
    text = b" ".join(words) + b" "
    block = np.frombuffer((text * (BLOCK_BYTES // len(text))).ljust(BLOCK_BYTES), np.uint8).copy()
    blanks, random = (block == 0).nonzero()[0], np.random.default_rng(0)
    while True:
        block[blanks] = random.integers(ord("a"), ord("z") + 1, len(blanks))
        yield block.tobytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("megabytes", type=int, nargs="+", help="the size of each text")
    parser.add_argument("--line-breaks", action="store_true", help="by default there is none")
    parser.add_argument("--to", default="conllu", help="the output's format (default: conllu)")
    arguments = parser.parse_args()
    for size in arguments.megabytes:
        text = islice(endless_text(arguments.line_breaks), size)
        usage = measured(["tag", "--to", arguments.to], text)
        if usage.status:
            sys.exit(usage.message)
        print(f"{size:>6,} MB of text: peak {usage.megabytes:.0f} MB, {usage.seconds:.0f} s")


if __name__ == "__main__":
    main()
