"""Panels of lines, with bands and a baseline: the form that every curve takes."""

import math
from collections.abc import Iterable, Mapping, Sequence

from incremental_pos.evaluation.measures import TRIVIAL
from incremental_pos.plots import theme
from incremental_pos.plots.axes import ABBREVIATED
from incremental_pos.plots.theme import Row, Spec

_MOST_MARKERS = 12
_GUTTER, _KEY_WIDTH = 22, 54
_BASELINE_DASH, _IS_OWN_BASELINE = [3, 5], "isValid(datum.of)"


def lines(
    rows: Sequence[Row],
    x: Spec,
    notes: Iterable[str],
    y: str = "Score",
    counts: bool = False,
    order: Iterable[str] = (),
    apart: bool = False,
    zero: bool = True,
    titles: Mapping[str, str] | None = None,
) -> Spec:
    """Rows hold `measure` (the panel), `line`, `x` and `value`, and `at`, which is `x` in words.

    They may hold a band's `low` and `high`, and `gaps`, which breaks the line wherever it changes.
    A baseline's rows may say which line it is `of`, and then have that line's colour.
    `order` names lines that keep their colours from chart to chart, even where one has no rows.
    `apart` gives each panel a scale of its own, and such scales reach to 0 if `zero`.
    `titles` has the heading of any panel that is not its name.
    """
    panels = _numbers(row["measure"] for row in rows)
    series = _numbers([*order, *(row["line"] for row in rows if row["line"] != TRIVIAL)])
    table = [
        row
        | {"panel": panels[row["measure"]], "step": step}
        | {"series": series.get(row.get("of") or row["line"], len(series))}
        for step, row in enumerate(rows)
    ]
    names = list(series) + [TRIVIAL] * any(row["line"] == TRIVIAL for row in rows)
    # Panels of shares have one scale. Counts, and scores such as bits, each need their own.
    shares = not (counts or apart) and all(-1 <= row["value"] <= 1 for row in rows)
    scale = {"domain": _score_range(rows), "clamp": True} if shares else {"zero": zero}
    value: Spec = {"field": "value", "type": "quantitative", "title": y, "scale": scale}
    value["axis"] = {"tickCount": 5, **(ABBREVIATED if counts else {})}
    width, height = (440, 260) if len(panels) == 1 else (235, 180 if len(panels) <= 4 else 130)
    header = theme.named([(titles or {}).get(panel, panel) for panel in panels])
    columns = 2 if len(panels) in (2, 4) else min(len(panels), 3)  # No wider than a printed page.
    spec = {
        "facet": {"field": "panel", "type": "ordinal", "title": None, "header": header},
        "columns": columns,
        "spec": {"width": width, "height": height, "layer": _layers(table, x, value, names, counts)},
        "resolve": {"scale": {"x": "independent", "y": "shared" if shares else "independent"}},
    }
    return theme.with_legend(theme.themed(spec, table, notes), names, columns * (width + _GUTTER), _KEY_WIDTH)


def _layers(table: list[Row], x: Spec, y: Spec, names: list[str], counts: bool) -> list[Spec]:
    baseline = names[-1] == TRIVIAL
    legend = theme.named(names) | {"title": None, "direction": "horizontal", "columnPadding": 18}
    legend |= {"symbolType": "stroke", "symbolSize": 700, "symbolStrokeWidth": 2, "symbolOpacity": 1}
    legend |= {"orient": "top", "offset": 14, "symbolFillColor": "transparent"}

    def by_series(styles: Iterable[object], of_baseline: object) -> Spec:
        scale = theme.numbered(styles, len(names) - baseline, of_baseline if baseline else None)
        return {"field": "series", "type": "nominal", "scale": scale, "legend": legend if names[1:] else None}

    colour = by_series(theme.COLOURS, theme.GREY)
    place = {"x": x, "y": y}
    order: Spec = {"order": {"field": "step", "type": "quantitative"}, "detail": {"field": "gaps"}}
    form = ",.0f" if counts else ".3f"
    tips = {"line": "", "at": "", "value": form}
    layers: list[Spec] = []
    if any("low" in row for row in table):
        tips |= {"low": form, "high": form}
        band = {"x": x, "y": y | {"field": "low"}, "y2": {"field": "high"}}
        if x["type"] == "ordinal" and len(names) - baseline == 1:
            layers.append({"mark": {"type": "rule", "color": theme.COLOURS[0]}, "encoding": band})
        # A baseline's rows would break the band of the line whose colour they have.
        area = {"transform": [{"filter": f"!{_IS_OWN_BASELINE}"}], "mark": {"type": "area", "opacity": 0.14}}
        layers.append(area | {"encoding": band | {"fill": colour}})
    dashes = {"stroke": colour, "strokeDash": by_series(theme.DASHES, _BASELINE_DASH)}
    if any("of" in row for row in table):
        tips["of"] = ""
        dashes["strokeDash"] |= {"condition": {"test": _IS_OWN_BASELINE, "value": _BASELINE_DASH}}
        order["detail"] = [{"field": "gaps"}, {"field": "of"}]
    line = {"type": "line", "strokeWidth": 1.8, "strokeJoin": "round"}
    layers.append({"mark": line, "encoding": place | order | dashes})
    # Where markers would crowd the line they are invisible, and only give tooltips.
    few = len(table) <= _MOST_MARKERS * len({(row["panel"], row["series"], "of" in row) for row in table})
    marker: Spec = {"type": "point", "filled": True, "size": 34 if few else 90, "aria": False}
    is_score = f"datum.series < {len(names) - baseline} && !{_IS_OWN_BASELINE}"
    marker["opacity"] = {"expr": f"{is_score} ? 1 : 0"} if few else 0
    layers.append({"mark": marker, "encoding": place | {"fill": colour, "tooltip": theme.tooltips(**tips)}})
    # Headroom for a marker in every panel, or one with a high score would have its heading pushed up.
    room = {"mark": {"type": "point", "opacity": 0, "size": 100, "y": 0, "aria": False}}
    return [*layers, room | {"transform": [{"aggregate": [{"op": "count", "as": "rows"}]}]}]


def _score_range(rows: Sequence[Row]) -> list[float]:
    """Whole tenths, up to 1. Only a score that is below chance takes it under 0."""
    scores = [row[field] for row in rows for field in ("value", "low", "high") if field in row]
    least = max(min(scores), min(0, *(row["value"] for row in rows)))
    low = min(9, math.floor(10 * least))
    return [low / 10, min(10, max(low + 1, math.ceil(10 * max(scores)))) / 10]


def _numbers(names: Iterable[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(dict.fromkeys(names))}
