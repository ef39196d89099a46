"""Uses an installed wordclass as a user would, through each of its base dependencies.

    python smoke.py c|numpy

The argument is the kind of engine that the install must have. It needs no test library.
"""

import json
import os
import subprocess
import sys
import sysconfig
import tempfile
from importlib.util import find_spec
from pathlib import Path

import wordclass
from wordclass.display.terminal import cells
from wordclass.splitting import Tokenizer

TEXT = "The dog didn’t bark. Zoë paid £3.50 for two flurbish naïve cafés 👩‍👩‍👧 on Tuesday."
COMMAND = Path(sysconfig.get_path("scripts"), "wordclass")


def run(*arguments, **variables):
    return subprocess.run(
        [COMMAND, *arguments],
        input=TEXT,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | variables,
    )


def check_engine(kind):
    info = json.loads(run("info", "--json").stdout)
    assert (info["engine"] == "numpy") == (kind == "numpy"), info["engines"]
    assert Path(info["model"]).resolve().is_relative_to(Path(sys.prefix).resolve()), info["model"]
    for engine in info["engines"]:
        tagged = run("tag", WORDCLASS_ENGINE=engine)
        assert tagged.stdout.startswith("The/DT dog/NN did/VBD n’t/RB bark/VB ./.\n"), tagged
        assert tagged.stdout.split() == [f"{t.text}/{t.xpos}" for t in wordclass.tag(TEXT).tokens]


def check_files(folder):
    wordclass.load().save(folder / "copy.safetensors")
    sentences = wordclass.load(folder / "copy.safetensors").tag(TEXT).sentences
    assert sentences[0].upos == ["DET", "NOUN", "AUX", "PART", "VERB", "PUNCT"]
    for suffix in ("", ".gz", ".bz2", ".xz", ".zst"):
        wordclass.write(sentences, path := folder / f"corpus.conllu{suffix}")
        assert [s.words for s in wordclass.read(path)] == [s.words for s in sentences]


def check_unicode():
    assert cells("東京👩‍👩‍👧") == 6
    words = ["Привет", ",", "cafe\u0301's", "!"]
    assert Tokenizer("generic").split("Привет, cafe\u0301's!").words.values() == words


def check_training_names_its_extra(folder):
    assert not find_spec("torch")
    refusal = run("train", folder / "corpus.conllu", "-o", folder / "new.safetensors")
    assert refusal.returncode == 1, refusal
    assert "[train]" in refusal.stderr and "Traceback" not in refusal.stderr, refusal


if __name__ == "__main__":
    check_engine(sys.argv[1])
    check_unicode()
    with tempfile.TemporaryDirectory() as name:
        check_files(Path(name))
        check_training_names_its_extra(Path(name))
