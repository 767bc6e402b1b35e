"""What the categories are worth: on a clear language, on the synthetic corpus, and on real streams."""

import random
from collections import Counter
from itertools import chain, pairwise

import pytest
from sklearn.metrics import v_measure_score

from incremental_pos import Learner, read
from incremental_pos.corpus.block import Block
from incremental_pos.corpus.synthetic import write_synthetic
from tests.model.support import KINDS, clear_language


@pytest.fixture(scope="module")
def clear():
    return clear_language(4000)


@pytest.fixture(scope="module")
def synthetic(tmp_path_factory):
    folder = write_synthetic(tmp_path_factory.mktemp("synthetic"), utterances=8000)
    return words_and_tags(folder)


def words_and_tags(source, **options):
    utterances = [utterance for utterance in read(source, **options) if utterance.tags]
    return [each.words for each in utterances], [each.tags for each in utterances]


def read_stream(shared, stream):
    return words_and_tags(shared / "streams" / f"{stream}.csv.gz", pretokenized=True)


def learned(utterances, **settings):
    learner = Learner(**settings)
    learner.learn_many(utterances)
    return learner


def scores(learner, utterances, tags):
    """Many-to-one and V-measure, in points."""
    found, gold = list(chain(*learner.predict_many(utterances))), list(chain(*tags))
    most = {
        category: n for (category, _), n in reversed(Counter(zip(found, gold, strict=True)).most_common())
    }
    return 100 * sum(most.values()) / len(gold), 100 * v_measure_score(gold, found)


def categories_of(snapshot, kind):
    return {snapshot.category(word) for word in KINDS[kind] if word != "drink"}


@pytest.mark.parametrize("settings", [{}, {"preset": "W"}, {"clusterer": "river"}])
def test_a_word_never_heard_takes_the_category_of_its_context(clear, settings):
    snapshot = learned(clear, categories=6, **settings).snapshot()
    nouns, verbs = categories_of(snapshot, "N"), categories_of(snapshot, "V")
    assert not nouns & verbs
    assert snapshot.predict_one(["the", "w99x"])[1] in nouns
    assert snapshot.predict_one(["you", "can", "w99x", "it"])[2] in verbs
    assert "w99x" not in snapshot


def test_a_hidden_word_is_guessed_as_a_token_and_an_unheard_one_as_a_type():
    """After `see`, `it` has most of the tokens, and nouns most of the types."""
    rng = random.Random(1)
    nouns = [f"n{index:02}" for index in range(40)]
    frames = [
        lambda: ["see", "it"],
        lambda: ["see", rng.choice(nouns)],
        lambda: ["the", rng.choice(nouns)],
        lambda: ["it", "is"],
    ]
    snapshot = learned([frame() for frame in rng.choices(frames, [6, 2, 1, 1], k=3000)]).snapshot()
    assert snapshot.guess(Block.of([["see", "n99"]]))[1] == snapshot.category("it")
    assert snapshot.predict_one(["see", "n99"])[1] == snapshot.category("n01") != snapshot.category("it")


def test_one_hearing_places_a_new_word(clear):
    learner = learned(clear, categories=6)
    learner.learn_many([["the", "w98x"], ["we", "will", "w99x", "it"]])
    snapshot = learner.snapshot()
    assert snapshot.category("w98x") in categories_of(snapshot, "N")
    assert snapshot.category("w99x") in categories_of(snapshot, "V")


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_an_ambiguous_word_takes_the_category_of_each_use(clear, seed):
    snapshot = learned(clear, categories=6, seed=seed).snapshot()
    assert snapshot.predict_one(["a", "drink"])[1] in categories_of(snapshot, "N")
    assert snapshot.predict_one(["you", "can", "drink", "it"])[2] in categories_of(snapshot, "V")
    assert not categories_of(snapshot, "N") & categories_of(snapshot, "V")


@pytest.mark.parametrize(
    "off",
    [
        {"neighbours.weight": 0},
        {"vectors.weight": 0},
        {"spelling.weight": 0},
        {"salience.weight": 0},
        {"salience.contexts": "frequent"},
        {"salience.contexts": "random"},
        {"growth.rehearsal": 0},
        {"growth.loyalty": 0},
    ],
    ids=str,
)
def test_each_cue_has_a_say_and_can_be_done_without(synthetic, off):
    utterances, tags = (part[:3000] for part in synthetic)
    whole, without = learned(utterances, categories=20), learned(utterances, categories=20, **off)
    assert v_measure_score(*(each.snapshot().word_categories for each in (whole, without))) < 0.99
    assert scores(without, utterances, tags)[0] > 55


def test_spelling_places_a_word_that_its_neighbours_leave_open():
    rng = random.Random(1)
    utterances = [
        [rng.choice(["x", "y"]), f"{rng.randrange(99)}{end}", rng.choice(after)]
        for end, after in rng.choices([("ing", "ab"), ("ous", "cd")], k=2000)
    ]
    for weight, told_apart in ((1, True), (0, False)):
        learner = learned(utterances, categories=6, spelling={"weight": weight})
        assert (learner.predict_one(["x", "500ing"]) != learner.predict_one(["x", "500ous"])) == told_apart


def test_salient_contexts_alone_bring_words_of_a_kind_together(clear):
    learner = learned(
        clear, categories=6, neighbours={"weight": 0}, vectors={"weight": 0}, spelling={"weight": 0}
    )
    snapshot = learner.snapshot()
    assert not categories_of(snapshot, "N") & categories_of(snapshot, "V")


def test_without_second_senses_a_word_has_one_category(clear):
    learner = learned(clear, categories=6, second_senses=False)
    assert learner.predict_one(["a", "drink"])[1] == learner.predict_one(["you", "drink", "it"])[1]


@pytest.mark.parametrize("settings", [{}, {"preset": "W"}, {"clusterer": "river"}])
def test_category_numbers_keep_their_meaning(synthetic, settings):
    (utterances, _), learner, taggings = synthetic, Learner(categories=15, **settings), []
    for start in range(0, 5000, 500):
        learner.learn_many(utterances[start : start + 500])
        taggings.append(list(chain(*learner.predict_many(utterances[:1000]))))
    same = [sum(map(int.__eq__, one, other)) / len(one) for one, other in pairwise(taggings[2:])]
    assert min(same) > 0.6


# So small a corpus leaves several points to chance.
FLOORS = {
    "default": (69, 75),
    "W": (59, 63),
    "W+O": (59, 63),
    "W+O+M": (59, 64),
    "S": (46, 42),
    "WS": (51, 53),
    "joined": (54, 59),
    "left": (56, 58),
    "right": (42, 48),
    "concatenated": (56, 60),
    "flexible": (57, 61),
}


@pytest.mark.parametrize("preset", FLOORS)
def test_accuracy_on_the_synthetic_corpus(synthetic, preset):
    many_to_one, v_measure = scores(learned(synthetic[0], categories=20, preset=preset), *synthetic)
    assert many_to_one > FLOORS[preset][0]
    assert v_measure > FLOORS[preset][1]


# Each floor leaves room for another processor's rounding, which acts as another seed does.
@pytest.mark.parametrize(
    ("stream", "settings", "floors"),
    [
        ("Aran", {}, (73.6, 69.1)),
        ("Anne", {}, (73.7, 68.8)),
        ("Becky", {}, (73.3, 68.6)),
        ("Eve", {}, (76.1, 71.2)),
        ("Eve", {"clusterer": "river"}, (74.5, 69.9)),
        ("ptb", {}, (70, 67.9)),
        ("ud-es", {"categories": 20}, (68.8, 56.4)),
    ],
)
def test_accuracy_on_real_streams(shared, stream, settings, floors):
    utterances, tags = read_stream(shared, stream)
    many_to_one, v_measure = scores(learned(utterances, **settings), utterances, tags)
    assert many_to_one > floors[0]
    assert v_measure > floors[1]


@pytest.mark.parametrize(
    "memory",
    [{"words": 100, "eviction": "recency"}, {"words": 100, "eviction": "random"}, {"half_life": 300}],
    ids=str,
)
def test_a_learner_that_keeps_losing_words_is_no_worse_than_its_vectors_alone(shared, memory):
    utterances, tags = read_stream(shared, "Eve")
    whole, alone = (
        scores(learned(utterances, memory=memory, consolidation=consolidation), utterances, tags)
        for consolidation in (True, False)
    )
    assert whole[0] > alone[0] - 1
    assert whole[1] > alone[1] - 1
