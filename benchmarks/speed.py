"""Times wordclass beside its peers, and prints the tables of docs/results.md. Linux only.

Needs rustling, fastnltk, nltk (with its tagger's data), python-crfsuite, ufal.udpipe, spacy and
matplotlib.
Usage: python benchmarks/speed.py UD_English-EWT TEXT_FOLDER [PART...] [--spacy en_core_web_sm]
"""

import argparse
import os
import pickle
import platform
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import contestants as each
import noun_verb
from contestants import Contestant, apart

LENGTH = 20  # words in the sentence of a single call
SENTENCE = "The quick brown fox jumps over the lazy dog ."
FIRST_CALLS = {
    "wordclass": f"import wordclass; wordclass.load(MODEL).tag({SENTENCE!r}).sentences[0].xpos",
    "NLTK": f"import nltk; nltk.pos_tag({SENTENCE.split()})",
    "fastnltk": f"import fastnltk; fastnltk.pos_tag({SENTENCE.split()})",
}


def table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n| {' | '.join(head)} |\n|---|{'--:|' * (len(head) - 1)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |")


def rate(words: float) -> str:
    return f"{float(f'{words:.3g}'):,.0f}"


def scores(found: dict[str, float]) -> list[str]:
    return [f"{found[name]:.2f}" if name in found else "–" for name in ("upos", "xpos")]


def evenly(lines: list[str], words: float) -> list[str]:
    share = words / sum(line.count(" ") + 1 for line in lines)
    return [line for i, line in enumerate(lines) if int(i * share) < int((i + 1) * share)]


def run_python(arguments: Sequence[object], cores: int) -> tuple[float, str]:
    """Seconds on the wall clock, and the output."""
    command, started = [sys.executable, *map(str, arguments)], time.perf_counter()
    output = subprocess.check_output(command, preexec_fn=lambda: each.pin(cores), text=True)
    return time.perf_counter() - started, output


class Benchmark:
    """Each public method is a part."""

    def __init__(self, arguments: argparse.Namespace, work: Path) -> None:
        from wordclass import native

        self._given, self._work, self._engines = arguments, work, native.available_engines()
        trained = self._treebank("train"), arguments.cache
        self._ours = self._wordclass("wordclass", arguments.model, native.chosen_engine())
        self._rustling = Contestant("rustling", each.rustling_calls, trained)
        peers = [
            Contestant("fastnltk", each.nltk_calls, ("fastnltk",), 8),
            Contestant("CRFsuite", each.crfsuite_calls, trained, 16),
            Contestant("UDPipe 1", each.udpipe_calls, trained, 256),
            Contestant("NLTK", each.nltk_calls, ("nltk",), 32),
        ]
        for model in arguments.spacy:
            size = re.search(r"_(sm|md|lg)\b", Path(model).name)
            name = f"spaCy {size[1] if size else model}"
            peers.append(Contestant(name, each.spacy_calls, (model,), 80))
        self._peers = [peer for peer in peers if peer.name not in arguments.without]

    def _wordclass(self, name: str, model: object, engine: str = "") -> Contestant:
        return Contestant(name, each.wordclass_calls, (str(model), engine))

    def _treebank(self, part: str) -> Path:
        found = sorted(self._given.ewt.glob(f"*{part}.conllu"))
        return found[0] if found else sys.exit(f"{self._given.ewt} has no *{part}.conllu")

    def _gold(self, part: str) -> tuple[each.Sentences, dict[str, Any]]:
        import wordclass

        corpus = list(wordclass.read(self._treebank(part)))
        tags = {name: [getattr(s, name) for s in corpus] for name in ("upos", "xpos")}
        return [s.words for s in corpus], tags

    def _pickled(self, name: str, sentences: object) -> Path:
        (path := self._work / name).write_bytes(pickle.dumps(sentences))
        return path

    @cached_property
    def _lines(self) -> list[str]:
        from xopen import xopen

        lines: dict[str, None] = {}
        for path in sorted(self._given.text.glob("*.txt*")):
            with xopen(path, encoding="utf-8") as file:
                lines |= dict.fromkeys(filter(None, map(str.strip, file)))
        return list(lines) or sys.exit(f"{self._given.text} has no text in .txt files")

    @cached_property
    def _text(self) -> Path:
        import wordclass

        split, lines = wordclass.load().tokenize, evenly(self._lines, self._given.words)
        sentences = [s.words for s in split("\n\n".join(lines)).sentences]
        distinct = list({" ".join(words): words for words in sentences}.values())
        return self._pickled("text", distinct)

    def _medians(self, jobs: dict[str, Callable[[], Any]], rounds: int = 0) -> dict[str, Any]:
        """The jobs take turns, so that a noisy spell falls on them all."""
        import numpy as np

        results = [[job() for job in jobs.values()] for _ in range(rounds or self._given.rounds)]
        return dict(zip(jobs, np.median(results, axis=0).tolist(), strict=True))

    def _race(self, contestants: list[Contestant], *job: Any, rounds: int = 0) -> dict[str, Any]:
        work, *more = job
        jobs = {own.name: lambda own=own: apart(work, own, *more) for own in contestants}
        return self._medians(jobs, rounds)

    def machine(self) -> None:
        """What it runs on."""
        about = Path("/proc/cpuinfo").read_text()
        found = dict(re.findall(r"^(model name|cpu family|model)\s*: (.*)", about, re.MULTILINE))
        name = found.pop("model name", platform.machine())
        print(f"\n- Processor: {', '.join([name, *map(' '.join, found.items())])}.")
        print(f"- Engines: {', '.join(self._engines)}.")
        peers = ("numpy", "rustling", "fastnltk", "nltk", "python-crfsuite", "ufal.udpipe", "spacy")
        versions = ", ".join(f"{peer} {version(peer)}" for peer in peers)
        print(f"- Python {platform.python_version()}, {versions}.")

    @cached_property
    def _counted(self) -> list[tuple[str, int]]:
        import wordclass

        lines, split = evenly(self._lines, self._given.words), wordclass.load().tokenize
        return [(line, len(split(line))) for line in lines]

    def spans(self) -> None:
        """Raw text to names and noun phrases."""
        ours, lemmas = (self._given.model, self._engines[0]), "wordclass, to lemmas"
        everyone = [Contestant("wordclass", each.wordclass_spans, ours)]
        everyone.append(Contestant(lemmas, each.wordclass_lemmas, ours))
        spacy = (own for own in self._peers if own.load is each.spacy_calls)
        everyone += [own._replace(load=each.spacy_spans, share=100) for own in spacy]
        rates = self._race(everyone, each.raw_words_a_second, self._pickled("raw", self._counted))
        rows = [(name, rate(r), f"{rates['wordclass'] / r:,.2f}") for name, r in rates.items()]
        table(("tagger", "words a second", "wordclass is × as fast"), rows)

    def lemmas(self) -> None:
        """Raw text to sentences, words, tags and lemmas, on one core."""
        counted = self._counted
        everyone = [
            Contestant(f"wordclass, {engine}", each.wordclass_lemmas, (self._given.model, engine))
            for engine in self._engines[:-2]
        ]
        spacy = (own for own in self._peers if own.load is each.spacy_calls)
        everyone += [own._replace(load=each.spacy_lemmas, share=40) for own in spacy]
        trained = self._treebank("train"), self._given.cache
        everyone.append(Contestant("UDPipe 1", each.udpipe_lemmas, trained, 100))
        rates = self._race(everyone, each.raw_words_a_second, self._pickled("raw", counted))
        rows = [(name, rate(r), f"{r / rates['UDPipe 1']:,.1f}") for name, r in rates.items()]
        table(("tagger", "words a second", "× UDPipe 1"), rows)
        print(f"\nThe text has {sum(count for _, count in counted):,} tokens.")

    def words(self) -> None:
        """Words to tags on one core, with accuracy on the test part."""
        ours = [self._wordclass(f"wordclass, {e}", self._given.model, e) for e in self._engines]
        others = [self._wordclass(path.stem, path) for path in self._given.others]
        everyone = [*ours, self._rustling, *self._peers, *others]
        rates = self._race(everyone, each.words_a_second, self._text)
        gold, rows = self._gold("test"), []
        for own in everyone:
            rows.append((own.name, apart(each.accuracy, own, *gold), rates[own.name]))
        head = "tagger", "UPOS", "XPOS", "noun or verb", "words a second", "× rustling"
        cases = self._given.noun_verb and noun_verb.cases_in(self._given.noun_verb)
        hard = {
            own.name: f"{apart(each.nouns_and_verbs, own, cases):.1f}" if cases else "–"
            for own in everyone
        }
        shown = [
            (n, *scores(a), hard[n], rate(r), f"{r / rates['rustling']:.2f}") for n, a, r in rows
        ]
        named = [own.name for own in others]  # their accuracy is presets.py's to report
        table(head, [row for row in shown if row[0] not in named])
        tokens = [word for words in each.unpickled(self._text) for word in words]
        print(f"\nThe text has {len(tokens):,} tokens, of which {len({*tokens}):,} are distinct.")
        if others:
            table(("model", *head[4:]), [(row[0], *row[4:]) for row in shown if row[0] in named])
        if self._given.plot:
            from speed_plot import draw

            draw(rows, named, self._given.plot)

    def short(self) -> None:
        """The test part alone."""
        text = self._pickled("test", self._gold("test")[0])
        rounds = 2 * self._given.rounds + 1
        rates = self._race([self._ours, self._rustling], each.words_a_second, text, rounds=rounds)
        rows = [(name, rate(r), f"{r / rates['rustling']:.2f}") for name, r in rates.items()]
        table(("tagger", "words a second", "× rustling"), rows)

    def sentence(self) -> None:
        """One sentence a call."""
        quick = [self._ours, *(peer._replace(share=1) for peer in self._peers[:1])]
        slow = [self._rustling, *(peer._replace(share=8) for peer in self._peers[1:])]
        times = self._race([*quick, *slow], each.seconds_a_call, self._text, LENGTH)
        base = quick[-1].name
        rows = [
            (name, *(f"{1e6 * own:,.1f}" for own in pair), f"{pair[1] / times[base][1]:.2f}")
            for name, pair in times.items()
        ]
        head = "tagger", "µs, a new sentence", "µs, warm", f"warm, × {base}"
        table(head, rows)

    def start(self) -> None:
        """A new process that tags one sentence."""

        def cost(code: str) -> tuple[float, float]:
            code = f"MODEL = {self._given.model!r}; {code}; print(open('/proc/self/status').read())"
            taken, status = run_python(["-c", code], 1)
            return taken, int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e6

        jobs = {name: lambda code=code: cost(code) for name, code in FIRST_CALLS.items()}
        costs = self._medians(jobs, self._given.rounds + 2)
        rows = [
            (name, f"{taken:.2f}", f"{taken / costs['NLTK'][0]:.2f}", f"{megabytes:.0f}")
            for name, (taken, megabytes) in costs.items()
        ]
        table(("tagger", "seconds", "× NLTK", "peak MB"), rows)

    def command(self) -> None:
        """A raw text file to a CoNLL-U file, start-up included."""
        from wordclass.pipeline.stages import Pipeline
        from wordclass.splitting import Tokenizer

        text = "\n".join(evenly(self._lines, self._given.command_words))
        tokens = sum(map(len, Pipeline(lambda: Tokenizer("english")).stream([text], "paragraphs")))
        (source := self._work / "raw.txt").write_text(text, encoding="utf-8")
        output = self._work / "tagged.conllu"
        command = ["-m", "wordclass", "tag", source, "--from", "paragraphs", "-o", output]
        command += ["-m", self._given.model, "--threads"]

        def timed(cores: int) -> float:
            output.unlink(missing_ok=True)
            return run_python([*command, cores], cores)[0]

        times = self._medians({"1": partial(timed, 1), "2": partial(timed, 2)})
        rows = [
            (n, f"{t:.1f}", rate(tokens / t), f"{times['1'] / t:.2f}") for n, t in times.items()
        ]
        head = "threads and cores", "seconds", "words a second", "× one thread"
        table(head, rows)
        print(f"\nThe file has {len(text.split()):,} words between spaces, and {tokens:,} tokens.")

    def profile(self) -> None:
        """Where the time goes, and how near the kernels come to the processor's peak."""
        import speed_profile

        steps = apart(speed_profile.steps, self._given.model, self._text)
        total = sum(steps.values())
        rows = [(name, f"{1e9 * own:.0f}", f"{own / total:.0%}") for name, own in steps.items()]
        table(("step", "ns a word", "share"), rows)
        kernels = apart(speed_profile.kernels, self._work)
        rows = [(name, f"{own / 1e9:.0f}") for name, own in kernels.items()]
        table(("work", "billion multiply-adds a second"), rows)

    def threshold(self) -> None:
        """Accuracy on the dev part against speed, as more words go to the second stage."""
        import speed_profile

        dev, swept = self._gold("dev"), []
        for threshold in self._given.thresholds:
            path = self._work / f"{threshold}.safetensors"
            speed_profile.with_threshold(self._given.model, threshold).save(path)
            swept.append(self._wordclass(str(threshold), path))
        rates = self._race(swept, each.words_a_second, self._text)
        first = speed_profile.with_threshold(self._given.model, 0)
        texts = dev[0], each.unpickled(self._text)[::20]
        sure = [[t.confidence for s in first.tag_sentences(own) for t in s] for own in texts]
        rows = []
        for threshold, own in zip(self._given.thresholds, swept, strict=True):
            shares = (sum(c < threshold or threshold >= 1 for c in cs) / len(cs) for cs in sure)
            found = scores(apart(each.accuracy, own, *dev))
            rows.append((own.name, *map("{:.1%}".format, shares), *found, rate(rates[own.name])))
        head = "threshold", "revised, dev", "revised, text", "UPOS", "XPOS", "words a second"
        table(head, rows)


PARTS = [name for name in vars(Benchmark) if not name.startswith("_")]


def main() -> None:
    about = "; ".join(f"{name}: {getattr(Benchmark, name).__doc__[:-1]}" for name in PARTS)
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("ewt", type=Path, help="a folder with *train.conllu, *dev.conllu and *test.conllu")
    add("text", type=Path, help="a folder of .txt files, compressed or not, a paragraph a line")
    add("parts", nargs="*", help=f"{about} (default: all but threshold)")
    add("-m", "--model", default="en", help="the model to time (default: the bundled one)")
    add("--others", nargs="+", type=Path, default=[], help="more model files, for `words`")
    add("--spacy", nargs="+", default=[], help="spaCy's models, by name or folder")
    add("--without", nargs="+", default=[], choices=["fastnltk", "CRFsuite", "UDPipe 1", "NLTK"])
    add("--words", type=float, default=1.8e6, help="between spaces; they make 2 million tokens")
    add("--command-words", type=float, default=14e6, help="the same, for `command`")
    add("--rounds", type=int, default=5, help="of each timing, whose median counts")
    add("--thresholds", nargs="+", type=float, default=[0, 0.8, 0.9, 0.95, 0.98, 0.99])
    add("--cache", type=Path, default=Path("build/peers"), help="keeps the peers trained on EWT")
    add("--plot", type=Path, help="a picture of accuracy against speed to write")
    add("--noun-verb", type=Path, help="that set's dev.conll, for `words`")
    arguments = parser.parse_intermixed_args()
    for part in set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part {part!r}; choose from {', '.join(PARTS)}")

    arguments.cache.mkdir(parents=True, exist_ok=True)
    os.environ |= each.ONE_THREAD
    with TemporaryDirectory() as work:
        benchmark = Benchmark(arguments, Path(work))
        for part in arguments.parts or PARTS[:-1]:
            print(f"## {part}", flush=True)
            getattr(benchmark, part)()


if __name__ == "__main__":
    main()
