import gc
import json

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors

from incremental_pos import Learner, Utterance, learn, load, read
from incremental_pos.errors import InputError, SettingError


def same(one, other):
    mine, theirs = one.to_arrays(), other.to_arrays()
    return mine.keys() == theirs.keys() and all(mine[key].tobytes() == theirs[key].tobytes() for key in mine)


def test_the_curve_is_tidy_rises_and_matches_its_file(run):
    stored = pd.read_csv(run.path / "curve.csv")
    pd.testing.assert_frame_equal(stored, load(run.path).curve)
    assert set(stored.scope) == {"heldout", "seen", "prequential", "child", "state"}
    assert not stored.duplicated(["snapshot", "scope", "metric"]).any()
    coverage = stored.query("scope == 'heldout' and metric == 'coverage'")
    assert list(coverage.snapshot) == list(range(len(run.snapshots)))
    assert coverage.value.is_monotonic_increasing
    for metric in ("coverage", "v_measure"):
        values = stored.query(f"scope == 'heldout' and metric == '{metric}'").value
        assert values.iloc[0] < values.iloc[-1]


def test_the_record_accounts_for_every_utterance(run, transcripts):
    record, utterances = json.loads((run.path / "run.json").read_text()), list(read(transcripts))
    assert record == json.loads(json.dumps(run.record))
    assert record["learned"]["utterances"] + record["heldout"]["utterances"] == len(utterances)
    assert record["learned"]["tokens"] + record["heldout"]["tokens"] == sum(len(u.words) for u in utterances)
    assert record["learned"]["tokens"] == run.snapshots[-1].tokens == run.confusion().sum()
    block, tags, _ = run.heldout
    assert record["heldout_scored"] == {"utterances": len(block), "tokens": len(tags)}
    assert len(record["inventory"]["files"]) == 24


@pytest.mark.parametrize("schedule", [{"snapshots": 1}, {"snapshots": 7}, {"every": "1 month"}])
def test_a_run_ends_as_a_plain_loop_does_however_often_it_is_looked_at(transcripts, schedule):
    learner = Learner(categories=12)
    for utterance in read(transcripts):
        learner.learn_one(utterance.words, utterance.age_months)
    assert same(learn(transcripts, categories=12, holdout=0, **schedule).learner(), learner)


def test_tags_do_not_reach_the_learner(run, transcripts):
    untagged = (Utterance(u.words, age_months=u.age_months) for u in read(transcripts))
    trajectory = learn(untagged, categories=12, snapshots=2)
    assert same(trajectory.learner(), run.learner())
    assert "many_to_one" not in set(trajectory.curve.metric)


def test_at_gives_the_learner_that_had_heard_everything_up_to_that_age(run, transcripts):
    stopped = learn(transcripts, categories=12, input={"ages": "-2;6"}, snapshots=1)
    assert same(run.at("2;6"), stopped.snapshots[0])


def test_at_never_answers_from_a_later_age(run):
    ages = [snapshot.age_months for snapshot in run.snapshots]
    for months in [*ages, *range(21, 50)]:
        assert run.at(months).age_months == max(age for age in ages if age <= months)
    with pytest.raises(InputError, match=r"no snapshot as early as 1;00.00"):
        run.at("1;0")


@pytest.mark.parametrize(
    ("ages", "message"), [([None] * 3, "no ages"), ([40, 20, 30], "not in order of age")]
)
def test_at_needs_ages_in_order(ages, message):
    utterances = [Utterance(["a", "b", "c"], age_months=age) for age in ages]
    with pytest.raises(InputError, match=message):
        learn(utterances, categories=2, holdout=0, snapshots=3).at(30)


def test_at_skips_snapshots_that_include_undated_input():
    utterances = [Utterance(["a", "b", "c"], age_months=age) for age in (20, 21, None)]
    assert learn(utterances, categories=2, holdout=0, snapshots=3).at(99).utterances == 2


def test_a_fork_leaves_the_run_alone(run):
    fork = run.learner()
    fork.learn_one(["a", "blicket"])
    assert "blicket" in fork.snapshot()
    assert same(run.learner().snapshot(), run.snapshots[-1])


def test_history_follows_a_word_as_the_run_spelled_it(run):
    history = run.history("The")
    assert list(history.category) == [snapshot.category("the") for snapshot in run.snapshots]
    assert history.frequency.is_monotonic_increasing


def test_tagging_treats_words_as_the_run_did():
    text = ["Mummy can't see it", "we don't see Mummy"]
    trajectory = learn(text, categories=2, holdout=0, input={"keep_case": True, "units": "split"})
    tagged = list(trajectory.tag(text))
    assert [u.words for u, _ in tagged] == [u.words for u in read(text, keep_case=True, units="split")]
    assert [categories for _, categories in tagged] == [
        trajectory.at().predict_one(u.words) for u, _ in tagged
    ]
    assert trajectory.words("Mummy, don’t!") == ["Mummy", "do", "n't"]
    with pytest.raises(InputError, match=r"do \+ n't"):
        trajectory.history("don't")
    with pytest.raises(SettingError, match="units=split"):
        list(trajectory.tag(text, units="words"))


def test_tagging_ignores_the_runs_choice_of_input(transcripts):
    trajectory = learn(transcripts, categories=5, input={"max_utterances": 50, "ages": "2;0-"}, snapshots=1)
    assert len(list(trajectory.tag(transcripts))) == len(list(read(transcripts)))


def test_a_corpus_that_was_read_already_keeps_its_settings(transcripts):
    trajectory = learn(read(transcripts, keep_case=True, max_utterances=99), categories=5, snapshots=1)
    assert trajectory.settings["input.keep_case"] is True
    assert trajectory.record["read"]["utterances"] == 99


def test_gensim_loads_the_vectors(tmp_path):
    words = ["nan", "null", "10 000", "</script>", "été"]
    trajectory = learn([Utterance(words)] * 3, categories=2, holdout=0)
    trajectory.export_vectors(tmp_path / "vectors.txt")
    loaded, snapshot = KeyedVectors.load_word2vec_format(tmp_path / "vectors.txt"), trajectory.at()
    assert len(loaded) == len(words)
    for word, vector in zip(snapshot.words, snapshot.vectors, strict=True):
        assert np.array_equal(loaded[word.replace(" ", "\xa0")], vector)


def test_awkward_tags_stay_text():
    awkward = ["=cmd", "NA", "null", "nan", "-LRB-", "'s"]
    utterances = [Utterance(list("abcdefg"), [*awkward, "n"])] * 5
    trajectory = learn(utterances, categories=2, holdout=0, snapshots=1)
    assert set(trajectory.tag_curve.tag) == {*awkward, "n"}
    assert set(pd.read_csv(trajectory.path / "tag_curve.csv").tag) == {"n", *(f"'{tag}" for tag in awkward)}


def test_a_run_without_a_folder_lasts_as_long_as_it_is_used():
    trajectory = learn(["a b c"], categories=2)
    path, snapshots = trajectory.path, trajectory.snapshots
    del trajectory
    gc.collect()
    assert snapshots[0].tokens == 3
    del snapshots
    gc.collect()
    assert not path.exists()
