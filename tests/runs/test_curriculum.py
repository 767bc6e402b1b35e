import math
import pickle
from itertools import accumulate, groupby, pairwise
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from incremental_pos.corpus import Utterance
from incremental_pos.errors import SettingError
from incremental_pos.runs.curriculum import Curriculum
from incremental_pos.runs.encoding import EncodedCorpus
from incremental_pos.runs.plan import Plan, Step, overlay


def numbered(count, lengths=(1, 4, 2, 7, 3), ages=None):
    """Each word names its utterance and place, and so does its tag. Ten utterances make a transcript."""
    utterances = []
    for n in range(count):
        words = [f"{n}.{place}" for place in range(lengths[n % len(lengths)])]
        tags = None if n % 7 == 3 else [f"tag{word}" for word in words]
        utterances.append(
            Utterance(words, tags, "MOT", ages[n] if ages else 20 + n // 10, None, f"t{n // 10}")
        )
    return utterances


def arrange(utterances, block_tokens=50, **values):
    with patch("incremental_pos.runs.encoding.BLOCK_TOKENS", block_tokens):
        corpus = EncodedCorpus(utterances)
    return Curriculum.of(corpus, Plan.of({"categories": 2, "holdout": 0} | values))


def spelled(gold_blocks, tag_names):
    found = []
    for gold in gold_blocks:
        block = gold.block
        for (first, stop), age in zip(pairwise(block.starts), block.ages, strict=True):
            words = [block.vocabulary[token] for token in block.tokens[first:stop]]
            tags = [tag_names[tag] for tag in gold.tags[first:stop] if tag >= 0]
            found.append((words, tags or None, age))
    return found


def heard(curriculum):
    return spelled(curriculum.heard, curriculum.corpus.tag_names)


def numbers(utterances):
    return [int(words[0].split(".")[0]) for words, _, _ in utterances]


def sampled(curriculum):
    return spelled([curriculum.sample], curriculum.corpus.tag_names)


def test_the_spool_gives_back_what_it_was_given_and_can_be_sent_elsewhere():
    utterances = numbered(200)
    curriculum = arrange(iter(utterances))
    expected = [(u.words, u.tags, u.age_months) for u in utterances]
    assert heard(curriculum) == heard(curriculum) == expected
    copy = pickle.loads(pickle.dumps(curriculum.corpus))
    assert spelled(copy.blocks, copy.tag_names) == expected


def test_every_utterance_is_learned_or_held_out_and_no_held_out_word_leaks():
    curriculum = arrange(numbered(2000), holdout=0.1)
    assert sorted(numbers(heard(curriculum)) + numbers(sampled(curriculum))) == list(range(2000))
    assert 160 < len(curriculum.sample) < 240
    vocabulary = {word for gold in curriculum.heard for word in gold.block.vocabulary}
    assert vocabulary.isdisjoint(curriculum.sample.block.vocabulary)


@pytest.mark.parametrize(
    "change",
    [
        {"seed": 9},
        {"memory.words": 5},
        {"order.utterances": "shuffled", "order.seed": 4},
        {"order.shuffle_words": True},
        {"block_tokens": 7},
    ],
)
def test_every_learner_is_tested_on_the_same_tokens(change):
    assert sampled(arrange(numbered(500), holdout=0.1, **change)) == sampled(
        arrange(numbered(500), holdout=0.1)
    )


def test_more_input_does_not_change_what_was_held_out():
    short, long = (numbers(sampled(arrange(numbered(size), holdout=0.1))) for size in (300, 900))
    assert short == [n for n in long if n < 300]


def test_the_scored_sample_is_capped_and_drawn_from_all_of_the_input(monkeypatch):
    monkeypatch.setattr("incremental_pos.runs.curriculum.MOST_TEST_TOKENS", 300)
    small, large = (arrange(numbered(3000), size, holdout=0.3) for size in (40, 100_000))
    assert sampled(small) == sampled(large)
    assert 300 - 7 < len(small.sample.tags) <= 300
    assert {n // 500 for n in numbers(sampled(small))} == set(range(6))


@pytest.mark.parametrize("order", ["reversed", "shuffled", "shuffled_transcripts"])
def test_a_control_hears_the_same_utterances_while_growing_up_as_usual(order):
    usual, control = (
        heard(arrange(numbered(200), holdout=0.1, order={"utterances": o})) for o in ("given", order)
    )
    assert numbers(control) != numbers(usual)
    assert sorted(u[:2] for u in control) == sorted(u[:2] for u in usual)
    age_of_token = [age for words, _, age in usual for _ in words]
    tokens = accumulate(len(words) for words, _, _ in control)
    assert [age for _, _, age in control] == [age_of_token[count - 1] for count in tokens]


def test_reversed_and_shuffled_transcripts():
    assert numbers(heard(arrange(numbered(50), order={"utterances": "reversed"}))) == list(range(50))[::-1]
    shuffled = numbers(heard(arrange(numbered(100), order={"utterances": "shuffled_transcripts"})))
    transcripts = [list(group) for _, group in groupby(shuffled, lambda n: n // 10)]
    assert sorted(transcripts) == [list(range(n, n + 10)) for n in range(0, 100, 10)]
    with pytest.raises(SettingError, match="one transcript"):
        arrange(numbered(10), order={"utterances": "shuffled_transcripts"})


def test_shuffled_words_keep_their_utterance_and_tag():
    usual = heard(arrange(numbered(100)))
    shuffled = heard(arrange(numbered(100), order={"shuffle_words": True}))
    assert shuffled != usual
    assert [sorted(words) for words, _, _ in shuffled] == [words for words, _, _ in usual]
    assert all(tags == [f"tag{word}" for word in words] for words, tags, _ in shuffled if tags)
    assert shuffled == heard(arrange(numbered(100), 9, order={"shuffle_words": True}))


@pytest.mark.parametrize("order", [{"utterances": "shuffled"}, {"shuffle_words": True}])
def test_the_order_has_its_own_seed(order):
    first = heard(arrange(numbered(100), order=order))
    assert first == heard(arrange(numbered(100), order=order, seed=2))
    assert first != heard(arrange(numbered(100), order=order | {"seed": 2}))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.integers(1, 9), min_size=2, max_size=60), st.integers(1, 30), st.integers(1, 40))
def test_schedules_match_a_plain_count(lengths, n, block_tokens):
    utterances, totals = numbered(len(lengths), lengths), list(accumulate(lengths))

    def stops(**values):
        return arrange(utterances, block_tokens, **values).stops

    def reaching(targets):
        firsts = {next(i + 1 for i, total in enumerate(totals) if total >= target) for target in targets}
        return sorted(firsts | {len(lengths)})

    assert stops(snapshots=n) == reaching(totals[-1] * k / n for k in range(1, n))
    assert stops(every=f"{n} tokens") == reaching(range(n, totals[-1], n))
    assert stops(every=f"{n} utterances") == [*range(n, len(lengths), n), len(lengths)]


def test_log_spacing():
    assert arrange(numbered(10_000, [1]), 5000, snapshots=3, spacing="log").stops == [100, 1000, 10_000]


@pytest.mark.parametrize("block_tokens", [1, 1000])
def test_monthly_snapshots_hold_all_that_was_heard_by_each_month(block_tokens):
    ages = [23.5, 24.0, 24.0, 24.1, 24.9, 28.2, 29.0, None, None]
    assert arrange(numbered(9, ages=ages), block_tokens, every="1 month").stops == [3, 5, 9]


def test_a_step_in_months_needs_ages():
    with pytest.raises(SettingError, match="no ages"):
        arrange(numbered(5, ages=[None] * 5), every="month")


def test_too_many_snapshots_are_refused():
    with pytest.raises(SettingError, match="more than 10,000"):
        arrange(numbered(10_001, [1]), 50_000, every="1 utterance")


@pytest.mark.parametrize(
    ("text", "size", "unit"),
    [
        ("1 month", 1, "months"),
        ("Month", 1, "months"),
        ("0.5years", 6, "months"),
        ("2 weeks", 14 / 30, "months"),
        ("5,000 utterances", 5000, "utterances"),
        ("20k tokens", 20_000, "tokens"),
    ],
)
def test_steps(text, size, unit):
    assert (Step.parse(text).unit, math.isclose(Step.parse(text).size, size)) == (unit, True)


@pytest.mark.parametrize("text", ["1000", "0 months", "-1 month", "1.5 tokens", "1,5 months", "3m", ""])
def test_unclear_steps_are_refused(text):
    with pytest.raises(SettingError, match="write a step"):
        Plan.of({"every": text})


def test_a_later_schedule_replaces_an_earlier_one():
    assert Plan.of(overlay({"snapshots": 5, "spacing": "log"}, {"every": "month"})).run.snapshots is None
    assert Plan.of(overlay({"every": "month"}, {"snapshots": 5})).run.every is None
    with pytest.raises(SettingError, match="not both"):
        Plan.of({"every": "month", "snapshots": 5})


def test_the_number_of_categories_is_only_a_maximum():
    assert arrange(numbered(2), categories=6).heard.utterances == 2


def test_a_fingerprint_follows_the_words_tags_and_ages_and_not_the_passages():
    def fingerprint(utterances):
        return EncodedCorpus(utterances).fingerprints

    same = [Utterance(["a", "b"], ["x", "y"] if n < 2 else None, age_months=20) for n in range(9)]
    with patch("incremental_pos.corpus.passage._MOST_GATHERED", 2):
        in_pieces = fingerprint(same)
    assert fingerprint(same) == in_pieces
    for last in (
        Utterance(["a", "c"], age_months=20),
        Utterance(["a", "b"], ["x", "y"], age_months=20),
        Utterance(["a", "b"], age_months=21),
    ):
        assert fingerprint([*same[:-1], last]) != in_pieces
