"""The scope `child`, against a plain loop."""

import shutil
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from incremental_pos import Learner, Utterance, learn, load, read
from incremental_pos.corpus.block import Block
from incremental_pos.corpus.synthetic import write_synthetic
from incremental_pos.runs.child_scope import pauses_before, with_a_word_moved
from tests.runs.test_learning import same

SETTINGS = {"categories": 12, "every": "3 months"}


def child_scores(run):
    return run.curve.query("scope == 'child'").pivot(index="utterances", columns="metric", values="value")


def speech(transcripts):
    said = []
    return list(read(transcripts).utterances(said.append)), said


def test_it_is_what_a_plain_loop_finds(transcripts, tmp_path):
    transcripts = shutil.copytree(transcripts, tmp_path / "own")
    file = transcripts / "Synthetic-20.cha"
    file.write_text(file.read_text().replace("*CHI:\t", "*CHI:\tzug ", 5))  # A word that it never hears.
    heard, said = speech(transcripts)
    others = with_a_word_moved(Block.of([u.words for u in said]), np.arange(len(said)))[0].utterances()
    learner, words, pairs, rows = Learner(categories=12), set(), set(), []
    for utterance, other in zip(said, others, strict=True):
        for before in heard[learner.utterances : utterance.position]:
            learner.learn_one(before.words)
            words |= set(before.words)
            pairs |= set(pairwise(before.words))
        new = any({*pair} <= words and pair not in pairs for pair in pairwise(utterance.words))
        known = [word in words for word in utterance.words]
        rows.append(
            (other != utterance.words, new, known, learner.score(utterance.words), learner.score(other))
        )
    rows = rows[-300:]
    run = learn(transcripts, holdout=0, scores={"child_lag": 0, "child_window": 300}, **SETTINGS)
    found = child_scores(run).iloc[-1]
    for model, prefix in enumerate(["", "category_", "ngram_"]):
        bits = np.concatenate([real[model][[*known, True]] for _, _, known, real, _ in rows])
        assert found[f"{prefix}surprisal"] == pytest.approx(bits.mean())
        gaps = [(new, sum(moved[model]) - sum(real[model])) for has, new, _, real, moved in rows if has]
        wins = [(new, 0.5 if abs(gap) < 1e-4 else gap > 0) for new, gap in gaps]
        assert found[f"{prefix}word_order"] == pytest.approx(np.mean([win for _, win in wins]))
        novel = [win for new, win in wins if new]
        assert found[f"{prefix}new_pair_word_order"] == pytest.approx(np.mean(novel))
    assert (found["word_order_utterances"], found["new_pair_utterances"]) == (len(wins), len(novel))
    known = np.concatenate([row[2] for row in rows])
    assert (found["coverage"], found["scope_tokens"]) == (known.mean(), len(known))
    assert 0 < len(novel) < len(wins) < len(rows) and not known.all()


@pytest.mark.parametrize("limits", [{}, {"memory.words": 60, "attention.miss": 0.1}])
def test_scoring_the_child_changes_neither_the_learner_nor_any_other_score(transcripts, limits):
    scored, unscored = (
        learn(transcripts, scores={"child": on}, **SETTINGS, **limits) for on in (True, False)
    )
    assert same(scored.learner(), unscored.learner())
    assert scored.curve.query("scope != 'child'").values.tolist() == unscored.curve.values.tolist()
    assert len(child_scores(scored)) == len(scored.points)


def test_a_score_does_not_depend_on_the_other_snapshots(transcripts):
    few, many = (
        child_scores(
            learn(transcripts, categories=12, every=f"{step} utterances", scores={"child_window": 50})
        )
        for step in (510, 170)
    )
    assert few.equals(many.loc[few.index])


def test_a_score_holds_nothing_of_a_later_age(run, transcripts):
    stopped = child_scores(learn(transcripts, input={"ages": "-2;6"}, **SETTINGS))
    assert stopped.equals(child_scores(run).iloc[: len(stopped)])


def test_words_that_open_a_later_recording_wait_for_it():
    rows = [
        ("MOT", "a b", 20),
        ("CHI", "a", 20),
        ("CHI", "b a", 21),
        ("MOT", "b a", 21),
        ("CHI", "c c c", 22),
    ]
    run = learn(
        [dict(zip(["speaker", "text", "age"], row, strict=True)) for row in rows], every="1 month", holdout=0
    )
    assert child_scores(run)["scope_tokens"].tolist() == [1, 6]
    assert run.first_uses == {"a": (1, 2, 20), "b": (1, 2, 21), "c": (2, 4, 22)}


def test_scrambled_input_leaves_word_order_near_chance(tmp_path):
    corpus = read(write_synthetic(tmp_path, utterances=6000))
    real, scrambled = (
        child_scores(learn(corpus, snapshots=1, order={"shuffle_words": shuffled})).iloc[0]
        for shuffled in (False, True)
    )
    assert real["word_order"] > 0.75
    assert scrambled["word_order"] == pytest.approx(0.5, abs=0.06)
    assert real["new_pair_utterances"] == scrambled["new_pair_utterances"]


def test_a_reordered_learner_meets_the_child_at_the_same_ages(transcripts):
    real, backwards = (
        child_scores(learn(transcripts, order={"utterances": order}, **SETTINGS))["scope_tokens"].to_numpy()
        for order in ("given", "reversed")
    )
    assert backwards == pytest.approx(real, abs=10)


def test_a_child_who_is_selected_as_input_is_scored_before_being_learned(run, transcripts):
    everyone = learn(transcripts, input={"speakers": "all"}, **SETTINGS)
    assert everyone.record["child"] == run.record["child"]
    assert list(everyone.first_uses) == list(run.first_uses)
    rows = [{"speaker": "MOT", "text": "a b"}, {"speaker": "CHI", "text": "c d"}]
    assert child_scores(learn(rows, input={"speakers": "all"}, holdout=0))["coverage"].iloc[-1] == 0


def test_first_uses_open_without_the_input(transcripts, tmp_path):
    heard, said = speech(transcripts)
    expected = {}
    for utterance in said:
        tokens = sum(len(u.words) for u in heard[: utterance.position])
        for word in utterance.words:
            expected.setdefault(word, (utterance.position, tokens, utterance.age_months))
    learn(transcripts, tmp_path, holdout=0, snapshots=1, learner="frequent_frames")
    (tmp_path / "input.npz").unlink()
    assert load(tmp_path).first_uses == expected
    assert "child" not in set(load(tmp_path).curve["scope"])
    assert learn(["a b"]).first_uses == {}


def test_resuming_after_the_childs_words_were_corrected_scores_the_new_ones(
    run, transcripts, tmp_path, results
):
    corrected = shutil.copytree(transcripts, tmp_path / "corrected")
    file = corrected / "Synthetic-03.cha"
    file.write_text(file.read_text().replace("*CHI:\t", "*CHI:\tzug "))
    resumed = learn(corrected, shutil.copytree(run.path, tmp_path / "run"), resume=True)
    assert results(resumed.path) == results(learn(corrected, tmp_path / "new", **SETTINGS).path)
    assert not child_scores(resumed).equals(child_scores(run))


def test_tagged_transcripts_added_to_untagged_ones_give_the_unbroken_run(transcripts, tmp_path, results):
    utterances = [
        Utterance(
            u.words, u.tags if u.age_months > 36 else None, age_months=u.age_months, transcript=u.transcript
        )
        for u in read(transcripts)
    ]
    learn([u for u in utterances if u.age_months <= 36], tmp_path / "extended", **SETTINGS)
    extended = learn(utterances, tmp_path / "extended", resume=True)
    assert results(extended.path) == results(learn(utterances, tmp_path / "unbroken", **SETTINGS).path)


@given(st.lists(st.lists(st.sampled_from("abc"), min_size=1, max_size=6), min_size=1))
def test_the_other_order_is_the_utterance_with_one_word_moved(utterances):
    moved, changed = with_a_word_moved(Block.of(utterances), np.arange(len(utterances)))
    for words, other, differs in zip(utterances, moved.utterances(), changed, strict=True):
        rests = [(word, words[:i] + words[i + 1 :]) for i, word in enumerate(words)]
        assert other in [[*rest[:j], word, *rest[j:]] for word, rest in rests for j in range(len(words))]
        assert differs == (other != words) == (len(set(words)) > 1)


@given(st.integers(0, 150), st.integers(0, 9000), st.sets(st.integers(0, 9000)))
def test_the_learner_lags_a_little_and_is_never_ahead(lag, length, starts):
    positions = np.arange(9001)
    pauses = pauses_before(positions, np.array(sorted(starts), int), lag)
    assert (pauses <= positions).all()
    assert (positions - pauses <= np.minimum(lag, 0.02 * positions)).all()
    assert starts <= set(pauses.tolist())
    assert (pauses_before(positions[:length], np.array(sorted(starts), int), lag) == pauses[:length]).all()
