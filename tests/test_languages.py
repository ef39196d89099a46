"""Finding a model by name, with packages really installed, and the wrong language."""

import json
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import wordclass
from wordclass import models
from wordclass.models.file import read_model

ROOT = Path(__file__).parents[1]
TINY, OTHER = (ROOT / f"tests/released/0.1.0/{name}.model" for name in ("feats", "tags"))
TEXT = "The ferry left at seven."


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    source, site = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("site")
    manual = (ROOT / "docs/languages.md").read_text("utf-8")
    (source / "pyproject.toml").write_text(re.search(r"(?s)```toml\n(.*?)```", manual)[1])
    (package := source / "wordclass_tok").mkdir()
    (package / "__init__.py").touch()
    shutil.copy(TINY, package / "tok.safetensors")
    offline = ["--no-build-isolation", "--no-index", "--no-cache-dir"]
    german = shutil.copytree(ROOT / "languages/de", tmp_path_factory.mktemp("clone") / "de")
    install = [sys.executable, "-m", "pip", "install", "-q", *offline, "--target", site]
    subprocess.run([*install, source, german], check=True)
    return site


@pytest.fixture
def installed(site, monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(site)
    monkeypatch.chdir(tmp_path)


def tags(model):
    return wordclass.tag(TEXT, model=model).sentences


def test_an_installed_language_is_found_by_name(installed, cli):
    assert tags("tok") == tags("TOK") == tags(TINY) == tags(wordclass.load("tok")) != tags("en")
    assert {"en", "tok"} <= set(json.loads(cli("info --json").out)["languages"])
    assert "wordclass_tok" in cli("info tok").out
    assert cli("tag a.txt -m tok", {"a.txt": TEXT}) == cli(f"tag a.txt -m {TINY}")
    rows = wordclass.compare(["tok", "en"], tags("tok")).rows
    assert [(row.model, row.accuracy == 100) for row in rows] == [("tok", True), ("en", False)]


def test_german_is_installed_and_goes_from_raw_text_to_lemmas(installed, cli):
    text = "Die Kinder gingen zum Hafen. Dort lag ein altes Schiff."
    first, second = wordclass.tag(text, model="de").sentences
    assert first.words == ["Die", "Kinder", "gingen", "zu", "dem", "Hafen", "."]
    assert first.upos == ["DET", "NOUN", "VERB", "ADP", "DET", "NOUN", "PUNCT"]
    assert second.lemmas == ["dort", "liegen", "ein", "alt", "Schiff", "."]
    assert "Number=Plur" in first.feats[1]
    info = json.loads(cli("info --json").out)
    assert "de" in info["languages"] and "de" not in info["installable"]


def test_the_ready_languages_are_those_of_the_repository():
    assert tuple(sorted(p.parent.name for p in ROOT.glob("languages/*/*.toml"))) == models.READY


@pytest.mark.parametrize("code", models.READY)
def test_a_language_is_small_and_has_the_card_of_its_model(code):
    folder = ROOT / "languages" / code
    project = tomllib.loads((folder / "pyproject.toml").read_text("utf-8"))["project"]
    path = folder / project["entry-points"]["wordclass.models"][code] / f"{code}.safetensors"
    model, card = read_model(path), (folder / project["readme"]).read_text("utf-8")
    files = [path, *path.parent.glob("*.dictionary")]
    assert sum(own.stat().st_size for own in files) <= 12_000_000
    assert {"upos", "feats", "lemma", "chunk"} <= set(model.columns) and model.tokenizer == "learnt"
    assert model.checksum in card and (len(files) == 2) == (code != "ja")
    stated = [re.search(rf"`{own.name}` \| (\S+) \|", card)[1] for own in files]
    assert project["license"] == " AND ".join(dict.fromkeys(stated))


@pytest.mark.parametrize(
    ("code", "text", "lemmas"),
    [
        (
            "es",
            "Los niños comieron en la casa del abuelo.",
            "el niño comer en el casa de el abuelo",
        ),
        ("fr", "Les enfants parlaient du village.", "le enfant parler de le village"),
        ("it", "I ragazzi parlano della scuola.", "il ragazzo parlare di il scuola"),
        ("ja", "子供は本を読んだ。", "子供 は 本 を 読む た"),
        ("pt", "Os meninos falaram da escola.", "o menino falar de o escola"),
        ("ru", "Мы читали новые книги.", "мы читать новый книга"),
    ],
)
def test_each_language_gives_its_lemmas(code, text, lemmas):
    model = ROOT / f"languages/{code}/wordclass_{code}/{code}.safetensors"
    (sentence,) = wordclass.tag(text, model=model).sentences
    assert sentence.lemmas[:-1] == lemmas.split()


@pytest.mark.parametrize(
    ("origin", "command"),
    [
        ({"url": "file:///a.whl", "archive_info": {}}, "./languages/xq (in a clone"),
        ({"url": "CLONE", "dir_info": {}}, "my clone/languages/xq'"),
        (
            {"url": "https://example.org/w", "vcs_info": {"vcs": "git", "commit_id": "1f"}},
            "'git+https://example.org/w@1f#subdirectory=languages/xq'",
        ),
    ],
)
def test_a_ready_language_gets_the_command_that_installs_it(
    origin, command, cli, monkeypatch, tmp_path
):
    (tmp_path / "my clone/languages/xq").mkdir(parents=True)
    (about := tmp_path / "wordclass-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: wordclass\n")
    recorded = json.dumps(origin).replace("CLONE", (tmp_path / "my clone").as_uri())
    (about / "direct_url.json").write_text(recorded)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(models, "READY", ("xq",))
    status, _, err = cli("tag a.txt -m xq", {"a.txt": TEXT})
    assert status == 1 and "not installed. Install it: pip install " in err and command in err


@pytest.mark.parametrize("keyword", ["init", "vectors"])
def test_training_starts_from_an_installed_language(installed, keyword):
    corpus = tags("tok") * 3
    options = {"dev": corpus, "epochs": 1, "progress": False}
    by_name, by_file = (wordclass.train(corpus, **options, **{keyword: m}) for m in ("tok", TINY))
    named, filed = ([t.confidence for t in own.tag(TEXT).tokens] for own in (by_name, by_file))
    assert named == filed


def test_spacy_finds_an_installed_language(installed):
    import spacy

    nlp = spacy.blank("xx")
    nlp.add_pipe("wordclass", config={"model": "tok"})
    assert [token.tag_ for token in nlp(TEXT)] == tags(TINY)[0].xpos


def test_a_file_wins_over_a_language_but_a_folder_does_not(installed):
    Path("tok").mkdir()
    assert "feats" in wordclass.load("tok").columns
    Path("tok").rmdir()
    english = tags("en")
    for name in ("tok", "en"):
        shutil.copy(OTHER, name)
    assert "feats" not in wordclass.load("tok").columns
    assert tags("en") == english != tags(Path("en")) == tags("tok")


def test_tag_sees_that_its_model_was_trained_again(tmp_path):
    for model in (OTHER, TINY):
        wordclass.load(model).save(tmp_path / "mine")
        assert tags(tmp_path / "mine") == tags(model)


def test_a_language_that_is_not_installed_gets_the_way_to_train_it(cli):
    assert "wordclass train TREEBANK.conllu -o xq.safetensors" in cli("info xq").err
    assert cli("info xq.safetensors").err == "wordclass: xq.safetensors: no such file\n"
    with pytest.raises(FileNotFoundError, match="no such language"):
        wordclass.tag(TEXT, model="xq")


def test_a_broken_language_says_so(monkeypatch, tmp_path):
    (about := tmp_path / "gone-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: gone\n")
    (about / "entry_points.txt").write_text("[wordclass.models]\ngone = wordclass_gone\n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(wordclass.Error, match="the language gone is broken"):
        wordclass.load("gone")


def test_english_starts_without_a_search_for_languages():
    code = "import sys, wordclass; wordclass.tag('Go'); exit('importlib.metadata' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
