"""Scores as one self-contained page: a confusion matrix whose cells lead to errors in context."""

from math import sqrt

from wordclass.display.pages import escaped, opening
from wordclass.display.style import meaning
from wordclass.evaluation import report
from wordclass.evaluation.figures import Column, Confusion, Figures

_MATRIX_TAGS = 50
_CONFUSIONS = 40
_LONG_TAG = 8  # characters; a longer tag gets a number to stand for it over its column

_CSS = """\
h1{margin:.5rem 0 0;font-size:1.7rem}
h2{margin:3rem 0 0;padding-top:1rem;border-top:1px solid #8884}
h3{margin:2rem 0 .3rem;font-size:1.05rem}
p{margin:.3rem 0 .8rem;color:var(--faint)}
.note{padding:.7rem 1rem;border-left:4px solid #d9822b;background:#d9822b22;color:inherit}
.cards{display:flex;flex-wrap:wrap;gap:1rem;margin:1.2rem 0}
.cards div{min-width:8rem;padding:.8rem 1.2rem;border-radius:.7rem;background:var(--panel)}
.cards b{display:block;font-size:2rem;line-height:1.2}
.scroll{overflow-x:auto;margin-bottom:1rem}
table{border-collapse:collapse;font-size:.9rem;font-variant-numeric:tabular-nums}
th{font-weight:600}
.figures :is(td,th){padding:.25rem 0 .25rem 1.8rem;text-align:right;border-bottom:1px solid #8883}
.figures :is(td,th):first-child{padding-left:0;text-align:left}
.figures th{color:var(--faint)}
.matrix{font-size:.72rem}
.matrix td{min-width:3em;height:2.4em;padding:0;text-align:center;border:1px solid #8882}
.matrix th{padding:.3em .5em;text-align:right;white-space:nowrap}
.matrix thead th{padding:.4em 0;text-align:center;vertical-align:bottom}
.matrix thead span{writing-mode:vertical-rl;rotate:180deg}
.matrix tbody tr:hover{background:var(--panel)}
.matrix .right{background:#2f9e6626;color:var(--faint)}
.matrix a{display:block;color:inherit;font-weight:600}
details{border-bottom:1px solid #8883}
summary{padding:.4rem 0;cursor:pointer}
summary span,.examples td:last-child{color:var(--faint)}
.examples{width:100%;margin-bottom:.6rem;table-layout:fixed;scroll-margin-top:4rem}
.examples td{padding:.1rem .2rem;overflow-wrap:anywhere}
.examples td:first-child{width:40%;text-align:right}
.examples td:last-child{width:8rem;text-align:right;font-size:.8rem}
.examples:target{background:var(--panel)}
mark{padding:.05em .3em;border-radius:.3em;background:#e5484d33;color:inherit;font-weight:600}
"""


def page(scores: Figures) -> str:
    headline = {report.title(name): own.accuracy for name, own in scores.columns.items()}
    headline |= {f"{report.title(name)} F1": own.f1 for name, own in scores.spans.items()}
    cards = "".join(f"<div>{name}<b>{figure:.2f}</b></div>" for name, figure in headline.items())
    parts = [
        opening("Tagger evaluation", _CSS),
        f"<body>\n<h1>Tagger evaluation</h1>\n<p>{report.heading(scores)}</p>",
        *(f'<p class="note">{escaped(note)}</p>' for note in scores.notes),
        f'<div class="cards">{cards}</div>',
        _figures(report.retrievals("splitting", scores.splitting)) if scores.splitting else "",
        _figures(report.accuracies(scores)) if scores.columns else "",
        f"<p>{' '.join(report.on_confidence(scores))}</p>",
        *(_figures(table) for own in scores.spans.items() for table in report.span_tables(*own)),
        *(_section(name, column) for name, column in report.detailed(scores)),
        "</body>\n</html>\n",
    ]
    return "\n".join(parts)


def _figures(table: report.Table) -> str:
    rows = (
        "".join(f"<td>{escaped(cell)}</td>" if number else f"<th>{cell}</th>" for cell in row)
        for number, row in enumerate(table)
    )
    return _table("figures", "".join(f"<tr>{row}</tr>\n" for row in rows))


def _table(kind: str, rows: str) -> str:
    return f'<div class="scroll"><table class="{kind}">\n{rows}</table></div>'


def _section(name: str, column: Column) -> str:
    shown = column.confusions[:_CONFUSIONS]
    anchors = {(c.gold, c.predicted): f"{name}-{rank}" for rank, c in enumerate(shown, 1)}
    parts = [
        "<h3>The commonest errors, in context</h3>" * bool(shown),
        *(_errors(c, anchors[c.gold, c.predicted], rank < 5) for rank, c in enumerate(shown)),
    ]
    if column.tags:
        parts = [
            "<h3>Confusion matrix</h3>",
            "<p>A row for each gold tag, and a column for each predicted one.",
            f"These are the {_MATRIX_TAGS} commonest tags." * (len(column.tags) > _MATRIX_TAGS),
            "Underlined counts lead to examples." * bool(shown) + "</p>",
            _matrix(column, anchors),
            *parts,
            "<h3>Precision and recall</h3>",
            _figures(report.retrievals(report.title(name), column.tags)),
        ]
    return "\n".join([f"<h2>{report.title(name)}</h2>", *parts])


def _matrix(column: Column, anchors: dict[tuple[str, str], str]) -> str:
    tags = list(column.tags)[:_MATRIX_TAGS]
    wrong = {(c.gold, c.predicted): c.count for c in column.confusions}
    most = max(wrong.values(), default=1)

    def cell(gold: str, predicted: str) -> str:
        found = column.tags[gold]
        if gold == predicted:
            return f'<td class="right">{round(found.gold * (found.recall or 0) / 100)}</td>'
        if not (count := wrong.get((gold, predicted))):
            return "<td></td>"
        anchor = anchors.get((gold, predicted))
        return (
            f'<td title="{escaped(gold)} tagged as {escaped(predicted)}" '
            f'style="background:rgb(229 72 77/{0.05 + 0.7 * sqrt(count / most):.2f})">'
            + (f'<a href="#{anchor}">{count}</a></td>' if anchor else f"{count}</td>")
        )

    numbered = max(map(len, tags)) > _LONG_TAG
    heads, rows = "", ""
    for number, tag in enumerate(tags, 1):
        start = f'<th title="{escaped(meaning(tag) or tag)}">'
        heads += f"{start}<span>{number if numbered else escaped(tag)}</span></th>"
        rows += f"<tr>{start}{escaped(tag)}{f' ({number})' * numbered}</th>"
        rows += "".join(cell(tag, predicted) for predicted in tags) + "</tr>\n"
    return _table("matrix", f"<thead><tr><th></th>{heads}</tr></thead>\n<tbody>\n{rows}</tbody>")


def _errors(confusion: Confusion, anchor: str, opened: bool) -> str:
    gold, predicted = (
        f'<b title="{escaped(meaning(tag))}">{escaped(tag)}</b>'
        for tag in (confusion.gold, confusion.predicted)
    )
    rows = "".join(
        f"<tr><td>{escaped(e.before)}</td><td><mark>{escaped(e.word)}</mark> "
        f"{escaped(e.after)}</td><td>sentence {e.sentence:,}</td></tr>\n"
        for e in confusion.examples
    )
    # A browser opens the <details> around the target of a link.
    return (
        f"<details{' open' * opened}><summary>{gold} tagged as {predicted} "
        f'<span>× {confusion.count:,}</span></summary>\n<table class="examples" id="{anchor}">\n'
        f"{rows}</table></details>"
    )
