import pytest
from nltk import Tree

from wordclass.errors import InputError
from wordclass.formats.penn import DEEPEST_TREE

TREE = r"""( (S
    (NP-SBJ-1 (DT The) (NN ferry) )
    (VP (VBD was)
      (VP (VBN sold)
        (NP (-NONE- *-1) )
        (PP (IN for)
          (NP ($ $)
            (QP (CD 2) (CD 1\/2) (CD million) )
            (-NONE- *U*) ))))
    (. .) ))
"""


def test_the_leaves_are_nltks_without_traces_or_escapes(pairs):
    leaves = [(word, tag) for word, tag in Tree.fromstring(TREE).pos() if tag != "-NONE-"]
    expected = "|".join(f"{word} {tag}" for word, tag in leaves).replace("\\/", "/")
    assert pairs(TREE * 2, "penn") == [expected] * 2
    assert "1/2 CD" in expected


@pytest.mark.parametrize("frame", ["{}", "({})", "(ROOT {})", "(\nTOP\n{}\n)", "# a comment\n{}"])
def test_any_outer_bracket(pairs, frame):
    assert pairs(frame.format("(S(UH Hi)(. !))") + "(NN\nend)", "penn") == ["Hi UH|! .", "end NN"]


def test_bracket_escapes_are_undone_in_words_but_not_in_tags(pairs):
    tree = r"(X (-LRB- -LSB-) (NFP :-RRB-) (SYM \*\*) (-RRB- -RCB-))"
    assert pairs(tree, "penn") == ["[ -LRB-|:) NFP|** SYM|} -RRB-"]


def test_trees_without_words_are_passed_over(pairs):
    assert pairs("(()) (ROOT) (S (-NONE- *)) (NN end)", "penn") == ["end NN"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(NN a)\n(S (NN b)\n(NN c)", "line 2: the tree that starts here lacks 1"),
        ("(NN a)\n(NN b))", "line 2: a '\\)' closes no tree"),
        ("(NN a)\n(NP the (NN dog))", "line 2: 'the' is not in a leaf"),
        ("(NN a)\n(NP (DT the) dog)", "line 2: 'dog' is not in a leaf"),
        ("(NN a)\n(NP (dog))", "line 2: 'dog' is not in a leaf"),
        ("The/DT dog/NN", "line 1: 'The/DT' is not in a leaf"),
    ],
)
def test_malformed_trees(parsed, text, message):
    with pytest.raises(InputError, match=message):
        parsed(text, "penn")


def test_the_limit_on_depth(pairs):
    def nested(depth):
        return "(X " * depth + "word" + ")" * depth

    assert pairs(nested(DEEPEST_TREE), "penn") == ["word X"]
    with pytest.raises(InputError, match="limit of 10,000 levels"):
        pairs(nested(DEEPEST_TREE + 1), "penn")
