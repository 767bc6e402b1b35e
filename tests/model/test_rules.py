"""No future, no tags, looking changes nothing, one path, and nothing vanishes: for every model and limit."""

import os
import pickle
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from incremental_pos import Learner, learn
from incremental_pos.corpus.block import Block
from tests.model.support import MODELS, ages_of, any_utterances, chatter, counts, differences, taught

every_model = pytest.mark.parametrize("model", MODELS)
few = settings(max_examples=3)
corpora = st.builds(lambda seed, more: chatter(seed, 150) + more, st.integers(0, 999), any_utterances)
BREAKS = {
    "none": lambda learner: learner,
    "copy": Learner.copy,
    "arrays": lambda learner: Learner.from_arrays(learner.to_arrays()),
    "pickle": lambda learner: pickle.loads(pickle.dumps(learner)),
}


@every_model
@few
@given(corpora, st.lists(st.integers(0, 150), min_size=4, max_size=4), st.permutations(list(BREAKS)))
def test_one_path(model, utterances, cuts, breaks):
    ages, whole = ages_of(utterances), taught(utterances, **MODELS[model])
    single, broken = taught([], **MODELS[model]), taught([], **MODELS[model])
    for words, age in zip(utterances, ages, strict=True):
        single.learn_one(words, age)
    assert not differences(single, whole)
    for (start, stop), name in zip(pairwise([0, *sorted(cuts), None]), [*breaks, "none"], strict=True):
        broken.learn_many(utterances[start:stop], ages[start:stop])
        broken = BREAKS[name](broken)
    assert not differences(broken, whole)
    assert broken.predict_many(utterances) == whole.predict_many(utterances)


@pytest.mark.parametrize("limits", [{}, {"memory": {"words": 300, "ngrams": 3000, "half_life": 9000}}])
def test_one_path_while_tables_grow_and_forgotten_spellings_are_dropped(limits):
    utterances = chatter(1, 6000, stems=3000)
    broken = Learner(categories=5, **limits)
    ages = ages_of(utterances)
    for start, name in zip(range(0, 6000, 750), [*BREAKS] * 2, strict=True):
        broken.learn_many(utterances[start : start + 750], ages[start : start + 750])
        broken = BREAKS[name](broken)
    assert not differences(broken, taught(utterances, **limits))


@every_model
@few
@given(corpora, st.integers(1, 150))
def test_no_future(model, utterances, cut):
    """A block's vocabulary names the words still to come, and in another order."""
    block = Block.of(utterances, ages_of(utterances))
    last = len(block.vocabulary) - 1
    block = Block(block.vocabulary[::-1], last - block.tokens, block.starts, block.ages)
    learner = taught([], **MODELS[model])
    learner.learn_block(block.part(0, cut))
    assert not differences(learner, taught(utterances[:cut], **MODELS[model]))


@every_model
def test_prequential_categories_are_those_from_just_before_each_utterance(model):
    utterances = chatter(2, 150)
    block = Block.of(utterances, ages_of(utterances))
    at_once, stepwise = taught([], **MODELS[model]), taught([], **MODELS[model])
    tagging, categories, known = at_once.learn_block(block, prequential=True), [], []
    for words, age in zip(utterances, block.ages, strict=True):
        categories += stepwise.predict_one(words)
        known += [word in stepwise.lexicon()[0] for word in words]
        stepwise.learn_one(words, age)
    assert (tagging.categories.tolist(), tagging.known.tolist()) == (categories, known)
    assert not differences(at_once, taught(utterances, **MODELS[model]))


@every_model
def test_looking_changes_nothing(model):
    utterances, learner = chatter(3, 200), taught([], **MODELS[model])
    ages = ages_of(utterances)
    for start in range(0, 200, 40):
        learner.learn_many(utterances[start : start + 40], ages[start : start + 40])
        snapshot = learner.snapshot()
        snapshot.predict_many(utterances)
        snapshot.salient_contexts()
        learner.predict_many([*utterances, [f"new{start}-{index}" for index in range(400)]])
        learner.substitutes(["wug", *utterances[start]], 0)
        learner.copy().learn_many(utterances[:20], ages[:20])
        for array in learner.to_arrays().values():
            if array.flags.writeable:
                array[...] = 0
    assert not differences(learner, taught(utterances, **MODELS[model]))


@every_model
def test_a_snapshot_tags_as_its_learner_did_and_never_changes(model):
    learner, block = taught(chatter(4, 200), **MODELS[model]), Block.of(chatter(5, 100, stems=40))
    snapshot, expected, twin = learner.snapshot(), learner.tag(block), learner.copy()
    learner.learn_many(chatter(6, 100), [30] * 100)
    assert not differences(snapshot, twin.snapshot())
    for each in (snapshot, type(snapshot).from_arrays(snapshot.to_arrays())):
        assert np.array_equal(each.tag(block).categories, expected.categories)
        assert np.array_equal(each.tag(block).known, expected.known)


@every_model
def test_every_utterance_and_token_is_counted_and_every_token_tagged(model):
    utterances = chatter(7, 150)
    learner = taught(utterances, **MODELS[model])
    assert (learner.utterances, learner.tokens) == (150, sum(map(len, utterances)))
    tagged = learner.predict_many(utterances)
    assert list(map(len, tagged)) == list(map(len, utterances))
    assert set().union(*tagged) <= set(range(5))
    assert not any(np.isnan(array).any() for array in learner.to_arrays().values())


@given(any_utterances)
def test_without_limits_no_word_is_lost(utterances):
    tokens = [word for words in utterances for word in words]
    assert counts(taught(utterances))["words"] == {word: tokens.count(word) for word in tokens}


def test_tags_and_capitals_never_reach_the_default_learner(tmp_path):
    utterances = [words for words in chatter(8, 100) if words]
    plain = Learner(categories=5)
    plain.learn_many([word.lower() for word in words] for words in utterances)

    def run_on(tag_of, **chosen):
        sentences = (
            "".join(f"{n}\t{w.title()}\t_\t{tag_of(w)}\t_\t_\t_\t_\t_\t_\n" for n, w in enumerate(words, 1))
            for words in utterances
        )
        (tmp_path / "input.conllu").write_text("\n".join(sentences), encoding="utf-8")
        return learn(tmp_path / "input.conllu", categories=5, holdout=0, snapshots=3, input=chosen)

    helpful, misleading = run_on(lambda word: word[0].upper()), run_on(lambda word: f"T{len(word) % 2}")
    assert helpful.confusion().sum() == misleading.confusion().sum() == plain.tokens
    assert not helpful.curve.equals(misleading.curve)
    assert not differences(helpful.learner(), plain) and not differences(misleading.learner(), plain)
    assert differences(run_on(lambda word: "X", keep_case=True).learner(), plain)


def test_the_seed_matters():
    assert "embedding.vectors" in differences(*(taught(chatter(9, 50), seed=seed) for seed in (1, 2)))


def test_processes_that_hash_strings_differently_agree():
    script = (
        "import hashlib; from tests.model.support import *\n"
        "for model in ('default', 'W+O+M', 'river, limited'):\n"
        "    arrays = taught(chatter(1, 200), **MODELS[model]).to_arrays()\n"
        "    print(hashlib.sha256(b''.join(array.tobytes() for array in arrays.values())).hexdigest())"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script],
            cwd=Path(__file__).parents[2],
            env=os.environ | {"PYTHONHASHSEED": seed},
        )
        for seed in "12"
    )
    assert first == second
    assert len(set(first.split())) == 3
