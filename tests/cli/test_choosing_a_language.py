"""With no model named, each file, record or text gets its own language's."""

import io
import json
import os
import pickle
import subprocess
import sys
import warnings
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wordclass
from wordclass import models, native, tagger
from wordclass.pipeline import identifier, languages

ROOT = Path(__file__).parents[2]
FOREIGN = {
    "fr": "Le bateau part à sept heures, et ceux qui arrivent en retard attendent sur le quai.",
    "it": "Il traghetto parte alle sette, e chi arriva in ritardo deve aspettare sul molo.",
    "pt": "O barco sai às sete horas, e quem chega atrasado tem de esperar no cais.",
    "de": "Die Fähre legt um sieben Uhr ab, und wer zu spät kommt, muss auf dem Steg warten. "
    "Im Winter ist sie oft leer, weil sich auf der Insel nur noch wenige Leute aufhalten und "
    "der Wind auf dem Wasser sehr kalt ist. Wir sind trotzdem mit ihr gefahren.",
    "es": "El barco sale a las siete de la mañana, y los que llegan tarde tienen que esperar en "
    "el muelle. En invierno va casi vacío porque en la isla ya vive muy poca gente y el viento "
    "del norte es frío, pero nosotros fuimos con los niños.",
    "ru": "Паром уходит в семь утра, и зимой на нём почти никого нет.",
    "ja": "フェリーは朝の七時に出ます。冬は風が冷たいので、乗る人はほとんどいません。",
}
ENGLISH = {
    "names": "Oluwaseun Adeyemi, Thi Nguyen, Ludwig van Beethoven, Leonardo da Vinci, Zoë Ó Sé\n",
    "code": "def fn(xs, ys):\n    for xi in xs: acc = np.dot(xi, ys) if xi else tmp\n    del buf\n",
    "tweets": "omg lol that was sooo gud tbh @kaz #ferrylife idk y ppl r mad smh, ngl i luv it\n",
    "list": "qat\nzax\ncwm\nadze\nkea\nnth\nsyzygy\nfjeld\nouzo\nyurt\ntarn\nskua\nlimn\nwadi\n",
    "glossary": "bog oak fen\nbog yew\nbog myrtle\nbog rue\nbog asphodel\nelm wych burr\n"
    "kea nestor\nskua arctic tern\nteal anas crecca\nsmew mergellus\nruff calidris pugnax\n",
    "quotation": "She wrote «спасибо» and then ありがとう on the back of the card that we sent.\n",
}
NO_MODEL = {
    "Dutch": "De veerboot vertrekt om zeven uur, en wie te laat komt moet op de steiger wachten.",
    "Polish": "Prom odpływa o siódmej, a kto się spóźni, musi czekać na pomoście.",
    "Swahili": "Serikali imetangaza mpango mpya wa kuboresha elimu katika shule za msingi nchini.",
    "Ukrainian": "Пором відпливає о сьомій ранку, і взимку на ньому майже нікого немає.",
    "Greek": "Καλημέρα",
    "Chinese": "我们今天去北京。",
    "Korean": "배는 일곱 시에 떠난다.",
}
TEXT = "The ferry left at seven, and we were not on it."


@pytest.fixture
def install(monkeypatch):
    """Makes just these languages installed, from the repository's own packages."""

    def only(*names):
        packages = {name: f"wordclass_{name}" for name in names} | {"en": models.__name__}
        for name in names:
            monkeypatch.syspath_prepend(ROOT / "languages" / name)
        monkeypatch.setattr(models, "_packages", lambda: packages)
        tagger._shared.cache_clear()

    yield only
    tagger._shared.cache_clear()


@pytest.mark.parametrize("language", FOREIGN)
def test_a_text_gets_its_own_language(install, language):
    install(*models.READY)
    doc = wordclass.tag(FOREIGN[language])
    assert doc.language == language
    assert doc.sentences == wordclass.tag(FOREIGN[language], model=language).sentences


@pytest.mark.parametrize(
    ("text", "language"),
    [("Да", "ru"), ("はい", "ja"), ("東京", "ja"), ("Hallo", "en"), ("die", "en"), ("", "en")],
)
def test_only_a_script_settles_a_short_text(install, text, language):
    install(*models.READY)
    assert wordclass.tag(text).language == language


@pytest.mark.parametrize("kind", ENGLISH)
def test_unusual_english_stays_english(install, cli, kind):
    install(*models.READY)
    files = {"a.txt": ENGLISH[kind] * 5}
    assert cli("tag a.txt", files) == cli("tag a.txt -m en")


@pytest.mark.parametrize("text", [*NO_MODEL.values(), FOREIGN["es"]], ids=[*NO_MODEL, "Spanish"])
def test_text_that_no_model_fits_is_foreign_words(install, text):
    install("de", "pt", "ru", "ja")
    with pytest.warns(UserWarning, match="Install") as notices:
        docs = list(wordclass.load("auto").tag_texts([text, TEXT, text]))
    assert len(notices) == 1
    assert [doc.language for doc in docs] == [None, "en", None]
    for token in docs[0].tokens:
        assert (token.upos, token.xpos, token.lemma, token.confidence) == ("X", "FW", token.text, 0)


@pytest.mark.parametrize("to", ["conllu", "slash", "vertical", "jsonl", "csv", "xml", "html"])
def test_the_one_notice_says_what_to_install(install, cli, to):
    install()
    files = {"a.txt": FOREIGN["de"], "b.txt": TEXT, "c.txt": FOREIGN["de"]}
    status, out, err = cli(f"tag a.txt b.txt c.txt --to {to} --threads 2", files)
    assert (status, err.count("\n")) == (0, 1)
    assert "pip install" in err and "languages/de" in err
    assert "FW" in out and "VBD" in out


def test_a_named_model_is_obeyed(install, cli):
    install("de")
    with warnings.catch_warnings(action="error"):
        assert wordclass.load().tag(FOREIGN["de"]).language == "en"
        assert wordclass.tag(TEXT, model="de").language == "de"
    assert cli("tag a.txt -m en", {"a.txt": FOREIGN["ru"]}).err == ""


@pytest.mark.parametrize("to", ["conllu", "slash", "vertical", "jsonl"])
def test_each_file_has_its_own_language(install, cli, to):
    install("de", "fr")
    texts = {"de": FOREIGN["de"], "en": TEXT, "fr": FOREIGN["fr"]}
    files = {f"c/{name}.txt": text for name, text in texts.items()}
    assert cli(f"tag c -o all/ --to {to}", files) == (0, "", "")
    for name in texts:
        cli(f"tag c/{name}.txt -m {name} -o {name}/ --to {to}")
        (own,) = Path(name).iterdir()
        assert list(wordclass.read(own, to)) == list(wordclass.read(Path("all", own.name), to))


def test_a_model_without_xpos_shows_its_upos_among_others(install, cli):
    install("fr")
    files = {"a.txt": TEXT, "b.txt": FOREIGN["fr"] * 3}
    for command in ("tag a.txt b.txt", "tag a.words b.words --from words"):
        out = cli(command, files | {"a.words": TEXT, "b.words": FOREIGN["fr"]}).out
        assert "ferry/NN " in out and "bateau/NOUN " in out


def test_each_record_has_its_own_language(install, cli):
    install("de")
    records = [{"title": "Die Fähre", "body": FOREIGN["de"]}, {"title": "Boats", "body": TEXT}]
    files = {"a.jsonl": "\n".join(map(json.dumps, records))}
    out = cli("tag a.jsonl --field title --field body --to slash", files).out
    assert "Die/ART Fähre/NN\n" in out and "The/DT ferry/NN " in out


def test_more_than_the_start_is_judged(install, cli):
    install("de")
    files = {"a.txt": f"{TEXT} " * 60 + "\n\n" + f"{FOREIGN['de']}\n\n" * 100}
    assert cli("tag a.txt", files) == cli("tag a.txt -m de")


@pytest.mark.parametrize("pair", [("de", "en"), ("en", "de"), ("de", "es")])
def test_a_text_in_two_languages_gets_the_one_it_has_more_of(install, pair):
    install("de", "es")
    first, second = (((FOREIGN.get(name, TEXT) + " ") * 99)[:2000] for name in pair)
    assert wordclass.tag(first + first[:500] + second).language == pair[0]


def test_every_command_and_kind_of_input_chooses(install, cli):
    install("de")
    files = {"a.txt": FOREIGN["de"], "a.xml": f"<TEI><text><p>{FOREIGN['de']}</p></text></TEI>"}
    cli("tag a.txt -o a.conllu", files)
    commands = ["tag a.conllu", "tag a.xml", 'find [lemma="sein"] a.txt', "evaluate a.conllu"]
    for command in [*commands, "explain Привет -m de", "evaluate a.conllu --raw"]:
        assert cli(command) == cli(f"{command.removesuffix(' -m de')} -m de")


def test_a_short_sentence_goes_with_its_document(install, tmp_path):
    install("de")
    wordclass.write(wordclass.tag(f"Ja. {FOREIGN['de']}"), path := tmp_path / "a.conllu")
    tagged = list(wordclass.load("auto").tag_sentences(wordclass.read(path)))
    assert tagged == list(wordclass.load("de").tag_sentences(wordclass.read(path)))


def test_a_slow_pipe_is_answered_before_its_language_is_known():
    environment = os.environ | {"PYTHONUTF8": "1"}
    command = [sys.executable, "-m", "wordclass", "tag", "--from", "lines"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, **pipes, env=environment) as process:
        answers = io.TextIOWrapper(process.stdout, "utf-8")
        for line, tag in (("Boats", "/NN"), (NO_MODEL["Dutch"], "/FW")):
            process.stdin.write(f"{line}\n".encode())
            process.stdin.flush()
            assert tag in answers.readline()
        process.stdin.close()


def test_a_pickle_takes_its_languages_along(install):
    install("de")
    pickled = pickle.dumps(wordclass.load("auto"))
    install()
    doc = pickle.loads(pickled).tag(FOREIGN["de"])
    assert pickle.loads(pickle.dumps(doc)).language == doc.language == "de"


def test_a_published_language_is_known_by_its_words():
    stored = {"en": languages.installed_model("en")}
    stored["xyz"] = tagger.model_of(ROOT / "languages/pt/wordclass_pt/pt.safetensors")
    own = wordclass.Tagger(languages.Languages(languages.Lexicon(), stored))
    assert own.tag(FOREIGN["pt"]).language == "xyz"
    with pytest.warns(UserWarning):
        assert own.tag(NO_MODEL["Polish"]).language is None


def test_a_lexicon_may_have_any_installed_languages_tags(install):
    install("de")
    own = wordclass.load("auto", lexicon={"tags": {"Fähre": "NE", "ferry": "NNP"}})
    assert [own.tag(text).tokens[1].xpos for text in (FOREIGN["de"], TEXT)] == ["NE", "NNP"]
    with pytest.raises(wordclass.Error, match="NOPE"):
        wordclass.load("auto", lexicon={"tags": {"ferry": "NOPE"}})


def test_english_loads_no_other_model(install):
    install(*models.READY)
    languages.installed_model.cache_clear()
    list(wordclass.load("auto").tag_texts([TEXT, "Hi", *ENGLISH.values()]))
    assert languages.installed_model.cache_info().currsize == 1


def test_spacy_follows_its_pipelines_language(install):
    import spacy

    install("de")
    nlp = spacy.blank("de")
    nlp.add_pipe("wordclass")
    assert nlp("Die Fähre")[0].tag_ == "ART"


@given(st.text(st.sampled_from("ab Zé'.1яЖ’あ\n/") | st.characters()))
def test_c_scores_as_python_does(text):
    tables = identifier._tables()
    assert identifier.scores(*tables, text) == native.REFERENCES["scores"](*tables, text)
