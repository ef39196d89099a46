"""Made-up treebanks with the habits that a splitter must learn, and their splitters."""

from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import wordclass
from wordclass.splitting import Tokenizer
from wordclass.training.splitting.fit_splitter import learn_splitter


def conllu(sentences):
    """A sentence is like "50_000/NUM du=de/ADP+le/DET ~./PUNCT". "~" touches the token before."""
    lines = []
    for sentence in sentences:
        tokens = [token.replace("_", " ") for token in sentence.split()]
        text, rows, count = "", [], 0
        for token, later in zip(tokens, [*tokens[1:], ""], strict=True):
            form, _, words = token.lstrip("~").rpartition("=")
            words = [word.rsplit("/", 1) for word in words.split("+")]
            misc = "SpaceAfter=No" if later.startswith("~") else "_"
            text += (form or words[0][0]) + " " * (misc == "_")
            if form:
                rows.append(f"{count + 1}-{count + len(words)}\t{form}" + "\t_" * 7 + f"\t{misc}")
            for count, (word, tag) in enumerate(words, count + 1):  # noqa: B020
                rows.append(f"{count}\t{word}\t_\t{tag}" + "\t_" * 5 + f"\t{'_' if form else misc}")
        lines += [f"# text = {text.strip()}", *rows, ""]
    return "\n".join(lines) + "\n"


def read(content):
    with TemporaryDirectory() as folder:
        (path := Path(folder, "made-up.conllu")).write_text(content, "utf-8")
        return list(wordclass.read(path))


def _stems(chance, count, syllables=("pa", "ri", "co", "bu", "ne", "ti", "go", "fu", "ve", "mi")):
    return ["".join(chance.choices(syllables, k=chance.choice([2, 3]))) for _ in range(count)]


def romance(count=400):
    """Contractions, clitics that move the stress, elision, abbreviations and spaced numbers."""
    chance = Random(1)
    nouns = [stem + chance.choice(["n", "lo", "me", "t"]) for stem in _stems(chance, 150)]
    verbs = ["d", *(stem + "nt" for stem in _stems(chance, 40))]

    def thing():
        noun = chance.choice(nouns)
        return chance.choice(
            [
                *[f"le/DET {noun}/NOUN"] * 4,
                f"l'/DET ~a{noun}/NOUN",
                f"le/DET {noun}/NOUN du=de/ADP+le/DET {chance.choice(nouns)}/NOUN",
                f"le/DET {noun}/NOUN des=de/ADP+les/DET {chance.choice(nouns)}/NOUN",
                f"le/DET {noun}-{chance.choice(nouns)}/NOUN",
                f"Sr./NOUN {noun.title()}/PROPN",
                f"{chance.randint(1, 99)}_000/NUM {noun}/NOUN",
                f"le/DET {chance.randint(1, 30)}/NUM {chance.randint(1900, 2000)}/NUM",
            ]
        )

    def clause():
        verb, one = chance.choice(verbs[1:]), chance.choice(["me", "lo"])
        return chance.choice(
            [
                f"{thing()} {chance.choice(verbs)}a/VERB {thing()}",
                f"{thing()} {chance.choice(verbs)}a/VERB des/DET {chance.choice(nouns)}/NOUN",
                f"{thing()} {verb}ar{one}={verb}ar/VERB+{one}/PRON",
                f"{thing()} {verb}á{one}={verb}a/VERB+{one}/PRON",
            ]
        )

    clauses = (f"{clause()} ~,/PUNCT {clause()} ~./PUNCT" for _ in range(count))
    return [sentence[0].upper() + sentence[1:] for sentence in clauses]


def unspaced(count=300):
    chance = Random(2)
    nouns = ["学校", "先生", "図書", "電車", "会社", "山", "川", "テレビ", "ゲーム", "ニュース"]

    def phrase(particle):
        return [*(f"{noun}/NOUN" for noun in chance.sample(nouns, chance.choice([1, 2]))), particle]

    def sentence():
        verb = [chance.choice(["見", "読み", "作り", "調べ"]) + "/VERB", "まし/AUX", "た/AUX"]
        return " ~".join([*phrase("が/ADP"), *phrase("を/ADP"), *verb, "。/PUNCT"])

    return [sentence() for _ in range(count)]


def syllabic(count=300):
    """Words with spaces in them."""
    chance = Random(3)
    nouns = ["học_sinh", "giáo_viên", "sách", "nhà", "thành_phố", "Hà_Nội", "câu_lạc_bộ"]
    verbs = ["đọc", "xây_dựng", "thấy", "tìm_kiếm"]
    return [
        f"Các/DET {chance.choice(nouns)}/NOUN {chance.choice(verbs)}/VERB "
        f"{chance.choice(nouns)}/NOUN ~./PUNCT"
        for _ in range(count)
    ]


def proclitic(count=300):
    """Clitics before their host."""
    chance = Random(4)
    nouns = _stems(chance, 120, ("كت", "سل", "مد", "رج", "قم"))

    def noun():
        host, clitic = chance.choice(nouns), chance.choice("وب")
        return chance.choice([f"{host}/NOUN", f"{clitic}{host}={clitic}/ADP+{host}/NOUN"])

    return [f"{noun()} {noun()} ~./PUNCT" for _ in range(count)]


LANGUAGES = (romance, unspaced, syllabic, proclitic)


@cache
def part_of(language):
    return learn_splitter(read(conllu(language())))


@cache
def learnt(language):
    return Tokenizer("learnt", part=part_of(language))
