"""The public calls that join runs and sweeps with their charts."""

import shutil
import tempfile
import weakref
from collections.abc import Sequence
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from incremental_pos.corpus import Corpus
from incremental_pos.errors import SettingError
from incremental_pos.runs.learning import write_run
from incremental_pos.runs.plan import overlay
from incremental_pos.runs.stored_run import StoredRun
from incremental_pos.settings.parsing import as_dict

if TYPE_CHECKING:
    from incremental_pos.plots.theme import Chart
    from incremental_pos.sweeps.results import Sweep
    from incremental_pos.sweeps.simulation.results import Simulation

AnyPath = str | PathLike[str]


class Trajectory(StoredRun):
    """A learner's development: its snapshots, numbered from 0, and their scores. `learn` and `load` give one.

    Attributes:
        curve, tag_curve, lineage: Tidy DataFrames of the scores, those for each tag, and splits and merges.
        snapshots: A sequence of snapshots, each read when it is used. `at` picks one by age.
        stored: The numbers of those that are kept as files. Any other is replayed, which takes longer.
        first_uses: For each word that the child said, the `age_months` and `tokens` at which it first did.
        points: For each snapshot, its `utterances`, `tokens` and `age_months`.
        settings: Every setting, by dotted key.

    Example:
        >>> run = learn(["the dog sees a cat", "a cat sees the dog"] * 50, categories=3, snapshots=2)
        >>> len(run.snapshots), "dog" in run.at()
        (2, True)
    """

    def plot(self, metrics: str | Sequence[str] | None = None, **options: Any) -> "Chart":
        """The learning curves. See `plots.learning_curve` for the options."""
        from incremental_pos.plots import learning_curve

        return learning_curve(self, metrics, **options)


def learn(
    inputs: Any,
    out: AnyPath | None = None,
    *,
    resume: bool = False,
    overwrite: bool = False,
    progress: bool = True,
    **settings: Any,
) -> Trajectory:
    """Learns from `inputs` in one pass, and scores snapshots on the way.

    Args:
        inputs: Whatever `read` takes, or returns.
        out: The folder for the run. Without one, the run lasts as long as the object returned.
        resume: Go on with the run in `out`, if there is one, or add later transcripts to it.
        overwrite: Replace the run in `out`, if there is one.
        progress: Show a progress bar on a terminal.
        settings: Such as `learner="flexible_frames"`, `categories=20`, `every="1 month"`,
            `memory={"words": 500}` or `input={"child": "Aran"}`.

    Example:
        >>> run = learn(["the dog sees a cat", "a cat sees the dog"] * 50, categories=3, snapshots=2)
        >>> run.curve.query("metric == 'coverage'")["value"].tolist()
        [1.0, 1.0]
    """
    if isinstance(inputs, Corpus):
        settings = overlay({"input": as_dict(inputs.selection)}, settings)
    if out is not None:
        plan = write_run(inputs, Path(out), settings, resume, overwrite, progress)
        return Trajectory(Path(out), plan.learner.code)
    if resume:
        raise SettingError("resume needs `out`, the folder of the run.")
    with ExitStack() as on_failure:
        folder = Path(tempfile.mkdtemp(prefix="incremental-pos-"))
        on_failure.callback(shutil.rmtree, folder)
        trajectory = Trajectory(
            folder, write_run(inputs, folder, settings, False, False, progress).learner.code
        )
        weakref.finalize(trajectory.folder, on_failure.pop_all().close)
    return trajectory


def load(run: AnyPath, learner: str | None = None) -> Trajectory:
    """Opens a run's folder. Nothing in it is executed, nor any file that it names.

    Args:
        run: The folder.
        learner: "FILE.py:CLASS", to tag or fork with a learner of your own. That file is then run, and
            must be the very one that made the run.

    Example:
        >>> _ = learn(["the dog sees a cat"] * 20, "run", categories=3, snapshots=2)
        >>> load("run")
        <Trajectory of 2 snapshots in run>
    """
    return Trajectory.open(Path(run), learner)


def sweep(
    file: AnyPath,
    out: AnyPath,
    *,
    inputs: AnyPath | Sequence[AnyPath] | None = None,
    scheduler: Any = None,
    workers: int | None = None,
    report: bool = True,
) -> "Sweep":
    """Learns every run of a sweep file that `out` doesn't already hold, and gathers one table.

    A run that fails doesn't stop the rest: it is listed in `.failed`, and has no rows.

    Args:
        file: The TOML file.
        out: The sweep's folder.
        inputs: Corpora, in place of the file's own.
        scheduler: A dask scheduler's address, a cluster or a client. By default, workers start here.
        workers: How many local workers; by default, one for each core.
        report: Whether to write report.html.

    Example:
        >>> sweep("examples/memory.toml", "sweeps/memory", inputs="Manchester").table  # doctest: +SKIP
    """
    from incremental_pos.sweeps.sweeping import run_sweep

    given = [inputs] if isinstance(inputs, str | PathLike) else inputs or []
    done = run_sweep(Path(file), Path(out), list(map(Path, given)), scheduler, workers)
    if report and done.record["learned"] + done.record["skipped"]:
        from incremental_pos.plots import write_sweep_report

        write_sweep_report(done.path)
    return done


def simulate(
    file: AnyPath,
    out: AnyPath,
    *,
    run: "AnyPath | StoredRun | None" = None,
    at: str | float | None = None,
    scheduler: Any = None,
    workers: int | None = None,
    report: bool = True,
) -> "Simulation":
    """Takes simulated participants through an experiment's exposure and test, and gathers one table.

    Each participant has its own seed, order of exposure and nonce words.

    Args:
        file: The design, as a TOML file.
        out: The simulation's folder.
        run: A run whose learner each participant starts as, in place of the file's own.
        at: That learner's age, such as "2;0", in place of the file's own.
        scheduler: A dask scheduler's address, a cluster or a client.
        workers: How many local workers. By default, none for a short job, and else one for each core.
        report: Whether to draw figure.svg.

    Example:
        >>> design = "[words]\\nA = 2\\n[exposure]\\nstrings = ['the A']\\n[test]\\nheard = ['the A1']"
        >>> _ = Path("design.toml").write_text(design)
        >>> len(simulate("design.toml", "simulation", report=False).trials)
        20
    """
    from incremental_pos.sweeps.simulation.simulating import run_simulation

    folder = run.folder.path if isinstance(run, StoredRun) else None if run is None else Path(run)
    done = run_simulation(Path(file), Path(out), folder, at, scheduler, workers)
    if report:
        from incremental_pos.plots.saving import save_or_warn
        from incremental_pos.plots.trials import trials_spec

        save_or_warn(trials_spec(done), done.figure_path)
    return done
