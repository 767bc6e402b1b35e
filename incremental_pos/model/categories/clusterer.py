"""river's side of the category stage: our k-means as an estimator, and any clusterer in its place."""

import ast
import inspect
import warnings
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping
from itertools import cycle, islice
from typing import Any

import numpy as np
from attrs import define, evolve, field
from river import base, cluster

from incremental_pos._native.lanes import padded
from incremental_pos.errors import SettingError
from incremental_pos.model.categories.kmeans import Centres, learn_point, nearest, new_centres
from incremental_pos.model.categories.store import Categories
from incremental_pos.model.categories.token_clusters import learn_points
from incremental_pos.model.settings import Settings

_HALVES_STEP, _TOKENS_STEP = 0.1, 0.01
_WORDS_SHOWN = 100
_WARM_UP, _PATIENCE = 200, 100
_SPREAD = 1000


@define(repr=False, eq=False, slots=False)
class WeightedKMeans(base.Clusterer):
    """The learner's default k-means. It is seeded from the data, and each centre is the mean of its points.

    Args:
        n_clusters: The number of centres. The learner gives each category two.

    Example:
        >>> model = WeightedKMeans(n_clusters=2)
        >>> for x in (0.1, 5.0, 0.2, 5.2):
        ...     model.learn_one({"x": x})
        >>> model.predict_one({"x": 0.0}), model.predict_one({"x": 6.0})
        (0, 1)
    """

    n_clusters: int = 2
    _axes: dict[Hashable, int] = field(init=False, factory=dict)
    _centres: Centres = field(init=False)

    def __attrs_post_init__(self) -> None:
        if self.n_clusters < 1:
            raise SettingError(f"n_clusters can't be {self.n_clusters}: the least is 1.")
        self._centres = new_centres(self.n_clusters, 0, seed=0)

    def learn_one(self, x: Mapping[Hashable, float], w: float = 1.0) -> None:
        for name in sorted(x.keys() - self._axes.keys(), key=str):
            self._axes[name] = len(self._axes)
        if added := padded(len(self._axes)) - self._centres.points.shape[1]:
            self._centres = evolve(self._centres, points=np.pad(self._centres.points, [(0, 0), (0, added)]))
        if w > 0:
            learn_point(self._centres, self._point(x), float(w))

    def predict_one(self, x: Mapping[Hashable, float]) -> int:
        return nearest(self._centres, self._point(x))

    def _point(self, x: Mapping[Hashable, float]) -> np.ndarray:
        point = np.zeros(self._centres.points.shape[1], np.float32)
        point[: len(self._axes)] = [x.get(name, 0.0) for name in self._axes]
        return point


def named_clusterer(settings: Settings) -> base.Clusterer | None:
    """The one that the settings describe, or None for a class of the user's own. Only river's code is run."""
    if settings.clusterer == "default":
        return WeightedKMeans()
    if settings.clusterer == "river":
        return cluster.KMeans(2, halflife=_HALVES_STEP)
    name, _, rest = settings.clusterer.partition("(")
    kind = WeightedKMeans if name == "WeightedKMeans" else getattr(cluster, name, None)
    if "." in name:
        return None
    try:
        call: Any = ast.parse(f"f({rest or ')'}", mode="eval").body
        assert inspect.isclass(kind) and issubclass(kind, base.Clusterer), (
            "river.cluster has no such clusterer"
        )
        return kind(
            *map(ast.literal_eval, call.args),
            **{key.arg: ast.literal_eval(key.value) for key in call.keywords},
        )
    except Exception as error:
        raise SettingError(
            f"clusterer can't be {settings.clusterer!r}: {error}. Choose default, river, or one of river's, "
            "written as in STREAMKMeans(chunk_size=20)."
        ) from error


def _as_dicts(points: np.ndarray) -> list[dict[Hashable, float]]:
    return [dict(enumerate(point)) for point in points.tolist()]


class PluggedClusterer:
    """Lets any river clusterer propose the splits.

    Before a category's trial, a new copy learns the category's latest words, in the order in which they were
    looked at. So all that lasts is in the learner's own arrays, and a run resumes exactly.
    """

    def __init__(self, model: base.Clusterer | None, settings: Settings) -> None:
        self.model, self._settings = model, settings
        self._flat: Any = None
        self._shared = np.zeros(0, np.float32)

    def divide(self, categories: Categories) -> None:
        """Fills `half` for the words of the category that stands trial next: one cluster against the rest."""
        counts, progress = categories.counts, categories.progress[0]
        count, of_word = int(categories.recent_count[0]), counts.tagger.category
        recent = categories.recent.take(np.arange(max(count - len(categories.recent), 0), count), mode="wrap")
        members = np.flatnonzero(of_word == progress["tried"])
        shown = recent[of_word[recent] == progress["tried"]][-_WORDS_SHOWN:]
        categories.half[members] = 0
        if len(members) < 2 or not len(shown):
            return
        model, points = self._fresh(int(progress["trials"])), counts.points[:, : counts.parts[-1]]
        # river's k-means starts its centres at random. Unless the points lie around them, and far beyond,
        # the first centre to move takes them all.
        scale = _SPREAD if isinstance(model, cluster.KMeans | cluster.STREAMKMeans | cluster.CluStream) else 1
        centre = points[shown].mean(axis=0)
        lessons, tests = (_as_dicts(scale * (points[words] - centre)) for words in (shown, members))
        # Some clusterers, as CluStream, give one label to everything until they have had hundreds of points.
        for batch in (lessons, islice(cycle(lessons), _WARM_UP)):
            for point in batch:
                model.learn_one(point)
            labels = list(map(model.predict_one, tests))
            if len(set(labels)) > 1:
                break
        if progress["trials"] == _PATIENCE and not progress["events"] and len(set(labels)) == 1:
            warnings.warn(
                f"The clusterer {self._settings.clusterer} puts all words in one cluster, so no category can "
                "split. Its parameters must suit a few hundred points, about 1 apart.",
                stacklevel=1,
            )
        commonest = [label for label, _ in Counter(labels).most_common(3)]
        chosen = commonest[progress["trials"] % len(commonest)]
        categories.half[members] = [label == chosen for label in labels]

    def _fresh(self, trial: int) -> base.Clusterer:
        if self.model is None:
            raise SettingError(
                f"This learner's clusterer, {self._settings.clusterer}, is not one of river's, and a stored "
                "learner holds no code. Set learner.clusterer to it before it learns."
            )
        parameters = inspect.signature(type(self.model)).parameters
        seeded = "seed" in parameters or isinstance(self.model, cluster.STREAMKMeans)
        own_seed = self.model._get_params().get("seed")
        return self.model.clone({"seed": self._settings.seed + (own_seed or 0) + trial} if seeded else {})

    def learn_points(self, centres: Centres, points: np.ndarray) -> None:
        """For the clusterings of tokens, river's `KMeans` moves the centres. The arrays stay the record."""
        if not centres.weights.all():
            learn_points(centres, points)
            return
        if self._flat is None:
            self._flat = cluster.KMeans(len(centres.weights), halflife=_TOKENS_STEP)
            self._shared = np.full_like(centres.points, np.nan)
        for centre in np.flatnonzero((self._shared != centres.points).any(axis=1)).tolist():
            self._flat.centers[centre] = defaultdict(float, enumerate(centres.points[centre].tolist()))
        self._shared = centres.points.copy()
        for centre, count in Counter(map(self._flat.learn_predict_one, _as_dicts(points))).items():
            centres.points[centre] = list(self._flat.centers[centre].values())
            centres.weights[centre] += count
            self._shared[centre] = np.nan
