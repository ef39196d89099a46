"""The source imports what pyproject.toml declares, and the test environment hides no gap."""

import ast
import sys
from pathlib import Path

from packaging.requirements import Requirement

PACKAGE = Path(__file__).parents[2] / "src/wordclass"

# The extras that each part may use. Every other part has only the base dependencies.
EXTRAS = {
    "training/": ["train"],
    "training/distillation/": ["distill"],
    "evaluation/plot.py": ["train"],
    "formats/parquet/": ["parquet"],
    "integrations/spark": ["spark"],
}

# Whoever calls an adapter for one of these has it already. srsly comes with spaCy.
ADAPTED = {"nltk", "spacy", "srsly", "pandas", "polars"}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def names(requirements):
    found = (Requirement(requirement).name for requirement in requirements)
    return {{"markdown-it-py": "markdown_it"}.get(name, name) for name in found}


def test_every_import_is_declared(project):
    undeclared = []
    for path in PACKAGE.rglob("*.py"):
        name = path.relative_to(PACKAGE).as_posix()
        allowed = {"wordclass", *sys.stdlib_module_names, *names(project["dependencies"])}
        for part, extras in EXTRAS.items():
            if name.startswith(part):
                allowed.update(*(names(project["optional-dependencies"][e]) for e in extras))
        if name.startswith("integrations/"):
            allowed |= ADAPTED
        undeclared += [f"{name} imports {module}" for module in set(imported_by(path)) - allowed]
    assert not undeclared


def test_every_base_dependency_is_used(project):
    used = {module for path in PACKAGE.rglob("*.py") for module in imported_by(path)}
    assert names(project["dependencies"]) <= used
