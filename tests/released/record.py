"""Records what a release offers and stores, for later ones to be held to.

With the release installed: python tests/released/record.py tests/released/NAME
Never record a release again. It uses public names alone, and made-up sentences.
"""

import json
import os
import pickle
import shutil
import sys
from contextlib import chdir, suppress
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from unittest.mock import patch

import wordclass
from wordclass.cli import main

HERE = Path(__file__).resolve().parent
WORDS = ["The", "ferry", "can", "sink", "."]
WRITTEN = ["text", "paragraphs", "lines", "words", "conllu", "vertical", "slash", "jsonl", "csv"]
READ = {
    "text": "text.txt",
    "paragraphs": "text.txt",
    "lines": "text.txt",
    "words": "words.txt",
    "conllu": "full.conllu",
    "vertical": "corpus.vrt",
    "slash": "corpus.slash",
    "penn": "corpus.mrg",
    "jsonl": "corpus.jsonl",
    "csv": "corpus.csv",
}
TRAINING = (
    "train corpus.slash --from slash --dev corpus.slash --vectors vectors.txt -o model "
    "--preset deep --word-size 4 --hidden 8 --second-stage 8 --epochs 30 --batch-size 8"
)
# For the model with every part: a contraction, an elision, a spaced number, a dictionary's word.
MADE_UP = "Le pacon du Sr. Rigo bunta l'ami, 12 000 pacons buntarlo. Les zuzim tinta des rimes."


def enter(release):
    """Copies the inputs and a release's files to the current folder."""
    for folder in (HERE / "inputs", release):
        shutil.copytree(folder, ".", dirs_exist_ok=True)


def _written(sentences, format):
    wordclass.write(sentences, "written", format)
    return Path("written").read_bytes().decode()


def _tokens(tokens):
    names = "text", "upos", "xpos", "feats", "start", "end", "confidence"
    return [[getattr(token, name) for name in names] for token in tokens]


def _sentences(sentences, format="conllu"):
    written = [_written(sentences, name) for name in ("conllu", format)]
    return [[_tokens(sentence), sentence.comments] for sentence in sentences], written


def _document(document):
    return document.text, _tokens(document.tokens), _sentences(document.sentences, "text")


def seen_in(name, thing):
    """All that a program can see of the thing pickled under `name`, as JSON would hold it."""
    text = Path("text.txt").read_text("utf-8")
    kind, _, format = name.partition("-")
    seen = {
        "tagger": lambda: _document(thing.tag(text)),
        "whole": lambda: _document(thing.tag(MADE_UP)),
        "spans": lambda: [(token.chunk, token.entity) for token in thing.tag(MADE_UP)],
        "matches": lambda: [(m.text, m.start, m.end, m.line, m.target.text) for m in thing],
        "document": lambda: _document(thing),
        "sentences": lambda: _sentences(thing),
        "read": lambda: _sentences(thing, format if format in WRITTEN else "slash"),
        "tokens": lambda: _tokens(thing),
        "alternatives": lambda: [alternative._asdict() for alternative in thing],
        "scores": lambda: (thing.to_dict(), str(thing), repr(thing)),
        "comparison": lambda: (thing.to_dict(), str(thing), repr(thing)),
        "explanation": lambda: (asdict(thing), str(thing)),
        "nltk": lambda: thing.tag(WORDS),
        "spacy": lambda: [(t.text, t.tag_, t.pos_, str(t.morph)) for t in thing(text)],
        "spacy_whole": lambda: [(t.text, t.pos_, str(t.morph), t.lemma_) for t in thing(MADE_UP)],
    }[kind]()
    return json.loads(json.dumps(seen))


def _made_up_treebank():
    chance = Random(1)
    stems = ["pacon", "rime", "bulo", "tinet", "gofun", "velo", "mirit", "necon"]

    def word(form, upos, lemma=None, feats="_"):
        return form, [(form, lemma or form, upos, feats)]

    def thing():
        noun, number = chance.choice(stems), f"{chance.randint(1, 99)} 000"
        one, many = (
            word(noun, "NOUN", noun, "Number=Sing"),
            word(f"{noun}s", "NOUN", noun, "Number=Plur"),
        )
        of = "du", word("de", "ADP")[1] + word("le", "DET")[1]
        return chance.choice(
            [
                [word("le", "DET"), one],
                [word("les", "DET", "le"), many],
                [word("l'", "DET", "le"), word(f"a{noun}", "NOUN", None, "Number=Sing")],
                [word("le", "DET"), one, of, word("Sr.", "NOUN"), word(noun.title(), "PROPN")],
                [word(number, "NUM"), many],
            ]
        )

    lines = []
    for _ in range(200):
        verb = chance.choice(["bunt", "tint", "gont", "vent"])
        joined = f"{verb}arlo", word(f"{verb}ar", "VERB")[1] + word("lo", "PRON")[1]
        tokens = [*thing(), word(f"{verb}a", "VERB", f"{verb}ar", "Tense=Pres"), *thing()]
        tokens += [word(",", "PUNCT"), *thing(), joined, word(".", "PUNCT")]
        count = 0
        for (form, words), (later, _) in pairwise([*tokens, ("end", None)]):
            misc = "SpaceAfter=No" if form == "l'" or later in ",." else "_"
            if len(words) > 1:
                lines.append(f"{count + 1}-{count + 2}\t{form}" + "\t_" * 7 + f"\t{misc}")
            for own, lemma, upos, feats in words:
                count += 1
                cells = count, own.capitalize() if count == 1 else own, lemma, upos, upos[:2], feats
                marks = ["Chunk=B-NP"] * (upos == "NOUN") + ["NER=B-PER"] * (upos == "PROPN")
                marks += [misc] * (misc != "_" and not words[1:])
                lines.append("\t".join(map(str, [*cells, *"___", "|".join(marks) or "_"])))
        lines.append("")
    return "\n".join(lines) + "\n"


def _train_models():
    Path("made-up.conllu").write_text(_made_up_treebank(), "utf-8")
    Path("forms.tsv").write_text("zuzim\tNOUN\tzoz\nzuzim\tVERB\tzozar\n", "utf-8")
    Path("untagged.txt").write_text(Path("corpus.slash").read_text().replace("/", " ") * 5)
    sizes = (
        "--word-size 4 --property-size 4 --encoder 8 --hidden 16 --epochs 30 --learning-rate 0.02"
    )
    for command in (
        "pretrain untagged.txt -o pretrained.vectors --size 4",
        f"train made-up.conllu -o whole.model --dictionary forms.tsv {sizes} "
        "--dropout 0 --smoothing 0",
    ):
        assert main(command.split()) == 0


def _interrupt_training():
    """Leaves the checkpoint of the last epoch but one."""
    replace, saved = os.replace, []

    def replace_and_count(draft, path):
        replace(draft, path)
        saved.append(path)
        if len(saved) == 29:
            raise KeyboardInterrupt

    with patch("os.replace", replace_and_count), suppress(KeyboardInterrupt):
        main(TRAINING.split())


def _things():
    tagger = wordclass.load("whole.model", lexicon="lexicon.toml")
    _, document = tagger.tag_texts(["An earlier text.", MADE_UP])
    return {
        "tagger": tagger,
        "spans": tagger,
        "matches": list(wordclass.find('[upos="DET"] @[]', document)),
        "document": document,
        "tokens": document.tokens[1:3],
        "sentences-tagged": [document.sentences[1], tagger.tag_words(WORDS)],
        "sentences-made": [wordclass.Sentence(["a", "b"], xpos=["DT", None], lemmas=["a", None])],
        "sentences-retagged": list(tagger.tag_sentences(wordclass.read("full.conllu"))),
        **{f"read-{name}": list(wordclass.read(file, name)) for name, file in READ.items()},
        "read-csv-records": list(wordclass.read("records.csv", field="body")),
        "read-jsonl-records": list(wordclass.read("records.jsonl", field="body")),
        "scores": wordclass.evaluate(tagger, "full.conllu", raw=True),
    }


def record(release):
    import spacy

    (release / "pickles").mkdir(parents=True)
    shutil.copy(HERE.parent / "public-surface.txt", release)
    with TemporaryDirectory() as work, chdir(work):
        enter(release)
        _train_models()
        _interrupt_training()
        for name in ("whole.model", "pretrained.vectors", "model.checkpoint"):
            shutil.copy(name, release)
        seen = {"whole": seen_in("whole", wordclass.load("whole.model"))}
        for name, thing in _things().items():
            (release / "pickles" / name).write_bytes(pickled := pickle.dumps(thing))
            seen[name] = seen_in(name, pickle.loads(pickled))
        nlp = spacy.blank("xx")
        nlp.add_pipe("wordclass", config={"model": "whole.model", "lexicon": "lexicon.toml"})
        nlp.to_disk(release / "spacy")
        seen |= {name: seen_in(name, nlp) for name in ("spacy", "spacy_whole")}
    lines = (json.dumps(pair, ensure_ascii=False) + "\n" for pair in seen.items())
    (release / "seen.jsonl").write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    record(Path(sys.argv[1]).resolve())
