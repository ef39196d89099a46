"""Files that spell their spans in other ways, or that only look as if they had any."""

import json

import pytest
from spans.named import found

import wordclass

WORDS = ["Ada", "Byron", "met", "a", "man", "in", "Rome", "."]
BIO = ["B-PER", "I-PER", "O", "O", "O", "O", "B-LOC", "O"]


def columns(labels, line="{word}\t{label}\n"):
    pairs = enumerate(zip(WORDS, labels, strict=True), 1)
    return "".join(line.format(at=at, word=word, label=label) for at, (word, label) in pairs)


def lines(*records):
    return "".join(json.dumps(own) + "\n" for own in records)


@pytest.mark.parametrize(
    ("labels", "kinds"),
    [
        ("PER PER O O O O LOC O", ("PER", "LOC")),
        ("PER-B PER-I O O O O LOC-B O", ("PER", "LOC")),
        ("B I O O O O B O", ("ENTITY", "ENTITY")),
    ],
)
@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("a.tsv", "{word}\t{label}\n"),
        ("a.bio", "{label}\t{word}\n"),
        ("a.conllu", "{at}\t{word}\t_\t_\t_\t_\t_\t_\t_\tNER={label}\n"),
    ],
)
def test_other_spellings(read, cli, labels, kinds, name, line):
    text = columns(labels.split(), line)
    (own,) = read(text, name)
    assert found(own.entities) == list(zip(["Ada Byron", "Rome"], kinds, strict=True))
    assert own.xpos is None
    to = "conllu" if name == "a.conllu" else "vertical"
    assert cli(f"convert {name} --to {to}", {name: text}).out.strip() == text.strip()


@pytest.mark.parametrize("head", ["", "word\tgold\n"])
def test_a_chosen_column_of_spans_is_tags_only_if_its_tag_set_is_named(read, head):
    column = "gold" if head else 2
    (own,) = read(head + columns(BIO), "a.tsv", tag_column=column)
    assert (own.entity_labels, own.xpos) == (BIO, None)
    (own,) = read(head + columns(BIO), "a.tsv", tag_column=column, input_tags="xpos")
    assert (own.entity_labels, own.xpos) == (None, BIO)


def test_a_column_called_label_may_hold_tags(read):
    tags = ["NNP", "NNP", "VBD", "DT", "NN", "IN", "NNP", "."]
    assert read("word\tlabel\n" + columns(tags), "a.tsv")[0].xpos == tags


def test_one_sentence_does_not_make_a_tag_set_spans(read):
    pairs = [(["you"], ["O"]), (["I", "like", "cats", "!"], ["O", "V", "N", ","])]
    corpus = read(lines(*({"words": words, "tags": tags} for words, tags in pairs)), "a.jsonl")
    assert [(own.words, own.xpos) for own in corpus] == pairs


def test_a_comment_does_not_make_a_treebank_columns(read):
    with pytest.raises(wordclass.Error, match="--from"):
        read("# text = Hello O\n1\tHello\t_\tINTJ\t_\t_\t0\troot\t_\t_\n", "a.conll")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "text,entity\nNice phone,Acme\nToo dear,Bolt\n"),
        ("a.jsonl", lines({"text": "Is it?", "answer": "Yes."})),
        ("a.jsonl", lines({"text": "Is it?", "labels": [{"name": "question"}]})),
    ],
)
def test_records_are_not_taken_for_a_corpus(cli, name, text):
    result = cli(f"tag {name}", {name: text})
    assert result.status and "--field" in result.err


def test_what_nobody_vouched_for_teaches_nothing(read):
    text = lines(
        {"data": "Ada left.", "label": [[0, 3, "PER"]]},
        {"data": "Kim left."},
        {"data": "Jo left.", "label": [], "answer": "reject"},
    )
    with pytest.warns(UserWarning, match="passed over.*: 1"):
        first, second = read(text, "a.jsonl")
    assert (found(first.entities), second.entities) == ([("Ada", "PER")], None)


def test_an_edited_sentence_is_tagged_again_without_its_stale_spans(read):
    (own,) = read(columns(BIO), "a.tsv")
    own.words.insert(0, "Then")
    (again,) = wordclass.load().tag_sentences([own])
    assert (again.upos[0], again.entity_labels[:3]) == ("ADV", ["O", "B-PER", "I-PER"])


def test_a_listed_name_matches_either_apostrophe():
    tagger = wordclass.load(lexicon={"entities": {"O'Hare": "LOC"}})
    assert found(tagger.tag("We left O\u2019Hare.").entities) == [("O\u2019Hare", "LOC")]


def test_a_users_own_column_keeps_its_name(cli, model):
    files = {"a.csv": "word,entity\nAda,Q7259\nleft,Q13\n"}
    header, first, _ = cli(f"tag a.csv -m {model} --columns entity --to csv", files).out.split()
    assert "word,entity,sentence,wordclass_entity" in header and first.startswith("Ada,Q7259,")


def test_offsets_come_with_the_text_that_they_count_in(cli):
    own = json.loads(cli("convert a.tsv --to jsonl", {"a.tsv": columns(BIO)}).out)
    assert [own["text"][s["start"] : s["end"]] for s in own["entities"]] == ["Ada Byron", "Rome"]


def test_offsets_count_in_a_treebanks_own_text(cli):
    line = "{at}\t{word}\t_\t_\t_\t_\t_\t_\t_\tNER={label}\n"
    text = columns(BIO, line).replace("I-PER", "I-PER|SpaceAfter=No")
    own = json.loads(cli("convert a.conllu --to jsonl", {"a.conllu": text}).out)
    assert [own["text"][s["start"] : s["end"]] for s in own["entities"]] == ["Ada Byron", "Rome"]
