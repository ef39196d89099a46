import inspect
import pickle
import subprocess
import sys

import nltk
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wordclass

# The classes of NLTK's averaged perceptron.
NLTK_TAGS = set(
    """CC CD DT EX FW IN JJ JJR JJS LS MD NN NNP NNPS NNS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH
    VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB # $ '' `` ( ) , . :""".split()  # noqa: SIM905
)


def tokenize(text):
    return nltk.word_tokenize(text, preserve_line=True)


@pytest.mark.parametrize("name", ["pos_tag", "pos_tag_sents"])
def test_the_arguments_are_nltks(name):
    ours, theirs = (inspect.signature(getattr(m, name)).parameters for m in (wordclass, nltk))
    assert [(p.name, p.default, p.kind) for p in ours.values()] == [
        (p.name, p.default, p.kind) for p in theirs.values()
    ]


def test_results_are_lists_of_tuples():
    tagged = [("The", "DT"), ("dog", "NN"), ("fell", "VBD"), (".", ".")]
    assert wordclass.pos_tag(word for word, _ in tagged) == tagged
    assert wordclass.pos_tag_sents(iter([nltk.untag(tagged), [], ("!",)])) == [
        tagged,
        [],
        [("!", ".")],
    ]
    assert wordclass.pos_tag([]) == wordclass.pos_tag_sents([]) == []


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ('He said "stop" (twice) [sic].', "``/`` ''/'' (/( )/) [/( ]/)"),
        ("He said “stop” to me.", "“/`` ”/'' to/TO"),
        ("Wait; it is late - very late... Go: now -- please", ";/: -/: .../: :/: --/:"),
        ("It cost $5, or 10% of item #3.", "$/$ ,/, #/#"),
        ("They won the last regular-season game.", "regular-season/JJ game/NN"),
        ("She has a 12-year-old son.", "12-year-old/JJ"),
        ("My mother-in-law is well-known.", "mother-in-law/NN well-known/JJ"),
        ("He works for Coca-Cola in Atlanta.", "Coca-Cola/NNP"),
        ("She counted twenty-one boats.", "twenty-one/CD"),
        ("You should double-check the figures.", "double-check/VB"),
        ("We need a follow-up.", "follow-up/NN"),
        ("Bring cats and/or dogs.", "and/or/CC"),
        ("I don’t like John’s hat.", "don/VBP ’/RB t/RB like/VB John/NNP s/POS"),
        ("We can’t go, and they’re late.", "can/MD t/RB they/PRP re/VBP"),
        ("We met O’Brien at AT&T in May.", "O/NNP Brien/NNP AT/NNP &/CC T/NNP"),
        ("Write to a@example.org or see https://example.org/a.", "a/NN :/: //example.org/a/NN"),
        ("We left York. Then it rained.", "York./NNP"),
        ("See www.example.org for more :-)", "www.example.org/NN"),
    ],
)
def test_nltks_tokens_get_nltks_conventions(text, wanted):
    tagged = map(nltk.tuple2str, wordclass.pos_tag(tokenize(text)))
    assert set(wanted.split()) - set(tagged) == set()


def test_a_right_apostrophe_opens_no_quotation():
    tagged = wordclass.pos_tag(tokenize("He said: the boys’ hats, and ’ so"))
    assert {tag for token, tag in tagged if token == "’"} <= {"POS", "''"}


def test_a_whole_text_is_tagged_like_its_sentences():
    texts = ['She said, "Close the door."', "Book a table!", "Does it work?", "Water the plants."]
    sentences = list(map(tokenize, texts * 3))
    apart = [pair for tagged in wordclass.pos_tag_sents(sentences) for pair in tagged]
    assert wordclass.pos_tag(nltk.untag(apart)) == apart


pieces = st.sampled_from(
    [*"’-./ ts&@:oA", "", "don", "n", "well-", "to", ":)", "a@b.org", "-LRB-", "😀"]
)
tokens = st.one_of(pieces, st.lists(pieces, max_size=4).map("".join), st.text(max_size=70))


@given(st.lists(st.lists(tokens, max_size=12), max_size=3))
def test_any_tokens_come_back_with_one_of_the_45_tags(sentences):
    tagged = wordclass.pos_tag_sents(sentences)
    assert list(map(nltk.untag, tagged)) == sentences
    assert {tag for pairs in tagged for _, tag in pairs} <= NLTK_TAGS
    assert tagged == list(map(wordclass.pos_tag, sentences))


def test_the_universal_tags_follow_nltks_conventions_too():
    tagged = wordclass.pos_tag(tokenize("She went to the well-known school (twice)."), "universal")
    assert " ".join(tag for _, tag in tagged) == "PRON VERB PRT DET ADJ NOUN . ADV . ."


def test_a_chunk_grammar_for_nltk_works():
    tagged = wordclass.pos_tag(tokenize("The well-known author walked to the old station."))
    tree = nltk.RegexpParser("NP: {<DT>?<JJ>*<NN>}\nPP: {<TO><NP>}").parse(tagged)
    chunks = [" ".join(nltk.untag(chunk.leaves())) for chunk in tree if type(chunk) is nltk.Tree]
    assert chunks == ["The well-known author", "to the old station"]


@pytest.mark.parametrize(
    ("call", "kind"),
    [
        (lambda: wordclass.pos_tag("a text"), TypeError),
        (lambda: wordclass.pos_tag(["a", 1]), TypeError),
        (lambda: wordclass.pos_tag(None), TypeError),
        (lambda: wordclass.pos_tag_sents(["a", "sentence"]), TypeError),
        (lambda: wordclass.pos_tag_sents(""), TypeError),
        (lambda: wordclass.pos_tag(["a"], lang="rus"), NotImplementedError),
        (lambda: wordclass.pos_tag(["a"], tagset="brown"), ValueError),
    ],
)
def test_mistakes(call, kind):
    with pytest.raises(kind) as caught:
        call()
    assert isinstance(caught.value, wordclass.Error)


def test_only_the_adapter_needs_nltk():
    code = """
import sys
sys.modules["nltk"] = None
from wordclass import *
print(pos_tag(["the"]))
try:
    nltk_tagger()
except Error as error:
    print(error)
"""
    out = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert "[('the', 'DT')]" in out
    assert "pip install nltk" in out


def test_the_adapter_is_a_tagger_that_nltk_can_score():
    tagger = pickle.loads(pickle.dumps(wordclass.nltk_tagger()))
    assert isinstance(tagger, nltk.TaggerI)
    gold = [[("Go", "VB"), ("to", "TO"), ("bed", "NN"), ("!", "wrong")]]
    assert tagger.accuracy(gold) == 0.75
    assert tagger.confusion(gold)["wrong", "."] == 1


def test_the_adapter_serves_as_a_backoff():
    tagger = nltk.UnigramTagger(model={"dog": "PET"}, backoff=wordclass.nltk_tagger())
    assert tagger.tag(["The", "dog", "fell"]) == [
        ("The", "DT"),
        ("dog", "PET"),
        ("fell", "VBD"),
    ]
    assert tagger.tag(["They", "left"]) == [("They", "PRP"), ("left", "VBD")]


def test_a_tagger_that_trains_over_the_adapter_learns_only_what_differs():
    gold = [[("The", "DT"), ("dog", "PET"), ("fell", "VBD")]]
    tagger = nltk.UnigramTagger(gold, backoff=wordclass.nltk_tagger())
    assert tagger.size() == 1
    assert tagger.tag(["A", "dog"]) == [("A", "DT"), ("dog", "PET")]


def test_the_adapter_gives_another_models_own_tags(own_model):
    assert wordclass.nltk_tagger(own_model).tag(["mi", "."]) == [("mi", "p"), (".", "z")]


def test_the_adapter_keeps_a_lexicons_words_whole():
    tagger = wordclass.load(lexicon={"tags": {"well-known": "FW"}})
    assert wordclass.nltk_tagger(tagger).tag(["a", "well-known", "fact"])[1][1] == "FW"
