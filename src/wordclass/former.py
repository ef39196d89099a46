"""The names that pickles hold, and where their classes are today."""

import io
import pickle
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType, SimpleNamespace
from typing import Any, TypeVar


class Former(SimpleNamespace):
    """Holds the fields of a class that is gone, until they are migrated."""


_GONE = {"Batch": Former, "Spans": Former}
_HOMES = {
    "batch": [],
    "document": ["core.views", "core.documents", "core.columns"],
    "explanation": ["pipeline.explanation"],
    "spans": [],
    "formats.columns": ["formats.table"],
    "results": [],
    "results.batch": [],
    "results.columns": ["core.columns"],
    "results.spans": ["core.spans"],
    "results.views": ["core.views", "core.documents"],
    "tagging.explanation": ["pipeline.explanation"],
}

# What a reader keeps of a sentence is pickled under these names alone, so that they can move.
_KEPT = {
    "Notes": "formats.notes",
    "Block": "formats.conllu",
    "PlusBlock": "formats.conllu",
    "Table": "formats.table",
    "Layout": "formats.table",
    "Mark": "formats.table",
    "Entry": "formats.jsonl",
    "Number": "formats.values",
    "Margins": "formats.streams",
    "Stored": "formats.parquet.reading",
    "Rows": "formats.parquet.opening",
    "Spacing": "core.spans",
}


# The classes of results. Like those in `__all__`, they are pickled as names in `wordclass`.
RESULTS = {
    "Alternative": "core.columns",
    "Match": "search.finding",
    "Scores": "evaluation.scores",
    **dict.fromkeys(("Contribution", "Explanation"), "pipeline.explanation"),
    **dict.fromkeys(("Comparison", "Difference"), "evaluation.comparison"),
    **dict.fromkeys(
        ("Column", "Confusion", "Example", "Retrieval", "Row", "SpanScores"), "evaluation.figures"
    ),
}
T = TypeVar("T", bound=type)


def public(own: T) -> T:
    """Has pickles name the class in `wordclass`, which outlives any move."""
    own.__module__ = __package__ or ""
    return own


class _Packer(pickle.Pickler):
    def persistent_id(self, own: Any) -> str | None:
        is_ours = isinstance(own, type) and own.__module__.startswith(f"{__package__}.")
        return own.__name__ if is_ours and own.__name__ in _KEPT else None


class _Unpacker(pickle.Unpickler):
    def persistent_load(self, name: str) -> Any:
        return getattr(import_module(f"{__package__}.{_KEPT[name]}"), name)


def packed(source: object) -> bytes:
    _Packer(stream := io.BytesIO()).dump(source)
    return stream.getvalue()


def unpacked(content: bytes) -> Any:
    return _Unpacker(io.BytesIO(content)).load()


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
