"""wordclass compare"""

import json
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from wordclass.cli import flags, training_flags
from wordclass.evaluation.plot import check_drawable
from wordclass.evaluation.ranking import compare
from wordclass.files.access import as_path
from wordclass.formats import read_corpus
from wordclass.training.settings import PRESETS

_FOR_TRAINING = ("vectors", "config", "columns")


def _models(text: str) -> list[str]:
    return [text] if as_path(text).is_file() else text.replace(",", " ").split()


def _shares(text: str) -> list[float]:
    try:
        return [float(share) for share in text.split(",")]
    except ValueError:
        raise ArgumentTypeError(f"expected shares such as 0.1,0.5, not {text!r}") from None


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="the tagged corpus to train on or, if no model needs training, to score",
    )
    parser.add_argument(
        "-m",
        "--model",
        dest="models",
        type=_models,
        action="extend",
        required=True,
        metavar="MODEL",
        help="a preset, a .toml file of settings, a model file or a language; repeat it, or "
        "separate several with commas",
    )
    flags.add_paths(parser, "--dev", "the corpus that chooses each training's best epoch")
    flags.add_paths(parser, "--test", "the corpus to score (default: --dev, else a tenth held out)")
    flags.add_count(parser, "--seeds", "how many times to train each preset", 3)
    parser.add_argument(
        "--shares",
        type=_shares,
        default=(),
        help="also train once on each of these shares of the corpus, such as 0.1,0.5",
    )
    flags.add_choice(
        parser,
        "--column",
        ("upos", "xpos", "entity", "chunk"),
        "what to rank the models by (default: upos if all have it)",
    )
    parser.add_argument(
        "--columns",
        metavar="NAME,...",
        help="what the presets learn, as in train (default: the tags, and any spans of --column)",
    )
    parser.add_argument("--keep", metavar="FOLDER", help="save the trained models here")
    parser.add_argument("--plot", metavar="FILE", help="draw the results, as .png, .svg or .pdf")
    parser.add_argument("--json", action="store_true", help="print every figure as JSON")
    parser.add_argument("-q", "--quiet", action="store_true", help="show no progress")
    parser.add_argument(
        "--vectors", metavar="FILE", help="word vectors for every preset, as in train"
    )
    flags.add_reading(parser)
    training_flags.add_settings(parser, PRESETS["default"], "the preset default")


def run(arguments: Namespace) -> None:
    if arguments.plot:
        check_drawable(arguments.plot)
    corpus, dev, test = (
        part and read_corpus(part, **flags.reading(arguments))
        for part in (arguments.files, arguments.dev, arguments.test)
    )
    comparison = compare(
        arguments.models,
        corpus,
        dev=dev,
        test=test,
        seeds=arguments.seeds,
        shares=arguments.shares,
        column=arguments.column,
        keep=arguments.keep,
        progress=not arguments.quiet,
        **training_flags.settings(arguments),
        **{name: own for name in _FOR_TRAINING if (own := getattr(arguments, name))},
    )
    print(json.dumps(comparison.to_dict(), indent=2) if arguments.json else comparison, flush=True)
    if arguments.plot:
        comparison.plot(arguments.plot)
