import numpy as np
import pandas as pd
import pytest
from scipy import stats

from incremental_pos import IncrementalPosError, plots, sweep
from incremental_pos.sweeps.curves import Curve
from incremental_pos.sweeps.differences import differences, identical_notes

KEY = ("heldout", "v_measure")


def runs(scores, share_tagged=1.0):
    """From the last score of each child and seed."""
    place = {"tokens": np.array([1.0, 2.0])}
    return [
        Curve({}, child, "", seed, share_tagged, place, {KEY: np.array([0, score])})
        for (child, seed), score in scores.items()
    ]


def assert_paired_t(found, ours, theirs):
    expected = [np.mean(ours) - np.mean(theirs), *stats.ttest_rel(ours, theirs).confidence_interval()]
    assert [found.difference, found.low, found.high] == pytest.approx(expected)
    assert found.pairs == len(ours)


def test_children_are_paired_with_their_seeds_averaged_and_those_without_a_pair_left_out():
    free = runs({("A", 1): 0.5, ("A", 2): 0.6, ("B", 1): 0.8, ("C", 1): 0.2, ("D", 1): 0.9})
    small = runs({("C", 1): 0.17, ("B", 1): 0.74, ("A", 1): 0.5, ("A", 2): 0.52, ("E", 1): 0.1})
    [(name, found)] = differences({"free": free, "small": small}, "free", [KEY])
    assert (name, found.paired_by, found.identical) == ("small", "child", False)
    assert_paired_t(found, [0.51, 0.74, 0.17], [0.55, 0.8, 0.2])


def test_one_childs_runs_are_paired_by_seed():
    free, small = runs({("A", 1): 0.5, ("A", 2): 0.7, ("A", 3): 0.1}), runs({("A", 2): 0.6, ("A", 1): 0.45})
    [(_, found)] = differences({"free": free, "small": small}, "free", [KEY])
    assert_paired_t(found, [0.45, 0.6], [0.5, 0.7])


@pytest.mark.parametrize(("all_children", "pairs"), [(False, 2), (True, 3)])
def test_a_child_with_few_tags_counts_only_if_asked(all_children, pairs):
    group = runs({("A", 1): 0.5, ("B", 1): 0.6}) + runs({("C", 1): 0.2}, share_tagged=0.03)
    [(_, found)] = differences({"one": group, "other": group}, "one", [KEY], all_children)
    assert found.pairs == pairs and found.identical


def test_identical_conditions_are_named_whichever_they_are():
    conditions = {
        name: runs({("A", 1): 0.5, ("B", 1): last}) for name, last in (("x", 0.1), ("y", 0.2), ("z", 0.2))
    }
    assert identical_notes(conditions) == ["“y” and “z” gave identical scores at the last snapshot"]


def test_a_sweep_gives_them_in_a_table_a_chart_and_its_report(study, serial, tmp_path):
    text = "reference = 'none'\n[settings]\nsnapshots = 2\n[vary]\nmemory.words = [30, 90000, 'none']"
    done = sweep(study(text), tmp_path / "out", scheduler=serial)
    last = done.table.query("snapshot == 1 and scope == 'heldout'").set_index(
        ["metric", "memory.words", "child"]
    )
    small, free = (last["value"].sort_index()["v_measure", level] for level in ("30", "none"))
    table = pd.read_csv(done.path / "differences.csv").query("scope == 'heldout' and metric == 'v_measure'")
    limited, roomy = table.itertuples()
    assert_paired_t(limited, small, free)
    assert limited.scored_tokens == last["value"]["scored_tokens"].mean()
    assert (limited.reference, limited.identical, roomy.identical) == ("memory.words = none", False, True)
    assert len(done.differences) == len(pd.read_csv(done.path / "differences.csv"))

    chart = plots.differences(done, metrics="v_measure")
    assert [row["value"] for row in chart.data["values"]] == pytest.approx([limited.difference, 0], abs=1e-5)
    reversed_chart = plots.differences(done, "memory.words = 30", "v_measure")
    assert reversed_chart.data["values"][0]["low"] == pytest.approx(-limited.high, abs=1e-5)
    page = (done.path / "report.html").read_text("utf-8")
    assert f"{limited.difference:+.3f}" in page
    for shown, free in ((done.summary(), "none"), (chart.title, "no limit"), (page, "no limit")):
        assert f"“memory.words = 90000” and “memory.words = {free}” gave identical scores" in shown


@pytest.mark.parametrize(
    ("reference", "message"),
    [("'big'", "reference.*'big'.*5, 6"), ("{ seed = 1 }", "seed, which is not varied")],
)
def test_a_wrong_reference_is_named_before_any_run(study, tmp_path, reference, message):
    with pytest.raises(IncrementalPosError, match=message):
        sweep(study(f"reference = {reference}\n[vary]\ncategories = [5, 6]"), tmp_path / "out")
