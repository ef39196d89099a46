"""The modules that released pickles name, and where their classes are today."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

_HOMES = {
    "batch": ["core.batch"],
    "document": ["core.views", "core.columns"],
    "explanation": ["pipeline.explanation"],
    "spans": ["core.spans"],
    "results": [],
    "results.batch": ["core.batch"],
    "results.columns": ["core.columns"],
    "results.spans": ["core.spans"],
    "results.views": ["core.views"],
    "tagging.explanation": ["pipeline.explanation"],
}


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


def install() -> None:
    sys.meta_path.append(_Importer())
