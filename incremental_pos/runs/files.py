"""Files that are either whole or absent, and that hold only data."""

import csv
import io
import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO
from zipfile import ZipFile

import numpy as np
from numpy.lib import format as npy

from incremental_pos.errors import RunError

if TYPE_CHECKING:
    import pandas as pd

PARTIAL = ".partial"
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")
_MISSING_VALUES = {"na", "n/a", "nan", "null", "none", "<na>", "#na", "#n/a"}


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """The file takes its name only when all of it is on the disk."""
    partial = path.with_name(path.name + PARTIAL)
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise RunError(f"Can't write {path}: {error.strerror or error}.") from error
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def reading(path: Path, advice: str = "") -> Iterator[None]:
    """Blames the file for any failure to make sense of it."""
    try:
        yield
    except (RunError, MemoryError):
        raise
    except FileNotFoundError as error:
        raise RunError(f"{path} is missing. {advice}".strip()) from error
    except PermissionError as error:
        raise RunError(f"Can't read {path}: {error.strerror}.") from error
    except Exception as error:
        reason = f"{type(error).__name__}: {str(error)[:200]}"
        raise RunError(f"{path} is damaged ({reason}). {advice}".strip()) from error


def write_json(path: Path, value: Any, indent: int | None = None) -> None:
    with writing(path) as file:
        file.write(json.dumps(value, indent=indent).encode() + b"\n")


def write_arrays(path: Path, arrays: Iterable[tuple[str, np.ndarray]]) -> None:
    """An .npz file. Unlike `np.savez`, this holds only one array at a time."""
    with writing(path) as file, ZipFile(file, "w") as archive:
        for name, array in arrays:
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                # np.save would copy the data once more.
                array = np.asarray(array, order="C")
                npy.write_array_header_1_0(member, npy.header_data_from_array_1_0(array))
                member.write(array.reshape(-1).view(np.uint8).data)


def read_arrays(path: Path, *names: str) -> dict[str, np.ndarray]:
    """Those named, or all. The archive's checksums are verified on the way."""
    with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
        return {name: archive[name] for name in names or archive}


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """CSV. Pass cells that come from the input through `as_text`."""
    with writing(path) as file:
        text = io.TextIOWrapper(file, encoding="utf-8", newline="")
        csv.writer(text, lineterminator="\n").writerows(chain([header], rows))
        text.detach()


def as_written(table: "pd.DataFrame") -> "pd.DataFrame":
    """A table as its CSV should have it. R reads TRUE as logical, and Python's True as text."""
    written = {}
    for name, column in table.items():
        if column.dtype.kind == "b":
            written[str(name)] = column.map({True: "TRUE", False: "FALSE"})
        elif column.dtype.kind == "O":
            written[str(name)] = column.map({cell: as_text(str(cell)) for cell in column.dropna().unique()})
    return table.assign(**written)


def as_text(cell: str) -> str:
    """An apostrophe goes before what a spreadsheet would run, or R and pandas would take for missing."""
    return f"'{cell}" if cell.startswith(_FORMULA_STARTS) or cell.lower() in _MISSING_VALUES else cell
