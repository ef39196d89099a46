"""wordclass explain"""

from argparse import ArgumentParser, Namespace

from wordclass.cli import flags
from wordclass.core.storage import position_of
from wordclass.errors import InputError
from wordclass.tagger import for_text


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT", help="a sentence, in quotes")
    parser.add_argument(
        "word",
        nargs="?",
        metavar="WORD",
        help="the word to explain, or its number from 1 (default: the least confident word)",
    )
    parser.add_argument("--words", action="store_true", help="TEXT is already split at spaces")
    flags.add_model(parser)


def run(arguments: Namespace) -> None:
    text, word = arguments.text, arguments.word
    tagger = for_text(flags.tagger(arguments), text)
    tokens = list(tagger.tag_words(text.split())) if arguments.words else tagger.tag(text).tokens
    if not tokens:
        raise InputError("the text has no words")
    if word is None:
        found = [min(tokens, key=lambda token: token.confidence or 0)]
    else:
        found = [token for token in tokens if token.text == word]
        if not found and word.isdecimal() and len(word) < 10 and int(word):
            found = tokens[int(word) - 1 : int(word)]
        found = found or [token for token in tokens if token.text.casefold() == word.casefold()]
    if not found:
        words = " ".join(token.text for token in tokens[:100])
        raise InputError(f"the text has no word {word!r}. Its words are: {words}")
    print(*(tagger.explain(*position_of(token)) for token in found), sep="\n\n\n")
