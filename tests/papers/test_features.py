import random

import numpy as np
import pytest

from incremental_pos import Learner, learn
from incremental_pos.corpus.block import Block
from incremental_pos.model.embedding.features import Features
from incremental_pos.model.settings import PRESETS, EmbeddingSettings
from tests.model.support import differences


def new_features():
    return Features(EmbeddingSettings(orthography=True, suffixes=True))


def test_the_four_orthographic_features():
    block = Block.of([["Then", "Ann", "'s", "3-way", "-"], [], ["Ann", "a1", ""], []])
    present = new_features().hear(block)[:, :4] > 0
    assert np.argwhere(present).tolist() == [[1, 0], [2, 3], [3, 1], [3, 2]]


def test_words_with_one_ending_share_a_suffix():
    stems = ["walk", "jump", "play", "push", "lift", "cook", "wash", "call"]
    words = ["ing", *stems, *(stem + ending for ending in ("ing", "ed") for stem in stems)]
    suffixes = dict(zip(words, new_features().hear(Block.of([words]))[:, -1], strict=True))
    assert suffixes["jumping"] == suffixes["cooking"] > 0
    assert suffixes["jumping"] != suffixes["washed"] == suffixes["called"] > 0
    assert suffixes["walk"] == 0


def test_an_endless_word_has_no_suffix():
    assert not new_features().hear(Block.of([["ab", "ab" * 50_000]]))[:, -1].any()


def test_suffixes_neither_read_nor_move_the_global_random_state(gold):
    heard = []
    for seed in (1, 2):
        random.seed(seed)
        before = random.getstate()
        heard.append(new_features().hear(gold.block))
        assert random.getstate() == before
    assert heard[0][:, -1].any()
    assert np.array_equal(*heard)


def test_a_learner_with_suffixes_resumes_exactly(utterances):
    whole, resumed = Learner(preset="W+O+M"), Learner(preset="W+O+M")
    whole.learn_many(utterances)
    for first in range(0, len(utterances), 400):
        resumed.learn_many(utterances[first : first + 400])
        resumed = Learner.from_arrays(resumed.to_arrays())
    assert not differences(whole, resumed)


@pytest.mark.parametrize("preset", [name for name in PRESETS if name != "default"])
def test_each_of_the_papers_systems_learns_online(preset, transcripts):
    run = learn(transcripts, preset=preset, categories=20, snapshots=2, input={"keep_case": True})
    last = run.curve.query("snapshot == 1 and metric == 'v_measure'").set_index("scope")["value"]
    assert last[["heldout", "seen"]].min() > (0.2 if preset == "S" else 0.4)
    words = ["look", "at", "the", "wug"]
    assert run.snapshots[-1].predict_one(words) == run.learner().predict_one(words)
