"""Online k-means, and river's clusterers in its place."""

import pickle

import numpy as np
import pytest
from river import base, checks, cluster

from incremental_pos import Learner
from incremental_pos.errors import SettingError
from incremental_pos.model.categories.clusterer import WeightedKMeans
from incremental_pos.model.categories.kmeans import learn_point, new_centres
from tests.model.support import KINDS, clear_language, differences, taught


def test_the_clusterer_passes_rivers_checks():
    checks.check_estimator(WeightedKMeans())


def test_the_clusterer_heeds_weights():
    model = WeightedKMeans(n_clusters=2)
    for x, w in ((0, 1), (10, 1), (4, 99), (-50, 0)):
        model.learn_one({"x": x}, w)
    assert [model.predict_one({"x": x}) for x in (6.9, 7.1)] == [0, 1]


def test_each_centre_is_the_weighted_mean_of_the_points_that_were_nearest_it():
    rng, centres = np.random.default_rng(1), new_centres(4, 16, 1)
    points, weights = rng.normal(size=(200, 16)).astype(np.float32), rng.uniform(0.5, 3, 200)
    members = [[index] for index in range(4)]
    for index, (point, weight) in enumerate(zip(points, weights, strict=True)):
        means = np.array([np.average(points[own], 0, weights[own]) for own in members])
        nearest = index if index < 4 else np.linalg.norm(means - point, axis=1).argmin()
        assert learn_point(centres, point, weight) == nearest
        members[nearest] += [index] * (index >= 4)
    means = np.array([np.average(points[own], 0, weights[own]) for own in members])
    assert centres.points == pytest.approx(means, abs=1e-5)


class Deaf(WeightedKMeans):
    def learn_one(self, x, w=1.0):
        pass


class Own(base.Clusterer):
    """Two clusters: near the first point heard, and far from it."""

    def __init__(self, radius=0.8):
        self.radius, self._first = radius, None

    def learn_one(self, x):
        self._first = self._first or x

    def predict_one(self, x):
        return int(sum((x[axis] - self._first[axis]) ** 2 for axis in x) > self.radius)


def kinds_found(learner):
    snapshot = learner.snapshot()
    return len({snapshot.category(words[0]) for words in KINDS.values()})


@pytest.mark.parametrize(
    "clusterer",
    [
        "default",
        "river",
        "KMeans(3)",
        cluster.KMeans(),
        cluster.STREAMKMeans(),
        cluster.DBSTREAM(),
        WeightedKMeans(),
        Own(),
    ],
    ids=str,
)
def test_any_clusterer_proposes_the_splits(clusterer):
    learner = taught(clear_language(500), categories=6, clusterer=clusterer)
    assert isinstance(learner.clusterer, base.Clusterer)
    assert kinds_found(learner) == 6


def test_a_clusterer_that_does_not_learn_finds_nothing():
    with pytest.warns(match="puts all words in one cluster"):
        assert kinds_found(taught(clear_language(500), categories=6, clusterer=Deaf())) == 1


def test_a_clusterer_that_starts_slowly_gets_enough_points():
    slow = cluster.CluStream(n_macro_clusters=2, max_micro_clusters=4, time_gap=110)
    assert kinds_found(taught(clear_language(60), categories=3, clusterer=slow)) == 3


def test_the_default_follows_each_category_with_two_centres():
    learner = taught(clear_language(1500), categories=2, growth={"margin": 100})
    categories, (_, rows) = learner.state.categories, learner.lexicon()
    for category in (2, 3):
        points = categories.counts.points[rows[categories.counts.tagger.category[rows] == category]]
        centres = categories.halves.points[2 * category : 2 * category + 2]
        nearest = np.linalg.norm(points[:, None] - centres, axis=2).min(axis=1)
        # Means of several words: inside the sphere, and nearer the words than one centre could be.
        assert np.linalg.norm(centres[:, :25], axis=1).min() < 0.95
        assert (nearest**2).mean() < points.var(axis=0).sum()


@pytest.mark.parametrize("clusterer", [cluster.STREAMKMeans(chunk_size=5, halflife=0.3), Own(0.7)], ids=str)
def test_a_plugged_clusterer_lasts_through_copying_and_storing(clusterer):
    first, rest = clear_language(100), clear_language(60)
    learner = taught(first, clusterer=clusterer)
    twins = [learner.copy(), pickle.loads(pickle.dumps(learner)), Learner.from_arrays(learner.to_arrays())]
    if isinstance(clusterer, Own):
        with pytest.raises(SettingError, match="holds no code"):
            twins[-1].copy().learn_many(rest)
        twins[-1].clusterer = clusterer
    for each in (learner, *twins):
        each.learn_many(rest)
    assert not any(differences(learner, twin) for twin in twins)
