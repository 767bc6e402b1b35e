"""Graded categories and surprisal: proper probabilities, in which each model has a part."""

import numpy as np
import pytest

from incremental_pos import Learner
from incremental_pos.corpus.block import Block
from tests.model.support import KINDS, LIMITED, MODELS, chatter, clear_language, taught


@pytest.mark.parametrize("heard", [0, 2, 400])
@pytest.mark.parametrize("model", ["default", "WS", *LIMITED])
def test_the_chances_of_all_that_can_come_next_sum_to_one(model, heard):
    utterances = chatter(1, 400)
    learner = taught(utterances[:heard], **MODELS[model])
    following = [[], ["unheard"], *([word] for word in learner.lexicon()[0])]
    for before in ([], ["wug"], *(words[:cut] for words in utterances[-6:] for cut in (1, 2, 4))):
        block = Block.of([before + word for word in following])
        for bits in learner.score_block(block):
            chances = 2 ** -bits[block.starts[:-1] + np.arange(len(block)) + len(before)]
            assert chances.sum() == pytest.approx(1, abs=1e-4)
            assert chances[1] == pytest.approx(learner.unheard_share)


@pytest.mark.parametrize("share", [0.02, 0.2])
def test_the_share_of_unheard_words_is_their_rate(share):
    rng = np.random.default_rng(1)
    utterances = [
        [f"w{index}.{at}" if rng.random() < share else "a" for at in range(9)] for index in range(4000)
    ]
    assert taught(utterances).unheard_share == pytest.approx(0.9 * share, rel=0.25)


def test_categories_expect_a_pair_that_ngrams_have_never_heard():
    learner = taught(
        [words for words in clear_language(2000) if "w02x" not in words or "the" in words], categories=6
    )
    fitting, unfitting = learner.score(["my", "w02x"]), learner.score(["you", "w02x"])
    assert fitting.category_surprisal[1] < fitting.ngram_surprisal[1] - 3
    assert fitting.category_surprisal[1] < unfitting.category_surprisal[1] - 3
    assert fitting.category_surprisal[1] <= fitting.surprisal[1] < fitting.ngram_surprisal[1]


def test_an_unheard_word_is_given_a_category_to_predict_from():
    learner = taught(clear_language(2000), categories=6)
    as_verb, as_noun = (
        learner.score([before, "w99x", "it"]).category_surprisal[2] for before in ("can", "the")
    )
    assert as_verb < as_noun - 2


def test_categories_two_words_back_count():
    rng = np.random.default_rng(1)
    kinds = [[f"{kind}{index}" for index in range(4)] for kind in "abcde"]
    frames = [(0, 2, 3), (1, 2, 4), (0, 0, 1), (3, 3, 4)]  # The last two keep the kinds apart.
    learner = taught(
        [[str(rng.choice(kinds[kind])) for kind in frames[index]] for index in rng.integers(4, size=3000)],
        categories="auto",
    )
    fitting, unfitting = (learner.score([far, "c0", "d0"]).category_surprisal[2] for far in ("a0", "b0"))
    assert fitting < unfitting - 1


def test_the_weights_go_to_the_models_that_predict_new_utterances():
    rng = np.random.default_rng(1)
    kinds = [[f"{kind}{index}" for index in range(150)] for kind in "abcd"]
    by_kind = [[str(rng.choice(kind)) for kind in kinds] for _ in range(2500)]
    phrases = rng.choice([word for kind in kinds for word in kind], (200, 3)).tolist()
    by_rote = [phrases[a] + phrases[b] for a, b in rng.integers(200, size=(2500, 2))]
    ngram_weights = [taught(each, categories=4).state.predictor.weights[0] for each in (by_kind, by_rote)]
    assert ngram_weights[0] < 0.15 < 0.6 < ngram_weights[1]


@pytest.mark.parametrize("model", ["default", "joined", "frequency"])
def test_graded_answers_agree_with_the_tagging(model):
    learner, block = taught(chatter(1, 300), **MODELS[model]), Block.of(chatter(2, 80, stems=40))
    chances = learner.predict_proba_block(block)
    assert chances.sum(axis=1) == pytest.approx(1)
    assert chances[np.arange(len(chances)), learner.tag(block).categories] == pytest.approx(
        chances.max(axis=1)
    )
    assert np.array_equal(learner.snapshot().predict_proba_block(block), chances)


def test_confidence_follows_the_evidence():
    learner = Learner(categories=6)
    learner.learn_many(clear_language(3000))
    noun, verb = (learner.snapshot().category(KINDS[kind][0]) for kind in "NV")
    unsure, sure = (
        learner.predict_proba_one(["w99x", "w98x", "w97x"])[1],
        learner.predict_proba_one(["the", "w98x"])[1],
    )
    assert 0.2 < unsure[noun] < 0.8 and 0.2 < unsure[verb] < 0.8 and sure[noun] > 0.99
