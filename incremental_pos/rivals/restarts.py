"""Weighted k-means with k-means++ restarts, on the learner's own k-means kernels."""

from collections.abc import Callable

import numpy as np

from incremental_pos._native.lanes import LANES
from incremental_pos.model.categories.kmeans import Centres, learn_point, new_centres
from incremental_pos.rivals.batch_kmeans import assign, recentre, revive

# Restarts compete on a weighted sample of the points, and the winner converges on a larger one.
_RESTART_POINTS, _FINAL_POINTS = 2000, 50_000
_RESTART_STEPS, _FINAL_STEPS = 10, 100
_SETTLED = 0.001  # The share of the weight that may still be changing centres.


def cluster(
    points_of: Callable[[np.ndarray], np.ndarray], weights: np.ndarray, count: int, restarts: int, seed: int
) -> np.ndarray:
    """Each item's cluster. Points are asked for by item number, since there may be too many to hold."""
    rng = np.random.default_rng(seed)

    def in_lanes(items: np.ndarray) -> np.ndarray:
        points = points_of(items)
        return np.pad(points, [(0, 0), (0, -points.shape[1] % LANES)]) if points.shape[1] % LANES else points

    items, shares = _thinned(weights, max(_RESTART_POINTS, 10 * count), rng)
    points = in_lanes(items)
    tries = (_restart(points, shares, count, rng) for _ in range(restarts))
    centres = min(tries, key=lambda tried: tried[0])[1]
    items, shares = _thinned(weights, _FINAL_POINTS, rng)
    _converge(centres, in_lanes(items), shares, _FINAL_STEPS)
    labels = np.empty(len(weights), np.int64)
    for first in range(0, len(weights), _FINAL_POINTS):
        items = np.arange(first, min(first + _FINAL_POINTS, len(weights)))
        assign(centres, in_lanes(items), labels[first : first + _FINAL_POINTS])
    return labels


def _thinned(weights: np.ndarray, most: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Priority sampling: heavy items stay as they are, and light ones stand for those left out."""
    if len(weights) <= most:
        return np.arange(len(weights)), weights.astype(np.float64)
    priorities = weights / (1 - rng.random(len(weights)))
    order = np.argpartition(-priorities, most)
    items = np.sort(order[:most])
    return items, np.maximum(weights[items], priorities[order[most]])


def _restart(
    points: np.ndarray, weights: np.ndarray, count: int, rng: np.random.Generator
) -> tuple[float, Centres]:
    centres = new_centres(count, points.shape[1], int(rng.integers(2**63)))
    learn_point(centres, points[rng.choice(len(points), p=weights / weights.sum())], 1.0)
    revive(centres, points, weights, count - 1)  # Reviving centres that were never seeded is k-means++.
    labels = _converge(centres, points, weights, _RESTART_STEPS)
    errors = points - centres.points[labels]
    return float(weights @ np.einsum("ij,ij->i", errors, errors)), centres


def _converge(centres: Centres, points: np.ndarray, weights: np.ndarray, steps: int) -> np.ndarray:
    labels = np.full(len(points), -1, np.int64)
    for _ in range(steps):
        before = labels.copy()
        assign(centres, points, labels)
        recentre(centres, points, weights, labels)
        if weights @ (labels != before) <= _SETTLED * weights.sum():
            break
    return labels
