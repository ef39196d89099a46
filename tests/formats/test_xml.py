import random
import re
from functools import partial
from xml.dom import minidom
from xml.etree import ElementTree

import pytest

import wordclass
from wordclass.errors import InputError
from wordclass.formats import streams
from wordclass.formats.inputs import inputs
from wordclass.formats.items import flattened
from wordclass.formats.jobs import by_file
from wordclass.formats.options import Reading, Writing
from wordclass.formats.output import writer_for
from wordclass.formats.xml import lexing, outline, reading
from wordclass.pipeline.stages import Pipeline
from wordclass.splitting import Tokenizer
from wordclass.tagger import pipeline_of

TEI = "http://www.tei-c.org/ns/1.0"
OURS = re.compile(r"</?(tei:)?(s|w|pc)( [^>]*)?>")


SPLITTING = Pipeline(partial(Tokenizer, "english", multiwords={"dux": ["de", "le"]}))


@pytest.fixture(scope="module")
def tagging():
    return pipeline_of(wordclass.load()).only(("upos", "xpos"))


@pytest.fixture
def woven(saved):
    def weave(content, pipeline=SPLITTING, threads=1, **options):
        writer = writer_for("xml", Writing(**options))
        files = inputs(saved(content, "a.xml"), None, Reading(), True)
        jobs = by_file(pipeline, files, Reading(), lambda _, items: items, threads)
        return b"".join(writer.encoded((items for _, items in jobs), threads)).decode()

    return weave


@pytest.fixture
def prose(parsed):
    return lambda content: [" ".join(sentence.words) for sentence in parsed(content, "xml")]


def short(xml):
    """Words in braces, and sentences in brackets."""
    xml = re.sub(r' part="(.)">', r">\1:", xml)
    for tag, mark in {"<w>": "{", "<pc>": "{", "</w>": "}", "</pc>": "}"}.items():
        xml = xml.replace(tag, mark)
    return xml.replace("<s>", "[").replace("</s>", "]")


def test_tei_gains_sentences_and_tagged_words(woven, tagging):
    head = (
        f"<?xml version='1.0' encoding='utf-8'?>\r\n<!-- A remark. -->\r\n<TEI xmlns='{TEI}'>"
        "<teiHeader><title>A title. <![CDATA[<kept>]]></title></teiHeader>\r\n<text><p  n = '1'>"
    )
    assert woven(f"{head}Boats don't sink.</p></text></TEI>\r\n", tagging) == (
        f'{head}<s><w pos="NNS">Boats</w> <w pos="VBP">do</w><w pos="RB">n\'t</w> '
        '<w pos="VB">sink</w><pc pos=".">.</pc></s></p></text></TEI>\r\n'
    )


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        ("<hi>O</hi>nce up<hi>on</hi>", "[{<hi>O</hi>nce} {up<hi>on</hi>}]"),
        ("<hi>Big</hi> cats <hi>nap.</hi>", "[<hi>{Big}</hi> {cats} <hi>{nap}{.}</hi>]"),
        ("<q>Go. Run.</q>", "<q>[{Go}{.}] [{Run}{.}]</q>"),
        ("<hi>big bo</hi>ok", "[<hi>{big} {I:bo}</hi>{F:ok}]"),
        ("We <q>go. They</q> stay", "[I:{We}] <q>[F:{go}{.}] [I:{They}]</q> [F:{stay}]"),
        ("ca<!-- c -->t<?pi x?>s ex<pb/>it", "[{ca<!-- c -->t<?pi x?>s} {ex<pb/>it}]"),
        ("one<lb/>two", "[{one}<lb/>{two}]"),
        ("exam-\n <lb break='no'/>ple", "[{exam-\n <lb break='no'/>ple}]"),
        ("A cat<note>See. It</note> sat", "[{A} {cat}<note>{See}{.} {It}</note> {sat}]"),
        ("Go.<note>See.</note> Run", "[{Go}{.}]<note>[{See}{.}]</note> [{Run}]"),
        (
            "<choice> <sic>teh</sic> <corr>the</corr> </choice> end",
            "[<choice> <sic>teh</sic> <corr>{the}</corr> </choice> {end}]",
        ),
        ("AT&amp;T &lt; caf&#233; &#x1F600;", "[{AT&amp;T} {&lt;} {caf&#233;} {&#x1F600;}]"),
        ("<![CDATA[a < b]]> c", "[{a} {&lt;} {b} {c}]"),
        ("<s n='1'>Go. Run</s><s>On</s> In", "<s n='1'>{Go}{.} {Run}][{On}] [{In}]"),
        ("<w>New York</w> <w>can</w>not", "[{New York} {can}{not}]"),
        ("<w n='1'>Hi</w>", "[<w n='1'>Hi}]"),
        ("of dux", '[{of} {dux<w norm="de"/><w norm="le"/>}]'),
        (
            "See:<list><item>One</item></list>now",
            "[{See}{:}]<list><item>[{One}]</item></list>[{now}]",
        ),
    ],
)
def test_new_elements_nest_among_the_old(woven, given, wanted):
    once = woven(f"<p>{given}</p>")
    assert short(once) == f"<p>{wanted}</p>"
    assert woven(once) == once


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        ("<r><a><title>One</title><name>Two</name></a><a>Three</a></r>", ["One", "Two", "Three"]),
        ("<r><x><y>The</y> <z>big</z> c<y>a</y>t</x></r>", ["The big cat"]),
        ("<note><to>Ann</to><choice>Yes</choice><del>No</del></note>", ["Ann", "Yes", "No"]),
        ("<p>A cat<note>A note.</note> sat. On it</p>", ["A cat sat .", "On it", "A note ."]),
        ("<p>an ex-\r\n<pb break='no'/><fw>12</fw> <lb break='no'/>it</p>", ["an exit"]),
        ("<p>a <app><rdg>b</rdg><lem>c</lem></app> <del>d</del><add>e</add></p>", ["a c e"]),
        ("<p>one\n\n<pb/>\n\ntwo\u2029three</p>", ["one two three"]),
        ("<html><head><title>T</title></head><p>A<script>b</script></p></html>", ["A"]),
        ("<p>of <w>du<w norm='de'/><w norm='le'/></w></p>", ["of de le"]),
        ("<TEI><teiHeader>Only this</teiHeader></TEI>", []),
    ],
)
def test_prose(prose, given, wanted):
    assert prose(given) == wanted


def test_new_elements_take_teis_prefix(woven):
    inner = f'<tei:TEI xmlns:tei="{TEI}"><tei:p>Go</tei:p></tei:TEI>'
    given = f'<o:a xmlns:o="o">{inner}<o:b>On</o:b></o:a>'
    tagged = woven(given)
    assert "<tei:p><tei:s><tei:w>Go</tei:w></tei:s></tei:p>" in tagged
    assert "<o:b><s><w>On</w></s></o:b>" in tagged
    assert OURS.sub("", tagged) == given


def test_old_words_get_new_tags_and_keep_the_rest(woven, tagging):
    given = "<s><w pos = 'x' n='pos=\"1\"' lemma='own'>Boats</w> <w\n>sink</w></s>"
    assert woven(given, tagging) == (
        '<s><w pos="NNS" n=\'pos="1"\' lemma=\'own\'>Boats</w> <w pos="VBP"\n>sink</w></s>'
    )
    assert 'pos="NOUN"' in woven(given, tagging, tagset="upos")


def test_tagged_xml_reads_as_a_corpus(parsed, written):
    words, lemmas = ["<b>", '"&amp;', "]]>", "New York"], ['"><x y="', "&", "_", "a\tb c"]
    sentence = wordclass.Sentence(words, xpos=["'", "<", ">", "&"], feats=["A=B", "_", "_", "_"])
    sentence = wordclass.Sentence(words, None, sentence.xpos, sentence.feats, lemmas)
    page = written([sentence, sentence], "xml")
    assert [w.get("lemma") for w in ElementTree.fromstring(page).find(".//{*}s")] == lemmas
    for again in parsed(page, "xml"):
        assert (again.words, again.xpos, again.feats) == (words, sentence.xpos, sentence.feats)
        assert again.lemmas[:2] == lemmas[:2]
    assert ElementTree.fromstring(written([], "xml")).tag == f"{{{TEI}}}TEI"
    with pytest.raises(InputError, match=r"sentence 1: xml cannot hold .*x01"):
        written([wordclass.Sentence(["a\x01"])], "xml")


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "windows-1252", "UTF-16", "Shift_JIS"])
def test_the_declared_encoding_is_read_and_utf8_is_written(woven, encoding):
    word = "猫" if encoding == "Shift_JIS" else "café"
    given = f'<?xml version="1.0" encoding="{encoding}"?><p>{word}</p>'.encode(encoding)
    assert woven(given) == f'<?xml version="1.0" encoding="UTF-8"?><p><s><w>{word}</w></s></p>'


def test_entities_of_one_character_stay_and_longer_ones_are_written_out(woven):
    doctype = '<!DOCTYPE p SYSTEM "p.dtd" [<!ENTITY e "&#233;"><!ENTITY co "A <hi>&e;</hi> Co">]>\n'
    assert short(woven(f"{doctype}<p>caf&e; &co; &mdash;<style>&co;</style></p>")) == (
        f"{doctype}<p>[{{caf&e;}} {{A}} <hi>{{é}}</hi> {{Co}} {{&mdash;}}]<style>&co;</style></p>"
    )


def test_an_external_entity_is_never_read(woven, saved):
    other = saved("Private", "other.txt").as_uri()
    doctype = f'<!DOCTYPE p [<!ENTITY x SYSTEM "{other}"><!ENTITY % y SYSTEM "{other}">%y;]>'
    with pytest.warns(UserWarning, match="'&x;' is in another file"):
        assert woven(f"{doctype}<p>A &x;</p>") == f"{doctype}<p><s><w>A</w></s> &x;</p>"


def entities(count, first, times):
    later = (f'<!ENTITY e{n + 1} "{f"&e{n};" * times}">' for n in range(count))
    return f'<!DOCTYPE p [<!ENTITY e0 "{first}">{"".join(later)}]>\n'


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("<p>\n<hi>\n</p>", "line 3: the XML is malformed at column 3: mismatched tag"),
        ("<p>\nA & B</p>", "line 2: .* write & as &amp;"),
        ("<p>\n\n&nbsp;</p>", "line 3: .*undefined entity"),
        ("<p>Cut", "line 1: .*cut short"),
        ("", "line 1: .*empty"),
        ("<p/>\n<p/>", "line 2: .*one root"),
        (b"<p>\ncaf\xe9</p>", "line 2: the bytes are not UTF-8"),
        ('<?xml version="1.0" encoding="elvish"?><p/>', "line 1: .*elvish"),
        ("<p>\n" + "<a>" * (outline.DEEPEST + 1), "line 2: the elements nest more than 10,000"),
        (entities(12, "lol" * 20, 10) + "<p>&e12;</p>", "line 2: the entity '&e12;' passes"),
        (entities(12, "", 10) + "<p>&e12;</p>", "line 2: the entity '&e12;'"),
        (entities(12, "lol", 10) + "<p a='&e12;'/>", "line 2: its entities expand"),
        (entities(0, "x" * 100_000, 0) + f"<p>{'&e0;' * 1000}</p>", "line 2: the entities expand"),
        (entities(lexing.MOST_NESTED_ENTITIES + 1, "x", 1) + "<p/>", "line 1: the DOCTYPE passes"),
        ('<!DOCTYPE p [<!ENTITY a "&a;">]>\n<p>&a;</p>', "line 2: .*recursive"),
        ('<!DOCTYPE p [<!ENTITY a "<b>">]>\n<p>&a;</p>', "line 2: the entity '&a;' cannot"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_xml_gets_its_file_and_line(woven, given, message):
    with pytest.raises(InputError, match=rf"a\.xml, {message}"):
        woven(given)


def test_what_cannot_be_cut_into_jobs_has_a_limit(woven, monkeypatch):
    for module in (lexing, reading):
        monkeypatch.setattr(module, "LONGEST_MARKUP", 100_000)
    with pytest.raises(InputError, match="line 2: a tag or a comment passes"):
        woven("<p>\n<!--" + "x" * 500_000)
    with pytest.raises(InputError, match="in '<s>', a word or a sentence"):
        woven(f"<p>A<s>{'word ' * 100_000}</s></p>")


def test_one_long_paragraph_is_cut_only_where_sentences_end(saved, woven, monkeypatch):
    given = f"<p><q>{'The <hi>boats</hi> left early. Prof. Lee stayed behind. ' * 200}</q></p>"
    whole = woven(given)
    monkeypatch.setattr(reading, "PIECE_CHARACTERS", 300)
    for content in (given, whole):
        assert woven(content) == whole
        sizes = [len(own.markup) for own in reading.sections_of(streams.Input(saved(content)))]
        assert max(sizes) < 800


TEXTS = [
    *["The", "boats", "sank", "don't", "dux", "Mr.", "é😀", "猫。", "a-", ",", ".", "?"],
    '"', "]]",
    *[" "] * 9, ". ", "\n", "\r\n", "\n\n  ", "\xa0", "\xad", "\u2028", "&amp;", "&#10;", "&#233;",
    "<!-- <x> -->", "<?pi a?>", "<lb/>", "<lb break='no'/>", "<pb n='>'/>", "<x/>",
]  # fmt: skip
NAMES = ["hi", "q", "x", "y", "p", "item", "note", "choice", "sic", "corr", "del", "teiHeader"]
REWRITTEN = ["<![CDATA[a <b> ]]]>", "<![CDATA[]]>", "&one;", "&many;", "&#93;>"]
DOCTYPE = '<!DOCTYPE r [<!ENTITY one "é"><!ENTITY many "> A. <hi>B &one;</hi>]]">]>'


def random_content(chance, texts, names, depth=0):
    parts = []
    for _ in range(chance.randint(0, 9)):
        if depth < 4 and chance.random() < 0.25:
            name = chance.choice(names)
            inner = random_content(chance, texts, names, depth + 1)
            parts.append(f"<{name}>{inner}</{name.split()[0]}>")
        else:
            parts.append(chance.choice(texts))
    return "".join(parts)


def random_files(texts, names, count=10):
    for seed in range(count):
        chance = random.Random(seed)
        divisions = (f"<div>{random_content(chance, texts, names)}</div>" for _ in range(8))
        yield f"{DOCTYPE}<r>{''.join(divisions)}</r>"


def skeleton(xml):
    """All that a parser sees, but for elements of our three names that have no number."""

    def walk(node):
        if node.nodeType in (node.TEXT_NODE, node.CDATA_SECTION_NODE):
            return node.data
        inner = "".join(map(walk, node.childNodes))
        if node.nodeType != node.ELEMENT_NODE:
            return f"\0{node.nodeName} {node.nodeValue} {inner}\1"
        if node.tagName in ("s", "w", "pc") and not node.hasAttribute("n"):
            return inner
        attributes = [own for own in node.attributes.items() if own[0] != "pos"]
        return f"\0{node.tagName} {attributes} {inner}\1"

    return walk(minidom.parseString(xml).documentElement)


@pytest.fixture(params=[False, True], ids=["whole", "in small jobs"])
def jobs(request, monkeypatch):
    if request.param:
        monkeypatch.setattr(reading, "PIECE_CHARACTERS", 20)
        monkeypatch.setattr(reading, "LONGEST_PARAGRAPH", 60)
        monkeypatch.setattr(reading, "LONGEST_ASIDE", 40)
        monkeypatch.setattr(streams, "_PIECE_BYTES", 37)


def test_any_file_keeps_every_byte_and_has_all_its_words_marked(woven, saved, jobs):
    for given in random_files(TEXTS, NAMES):
        tagged = woven(given)
        assert OURS.sub("", tagged) == given
        root = ElementTree.fromstring(tagged)
        assert not root.findall(".//s//s") and not root.findall(".//teiHeader//w")
        words = [own for own in root.iter() if own.tag in ("w", "pc")]
        assert len(words) == len(root.findall(".//s//w")) + len(root.findall(".//s//pc"))
        files = inputs(saved(given, "a.xml"), None, Reading(), True)
        items = [item for _, (item,) in by_file(SPLITTING, files, Reading(), lambda _, own: own)]
        count = sum(map(len, flattened(items)))
        whole = [own for own in words if own.get("part") in (None, "F")]
        assert len(whole) - sum(own.get("norm") == "de" for own in words) == count


def test_any_file_keeps_its_text_and_elements_when_tagged_twice(woven, tagging, jobs):
    names = [*NAMES, "s n='1'", "w n='1'", "pc n='1'", "w n='1' part='I'", "w n='1' part='F'"]
    names += ["s n='1' part='I'", "s n='1' part='F'", "w n='1' norm='x'"]
    for given in random_files(TEXTS + REWRITTEN, names):
        once = woven(given)
        assert skeleton(given) == skeleton(once) == skeleton(woven(once, tagging, threads=2))
