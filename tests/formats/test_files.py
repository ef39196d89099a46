"""Paths, compression, encodings and limits."""

import bz2
import gzip
import lzma
import re

import pytest

from wordclass import formats
from wordclass.core.views import Sentence
from wordclass.errors import ArgumentTypeError, InputError, MissingFileError
from wordclass.formats.streams import LONGEST_LINE, LONGEST_SENTENCE

HELLO = [Sentence(["Héllo", "!"], xpos=["UH", "."])]


@pytest.mark.parametrize("suffix", ["", ".gz", ".bz2", ".xz", ".zst", ".GZ"])
@pytest.mark.parametrize("extension", [".conllu", ".pos", ".tsv", ".vrt", ".jsonl", ".CSV"])
def test_the_extension_names_the_format_and_compression(tmp_path, extension, suffix):
    formats.write(HELLO, path := tmp_path / f"corpus{extension}{suffix}")
    assert list(formats.read(path)) == HELLO
    if library := {".gz": gzip, ".bz2": bz2, ".xz": lzma}.get(suffix.lower()):
        assert "Héllo".encode() in library.decompress(path.read_bytes())


@pytest.mark.parametrize("name", ["a.txt.gz", "a.txt.xz", "a.txt.bz2", "a.txt.zst"])
def test_damaged_compression(tmp_path, name):
    formats.write(HELLO * 50, path := tmp_path / name, "words")
    for content in (path.read_bytes()[:-9], b"not compressed at all"):
        path.write_bytes(content)
        with pytest.raises(InputError, match=f"{name}: the compressed data is damaged"):
            list(formats.read(path))


def test_bytes_in_another_encoding_name_their_line_and_the_flag(saved):
    path = saved(b"fine\n" * 30_000 + b"caf\xe9 noir\n")
    with pytest.raises(InputError, match=r"corpus, line 30001: .* not UTF-8 .*--encoding"):
        list(formats.read_pieces(path))
    for encoding in ("klingon", "hex"):
        with pytest.raises(InputError, match="no encoding"):
            list(formats.read_pieces(path, encoding))


@pytest.mark.parametrize("text", ["The ferry left.", "Hi", "Паром ушёл, и всё. Рано.\r\n"])
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le"])
def test_utf16_without_its_mark_is_refused_until_it_is_named(saved, text, encoding):
    path = saved(text.encode(encoding))
    with pytest.raises(InputError, match=r"line 1: NUL .* UTF-16 without a byte order mark"):
        list(formats.read(path))
    assert "".join(formats.read_pieces(path, encoding)) == text.replace("\r", "")


def test_a_stray_nul_is_read(saved):
    assert "".join(formats.read_pieces(saved("a\0b\n"))) == "a\0b\n"


@pytest.mark.parametrize(
    ("content", "encoding", "message"),
    [
        ("Café".encode("utf-8-sig"), "cp1252", "mark of UTF-8, so it is not cp1252"),
        ("船".encode("utf-16"), "latin-1", "mark of UTF-16, so it is not latin-1"),
        ("Café".encode("utf-16"), None, "mark of UTF-16, .* Give utf-16 to"),
        ("\ufeffGo".encode("utf-16-le"), "utf-16-be", "mark of UTF-16"),
        ("Go".encode("utf-16-le"), "utf-16", "Give utf-16-le or utf-16-be"),
        (b"caf\xe9 " + "”".encode(), "Windows-1252", "such as utf-8 or utf-16. If .* mixes"),
        (b"{\\rtf1\\ansi The ferry}", None, "this is RTF"),
        (b"PK\3\4\x14\0", "cp1252", "this is a workbook"),
    ],
)
def test_what_is_not_the_text_that_was_named_is_refused_with_its_cause(
    saved, content, encoding, message
):
    with pytest.raises(InputError, match=message):
        list(formats.read(saved(content), encoding=encoding))


@pytest.mark.parametrize("text", ["BZh", "BZh is a signature.", "BZh9 is too."])
def test_text_may_start_as_bzip2_does(saved, text):
    assert "".join(formats.read_pieces(saved(text))) == text
    assert "".join(formats.read_pieces(saved(bz2.compress(text.encode())))) == text


def test_where_a_piece_ends_changes_nothing(saved):
    text = "é語 😀\r\n" * 40_000
    assert "".join(formats.read_pieces(saved(text))) == text.replace("\r", "")
    assert [s.words for s in formats.read(saved(text), "words")] == [["é語", "😀"]] * 40_000


def test_a_folder_gives_its_corpora_in_order_as_documents(tmp_path, saved, written):
    (tmp_path / "in/b").mkdir(parents=True)
    for name in ("in/b/2.pos", "in/a.pos", "in/.hidden.pos", "in/README.txt"):
        saved(f"{name}/NN", name)
    with pytest.warns(UserWarning, match="skipped notes: README.txt"):
        sentences = list(formats.read_corpus(tmp_path / "in"))
    assert [s.words for s in sentences] == [["in/a.pos"], ["in/b/2.pos"]]
    assert written(sentences, "slash") == "in/a.pos/NN\n\nin/b/2.pos/NN\n"
    assert written(sentences, "conllu").count("# newdoc id = ") == 2
    assert written(sentences, "vertical").count("</doc>\n") == 2
    for format in ("jsonl", "csv"):
        assert re.findall(
            r'^(?:{"document": ")?([\w/]+.pos)', written(sentences, format), re.M
        ) == ["a.pos", "b/2.pos"]


@pytest.mark.parametrize(
    ("files", "options"),
    [
        ({"ca01": "Hi/uh", "README": "The corpus"}, {"format": "slash"}),
        ({"ca01": "Hi/uh", "CONTENTS": "A. Press", "cats.txt": "ca01 news"}, {"format": "slash"}),
        ({"0001": "Hi", "cats.txt": "0001 trade"}, {}),
        ({"ca01": "Hi/uh", "categories.pickle": "(lp0"}, {"format": "slash"}),
        ({"a.txt": "Hi", "LICENSE.txt": "Free"}, {}),
        ({"a.tsv": "id\ttext\n1\tHi", "notes.txt": "Mine"}, {"field": "text"}),
    ],
)
def test_a_folders_notes_are_not_its_data(tmp_path, saved, files, options):
    for name, content in files.items():
        saved(content, name)
    with pytest.warns(UserWarning, match=f"skipped .*:.* {name}"):
        assert [s.words for s in formats.read(tmp_path, **options)] == [["Hi"]]


@pytest.mark.parametrize("format", ["conllu", "vertical", "slash", "words", "jsonl", "csv"])
def test_files_joined_with_their_byte_order_marks(written, parsed, format):
    text = "\ufeff" + written(HELLO * 2, format).removeprefix("\ufeff")
    assert [s.words for s in parsed(text * 2, format)] == [HELLO[0].words] * 4
    marked = [Sentence(["\ufeffa", "\ufeffb"], xpos=["X", "X"])] * 2
    assert [s.words for s in parsed(written(marked, format), format)] == [marked[0].words] * 2


def test_a_corpus_is_paths_or_sentences(saved):
    path = saved("Héllo/UH !/.", "a.pos")
    assert list(formats.read_corpus([path, str(path)])) == HELLO * 2
    assert list(formats.read_corpus(iter(HELLO))) == HELLO
    with pytest.raises(ArgumentTypeError, match="expected a Sentence, not list"):
        list(formats.read_corpus([["Hello"]]))
    with pytest.raises(InputError, match=r"a\.txt: no extension names its format. Give --from"):
        formats.read_corpus(saved("Hello/UH", "a.txt"))


def test_mistakes_are_found_at_the_call(tmp_path, saved):
    with pytest.raises(MissingFileError, match=r"gone\.conllu: no such file"):
        formats.read(tmp_path / "gone.conllu")
    with pytest.raises(InputError, match="'pdf' is not a format that can be read"):
        formats.read(saved("<p>", "a.html"), "pdf")
    with pytest.raises(InputError, match="'penn' is not a format that can be written"):
        formats.write(HELLO, tmp_path / "a.mrg")
    with pytest.raises(InputError, match="no tag set 'brown'"):
        formats.write(HELLO, tmp_path / "a.pos", tagset="brown")


def test_a_failed_write_leaves_the_old_file(tmp_path, saved):
    path = saved("old", "out.pos")
    with pytest.raises(InputError, match="sentence 2"):
        formats.write([*HELLO, Sentence(["a\nb"])], path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_raw_text_is_written_again_with_its_spacing(parsed, written):
    sentences = parsed("It's\nlate.  Go (now)!\n\n\nNo.", "text")
    assert written(sentences, "text") == "It's late. Go (now)!\n\nNo.\n"
    assert written(sentences, "paragraphs") == "It's late. Go (now)!\nNo.\n"
    assert written(sentences, "lines") == "It's late.\nGo (now)!\nNo.\n"
    assert parsed("It's", "text", tokenizer="generic")[0].words == ["It's"]


@pytest.mark.parametrize("format", ["words", "conllu", "vertical", "slash", "penn", "jsonl", "csv"])
def test_the_limit_on_a_line(parsed, format):
    with pytest.raises(InputError, match="line 2: the line passes the limit of 10,000,000"):
        parsed("\n" + "a" * (LONGEST_LINE + 1), format)


@pytest.mark.parametrize(
    ("format", "unit"),
    [
        ("words", "a "),
        ("slash", "a/X "),
        ("vertical", "a\tX\n"),
        ("conllu", "#\n"),
        ("penn", "(X a)"),
    ],
)
def test_the_limit_on_a_sentence(parsed, format, unit):
    with pytest.raises(InputError, match=r"line 1: the sentence .* limit of 100,000 words"):
        parsed("(" * (format == "penn") + unit * (LONGEST_SENTENCE + 5), format)


def test_a_long_line_within_the_limits_is_read_whole(parsed):
    (sentence,) = parsed("word " * LONGEST_SENTENCE, "words")
    assert len(sentence) == LONGEST_SENTENCE
    sentences = parsed("[ New\\ York/NNP ] ./. " * 30_000, "slash")
    assert (len(sentences), sentences[-1].words) == (30_000, ["New York", "."])


@pytest.mark.parametrize(
    "options",
    [{"separator": 3}, {"encoding": 8}, {"word_column": 1.5}, {"field": 2}, {"encodin": "ascii"}],
)
def test_a_wrong_option_gets_our_own_error(saved, options):
    with pytest.raises((InputError, ArgumentTypeError)):
        list(formats.read_corpus(saved("word\nGo", "a.csv"), **options))


def test_neither_an_open_file_nor_an_empty_name_is_taken_for_paths(saved):
    with saved("Go/VB").open() as file, pytest.raises(ArgumentTypeError, match="expected a path"):
        formats.read(file)
    with pytest.raises(InputError, match="name is empty"):
        formats.read("")


@pytest.mark.parametrize("name", ["corpus.XLSX", "corpus.zip", "corpus.rtf", "corpus.tar.gz"])
def test_workbooks_and_archives_are_refused(saved, name):
    path = saved("kept", name)
    with pytest.raises(InputError, match=r"not plain text\. Unpack it"):
        formats.read(path, "csv")
    with pytest.raises(InputError, match=r"not plain text\. Write"):
        formats.write(HELLO, path, "csv")
    assert path.read_text() == "kept"
