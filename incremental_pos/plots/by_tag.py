"""Scores for single gold tags over development."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from incremental_pos.errors import InputError, SettingError
from incremental_pos.evaluation.measures import label_of
from incremental_pos.plots.curves import Line, Names, along, listed, notes_on, panel_rows
from incremental_pos.plots.study import Study
from incremental_pos.plots.tag_names import TagNames
from incremental_pos.plots.theme import Row, Spec
from incremental_pos.runs.stored_run import StoredRun
from incremental_pos.sweeps.intervals import estimate

_MOST_TAGS = 12


def usual_tag_metrics(run: StoredRun) -> list[str]:
    """A run in format 1 has no informedness."""
    recorded = any(metric == "informedness" for _, _, metric, _ in run.points[run.stored[-1]].tag_curve)
    return ["informedness"] if recorded else ["recall", "precision"]


def tag_curves(study: Study, tags: Names, metrics: Names, scope: str, x: str) -> Spec:
    """The study is of one run, as it is for `nouns_and_verbs`."""
    run = study.runs[0]
    metrics, tags = (
        listed(metrics) or usual_tag_metrics(run),
        listed(tags) or _commonest(run, scope)[:_MOST_TAGS],
    )
    if unknown := [tag for tag in tags if tag not in run.tag_names]:
        raise SettingError(f"The run has no tag {unknown[0]!r}. It has {', '.join(run.tag_names) or 'none'}.")
    panels = {tag: {label_of(metric): (tag, metric) for metric in metrics} for tag in tags}
    y, names = label_of(metrics[0]) if len(metrics) == 1 else "Score", TagNames(run.tag_names)
    titles = {tag: names.title(tag) for tag in tags}
    return along(_rows(study, panels, scope, x), study, x, notes_on(study, scope, metrics), scope, y, titles)


def nouns_and_verbs(study: Study, scope: str, x: str) -> Spec:
    """Where several tags are nouns' or verbs', the commonest stands for them."""
    names, tags = TagNames(study.runs[0].tag_names), _commonest(study.runs[0], scope)
    pair = [tag for kind in ("NOUN", "VERB") for tag in [t for t in tags if names.universal(t) == kind][:1]]
    if len(pair) < 2:
        raise InputError("The run has no tags that are known to mean noun and verb. Use tag_curves.")
    panel = {names.title(tag): (tag, "informedness") for tag in pair}
    notes = notes_on(study, scope, ["informedness"])
    return along(_rows(study, {"": panel}, scope, x), study, x, notes, scope, label_of("informedness"))


def _commonest(run: StoredRun, scope: str) -> list[str]:
    rows = run.points[run.stored[-1]].tag_curve
    shares = Counter(
        {tag: value for within, tag, metric, value in rows if (within, metric) == (scope, "share")}
    )
    return [tag for tag, _ in shares.most_common()]


def _rows(study: Study, panels: dict[str, dict[str, tuple[str, str]]], scope: str, x: str) -> list[Row]:
    """Each panel has lines, by name, and each line is of one tag and metric."""
    points = study.points()
    # In a long run, only some snapshots have scores by tag.
    scored = [number for number, point in enumerate(points) if point.tag_curve]
    values = [{(t, m): v for s, t, m, v in points[number].tag_curve if s == scope} for number in scored]

    def line(tag: str, metric: str) -> Line:
        series: Sequence[float] = [each.get((tag, metric), np.nan) for each in values]
        return Line(study.curves[0].positions[x][scored], estimate(study.curves, [np.array(series)]))

    rows: list[Row] = []
    for panel, lines in panels.items():
        scores, baselines = (
            {name: line(tag, prefix + metric) for name, (tag, metric) in lines.items()}
            for prefix in ("", "baseline_")
        )
        rows += panel_rows(panel, scores, baselines)
    return rows
