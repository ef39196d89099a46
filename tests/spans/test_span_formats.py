"""Spans in the files that users have, and in every output."""

import json
from xml.etree import ElementTree

import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics.sequence_labeling import get_entities
from spans.named import TEXT, conllu, found, iob2, sentences

import wordclass
from wordclass import Sentence
from wordclass.core.bio import ranges_in
from wordclass.display.terminal import aligned

WORDS = ["Ada", "Byron", "Kim", "met", "Jo"]
BIO = ["B-PER", "I-PER", "B-PER", "O", "B-PER"]
SCHEMES = {
    "bio": BIO,
    "iob1": ["I-PER", "I-PER", "B-PER", "O", "I-PER"],
    "bioes": ["B-PER", "E-PER", "S-PER", "O", "S-PER"],
    "bilou": ["B-PER", "L-PER", "U-PER", "O", "U-PER"],
    "lower case": [own.lower() for own in BIO],
}
LAYOUTS = {
    "two.conll": ("", "{word} {label}\n"),
    "tabs.tsv": ("", "{word}\t{label}\r\n"),
    "2003.conll": ("-DOCSTART- -X- -X- O\n\n", "{word} NNP B-NP {label}\n"),
    "uner.iob2": ("# sent_id = a\n# text = Ada\n", "{at}\t{word}\t{label}\t-\t-\n"),
    "named.tsv": ("Token\tNER\n", "{word}\t{label}\n"),
    "label.tsv": ("word\tlabel\n", "{word}\t{label}\n"),
    "kaggle.csv": ("Word;POS;Tag\n", "{word};NNP;{label}\n"),
    "tag.csv": ("word,tag\n", "{word},{label}\n"),
    "misc.conllu": ("", "{at}\t{word}\t_\t_\t_\t_\t_\t_\t_\tA=b|NER={label}\n"),
}


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("name", LAYOUTS)
def test_every_scheme_in_every_layout(read, name, scheme, tmp_path):
    head, line = LAYOUTS[name]
    pairs = enumerate(zip(WORDS, SCHEMES[scheme], strict=True), 1)
    block = "".join(line.format(at=at, word=word, label=label) for at, (word, label) in pairs)
    first, second = corpus = read(head + block + "\n" + block, name)
    assert first == second and (first.words, first.entity_labels) == (WORDS, BIO)
    assert first.xpos == (["NNP"] * 5 if "NNP" in line else None)
    assert first.chunk_labels == (["B-NP"] * 5 if "B-NP" in line else None)
    format = {"csv": "csv", "conllu": "conllu"}.get(name.split(".")[1], "vertical")
    wordclass.write(wordclass.load().tag_sentences(corpus), tmp_path / "out", format)
    assert SCHEMES[scheme][1] in (tmp_path / "out").read_text()
    assert next(wordclass.read(tmp_path / "out", format)).entity_labels == BIO


@given(st.lists(st.sampled_from(["O", *(f"{a}-{b}" for a in "BIES" for b in "XY")])))
def test_labels_mean_what_they_do_to_seqeval(labels):
    assert ranges_in(labels) == [(a, b + 1, kind) for kind, a, b in get_entities(labels)]


def test_chunks_are_told_from_names(read):
    (own,) = read("He PRP B-NP\nran VBD B-VP\n# # B-NP\n4 CD I-NP\n", "a.txt", format="vertical")
    assert (own.xpos[0], own.entities) == ("PRP", None)
    assert found(own.noun_phrases) == [("He", "NP"), ("# 4", "NP")]


def test_a_tree_defines_noun_phrases(read):
    words = """Kim PROPN 7 nmod:poss | 's PART 1 case | very ADV 4 advmod | old ADJ 7 amod
        | , PUNCT 6 punct | grey ADJ 7 amod | cat NOUN 0 root | in ADP 10 case | a DET 10 det
        | hat NOUN 7 nmod | and CCONJ 12 cc | I PRON 7 conj"""
    rows = enumerate((own.split() for own in words.split("|")), 1)
    tree = "".join("{}\t{}\t_\t{}\t_\t_\t{}\t{}\t_\t_\n".format(at, *row) for at, row in rows)
    (own,) = read(tree, "a.conllu")
    assert [span.text for span in own.noun_phrases] == ["Kim 's very old , grey cat", "a hat", "I"]
    assert read(tree.replace("\t0\t", "\t_\t"), "a.conllu")[0].noun_phrases is None
    assert read(tree.replace("\t0\troot", "\t1\tflat"), "a.conllu")[0].noun_phrases is not None


@pytest.mark.parametrize(
    "fields",
    [
        {"label": [[0, 9, "PER"], [18, 26, "LOC"]]},
        {"entities": [{"start_offset": 0, "end_offset": 10, "label": "PER"}, [18, 26, "LOC"]]},
        {
            "spans": [
                {"start": 0, "end": 9, "label": "PER"},
                {"start": 18, "end": 26, "label": "LOC"},
            ],
            "tokens": [{"text": "Ada", "start": 0, "end": 3, "id": 0}],
            "answer": "accept",
        },
    ],
)
@pytest.mark.filterwarnings("error")
def test_offsets_as_annotation_tools_export_them(read, fields):
    first, second = read(json.dumps({"text": TEXT} | fields), "a.jsonl")
    assert found(first.entities) == [("Ada Byron", "PER"), ("New York", "LOC")]
    assert second.entities == []


def test_spans_that_overlap_or_cut_get_one_notice(read):
    lists = [[[0, 30, "A"]], [[0, 9, "A"], [4, 9, "B"]], [[1, 9, "A"], [18, 20, "B"]]]
    text = "".join(json.dumps({"text": TEXT, "label": own}) + "\n" for own in lists)
    with pytest.warns(UserWarning, match="1 overlap.*3 cut.*line 1") as notices:
        corpus = read(text, "a.jsonl")
    assert len(notices) == 1 and len(corpus) == 5  # no sentence ends inside a span
    with pytest.raises(wordclass.Error, match=r"line 1.*does not lie"):
        read('{"text": "a", "label": [[0, 2, "A"]]}', "a.jsonl")


def test_records_with_offsets_are_not_rewritten_as_sentences(cli):
    files = {"a.jsonl": json.dumps({"text": TEXT, "label": [[0, 9, "PER"]], "own": 1})}
    assert cli("tag a.jsonl -o a.jsonl", files).status


@pytest.mark.parametrize("name", ["a.conllu", "a.tsv", "a.csv", "a.jsonl", "a.parquet", "a.vert"])
def test_round_trips(tagger, name, tmp_path):
    doc, path, again = tagger.tag(TEXT * 3), tmp_path / name, tmp_path / f"b{name}"
    wordclass.write(doc, path, columns="xpos,chunk,entity")
    wordclass.write(wordclass.read(path), again, **{"columns": "xpos"} if name == "a.vert" else {})
    for ours, theirs in zip(doc.sentences, wordclass.read(again), strict=True):
        assert (ours.entity_labels, ours.chunk_labels) == (
            theirs.entity_labels,
            theirs.chunk_labels,
        )
    edited = list(wordclass.read(path))
    edited[0].entity_labels[:2] = "O", "B-LOC"
    wordclass.write(edited, again, columns="xpos,entity")
    assert found(next(wordclass.read(again)).entities) == [("Byron", "LOC"), ("New York", "LOC")]


@pytest.mark.parametrize(
    "to", ["conllu", "vertical", "csv", "jsonl", "cwb", "xml", "html", "slash"]
)
def test_default_outputs_have_no_predicted_spans(cli, model, to):
    assert cli(f"tag a.txt -m {model} --to {to}", {"a.txt": TEXT}) == cli(f"tag a.txt --to {to}")


@pytest.mark.parametrize("to", ["conllu", "vertical", "csv", "jsonl", "parquet"])
def test_a_corpus_keeps_its_own_in_another_format(tmp_path, to):
    wordclass.write(sentences(30), tmp_path / "a", to)
    assert [own.entity_labels for own in wordclass.read(tmp_path / "a", to)] == [
        own.entity_labels for own in sentences(30)
    ]


def test_misc_changes_only_where_it_is_asked_to(cli, model):
    files = {"a.conllu": conllu(3, misc=lambda label: "Gloss=x|NER=S-ODD|SpaceAfter=No")}
    assert cli(f"tag a.conllu -m {model}", files).out.count("x|NER=S-ODD|S") == files[
        "a.conllu"
    ].count("ODD")
    line = cli(f"tag a.conllu -m {model} --columns entity,chunk").out.splitlines()[0]
    assert line.endswith("\tChunk=B-NP|Gloss=x|NER=B-PER|SpaceAfter=No")
    assert "Chunk=I-NP" in cli("convert a.conllu --columns chunk").out
    assert "Chunk" not in cli("convert a.conllu").out


@pytest.mark.parametrize("output", ["out.jsonl", "out.parquet"])
def test_records_get_lists_with_offsets(cli, model, output, tmp_path):
    files = {"a.jsonl": json.dumps({"body": TEXT})}
    assert not cli(
        f"tag a.jsonl --field body -m {model} --columns entity -o {output}", files
    ).status
    path = tmp_path / output
    record = (
        pq.read_table(path).to_pylist()[0] if "parq" in output else json.loads(path.read_text())
    )
    assert record["body_tagged"][1]["entities"] == [
        {"text": "Kim", "label": "PER", "start": 48, "end": 51, "places": [4, 5]}
    ]


def test_a_sentences_offsets_count_in_its_own_text(cli, model):
    files = {"a.txt": TEXT.replace("New York", "New \n York")}
    lines = cli(f"tag a.txt -m {model} --columns entity,chunk --to jsonl", files).out.splitlines()
    for own in map(json.loads, lines):
        spans = own["entities"] + own["chunks"]
        assert spans and all(own["text"][s["start"] : s["end"]] == s["text"] for s in spans)


def test_structures_and_tei(cli, model):
    command = f"tag a.txt -m {model} --columns xpos,chunk,entity --to"
    out = cli(f"{command} cwb", {"a.txt": TEXT}).out
    assert '<np>\n<entity label="PER">\nKim\tNNP\n</entity>\n</np>\n<g/>\n.\t.\n' in out
    root = ElementTree.fromstring(cli(f"{command} xml").out)
    assert ["".join(own.itertext()) for own in root.findall(".//{*}phr/{*}persName")] == [
        "Ada Byron",
        "Kim",
    ]


@pytest.mark.parametrize(
    ("markup", "names"),
    [
        ("Ada Byron visited New York.", ["Ada Byron", "New York"]),
        ("<hi>Ada</hi> Byron visited New <hi>York</hi>.", ["Ada Byron", "New York"]),
        ("<hi>Ada Byron</hi> visited New<lb/> York.", ["Ada Byron", "New York"]),
        ("Ada <hi>Byron visited New</hi> York.", []),
        ("<persName>Ada Byron</persName> visited New York.", ["Ada Byron", "New York"]),
        (
            '<s><w pos="X">Ada</w> <w>Byron</w> <w>visited</w> <w>Paris</w></s>',
            ["Ada Byron", "Paris"],
        ),
    ],
)
def test_names_go_into_a_files_own_markup_where_they_nest(cli, model, markup, names):
    page = f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><p>{markup}</p></text></TEI>'
    out = cli(f"tag a.xml -m {model} --columns entity,chunk", {"a.xml": page}).out
    root = ElementTree.fromstring(out)
    assert ["".join(own.itertext()) for own in root.iter() if own.tag.endswith("Name")] == names
    assert "".join(root.itertext()) == "".join(ElementTree.fromstring(page).itertext())
    assert ('pos="X"' in out) == ('pos="X"' in page)


def test_views_highlight_them_and_a_label_stays_text(tagger):
    doc = tagger.tag(TEXT)
    lines = "".join(aligned(doc.sentences[:1], columns=["entity"])).splitlines()
    assert lines[:2] == ["Ada  Byron visited New  York .", "[PER -]            [LOC -]"]
    assert doc._repr_html_().count('<mark class="span entity">') == 3
    assert "<b>" not in Sentence(["a"], entity_labels=["B-<b>"])._repr_html_()


def test_a_command_says_how_to_get_a_column(cli, spanless):
    files = {"a.txt": TEXT, "a.pos": "a/DT", "a.iob2": iob2(3)}
    for command in (f"tag a.txt -m {spanless} --columns", "convert a.pos --columns"):
        status, _, error = cli(f"{command} entity -o out.conllu", files)
        assert status and "wordclass train names.iob2 --init en" in error
    assert "wordclass train names.iob2" in cli(f"evaluate a.iob2 -m {spanless}").err
