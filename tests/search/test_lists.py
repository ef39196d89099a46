"""Frequency lists, keywords and collocates, against oracles and published values."""

import json
import math
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from nltk.metrics import BigramAssocMeasures
from scipy.stats import chi2_contingency

import wordclass
from wordclass import Document, Sentence
from wordclass.search import counting, measures, trie

WORDS = ["a", "b", "c", "d", "e", "f", "ab", "."]


def corpus(seed, documents=12, longest=3000):
    chance = random.Random(seed)
    weights = [chance.random() ** 2 for _ in WORDS]

    def sentence():
        words = chance.choices(WORDS, weights, k=chance.randint(1, 9))
        return Sentence(words, ["PUNCT" if own == "." else "X" for own in words], lemmas=words)

    sizes = chance.choices([0, 1, 5, 40, longest], k=documents)
    return [Document("", [sentence() for _ in range(size)]) for size in sizes]


def rows_of(columns):
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def words_in(documents):
    return [word for own in documents for sentence in own.sentences for word in sentence.words]


def g2(table):
    return chi2_contingency(table, lambda_="log-likelihood", correction=False)[0]


def test_published_values():
    assert measures.log_likelihood(10, 0, 3, 31764)[0] == pytest.approx(167.23, abs=0.005)
    eight = np.array([8])
    church = measures.association(eight, 1105, np.array([44]), 15_000_000, 1)
    assert church["mi"][0] == pytest.approx(11.3, abs=0.05)
    manning = measures.association(eight, 15_828, np.array([4675]), 14_307_668, 1)
    assert manning["t"][0] == pytest.approx(0.999932, abs=5e-7)


@pytest.mark.parametrize("seed", range(3))
def test_counts_documents_and_dp_of_phrases(seed, monkeypatch):
    monkeypatch.setattr(trie, "_FEWEST_SORTED", 50)
    monkeypatch.setattr(counting, "IN_MEMORY", 100)
    documents, pattern = corpus(seed), '[] [] | "a" []{0,3} "b" | "f"'
    each = [Counter(own.text for own in wordclass.find(pattern, one)) for one in documents]
    total, words = sum(each, Counter()), len(words_in(documents))
    rows = rows_of(wordclass.frequencies(pattern, documents))
    assert [row["lemma"] for row in rows] == sorted(total, key=lambda own: (-total[own], own))
    for row in rows:
        count, counts = total[row["lemma"]], [own[row["lemma"]] for own in each]
        gaps = (abs(n / count - len(own) / words) for n, own in zip(counts, documents, strict=True))
        expected = [count, round(count * 1e6 / words, 2), sum(map(bool, counts)), sum(gaps) / 2]
        assert [*row.values()][1:] == pytest.approx(expected, abs=1e-9)


def test_keywords_agree_with_scipy():
    study, reference = corpus(1, longest=99), corpus(2, longest=99)
    study.append(
        Document("", [Sentence(["new"] * 5 + ["rare"] * 4, lemmas=["new"] * 5 + ["r"] * 4)])
    )
    ours, theirs = Counter(words_in(study)), Counter(words_in(reference))
    c, d = ours.total(), theirs.total()
    rows = rows_of(wordclass.keywords(study, reference))
    assert {row["lemma"] for row in rows} == {w for w in ours if ours[w] / c > theirs[w] / d} - {
        "rare"
    }
    assert rows == sorted(rows, key=lambda row: -row["log_likelihood"])
    for row in rows:
        a, b = ours[row["lemma"]], theirs[row["lemma"]]
        expected = [a, b, g2([[a, b], [c - a, d - b]]), math.log2(a / c / ((b or 0.5) / d))]
        assert [*row.values()][1:5] == pytest.approx(expected)
    assert rows_of(wordclass.keywords(study, wordclass.frequencies("[]", reference))) == rows
    rarer = wordclass.keywords(study, reference, negative=True)
    assert rarer["lemma"] == wordclass.keywords(reference, study)["lemma"]


@pytest.mark.parametrize("window", [(5, 5), (0, 1), (3, 0)])
def test_collocates_count_each_pair_once_inside_its_sentence(window):
    documents, pairs, nodes = corpus(5, longest=99), Counter(), 0
    for match in wordclass.find('"a" "b"?', documents):
        words, first, last = match.sentence.words, match.places.start, match.places.stop
        pairs.update(words[max(first - window[0], 0) : first] + words[last : last + window[1]])
        nodes += 1
    uses = Counter(words_in(documents))
    rows = rows_of(wordclass.collocates('"a" "b"?', documents, window=window))
    assert {row["lemma"]: row["count"] for row in rows} == {
        word: count for word, count in pairs.items() if count >= 3 and word != "."
    }
    assert rows and rows == sorted(rows, key=lambda row: -row["log_dice"])
    for row in rows:
        counts = row["count"], (nodes * sum(window), uses[row["lemma"]]), uses.total()
        assert row["log_dice"] == pytest.approx(
            14 + math.log2(2 * counts[0] / (nodes + counts[1][1]))
        )
        assert row["mi"] == pytest.approx(BigramAssocMeasures.pmi(*counts))
        assert row["t"] == pytest.approx(BigramAssocMeasures.student_t(*counts))
        if sum(window) == 1:
            assert row["log_likelihood"] == pytest.approx(
                BigramAssocMeasures.likelihood_ratio(*counts)
            )


def test_a_target_is_what_is_counted_and_with_narrows(command):
    Path("r.txt").write_text("We took a big risk. They saw big new risks. A real risk, again. " * 3)
    rows = command("""find '@[upos="ADJ"] [lemma="risk"]' r.txt --count lemma --to jsonl""")
    assert [(row["lemma"], row["count"]) for row in rows] == [("big", 3), ("new", 3), ("real", 3)]
    flags = """r.txt --window 2,0 --with '[upos="ADJ"]' --to jsonl"""
    rows = command(f"""collocates '[] @[lemma="risk"]' {flags}""")
    assert [(row["lemma"], row["count"]) for row in rows] == [("big", 6), ("new", 3), ("real", 3)]


RECORDS = [
    (10, "A risk. A risk."),
    (9, "No risk at all."),
    (10, "None."),
    (11, "No."),
    (None, "risk"),
]


@pytest.mark.parametrize("name", ["r.jsonl", "r.conllu", "r.vert", "r.xml"])
def test_groups_have_their_own_rates(find, command, name):
    Path("r.jsonl").write_text(
        "".join(json.dumps({"Year": y, "text": t}) + "\n" for y, t in RECORDS)
    )
    texts = (f"<text id='t{at}' year='{y or ''}'>{t}</text>" for at, (y, t) in enumerate(RECORDS))
    Path("r.xml").write_text(f"<corpus>{''.join(texts)}</corpus>")
    if name in ("r.conllu", "r.vert"):
        command(f"tag r.jsonl --field text -o {name}")
    name += " --field text" * name.endswith("jsonl")
    rows = find('"risk"', f"{name} --by year --to jsonl")
    assert [[str(row.pop("year")), *row.values()] for row in rows][:3] == [
        ["9", 1, 200_000, 1, 0],
        ["10", 2, 250_000, 1, 0.25],
        ["11", 0, 0, 0, 0],
    ]
    assert rows[3]["count"] == 1
    find('"risk"', f"{name} --by yaer", status=1)
    assert "file, folder, document" in find.said and "year" in find.said.lower()


def test_groups_by_file_folder_and_document(find):
    for name in ("c/x/1.txt", "c/x/2.txt", "c/y/1.txt"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("Old boats and a boat")
    for by, expected in {
        "folder": {"x": 4, "y": 2},
        "FILE": {"x/1.txt": 2, "x/2.txt": 2, "y/1.txt": 2},
    }.items():
        rows = find('[lemma="boat"]', f"c --by {by} --count lemma,upos --to jsonl")
        assert {row[by]: row["count"] for row in rows} == expected
    found = wordclass.frequencies('"boat"', wordclass.read("c"), count=None, by="document")
    assert found["document"] == ["x/1.txt", "x/2.txt", "y/1.txt"]


@pytest.mark.parametrize("name", ["l.csv", "l.tsv", "l.txt", "l.jsonl"])
@pytest.mark.parametrize("flags", ["lemma", "word%c", "word,upos"])
def test_a_saved_list_stands_for_its_corpus(command, name, flags):
    Path("ref.txt").write_text('The boat, "the" boat - and =1 ferries. ' * 7)
    Path("own.txt").write_text('"The", - the "ferry", - ferries - "sank", ' * 5)
    for pattern in ("[]", "[] []"):
        command(f"find '{pattern}' ref.txt --count {flags} -o {name}")
        line = f"keywords own.txt --pattern '{pattern}' --to jsonl --reference"
        assert command(f"{line} {name}") == command(f"{line} ref.txt --count {flags}") != []


def test_a_list_as_a_spreadsheet_saves_it(command):
    Path("own.txt").write_text("boat boat ferry " * 5)
    Path("l.csv").write_bytes(b"My list\r\n\r\nWord;Frequency\r\nferry;1.000\r\n;\r\n boat ;5\r\n")
    (row,) = command("keywords own.txt --reference l.csv --to jsonl")
    assert (row["word"], row["reference_count"]) == ("boat", 5)
    assert row["log_ratio"] == pytest.approx(math.log2(10 / 15 / (5 / 1005)))
    command("keywords own.txt --reference l.csv --count lemma", status=1)
    assert "counts word, and not lemma" in command.said
    command("keywords own.txt --reference l.csv -o l.csv", status=1)
    assert "also an input" in command.said


def test_records_against_plain_text_and_the_reverse(command):
    Path("r.csv").write_text("text\n" + "A new ferry.\n" * 5)
    line = "--field text --min-count 1 --to jsonl"
    assert command(f"keywords r.csv --reference other.txt {line}")[0]["lemma"] == "ferry"
    assert command(f"keywords other.txt --reference r.csv {line}")[0]["lemma"] == "boat"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("format", ["text", "csv", "jsonl", "html"])
def test_nothing_to_count_is_no_error(command, format):
    Path("empty.txt").touch()
    Path("one.txt").write_text("a a a a a a")
    for line in [
        "keywords empty.txt --reference a.txt",
        "keywords one.txt --reference empty.txt",
        "keywords one.txt --reference other.txt",
        "collocates '\"zebra\"' a.txt",
        "collocates [] empty.txt",
        "collocates [] one.txt",
        "find [] empty.txt --count lemma --by year",
        "find '\"zebra\"' a.txt --by file",
        "find [] empty.txt --sort left --sample 2",
    ]:
        out = str(command(f"{line} --to {format}")).lower()
        assert not {"nan", "inf", "infinity"} & set(
            "".join(c if c.isalpha() else " " for c in out).split()
        )
