import json
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from incremental_pos import Utterance, reproduce_entropy
from incremental_pos.base import Memberships
from incremental_pos.cli import app
from incremental_pos.errors import InputError, SettingError
from incremental_pos.papers import usage_tasks
from incremental_pos.papers.discounting import DiscountedModel, ngrams_of
from incremental_pos.papers.entropy_paper import Tasks
from incremental_pos.papers.usage_tasks import CategoryTrigrams, one_word_moved

EDGE, DISCOUNT = 4, 0.6
corpora = st.lists(st.lists(st.integers(0, EDGE - 1), min_size=1, max_size=5), min_size=1, max_size=8)


def flat(corpus):
    return np.concatenate(corpus), np.cumsum([0, *map(len, corpus)])


def trigrams(utterance, ends=True):
    padded = [EDGE, EDGE, *utterance] + [EDGE] * ends
    return [tuple(padded[at : at + 3]) for at in range(len(padded) - 2)]


def chance(heard, ngram):
    """Equations 9 and 10."""
    if not ngram:
        return 1 / (EDGE + 1)
    following = Counter(each[-1] for each in heard if each[3 - len(ngram) : -1] == ngram[:-1])
    if not following:
        return chance(heard, ngram[1:])
    left_over = DISCOUNT * len(following) * chance(heard, ngram[1:])
    return (max(following[ngram[-1]] - DISCOUNT, 0) + left_over) / following.total()


@given(corpora, corpora)
def test_every_orders_distribution_follows_the_equations(training, test):
    heard = [each for utterance in training for each in trigrams(utterance, ends=False)]
    model = DiscountedModel.of(ngrams_of(*flat(training), 3, EDGE), EDGE + 1, DISCOUNT)
    asked = ngrams_of(*flat(test), 3, EDGE)
    for order, found in enumerate(model.distributions(asked), 1):
        expected = [[chance(heard, (*row[3 - order : 2], last)) for last in range(EDGE + 1)] for row in asked]
        np.testing.assert_allclose(found, expected, rtol=1e-5)


@given(corpora, corpora)
def test_an_utterance_is_judged_by_its_worst_trigram_and_a_slot_by_all_that_it_is_in(training, test):
    heard = [each for utterance in training for each in trigrams(utterance)]
    model = CategoryTrigrams.of(*flat(training), EDGE, DISCOUNT)
    expected = [min(chance(heard, each) for each in trigrams(utterance)) for utterance in test]
    assert model.grammaticality(*flat(test)) == pytest.approx(expected)
    fits = [
        [
            np.prod([chance(heard, t) for t in trigrams([*u[:at], c, *u[at + 1 :]])[at : at + 3]])
            for c in range(EDGE)
        ]
        for u in test
        for at in range(len(u))
    ]
    np.testing.assert_allclose(model.slot_chances(*flat(test)), fits)


def test_one_word_moves_to_any_other_place():
    starts = np.arange(0, 2001, 4)
    orders = {tuple(order) for order in one_word_moved(starts, 1).reshape(-1, 4) - starts[:-1, None]}
    expected = set()
    for taken in range(4):
        rest = [place for place in range(4) if place != taken]
        expected |= {(*rest[:put], taken, *rest[put:]) for put in range(4) if put != taken}
    assert orders == expected


def test_equation_eight_weighs_categories_by_their_reciprocal_ranks():
    memberships = Memberships(np.array([0, 1, 1, 2]), np.array([0, 0, 1, 1]), np.array([3, 1, 4, 6]))
    weights = usage_tasks.rank_weights(np.array([[0.1, 5.0]] * 4))
    scores = weights @ usage_tasks.word_shares(memberships, 4, 2).T
    assert scores[0] == pytest.approx([0.75 / 2, 0.25 / 2 + 0.4, 0.6, 0])
    assert usage_tasks.reciprocal_ranks_in(scores, np.arange(4)) == pytest.approx([1 / 3, 1 / 2, 1, 0])


def test_the_command_writes_the_tables_for_any_tagged_corpus(transcripts, tmp_path):
    arguments = ["reproduce", "entropy", str(transcripts), "--out", str(tmp_path)]
    assert "table5.csv" in CliRunner().invoke(app, arguments, catch_exceptions=False).stdout
    table = pd.read_csv(tmp_path / "table.csv").set_index("model")
    assert list(table.index) == ["tags", "words", "delta_h", "incremental_pos"]
    assert table["grammaticality"].idxmin() == "words" and table.loc["tags", "adjusted_rand"] == 1
    unigram = pd.read_csv(tmp_path / "table5.csv")["word_prediction"][0]
    assert (table["ranked_word_prediction"][2:] > unigram).all()
    assert "first 60%" in json.loads((tmp_path / "reproduction.json").read_text())["division"]


@pytest.mark.parametrize("name", ["kim{0:02}a.cha", "02{0:02}00.cha"])
def test_sessions_are_known_by_their_files_numbers_or_else_by_age(name):
    utterances = [
        Utterance(words, ["x"] * len(words), "MOT", 20.0 + session, child, f"{child}/{name.format(session)}")
        for child in ("Kim", "Lou")
        for session in range(1, 6)
        for words in [["a", "b"]] * session + [["c"]]
    ]
    record = reproduce_entropy(utterances, training="2-3", test="5").record
    assert (record["training_utterances"], record["test_utterances"]) == (10, 10)


@pytest.mark.parametrize(
    ("error", "message", "settings"),
    [
        (SettingError, "both", {"training": "1-3"}),
        (SettingError, "overlap", {"training": "1-3", "test": "3-4"}),
        (SettingError, "such as 26-28", {"training": "early", "test": "3"}),
        (InputError, "24 sessions", {"training": "1-3", "test": "40"}),
        (InputError, "gold tags", {"input": {"max_utterances": 1}}),
    ],
)
def test_refusals(transcripts, error, message, settings):
    with pytest.raises(error, match=message):
        reproduce_entropy(transcripts, **settings)


def test_the_entropy_model_gives_the_papers_figures(shared, monkeypatch):
    # Table 5 ranks every word for every token, which takes most of the time and is not asked about here.
    monkeypatch.setattr(Tasks, "from_ngrams", lambda _: np.zeros(0))
    monkeypatch.setattr(Tasks, "from_all_categories", lambda *_: 0.0)
    table = reproduce_entropy(shared / "corpora/childes-2013/Manchester").tables["table"].set_index("model")
    assert table.loc["delta_h", "categories"] == pytest.approx(944, rel=0.1)
    found = table.loc["delta_h", ["word_prediction", "grammaticality"]].tolist()
    assert found == pytest.approx([0.309, 0.715], abs=0.02)
