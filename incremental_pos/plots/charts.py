"""The charts, as Altair objects.

`run` is a Trajectory or a run's folder. `runs` may also be a list of runs, a sweep or its folder, or a
mapping from names to runs or to lists of runs. The runs under one name, or in one condition of a sweep,
are drawn as a mean with a 95% confidence band: over children if there are several, else over seeds.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from incremental_pos.errors import InputError, SettingError
from incremental_pos.plots import by_tag, curves
from incremental_pos.plots.axes import position_label
from incremental_pos.plots.curves import Names
from incremental_pos.plots.genealogy import generations
from incremental_pos.plots.hinton_diagram import Hinton
from incremental_pos.plots.history import history_spec
from incremental_pos.plots.paired import differences_spec
from incremental_pos.plots.snapshot_view import SnapshotView, contexts_spec, events_by, events_of, place_label
from incremental_pos.plots.study import Study, as_run
from incremental_pos.plots.theme import Chart, Row, as_chart
from incremental_pos.plots.timeline import frame_numbers
from incremental_pos.plots.tree import MOST_CATEGORIES, Tree
from incremental_pos.plots.wordmap import WordMap
from incremental_pos.runs.stored_run import Age, StoredRun


def lineage(
    run: Any, at: Age | None = None, *, snapshot: int | None = None, most: int = MOST_CATEGORIES
) -> Chart:
    """The tree of categories: each is a band as wide as its share of the tokens, which forks and joins.

    Args:
        run: One whose learner records splits and merges, as the built-in one does.
        at: The age at which the bands end and are labelled; or give `snapshot`. By default, the last.
        most: How many categories to draw, the largest first. About 60 fit on a page.

    Example:
        >>> from incremental_pos import learn
        >>> from incremental_pos.corpus.synthetic import write_synthetic
        >>> run = learn(write_synthetic("synthetic", utterances=1000), categories=9, snapshots=2)
        >>> "split" in {row["part"] for row in lineage(run).data["values"]}
        True
    """
    run = as_run(run)
    if most < 1:
        raise SettingError(f"most is the number of categories to draw, so it can't be {most}.")
    last = run.number(at, snapshot)
    if not events_by(run, last):
        raise InputError("There is no tree to draw: the learner has recorded no split or merge.")
    study, numbers = Study.of(run).with_start(), [*(n for n in frame_numbers(run) if n < last), last]
    views = chain(study.early[0], (SnapshotView.of(run, number) for number in numbers))
    censuses = [view.census(study.curves[0].is_tagged) for view in views]
    tree, notes = Tree(events_of(run), censuses, most), [*study.notes, place_label(run.points[last])]
    return as_chart(tree.spec([*tree.rows(), *tree.tips(len(censuses) - 1)], notes))


def learning_curve(
    runs: Any,
    metrics: Names = None,
    *,
    scope: str | None = None,
    x: str | None = None,
    all_children: bool = False,
    start: bool = False,
) -> Chart:
    """Scores over development, a panel for each metric.

    Args:
        runs: What to draw.
        metrics: Any in `curve.csv`. By default, the main scores and coverage.
        scope: "heldout" (the default, where there is one), "seen", "prequential", "child" or "state".
        x: "age" (the default, where the input was dated and in order), "tokens" or "utterances".
        all_children: Count a child in the scores against tags even if under half its tokens are tagged.
        start: Replay the input before the first snapshot, to show the early rise. `x` is then "tokens".
    """
    study, x = _study(runs, x, start)
    return as_chart(curves.learning_curve(study, metrics, scope, x, all_children))


def child_speech(run: Any, *, x: str | None = None) -> Chart:
    """How well the learner predicts the child's own speech, beside its categories and its n-grams alone."""
    return as_chart(curves.child_speech(Study.of(as_run(run)), x))


def child_curves(
    runs: Any, metric: str | None = None, *, scope: str | None = None, x: str | None = None
) -> Chart:
    """One score over development, a panel for each child."""
    return as_chart(curves.child_curves(Study.of(runs), metric, scope, x))


def final_scores(
    runs: Any,
    against: str | None = None,
    metrics: Names = None,
    *,
    scope: str | None = None,
    all_children: bool = False,
) -> Chart:
    """The last snapshot's scores against a varied setting, such as "memory.words"; by default, the first."""
    return as_chart(curves.final_scores(Study.of(runs), against, metrics, scope, all_children))


def differences(
    runs: Any,
    reference: str | None = None,
    metrics: Names = None,
    *,
    scope: str | None = None,
    all_children: bool = False,
) -> Chart:
    """Each condition's last scores less those of `reference`, paired within children.

    The reference is named as in a chart's legend. By default it is the sweep's own, or the first.
    """
    return as_chart(differences_spec(Study.of(runs), reference, metrics, scope, all_children))


def tag_curves(
    run: Any, tags: Names = None, metrics: Names = None, *, scope: str | None = None, x: str | None = None
) -> Chart:
    """A panel for each gold tag: by default, the informedness of the twelve commonest."""
    study = Study.of(_tagged(run))
    scope, _ = curves.choose_metrics(study, None, scope)
    return as_chart(by_tag.tag_curves(study, tags, metrics, scope, curves.choose_axis(study, x)))


def nouns_and_verbs(
    run: Any, *, scope: str | None = None, x: str | None = None, start: bool = False
) -> Chart:
    """The informedness of nouns and of verbs, each beside its baseline. `start` is as in `learning_curve`."""
    study, x = _study(_tagged(run), x, start)
    scope, _ = curves.choose_metrics(study, None, scope)
    return as_chart(by_tag.nouns_and_verbs(study, scope, curves.choose_axis(study, x)))


def word_map(run: Any, at: Age | None = None, *, snapshot: int | None = None) -> Chart:
    """The commonest words, placed by their vectors. The maps of one run share their orientation."""
    run = as_run(run)
    view, notes = _view(run, at, snapshot)
    layout = WordMap(SnapshotView.of(run, -1))
    return as_chart(layout.spec(view, layout.rows(view), notes))


def salient_contexts(run: Any, at: Age | None = None, n: int = 20, *, snapshot: int | None = None) -> Chart:
    """The `n` most salient contexts."""
    view, notes = _view(as_run(run), at, snapshot)
    return as_chart(contexts_spec(view.contexts(n), notes))


def word_history(run: Any, word: str, *, x: str | None = None) -> Chart:
    """A word's category at each snapshot that knew it. A category is named as when the word last had it."""
    run = as_run(run)
    study = Study.of(run)
    x = curves.choose_axis(study, x)
    positions = study.curves[0].positions[x]
    history = [row for row in run.history_rows(word) if not np.isnan(positions[row.snapshot])]
    if not history:
        raise InputError(f"No snapshot knew the word {word!r}.")
    # A number that a merge freed is a later category's.
    events = events_of(run)
    earlier = [generations(events[: events_by(run, row.snapshot)])[row.category] for row in history]
    identities = list(zip((row.category for row in history), earlier, strict=True))
    latest = {identity: row.snapshot for identity, row in zip(identities, history, strict=True)}
    names = {identity: SnapshotView.of(run, number).name(identity[0]) for identity, number in latest.items()}
    rows: list[Row] = [
        {
            "snapshot": row.snapshot,
            "x": float(positions[row.snapshot]),
            "at": position_label(x, positions[row.snapshot]),
            "category": names[identity],
            "count": row.frequency,
        }
        for identity, row in zip(identities, history, strict=True)
    ]
    if said := run.first_uses.get(run.word(word)):
        place = {"age": said.age_months, "tokens": said.tokens, "utterances": said.utterances}[x]
        rows += [{"said": True, "x": place}] * (place is not None)
    places = [
        (float(at), point.age_months) for at, point in zip(positions, run.points, strict=True) if at >= 0
    ]
    return as_chart(history_spec(rows, [*study.notes, f"The word “{run.word(word)}”"], x, places))


def hinton(run: Any, at: Age | None = None, *, snapshot: int | None = None, shares: bool = True) -> Chart:
    """Categories against gold tags. The diagrams of one run share their order of rows and columns."""
    run = _tagged(run)
    view, notes = _view(run, at, snapshot)
    layout = Hinton.of_snapshots([view.confusion, run.confusion()], run.tag_names, shares)
    return as_chart(layout.spec(layout.rows(view.confusion), notes))


def hinton_of_counts(
    counts: Any,
    tags: Sequence[str],
    categories: Sequence[str] | None = None,
    *,
    shares: bool = False,
    note: str = "",
) -> Chart:
    """A Hinton diagram of any table of tokens by category (rows) and tag (columns).

    Args:
        counts: The table.
        tags: The columns' names.
        categories: The rows' names; by default, their numbers.
        shares: Whether a square's area is its share of the category, rather than its tokens.
        note: Written above the diagram.
    """
    _need_tags(tags)
    table = np.asarray(counts)
    rows = len(table if categories is None else categories)
    if not rows or table.shape != (rows, len(tags)):
        raise InputError(f"The table is {table.shape}, for {rows} categories and {len(tags)} tags.")
    layout = Hinton.of(table, tags, categories, shares)
    return as_chart(layout.spec(layout.rows(table), [note]))


def _view(run: StoredRun, at: Age | None, snapshot: int | None) -> tuple[SnapshotView, list[str]]:
    view = SnapshotView.of(run, run.number(at, snapshot))
    return view, [*Study.of(run).notes, place_label(view.point)]


def _study(runs: Any, x: str | None, start: bool) -> tuple[Study, str | None]:
    return (Study.of(runs).with_start(), x or "tokens") if start else (Study.of(runs), x)


def _tagged(run: Any) -> StoredRun:
    stored = as_run(run)
    _need_tags(stored.tag_names)
    return stored


def _need_tags(tags: Sequence[str]) -> None:
    if not len(tags):
        raise InputError("This chart compares categories with gold tags, and the input has none.")
