"""Axes of development, and of a setting's levels."""

import json
import math
from collections.abc import Sequence
from statistics import median

from incremental_pos.ages import format_age
from incremental_pos.plots.theme import Spec, named

X_TITLES = {"age": "Age (years;months)", "tokens": "Tokens heard", "utterances": "Utterances heard"}
ABBREVIATED: Spec = {"labelExpr": "format(datum.value, '~s')", "tickMinStep": 1}
_MOST_AGE_TICKS = 6
_AGE_SPACING = 0.075  # The least share of an axis of tokens that lies between two ages.
Dated = tuple[float, float | None]  # Tokens heard, and the age in months.


def development_axis(x: str, positions: Sequence[float], log: bool = False) -> Spec:
    low, high = min(positions), max(positions)
    encoding = {"field": "x", "type": "quantitative", "title": X_TITLES[x]}
    if x != "age" and (crowd_the_start(positions) or (log and 0 < low < high)):
        return log_tokens_axis(low, high) | {"title": f"{X_TITLES[x]} (log scale)"}
    if x != "age":
        axis = ABBREVIATED | {"tickCount": 4}
        return encoding | {"axis": axis, "scale": {"domain": [0, high], "nice": False}}
    low, high = math.floor(low), math.floor(high) + 1
    least = (high - low) / _MOST_AGE_TICKS
    step = next((months for months in (1, 2, 3, 6) if months >= least), 12 * math.ceil(least / 12))
    ticks = [month for month in range(low, high + 1) if month % step == 0]
    return encoding | {
        "axis": {"values": ticks, "labelExpr": "floor(datum.value / 12) + ';' + datum.value % 12"},
        "scale": {"domain": [low, high], "nice": False, "zero": False},
    }


def log_tokens_axis(low: float, high: float) -> Spec:
    steps = (1,) if high > 100 * low else (1, 2, 5)
    ticks = [step * 10**power for power in range(int(math.log10(high)) + 1) for step in steps]
    return {
        "field": "x",
        "type": "quantitative",
        "title": f"{X_TITLES['tokens']} (log scale)",
        "axis": ABBREVIATED | {"values": [tick for tick in ticks if low <= tick <= high]},
        "scale": {"type": "log", "domain": [low, high], "nice": False},
    }


def with_ages(spec: Spec, x: Spec, places: Sequence[Dated]) -> Spec:
    """Gives a layered chart by log tokens a second axis, on top: the child's age at some of these places."""
    low, high = x["scale"]["domain"]
    # Each age is marked where it is first known to hold.
    firsts = {format_age(months, days=True): tokens for tokens, months in places[::-1] if months is not None}
    ticks: dict[float, str] = {}
    for age, tokens in firsts.items():
        if not ticks or min(ticks) / tokens > (high / low) ** _AGE_SPACING:
            ticks[tokens] = age
    if not ticks:
        return spec
    labels = f"{json.dumps(list(ticks.values()))}[indexof({list(ticks)}, datum.value)]"
    axis = {"orient": "top", "values": list(ticks), "labelExpr": labels, "grid": False}
    axis |= {"title": "Age (years;months.days)", "titleAnchor": "start", "labelSeparation": 6}
    axis |= {"labelOverlap": "greedy", "labelAlign": {"expr": f"datum.value <= {low} ? 'left' : 'center'"}}
    first, *others = spec["layer"]
    ages = {"transform": [{"filter": "false"}], "mark": "rule", "encoding": {"x": x | {"axis": axis}}}
    # Every layer would draw the axis of tokens again.
    others = [each | {"encoding": each["encoding"] | {"x": x | {"axis": None}}} for each in others]
    resolve = spec.get("resolve", {}) | {"axis": {"x": "independent"}}
    return spec | {"layer": [first, *others, ages], "resolve": resolve}


def crowd_the_start(positions: Sequence[float]) -> bool:
    """Whether half of them would fall in the first tenth of a linear axis, as with `spacing=log`."""
    return min(positions) > 0 and median(set(positions)) < max(positions) / 10


def position_label(x: str, position: float) -> str:
    return format_age(position, days=True) if x == "age" else f"{position:,.0f} {x}"


def levels_axis(title: str, levels: Sequence[str]) -> Spec:
    crowded = max(map(len, levels)) * len(levels) > 36
    return {
        "field": "x",
        "type": "ordinal",
        "title": title,
        "axis": named(levels) | {"labelAngle": -35 if crowded else 0},
        "scale": {"domain": list(range(len(levels)))},
    }
