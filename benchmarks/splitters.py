"""What a learnt splitter costs, in processor time.

    python benchmarks/splitters.py learn TREEBANK...
    python benchmarks/splitters.py speed en english.txt MODEL TEXT [MODEL TEXT...]

`speed` takes each text, a paragraph a line, to `slash` in a new process, start-up included.
"""

import argparse
import json
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from memory import measured

import wordclass
from wordclass.splitting import Tokenizer
from wordclass.training.splitting.fit_splitter import learn_splitter


def timed(work: Callable[..., object], *arguments: object) -> tuple[object, float]:
    started = time.process_time()
    return work(*arguments), time.process_time() - started


def learn(treebanks: list[str], rounds: int) -> None:
    print(f"{'words':>9}{'learning':>11}{'size':>10}{'loading':>10}")
    for path in treebanks:
        sentences = list(wordclass.read(path))
        part, seconds = timed(learn_splitter, sentences)
        size = sum(own.nbytes for own in part.arrays.values()) + len(json.dumps(part.description))
        loading = median(timed(Tokenizer, "learnt", (), (), part)[1] for _ in range(rounds))
        words = sum(map(len, sentences))
        print(f"{words:>9,}{seconds:>9.1f} s{size / 1e3:>7.0f} kB{1e3 * loading:>7.1f} ms  {path}")


def words_a_second(model: str, text: str) -> float:
    with TemporaryDirectory() as folder:
        output = Path(folder, "tagged.slash")
        flags = ["--from", "paragraphs", "--threads", "1", "-m", model, "-o", str(output)]
        usage = measured(["tag", text, *flags], [])
        assert usage.status == 0, usage.message
        tagged = output.read_bytes()
    return (len(tagged.split()) - tagged.count(b"\\ ")) / usage.seconds


def speed(names: list[str], rounds: int) -> None:
    pairs = list(zip(names[::2], names[1::2], strict=True))
    runs = [[words_a_second(*pair) for pair in pairs] for _ in range(rounds)]
    rates = list(map(median, zip(*runs, strict=True)))
    for (model, _), rate in zip(pairs, rates, strict=True):
        print(f"{rate:>12,.0f} words a second{rate / rates[0]:>6.2f} × the first  {model}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["learn", "speed"])
    parser.add_argument("names", nargs="+", metavar="FILE")
    parser.add_argument("--rounds", type=int, default=3, help="runs to take the median of")
    arguments = parser.parse_args()
    (learn if arguments.part == "learn" else speed)(arguments.names, arguments.rounds)


if __name__ == "__main__":
    main()
