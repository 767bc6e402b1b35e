"""Unusual input, bad settings and damaged arrays."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from incremental_pos import Learner
from incremental_pos.ages import format_age, parse_age
from incremental_pos.corpus.block import Block
from incremental_pos.corpus.utterance import LONGEST_UTTERANCE
from incremental_pos.errors import InputError, SettingError
from incremental_pos.model.categories.clusterer import WeightedKMeans
from incremental_pos.model.settings import PRESETS, Settings
from incremental_pos.model.snapshot import Snapshot
from incremental_pos.settings.parsing import as_dict
from tests.model.support import MODELS, chatter, counts, differences, taught

some_models = pytest.mark.parametrize(
    "model", ["default", "W+O+M", "WS", "concatenated", "river", "salience"]
)


@some_models
@pytest.mark.parametrize("heard", [[], [[], []], [["a"]], [["a", "a"]] * 200])
def test_a_learner_that_knows_next_to_nothing_still_answers(model, heard):
    learner = pickle.loads(pickle.dumps(taught(heard, categories=45, **MODELS[model])))
    snapshot = learner.snapshot()
    for each in (learner, snapshot):
        assert (each.predict_many([]), each.predict_many([[]]), each.predict_one([])) == ([], [[]], [])
        assert set(each.predict_one(["a", "wug"])) <= set(range(45))
    assert learner.substitutes(["wug"], 0) == [("a", 1.0)] * any(heard)
    assert snapshot.words == ["a"] * any(heard)
    assert snapshot.salient_contexts() == []
    assert len(snapshot.guess(Block.of([["a", "wug"]]))) == 2


@pytest.mark.parametrize("categories", [2, 100, 2000])
def test_few_categories_or_more_than_there_are_words(categories):
    learner = taught(chatter(1, 150, stems=2), categories=categories)
    snapshot = learner.snapshot()
    assert 1 < snapshot.state["categories_in_use"] == len(set(snapshot.word_categories)) <= categories


@pytest.mark.parametrize("model", ["default", "W+O", "joined", "salience"])
def test_the_longest_utterance_is_learned_and_a_longer_one_refused(model):
    learner, words = taught([], **MODELS[model]), [f"w{index}" for index in range(LONGEST_UTTERANCE)]
    learner.learn_many([words, words])
    assert learner.predict_one(words) == learner.snapshot().predict_one(words)
    assert learner.substitutes(words, len(words) - 1)
    with pytest.raises(InputError, match="limit is 10,000"):
        learner.learn_one([*words, "more"])
    assert learner.tokens == 2 * LONGEST_UTTERANCE


@pytest.mark.parametrize("preset", ["default", "W+O+M"])
@settings(max_examples=10)
@given(st.lists(st.text(max_size=5), max_size=8))
def test_any_string_is_a_word(preset, more):
    words = ["", " ", "#", "_", "\0", "a\0", "a\nb", "\ud800", "😀", "猫", "x" * 5000, *more]
    learner = taught([words] * 3, preset=preset)
    restored = Learner.from_arrays(learner.to_arrays())
    assert Snapshot.from_arrays(restored.snapshot().to_arrays()).words == list(dict.fromkeys(words))
    assert restored.predict_one(words) == learner.predict_one(words)


@pytest.mark.parametrize(
    "call",
    [
        lambda learner: learner.learn_one("the dog"),
        lambda learner: learner.learn_one(["new", 7]),
        lambda learner: learner.learn_many(["the dog"]),
        lambda learner: learner.learn_many([["new"], [None]]),
        lambda learner: learner.learn_many([["new"]], [20, 21]),
        lambda learner: learner.learn_many([{"words": ["the", "dog"]}]),
        lambda learner: learner.learn_many([[["the"], ["dog"]]]),
        lambda learner: learner.learn_one(None),
        lambda learner: learner.predict_one(["the", 7]),
        lambda learner: learner.predict_one("the dog"),
        lambda learner: learner.substitutes(["a"], 1),
        lambda learner: learner.substitutes(["a"], -1),
        lambda learner: learner.snapshot().neighbours("wug"),
    ],
)
def test_bad_input_is_refused_and_leaves_no_trace(call):
    learner = taught(chatter(1, 20))
    with pytest.raises(InputError):
        call(learner)
    assert not differences(learner, taught(chatter(1, 20)))


def test_a_limit_by_age_needs_ages():
    learner = Learner(memory={"words": "5@1;0 .. 9@2;0"})
    with pytest.raises(InputError, match=r"memory\.words changes with age"):
        learner.learn_one(["a"])
    assert not counts(learner)["words"]


def test_the_age_is_that_of_the_last_utterance():
    learner = taught([["a"]])
    assert learner.snapshot().age_months == 18
    learner.learn_one(["a"])
    assert learner.snapshot().age_months is None


@pytest.mark.parametrize(
    ("key", "value"),
    [
        *(("categories", value) for value in (1, 2.5, "many", True, None, 10**6)),
        ("catgories", 5),
        ("seed", -1),
        ("preset", "best"),
        ("consolidation", "maybe"),
        ("clustering", "S"),
        *(("clusterer", value) for value in ("best", "Best()", "KMeans(wrong=1)", "KMeans(len('a'))", 5)),
        ("salience.weight", -1),
        ("memory.eviction", "oldest"),
        ("attention.window", 4),
        ("attention.miss", 1.5),
        ("substitutes.discount", "nan"),
        *(("memory.words", value) for value in (0, -5, "nan", "", "5@", "@1;6", "5 .. 9", "5@18 .. 9@24")),
        ("memory.words", "5@2;0 .. 9@1;0"),
        ("memory.words", "5@1;0 .. 9@1;0"),
        ("memory.words", "5@1;0 .. 9@900 tokens"),
        ("memory.words", "0@1;0 .. 9@2;0"),
        ("memory.words", "5@0 tokens .. 9@nan tokens"),
    ],
)
def test_a_bad_setting_is_refused_by_name(key, value):
    with pytest.raises(SettingError, match=key):
        Learner(**{key: value})


@pytest.mark.parametrize("model", MODELS)
def test_settings_survive_being_written_down(model):
    chosen = Settings.of(MODELS[model])
    assert Settings.of(as_dict(chosen)) == chosen


def test_a_learner_never_bears_the_name_of_a_preset_that_was_not_applied():
    assert as_dict(Learner(preset="W").settings).items() >= PRESETS["W"].items()
    for make in (lambda: Learner(Settings(), preset="W"), lambda: Learner(Settings(preset="W"))):
        with pytest.raises(SettingError, match="preset"):
            make()


def test_settings_built_directly_are_checked_too():
    with pytest.raises(SettingError, match="categories"):
        Learner(Settings(categories=0))


def test_a_clusterer_needs_a_cluster():
    with pytest.raises(ValueError, match="n_clusters"):
        WeightedKMeans(n_clusters=0)


@given(st.integers(0, 3000))
def test_ages_survive_being_written_down(days):
    assert parse_age(format_age(days / 30, days=True)) == pytest.approx(days / 30)


@pytest.mark.parametrize("value", [-7, 10**6])
@pytest.mark.parametrize(
    "name",
    [
        *(f"memory.{store}.rows.parent" for store in ("contexts", "pairs", "ngrams")),
        *(f"memory.{store}.header.{field}" for store in ("words", "ngrams") for field in ("free", "size")),
        "memory.ngrams.rows.shape",
        "substitutes.pools.alias_table.own",
        "substitutes.pools.of_word.stop",
        "embedding.marginals.other",
        "embedding.drawable",
        "categories.counts.tagger.entries.senses",
        "categories.counts.tagger.entries.traits",
        "categories.counts.tagger.category",
        "categories.counts.neighbours.entries.word",
        "categories.counts.neighbours.entries.row",
        "categories.counts.neighbours.spans.size",
        "categories.partners.category",
        "categories.progress.rehearsed",
        "salience.counts.regulars.entries",
        "salience.counts.regulars.spans.start",
        "predictor.trigrams.next_row",
        "categories.counts.tagger.entries.sense_count",
    ],
)
def test_an_index_out_of_range_is_refused(name, value):
    arrays = taught(chatter(1, 60)).to_arrays()
    arrays[name] = arrays[name].astype(np.int64)
    arrays[name][-1] = value
    with pytest.raises(ValueError, match=r"out of range|size is wrong"):
        Learner.from_arrays(arrays)


def test_arrays_that_are_missing_or_of_another_learner_are_refused():
    arrays, wider = (
        taught(chatter(1, 60)).to_arrays(),
        taught(chatter(1, 60), embedding={"dimensions": 40}).to_arrays(),
    )
    with pytest.raises(KeyError):
        Learner.from_arrays({name: array for name, array in arrays.items() if name != "embedding.vectors"})
    with pytest.raises(ValueError):
        Learner.from_arrays(wider | {"about": arrays["about"]})


def test_a_word_list_that_does_not_fit_the_rows_is_refused():
    arrays = taught(chatter(1, 60)).to_arrays() | {"about": taught(chatter(1, 5)).to_arrays()["about"]}
    with pytest.raises(ValueError):
        Learner.from_arrays(arrays)


def test_a_damaged_snapshot_refuses_to_tag():
    arrays = taught(chatter(1, 60)).snapshot().to_arrays()
    arrays["entries"]["senses"][-1] = 99
    with pytest.raises(ValueError, match="out of range"):
        Snapshot.from_arrays(arrays).predict_one(["a"])


def test_choices_are_taken_in_any_letter_case():
    typed = Settings.of({"preset": "ws", "memory.eviction": "Recency"})
    assert typed == Settings.of({"preset": "WS", "memory.eviction": "recency"})
