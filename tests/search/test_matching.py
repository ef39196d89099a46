import pickle
import random
import re

import numpy as np
import pytest

import wordclass
from wordclass import Sentence, native
from wordclass.core.bio import as_bio, ranges_in
from wordclass.search import automaton, matcher, quoted
from wordclass.search.pattern import parse


def found(pattern, text, **columns):
    sentence = Sentence(text.split(), **{name: own.split() for name, own in columns.items()})
    return [match.text for match in wordclass.find(pattern, [sentence])]


@pytest.fixture(params=["as built", "python"])
def either_scan(request, monkeypatch):
    if request.param == "python":
        monkeypatch.setattr(matcher, "scan", native.REFERENCES["scan"])


TOKENS = {
    '"a"': lambda word, tag: word == "a",
    '"b|c"': lambda word, tag: word in "bc",
    '"A"%c': lambda word, tag: word in "aA",
    "[]": lambda word, tag: True,
    '[upos="X"]': lambda word, tag: tag == "X",
    '[word!="a" & upos="Y"]': lambda word, tag: word != "a" and tag == "Y",
    '[word="b" | word="a" & !upos="X"]': lambda word, tag: word == "b" or (word, tag) == ("a", "Y"),
    '[!(word="c" | upos="X")]': lambda word, tag: not (word == "c" or tag == "X"),
}
REPEATS = {"?": (0, 1), "*": (0, 99), "+": (1, 99), "{2}": (2, 2), "{1,3}": (1, 3), "{0}": (0, 0)}
REPEATS |= {"{2,}": (2, 99), "{,2}": (0, 2)}


def random_tags(chance, inner, ends):
    """In these sentences, a word tagged X begins a noun phrase, and other words but "c" go on."""

    def in_phrase(words, at):
        for first, last, _ in ranges_in(chunks_of(words)):
            yield from (ends(words, {first} & at) & {last}) - {first}

    if "<np>" not in inner and not ends([("a", "X")], {0}) & {0} and chance.random() < 0.6:
        return f"(<np> {inner} </np>)", lambda words, at: set(in_phrase(words, at))
    if "<s>" not in inner and chance.random() < 0.5:
        return f"(<s> {inner})", lambda words, at: ends(words, at & {0})
    return f"({inner} </s>)", lambda words, at: ends(words, at) & {len(words)}


def chunks_of(words):
    return as_bio(["B-NP" if tag == "X" else "O" if word == "c" else "I-NP" for word, tag in words])


def random_pattern(chance, depth):
    """Its text, and the places where it can end from a set of starts, by trying everything."""
    kind = chance.choice(["series", "series", "choice", "repeat", "repeat", "token"])
    if depth and chance.random() < 0.15:
        return random_tags(chance, *random_pattern(chance, depth - 1))
    if kind == "token" or not depth:
        text, fits = chance.choice(list(TOKENS.items()))
        return text, lambda words, at: {i + 1 for i in at if i < len(words) and fits(*words[i])}
    (one, first), (other, second) = (random_pattern(chance, depth - 1) for _ in range(2))
    if kind == "series":
        return f"{one} {other}", lambda words, at: second(words, first(words, at))
    if kind == "choice":
        return f"({one} | {other})", lambda words, at: first(words, at) | second(words, at)
    sign, (least, most) = chance.choice(list(REPEATS.items()))

    def repeated(words, at):
        ends = set()
        for count in range(most + 1):
            if count >= least:
                if at <= ends:
                    break
                ends |= at
            at = first(words, at)
        return ends

    return f"({one}){sign}", repeated


def brute_force(ends, words):
    reached = 0
    for start in range(len(words)):
        end = max(ends(words, {start}), default=start)
        if end > max(start, reached):
            yield range(start, reached := end)


def test_matches_are_those_of_trying_everything(either_scan):
    chance, total = random.Random(0), 0
    for _ in range(300):
        pattern, ends = random_pattern(chance, chance.randrange(1, 5))
        corpus = [
            [(chance.choice("aaAbc"), chance.choice("XY")) for _ in range(chance.randrange(12))]
            for _ in range(6)
        ]
        sentences = [
            Sentence([w for w, _ in own], [tag for _, tag in own], chunk_labels=chunks_of(own))
            for own in corpus
        ]
        expected = [
            (id(sentence), places)
            for sentence, words in zip(sentences, corpus, strict=True)
            for places in brute_force(ends, words)
        ]
        matches = wordclass.find(pattern, sentences)
        assert [(id(match.sentence), match.places) for match in matches] == expected, pattern
        total += len(expected)
    assert total > 2000


@pytest.mark.parametrize(
    ("pattern", "count"),
    [('[]* "x"', 0), ('"x" []*', 0), ('"a" | "a"* "b"', 10_000), ('(("a"*)*)+ "b"? ', 1)],
)
def test_a_long_sentence_is_read_once(either_scan, pattern, count):
    """Starting again at each word would take 50 million steps."""
    assert sum(1 for _ in wordclass.find(pattern, Sentence(["a"] * 10_000))) == count


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        ('"risk"', "risky risk Risk asterisk", ["risk"]),
        ('"a|ab"', "ab abc a", ["ab", "a"]),
        ('"risk" %c', "RISK risk", ["RISK", "risk"]),
        ('"straße"%c', "STRASSE Straße", ["STRASSE", "Straße"]),
        ('"cafe"%d', "café cafe\u0301 Café", ["café", "cafe\u0301"]),
        ('"CAFÉ"%cd', "cafe", ["cafe"]),
        ('"café"', "cafe\u0301 cafe", ["cafe\u0301"]),
        ('"."', ". a ..", [".", "a"]),
        (r'"\."', ". a", ["."]),
        ('"a.("%l', "a.( ab(", ["a.("]),
        ('"A?"%lc', "a? A", ["a?"]),
        ('""""', '" a', ['"']),
        (r'"\""%l', '" a', ['"']),
        ("'n''t' '\"'", "do n't \"", ["n't \""]),
        (r'"\p{Lu}[[:lower:]]+"', "Élan élan", ["Élan"]),
        (r'"\d{4}(-\d{2}){2}"', "2020-01-02 2020", ["2020-01-02"]),
        ('"a" "b" | "c"', "a c a b", ["c", "a b"]),
        ('"a" | "a" "b"', "a b", ["a b"]),
        ('"a" "a"', "a a a", ["a a", "a a"]),
        ('"a"+ "b"?', "a a b", ["a a b"]),
        ('"do" "n\'t"', "do n’t", ["do n’t"]),
        ('"n’t"', "n't", ["n't"]),
        ('"\'"', "’ '", ["'"]),
        ('"coop"', "co\xadop", ["co\xadop"]),
        ('[lc="the"] within <s/>', "The THE", ["The", "THE"]),
        ('"x"*', "a x x", ["x x"]),
        ('[ WORD = "a" ]\n[ ] within s;', "a b", ["a b"]),
    ],
)
def test_values_and_flags(pattern, text, expected):
    assert found(pattern, text) == expected


def test_each_attribute():
    columns = {
        "upos": "NOUN VERB ADV",
        "xpos": "NNS VBD RB",
        "lemmas": "goose fly off",
        "feats": "Number=Plur Mood=Ind|Tense=Past _",
    }
    expected = {
        '[lemma="goose"] [upos="VERB"]': ["Geese flew"],
        '[pos="VB.*"] [xpos="RB"]': ["flew off"],
        '[feats=".*Past"]': ["flew"],
        '[feats="Number=Plur"]': ["Geese"],
        '[feats="Case=Dat"]': [],
        '[pos="NOUN|ADV"]': ["Geese", "off"],
        '[feats contains "Tense=Past"]': ["flew"],
        '[feats not contains "Tense=.*"]': ["Geese", "off"],
        '[feats matches "(Number|Mood)=.*"]': ["Geese"],
    }
    assert {own: found(own, "Geese flew off", **columns) for own in expected} == expected


@pytest.mark.parametrize("test", ['="Voice=Pass"', '="Tense=Past|Voice=Pass"', ' contains "Pass"'])
def test_a_feature_that_can_never_match_as_written_is_refused(test):
    own = Sentence(["seen"], feats=["Tense=Past|Voice=Pass"])
    for sentences in (own, wordclass.tag("No passive here.")):
        with pytest.raises(wordclass.Error, match=r"never match.*feats contains"):
            list(wordclass.find(f"[feats{test}]", sentences))


def test_a_feature_that_the_model_can_give_is_not_refused():
    assert not list(wordclass.find('[feats="Number=Sing"]', wordclass.tag("I am.")))


def test_russian_lemmas_match_with_or_without_yo():
    for pattern in ('[lemma="ребёнок"]', '[lemma="ребенок"]'):
        assert found(pattern, "дети детей", lemmas="ребенок ребёнок") == ["дети", "детей"]


def test_spans_and_their_labels(either_scan):
    columns = {
        "entity_labels": "B-PER I-PER B-PER O B-LOC",
        "chunk_labels": "B-NP I-NP I-NP O B-NP",
    }
    expected = {
        '<entity label="PER"> []+ </entity>': ["Ann Lee", "Bo"],
        "<entity/>": ["Ann Lee", "Bo", "Oslo"],
        "<np> []+": ["Ann Lee Bo", "Oslo"],
        "<np> <entity> [] </entity> </np>": ["Oslo"],
        "[] </np> []": ["Bo in"],
        '[entity="PER"]+': ["Ann Lee Bo"],
        '[entity="B-.*" & chunk!="B-NP"]': ["Bo"],
    }
    assert {own: found(own, "Ann Lee Bo in Oslo", **columns) for own in expected} == expected


def test_a_target_and_the_number_of_the_text(either_scan):
    docs = wordclass.load().tag_texts(["No.", "", "Risks.\nA big new risk."])
    matches = list(wordclass.find('@[upos="ADJ"]* [lemma="risk"]', docs))
    assert [(own.document, own.line) for own in matches] == [(2, 1), (2, 2)]
    assert (matches[0].target, matches[1].target.text) == (None, "new")
    assert pickle.loads(pickle.dumps(matches[1])).line == 2


def test_an_unlabelled_word_has_an_underscore():
    sentences = [Sentence(["a"]), Sentence([]), Sentence(["b", "c"], [None, "X"])]
    for pattern in ('[upos="_"]', '[upos!="X"]'):
        assert [match.text for match in wordclass.find(pattern, sentences)] == ["a", "b"]


@pytest.mark.parametrize(
    ("marked", "says"),
    [
        ("→", "expected a token"),
        ("→risk", "single quotation marks"),
        ("[upos=→ADJ]", "a value in quotation marks"),
        ('"a" →[upos="ADJ"', "never closed"),
        ('→("a" "b"', "never closed"),
        ('"a"→)', "closes nothing"),
        ('[upos=→"ADJ]', "never closed"),
        ("[upos=→“ADJ”]", "straight"),
        ('[→colour="NN"]', "word, upos, xpos, feats, lemma, chunk"),
        ('[upos="A" →lemma="b"]', r"expected &, \| or \]"),
        ('[upos→~"A"]', "expected =, !="),
        ('[upos="A" & →]', "an attribute"),
        ('"a" →& "b"', r"inside \[ \]"),
        ('"a" |→', "expected a token"),
        ('"a" (→)', "expected a token"),
        ('"日本" "→?"', "regular expression.*%l"),
        ('"ab(→"', "regular expression"),
        ('"a"→%i', "%c"),
        ('[word="a"]→%c', "right after a value"),
        ('"a"+→?', "longest"),
        ('"a"→{3,2}', "smaller"),
        ('"a"{→x}', "a count"),
        ('<→text> "a"', "s, np, chunk, entity"),
        ("→<np> </np>", "takes no word"),
        ("<np> [] <→np> []", "inside another"),
        ("<entity label=→PER> []", "a label"),
        ('→a:[] "b"', "labels"),
        ('"a" @→([])', "marks one token"),
        ('"a" →:: match.word="a"', "global"),
        ('"a" →within text', "inside a sentence"),
        ('→[:word="a":]', "lookahead"),
        ("[]→{1001}", "limit of 1,000 tokens"),
        ("([]{40})→{40}", "limit of 1,000 tokens"),
        ("[]→{" + "9" * 5000 + "}", "limit of 1,000 tokens"),
        ('"→((a{999}){999}){999}"', "limit of 100,000"),
        ('"→' + "(" * 5000 + ")" * 5000 + '"', "nested too deeply"),
        ("(" * 50 + "→" + "(" * 5000, "limit of 50"),
        ("[" + "!" * 50 + "→" + "!" * 5000, "limit of 50"),
        ("[" + 'word="a"|' * 1000 + 'word=→"a"]', "limit of 1,000 values"),
    ],
    ids=lambda own: own[:30],
)
def test_a_bad_pattern_is_pointed_at(marked, says):
    before, _, after = marked.partition("→")
    with pytest.raises(wordclass.Error, match=says) as raised:
        wordclass.find(before + after, [])
    first, line, caret = str(raised.value).split("\n")
    assert f"character {len(before) + 1}:" in first
    wide = len(re.findall("[日本]", before))
    assert line[len(caret) - 1 - wide :].startswith(after[:20])
    assert len(line) < 100


def test_the_largest_patterns_run():
    assert found("(" * 50 + '"a"' + ")+" * 50, "b a a") == ["a a"]
    assert found("[" + "(" * 50 + 'word="a"' + ")" * 50 + "]{0,1000}", "b a a") == ["a a"]
    assert found('"' + "|".join(f"w{number}" for number in range(2000)) + '"', "w w77") == ["w77"]
    with pytest.raises(wordclass.Error, match="limit of 100,000 characters"):
        wordclass.find(" " * 100_001, [])


def test_an_expression_that_backtracks_for_ever_is_stopped(monkeypatch):
    monkeypatch.setattr(quoted, "PATIENCE", 0.05)
    with pytest.raises(wordclass.Error, match="takes too long"):
        found('"(a|aa)+(?<!a)"', "a" * 80)


def test_a_match_is_a_slice_of_its_text():
    doc = wordclass.tag("Well.  They can't\nleave the old,  grey harbour. Old men stay.")
    first, second = wordclass.find('[upos="ADJ"] ","? [upos="ADJ"]* [upos="NOUN"]', doc)
    assert (first.text, second.text) == ("old,  grey harbour", "Old men")
    assert first.sentence is doc.sentences[1] and first.tokens == doc.tokens[7:11]
    assert doc.text[first.tokens[0].start : first.tokens[-1].end] == first.text
    assert pickle.loads(pickle.dumps(first)) == first
    assert [match.text for match in wordclass.find('"n\'t" []', [doc, doc])] == ["n't\nleave"] * 2
    assert not list(wordclass.find(r'"\." []', doc))


def test_edits_are_searched():
    (sentence,) = wordclass.tag("Old men stay.").sentences
    sentence.words[1], sentence.upos[0] = "ships", "X"
    assert [match.text for match in wordclass.find('[upos="X"] []', sentence)] == ["Old ships"]


def test_a_corpus_is_shown_as_it_was_written(tmp_path):
    rows = ["1 Fin _", "2-3 du _", "2 de _", "3 le _", "4 jeu SpaceAfter=No", "5 ! _"]
    lines = ("\t".join([*row.split()[:2], *"_" * 7, row.split()[2]]) + "\n" for row in rows)
    (tmp_path / "a.conllu").write_text("".join(lines))
    (match,) = wordclass.find('"le" []+', wordclass.read(tmp_path / "a.conllu"))
    assert (match.text, [token.text for token in match.tokens]) == ("du jeu!", ["le", "jeu", "!"])


def test_finding_is_lazy():
    def endless():
        yield Sentence(["a"], ["X"])
        raise AssertionError("read too far")

    assert next(wordclass.find('[upos="X"]', endless())).text == "a"


@pytest.mark.parametrize(
    ("pattern", "sentences", "says"),
    [
        ("[]", "Some text", r"wordclass\.tag"),
        ("[]", ["Some text"], "tag_texts"),
        ("[]", None, "not NoneType"),
        (["[]"], [], "a pattern as a str"),
        ('[lemma="a"]', [Sentence(["a"], ["X"])], "asks for lemma.*only: word, upos"),
    ],
)
def test_wrong_arguments(pattern, sentences, says):
    with pytest.raises(wordclass.Error, match=says):
        list(wordclass.find(pattern, sentences))


@pytest.mark.skipif(not native.core, reason="no C was built")
def test_the_binding_checks_every_index():
    own = automaton.Automaton(parse('"a" "b"')[0])
    good = {"steps": own.steps, "entry": own.entry, "holds": np.ones((2, 3), bool)}
    good["bounds"] = np.array([0, 3])
    assert np.frombuffer(automaton.scan(*good.values()), np.int64).tolist() == [0, 2, -1, 1, 3, -1]
    faults = [("entry", 3), ("entry", -1), ("holds", np.ones(5, bool))]
    faults += [("bounds", np.array(own, np.int64)) for own in ([], [1, 3], [0, 3, 2], [0, 4])]
    faults += [("steps", own.steps + np.int32(by)) for by in np.diag([3, 1, 2, -1])]
    for name, value in faults:
        with pytest.raises(ValueError):
            automaton.scan(*(good | {name: value}).values())
