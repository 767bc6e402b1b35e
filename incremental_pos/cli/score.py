"""`incremental-pos score`: how surprising each word of new input is."""

import sys
from typing import Annotated, Any

from typer import Option

from incremental_pos.cli.display import Number, OwnLearner, Run, describe, notify, open_run, selection_like
from incremental_pos.cli.inputs import Inputs, with_input_options


@with_input_options
def score(
    run: Run,
    inputs: Inputs,
    selection: dict[str, Any],
    at: Annotated[
        str | None, Option(metavar="AGE", help='Use the learner as it was at this age: "2;6", or months.')
    ] = None,
    number: Number = None,
    details: Annotated[
        bool,
        Option("--details", help="Add the n-grams' surprisal, which words are known, speakers and ages."),
    ] = False,
    learner: OwnLearner = None,
) -> None:
    """Give each word of new input its surprisal, in bits."""
    from incremental_pos.runs.export import scores_as_jsonl

    trajectory = open_run(run, learner)
    chosen = selection_like(trajectory, selection)
    scorer = trajectory.scorer(at, snapshot=number)
    if at is not None:
        notify(f"{describe(None, trajectory.place(at))}.")
    if share := getattr(scorer, "unheard_share", None):
        notify(f"Unknown words have a probability of {share:.4g} between them, and each is scored as that.")
    sys.stdout.writelines(scores_as_jsonl(scorer, inputs, chosen, details))
