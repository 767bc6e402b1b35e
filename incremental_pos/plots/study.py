"""Runs, groups of runs and sweeps, brought to one form so that the same charts serve them all."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from attrs import Factory, evolve, frozen

from incremental_pos.errors import RunError, SettingError
from incremental_pos.evaluation.measures import needs_tags
from incremental_pos.learners.registry import batch_note
from incremental_pos.plots.snapshot_view import SnapshotView
from incremental_pos.plots.start import early_views
from incremental_pos.plots.theme import SYNTHETIC
from incremental_pos.runs.files import reading
from incremental_pos.runs.points import Point
from incremental_pos.runs.stored_run import StoredRun
from incremental_pos.sweeps.curves import (
    Curve,
    by_condition,
    fit_for,
    positions_of,
    reference_name,
    swept_curves,
)

NO_LIMIT = "none"
_UNLIMITED = re.compile(
    r"\b((?:memory|attention)\.(?!eviction|edge)\w+|input\.max_\w+) = none\b", re.IGNORECASE
)
_MOST_NAMED = 3


@frozen(eq=False)
class Study:
    curves: list[Curve]
    factors: dict[str, list[str]]
    inventories: list[dict[str, Any]]
    unfinished: bool = False
    reference: str = ""  # The condition that the others are compared with, unless another is asked for.
    runs: list[StoredRun] = Factory(list)  # One for each curve. A sweep has none.
    early: list[list[SnapshotView]] = Factory(list)  # For each run, what `with_start` has added.

    @classmethod
    def of(cls, source: Any) -> "Study":
        """From a run, a list of runs, a mapping of names to runs or to lists of them, or a sweep."""
        if isinstance(source, Study):
            return source
        if folder := sweep_folder(source):
            return _read_sweep(folder)
        groups = named_runs(source)
        named = [(name, run) for name, group in groups.items() for run in group]
        runs = [run for _, run in named]
        curves = [_curve_of(name, run, run.points) for name, run in named]
        inventories, unfinished = [run.record["inventory"] for run in runs], not all(r.finished for r in runs)
        return cls(curves, {"run": list(groups)}, inventories, unfinished, readable(next(iter(groups))), runs)

    def with_start(self) -> "Study":
        """With points before each run's first snapshot, where it can be replayed."""
        study = evolve(self, early=list(map(early_views, self.runs)))
        curves = [
            _curve_of(self.curves[number].levels["run"], run, study.points(number))
            for number, run in enumerate(self.runs)
        ]
        return evolve(study, curves=curves or self.curves)

    @property
    def shows_start(self) -> bool:
        return any(self.early)

    def points(self, run: int = 0) -> list[Point]:
        return [*(view.point for view in (self.early[run] if self.early else [])), *self.runs[run].points]

    @property
    def subject(self) -> str:
        """Whose input it is, if the children have names."""
        names = dict.fromkeys(filter(None, map(children_of, self.inventories)))
        count = len({child["child"] for inventory in self.inventories for child in inventory["children"]})
        return ", ".join(names) if count <= _MOST_NAMED else f"{count} children"

    @property
    def synthetic(self) -> bool:
        return any(inventory.get("synthetic") for inventory in self.inventories)

    @property
    def notes(self) -> list[str]:
        batch = batch_note(curve.learner for curve in self.curves)
        notes = [SYNTHETIC * self.synthetic, self.subject, "Unfinished run" * self.unfinished, batch]
        return list(filter(None, notes))

    @property
    def children(self) -> list[str]:
        return list(dict.fromkeys(curve.child for curve in self.curves))

    def metrics(self, scope: str) -> list[str]:
        found = (metric for curve in self.curves for within, metric in curve.scores if within == scope)
        return list(dict.fromkeys(found))

    def has_tag_scores(self, scope: str) -> bool:
        """Whether it has any that can speak for their input."""
        tagged = (curve for curve in self.curves if curve.is_tagged)
        return any(within == scope and needs_tags(metric) for c in tagged for within, metric in c.scores)

    def fit_for(self, metric: str, all_children: bool = False) -> "Study":
        return evolve(self, curves=fit_for(metric, self.curves, all_children))

    def where(self, **levels: str) -> "Study":
        curves = [curve for curve in self.curves if levels.items() <= curve.levels.items()]
        return evolve(self, curves=curves, factors={k: v for k, v in self.factors.items() if k not in levels})

    def conditions(self) -> dict[str, list[Curve]]:
        return {readable(name): curves for name, curves in by_condition(self.curves, self.factors).items()}

    def of_child(self, child: str | None) -> "Study":
        return self if child is None else evolve(self, curves=[c for c in self.curves if c.child == child])


def readable(condition: str) -> str:
    """`memory.words = none` would be read as no memory."""
    return _UNLIMITED.sub(r"\1 = no limit", condition)


def in_words(setting: str, value: str, otherwise: str = "") -> str:
    """The same for a setting's value alone."""
    return "no limit" if _UNLIMITED.fullmatch(f"{setting} = {value}") else otherwise or value


def sweep_folder(source: Any) -> Path | None:
    path = getattr(source, "path", source)
    is_sweep = isinstance(path, str | PathLike) and Path(path, "sweep.json").is_file()
    return Path(path) if is_sweep else None


def as_run(run: Any) -> StoredRun:
    if sweep_folder(run):
        raise SettingError(f"{sweep_folder(run)} is a sweep, and a run is needed here.")
    trajectory = run if isinstance(run, StoredRun) else StoredRun(Path(run))
    trajectory.number()  # Refuses a run that has no snapshot yet.
    return trajectory


def named_runs(source: Any) -> dict[str, list[StoredRun]]:
    if isinstance(source, Mapping):
        groups = {str(name): _as_runs(runs) for name, runs in source.items()}
    else:
        runs = _as_runs(source)
        names = ["Learner"] if len(runs) == 1 else _distinct_names(runs)
        groups = {name: [run] for name, run in zip(names, runs, strict=True)}
    if not groups or not all(groups.values()):
        raise SettingError("There is no run to draw.")
    return groups


def children_of(inventory: Mapping[str, Any]) -> str:
    return ", ".join(child["child"] for child in inventory["children"] if child["child"])


def _as_runs(runs: Any) -> list[StoredRun]:
    several = isinstance(runs, Iterable) and not isinstance(runs, str)
    return [as_run(run) for run in (runs if several else [runs])]


def _distinct_names(runs: Sequence[StoredRun]) -> list[str]:
    # A run that was given no folder has a temporary one, whose name means nothing.
    if any(run.path.name.startswith("incremental-pos-") for run in runs):
        choices = [[children_of(run.record["inventory"]) for run in runs]]
    else:
        choices = [[run.folder.path.resolve().name for run in runs], [str(run.path) for run in runs]]
    distinct = (names for names in choices if all(names) and len(set(names)) == len(runs))
    return next(distinct, [f"Run {number + 1}" for number in range(len(runs))])


def _curve_of(name: str, run: StoredRun, points: Sequence[Point]) -> Curve:
    scores: dict[tuple[str, str], np.ndarray] = defaultdict(lambda: np.full(len(points), np.nan))
    for number, point in enumerate(points):
        for scope, metric, value in point.curve:
            scores[scope, metric][number] = value
    ages, tokens, utterances = zip(*((p.age_months, p.tokens, p.utterances) for p in points), strict=True)
    record = run.record
    inventory = record["inventory"]
    child = children_of(inventory) or ", ".join(file["name"] for file in inventory["files"])
    positions = positions_of(ages, tokens, utterances, record["chronological"])
    learner, seed = run.settings["learner"], run.settings["seed"]
    return Curve({"run": name}, child, learner, seed, inventory["share_tagged"], positions, dict(scores))


def _read_sweep(folder: Path) -> Study:
    from incremental_pos.sweeps.results import Sweep

    sweep = Sweep(folder)
    with reading(folder / "results.csv", "Run the sweep again to gather it."):
        record, table = sweep.record, sweep.table
        if table.empty:
            raise RunError(f"Every run of the sweep in {folder} failed, so there is nothing to draw.")
        curves = swept_curves(table, record)
        factors = {name: _in_order(record["levels"][name]) for name in record["varied"]}
        inventories = [each["inventory"] for each in record["inputs"]]
        return Study(curves, factors, inventories, reference=readable(reference_name(record)))


def _in_order(levels: list[str]) -> list[str]:
    """Numbers rise towards no limit. Other levels stay as the sweep file has them."""
    try:
        return sorted(levels, key=lambda level: np.inf if level.lower() == NO_LIMIT else float(level))
    except ValueError:
        return levels
