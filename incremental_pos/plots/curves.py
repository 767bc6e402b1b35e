"""Scores over development, and against a setting."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import PureWindowsPath
from typing import Any, NamedTuple

import numpy as np

from incremental_pos.errors import InputError, SettingError
from incremental_pos.evaluation.measures import (
    CHILD,
    MEASURES,
    SCOPES,
    STATE,
    TRIVIAL,
    headlines,
    label_of,
    needs_tags,
)
from incremental_pos.plots.axes import X_TITLES, development_axis, levels_axis, position_label
from incremental_pos.plots.bands import common_positions, values_at
from incremental_pos.plots.lines import lines
from incremental_pos.plots.study import Study, in_words
from incremental_pos.plots.theme import Row, Spec
from incremental_pos.sweeps.curves import Curve, tagging_note
from incremental_pos.sweeps.intervals import Estimate, estimate

Names = str | Sequence[str] | None
SCOPE_NAMES = SCOPES | {"child": "The child's speech"}
_OF_THE_CHILD = [measure.name for measure in CHILD if measure.headline]
_MODELS = {"Learner": "", "Its categories alone": "category_", "Its n-grams alone": "ngram_"}
_MOST_POINTS = 200
_SMALL_SCORES = {label_of("substitutable_precision"), label_of("word_prediction")}  # Flat on a shared scale.
_UNLIKE = 1.25  # Numbers of categories differ enough to matter if one is this many times another.


class Line(NamedTuple):
    positions: np.ndarray
    estimate: Estimate


def scopes_of(study: Study) -> list[str]:
    """The scopes that have scores, with any that has tag scores first."""
    scored = [scope for scope in SCOPE_NAMES if study.metrics(scope)]
    return sorted(scored, key=lambda scope: not study.has_tag_scores(scope))


def axes_of(study: Study) -> list[str]:
    """What development can be drawn against, the most fitting first."""
    groups = study.conditions().values()
    usable = [x for x in X_TITLES if all(len(common_positions(curves, x)) for curves in groups)]
    return sorted(usable, key=lambda x: x == "age" and not all(map(_ages_show_enough, groups)))


def _ages_show_enough(curves: Sequence[Curve]) -> bool:
    """Not if snapshots are undated or all of one age, nor if the children's ages hardly overlap."""
    ages = [curve.positions["age"] for curve in curves]
    if any(np.isnan(own).any() or (len(own) > 1 and not np.ptp(own)) for own in ages):
        return False
    return bool(np.ptp(common_positions(curves, "age")) >= np.median([np.ptp(own) for own in ages]) / 2)


def choose_axis(study: Study, x: str | None) -> str:
    usable = axes_of(study)
    if x not in (None, *X_TITLES):
        raise SettingError(f"x is one of {', '.join(X_TITLES)}, not {x!r}.")
    if x == "age" and not all(x in curve.positions for curve in study.curves):
        raise InputError("The input was undated, or not in order of age. Draw it with x='tokens'.")
    if not usable or x not in (None, *usable):
        raise InputError(f"The runs to be averaged share no range of {x or 'age or input'}.")
    return x or usable[0]


def choose_metrics(study: Study, metrics: Names, scope: str | None) -> tuple[str, list[str]]:
    asked = listed(metrics)
    scopes = [*scopes_of(study), "state"]
    scope = scope or next((s for s in scopes if set(asked) <= set(study.metrics(s))), scopes[0])
    if not (present := study.metrics(scope)):
        raise SettingError(f"There are no scores in the scope {scope!r}. Choose from {', '.join(scopes)}.")
    if missing := [metric for metric in asked if metric not in present]:
        raise SettingError(f"The scope {scope!r} has no {missing[0]!r}. Choose from {', '.join(present)}.")
    return scope, asked or [m for m in _usual_metrics(study, scope) if m in present] or present[-1:]


def _usual_metrics(study: Study, scope: str) -> list[str]:
    if scope == "state":
        return [measure.name for measure in STATE if measure.headline]
    if scope == "child":
        return [*_OF_THE_CHILD, "coverage"]
    usual = headlines(with_tags=study.has_tag_scores(scope))
    if not all(curve.is_tagged for curve in study.curves):
        usual = list(dict.fromkeys(headlines(with_tags=False) + usual))
    # The other main scores favour whichever learner has more categories.
    in_use = np.array([curve.final(("state", "categories_in_use")) for curve in study.curves])
    if "v_measure" in usual and in_use.max() > _UNLIKE * in_use.min():
        usual.insert(usual.index("v_measure") + 1, "adjusted_mutual_information")
    if not any((curve.scores.get((scope, "categorised"), np.ones(1)) < 1).any() for curve in study.curves):
        usual = [metric for metric in usual if metric != "categorised"]
    return usual


def notes_on(study: Study, scope: str, metrics: Sequence[str], all_children: bool = False) -> list[str]:
    """What is written above a chart of these metrics."""
    tagging = tagging_note(study.curves, all_children) if any(map(needs_tags, metrics)) else ""
    return [*study.notes, SCOPE_NAMES.get(scope, ""), tagging]


def panel_title(metric: str) -> str:
    lower_is_better = metric in MEASURES and MEASURES[metric].higher_is_better is False
    return label_of(metric) + " (lower is better)" * lower_is_better


def learning_curve(
    study: Study, metrics: Names, scope: str | None, x: str | None, all_children: bool = False
) -> Spec:
    scope, metrics = choose_metrics(study, metrics, scope)
    panels = {panel_title(metric): (study.fit_for(metric, all_children), metric) for metric in metrics}
    return _over_development(panels, study, scope, x, "Score", notes_on(study, scope, metrics, all_children))


def child_curves(study: Study, metric: str | None, scope: str | None, x: str | None) -> Spec:
    scope, (metric, *_) = choose_metrics(study, metric, scope)
    panels = {child: (study.of_child(child), metric) for child in study.children}
    notes = notes_on(study, scope, [metric], all_children=True)
    return _over_development(panels, study, scope, x, panel_title(metric), notes)


def final_scores(
    study: Study, against: str | None, metrics: Names, scope: str | None, all_children: bool = False
) -> Spec:
    scope, metrics = choose_metrics(study, metrics, scope)
    against = against or next(iter(study.factors), "")
    if against not in study.factors:
        raise SettingError(f"{against!r} was not varied. What was: {', '.join(study.factors) or 'nothing'}.")
    levels = study.factors[against]
    labels = [in_words(against, level) for level in levels]
    rows: list[Row] = []
    units: set[str] = set()
    for metric in metrics:
        for place, level in enumerate(levels):
            groups = study.fit_for(metric, all_children).where(**{against: level}).conditions()
            scores, baselines = (
                {
                    name: Line(np.array([place]), final(curves, (scope, key)))
                    for name, curves in groups.items()
                }
                for key in (metric, f"baseline_{metric}")
            )
            units |= {line.estimate.over for line in scores.values()}
            rows += [
                row | {"at": labels[place]} for row in panel_rows(panel_title(metric), scores, baselines)
            ]
    notes = [*notes_on(study, scope, metrics, all_children), "Last snapshot", _band_note(units)]
    return _lines(rows, levels_axis(against, labels), notes, scope, "Score")


def final(curves: Sequence[Curve], key: tuple[str, str]) -> Estimate:
    return estimate(curves, [np.array([curve.final(key)]) for curve in curves])


def child_speech(study: Study, x: str | None) -> Spec:
    """The learner's best prediction of the child's own speech, beside those of its two parts."""
    if not study.metrics("child"):
        raise InputError(
            "No child's speech was scored: the input has none, or the learner doesn't predict words."
        )
    x, rows = choose_axis(study, x), list[Row]()
    for metric in _OF_THE_CHILD:
        lines = {name: _line(study.curves, ("child", prefix + metric), x) for name, prefix in _MODELS.items()}
        rows += panel_rows(panel_title(metric), lines, {})
    return along(rows, study, x, notes_on(study, "child", []), "child", "Score")


def _over_development(
    panels: Mapping[str, tuple[Study, str]], whole: Study, scope: str, x: str | None, y: str, notes: list[str]
) -> Spec:
    x = choose_axis(whole, x)
    rows: list[Row] = []
    units: set[str] = set()
    for panel, (study, metric) in panels.items():
        scores, baselines = (
            {name: _line(curves, (scope, key), x) for name, curves in study.conditions().items()}
            for key in (metric, f"baseline_{metric}")
        )
        units |= {line.estimate.over for line in scores.values()}
        rows += panel_rows(panel, scores, baselines)
    # Input with no child's name is known by its file, whose folder tells of its author's machine.
    titles = {panel: PureWindowsPath(panel).name for panel in panels if panel in whole.children}
    return along(rows, whole, x, [*notes, _band_note(units)], scope, y, titles, whole.conditions())


def _line(curves: Sequence[Curve], key: tuple[str, str], x: str) -> Line:
    positions = common_positions(curves, x)
    return Line(positions, estimate(curves, [values_at(curve, key, x, positions) for curve in curves]))


def panel_rows(panel: str, scores: Mapping[str, Line], baselines: Mapping[str, Line]) -> Iterator[Row]:
    for name, line in scores.items():
        yield from ({"measure": panel, "line": name} | point for point in _points(line))
    for name, line in baselines.items():
        for point in _points(line):
            place = {field: point[field] for field in ("x", "value", "gaps")}
            yield {"measure": panel, "line": TRIVIAL, "of": name} | place


def _points(line: Line) -> Iterator[Row]:
    positions, (means, margins, _) = line
    missing = np.isnan(positions + means)
    # What only a long curve's full snapshots have is drawn as one line through them.
    points = np.column_stack([positions, means, margins, missing.cumsum() * (missing.mean() < 0.5)])[~missing]
    # Of several snapshots at one age, the last stands for it.
    points = points[np.diff(points[:, 0], append=np.inf) != 0]
    for position, mean, margin, gaps in points[spread(len(points), _MOST_POINTS)].tolist():
        point = {"x": round(position, 3), "value": round(mean, 5), "gaps": int(gaps)}
        if not math.isnan(margin):
            point |= {"low": round(mean - margin, 5), "high": round(mean + margin, 5)}
        yield point


def _with_shared_baselines(rows: list[Row]) -> list[Row]:
    """In a panel where all the lines have the same baseline, it is drawn once, and belongs to none."""
    drawn: dict[str, dict[str, list[tuple[float, float]]]] = defaultdict(dict)
    for row in rows:
        points = drawn[row["measure"]].setdefault(row.get("of") or row["line"], [])
        if "of" in row:
            points.append((row["x"], row["value"]))
    shared = {
        panel: next(iter(each)) for panel, each in drawn.items() if len({*map(tuple, each.values())}) == 1
    }
    return [
        {field: row[field] for field in row if field != "of" or row["measure"] not in shared}
        for row in rows
        if "of" not in row or shared.get(row["measure"], row["of"]) == row["of"]
    ]


def spread(count: int, most: int) -> list[int]:
    """Up to `most` evenly spaced numbers below `count`, with the first and the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int).tolist()


def along(
    rows: list[Row],
    study: Study,
    x: str,
    notes: list[str],
    scope: str,
    y: str,
    titles: Mapping[str, str] | None = None,
    order: Iterable[str] = (),
) -> Spec:
    """Panels of lines over development."""
    labelled = [row | {"at": position_label(x, row["x"])} for row in rows]
    axis = development_axis(x, [row["x"] for row in rows] or [0], log=study.shows_start)
    return _lines(labelled, axis, notes, scope, y, titles=titles, order=order)


def _lines(rows: list[Row], x: Spec, notes: list[str], scope: str, y: str, **options: Any) -> Spec:
    if not rows:
        raise InputError(f"There are no such scores to draw in the scope {scope!r}.")
    apart = any(row["measure"] in _SMALL_SCORES for row in rows)
    counts, rows = scope == "state", _with_shared_baselines(rows)
    if any("of" in row for row in rows):
        notes = [*notes, "Each line's baseline is in its colour"]
    y = "Count" if counts and y == "Score" else y
    return lines(rows, x, notes, y, counts, apart=apart, zero=scope != "child", **options)


def _band_note(units: Iterable[str]) -> str:
    over = " or ".join(sorted(filter(None, units)))
    return over and f"Mean and 95% confidence interval over {over}"


def listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names or [])
