"""The picture of a song as HTML, for a notebook or as a page. It runs no script and loads nothing."""

from base64 import b64encode
from html import escape
from pathlib import Path

from songform.display import captions
from songform.display.chart import Chart, Span, chart_of
from songform.display.colours import colour_of, ink_on
from songform.display.heat_map import heat_map
from songform.song import Song

_STYLE = Path(__file__).with_name("view.css")
_PAGE = """<!doctype html>
<html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="{scheme}">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{title}</title>
<body style="max-width: 80rem; margin: auto; padding: clamp(.75rem, 3vw, 2rem)">
{view}
</body>
</html>
"""  # noqa: E501


def notebook_view(song: Song) -> str:
    """A fragment that takes its text colour and background from the page around it."""
    return _view(chart_of(song), "string")


def page(song: Song, *, similarity: str = "string", against: Song | None = None, dark: bool = False) -> str:
    """A whole page. It is light or dark as its reader's system is, unless `dark` is set."""
    chart = chart_of(song, similarity=similarity, against=against)
    scheme = "dark" if dark else "light dark"
    return _PAGE.format(scheme=scheme, title=escape(chart.title or song.form), view=_view(chart, similarity))


def _view(chart: Chart, similarity: str) -> str:
    rows = len(chart.lines)
    columns = {
        "names": [_name(span) for span in chart.spans],
        "words": [_words(span, chart) for span in chart.spans],
        "matrix": [
            f'<img alt="The {similarity} similarity of each two lines" '
            f'src="data:image/png;base64,{b64encode(heat_map(chart.matrix)).decode()}">',
            *[f"<div {_placed(span)}></div>" for span in chart.spans],
        ],
    }
    key = [f"{similarity.capitalize()} similarity: the stronger the colour, the more alike two lines are."]
    if chart.has_unsure_border:
        key.append("A dashed border is unsure.")
    if chart.rival_spans:
        columns["names sf-rivals"] = [_name(span) for span in chart.rival_spans]
        key.append("Predicted sections are on the left, and yours on the right.")
    cells = "\n".join([f'<div class="sf-{name}">{"".join(parts)}</div>' for name, parts in columns.items()])
    # Jupyter's MathJax would set whatever stands between two dollar signs as a formula.
    return (
        f'<div class="sf-song tex2jax_ignore mathjax_ignore" style="--rows:{rows}">\n'
        f"<style>{_STYLE.read_text(encoding='utf-8')}</style>\n"
        f'<div class="sf-title"><bdi>{escape(chart.title)}</bdi></div>\n'
        f'<div class="sf-note">{escape(chart.summary)}</div>\n'
        f'<div class="sf-chart">\n{cells}\n</div>\n'
        f'<div class="sf-note">{" ".join(key)}</div>\n'
        "</div>"
    )


def _name(span: Span) -> str:
    name = captions.section_title(span.section)
    doubt = "?" if captions.is_unsure(span.section.label_confidence) else ""
    hint = ", ".join(filter(None, [name, captions.doubts(span.section)]))
    return f'<div {_placed(span)} title="{escape(hint)}">{escape(name)}{doubt}</div>'


def _words(span: Span, chart: Chart) -> str:
    lines = map(escape, chart.lines[span.start : span.end])
    rows = "".join([f'<div dir="auto" title="{line}">{line}</div>' for line in lines])
    return f"<div {_placed(span)}>{rows}</div>"


def _placed(span: Span) -> str:
    section, start, end = span
    border = "none" if not start else "dashed" if captions.is_unsure(section.border_confidence) else "solid"
    colours = f"--colour:{colour_of(section.label)};--ink:{ink_on(section.label)}"
    return f'style="--start:{start};--size:{end - start};--border:{border};{colours}"'
