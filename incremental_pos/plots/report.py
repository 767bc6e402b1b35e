"""The reports: of one run, of several, and of a sweep."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from incremental_pos.ages import format_age
from incremental_pos.errors import SettingError
from incremental_pos.evaluation.measures import label_of
from incremental_pos.learners.registry import BUILT_IN
from incremental_pos.plots import credits, curves, setting_tables, tables
from incremental_pos.plots.by_tag import usual_tag_metrics
from incremental_pos.plots.own_files import check_replaceable, write
from incremental_pos.plots.page_figures import MOST_CHILDREN, MOST_LINES, Figures
from incremental_pos.plots.pages import render, vega_script
from incremental_pos.plots.renderer import RendererError
from incremental_pos.plots.snapshot_view import events_of
from incremental_pos.plots.study import Study, children_of, named_runs, sweep_folder
from incremental_pos.plots.terms import meaning
from incremental_pos.plots.timeline import timeline
from incremental_pos.sweeps.curves import tagging_note
from incremental_pos.sweeps.differences import identical_notes

AnyPath = str | PathLike[str]
_COMPARISON = Path("comparison.html")


def write_report(runs: Any, path: AnyPath | None = None) -> Path:
    """Writes one HTML file that needs no network, and returns its path. It replaces only an earlier report.

    Args:
        runs: A run or a sweep; or runs to compare, as a list or as a mapping like `learning_curve`'s.
        path: By default report.html in the run's or sweep's folder, or comparison.html in the current one.
    """
    if isinstance(runs, list | tuple) and len(runs) == 1:
        runs = runs[0]
    if folder := sweep_folder(runs):
        return write_sweep_report(folder, path)
    groups = named_runs(runs)
    first, *others = (run for group in groups.values() for run in group)
    target = _target(path, _COMPARISON if others else first.path / "report.html")
    study, settings = Study.of(groups), setting_tables.of_runs(groups)
    if not others:
        return _write(target, "run.html", _development(study), settings=settings)
    title = f"{len(others) + 1} runs compared"
    return _write(target, "comparison.html", _comparison(study, {}), title=title, settings=settings)


def write_sweep_report(folder: AnyPath, path: AnyPath | None = None) -> Path:
    """The same for the folder of a sweep."""
    from incremental_pos.sweeps.results import Sweep

    target, record = _target(path, Path(folder, "report.html")), Sweep(Path(folder)).record
    study, title = Study.of(folder), f"Sweep: {Path(folder).resolve().name}"
    settings = setting_tables.of_sweep(study, record)
    return _write(target, "comparison.html", _comparison(study, record), title=title, settings=settings)


def _target(path: AnyPath | None, default: Path) -> Path:
    target = default if path is None else Path(path)
    if target.suffix.lower() not in (".html", ".htm"):
        raise SettingError(f"A report is one HTML file, so {path} should end in .html.")
    check_replaceable(target)
    return target


def _write(target: Path, template: str, values: Mapping[str, Any], **more: Any) -> Path:
    """Where the script that draws charts can't be had, the page still has its tables and words."""
    try:
        vega, undrawn = vega_script(), ""
    except RendererError as error:
        vega, undrawn = "", f"could not be drawn: {error}. Run `incremental-pos report` without that limit."
        logging.getLogger("incremental_pos").warning("Warning: The charts in %s %s", target, undrawn)
    return write(target, render(template, vega=vega, undrawn=undrawn, **values, **more))


def _development(study: Study) -> dict[str, Any]:
    run, with_start = study.runs[0], study.with_start()
    record, learner = run.record, setting_tables.learner_name(run.settings["learner"])
    scopes = [scope for scope in curves.scopes_of(study) if scope != "child"]
    figures = Figures(study, with_start, scopes)
    figures.add_those_of_a_run()
    state = {metric: value for scope, metric, value in run.points[run.stored[-1]].curve if scope == "state"}
    return _shared(study, figures, scopes, [record["versions"]]) | {
        "title": children_of(record["inventory"]) or "Learning report",
        "learner": "" if learner == BUILT_IN else learner,
        "in_use": state.get("categories_in_use"),
        "record": record,
        "last": run.points[-1],
        "snapshots": len(run.snapshots),
        "notice": "" if run.finished else run.unfinished_notice().replace(f" in {run.path}", ""),
        "tag_terms": {label_of(metric): meaning(metric) for metric in usual_tag_metrics(run)},
        "glossary": tables.tag_glossary(run),
        "events": events_of(run),
        "child": study.metrics("child") and tables.last_scores(study, "child"),
        "timeline": timeline(with_start),
    }


def _comparison(study: Study, sweep: Mapping[str, Any]) -> dict[str, Any]:
    scopes, conditions = curves.scopes_of(study), study.conditions()
    factors = [
        factor
        for factor, levels in study.factors.items()
        if sweep and len(levels) > 1 and len(conditions) <= MOST_LINES * len(levels)
    ]
    figures = Figures(study, study.with_start() if len(study.runs) <= MOST_LINES else study, scopes)
    figures.add_those_of_a_comparison(factors)
    versions = [run.record["versions"] for run in study.runs] or [sweep["versions"]] * len(study.curves)
    children = study.children if 1 < len(study.children) <= MOST_CHILDREN else []
    releases = [each["incremental-pos"] for each in versions]
    notes = [tagging_note(study.curves), _releases_note(study, releases)]
    return _shared(study, figures, scopes, versions) | {
        "factors": factors,
        "is_sweep": bool(sweep),
        "failed": sweep.get("failed", []),
        "notes": [*filter(None, notes), *identical_notes(conditions)],
        "differences": {scope: tables.differences(study, scope) for scope in scopes},
        "children": {c: {scope: tables.last_scores(study, scope, c) for scope in scopes} for c in children},
        "learners": _learners(study, releases),
    }


def _releases_note(study: Study, releases: Sequence[str]) -> str:
    runs = defaultdict(list)
    for curve, release in zip(study.curves, releases, strict=True):
        runs[release].append(curve.levels.get("run", ""))
    listed = "; ".join(f"{release} ({', '.join(dict.fromkeys(names))})" for release, names in runs.items())
    if len(runs) == 1:
        return ""
    return f"Different versions made these runs, so they may differ in more than their settings: {listed}"


def _learners(study: Study, releases: Sequence[str]) -> list[dict[str, Any]]:
    release_of = dict(zip(study.curves, releases, strict=True))
    used_in: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for name, group in study.conditions().items():
        for curve in group:
            used_in[curve.learner, credits.source_of(curve.learner, release_of[curve])][name] = None
    return [
        {"name": setting_tables.learner_name(learner), "source": source, "conditions": list(names)}
        for (learner, source), names in used_in.items()
    ]


def _shared(
    study: Study, figures: Figures, scopes: list[str], versions: Sequence[Mapping[str, str]]
) -> dict[str, Any]:
    """`versions` has those of the software and its libraries, for each of the study's curves."""
    ages = [age for curve in study.curves for age in curve.positions.get("age", ()) if age >= 0]
    span = dict.fromkeys(format_age(age, days=True) for age in (min(ages), max(ages))) if ages else []
    return {
        "study": study,
        "scopes": {scope: curves.SCOPE_NAMES[scope] for scope in scopes},
        "axes": figures.axes,
        "figures": figures.variants,
        "replayed": figures.replayed,
        "shows_start": figures.shows_start,
        "subject": {"name": study.subject, "ages": list(span)},
        "finals": {scope: tables.last_scores(study, scope) for scope in scopes},
        "inventories": tables.inputs(study),
        "versions": dict.fromkeys(f"{name} {number}" for each in versions for name, number in each.items()),
        "references": credits.references(study, [each["incremental-pos"] for each in versions]),
    }
