import json
import os
import pickle
from threading import Thread

import pytest
from text.treebanks import conllu, read, romance, syllabic, unspaced
from training.corpora import STEMS, TRAIN, train

import wordclass
from wordclass.errors import InputError, ModelError
from wordclass.formats.surface import raw_text
from wordclass.tagger import Tagger, model_of
from wordclass.training.splitting.written import written

TEXT = "Le parin du cobut dámelo."
WORDS = ["Le", "parin", "de", "le", "cobut", "da", "me", "lo", "."]


def quickly(corpus, **keywords):
    return train(corpus, dev=None, epochs=1, **keywords)


def words(tagger, text=TEXT):
    return [word for sentence in tagger.tag(text).sentences for word in sentence.words]


@pytest.fixture(scope="module")
def tagger():
    return quickly(read(conllu(romance())))


def test_a_corpus_that_shows_its_spacing_teaches_the_splitter(tagger, tmp_path):
    tagger.save(tmp_path / "model")
    for copy in (tagger, wordclass.load(tmp_path / "model"), pickle.loads(pickle.dumps(tagger))):
        assert words(copy) == WORDS


def test_untagged_text_may_come_through_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "text.txt")
    Thread(target=pipe.write_text, args=(TEXT, "utf-8"), daemon=True).start()
    assert words(quickly(read(conllu(romance())), text=pipe)) == WORDS


def bare(lines):
    return [wordclass.Sentence(own := line.split(), xpos=["W"] * len(own)) for line in lines]


@pytest.mark.parametrize("name", ["a.vrt", "a.pos", "a.csv", "a.jsonl", "a.conllu"])
def test_tokens_alone_teach_a_script_without_spaces(tmp_path, name):
    corpus = [wordclass.Sentence(s.words, s.upos) for s in read(conllu(unspaced(100)))]
    wordclass.write(corpus, tmp_path / name)
    expected = ["電車", "会社", "が", "テレビ", "を", "調べ", "まし", "た", "。"]
    assert words(quickly(tmp_path / name), "".join(expected)) == expected


@pytest.mark.parametrize(
    ("shown", "text", "expected"),
    [
        ("We do n't see {} 's boat .", "I don't, Al's can’t.", "I do n't , Al 's ca n’t ."),
        ("We don't see {}'s boat .", "I don't, Al's can't.", "I don't , Al's can't ."),
        ("A well - known {} , Mr. Li .", "Mr. Wu, ill-fed.", "Mr. Wu , ill - fed ."),
        ("A well-known {} - Mr. Li .", "Mr. Wu, ill-fed.", "Mr. Wu , ill-fed ."),
        ("Voit -il l' ami d' {} ?", "Voit-il l'eau ?", "Voit -il l' eau ?"),
        ("`` {} -LRB- $ 5 -RRB- , '' he said .", '"Al ($7)," I said.', '" Al ( $ 7 ) , " I said .'),
    ],
)
def test_tokens_alone_teach_the_corpus_s_conventions(shown, text, expected):
    corpus = bare(shown.format(stem.title()) for stem in STEMS * 3)
    assert words(quickly(corpus), text) == expected.split()


def test_the_splitter_holds_no_rare_word_that_can_be_read():
    rare = [
        "Le/DET jo@example.org's=jo@example.org/X+'s/PART 555-0142/NUM ~./PUNCT",
        "Le/DET Zbigniewowskiquux=Zbigniewowski/X+quux/X wrzesniarlo/NOUN ~./PUNCT",
        "Le/DET krzysztofkowalski=krzysztof/X+kowalski/X ~./PUNCT",
        "Le/DET qwertyme=qwerty/X+me/X qwertyme/X ~./PUNCT",
    ]
    tagger = quickly(read(conllu(romance() + rare)))
    part = model_of(tagger).part("splitter")
    held = json.dumps(part.description).encode() + b"".join(map(bytes, part.arrays.values()))
    for word in ("example", "0142", "zbigniew", "wrzesni", "kowalski", "qwerty"):
        assert word.encode() not in held.lower() and word[::-1].encode() not in held.lower()
    assert words(tagger, "krzysztofkowalski wrzesniarlo") == [
        "krzysztof",
        "kowalski",
        "wrzesniarlo",
    ]


def test_an_unknown_tokenizer_is_refused():
    with pytest.raises(InputError, match="learnt, english, generic"):
        quickly(TRAIN, tokenizer="klingon")


@pytest.mark.parametrize(("name", "expected"), [("generic", ["du"]), ("Learnt", ["de", "le"])])
def test_the_flag_overrules_the_default(cli, name, expected):
    command = f"train a.conllu -o model --tokenizer {name} --preset word-linear --epochs 1 -q"
    assert cli(command, {"a.conllu": conllu(romance(60))}).status == 0
    assert words(wordclass.load("model"), "du") == expected


def test_adapting_keeps_the_splitter_unless_asked_to_learn_one(tagger):
    other = read(conllu(unspaced(100)))
    assert words(quickly(other, init=tagger)) == WORDS
    relearnt = quickly(other, init=tagger, tokenizer="learnt")
    assert words(relearnt, "du 電車会社が") == ["du", "電車", "会社", "が"]


def test_text_that_disagrees_with_its_tokens_gives_one_warning():
    content = conllu(romance()).replace("# text = Le", "# text = Zuzu", 7)
    with pytest.warns(UserWarning, match="in 7 of 400 sentences, `# text` disagrees") as caught:
        assert words(quickly(read(content))) == WORDS
    assert len(caught) == 1


def test_a_learnt_model_without_its_splitter_is_damaged(tagger):
    with pytest.raises(ModelError, match="damaged"):
        Tagger(model_of(tagger).with_part("splitter", None)).tag(TEXT)


@pytest.mark.parametrize("output", ["conllu", "slash", "vertical", "csv"])
def test_a_line_may_wrap_inside_a_word(cli, output):
    quickly(read(conllu(syllabic(60)))).save("model")
    texts = [f"Các câu{gap}lạc{gap}bộ đọc sách." for gap in (" ", "\n", "\r\n", " \r\n\t")]
    outputs = {cli(f"tag a.txt -m model --to {output}", {"a.txt": text}).out for text in texts}
    assert len(outputs) == 1
    assert "câu lạc bộ" in outputs.pop().replace("\\", "")
    for text in texts:
        token = wordclass.load("model").tag(text).sentences[0][1]
        assert token.text == text[token.start : token.end] == text[4:-10]


def test_raw_japanese_is_scored_without_spaces_between_sentences():
    corpus = read(conllu(unspaced(100)))
    assert " " not in "".join(map(raw_text, corpus))
    assert " " not in written(corpus).text
    assert wordclass.evaluate(quickly(corpus), corpus, raw=True).splitting["words"].f1 == 100
