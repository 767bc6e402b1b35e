"""The look that all charts share.

Charts are built as plain Vega-Lite specifications, each with one table, so that a report needs neither
Altair nor pandas. `as_chart` turns one into an Altair object.
"""

import json
import re
from collections.abc import Iterable, Sequence
from itertools import cycle, islice
from typing import TYPE_CHECKING, Any, TypeAlias
from unicodedata import east_asian_width

if TYPE_CHECKING:
    import altair as alt

Spec = dict[str, Any]
Row = dict[str, Any]
Chart: TypeAlias = "alt.Chart | alt.LayerChart | alt.FacetChart"

INK, MUTED, GREY = "#1d2733", "#566270", "#8b949e"
# Okabe and Ito's colours. A series also has its own dash and shape, so none is told by colour alone.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", INK)
DASHES = ([1, 0], [6, 2], [2, 2], [8, 2, 2, 2], [14, 4], [8, 2, 2, 2, 2, 2])
SHAPES = ("square", "triangle-up", "diamond", "cross", "triangle-down", "triangle-right")
SYNTHETIC = "Synthetic data"
# An unsorted axis would keep the order of the first rows that it was given, as the slider moves.
NUMBER_ROWS, BY_ROW = {"window": [{"op": "row_number", "as": "row"}]}, {"field": "row", "op": "min"}

_NOTE_WIDTH, _LETTER_WIDTH = 110, 5.5
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_TEXT = {"labelFontSize": 11, "labelColor": MUTED, "titleFontSize": 12, "titleFontWeight": "normal"}
_CONFIG: Spec = {
    "font": "Helvetica, Arial, Liberation Sans, sans-serif",
    "background": "white",
    "padding": 8,
    "lineBreak": "\n",
    "view": {"stroke": None},
    "facet": {"spacing": 22},
    "axis": _TEXT | {"titleColor": INK, "domainColor": GREY, "tickColor": GREY, "gridColor": "#e9ecef"},
    "axisX": {"grid": False, "titlePadding": 8, "labelFlush": False},
    "axisY": {"domain": False, "ticks": False, "labelPadding": 6, "titlePadding": 8, "labelLimit": 320},
    "header": {"labelFontSize": 12.5, "labelFontWeight": "bold", "labelColor": INK, "labelAnchor": "start"},
    "legend": _TEXT | {"orient": "bottom", "labelFontSize": 12, "labelColor": INK, "labelLimit": 420},
    "title": {
        "anchor": "start",
        "fontSize": 12,
        "fontWeight": "normal",
        "color": MUTED,
        "offset": 12,
        "lineHeight": 16,
    },
    "mark": {"color": COLOURS[0]},
}


def themed(spec: Spec, rows: Sequence[Row], notes: Iterable[str] = ()) -> Spec:
    """Notes go above the chart, so that they stay with it when it is saved."""
    lines: list[str] = []
    for note in filter(None, notes):
        if lines and len(lines[-1]) + len(note) < _NOTE_WIDTH:
            lines[-1] += f" · {note}"
        else:
            lines.append(note)
    title = {"title": "\n".join(lines)} if lines else {}
    return spec | {"data": {"values": rows}, "config": _CONFIG} | title


def with_legend(spec: Spec, names: Iterable[str], width: float, symbol_width: int = 30) -> Spec:
    """Wraps the legend to this width. Its entries' widths are noted, so that a report can wrap it again."""
    entries = [round(symbol_width + 1.1 * text_width(name)) for name in names]
    columns = 0 if sum(entries) <= width else max(1, int(width // max(entries)))
    config = _CONFIG | {"legend": _CONFIG["legend"] | {"columns": columns}}
    return spec | {"config": config, "usermeta": {"legend": entries}}


def text_width(text: str) -> float:
    """Roughly, in pixels at the size of a label."""
    wide = 0 if text.isascii() else sum(east_asian_width(letter) in "WF" for letter in text)
    return _LETTER_WIDTH * (len(text) + wide)


def as_chart(spec: Spec) -> Chart:
    import altair as alt
    from altair.utils.schemapi import debug_mode

    # Altair validates a chart when it is shown or saved. Here it would validate every part, and every row.
    kind = alt.FacetChart if "facet" in spec else alt.LayerChart if "layer" in spec else alt.Chart
    with debug_mode(False):
        chart = kind.from_dict(legible(spec | {"data": {"values": []}}), validate=False)
    chart.data = legible(spec["data"])
    chart.title = legible(spec.get("title", alt.Undefined))  # As plain text, for callers to extend.
    return chart


def named(names: Sequence[str]) -> Spec:
    """Labels for a field that holds numbers. Vega trips over keys such as `__proto__`, so text isn't one."""
    return {"labelExpr": lookup(names, "value")}


def lookup(names: Sequence[str], field: str) -> str:
    # Vega misreads strings such as "if" and "constructor" in an expression, so each has a space before it.
    return f"slice({json.dumps([f' {legible(name)}' for name in names])}[datum.{field}], 1)"


def legible(value: Any) -> Any:
    """Replaces characters that SVG can't hold. One would crash the renderer, and Python with it."""
    if isinstance(value, dict):
        return {key: legible(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return list(map(legible, value))
    return _NOT_XML.sub("\ufffd", value) if isinstance(value, str) else value


def numbered(styles: Iterable[Any], count: int, last: Any = None) -> Spec:
    """A scale that gives the numbers below `count` a style each, and `count` itself the `last` style."""
    chosen = [*islice(cycle(styles), count), *([] if last is None else [last])]
    return {"domain": list(range(len(chosen))), "range": chosen}


def tooltips(**fields: str) -> list[Spec]:
    """Each field, with its number format or ""."""
    return [
        {"field": field, "type": "quantitative", "format": form} if form else {"field": field}
        for field, form in fields.items()
    ]
