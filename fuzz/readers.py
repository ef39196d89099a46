"""Every reader, into every writer. What was written must read back with the same words and tags.

The input's first four bytes choose the formats and options, and the rest is the file.
"""

import gzip
import io
from contextlib import redirect_stderr
from pathlib import Path

import wordclass
from wordclass.cli import main
from wordclass.formats.catalogue import READABLE, TAGGED, WRITABLE
from wordclass.formats.notes import notes_of

TOKENS = [
    *["\t", "\n\n", "\r\n", "\ufeff", "\xa0", "\u2028", "\\/", "\\ ", "_", "=====", "[ ", " ]"],
    *["-NONE-", "-LRB-", "-DOCSTART-", "<s>", "</s>", '<doc id="a">', "<g/>", "SENT", "sep=;"],
    *["# newdoc", "# text = ", "SpaceAfter=No", "\t_" * 8, "1-2", "1.1", "JJ|NN", '""', "'="],
    *["word", "text", "text_tagged", "upos", "xpos", "feats", "tag", "sentence", "document"],
    *["confidence", "comments", "null", "NaN", "\\ud800", "\\n", "[]", "{}"],
]
SAMPLES = {
    "text": ["It can't be, Dr. Lee.\n\nGo!\n"],
    "words": ["It ca n't be .\nGo !\n"],
    "conllu": [
        "# newdoc id = a\n# text = Isn't\n1-2\tIsn't" + "\t_" * 8 + "\n"
        "1\tIs\tbe\tAUX\tVBZ\tA=B\t0\troot\t_\t_\n2\tn't\t_\tPART\tRB\t_\t1\tdep\t_\t_\n\n"
    ],
    "vertical": [
        "-DOCSTART- -X- O\n\nGo VB O\n# # O\n\nNo UH O\n",
        '<doc id="a">\n<s>\nGo\tVV\tgo\n<g/>\n.\tSENT\t.\n</s>\n</doc>\n',
        'Title\t\nword\tupos\txpos\n""""\tPUNCT\t``\n',
    ],
    "slash": ["A/at 1/2/cd\n\nGo/vb\n", "=====\n[ A/DT 1\\/2/CD|JJ ]\n./.\n''/''\n", "a_DT b_NN"],
    "cwb": ['<text id="a">\n<s>\nA&amp;B\tNP\tA&amp;B\n<g/>\n.\tSENT\t.\n</s>\n</text>\n'],
    "xml": [
        '<!DOCTYPE p [<!ENTITY a "b c">]><p><hi>G</hi>o &a;<note>No. <w pos="UH">Oh</w></note></p>'
    ],
    "html": ["<title>A</title><p>Go &amp; <b>s</b>ee<br><script>a<b</script>"],
    "penn": ["( (S (NP (-NONE- *))\n (VB Go) (-LRB- -LRB-)))\n(ROOT (CD 1\\/2))"],
    "jsonl": [
        '{"words": ["Go", "!"], "xpos": ["VB", null], "document": 1, "comments": ["a"]}\n',
        '{"id": 1, "text": "We left. Go!"}\n{"text": null}\n',
    ],
    "csv": ['sentence,word,tag,n\n1,Go,VB,-1\n2,",",",",\n', 'id;text\n1;"We left.\nGo!"\n'],
}
_READING = [
    *[{}] * 4,
    {"field": "text"},
    {"input_tags": "upos"},
    {"word_column": 2, "tag_column": 1},
    {"word_column": "word"},
    {"tag_column": 3},
    {"separator": "#"},
    {"encoding": "utf-16"},
]
_TAGSETS = [*[None] * 6, "upos", "xpos", "universal12", "wordnet"]


def seeds() -> list[bytes]:
    made = [
        bytes([READABLE.index(format), to, 4 * ("left" in sample), 0]) + sample.encode()
        for format, samples in SAMPLES.items()
        for sample in samples
        for to in range(len(WRITABLE))
    ]
    return [*made, made[0][:4] + gzip.compress(made[0][4:], mtime=0)]


def check(data: bytes, folder: Path) -> None:
    choices = zip((READABLE, WRITABLE, _READING, _TAGSETS), data.ljust(4), strict=False)
    format, to, reading, tagset = (options[byte % len(options)] for options, byte in choices)
    given, written = folder / "given", folder / "written"
    given.write_bytes(data[4:])
    written.unlink(missing_ok=True)
    if "field" in reading or data[3:4] > b"\xf0":  # only the commands keep records whole
        flags = {"from": format, "to": to, "output": written, "tagset": tagset} | reading
        spelt = [f"--{name.replace('_', '-')}={value}" for name, value in flags.items() if value]
        with redirect_stderr(io.StringIO()):
            main(["convert" if "field" in reading else "tag", str(given), *spelt])
        return

    sentences = list(wordclass.read(given, format, **reading))
    wordclass.write(sentences, written, to, tagset=tagset)
    if to not in (*TAGGED, "words") or (format == to and reading):
        return
    if (
        format == to == "vertical"
        and len({len(r) for s in sentences for r in notes_of(s).tokens}) > 1
    ):
        return  # it keeps its own layout, which ragged rows leave in doubt
    try:
        again = list(wordclass.read(written, to))
    except wordclass.Error as error:
        raise AssertionError(f"our own {to} is refused") from error
    before, after = ([sentence for sentence in side if sentence] for side in (sentences, again))
    assert [s.words for s in before] == [s.words for s in after]
    if to != "words" and not tagset and all(s.xpos and not s.upos for s in before):
        assert [s.xpos for s in before] == [s.xpos for s in after]
