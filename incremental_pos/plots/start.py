"""The learner before a run's first snapshot, by which time it has usually made most of its progress."""

import math

import numpy as np

from incremental_pos import base
from incremental_pos.errors import IncrementalPosError
from incremental_pos.evaluation.settings import ScoreSettings
from incremental_pos.plots.snapshot_view import SnapshotView
from incremental_pos.runs.points import Place, Point
from incremental_pos.runs.stored_run import StoredRun

_FIRST_TOKENS, _STEP, _MOST_STOPS = 20, 1.7, 14
_LONGEST_REPLAY = 250_000  # In tokens. A replay is checked against the first snapshot, so it goes that far.


def early_views(run: StoredRun) -> list[SnapshotView]:
    """Replays the start of the input, and scores the learner as the run would have at log-spaced snapshots.

    There are none for a run that can't be replayed, such as one made by another version.
    """
    from incremental_pos.evaluation.scorer import Scorer  # This brings in numba.

    first = run.points[0]
    if first.tokens < _STEP * _FIRST_TOKENS or run.points[run.stored[0]].tokens > _LONGEST_REPLAY:
        return []
    try:
        learner, heard = run.replay.learner_after(0).copy(), run.replay.heard_by(first.utterances)
        settings = ScoreSettings(run.settings["scores.seen"], run.settings["scores.window"])
        scorer = Scorer(*run.heldout, settings)
    except IncrementalPosError:
        return []
    views, done = [], 0
    for stop in _stops(heard.block.starts):
        gold, done = heard.take(slice(done, stop)), stop
        scorer.observe(gold.block, gold.tags, learner.learn_block(gold.block, scorer.wants_prequential))
        snapshot = learner.copy() if (own := learner.snapshot()) is learner else own
        scores, owner = scorer.score(snapshot), base.lineage_owner(learner, snapshot)
        place = Place.of(stop, int(heard.block.starts[stop]), float(gold.block.ages[-1]))
        point = Point(*place, first.input_utterances, scores.curve, scores.tags)
        events = 0 if owner is None else len(owner.lineage)
        views.append(SnapshotView(snapshot, point, scores.confusion, run.tag_names, events))
    return views


def _stops(starts: np.ndarray) -> list[int]:
    """Numbers of utterances, all short of the last. `starts` has the tokens before each."""
    count = min(int(math.log(starts[-1] / _FIRST_TOKENS, _STEP)), _MOST_STOPS)
    stops = np.unique(starts.searchsorted(np.geomspace(_FIRST_TOKENS, starts[-1], count, endpoint=False)))
    return stops[stops < len(starts) - 1].tolist()
