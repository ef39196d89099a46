"""Gives a model features, noun phrases and names, from gold corpora and its teacher's sentences.

python recipes/english/columns.py MODEL WORK TREEBANKS NAMES EXTRA OUTPUT
NAMES and EXTRA are folders: of corpora with names, and of CoNLL-U files with features.
"""

import sys
from pathlib import Path

from reword import labelled

from wordclass import Tagger
from wordclass.tagger import model_of
from wordclass.training.corpus import read_tagged
from wordclass.training.distillation.heads import Heads
from wordclass.training.morphology.stage import MorphologyStage
from wordclass.training.spans.stage import SpanStage


def main(student: str, work: str, treebanks: str, names: str, extra: str, output: str) -> None:
    model, ewt = model_of(student), Path(treebanks, "en_ewt", "train.conllu")
    trees, named, featured = (
        read_tagged(own, None, {})
        for own in ([ewt], sorted(Path(names).iterdir()), [ewt, *sorted(Path(extra).iterdir())])
    )
    heads = Heads.of(["feats", "chunk", "entity"], named, trees)
    taught = list(heads.labelled(labelled(Path(work)), model.labels))
    stage = MorphologyStage(("feats", "lemma"), featured, None, [], 1, True, model, taught=taught)
    model = SpanStage(("chunk",), [trees], None, 1, True, taught=taught).add_to(stage.add_to(model))
    model = SpanStage(("entity",), [named], None, 1, True, taught=taught).add_to(model)
    Tagger(model).save(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
