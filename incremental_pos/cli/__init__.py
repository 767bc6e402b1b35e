"""Thin commands over the Python API. Each imports its heavy libraries only when it runs."""

import atexit
import gc
import os
import sys

import typer

from incremental_pos import __version__
from incremental_pos.cli import (
    demo,
    inspect,
    learn,
    probe,
    read,
    report,
    reproduce,
    score,
    simulate,
    sweep,
    tag,
)
from incremental_pos.errors import IncrementalPosError

USER_ERROR = 2

# Rich's help pages would double the time that --help takes.
app = typer.Typer(
    no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
)
# In the order that --help lists them.
app.command()(demo.demo)
app.command()(read.read)
app.command()(learn.learn)
app.command()(tag.tag)
app.command()(score.score)
app.command()(inspect.inspect)
app.command()(probe.probe)
app.command()(sweep.sweep)
app.command()(simulate.simulate)
app.command()(report.report)
app.add_typer(reproduce.reproduce, name="reproduce")


def _show_version(asked: bool) -> None:
    if asked:
        print(__version__)
        raise typer.Exit


def _show_help(context: typer.Context, asked: bool) -> None:
    if asked:
        print(context.get_help())
        raise typer.Exit


# Typer's own --help imports pydantic even when absent, which doubles the wait for a mistyped option.
@app.callback(add_help_option=False)
def _options(
    help: bool = typer.Option(False, "--help", callback=_show_help, help="Show this message."),
    version: bool = typer.Option(False, "--version", callback=_show_version, help="Show the version."),
) -> None:
    """Discover parts of speech one utterance at a time, with no labels and no second pass."""


def main() -> None:
    # Searching numba's objects for cycles, while reading and again at exit, takes a quarter of a short job.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    # The learner returns to Python often, and would wait 5 ms for the scoring thread each time.
    sys.setswitchinterval(0.0002)
    # Our matrices are small, so BLAS's extra threads would only spin.
    for variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    # Results are the same bytes on every platform, whatever its code page and line ends.
    sys.stdout.reconfigure(encoding="utf-8", newline="\n")  # type: ignore[union-attr]
    try:
        app(prog_name="incremental-pos")
    except (IncrementalPosError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(USER_ERROR)
