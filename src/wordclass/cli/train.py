"""wordclass train"""

from argparse import ArgumentParser, Namespace

from wordclass.cli import flags, training_flags
from wordclass.files.access import as_path
from wordclass.formats import expand
from wordclass.training.api import train
from wordclass.training.settings import PRESETS


def add_arguments(parser: ArgumentParser) -> None:
    training_flags.add_training(parser, device="cpu")
    parser.add_argument(
        "--preset",
        metavar="NAME",
        help=f"the kind of model: {', '.join(PRESETS)} (default: default)",
    )
    parser.add_argument("--init", metavar="MODEL", help="a model file or a language to adapt")
    parser.add_argument(
        "--vectors",
        metavar="FILE",
        help="word vectors: a word2vec or GloVe text file, a model file, or a language",
    )
    flags.add_paths(
        parser, "--text", "untagged text, for sentence ends and sure words: a file or a folder"
    )
    parser.add_argument(
        "--checkpoint",
        metavar="FILE",
        help="what an interrupted run resumes from; removed at the end (default: MODEL.checkpoint)",
    )
    training_flags.add_settings(parser, PRESETS["default"], "--preset default, without --init")


def run(arguments: Namespace) -> None:
    corpus, dev = (
        expand(part or (), arguments.format) for part in (arguments.files, arguments.dev)
    )
    text = expand(arguments.text or (), "paragraphs")
    training_flags.check_output(arguments, [*corpus, *dev, *text])
    checkpoint = as_path(arguments.checkpoint or f"{arguments.output}.checkpoint")
    passed = ("preset", "config", "columns", "vectors", "init", "tokenizer", "seed", "device")
    tagger = train(
        corpus,
        dev=dev or None,
        dictionary=arguments.dictionary,
        text=text or None,
        checkpoint=checkpoint,
        about=training_flags.about(arguments),
        progress=not arguments.quiet,
        **{name: getattr(arguments, name) for name in passed},
        **flags.reading(arguments),
        **training_flags.settings(arguments),
    )
    tagger.save(arguments.output)
    if checkpoint.resolve() != as_path(arguments.output).resolve():
        checkpoint.unlink(missing_ok=True)
