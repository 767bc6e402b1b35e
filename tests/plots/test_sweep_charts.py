"""Means and bands, on sweeps whose tables are written here so that the right values are known."""

import json

import pandas as pd
import pytest
from scipy import stats

from incremental_pos import IncrementalPosError, plots

LIMITS = ["none", "1000", "200"]
ABILITY = {"Ada": 0.50, "Ben": 0.58, "Cy": 0.54}
AGES = {"Ada": [18, 24, 30], "Ben": [20, 25, 36], "Cy": [19, 21, 33]}


def score(child, limit, seed, age):
    return ABILITY[child] - 0.1 * LIMITS.index(limit) + 0.01 * seed + age / 200


def write_sweep(folder, runs, failed=()):
    rows = [
        {"run": f"{child}-{limit}-{seed}", "child": child, "learner": "incremental_pos", "seed": seed}
        | {"memory.words": limit}
        | {"snapshot": number, "age_months": age, "utterances": 9 * age, "tokens": 50 * age}
        | {"scope": "heldout", "metric": "many_to_one", "value": score(child, limit, seed, age)}
        for child, seed in runs
        for limit in LIMITS
        for number, age in enumerate(AGES[child])
    ]
    pd.DataFrame(rows, columns=None if rows else ["run"]).to_csv(folder / "results.csv", index=False)
    record = {"varied": ["memory.words"], "levels": {"memory.words": LIMITS}, "conditions": {}, "fixed": {}}
    record |= {"seeds": [1, 2], "inputs": [], "failed": failed, "versions": {"incremental-pos": "0"}}
    (folder / "sweep.json").write_text(json.dumps(record))
    return folder


def band(values):
    mean = sum(values) / len(values)
    return pytest.approx([mean, *stats.t.interval(0.95, len(values) - 1, mean, stats.sem(values))], abs=1e-4)


def drawn(row):
    return [row["value"], row["low"], row["high"]]


def test_bands_are_over_children_with_their_seeds_averaged_first(tmp_path):
    sweep = write_sweep(tmp_path, [("Ada", 1), ("Ada", 2), ("Ada", 3), ("Ben", 1), ("Cy", 1)])
    chart = plots.final_scores(sweep)
    assert "over 3 children" in chart.title
    assert [row["at"] for row in chart.data["values"]] == ["200", "1000", "no limit"]
    finals = [score("Ada", "none", 2, 30), score("Ben", "none", 1, 36), score("Cy", "none", 1, 33)]
    assert drawn(chart.data["values"][-1]) == band(finals)


def test_bands_are_over_seeds_for_one_child(tmp_path):
    chart = plots.final_scores(write_sweep(tmp_path, [("Ada", 1), ("Ada", 4)]))
    assert "over 2 seeds" in chart.title
    assert drawn(chart.data["values"][0]) == band([score("Ada", "200", seed, 30) for seed in (1, 4)])


def test_one_run_has_no_band(tmp_path):
    chart = plots.learning_curve(write_sweep(tmp_path, [("Ada", 1)]))
    assert "confidence" not in chart.title
    assert not any("low" in row for row in chart.data["values"])


def test_children_are_averaged_only_at_ages_that_all_of_them_cover(tmp_path):
    chart = plots.learning_curve(write_sweep(tmp_path, [(child, 1) for child in AGES]))
    line = [row for row in chart.data["values"] if row["line"] == "memory.words = 1000"]
    assert (line[0]["x"], line[-1]["x"]) == (20, 30)
    for row in line:
        assert drawn(row) == band([score(child, "1000", 1, row["x"]) for child in AGES])


def test_children_whose_ages_hardly_overlap_are_drawn_by_tokens(tmp_path, monkeypatch):
    monkeypatch.setitem(AGES, "Ben", [29, 35, 41])
    chart = plots.learning_curve(write_sweep(tmp_path, [("Ada", 1), ("Ben", 1)]))
    assert all(row["at"].endswith("tokens") for row in chart.data["values"])


def test_a_sweep_with_no_finished_run(tmp_path):
    with pytest.raises(IncrementalPosError, match="Every run of the sweep"):
        plots.write_report(write_sweep(tmp_path, []))


def test_the_report_of_a_sweep(tmp_path, open_page):
    failure = {"child": "Cy", "seed": 1, "levels": {"memory.words": "200"}, "error": "<b>no input</b>"}
    page = open_page(plots.write_sweep_report(write_sweep(tmp_path, [("Ada", 1), ("Ben", 1)], [failure])))
    page.wait_for_selector("body[data-drawing='0']")
    assert "no limit" in page.text_content("[data-figure='final memory.words']")
    assert "over 2 children" in page.text_content("[data-figure=curves]")
    assert "Ben" in page.text_content("[data-figure=children]")
    assert "memory.words = no limit" in page.text_content("[data-figure=curves]")
    page.select_option("#child-choice", label="Ben")
    row = page.locator("[data-child]:visible tr", has_text="no limit")
    assert row.locator("b").inner_text() == f"{score('Ben', 'none', 1, 36):.3f}"
    assert "<b>no input</b>" in page.text_content("details.notice")
