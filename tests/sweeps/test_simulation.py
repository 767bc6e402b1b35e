import math
from collections import Counter
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from incremental_pos import Learner, learn, read, simulate
from incremental_pos.corpus.synthetic import write_synthetic
from incremental_pos.errors import InputError, RunError
from incremental_pos.sweeps.simulation.experiment import Experiment
from incremental_pos.sweeps.simulation.participants import sequence_surprisals
from incremental_pos.sweeps.simulation.templates import Grammar
from tests.cli.test_commands import call

EXAMPLES = Path(__file__).parents[2] / "examples"
DESIGN = """participants = 4
[words]
A = 2
B = 3
[exposure]
strings = ["the A B"]
repeats = 5
[test]
heard = ["the A1 B"]
"=reversed" = ["B1 A1 the"]
"""


@pytest.fixture
def run(tmp_path):
    def run(text, **options):
        (tmp_path / "design.toml").write_text(text)
        return simulate(tmp_path / "design.toml", tmp_path / "out", **{"report": False} | options)

    return run


@pytest.fixture(scope="module")
def child(tmp_path_factory):
    return learn(write_synthetic(tmp_path_factory.mktemp("input"), utterances=8000), snapshots=1)


def example(name, participants):
    lines = (EXAMPLES / f"{name}.toml").read_text().splitlines()
    return "\n".join(f"participants = {participants}" if x.startswith("participants") else x for x in lines)


def test_a_template_gives_each_of_its_strings_once():
    assert Grammar({"A": 2}).expand(["(x) A1|A y|z"]) == [
        tuple(filter(None, words)) for words in product(["", "x"], ["A1", "A2"], "yz")
    ]


def test_withheld_strings_are_expected_and_ungrammatical_ones_are_not(run):
    means = run(example("reeder", 30)).trials.pivot_table("surprisal", "participant", "type")
    withheld, ungrammatical = (means[kind] - means["familiar"] for kind in ("withheld", "ungrammatical"))
    assert ((withheld.abs() < ungrammatical / 4) & (ungrammatical > 4)).mean() >= 0.9


def test_the_reeder_design_has_the_published_strings(shared):
    (condition,) = Experiment.read(EXAMPLES / "reeder.toml").conditions
    published = pd.read_csv(shared / "tasks/reeder-2013.csv").groupby("set")["string"].agg(set)
    cores = {" ".join(word for word in string if word[0] in "AXB") for string in condition.exposure}
    tested = {
        kind: {" ".join(s) for k, s in condition.test if k == kind} for kind in ("familiar", "withheld")
    }
    assert cores == tested["familiar"] == published["exposure"]
    assert tested["withheld"] == published["withheld"]


def test_the_frames_design_has_four_conditions_and_a_figure(run):
    done = run(example("nonadjacent", 2), report=True)
    means = done.trials.pivot_table("ngram_surprisal", "condition", "type")
    assert len(means) == 4 and (means["right frame"] < means["wrong frame"]).all()
    for text in ("24 middle words", "2 participants in each condition", "doesn't know"):
        assert text in done.figure_path.read_text("utf-8")


def test_a_word_taught_at_an_age_is_expected_in_frames_of_its_kind(run, child):
    trials = run(example("novel-word", 4), run=child).trials
    means = trials.pivot_table("category_surprisal", "condition", "type")
    assert (means["verb frames"] - means["noun frames"]).idxmax() == "taught as a noun"
    taught = {row.words.split()[row.item.split().index("W1")] for row in trials.itertuples()}
    assert len(taught) == 8 and taught.isdisjoint(child.at().words)


def test_a_participant_is_a_plain_learner_with_its_own_seed_and_words(run):
    trials = run(DESIGN.replace('["the A B"]', '["the A1 B"]\norder = "given"')).trials
    assert trials.groupby("participant")[["seed", "words"]].first().nunique().tolist() == [4, 4]
    for _, rows in trials.groupby("participant"):
        learner, strings = Learner(seed=int(rows["seed"].iloc[0])), list(map(str.split, rows["words"]))
        learner.learn_many(strings[:3] * 5)
        assert rows["surprisal"].tolist() == pytest.approx(
            [learner.score(s).surprisal.sum() for s in strings]
        )
        assert rows["categories"].tolist() == [" ".join(map(str, learner.predict_one(s))) for s in strings]


def test_a_participant_from_a_run_is_its_fork_at_that_age(run, child):
    trials = run('participants = 1\n[test]\nreal = "you see the dog"', run=child.path, at="1;9").trials
    expected = child.learner("1;9").score(["you", "see", "the", "dog"]).surprisal.sum()
    assert trials["surprisal"].tolist() == pytest.approx([expected])


def test_each_participant_hears_every_string_equally_often_in_an_order_of_its_own(run, tmp_path):
    (tmp_path / "mine.py").write_text(
        "class Echo:\n"
        "    def __init__(self, categories, seed): self.heard = []\n"
        "    def learn_one(self, words): self.heard.append(int(words[0]))\n"
        "    def predict_one(self, words): return self.heard[: len(words)]\n"
    )
    design = 'settings.learner = "mine.py:Echo"\n'
    design += '[exposure]\nstrings = "1|2|3"\ntrials = 6\n[test]\nx = "a a a a a a"'
    orders = run(design).trials["categories"]
    assert {"".join(sorted(order[:5])) + "".join(sorted(order[6:])) for order in orders} == {"  123  123"}
    assert orders.nunique() > 5


def test_workers_and_other_conditions_change_no_participants_answers(run, serial):
    rival = '[conditions.ours]\n[conditions.rival]\nsettings.learner = "delta_h"\n'
    both = run(DESIGN + rival).trials
    assert run(DESIGN + rival, scheduler=serial).trials.equals(both)
    assert run(DESIGN + "[conditions.ours]").trials.equals(both.query("condition == 'ours'"))
    assert both.groupby("condition")["surprisal"].count().tolist() == [16, 0]
    assert both["participant"].unique().tolist() == [*range(1, 9)]


def test_the_means_have_intervals_over_participants(run):
    done = run(DESIGN)
    each = done.trials.pivot_table("surprisal", "participant", "type")
    row = done.means.query("measure == 'surprisal'").iloc[1]
    assert [row["low"], row["high"]] == pytest.approx(
        stats.ttest_1samp(each["=reversed"], 0).confidence_interval()
    )
    paired = stats.ttest_rel(each["=reversed"], each["heard"]).confidence_interval()
    assert [row["difference_low"], row["difference_high"]] == pytest.approx(paired)
    assert set(pd.read_csv(done.path / "trials.csv")["type"]) == {"heard", "'=reversed"}


def test_sequence_surprisal_is_a_smoothed_bigram_model():
    heard, tested = [0, 2, 3, 0, 2, 2, 0], [0, 3, 4, 2, 0]
    pairs, followers = Counter(pairwise(heard)), Counter(heard[1:])
    expected = [
        -math.log2((pairs[a, b] + (followers[b] + 1) / (6 + 3 + 1)) / (heard[:-1].count(a) + 1))
        for a, b in pairwise(tested)
    ]
    assert sequence_surprisals([np.array(heard)], np.array(tested)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("participants", "people", "unknown key 'people'"),
        ("participants = 4", "participants = 0", "the least is 1"),
        ("participants = 4", "nonce = ['wug', 'dax']", "5 or more words"),
        ("participants = 4", "nonce = ['the', 'b', 'c', 'd', 'e']", "'the' is not new"),
        ("participants = 4", "settings.categoris = 4", "Did you mean categories"),
        ("participants = 4", "settings.seed = 4", "a seed of its own"),
        ("participants = 4", "start.at = '2;0'", "[start] takes"),
        ("participants = 4", "start.run = 'absent'", "no such folder"),
        ("participants = 4", "start.run = 'r'\nsettings.categories = 3", "keep its settings"),
        ("participants = 4", "conditions.small.words.A = 0", "condition small: words.A must be"),
        ("participants = 4", "conditions.small = 3", "each condition is a table"),
        ("A = 2", "a = 2", "the first a capital"),
        ("A = 2", "A = 90000", "the limit"),
        ("the A1 B", "the A3 B", "A3 in 'the A3 B' is not under [words], which has A1 to A2, B1 to B3"),
        ("the A1 B", "the A1 B.", "without punctuation"),
        ("the A1 B", "(the A1) B", "can't read '(the'"),
        ('["the A1 B"]', "[]", "test.heard must be a list"),
        ("strings", "string", "exposure.strings must be"),
        ("repeats = 5", "repeats = 5\ntrials = 5", "not both"),
        ("repeats = 5", "repeat = 5", "Did you mean repeats"),
        ("[test]", "[test", "Can't read"),
    ],
)
def test_a_mistake_gets_a_message_and_leaves_no_folder(tmp_path, old, new, message):
    (tmp_path / "design.toml").write_text(DESIGN.replace(old, new))
    done = call("simulate", tmp_path / "design.toml", "--out", tmp_path / "out")
    assert (done.status, done.out, (tmp_path / "out").exists()) == (2, "", False)
    assert message in done.err


def test_a_run_with_no_ages_gets_a_message(run):
    undated = learn(["a b"], holdout=0)
    with pytest.raises(InputError, match="has no ages"):
        run(DESIGN, run=undated, at="2;0")


def test_the_folder_is_neither_a_users_nor_input(run, tmp_path):
    run(DESIGN)
    done = call("simulate", tmp_path / "design.toml", "--out", tmp_path / "out", "--no-report")
    assert (done.status, "heard" in done.out) == (0, True)
    (tmp_path / "words.txt").write_text("the dog")
    assert [utterance.words for utterance in read(tmp_path)] == [["the", "dog"]]
    (tmp_path / "out/simulation.json").unlink()
    with pytest.raises(RunError, match="holds other files"):
        run(DESIGN)
