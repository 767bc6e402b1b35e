"""What an experiment gives back, and how that is written to a folder."""

from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
from attrs import Factory, frozen

from incremental_pos.corpus import Selection
from incremental_pos.errors import RunError
from incremental_pos.plots import theme
from incremental_pos.runs.files import as_text, write_json, write_table
from incremental_pos.runs.record import versions
from incremental_pos.settings.parsing import configure, flatten

RECORD = "reproduction.json"
_INPUT = "input."


@frozen(eq=False)
class Reproduction:
    """A paper's results. `write` puts them in a folder.

    Attributes:
        record: The settings, and an account of each input.
        tables: DataFrames, by the names of their files.
        figures: The names that `chart` takes, with what it draws each from.
    """

    record: dict[str, Any]
    tables: dict[str, pd.DataFrame] = Factory(dict)
    figures: dict[str, theme.Spec] = Factory(dict)

    def chart(self, name: str) -> theme.Chart:
        """One of the `figures`, as an Altair chart."""
        return theme.as_chart(self.figures[name])

    def write(self, out: str | PathLike[str], figure_format: str = "svg") -> None:
        """Into a new or empty folder, so that no file of an earlier result can pass for one of this."""
        from incremental_pos.plots.saving import save_or_warn

        folder = Path(out)
        prepare_folder(folder)
        for name, table in self.tables.items():
            write_table(folder / f"{name}.csv", list(table.columns), _rows(table))
        write_json(folder / RECORD, self.record | {"versions": versions({})}, indent=1)
        for name, spec in self.figures.items():
            save_or_warn(spec, folder / f"{name}.{figure_format}")


def prepare_folder(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise RunError(f"{folder} exists already, and isn't an empty folder. Choose another.")
    folder.mkdir(parents=True, exist_ok=True)


def split_input_settings(settings: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The experiment's own settings, and the fields of `Selection` that were given."""
    flat = flatten(settings)
    chosen = {key.removeprefix(_INPUT): flat.pop(key) for key in list(flat) if key.startswith(_INPUT)}
    configure(Selection(), chosen)
    return flat, chosen


def _rows(table: pd.DataFrame) -> Iterator[list[Any]]:
    for row in table.itertuples(index=False):
        yield [as_text(cell) if isinstance(cell, str) else "" if pd.isna(cell) else cell for cell in row]
