"""The settings of runs and sweeps, as a report lists them."""

from collections.abc import Mapping
from pathlib import PureWindowsPath
from typing import Any

from incremental_pos.learners.registry import BUILT_IN, settings_class
from incremental_pos.plots.study import Study, in_words
from incremental_pos.runs.plan import RunSettings
from incremental_pos.runs.stored_run import StoredRun
from incremental_pos.settings.parsing import as_dict


def of_runs(groups: Mapping[str, list[StoredRun]]) -> dict[str, Any]:
    """Those that differ between the runs; of the rest, those that were changed, and the defaults."""
    runs = [run for group in groups.values() for run in group]
    defaults = as_dict(RunSettings.of({})) | {"learner": BUILT_IN}
    for name in dict.fromkeys(run.settings["learner"] for run in runs):
        defaults |= as_dict(settings_class(name)())
    sorted_out: dict[str, dict[str, Any]] = {"differing": {}, "changed": {}, "default": {}}
    for key in dict.fromkeys(key for run in runs for key in run.settings):
        each = [
            " / ".join(
                dict.fromkeys(_written(key, run.settings[key]) for run in group if key in run.settings)
            )
            for group in groups.values()
        ]
        first, *others = filter(None, each)  # A learner may not have this setting at all.
        if any(other != first for other in others):
            sorted_out["differing"][key] = [value or "–" for value in each]
        else:
            sorted_out["default" if first == _written(key, defaults.get(key)) else "changed"][key] = first
    return sorted_out


def of_sweep(study: Study, record: Mapping[str, Any]) -> dict[str, Any]:
    design = {key: _written(key, levels) for key, levels in study.factors.items()}
    design |= {f"condition {name}": _written("", values) for name, values in record["conditions"].items()}
    design |= {
        key: _written(key, value) for key, value in ({"seeds": record["seeds"]} | record["fixed"]).items()
    }
    return {"differing": {}, "changed": design, "default": {}}


def learner_name(learner: str) -> str:
    """Without its folder: a report is passed around, and a path tells of its author's machine."""
    file, colon, name = learner.rpartition(":")
    return PureWindowsPath(file).name + colon + name


def _written(key: str, value: Any) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{name} = {_written(name, inner)}" for name, inner in value.items()) or "no change"
    if isinstance(value, list | tuple) and value:
        return ", ".join(_written(key, inner) for inner in value)
    if key == "learner":
        return learner_name(value)
    if value in (None, "", [], ()):
        return in_words(key, "none", otherwise="not set")
    return in_words(key, str(value).lower() if isinstance(value, bool) else str(value))
