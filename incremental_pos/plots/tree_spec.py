"""How the rows of the tree of categories are drawn."""

from collections.abc import Sequence

from incremental_pos.plots import theme
from incremental_pos.plots.axes import Dated, log_tokens_axis, with_ages
from incremental_pos.plots.tag_names import CLASSES
from incremental_pos.plots.theme import Row, Spec
from incremental_pos.plots.tree_colours import COLOURS, MIXED

LABEL_ROOM = 195
_WIDTH, _NUMBER_ROOM, _EDGE = 880, 27, 8
# The bands stop short of the right edge, which is for their labels.
_BANDS_WIDTH = f"(width - min(0.45 * width, {LABEL_ROOM + _NUMBER_ROOM + 6}))"
_WORD = {"type": "text", "fontSize": 11, "color": theme.INK}
_PAST = "datum.x <= datum.now"
_TRANSFORMS = [
    {"calculate": "datum.y - datum.width / 2", "as": "top"},
    {"calculate": "datum.y + datum.width / 2", "as": "bottom"},
    {"calculate": "datum.part === 'now' ? datum.x : 0", "as": "now"},
    {"joinaggregate": [{"op": "max", "field": "now", "as": "now"}]},
]


def tree_spec(
    rows: Sequence[Row],
    notes: Sequence[str],
    span: tuple[float, float],
    height: float,
    ages: Sequence[Dated],
    classes: Sequence[int],
) -> Spec:
    """`classes` are those that the legend names. The report adds a word's `path` and `move` rows."""
    x = log_tokens_axis(*span)
    x["scale"]["range"] = [0, {"expr": _BANDS_WIDTH}]
    x["axis"] |= {"grid": True, "titleAnchor": "start"}
    y: Spec = {"field": "y", "type": "quantitative", "axis": None}
    y["scale"] = {"domain": [height + _EDGE, -_EDGE], "nice": False, "zero": False}
    key = {list(CLASSES)[number]: COLOURS[number] for number in classes} | {"Mixed": MIXED} if classes else {}
    layers = [*_bands(y, span[1]), *_path(y), *_labels(y), *_events(y), *_tips(y), *_legend(key)]
    spec = {
        "width": _WIDTH,
        "height": round(height) + 2 * _EDGE,
        "transform": _TRANSFORMS,
        "layer": [layer | {"encoding": {"x": x} | layer["encoding"]} for layer in layers],
    }
    return theme.with_legend(theme.themed(with_ages(spec, x, ages), rows, notes), key, _WIDTH)


def _layer(part: str, mark: Spec, test: str = "true", **encoding: object) -> Spec:
    transform = [{"filter": f"datum.part === '{part}' && {test}"}]
    return {"transform": transform, "mark": mark | {"aria": False}, "encoding": encoding}


def _bands(y: Spec, last: float) -> list[Spec]:
    """What is still to come is veiled."""
    # The outline keeps a band whole where it is steep.
    area = {"type": "area", "opacity": 1, "strokeWidth": 0.8, "strokeJoin": "round"}
    area |= {"fill": {"expr": "datum.paint"}, "stroke": {"expr": "datum.paint"}}
    edges = {"y": y | {"field": "top"}, "y2": {"field": "bottom"}, "detail": {"field": "band"}}
    veil = {"type": "rect", "fill": "white", "opacity": 0.92, "x2": {"expr": "width"}}
    return [
        _layer("band", area, "true", tooltip=[{"field": "text", "title": "Words"}], **edges),
        _layer("now", veil, f"datum.x < {last}"),
        _layer("now", {"type": "rule", "color": theme.GREY}, f"datum.x < {last}"),
    ]


def _path(y: Spec) -> list[Spec]:
    line, stretch = {"type": "line", "strokeJoin": "round"}, {"field": "stretch"}
    return [
        _layer("path", line | {"color": "white", "strokeWidth": 3.6, "opacity": 0.8}, y=y, detail=stretch),
        _layer("path", line | {"color": theme.INK, "strokeWidth": 1.8}, y=y, detail=stretch),
        _layer(
            "move", line | {"color": theme.INK, "strokeWidth": 1.2, "strokeDash": [2, 3]}, y=y, detail=stretch
        ),
    ]


def _labels(y: Spec) -> list[Spec]:
    word = _WORD | {"align": "right", "dx": -6}
    halo = word | {"stroke": "white", "strokeWidth": 2.5, "strokeJoin": "round", "opacity": 0.75}
    fits = f"{_PAST} && datum.least <= {_BANDS_WIDTH} && {_BANDS_WIDTH} < datum.most"
    return [_layer("label", mark, fits, y=y, text={"field": "text"}) for mark in (halo, word)]


def _events(y: Spec) -> list[Spec]:
    """Each mark lies under a larger one that is invisible, and easier to point at."""
    titles = {"text": "When", "one": "One side", "other": "Other side"}
    tooltip = [{"field": field, "title": title} for field, title in titles.items()]
    dot = {"type": "point", "stroke": theme.INK, "strokeWidth": 0.9, "opacity": 1}
    target = {"type": "point", "size": 200, "fill": "transparent", "stroke": None, "cursor": "help"}
    dots = {"merge": dot | {"fill": theme.INK, "shape": "diamond", "size": 24}}
    dots["split"] = dot | {"fill": "white", "size": 18}
    marks = [*((part, target) for part in dots), *dots.items()]
    return [_layer(part, mark, _PAST, y=y, tooltip=tooltip) for part, mark in marks]


def _tips(y: Spec) -> list[Spec]:
    y = y | {"field": "label_y"}
    number = _WORD | {"align": "right", "dx": _NUMBER_ROOM - 5, "color": theme.MUTED, "fontSize": 10}
    words = _WORD | {"align": "left", "dx": _NUMBER_ROOM}
    words["limit"] = {"expr": f"width - scale('x', datum.x) - {_NUMBER_ROOM}"}
    words["fontWeight"] = {"expr": "datum.followed ? 'bold' : 'normal'"}
    highlight = {"type": "rect", "color": "#fbe7b2", "x2": {"expr": "width"}, "yOffset": -7, "y2Offset": 7}
    share = {"field": "share", "title": "Share of tokens", "type": "quantitative", "format": ".1%"}
    tooltip = [{"field": "text", "title": "Words"}, share]
    return [
        _layer("tip", highlight, "datum.followed", y=y, y2={"field": "label_y"}),
        _layer("tip", number, y=y, text={"field": "category", "format": "d"}),
        _layer("tip", words, y=y, text={"field": "text"}, tooltip=tooltip),
    ]


def _legend(key: dict[str, str]) -> list[Spec]:
    """The bands' own colours are gradients, which no scale gives, so an empty layer has the legend."""
    legend = {"title": None, "orient": "top", "offset": 10, "symbolType": "square", "symbolOpacity": 1}
    scale = {"domain": list(key), "range": list(key.values())}
    colour = {"field": "part", "type": "nominal", "scale": scale, "legend": legend}
    return [_layer("legend", {"type": "square"}, color=colour)] if key else []
