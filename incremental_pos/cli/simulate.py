"""`incremental-pos simulate`: a laboratory experiment, with learners as its participants."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from incremental_pos.cli.display import notify, show
from incremental_pos.cli.sweep import Scheduler, Workers


def simulate(
    file: Annotated[Path, Argument(help="A TOML file with the exposure, the test items and the conditions.")],
    out: Annotated[Path, Option(metavar="DIR", help="A new or empty folder, or an earlier simulation's.")],
    run: Annotated[
        Path | None, Option("--run", metavar="RUN", help="Start each participant as this run's learner.")
    ] = None,
    at: Annotated[
        str | None, Option(metavar="AGE", help='The age of that learner: "2;0", or months.')
    ] = None,
    scheduler: Scheduler = None,
    workers: Workers = None,
    report: Annotated[bool, Option(help="Draw figure.svg.")] = True,
) -> None:
    """Take many simulated participants through an experiment's exposure and test."""
    from incremental_pos import api

    done = api.simulate(file, out, run=run, at=at, scheduler=scheduler, workers=workers, report=report)
    means = done.means.set_index(["condition", "type", "measure"])["mean"].unstack(sort=False)
    for line in (
        means.rename_axis(columns=None).to_string(float_format="{:.2f}".format, na_rep="").splitlines()
    ):
        show(line.rstrip())
    for note in done.notes:
        notify(f"Warning: {note}.")
    notify(f"These are mean surprisals, in bits. Every trial is in {out / 'trials.csv'}.")
