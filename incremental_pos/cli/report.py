"""`incremental-pos report`: one HTML file that shows a run, or compares several."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from incremental_pos.cli.display import show


def report(
    runs: Annotated[
        list[Path],
        Argument(metavar="RUN...", help="A run, several runs, or a sweep's folder.", show_default=False),
    ],
    out: Annotated[
        Path | None,
        Option(
            metavar="FILE.html",
            help="Where to write it. [default: RUN/report.html, or comparison.html for several runs]",
        ),
    ] = None,
) -> None:
    """Write a report that opens in a browser, with no network. It replaces only an earlier report."""
    from incremental_pos.plots import write_report

    show(str(write_report(runs, out)))
