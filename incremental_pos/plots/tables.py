"""The reports' tables: last scores, paired differences, gold tags and input."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from incremental_pos.evaluation.measures import label_of
from incremental_pos.plots import curves
from incremental_pos.plots.paired import found_differences
from incremental_pos.plots.study import Study
from incremental_pos.plots.tag_names import TagNames
from incremental_pos.plots.terms import meaning
from incremental_pos.runs.stored_run import StoredRun
from incremental_pos.sweeps.curves import Curve, Key
from incremental_pos.sweeps.differences import Difference

_EXAMPLES = 4


def last_scores(study: Study, scope: str, child: str | None = None) -> dict[str, dict[str, Any]]:
    """For each condition, its main scores at the last snapshot and what they rest on; or one child's."""
    _, metrics = curves.choose_metrics(study, None, scope)
    fit = {
        metric: study.fit_for(metric).of_child(child).conditions() for metric in [*metrics, "scored_tokens"]
    }

    def describe(group: Sequence[Curve], metric: str) -> dict[str, Any]:
        texts = {"title": label_of(metric), "meaning": meaning(metric)}
        texts |= dict.fromkeys(("mean", "margin", "baseline", "over"), "")
        if not group:
            return texts
        score, baseline = (curves.final(group, (scope, key)) for key in (metric, f"baseline_{metric}"))
        numbers = {"mean": score.mean[0], "margin": score.margin[0], "baseline": baseline.mean[0]}
        written = {name: f"{number:.3f}" for name, number in numbers.items() if not np.isnan(number)}
        return texts | written | {"over": score.over}

    def count(group: Sequence[Curve], key: Key) -> str:
        mean = curves.final(group, key).mean[0] if group else np.nan
        return "" if np.isnan(mean) else f"{mean:,.0f}"

    return {
        name: {
            "scores": [describe(fit[metric].get(name, []), metric) for metric in metrics],
            "categories": count(group, ("state", "categories_in_use")),
            "tokens": count(group, (scope, "scope_tokens")),
            "scored": count(fit["scored_tokens"].get(name, []), (scope, "scored_tokens")),
        }
        for name, group in study.of_child(child).conditions().items()
    }


def differences(study: Study, scope: str) -> dict[str, Any]:
    """The main scores' paired differences, by condition and then by the score's label."""
    _, metrics = curves.choose_metrics(study, None, scope)
    rows: dict[str, dict[str, Difference]] = {}
    for name, difference in found_differences(study, study.reference, metrics, scope):
        rows.setdefault(name, {})[label_of(difference.metric)] = difference
    return {"titles": list(map(label_of, metrics)), "rows": rows}


def tag_glossary(run: StoredRun) -> list[dict[str, Any]]:
    """Each gold tag's name, and its commonest words in the held-out sample."""
    if not run.tag_names:
        return []
    block, tags, codes = run.heldout
    words: dict[int, list[str]] = defaultdict(list)
    for (tag, word), _ in Counter(zip(tags.tolist(), block.tokens.tolist(), strict=True)).most_common():
        words[tag].append(block.vocabulary[word])
    names = TagNames(codes)
    return [
        {"code": code, "name": names.name(code), "words": words[number][:_EXAMPLES]}
        for number, code in sorted(enumerate(codes), key=lambda entry: entry[1].lower())
    ]


def inputs(study: Study) -> list[dict[str, Any]]:
    """Each input once, however many runs read it and by whatever path, with the names of those runs."""
    distinct: dict[str, dict[str, Any]] = {}
    for number, inventory in enumerate(study.inventories):
        amounts = [
            [child[key] for key in ("child", "utterances", "tokens")] for child in inventory["children"]
        ]
        entry = distinct.setdefault(repr(amounts), inventory | {"runs": {}})
        if study.runs:
            entry["runs"][study.curves[number].levels["run"]] = None
    return list(distinct.values())
