"""Learners and snapshots that version 0.1.0 stored, after `chatter(1, 150)`, and how it tagged more."""

from itertools import chain
from pathlib import Path

import numpy as np
import pytest

from incremental_pos import Learner, Snapshot
from tests.model.oracles import check_running_counts
from tests.model.support import chatter, differences


@pytest.fixture(params=["limited", "tokens"])
def stored(request):
    with np.load(Path(__file__).with_name("format-1") / f"{request.param}.npz") as archive:
        return dict(archive)


def part(stored, name):
    return {key.partition("/")[2]: array for key, array in stored.items() if key.startswith(f"{name}/")}


def test_a_snapshot_tags_as_it_did(stored):
    snapshot = Snapshot.from_arrays(part(stored, "snapshot"))
    for each in (snapshot, Snapshot.from_arrays(snapshot.to_arrays())):
        assert list(chain(*each.predict_many(chatter(2, 60, stems=20)))) == stored["tagged"].tolist()


def test_a_learner_keeps_what_it_knew_and_goes_on_forgetting(stored):
    learner, then = (
        Learner.from_arrays(part(stored, "learner")),
        Snapshot.from_arrays(part(stored, "snapshot")),
    )
    now = learner.snapshot()
    assert (now.words, now.state, now.word_categories.tolist()) == (
        then.words,
        then.state,
        then.word_categories.tolist(),
    )
    assert 0 < learner.unheard_share < 0.2
    assert not differences(learner, Learner.from_arrays(learner.to_arrays()))
    for words in chatter(3, 150, stems=30):
        learner.learn_one(words)
    check_running_counts(learner)
    assert len(learner.lexicon()[0]) <= 30
