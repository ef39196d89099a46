"""What programs may rely on. A release may add to public-surface.txt, and never take from it.

To record an addition: python tests/test_public_surface.py > tests/public-surface.txt
"""

import argparse
import dataclasses
import inspect
from importlib import import_module
from pathlib import Path

import wordclass
from wordclass.cli import COMMANDS
from wordclass.core.columns import Alternative
from wordclass.evaluation import comparison, figures, scores
from wordclass.pipeline.explanation import Contribution, Explanation
from wordclass.search.finding import Match
from wordclass.training.settings import PRESETS

RETURNED = [
    *(Alternative, Contribution, Explanation, Match),
    *(scores.Scores, figures.Column, figures.Confusion, figures.Example, figures.Retrieval),
    figures.SpanScores,
    *(comparison.Comparison, figures.Row, comparison.Difference),
]


def parameters(function):
    signature = inspect.signature(function)
    bare = [p.replace(annotation=p.empty) for p in signature.parameters.values()]
    return signature.replace(parameters=bare, return_annotation=signature.empty)


def public_things():
    """Each public name, and what it stands for."""
    for owner in [*(getattr(wordclass, name) for name in wordclass.__all__), *RETURNED]:
        yield owner.__name__, owner
        if inspect.isclass(owner):
            fields = dataclasses.fields(owner) if dataclasses.is_dataclass(owner) else ()
            members = {field.name: None for field in fields}
            for base in (own for own in owner.__mro__[::-1] if own.__module__ == "wordclass"):
                members |= vars(base)
            for name, member in members.items():
                if not name.startswith("_"):
                    yield f"{owner.__name__}.{name}", member


def flags():
    for command in COMMANDS:
        parser = argparse.ArgumentParser(add_help=False)
        import_module(f"wordclass.cli.{command}").add_arguments(parser)
        for action in parser._actions:
            yield command, action


def surface():
    for name, thing in public_things():
        called = inspect.isfunction(thing) or thing is wordclass.Sentence
        yield f"{name}{parameters(thing)}" if called else name
    for command, action in flags():
        choices = f" {{{','.join(action.choices)}}}" if action.choices else ""
        default = f" = {action.default}" if action.default else ""
        spelt = " ".join(action.option_strings) or action.metavar
        yield f"wordclass {command} {spelt}{choices}{default}"
    yield from (f"preset {name}" for name in PRESETS)


def test_the_public_surface_is_the_recorded_one():
    recorded = Path(__file__).with_name("public-surface.txt").read_text("utf-8").splitlines()
    assert sorted(surface()) == sorted(recorded)


def test_every_name_and_flag_has_help():
    described = (inspect.isfunction, inspect.isclass, lambda thing: isinstance(thing, property))
    things = [(n, thing) for n, thing in public_things() if any(test(thing) for test in described)]
    assert [name for name, thing in things if not thing.__doc__] == []
    assert [(command, action.dest) for command, action in flags() if not action.help] == []


if __name__ == "__main__":
    print(*surface(), sep="\n")
