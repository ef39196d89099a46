"""What to tell a user who asks for spans that are not there."""

from wordclass.core.columns import SPAN_COLUMNS
from wordclass.models import installed, locate
from wordclass.models.file import read_model

_TEACHERS = {"chunk": "treebank.conllu", "entity": "names.iob2"}


def where_to_get(column: str, language: str | None = None) -> str:
    """Sentences to add to an error; or nothing, for a column that is not of spans."""
    if column not in SPAN_COLUMNS:
        return ""
    having = [
        name for name in installed() if column in read_model(locate(name), is_ours=True).columns
    ]
    models = f"These installed models have it: {', '.join(having)}"
    command = f"wordclass train {_TEACHERS[column]} --init {language or 'en'} -o MODEL"
    return f". {models if having else 'No installed model has it'}. To train it: {command}"
