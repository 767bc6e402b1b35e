"""Where the runs under one band can be averaged."""

from collections.abc import Sequence

import numpy as np

from incremental_pos.sweeps.curves import Curve

_GRID = 40


def common_positions(curves: Sequence[Curve], x: str) -> np.ndarray:
    """Where the runs can be averaged: at their snapshots if these agree, else along the range they share."""
    if not all(x in curve.positions for curve in curves):
        return np.empty(0)
    each = [curve.positions[x] for curve in curves]
    if all(np.array_equal(positions, each[0], equal_nan=True) for positions in each):
        return each[0]
    start, end = max(map(np.nanmin, each)), min(map(np.nanmax, each))
    # An even grid would step over the early snapshots of runs that start with a few tokens.
    spaced = np.geomspace if x != "age" and end > 100 * start > 0 else np.linspace
    return np.unique(spaced(start, end, _GRID)) if start <= end else np.empty(0)


def values_at(curve: Curve, key: tuple[str, str], x: str, positions: np.ndarray) -> np.ndarray:
    own = curve.positions[x]
    values = curve.scores.get(key, np.full(len(own), np.nan))
    if np.array_equal(own, positions, equal_nan=True):
        return values
    if 0 < (scored := ~np.isnan(values)).mean() <= 0.5:  # Only a long curve's full snapshots have it.
        own, values = own[scored], values[scored]
    # Of several snapshots at one age, the last stands for it.
    last = ~np.isnan(own) & (own != np.append(own[1:], np.nan))
    return np.interp(positions, own[last], values[last])
