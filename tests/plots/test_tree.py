"""The tree of categories, on histories that are written here and on a learner's own."""

import random
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from incremental_pos import plots
from incremental_pos.base import LineageEvent
from incremental_pos.plots.genealogy import Census, Genealogy, Measured, generations
from incremental_pos.plots.tree import Tree
from incremental_pos.plots.tree_layout import ROW


def event(kind, tokens, category, other):
    return LineageEvent(kind, tokens, tokens, 24.0, category, other, [f"kept{tokens}"], [f"other{tokens}"])


def census(tokens, events, shares):
    measured = {number: Measured(share, [f"w{number}"], np.zeros(8)) for number, share in shares.items()}
    return Census(tokens, 24.0, events, measured)


def parts(rows, part):
    return [row for row in rows if row["part"] == part]


def random_history(seed, steps, most):
    """Numbers are reused as the learner reuses them, and several events may fall on one token."""
    rng, living, events, censuses, tokens = random.Random(seed), {0}, [], [], 1
    for step in range(steps):
        tokens += rng.choice([0, 1, 30])
        if len(living) == most or (len(living) > 1 and rng.random() < 0.3):
            kind, (category, other) = "merge", rng.sample(sorted(living), 2)
        else:
            kind, category, other = "split", rng.choice(sorted(living)), min(set(range(most)) - living)
        living ^= {other}
        events.append(event(kind, tokens, category, other))
        if step == steps - 1 or rng.random() < 8 / steps:
            weights = {number: rng.random() ** 3 + 1e-3 for number in living}
            censuses.append(
                census(tokens, step + 1, {n: w / sum(weights.values()) for n, w in weights.items()})
            )
            tokens += 1
    return events, censuses


def test_a_reused_number_is_another_category():
    events = [
        event("split", 10, 0, 1),
        event("split", 20, 0, 2),
        event("merge", 40, 0, 1),
        event("split", 50, 2, 1),
    ]
    censuses = [census(30, 2, {0: 0.5, 1: 0.3, 2: 0.2}), census(60, 4, {0: 0.7, 1: 0.1, 2: 0.2})]
    bands = Genealogy.of(events, censuses).bands()
    first, second = (next(b for b in bands if b.measured.get(index, [None])[0] == 1) for index in (0, 1))
    assert (first.start, first.end, first.merged_into.measured[1][0]) == (10, 40, 0)
    assert second.start == 50 and second.lasts
    assert (generations(events[:2])[1], generations(events)[1]) == (0, 1)

    rows = Tree(events, censuses, 9).rows()
    (merge,) = parts(rows, "merge")
    assert (merge["text"], merge["one"], merge["other"]) == (
        "Merge at age 2;00.00, after 40 tokens",
        "kept40",
        "other40",
    )
    assert sorted(row["x"] for row in parts(rows, "split")) == [10, 20, 50]


@given(st.integers(0, 999), st.integers(1, 60), st.integers(2, 12))
def test_every_category_has_a_band_as_wide_as_its_share_and_a_row_for_its_label(seed, steps, most):
    events, censuses = random_history(seed, steps, most)
    tree = Tree(events, censuses, 200)
    rows = tree.rows()
    assert len(parts(rows, "split")) + len(parts(rows, "merge")) == len(events)
    assert np.isfinite([[row["x"], row["y"]] for row in rows]).all()
    for index, each in enumerate(censuses):
        tips = parts(tree.tips(index), "tip")
        assert sorted(tip["category"] for tip in tips) == sorted(each.categories)
        assert all(lower["label_y"] - upper["label_y"] > ROW - 0.2 for upper, lower in pairwise(tips))
    widths = {row["band"]: row["width"] for row in parts(rows, "band")}  # Each band's last.
    full = max(widths[tip["band"]] for tip in tips) / max(tip["share"] for tip in tips)
    for tip in tips:
        assert widths[tip["band"]] == pytest.approx(max(full * tip["share"], 1), abs=0.3)


def test_thousands_of_events_make_a_small_tree_that_says_what_it_leaves_out():
    events, censuses = random_history(1, 6000, 150)
    shares = {number: measured.share for number, measured in censuses[-1].categories.items()}
    tree = Tree(events, censuses, 60)
    drawn = {tip["category"] for tip in parts(tree.tips(len(censuses) - 1), "tip")}
    assert drawn == set(sorted(shares, key=shares.get)[-60:])
    assert len(tree.parents) == 119
    assert f"the {len(shares) - 60} smallest of {len(shares)} categories" in tree.spec([], [])["title"]


@pytest.mark.parametrize("number", [1, 5])
def test_a_runs_tree_ends_in_the_categories_of_that_age(run, number):
    rows, snapshot = plots.lineage(run, snapshot=number).data["values"], run.snapshots[number]
    assert {tip["category"] for tip in parts(rows, "tip")} == set(snapshot.word_categories.tolist())
    for tip in parts(rows, "tip"):
        words = tip["text"].split(", ")
        assert words == snapshot.members(tip["category"], len(words))
        own = snapshot.counts[snapshot.word_categories == tip["category"]]
        assert tip["share"] == pytest.approx(own.sum() / snapshot.counts.sum(), abs=1e-4)
    assert max(row["x"] for row in parts(rows, "split")) <= run.points[number].tokens
