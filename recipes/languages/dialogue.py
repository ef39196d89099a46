"""Model-labelled dialogue, which teaches the features of commands and of second persons.

A treebank of news has neither, so where a verb form is ambiguous a model never chooses them.
A few rules of grammar choose among the dictionary's readings instead.
"""

import random
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path

import wordclass
from wordclass import Sentence
from wordclass.annotating.readings import Readings, features_in
from wordclass.tagger import model_of
from wordclass.training.morphology.conventions import as_the_treebank_would

SENTENCES = 1500  # that a rule has labelled; as many others keep the balance
COMMON_VERBS = 600  # forms that can be commands, each of which is put into two
MOST_USES = 3  # of a word under each rule, so that no reading becomes its only one
SUBJECTS = {
    "de": "ich:1Sing du:2Sing wir:1Plur ihr:2Plur",
    "es": "yo:1Sing tú:2Sing",
    "fr": "je:1Sing j':1Sing -je:1Sing tu:2Sing -tu:2Sing",
    "it": "io:1Sing tu:2Sing",
    "pt": "eu:1Sing tu:2Sing",
}
# Where a clause needs its subject, one that starts with its verb and asks nothing is a command.
NEEDS_SUBJECT = ("de", "fr")
# After a finite verb, these show a command.
OBJECTS = {
    "es": "me te se nos lo la los las le les",
    "it": "mi ti ci lo la li le gli ne me te glie",
}
REFLEXIVES = {"te": "2", "ti": "2", "se": "3"}
OTHER_SUBJECTS = "er es sie man das der die -il -elle -on -ils -elles -t-il -t-elle -t-on -ce"


def wanted(code: str, sentence: Sentence, at: int) -> dict[str, str]:
    """The features that the verb's place calls for, if any."""
    subjects = dict(own.split(":") for own in SUBJECTS[code].split())
    words = ["", *(word.lower().replace("’", "'") for word in sentence.words), "", ""]
    before, after, following = words[at], words[at + 2], (sentence.upos or [])[at + 2 : at + 3]
    is_possessive = code == "de" and after == "ihr" and following in (["NOUN"], ["ADJ"])
    if own := subjects.get(before) or (not is_possessive and subjects.get(after)):
        return {"Person": own[0], "Number": own[1:]}
    opens = not any(map(str.isalpha, "".join(words[: at + 1])))
    if code in NEEDS_SUBJECT:
        is_command = opens and after not in OTHER_SUBJECTS.split()
    else:
        is_command = opens and after in OBJECTS.get(code, "").split() and following != ["NOUN"]
        is_command &= (sentence.upos or [])[at + 1 : at + 2] == ["PRON"]
    person = {"Person": REFLEXIVES[after]} if after in REFLEXIVES else {}
    return {"Mood": "Imp"} | person if is_command and "?" not in words else {}


class Labeller:
    def __init__(self, code: str, tagger: wordclass.Tagger, gold: list[Sentence]) -> None:
        self._code, self._known = code, (model := model_of(tagger)).dictionary
        self._readings = Readings(self._known, (), {})
        seen = Counter(t.feats for s in gold for t in s if t.upos in ("VERB", "AUX") and t.feats)
        habits = model.parts["features"]["habits"].get("VERB", {})
        self._spelt = cache(lambda feats: as_the_treebank_would([feats], seen, habits).pop())

    def sets_of(self, word: str) -> list[str]:
        return sorted(self._readings.sets_for(self._known.entries([word])[0], ("VERB", None)))

    def label(self, sentence: Sentence) -> tuple[str, Sentence]:
        """Which kind of rule applied; and the sentence, with features for its finite verbs."""
        kind, feats = "other", [own if "VerbForm=Fin" in own else None for own in sentence.feats]
        for at in (at for at, own in enumerate(feats) if own):
            needed, guess = wanted(self._code, sentence, at), features_in(feats[at])
            sets = self.sets_of(sentence.words[at]) if needed else []
            if fitting := [own for own in sets if needed.items() <= features_in(own).items()]:
                feats[at] = self._spelt(
                    max(fitting, key=lambda own: likeness(features_in(own), guess))
                )
                kind = "command" if "Mood" in needed else "subject"
        return kind, Sentence(sentence.words, sentence.upos, sentence.xpos, feats)

    def reworded(self, command: Sentence, verb: str) -> Sentence | None:
        """With another verb at its start, if that can be such a command."""
        words = [verb.capitalize(), *command.words[1:]]
        kind, own = self.label(
            Sentence(words, command.upos, command.xpos, [f or "_" for f in command.feats])
        )
        return own if kind == "command" else None


def labelled(code: str, model: Path, texts: list[Path], gold: list[Sentence]) -> Iterator[Sentence]:
    tagger = wordclass.load(model)
    if code not in SUBJECTS or not model_of(tagger).dictionary:
        return
    labeller, chance = Labeller(code, tagger, gold), random.Random(1)
    candidates = [own.words for own in wordclass.read(texts, "words") if len(own) <= 15]
    chance.shuffle(candidates)
    verbs, uses, counts, commands = Counter(), Counter(), Counter(), []
    for kind, sentence in map(labeller.label, tagger.tag_sentences(candidates)):
        words = [(kind, token.text.lower()) for token in sentence if token.feats]
        verbs.update(word for _, word in words)
        room = SENTENCES if kind == "other" else SENTENCES // 2
        if words and counts[kind] < room and all(uses[word] < MOST_USES for word in words):
            uses.update(words)
            counts[kind] += 1
            commands += [sentence] * (kind == "command" and sentence[0].upos == "VERB")
            yield sentence
    common = (v for v, _ in verbs.most_common() if "Mood=Imp" in " ".join(labeller.sets_of(v)))
    for verb in islice(common, COMMON_VERBS) if commands else ():
        yield from filter(
            None, (labeller.reworded(own, verb) for own in chance.choices(commands, k=2))
        )


def likeness(reading: dict[str, str], guess: dict[str, str]) -> tuple[bool, int]:
    return reading.get("Mood") == "Ind", len(reading.items() & guess.items())
