from functools import cache

import pytest
from training.corpora import train

import wordclass

WORDS = ["my", "farmish", "cook", "walks", "the", "Re-run", "."]


@cache
def trained(preset):
    return train(preset=preset, learning_rate=0.01)


def number(tagger, label):
    return tagger._model.labels.index(label[:3])


@pytest.mark.parametrize("preset", ["word-linear", "window-linear", "bilinear", "log-bilinear"])
def test_a_linear_model_s_terms_add_up_exactly(preset):
    tagger = trained(preset)
    model = tagger._model
    for index, token in enumerate(tagger.tag_words(WORDS)):
        why = tagger.explain(WORDS, index)
        assert why.exact
        assert why.chosen.xpos == token.xpos
        assert why.alternatives == token.alternatives(5)
        bias = model.arrays["bias"] * model.sharpness[0]
        lead = bias[number(tagger, why.chosen)] - bias[number(tagger, why.rival)]
        assert why.rest == pytest.approx(lead, abs=1e-3)
        for position in why.positions:
            parts = [part.weight for part in why.features if part.offset == position.offset]
            if 0 <= index + position.offset < len(WORDS):
                # A bilinear model's embeddings are rounded to 7 bits on their way.
                rounding = 0.25 if "bilinear" in preset else 0.02
                assert sum(parts) == pytest.approx(position.weight, abs=rounding)
            else:
                assert position.name == ("<s>" if position.offset < 0 else "</s>")


def test_features_have_their_names():
    why = trained("window-linear").explain(WORDS, 1)
    assert {(0, "suffix:3:ish"), (-1, "word:my")} <= {part[:2] for part in why.features}
    assert "(exact)" in str(why)
    assert "estimate" not in str(why)


def test_a_sequence_model_s_margin_is_that_of_the_whole_path():
    tagger = trained("sequence-linear")
    runner = tagger._pipeline.predictor.runner
    scores, links = runner.scores(*runner.rows(WORDS)), runner.transitions.scores
    best = [number(tagger, (t.upos, t.xpos, None)) for t in tagger.tag_words(WORDS)]

    def total(path):
        moves = links[[-2, *path[:-1]], path].sum() + links[-1, path[-1]]
        return scores[range(len(path)), path].sum() + moves

    for index in range(len(WORDS)):
        why = tagger.explain(WORDS, index)
        other = [*best[:index], number(tagger, why.rival), *best[index + 1 :]]
        assert 0 <= why.margin == pytest.approx(total(best) - total(other), abs=1e-3)
        parts = sum(part.weight for part in why.positions + why.transitions)
        assert parts + why.rest == pytest.approx(why.margin)


def test_a_hidden_layer_s_estimate_says_so_and_finds_the_word_that_decides(small_tagger):
    why = small_tagger.explain(["my", "cook", "walks", "the", "parks", "."], 1)
    assert not why.exact
    assert "an estimate" in str(why)
    assert [part.offset for part in why.positions] == [-1, 0, 1, 2]
    assert sum(part.weight for part in why.positions) > 0


def test_neighbours_are_words_that_behave_alike():
    tagger = trained("log-bilinear")
    assert tagger.explain(WORDS, 0).neighbours[0][0] == "the"
    assert all(word.endswith("ish") for word, _ in tagger.explain(WORDS, 1).neighbours[:3])
    assert tagger.explain(WORDS, 5).neighbours == []


def test_a_word_that_the_lexicon_fixes_has_no_rival():
    why = wordclass.load(lexicon={"tags": {"bank": "NN"}}).explain(["They", "bank", "here"], 1)
    assert (why.chosen.xpos, why.chosen.probability) == ("NN", pytest.approx(1, abs=0.2))
    assert all(other.xpos == "NN" for other in why.alternatives)


def test_terminal_codes_stay_text_and_a_bad_index_is_named(small_tagger):
    assert "\x1b" not in str(small_tagger.explain(["the", "\x1b[2J"], -1))
    with pytest.raises(wordclass.Error, match="no word 2"):
        small_tagger.explain(["the", "cook"], 2)


@pytest.mark.parametrize("word", ["cats", "CATS", "1", ""])
def test_the_command_finds_the_word(cli, word):
    status, out, _ = cli(f"explain cats {word}")
    assert (status, out.split()[:3]) == (0, ["cats", "is", "NOUN"])
    assert "dogs" in out.partition("Nearest words")[2] or "cat " in out


def test_the_command_lists_the_words_when_it_finds_none(cli):
    status, out, err = cli("explain don't dogs")
    assert (status, out) == (1, "")
    assert "Its words are: do n't" in err
