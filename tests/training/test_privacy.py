import zlib

import pytest
from morphology.inflected import TRAIN

import wordclass
from wordclass import Sentence
from wordclass.cli import main
from wordclass.tagger import model_of

# Each with its lemma and its uses.
SECRETS = {
    "Jane.Quux@example.org": ("jane.quux@example.org", 40),
    "555-867-5309": ("5558675309", 1),
    "Zbigniewowi": ("Wojciechowski", 1),
    "McXylophone": ("mcXyloPhone", 2),
    "qwyjibo": ("@name@", 1),
    "VERY": ("Veryovkin", 1),
}
PRIVATE = [
    Sentence([word, "."], ["NOUN", "PUNCT"], ["N", "."], ["Number=Sing", "_"], lemmas=[lemma, "."])
    for word, (lemma, uses) in SECRETS.items()
    for _ in range(uses)
]
SMALL = {"epochs": 2, "hidden": 16, "tokenizer": "generic", "progress": False}


def readable(tagger):
    model = model_of(tagger).with_part("dictionary", None)  # which it is given to carry
    content = model.to_bytes() + zlib.decompress(model.arrays["lemmas/sources"])
    return content.replace(b"\0", b"").lower()  # which also reads UTF-32


@pytest.mark.parametrize("how", ["train", "adapt", "correct"])
def test_a_model_knows_its_rare_words_but_does_not_spell_them(how, tmp_path):
    (dictionary := tmp_path / "words.tsv").write_text("Krzysztofa\tNOUN\tBrzeczyszczykiewicz\n")
    (vectors := tmp_path / "vectors.txt").write_text("very 1 2\nqwyjibo 2 1\n")
    corpus = PRIVATE if how == "correct" else PRIVATE + TRAIN
    if how == "train":
        keywords = SMALL | {"vectors": vectors}
    else:
        keywords = {"init": wordclass.train(TRAIN, **SMALL), "progress": False}
    tagger = wordclass.train(corpus, dictionary=dictionary, **keywords)
    content = readable(tagger)
    assert b"very" in content
    for piece in [
        "quux",
        "5309",
        "bigniew",
        "ojciech",
        "xylophon",
        "wyjibo",
        "rzysztof",
        "szczyk",
        "veryovkin",
    ]:
        assert piece.encode() not in content
    lexicon = {"tags": dict.fromkeys([*SECRETS, "Krzysztofa"], "NOUN")}
    tagger.save(tmp_path / "model")
    lemmas = (
        wordclass.load(tmp_path / "model", lexicon=lexicon).tag_words([*lexicon["tags"]]).lemmas
    )
    assert lemmas == [*(lemma for lemma, _ in SECRETS.values()), "Brzeczyszczykiewicz"]


def test_pretrained_vectors_leave_out_addresses(tmp_path):
    (text := tmp_path / "text.txt").write_text("write to jane@example.org or to me\n" * 9)
    assert (
        main(
            [
                "pretrain",
                str(text),
                "-q",
                "--tokenizer",
                "english",
                "-o",
                str(output := tmp_path / "vectors.txt"),
            ]
        )
        == 0
    )
    assert {line.split()[0] for line in output.read_text().splitlines()[1:]} == {
        *("write", "to", "or", "me")
    }
