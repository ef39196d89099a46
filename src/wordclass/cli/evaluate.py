"""wordclass evaluate"""

import json
from argparse import ArgumentParser, Namespace

from wordclass.cli import flags
from wordclass.core.tagsets import TAGSETS
from wordclass.errors import InputError
from wordclass.evaluation.evaluating import evaluate
from wordclass.files.access import replacing
from wordclass.files.contents import REPORT, SCRAP
from wordclass.files.guard import check_outputs
from wordclass.formats import expand, read_corpus
from wordclass.formats.catalogue import TAGGED, format_in
from wordclass.models import AUTO, locate


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("gold", nargs="+", metavar="GOLD", help="tagged files or folders")
    flags.add_model(parser)
    parser.add_argument(
        "--raw",
        action="store_true",
        help="start from the corpus's text, and score words and sentences too, as udeval does",
    )
    parser.add_argument(
        "--predicted", metavar="FILE", help="score this output of any tagger, in place of a model"
    )
    flags.add_choice(
        parser,
        "--predicted-from",
        TAGGED,
        "that output's format (default: as its extension says, else as --from does)",
        metavar="FORMAT",
    )
    flags.add_choice(
        parser,
        "--tagset",
        TAGSETS,
        "score only these tags (default: every column that both sides have)",
    )
    parser.add_argument("--json", action="store_true", help="print every figure as JSON")
    parser.add_argument(
        "--html",
        metavar="FILE",
        help="also write a page with a confusion matrix and the errors in context",
    )
    flags.add_reading(parser)


def run(arguments: Namespace) -> None:
    reading, predicted = flags.reading(arguments), arguments.predicted
    if predicted and (arguments.model != AUTO or arguments.lexicon):
        raise InputError("--predicted takes the place of a model: drop it, or -m and --lexicon")
    if arguments.html:
        read = [*expand(arguments.gold, arguments.format), predicted, *arguments.lexicon]
        check_outputs([arguments.html], [*read, locate(arguments.model)], (REPORT, SCRAP))
    output = None
    if predicted:
        format = arguments.predicted_from or format_in(predicted) or arguments.format
        if not format:
            raise InputError(f"{predicted}: no extension names its format. Give --predicted-from")
        output = read_corpus(predicted, **reading | {"format": format})
    tagger = output or flags.tagger(arguments)
    scores = evaluate(tagger, arguments.gold, raw=arguments.raw, tagset=arguments.tagset, **reading)
    if arguments.html:
        with replacing(arguments.html) as draft:
            draft.write_text(scores.to_html(), encoding="utf-8")
    print(json.dumps(scores.to_dict(), indent=2) if arguments.json else scores)
