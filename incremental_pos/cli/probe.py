"""`incremental-pos probe`: a run's measures, item by item."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from incremental_pos.cli.display import At, Number, OwnLearner, Run, open_run


def probe(
    run: Run,
    table: Annotated[
        str,
        typer.Argument(
            help="tokens, categories, substitutable, settling, novel, production or productivity."
        ),
    ],
    at: At = None,
    snapshot: Number = None,
    stimuli: Annotated[
        Path | None, typer.Option(help="novel: your own table, with the columns word and utterance.")
    ] = None,
    exposures: Annotated[
        int | None, typer.Option(help="novel: teach each held-out word with this many utterances.")
    ] = None,
    frames: Annotated[
        list[str] | None,
        typer.Option("--frame", metavar="TEXT", help='productivity: a frame such as "the _". Give two.'),
    ] = None,
    learner: OwnLearner = None,
) -> None:
    """Print an item-level table as CSV: tokens, settling ages, novel words, the child's own words."""
    from incremental_pos.runs import probes
    from incremental_pos.runs.files import as_written

    rows = probes.probe(
        open_run(run, learner),
        table,
        at=at,
        snapshot=snapshot,
        stimuli=stimuli,
        exposures=exposures,
        frames=frames,
    )
    as_written(rows).to_csv(sys.stdout, index=False, lineterminator="\n")
