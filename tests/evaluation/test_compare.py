import json

import pytest

import wordclass
from wordclass import Sentence, compare
from wordclass.cli import main


def test_presets_over_seeds_and_shares(toy_corpus, tmp_path):
    result = compare(
        ["word-linear", {"preset": "window-linear", "epochs": 8}],
        toy_corpus[:60],
        test=toy_corpus[60:],
        seeds=2,
        shares=[0.5],
        keep=tmp_path / "kept",
        epochs=6,
        progress=False,
    )
    alone, window = result.rows
    # A word alone cannot tell which "watch" it is.
    assert alone.ambiguous < 90 < window.ambiguous
    assert [len(row.by_epoch) for row in result.rows] == [6, 8]
    assert [share for share, _ in alone.by_share] == [0.5, 1] and len(alone.by_seed) == 2
    (difference,) = result.differences
    assert (difference.better, difference.significant) == ("window-linear epochs=8", True)
    assert 0 < difference.interval[0] < difference.points < difference.interval[1]

    kept = tmp_path / "kept" / "word-linear-seed2.safetensors"
    assert wordclass.evaluate(kept, toy_corpus[60:]).upos == alone.by_seed[1]
    assert len(list(kept.parent.iterdir())) == 6 and kept.stat().st_size == pytest.approx(
        alone.bytes, rel=0.1
    )

    result.plot(tmp_path / "plot.svg")
    drawn = (tmp_path / "plot.svg").read_text(encoding="utf-8")
    assert all(text in drawn for text in ("word-linear", "by epoch", "by data", "Training time"))


def test_trained_models_are_scored_on_the_corpus(toy_tagger, toy_corpus):
    result = compare({"one": toy_tagger, "same": toy_tagger}, toy_corpus, column="xpos")
    assert (result.column, result.words, result.rows[0].training_seconds) == ("xpos", 600, None)
    assert (result.differences[0].points, result.differences[0].significant) == (0, False)
    assert "could be chance" in str(result)


def test_the_command_holds_out_a_tenth(toy_corpus, tmp_path, capsys):
    corpus, plot = tmp_path / "corpus.conllu", tmp_path / "plot.png"
    wordclass.write(toy_corpus, corpus)
    flags = ["--seeds", "1", "--epochs", "1", "--json", "--plot", str(plot)]
    (config := tmp_path / "wide.toml").write_text('preset = "word-linear"\nwindow = 7')
    assert main(["compare", str(corpus), "-m", "word-linear,en", "-m", str(config), *flags]) == 0
    printed = json.loads(capsys.readouterr().out)
    sizes = {row["model"]: row["bytes"] for row in printed["rows"]}
    assert (printed["words"], list(sizes)) == (60, ["word-linear", "en", "wide"])
    assert sizes["wide"] > sizes["word-linear"]
    assert plot.read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("models", "options", "message"),
    [
        (["default", "sena"], {}, "neither a model file nor a preset.*senna"),
        (["default", {"preset": "sena"}], {}, "senna"),
        (["default", {"epocs": 1}], {}, "epocs"),
        (
            ["default", "word-linear"],
            {"activation": "tanh"},
            "word-linear: activation does nothing",
        ),
        (["default", "gone.toml"], {}, "gone.toml: no such file"),
        ("default", {}, "must be a list"),
        ([], {}, "no models"),
        (["default"], {"seeds": 0}, "seeds"),
        (["default"], {"shares": [50]}, "shares"),
        (["default"], {"column": "feats"}, "cannot be ranked"),
        (["default"], {"test": [Sentence(["a"])]}, "no tags"),
        (["default"], {"keep": __file__}, "cannot be a folder"),
        (["en"], {"epochs": 1}, "trained already"),
    ],
)
def test_mistakes_are_found_before_training(toy_corpus, capsys, models, options, message):
    with pytest.raises(wordclass.Error, match=message):
        compare(models, toy_corpus, **options)
    assert not capsys.readouterr().err


@pytest.mark.parametrize("plot", ["missing/plot.png", "plot.docx"])
def test_a_plot_that_cannot_be_written_is_found_before_training(toy_corpus, tmp_path, capsys, plot):
    wordclass.write(toy_corpus, corpus := tmp_path / "corpus.conllu")
    assert main(["compare", str(corpus), "-m", "default", "--plot", str(tmp_path / plot)]) == 1
    (message,) = capsys.readouterr().err.splitlines()
    assert plot.rpartition("/")[2] in message
