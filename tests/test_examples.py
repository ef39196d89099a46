import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

import wordclass

EXAMPLES = Path(__file__).parent.parent / "examples"
SAMPLE = EXAMPLES / "sample"


@pytest.fixture
def example(monkeypatch, capsys, tmp_path):
    """Runs a script in an empty folder, and gives its output's lines."""
    monkeypatch.chdir(tmp_path)

    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        runpy.run_path(str(EXAMPLES / name), run_name="__main__")
        return capsys.readouterr().out.splitlines()

    return run


def test_frequencies_count_a_word_under_each_of_its_classes(example):
    Path("a.txt").write_text("They will book a room. The book is old. I lost the book quickly.")
    lines = example("frequencies.py", "a.txt", "--top", 1)
    assert lines == ["NOUN\t2\tbook", "VERB\t1\tbook", "ADJ\t1\told", "ADV\t1\tquickly"]


def test_noun_phrases(example):
    Path("a.txt").write_text(
        "A well-known author left the old railway station. The old railway station is closed."
    )
    assert example("noun_phrases.py", "a.txt") == [
        "2\tthe old railway station",
        "1\ta well-known author",
    ]


def test_the_vectoriser_ranks_by_content_words(example):
    Path("a.txt").write_text("It is the boat.\n\nA goose\nflew.")
    lines = example("vectoriser.py", "a.txt", "Is it the goose?", "--top", 1)
    assert [line.split("\t")[1] for line in lines] == ["A goose flew."]


def test_the_style_checker_points_to_lines_of_prose_alone(example):
    page = "# Use\n\n```\nit was made by\n```\n\nThe file **is\nread** once. It is very big.\n"
    Path("a.md").write_text(page)
    assert example("style_checker.py", "a.md") == [
        "a.md:7: is read: passive: say who does it",
        "a.md:8: very big: find a stronger adjective",
    ]


def test_the_window_network_steps_as_pytorch_does():
    import torch

    ours, chance = runpy.run_path(str(EXAMPLES / "window_network.py")), np.random.default_rng(1)
    w = {
        name: own + chance.normal(0, 0.2, own.shape)
        for name, own in ours["new_weights"](9, 4, chance).items()
    }
    windows, right = chance.integers(9, size=(12, 5)), chance.integers(4, size=12)
    t = {name: torch.tensor(own, requires_grad=True) for name, own in w.items()}
    hidden = torch.nn.functional.hardtanh(t["E"][windows].flatten(1) @ t["W1"] + t["b1"])
    assert 0.05 < (hidden.abs() == 1).double().mean() < 0.95
    torch.nn.functional.cross_entropy(hidden @ t["W2"] + t["b2"], torch.tensor(right)).backward()
    ours["step"](w, windows, right, 0.5)
    for name, own in t.items():
        np.testing.assert_allclose(w[name], (own - 0.5 * own.grad).detach(), atol=1e-12)


def test_the_window_network_learns(example):
    lines = example("window_network.py", SAMPLE / "train.conllu", SAMPLE / "dev.conllu")
    assert float(lines[-1].split()[-1].rstrip("%")) > 60


def test_a_new_language(example):
    words, upos = ["Die", "kat", "slaap", "."], ["DET", "NOUN", "VERB", "PUNCT"]
    wordclass.write([wordclass.Sentence(words, upos)] * 30, "af.conllu")
    lines = example("new_language.py", "af.conllu", "af.conllu", "af", "--text", "Die kat slaap.")
    assert [line.split("\t")[1] for line in lines[-4:]] == upos
    assert "100.00" in "".join(lines[:-4])
    assert wordclass.load("af").tag_words(words).upos == upos


@pytest.mark.parametrize(
    "command", ["frequencies.py absent", "noun_phrases.py absent", "new_language.py a absent b"]
)
def test_a_missing_file_is_named(example, command):
    with pytest.raises(SystemExit, match="absent: no such file"):
        example(*command.split())


def test_the_sample_corpus_is_the_sample_text_in_two_parts():
    train, dev = (list(wordclass.read(SAMPLE / f"{part}.conllu")) for part in ("train", "dev"))
    spelt = "".join(word for sentence in train + dev for word in sentence.words)
    assert spelt == "".join((SAMPLE / "text.txt").read_text(encoding="utf-8").split())
    assert all(token.upos and token.xpos for sentence in train + dev for token in sentence)
    assert len(train) > 3 * len(dev) > 100
