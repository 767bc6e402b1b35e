"""A sweep's folder: one file for each finished run, and the table that gathers them."""

import json
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import attrs

from incremental_pos.errors import RunError
from incremental_pos.runs.files import PARTIAL, as_text, reading, write_json, write_table
from incremental_pos.runs.points import CURVE_COLUMNS, TAG_CURVE_COLUMNS, data_frame
from incremental_pos.sweeps.curves import by_condition, reference_name, swept_curves, tagging_note
from incremental_pos.sweeps.design import Design
from incremental_pos.sweeps.differences import Difference, compared_keys, differences, identical_notes
from incremental_pos.sweeps.grid import Cell
from incremental_pos.sweeps.work import Result

if TYPE_CHECKING:
    import pandas as pd

FORMAT = {"format": "incremental-pos sweep", "format_version": 1}
_LITTER = {".lock", ".DS_Store", "Thumbs.db"}
_FAILURES_SHOWN = 10


class Sweep:
    """A sweep's folder, as `sweep` returns it, with its `table`, `differences` and `failed` runs."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def __repr__(self) -> str:
        return f"<Sweep in {self.path}>"

    @property
    def record(self) -> dict[str, Any]:
        """The contents of sweep.json."""
        with reading(self.path / "sweep.json"):
            return dict(json.loads((self.path / "sweep.json").read_bytes()))

    @property
    def failed(self) -> list[dict[str, Any]]:
        return self.record["failed"]

    @cached_property
    def table(self) -> "pd.DataFrame":
        """results.csv. The varied settings are categorical, in the order of the sweep file."""
        import pandas as pd

        kinds: dict[Any, Any] = dict.fromkeys(("run", "corpus", "child", "learner"), str)
        kinds |= {name: pd.CategoricalDtype(levels) for name, levels in self.record["levels"].items()}
        return pd.read_csv(self.path / "results.csv", dtype=kinds)

    @cached_property
    def differences(self) -> "pd.DataFrame":
        """differences.csv: each condition less the reference, at the last snapshot."""
        return _compared(self.table, self.record)[0]

    def summary(self) -> str:
        record = self.record
        failed = record["failed"]
        warnings = len(record["warnings"])
        lines = [f"Warnings about the input, listed in sweep.json: {warnings}."] if warnings else []
        for failure in failed[:_FAILURES_SHOWN]:
            place = "".join(f", {name}={level}" for name, level in failure["levels"].items())
            lines.append(f"Failed: {failure['child']}, seed {failure['seed']}{place}: {failure['error']}")
        if len(failed) > _FAILURES_SHOWN:
            lines.append(f"sweep.json lists the other {len(failed) - _FAILURES_SHOWN} failures.")
        lines += [f"{note}." for note in record.get("notes", [])]
        counts = f"{record['learned']} learned, {record['skipped']} already finished, {len(failed)} failed"
        return "\n".join([*lines, f"Runs: {counts}. The table is {self.path / 'results.csv'}."])

    def claim(self) -> None:
        if not (self.path / "sweep.json").exists():
            write_json(self.path / "sweep.json", FORMAT)
        (self.path / "runs").mkdir(exist_ok=True)

    def finished_keys(self, runs: list[str]) -> dict[str, str]:
        """A run whose file is missing or damaged is simply learned again."""
        keys = {}
        for run in runs:
            with suppress(RunError):
                keys[run] = self._read(run).key
        return keys

    def store(self, run: str, result: Result) -> None:
        write_json(self.path / "runs" / f"{run}.json", attrs.asdict(result, recurse=False))

    def gather(self, design: Design, cells: list[Cell], record: dict[str, Any]) -> None:
        """Replaces the tables and the record. Nothing made from the earlier ones is left beside them."""
        for name in ("report.html", "tag_results.csv", "differences.csv"):
            (self.path / name).unlink(missing_ok=True)
        varied = [name for name in design.factors if name != "learner"]
        labels = ["run", "corpus", "child", "learner", "seed", *varied]
        write_table(self.path / "results.csv", [*labels, *CURVE_COLUMNS], self._rows(design, cells, False))
        if design.by_tag:
            header = [*labels, *TAG_CURVE_COLUMNS]
            write_table(self.path / "tag_results.csv", header, self._rows(design, cells, True))
        last = data_frame(map(tuple, self._rows(design, cells, False, last=True)), (*labels, *CURVE_COLUMNS))
        compared, notes = _compared(last, record)
        if len(compared):
            rows = compared.to_numpy(object, na_value="").tolist()
            write_table(self.path / "differences.csv", list(compared.columns), rows)
        write_json(self.path / "sweep.json", FORMAT | record | {"notes": notes}, indent=1)

    def _rows(
        self, design: Design, cells: list[Cell], by_tag: bool, last: bool = False
    ) -> Iterator[list[Any]]:
        for cell in cells:
            result = self._read(cell.run)
            levels = dict(zip(design.factors, cell.levels, strict=True))
            learner = levels.pop("learner", as_text(cell.job.plan.learner.code.name))
            names = as_text(cell.corpus), as_text(cell.child), learner
            labels = [cell.run, *names, cell.job.plan.learner.settings.seed, *levels.values()]
            if by_tag:
                for *place, tag, metric, value in result.tag_curve:
                    yield [*labels, *place, as_text(tag), metric, value]
            else:
                yield from (labels + row for row in result.curve if not last or row[0] == result.curve[-1][0])

    def _read(self, run: str) -> Result:
        with reading(path := self.path / "runs" / f"{run}.json"):
            return Result(**json.loads(path.read_bytes()))


def check_folder(path: Path, record: str, mark: object, kind: str) -> None:
    """Only an earlier result of this kind may be replaced. Its file `record` has `mark` as its format."""
    if path.exists() and not path.is_dir():
        raise RunError(f"{path} is a file, not a folder.")
    if (path / record).exists():
        with reading(path / record):
            if json.loads((path / record).read_bytes()).get("format") == mark:
                return
    if path.exists() and any(entry.name not in {*_LITTER, record + PARTIAL} for entry in path.iterdir()):
        raise RunError(f"{path} holds other files, and no {kind}. Choose a new or empty folder.")


def _compared(table: "pd.DataFrame", record: dict[str, Any]) -> tuple["pd.DataFrame", list[str]]:
    """The paired differences, and what a reader of them must be told."""
    import pandas as pd

    curves, reference = swept_curves(table, record), reference_name(record)
    conditions = by_condition(curves, {name: record["levels"][name] for name in record["varied"]})
    rows = [
        (*conditions[name][0].levels.values(), reference, *difference)
        for name, difference in differences(conditions, reference, compared_keys(curves))
    ]
    notes = [*filter(None, [tagging_note(curves)]), *identical_notes(conditions)]
    return pd.DataFrame(rows, columns=[*record["varied"], "reference", *Difference._fields]), notes
