"""`incremental-pos learn`: one pass over the input, stored as a run."""

import tomllib
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from incremental_pos.cli.display import notify
from incremental_pos.cli.inputs import Inputs, with_input_options
from incremental_pos.cli.interrupts import ending_promptly
from incremental_pos.errors import SettingError
from incremental_pos.settings.parsing import flatten, parse_assignments, read_toml

_CATEGORIES_SHOWN = 100
Overwrite = Annotated[bool, Option("--overwrite", help="Replace the run in RUN.")]
NoReport = Annotated[bool, Option("--no-report", help="Don't write report.html or curve.svg.")]


@with_input_options
def learn(
    inputs: Inputs,
    selection: dict[str, Any],
    out: Annotated[Path, Option(metavar="RUN", help="The folder to write the run in.")],
    learner: Annotated[
        str | None,
        Option(metavar="NAME", help="A rival's name, or your own FILE.py:CLASS. [default: the built-in one]"),
    ] = None,
    categories: Annotated[
        str | None,
        Option(
            metavar="K|auto",
            help="The most categories, or auto for no limit. [default: 45, or a rival's own]",
        ),
    ] = None,
    seed: Annotated[int | None, Option(metavar="N", help="The learner's seed. [default: 1]")] = None,
    snapshots: Annotated[int | None, Option(metavar="N", help="How many snapshots. [default: 20]")] = None,
    every: Annotated[
        str | None, Option(metavar="STEP", help='A snapshot every "1 month", "500 utterances", "20k tokens".')
    ] = None,
    holdout: Annotated[
        float | None, Option(metavar="SHARE", help="The share kept out for scoring. [default: 0.05]")
    ] = None,
    config: Annotated[Path | None, Option(metavar="FILE.toml", help="A file of settings.")] = None,
    assignments: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Any setting, such as memory.words=500.")
    ] = None,
    no_report: NoReport = False,
    resume: Annotated[
        bool, Option("--resume", help="Go on with a stopped run, or add later transcripts to a finished one.")
    ] = False,
    overwrite: Overwrite = False,
) -> None:
    """Learn categories in one pass, and score snapshots on the way."""
    from incremental_pos.runs.plan import overlay

    named: dict[str, Any] = {"categories": categories, "seed": seed, "snapshots": snapshots, "every": every}
    named |= {"learner": learner, "holdout": holdout, **flatten({"input": selection})}
    options = {key: value for key, value in named.items() if value is not None}
    assigned = {key: _typed(key, text) for key, text in parse_assignments(assignments or []).items()}
    if twice := sorted(options.keys() & assigned.keys()):
        raise SettingError(f"{twice[0]} is given twice: by its own option, and by --set.")
    settings = overlay(read_toml(config) if config else {}, assigned | options)
    learn_and_summarise(inputs, out, settings, resume, overwrite, no_report)


def _typed(key: str, text: str) -> Any:
    """No class declares the types of `learner_options`, so they are read as in TOML, or else as text."""
    try:
        return tomllib.loads(f"value = {text}")["value"] if key.startswith("learner_options.") else text
    except tomllib.TOMLDecodeError:
        return text


def learn_and_summarise(
    inputs: list[Path], out: Path, settings: dict[str, Any], resume: bool, overwrite: bool, no_report: bool
) -> None:
    from incremental_pos.cli.summary import show_summary
    from incremental_pos.runs.learning import write_run
    from incremental_pos.runs.stored_run import StoredRun

    with ending_promptly(
        "Interrupted. Finished snapshots are kept, and learn --resume goes on with the run."
    ):
        write_run(inputs, out, settings, resume, overwrite, progress=True)
    trajectory = StoredRun(out)
    show_summary(trajectory, trajectory.number(), _CATEGORIES_SHOWN)
    notify(f"The run is in {out}, and its learning curve in {out / 'curve.csv'}.")
    if not no_report:
        from incremental_pos.plots import write_report
        from incremental_pos.plots.saving import write_first_chart

        if trajectory.points[-1].curve:
            write_first_chart(trajectory)
        notify(f"Open {write_report(trajectory)} in a browser to see the learner develop.")
