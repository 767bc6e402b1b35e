"""The chart of the categories that one word passed through."""

from collections.abc import Sequence

from incremental_pos.plots import theme
from incremental_pos.plots.axes import Dated, development_axis, with_ages
from incremental_pos.plots.theme import Row, Spec


def history_spec(
    rows: list[Row], notes: list[str], x: str, places: Sequence[Dated], log: bool = False
) -> Spec:
    """A row for each `snapshot` that knew a word, with `x`, `at`, `category` (its name) and `count`.

    One of them may be marked `now`. A last row, marked `said`, is where the child first said the word.
    `places` has each snapshot's position on the axis, and its age.
    """
    along = development_axis(x, [position for position, _ in places], log)
    along["scale"]["clamp"] = True
    axis = {"grid": True, "labelFontSize": 12, "labelColor": theme.INK}
    y = {"field": "category", "type": "nominal", "title": None, "sort": theme.BY_ROW, "axis": axis}
    size: Spec = {"field": "count", "type": "quantitative", "title": "Times heard"}
    size |= {"scale": {"range": [16, 120], "zero": False}, "legend": None}
    path = {"order": {"field": "snapshot", "type": "quantitative"}, "detail": {"field": "spell"}}
    tooltip = theme.tooltips(at="", category="", count=",.1~f")
    in_left_half = "scale('x', datum.x) < width / 2"
    said = {"type": "text", "text": "First said", "y": {"expr": "height - 6"}, "color": theme.COLOURS[1]}
    said |= {
        "align": {"expr": f"{in_left_half} ? 'left' : 'right'"},
        "dx": {"expr": f"{in_left_half} ? 4 : -4"},
    }

    def layer(test: str, mark: Spec, **encoding: object) -> Spec:
        return {"transform": [{"filter": test}], "mark": mark, "encoding": {"x": along} | encoding}

    dot = {"type": "circle", "opacity": 1, "stroke": "white", "strokeWidth": 0.8}
    spec = {
        "width": 400,
        "height": {"step": 28},
        # A line is broken wherever the word was forgotten.
        "transform": [theme.NUMBER_ROWS, {"calculate": "datum.snapshot - datum.row", "as": "spell"}],
        "layer": [
            layer("!datum.said", {"type": "line", "color": theme.GREY, "strokeWidth": 1}, y=y, **path),
            layer("datum.said", {"type": "rule", "color": theme.COLOURS[1], "strokeDash": [4, 2]}),
            layer("datum.said", said),
            layer("!datum.said", dot, y=y, size=size, tooltip=tooltip),
            layer("datum.now", {"type": "point", "size": 280, "color": theme.INK}, y=y),
        ],
    }
    is_log = x == "tokens" and along["scale"].get("type") == "log"
    notes = [*notes, "A larger dot has been heard more often"]
    return theme.themed(with_ages(spec, along, places) if is_log else spec, rows, notes)
