"""Paired differences from a reference condition, as points with their intervals."""

import math

from incremental_pos.errors import InputError, SettingError
from incremental_pos.plots import theme
from incremental_pos.plots.curves import Names, choose_metrics, notes_on, panel_title
from incremental_pos.plots.study import Study, readable
from incremental_pos.plots.theme import Row, Spec
from incremental_pos.sweeps.differences import Difference, differences, identical_notes

_WIDTH, _ROW_HEIGHT = 200, 22


def found_differences(
    study: Study, reference: str, metrics: list[str], scope: str, all_children: bool = False
) -> list[tuple[str, Difference]]:
    keys = [(scope, metric) for metric in metrics]
    return list(differences(study.conditions(), reference, keys, all_children))


def differences_spec(
    study: Study, reference: str | None, metrics: Names, scope: str | None, all_children: bool = False
) -> Spec:
    scope, metrics = choose_metrics(study, metrics, scope)
    conditions, reference = study.conditions(), reference and readable(reference)
    if reference is not None and reference not in conditions:
        raise SettingError(f"No condition is called {reference!r}. Choose from {'; '.join(conditions)}.")
    reference = reference or study.reference
    if not (found := found_differences(study, reference, metrics, scope, all_children)):
        raise InputError(f"No other condition has these scores for a child and seed of {reference!r}.")
    names = [name for name in conditions if name != reference]
    panels = list(dict.fromkeys(each.metric for _, each in found))
    rows = [
        {"measure": panel_title(each.metric), "panel": panels.index(each.metric)}
        | {"line": name, "row": names.index(name)}
        | _numbers(each)
        for name, each in found
    ]
    units = {
        f"{d.pairs} {'children' if d.paired_by == 'child' else 'seeds'}" for _, d in found if d.pairs > 1
    }
    paired = f"Mean and 95% confidence interval, paired within {' or '.join(sorted(units))}" if units else ""
    notes = [
        *notes_on(study, scope, metrics, all_children),
        "Last snapshot",
        f"Reference: {reference}",
        paired,
    ]
    header = theme.named(list(map(panel_title, panels)))
    spec = {
        "facet": {"field": "panel", "type": "ordinal", "title": None, "header": header},
        "columns": 2 if len(panels) in (2, 4) else 3,
        "spec": {"width": _WIDTH, "height": _ROW_HEIGHT * max(len(names), 2), "layer": _layers(names, rows)},
        "resolve": {"scale": {"x": "independent"}},
    }
    return theme.themed(spec, rows, [*notes, *identical_notes(conditions)])


def _numbers(difference: Difference) -> Row:
    numbers = {"value": difference.difference, "low": difference.low, "high": difference.high}
    return {name: round(number, 5) for name, number in numbers.items() if not math.isnan(number)}


def _layers(names: list[str], rows: list[Row]) -> list[Spec]:
    x = {"field": "value", "type": "quantitative", "title": "Difference", "axis": {"tickCount": 4}}
    y: Spec = {"field": "row", "type": "ordinal", "title": None, "scale": {"domain": list(range(len(names)))}}
    y["axis"] = theme.named(names) | {"grid": True}
    tips = theme.tooltips(line="", value="+.3f", low="+.3f", high="+.3f")
    bar = {"type": "rule", "strokeWidth": 2, "color": theme.COLOURS[0]}
    interval = {"x": x | {"field": "low"}, "x2": {"field": "high"}, "y": y}
    return [
        {
            "mark": {"type": "rule", "color": theme.GREY},
            "encoding": {"x": {"datum": 0, "type": "quantitative"}},
        },
        *([{"mark": bar, "encoding": interval}] if any("low" in row for row in rows) else []),
        {
            "mark": {"type": "point", "filled": True, "size": 45, "opacity": 1},
            "encoding": {"x": x, "y": y, "tooltip": tips},
        },
    ]
