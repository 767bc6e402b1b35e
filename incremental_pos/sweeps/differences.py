"""Each condition against a reference one at the last snapshot, paired within children."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from incremental_pos.evaluation.measures import needs_tags
from incremental_pos.sweeps.curves import Curve, Key, fit_for
from incremental_pos.sweeps.intervals import Estimate

Conditions = Mapping[str, Sequence[Curve]]


class Difference(NamedTuple):
    """A condition's score less the reference's. All of it is over the same children, or seeds."""

    scope: str
    metric: str
    difference: float
    low: float
    high: float
    mean: float
    reference_mean: float
    pairs: int
    paired_by: str  # "child" or "seed"
    identical: bool  # Whether every pair had the same score.
    scored_tokens: float  # The mean for a run.
    reference_scored_tokens: float


def compared_keys(curves: Iterable[Curve]) -> list[Key]:
    """Every score and count but the baselines, and the tokens scored, which go beside each difference."""
    keys = dict.fromkeys(key for curve in curves for key in curve.scores)
    left_out = ("baseline_", "scored_tokens", "scope_tokens")
    return [(scope, metric) for scope, metric in keys if not metric.startswith(left_out)]


def differences(
    conditions: Conditions, reference: str, keys: Iterable[Key], all_children: bool = False
) -> Iterator[tuple[str, Difference]]:
    """By the condition's name. A child counts only where it has the score in both conditions."""
    curves = [curve for group in conditions.values() for curve in group]
    for key in keys:
        fit = {curve for curve in fit_for(key[1], curves, all_children) if not np.isnan(curve.final(key))}
        scored = {name: [curve for curve in group if curve in fit] for name, group in conditions.items()}
        for name, group in scored.items():
            if name != reference and (found := _paired(group, scored.get(reference, []), key)):
                yield name, found


def _paired(condition: Sequence[Curve], reference: Sequence[Curve], key: Key) -> Difference | None:
    children = {curve.child for curve in condition} & {curve.child for curve in reference}
    paired_by, units = ("child", "children") if len(children) > 1 else ("seed", "seeds")
    tokens = (key[0], "scored_tokens" if needs_tags(key[1]) else "scope_tokens")
    ours, theirs = (_means(side, paired_by, (key, tokens)) for side in (condition, reference))
    if not (shared := [unit for unit in ours if unit in theirs]):
        return None
    own, other = (np.array([side[unit] for unit in shared]) for side in (ours, theirs))
    gaps = own[:, 0] - other[:, 0]
    gap, margin = map(float, Estimate.of(gaps, units)[:2])
    mean, scored = own.mean(axis=0).tolist()
    reference_mean, reference_scored = other.mean(axis=0).tolist()
    numbers = gap, gap - margin, gap + margin, mean, reference_mean
    return Difference(*key, *numbers, len(shared), paired_by, not gaps.any(), scored, reference_scored)


def _means(curves: Sequence[Curve], paired_by: str, keys: Sequence[Key]) -> dict[object, list[float]]:
    groups: dict[object, list[Curve]] = defaultdict(list)
    for curve in curves:
        groups[curve.child, curve.seed if paired_by == "seed" else None].append(curve)
    return {
        unit: [fmean(curve.final(key) for curve in group) for key in keys] for unit, group in groups.items()
    }


def identical_notes(conditions: Conditions) -> list[str]:
    """A sentence for each set of conditions whose runs all ended alike, whatever they stored."""
    alike = defaultdict(list)
    for name, curves in conditions.items():
        if scores := frozenset(map(_last_scores, curves)) - {None}:
            alike[scores].append(name)
    return [
        f"{' and '.join(f'“{name}”' for name in names)} gave identical scores at the last snapshot"
        for names in alike.values()
        if len(names) > 1
    ]


def _last_scores(curve: Curve) -> tuple[object, ...] | None:
    finals = ((key, curve.final(key)) for key in curve.scores if key[0] != "state")
    scores = frozenset((key, value) for key, value in finals if not np.isnan(value))
    return (curve.child, curve.seed, scores) if scores else None
