"""The taggers that speed.py times. Each is loaded and run in a process of its own."""

import gc
import os
import pickle
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

import noun_verb

Sentences = list[list[str]]
# Only tags, as the others give, which is UDPipe at its fastest.
UDPIPE_TAGS = "models=1;iterations=5;use_lemma=0;provide_lemma=0;use_feats=0;provide_feats=0"
# From raw text to lemmas, with one model for all. More training would not change its speed.
UDPIPE_WHOLE, UDPIPE_TOKENIZER = "models=1;iterations=2", "epochs=1;batch_size=50"
ONE_THREAD = dict.fromkeys(("RAYON_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")


class Calls(NamedTuple):
    many: Callable[[Sentences], Any]
    one: Callable[[list[str]], Any]
    columns: Callable[[Sentences], dict[str, Sentences]]  # for scoring, not timed


class Contestant(NamedTuple):
    name: str
    load: Callable[..., Any]
    arguments: tuple[Any, ...] = ()
    share: int = 1  # a slow peer gets one sentence in this many

    def calls(self) -> Calls:
        return self.load(*self.arguments)


def wordclass_calls(model: str, engine: str) -> Calls:
    os.environ["WORDCLASS_ENGINE"] = engine
    import wordclass

    tagger = wordclass.load(model)

    def columns(sentences: Sentences) -> dict[str, Sentences]:
        tagged = list(tagger.tag_sentences(sentences))
        return {name: [getattr(s, name) for s in tagged] for name in ("upos", "xpos")}

    return Calls(
        lambda sentences: [s.upos for s in tagger.tag_sentences(sentences)],
        lambda words: tagger.tag_words(words).upos,
        columns,
    )


def _trained(path: Path, train: Path, fit: Callable[[Sentences, Sentences, Path], object]) -> str:
    """The path of a peer's model of UPOS, which is trained once and kept."""
    if not path.exists():
        import wordclass

        corpus, draft = list(wordclass.read(train)), path.with_name(f"draft-{path.name}")
        fit([s.words for s in corpus], [s.upos for s in corpus], draft)
        draft.replace(path)
    return str(path)


def _of_upos(many: Callable[[Sentences], Sentences]) -> Calls:
    return Calls(many, lambda words: many([words]), lambda sentences: {"upos": many(sentences)})


def rustling_calls(train: Path, cache: Path) -> Calls:
    from rustling.perceptron_pos_tagger import AveragedPerceptron

    def fit(words: Sentences, tags: Sentences, path: Path) -> None:
        learner = AveragedPerceptron(random_seed=1)
        learner.fit(words, tags)
        learner.save(path)

    tagger = AveragedPerceptron(random_seed=1)
    tagger.load(_trained(cache / "rustling.fb.zst", train, fit))
    return _of_upos(tagger.predict)


def crfsuite_calls(train: Path, cache: Path) -> Calls:
    import pycrfsuite
    from crfsuite import Crf, features

    def fit(words: Sentences, tags: Sentences, path: Path) -> None:
        path.write_bytes(Crf(zip(words, tags, strict=True)).model)

    tagger = pycrfsuite.Tagger()
    tagger.open(_trained(cache / "crfsuite.model", train, fit))
    return _of_upos(lambda sentences: [tagger.tag(features(words)) for words in sentences])


def train_udpipe(files: Iterable[Path], options: str, path: Path, tokenizer: str = "none") -> None:
    """A tagger with those options, and no parser."""
    from ufal import udpipe

    reader = udpipe.InputFormat.newConlluInputFormat()
    reader.setText("".join(own.read_text("utf-8") for own in files))
    sentences, error = udpipe.Sentences(), udpipe.ProcessingError()
    while reader.nextSentence(sentence := udpipe.Sentence()):
        sentences.append(sentence)
    trained = udpipe.Trainer.train(
        "morphodita_parsito", sentences, udpipe.Sentences(), tokenizer, options, "none", error
    )
    if error.occurred():
        raise SystemExit(error.message)
    path.write_bytes(trained)


def udpipe_calls(train: Path, cache: Path) -> Calls:
    from ufal import udpipe

    def fit(_words: Sentences, _tags: Sentences, path: Path) -> None:
        train_udpipe([train], UDPIPE_TAGS, path)

    model = udpipe.Model.load(_trained(cache / "udpipe.model", train, fit))

    def one(words: list[str]) -> list[tuple[str, str]]:
        sentence = udpipe.Sentence()
        for word in words:
            sentence.addWord(word)
        model.tag(sentence, udpipe.Model.DEFAULT)
        return [(word.upostag, word.xpostag) for word in sentence.words][1:]  # less the root

    def columns(sentences: Sentences) -> dict[str, Sentences]:
        tagged = list(map(one, sentences))
        names = enumerate(("upos", "xpos"))
        return {name: [[pair[i] for pair in own] for own in tagged] for i, name in names}

    return Calls(lambda sentences: list(map(one, sentences)), one, columns)


def nltk_calls(package: str) -> Calls:
    """For nltk or fastnltk."""
    from importlib import import_module

    module = import_module(package)
    module.pos_tag(["loads", "the", "model"])

    def columns(sentences: Sentences) -> dict[str, Sentences]:
        return {"xpos": [[tag for _, tag in own] for own in module.pos_tag_sents(sentences)]}

    return Calls(module.pos_tag_sents, module.pos_tag, columns)


def spacy_calls(model: str) -> Calls:
    import spacy
    from spacy.tokens import Doc

    nlp = spacy.load(model, exclude=["parser", "senter", "lemmatizer", "ner"])

    def many(sentences: Sentences) -> list[Doc]:
        return list(nlp.pipe(Doc(nlp.vocab, words) for words in sentences))

    def columns(sentences: Sentences) -> dict[str, Sentences]:
        docs = many(sentences)
        names = {"upos": "pos_", "xpos": "tag_"}
        return {k: [[getattr(t, name) for t in doc] for doc in docs] for k, name in names.items()}

    return Calls(many, lambda words: nlp(Doc(nlp.vocab, words)), columns)


def wordclass_lemmas(model: str, engine: str) -> Callable[[list[str]], Any]:
    os.environ["WORDCLASS_ENGINE"] = engine
    import wordclass

    tagger = wordclass.load(model)
    return lambda texts: [(s.upos, s.lemmas) for d in tagger.tag_texts(texts) for s in d.sentences]


def spacy_lemmas(model: str) -> Callable[[list[str]], Any]:
    """With the small component for sentences in place of the parser."""
    import spacy

    nlp = spacy.load(model, exclude=["parser", "ner"])
    nlp.enable_pipe("senter")
    return lambda texts: [[(t.pos_, t.lemma_) for t in doc] for doc in nlp.pipe(texts)]


def wordclass_spans(model: str, engine: str) -> Callable[[list[str]], Any]:
    os.environ["WORDCLASS_ENGINE"] = engine
    import wordclass

    tagger = wordclass.load(model)
    return lambda texts: [
        [(own.text, own.label) for own in (*doc.entities, *doc.noun_phrases)]
        for doc in tagger.tag_texts(texts)
    ]


def spacy_spans(model: str) -> Callable[[list[str]], Any]:
    import spacy

    nlp = spacy.load(model, exclude=["lemmatizer"])
    return lambda texts: [
        [(own.text, own.label_) for own in (*doc.ents, *doc.noun_chunks)] for doc in nlp.pipe(texts)
    ]


def udpipe_lemmas(train: Path, cache: Path) -> Callable[[list[str]], Any]:
    from ufal import udpipe

    def fit(_words: Sentences, _tags: Sentences, path: Path) -> None:
        train_udpipe([train], UDPIPE_WHOLE, path, UDPIPE_TOKENIZER)

    model = udpipe.Model.load(_trained(cache / "udpipe-whole.model", train, fit))

    def job(texts: list[str]) -> str:
        pipeline = udpipe.Pipeline(model, "tokenize", "", udpipe.Pipeline.NONE, "conllu")
        return str(pipeline.process("\n\n".join(texts)))

    return job


def raw_words_a_second(contestant: Contestant, text: Path) -> float:
    """Counts the tokens that wordclass finds, so that all are measured alike."""
    job, paragraphs = contestant.load(*contestant.arguments), unpickled(text)[:: contestant.share]
    return sum(count for _, count in paragraphs) / seconds(job, [own for own, _ in paragraphs])


def pin(cores: int) -> None:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-cores:])


def apart(job: Callable[..., Any], *arguments: Any) -> Any:
    """The result of `job`, from a new process on one core, so that every cache starts cold."""
    os.environ |= ONE_THREAD
    with ProcessPoolExecutor(1, get_context("spawn"), pin, (1,)) as process:
        return process.submit(job, *arguments).result()


def seconds(job: Callable[..., Any], *arguments: Any) -> float:
    """Processor time, without that of freeing the result."""
    gc.collect()
    started = time.process_time()
    _result = job(*arguments)
    return time.process_time() - started


def unpickled(path: Path) -> Any:
    return pickle.loads(path.read_bytes())


def words_a_second(contestant: Contestant, text: Path) -> float:
    calls, sentences = contestant.calls(), unpickled(text)[:: contestant.share]
    return sum(map(len, sentences)) / seconds(calls.many, sentences)


def accuracy(contestant: Contestant, sentences: Sentences, gold: dict[str, Sentences]) -> Any:
    def share(found: Sentences, right: Sentences) -> float:
        pairs = [pair for own in zip(found, right, strict=True) for pair in zip(*own, strict=True)]
        return 100 * sum(tag == wanted for tag, wanted in pairs) / len(pairs)

    found = contestant.calls().columns(sentences)
    return {name: share(found[name], right) for name, right in gold.items() if name in found}


def nouns_and_verbs(contestant: Contestant, cases: list[noun_verb.Case]) -> float:
    found = contestant.calls().columns([case.words for case in cases])
    return noun_verb.accuracy(cases, found.get("xpos") or found["upos"])


def seconds_a_call(contestant: Contestant, text: Path, length: int) -> Sequence[float]:
    """For sentences that are new to a tagger that has seen other text, then for the same again."""
    calls, sentences = contestant.calls(), unpickled(text)
    timed = [words for words in sentences if len(words) == length][:: contestant.share]
    calls.many([words for words in sentences if len(words) != length][:: 10 * contestant.share])

    def one_by_one() -> None:
        for words in timed:
            calls.one(words)

    return [seconds(one_by_one) / len(timed) for _ in range(2)]
