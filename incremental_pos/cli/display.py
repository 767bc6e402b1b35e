"""What the commands share in showing a run."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from incremental_pos.ages import format_age
from incremental_pos.corpus.inventory import printable

if TYPE_CHECKING:
    from incremental_pos.corpus.selection import Selection
    from incremental_pos.runs.points import Place, Point
    from incremental_pos.runs.stored_run import StoredRun

Run = Annotated[Path, typer.Argument(metavar="RUN", help="A folder written by learn.", show_default=False)]
At = Annotated[
    str | None,
    typer.Option(
        "--at", metavar="AGE", help='Use the last snapshot that is no older than this: "2;6", or months.'
    ),
]
Number = Annotated[
    int | None, typer.Option("--snapshot", metavar="N", help="Use this snapshot, counting from 0.")
]
OwnLearner = Annotated[
    str | None,
    typer.Option(
        "--learner",
        metavar="FILE.py:CLASS",
        help="If your own learner made the run, name it to let it be run.",
    ),
]


def notify(message: str) -> None:
    print(printable(message), file=sys.stderr)


def show(line: str = "") -> None:
    print(printable(line))


def open_run(run: Path, learner: str | None) -> "StoredRun":
    from incremental_pos.runs.stored_run import StoredRun

    trajectory = StoredRun(run, learner)
    if not trajectory.finished and trajectory.snapshots:
        notify(f"Warning: {trajectory.unfinished_notice()}")
    return trajectory


def selection_like(trajectory: "StoredRun", given: dict[str, Any]) -> "Selection":
    """How new input is read for a run."""
    from incremental_pos.runs.new_input import selection_for_tagging

    chosen = selection_for_tagging(trajectory.settings, given)
    if trajectory.settings["input.pretokenized"] and not chosen.pretokenized:
        notify("The run read its text with --pretokenized. Give that here too if this text is like it.")
    return chosen


def describe(number: int | None, place: "Point | Place") -> str:
    """`number` is the snapshot's, if this is one."""
    age = "" if place.age_months is None else f"age {format_age(place.age_months, days=True)}, "
    name = "The learner" if number is None else f"Snapshot {number}"
    return f"{name}: {age}{place.utterances:,} utterances, {place.tokens:,} tokens"
