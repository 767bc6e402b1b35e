"""S-CODE's update against its formula."""

import numpy as np
import pytest
from attrs import evolve

from incremental_pos._native.compiled import loop
from incremental_pos._native.rng import ALIAS_SLOT, draw
from incremental_pos.model.embedding.scode import CONTEXT, WORD, learn_pair, new_embedding, refill_marginals
from tests.model.support import chatter, taught


@loop
def _learn_pair(embedding, word, partner, weight):
    learn_pair(embedding, word, partner, CONTEXT, weight)


@loop
def _refill(embedding):
    refill_marginals(embedding, 0)


@loop
def _draw_negatives(embedding, plane, drawn):
    start, stop = embedding.drawable[plane, 0], embedding.drawable[plane, 1]
    for index in range(len(drawn)):
        drawn[index] = draw(embedding.marginals, start, stop, embedding.rng)


def unit(x):
    return x / np.linalg.norm(x, axis=-1, keepdims=True)


@pytest.mark.parametrize(("dimensions", "z", "weight"), [(25, 0.166, 1.0), (3, 0.5, 2.0), (40, 0.166, 1.0)])
def test_one_update_follows_the_formula(dimensions, z, weight):
    empty = new_embedding(dimensions, z, 1, 2)
    embedding = evolve(
        empty,
        vectors=np.zeros((3, *empty.vectors.shape[1:]), np.float32),
        updates=np.zeros((3, 2)),
        marginals=np.zeros(6, ALIAS_SLOT),
    )
    embedding.vectors[:, :, :dimensions] = unit(np.random.default_rng(1).normal(size=(3, 2, dimensions)))
    # Item 2 alone is in the alias tables, so it is the negative on both sides.
    embedding.updates[2], embedding.top[0] = 1, 3
    _refill(embedding)
    embedding.updates[0, WORD], embedding.updates[1, CONTEXT] = 10, 200
    expected = embedding.vectors.astype(float)

    def moved(x, y, negative, updates):
        push = np.exp(-np.sum((x - negative) ** 2)) / z * (x - negative)
        return unit(x + weight * 0.2 * 50 / (50 + updates) * (y - x + push))

    expected[0, WORD] = moved(expected[0, WORD], expected[1, CONTEXT], expected[2, CONTEXT], 10)
    expected[1, CONTEXT] = moved(expected[1, CONTEXT], expected[0, WORD], expected[2, WORD], 200)
    _learn_pair(embedding, 0, 1, weight)
    assert embedding.vectors == pytest.approx(expected, abs=1e-5)
    assert embedding.updates.tolist() == [[10 + weight, 0], [0, 200 + weight], [1, 1]]


def test_negative_samples_are_drawn_in_proportion_to_the_marginals():
    embedding = taught(chatter(1, 200)).state.embedding
    _refill(embedding)
    for plane, marginal in enumerate(embedding.updates.T):
        drawn = np.zeros(200_000, np.int64)
        _draw_negatives(embedding, plane, drawn)
        shares = np.bincount(drawn, minlength=len(marginal)) / len(drawn)
        assert shares == pytest.approx(marginal / marginal.sum(), abs=0.004)
        assert not shares[marginal == 0].any()


@pytest.mark.parametrize("preset", ["default", "W", "left", "right", "concatenated", "flexible"])
def test_words_of_a_kind_come_together_on_the_sphere(preset):
    frames = [
        words for words in chatter(1, 2000, stems=4) if len(words) in (2, 4) and "dj" not in "".join(words)
    ]
    snapshot = taught(frames, preset=preset).snapshot()
    assert np.linalg.norm(snapshot.vectors, axis=1) == pytest.approx(1, abs=0.01)
    nouns = {word for word in snapshot.words if word.endswith("oun")}
    for noun in nouns:
        assert {word for word, _ in snapshot.neighbours(noun, 3)} == nouns - {noun}
    assert len(nouns) == 4
