"""`incremental-pos inspect`: what a learner knew, and why it put a word where it did."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from incremental_pos.cli.display import At, Number, OwnLearner, Run, describe, notify, open_run
from incremental_pos.errors import SettingError


def inspect(
    run: Run,
    word: Annotated[str | None, Argument(metavar="[WORD]", help="The word to explain.")] = None,
    at: At = None,
    number: Number = None,
    slot: Annotated[
        str | None, Option(metavar="TEXT", help='List the likeliest words for the _ in "look at the _".')
    ] = None,
    vectors: Annotated[
        Path | None, Option(metavar="FILE", help="Write the word vectors, in word2vec's text format.")
    ] = None,
    top: Annotated[int, Option(metavar="N", min=1, help="The length of each list.")] = 10,
    learner: OwnLearner = None,
) -> None:
    """Show a run's categories, or explain one word.

    For a word: its category and history, neighbours, substitutes and contexts.
    """
    from incremental_pos.cli.explaining import show_run, show_slot, show_word

    if sum(asked is not None for asked in (word, slot, vectors)) > 1:
        raise SettingError("Give only one of WORD, --slot and --vectors.")
    trajectory = open_run(run, learner)
    if slot is not None:
        show_slot(trajectory, at, number, slot, top)
        return
    used = trajectory.number(at, number)
    if word is not None:
        show_word(trajectory, used, trajectory.word(word), top)
    elif vectors is not None:
        trajectory.export_vectors(vectors, snapshot=used)
        notify(f"{describe(used, trajectory.points[used])}. Its vectors are in {vectors}.")
    else:
        show_run(trajectory, used, top)
