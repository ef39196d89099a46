"""wordclass dictionary"""

from argparse import ArgumentParser, Namespace

from wordclass.cli import training_flags
from wordclass.core.tagsets import UPOS
from wordclass.errors import InputError
from wordclass.files.access import as_path, replacing
from wordclass.files.contents import DICTIONARY, contents_of
from wordclass.files.guard import check_outputs
from wordclass.formats.streams import STANDARD, writing
from wordclass.models import dictionary, is_language, locate
from wordclass.models.parts import Part
from wordclass.tagger import model_of
from wordclass.training.morphology.listings import read_listings
from wordclass.training.morphology.paradigms import compiled, decompiled


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        help="lines of a form, a tag, a lemma and any features, to compile; or a language, a model "
        "or a compiled dictionary, to list",
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="the file to write")
    parser.add_argument("-m", "--model", help="the model whose tags the lines have (default: UPOS)")
    parser.add_argument("--encoding", metavar="NAME", help="the lines' encoding (default: UTF-8)")
    parser.add_argument("--about", metavar="FILE", help="the credits and licence, to keep with it")


def _list(source: str, output: str) -> None:
    if output.endswith(dictionary.SUFFIX):
        raise InputError(f"{source} is listed as text, so give -o a name such as words.tsv")
    check_outputs([output], [path := locate(source)], ())
    if contents_of(as_path(path)) == DICTIONARY:
        part: Part | None = dictionary.mapped(path)
    else:
        part = model_of(source).part(dictionary.DICTIONARY_PART)
    if not part:
        raise InputError(f"{source} has no dictionary")
    with writing(output) as file:
        for *cells, feats in decompiled(part):
            line = "\t".join([*cells, " ".join(feats) or "_"]) + "\n"
            file.write(line.encode(errors="replace"))


def run(arguments: Namespace) -> None:
    source, output = arguments.file, arguments.output
    if is_language(source) or (source != STANDARD and dictionary.is_compiled(source)):
        return _list(source, output or STANDARD)
    if not (output and output.endswith(dictionary.SUFFIX)):
        raise InputError(f"name the compiled file with -o, as in -o my{dictionary.SUFFIX}")
    check_outputs([output], [source, arguments.about], (DICTIONARY,))
    labels = (
        model_of(arguments.model).labels if arguments.model else [(u, None, None) for u in UPOS]
    )
    about = training_flags.about(arguments)
    description, arrays = compiled(read_listings(source, labels, arguments.encoding))
    content = dictionary.file_bytes(Part(description | {"card": {"about": about}}, arrays))
    with replacing(output) as draft:
        draft.write_bytes(content)
