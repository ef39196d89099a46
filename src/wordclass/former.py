"""The modules that released pickles name, and where their classes are today."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType, SimpleNamespace
from typing import Any


class Former(SimpleNamespace):
    """Holds the fields of a class that is gone, until they are migrated."""


_GONE = {"Batch": Former, "Spans": Former}
_HOMES = {
    "batch": [],
    "document": ["core.views", "core.columns"],
    "explanation": ["pipeline.explanation"],
    "spans": [],
    "results": [],
    "results.batch": [],
    "results.columns": ["core.columns"],
    "results.spans": ["core.spans"],
    "results.views": ["core.views"],
    "tagging.explanation": ["pipeline.explanation"],
}


def sentence_state(old: dict[str, Any]) -> dict[str, Any]:
    """Today's pickled Sentence, from one that held a Batch."""
    lists = {name: old.get(f"_{name}") for name in ("upos", "xpos", "feats", "lemma")}
    batch, words = old.get("_batch"), old["_words"]
    state = {"lists": lists | {"word": words}, "given": old.get("_given", batch and tuple(words))}
    state |= {name: old.get(f"_{name}") for name in ("source", "document")}
    state["file"] = old.get("_among_several")
    if batch:
        state |= {"size": batch.bounds[-1], "confidences": bytes(batch.confidences)}
    if batch and batch.spans:
        spans, respelt = vars(batch.spans), None
        if spans.get("respelt_places") is not None:
            respelt = spans["starts"] < 0
            respelt[spans["respelt_places"]] = True
        names = "text", "starts", "ends", "continues_word", "bounds", "opens_paragraph"
        state["spans"] = *map(spans.get, names), respelt, spans.get("goes_on", False)
        state["origin"] = old.get("_origin", 0)
    return state


class _Importer:
    """Python asks it last, so only for modules that no longer exist."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        package, _dot, former = name.partition(".")
        if package == __package__ and former in _HOMES:
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        for home in _HOMES[module.__name__.partition(".")[2]]:
            names = vars(import_module(f"{__package__}.{home}"))
            vars(module).update({name: own for name, own in names.items() if isinstance(own, type)})
        vars(module).update(_GONE)


def install() -> None:
    sys.meta_path.append(_Importer())
