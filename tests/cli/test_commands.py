import io
import json
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import conllu
import pytest

from incremental_pos import load, read
from incremental_pos.cli import main
from incremental_pos.corpus.synthetic import write_synthetic
from incremental_pos.runs.probes import TABLES


def call(*arguments, stdin=b""):
    # Standard output starts as it does on Windows.
    output = io.TextIOWrapper(io.BytesIO(), encoding="cp1252", newline="\r\n")
    given, messages = (io.TextIOWrapper(io.BytesIO(data), encoding="utf-8") for data in (stdin, b""))
    streams = [given, output, messages]
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as ended:
        patch.setattr(sys, "argv", ["incremental-pos", *map(str, arguments)])
        for name, stream in zip(("stdin", "stdout", "stderr"), streams, strict=True):
            patch.setattr(sys, name, stream)
        main()
    out, err = (stream.detach().getvalue().decode() for stream in streams[1:])
    return SimpleNamespace(status=ended.value.code, out=out, err=err)


@pytest.fixture(scope="module")
def transcripts(tmp_path_factory):
    return write_synthetic(tmp_path_factory.mktemp("input") / "synthetic", utterances=1500)


@pytest.fixture(scope="module")
def learned(transcripts, tmp_path_factory):
    path = tmp_path_factory.mktemp("runs") / "run"
    done = call("learn", transcripts, "--out", path, "--categories", 12, "--every", "3 months", "--no-report")
    assert done.status == 0, done.err
    return SimpleNamespace(path=path, summary=done.out, run=load(path))


def test_the_summary_shows_scores_and_words(learned):
    final = learned.run.curve.query("scope == 'heldout' and metric == 'many_to_one'").value.iloc[-1]
    (line,) = [line for line in learned.summary.splitlines() if line.startswith("held out")]
    assert line.split()[2] == f"{final:.3f}"
    assert " the" in learned.summary
    assert "Word order in the child's own" in learned.summary


def test_untagged_standard_input_learns_and_says_why_there_are_no_scores(tmp_path):
    text = b"the [red] dog \x1b[2J\n" * 30
    done = call(
        "learn", "-", "--pretokenized", "--out", tmp_path, "--categories", 2, "--no-report", stdin=text
    )
    assert done.status == 0
    assert "no gold tags" in done.out
    assert "[red]" in done.out
    assert "\x1b" not in done.out


def test_options_override_the_config_file(transcripts, tmp_path):
    config = tmp_path / "settings.toml"
    config.write_text("categories = 9\nseed = 5\nevery = 'month'\n[memory]\nwords = 80\ncontexts = 500\n")
    options = ["--seed", 6, "--snapshots", 2, "--set", "memory.words=70", "--max-utterances", 100]
    assert (
        call(
            "learn", transcripts, "--out", tmp_path / "run", "--config", config, "--no-report", *options
        ).status
        == 0
    )
    expected = {"categories": 9, "seed": 6, "snapshots": 2, "every": None, "input.max_utterances": 100}
    expected |= {"memory.words": 70, "memory.contexts": 500}
    assert {key: load(tmp_path / "run").settings[key] for key in expected} == expected


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (None, [], "words.txt"),
        ("", [], "no utterances"),
        ("a dog", ["--set", "memory.word=5"], "Did you mean memory.words"),
        ("a dog", ["--set", "holdot=0"], "Did you mean holdout"),
        ("a dog", ["--set", "seed=2", "--seed", "3"], "seed is given twice"),
        ("a dog", ["--categories", "many"], "categories can't be 'many'"),
        ("a dog", ["--learner", "frames"], "write incremental_pos, delta_h"),
        ("a dog", ["--learner", "flexible_frames", "--set", "preset=W"], "no effect on flexible_frames"),
        ("a dog", ["--set", "learner_options.x=1"], "for your own learner"),
        ("a dog", ["--set", "clusterer=Nonsense"], "no such clusterer"),
        ("a dog", ["--set", "clusterer=ODAC"], "fails to cluster"),
        ("a dog", ["--set", "clusterer=mine.Own()"], "only river's own"),
        ("a dog", ["--config", "absent.toml"], "absent.toml"),
        ("a dog", ["--holdout", "5"], "holdout can't be"),
        ("a dog", ["--holdout", "nan"], "holdout can't be"),
        ("a dog", ["--snapshots", "0"], "snapshots can't be"),
        ("a dog", ["--snapshots", "2", "--every", "month"], "not both"),
        ("a dog", ["--categories", "2", "--every", "month"], "no ages"),
        ("a dog", ["--snapshot", "2"], "--snapshots"),
    ],
)
def test_a_mistake_gets_a_message_and_leaves_no_folder(tmp_path, text, options, message):
    if text is not None:
        (tmp_path / "words.txt").write_text(text)
    done = call("learn", tmp_path / "words.txt", "--out", tmp_path / "run", *options)
    assert (done.status, done.out) == (2, "")
    assert message in done.err
    assert not (tmp_path / "run").exists()


def test_tag_gives_every_word_its_category(learned):
    done = call("tag", learned.path, "-", "--pretokenized", stdin='The "wug" \\ été nan\nyou\n'.encode())
    lines = [json.loads(line) for line in done.out.splitlines()]
    assert [line["words"] for line in lines] == [["the", '"wug"', "\\", "été", "nan"], ["you"]]
    assert [line["categories"] for line in lines] == [learned.run.at().predict_one(x["words"]) for x in lines]


def test_tag_at_an_age_in_both_formats(learned, transcripts):
    snapshot, utterances = learned.run.at("2;0"), list(read(transcripts))
    expected = [snapshot.predict_one(u.words) for u in utterances]
    done = call("tag", learned.path, transcripts, "--at", "2;0")
    assert [json.loads(line) for line in done.out.splitlines()] == [
        {"words": u.words, "categories": c, "tags": u.tags, "speaker": u.speaker, "age_months": u.age_months}
        for u, c in zip(utterances, expected, strict=True)
    ]
    assert f"{snapshot.tokens:,} tokens" in done.err
    sentences = conllu.parse(call("tag", learned.path, transcripts, "--at", 24, "--format", "conllu").out)
    assert [[token["form"] for token in s] for s in sentences] == [u.words for u in utterances]
    assert [[int(token["misc"]["Category"]) for token in s] for s in sentences] == expected


def test_inspect_explains_a_word_as_of_an_age(learned):
    snapshot = learned.run.at("2;6")
    done = call("inspect", learned.path, "The", "--at", "2;6")
    assert f"category {snapshot.category('the')}\n" in done.out
    assert (
        f"{learned.run.number('2;6')}  " in done.out.split("Neighbours")[0].splitlines()[-2].split("snap")[1]
    )
    for text, score in [*snapshot.neighbours("the"), *snapshot.substitutes("the"), *snapshot.contexts("the")]:
        assert f"{score:.3f}  {text}\n" in done.out


def test_inspect_shows_the_run_a_slot_and_the_vectors(learned, tmp_path):
    assert call("inspect", learned.path).out.startswith(learned.summary)
    word, probability = learned.run.learner().substitutes(["the", "_"], 1)[0]
    assert f"{probability:.3f}  {word}\n" in call("inspect", learned.path, "--slot", "The _.").out
    assert call("inspect", learned.path, "--vectors", tmp_path / "v.txt", "--snapshot", 0).status == 0
    assert len((tmp_path / "v.txt").read_text().splitlines()) == len(learned.run.snapshots[0].words) + 1
    assert call("inspect", learned.path, "--vectors", tmp_path / "v.txt").status == 0
    (tmp_path / "v.txt").write_text("1 2\nmine 0.5 0.5\n")
    assert "exists already" in call("inspect", learned.path, "--vectors", tmp_path / "v.txt").err
    assert (tmp_path / "v.txt").read_text() == "1 2\nmine 0.5 0.5\n"
    word, probability = learned.run.learner("2;1").substitutes(["the", "_"], 1)[0]
    assert f"{probability:.3f}  {word}\n" in call("inspect", learned.path, "--slot", "the _", "--at", 25).out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["zzzz"], "doesn't know the word 'zzzz'"),
        (["--at", "0;3"], "no snapshot as early"),
        (["--at", "soon"], "not an age"),
        (["--snapshot", "99"], "not 99"),
        (["--slot", "the dog"], "one of them _"),
        (["--slot", "the _", "--at", "1;0"], "heard nothing by 1;00.00"),
    ],
)
def test_inspect_refuses(learned, arguments, message):
    done = call("inspect", learned.path, *arguments)
    assert (done.status, done.out) == (2, "")
    assert message in done.err


def test_the_demo_learns_something_and_can_be_run_again(tmp_path):
    first, second = (call("demo", "--out", tmp_path, "--no-report") for _ in range(2))
    assert (first.status, second.status, second.out) == (0, 0, first.out)
    assert "synthetic" in first.err
    scores = load(tmp_path).curve.query("scope == 'heldout' and metric == 'v_measure'").value
    assert scores.iloc[-1] > scores.iloc[0]
    assert call("score", tmp_path, "-", "--at", "2;0", stdin=b"the dog").status == 0

    # It replaces its own run of an earlier version, and no other.
    record = json.loads((tmp_path / "run.json").read_text()) | {"format_version": 1}
    (tmp_path / "run.json").write_text(json.dumps(record))
    assert call("demo", "--out", tmp_path, "--no-report").status == 0
    assert load(tmp_path).record["format_version"] == 2
    record["inventory"]["files"][0]["sha256"] = "another"
    (tmp_path / "run.json").write_text(json.dumps(record))
    assert f'demo --out "{tmp_path}" --overwrite' in call("demo", "--out", tmp_path).err


def test_a_rival_gets_every_command(transcripts, tmp_path):
    options = ["--learner", "frequent_frames", "--categories", 12, "--snapshots", 2]
    assert "Many-to-one" in call("learn", transcripts, "--out", tmp_path, *options).out
    assert "learned without labels by frequent_frames" in (tmp_path / "report.html").read_text("utf-8")
    learner = load(tmp_path).learner()
    word = learner.snapshot().words[0]
    assert json.loads(call("tag", tmp_path, "-", stdin=word.encode()).out)[
        "categories"
    ] == learner.predict_one([word])
    assert f"category {learner.snapshot().category(word)}\n" in call("inspect", tmp_path, word).out
    for table in TABLES:
        frames = ["--frame", "a _", "--frame", "the _"] if table == "productivity" else []
        assert call("probe", tmp_path, table, *frames).out.count("\n") > 1
    assert "base.Vectors" in call("inspect", tmp_path, "--vectors", tmp_path / "v.txt").err


def test_your_own_learner_is_run_only_when_it_is_named(transcripts, tmp_path):
    own = ["--learner", f"{Path(__file__).parents[1] / 'learners/examples.py'}:Able"]
    options = ["--categories", "AUTO", "--snapshots", 2, "--set", "learner_options.least=3", "--no-report"]
    assert "Categorised" in call("learn", transcripts, "--out", tmp_path, *own, *options).out
    assert [load(tmp_path).settings[key] for key in ("categories", "learner_options.least")] == ["auto", 3]
    assert "Neighbours" in call("inspect", tmp_path, "the").out
    for command in (["tag", tmp_path, transcripts], ["probe", tmp_path, "tokens"]):
        refused = call(*command)
        assert (refused.status, refused.out, "--learner" in refused.err) == (2, "", True)
        assert call(*command, *own).status == 0
    assert json.loads(call("tag", tmp_path, "-", *own, stdin=b"wug").out)["categories"] == [-1]
    assert "Category=-1" in call("tag", tmp_path, "-", "--format", "conllu", *own, stdin=b"wug").out


def imported_by(*arguments, status=0):
    command = [sys.executable, "-X", "importtime", "-m", "incremental_pos", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == status, done.stderr[-500:]
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_commands_import_only_what_they_need(transcripts, tmp_path):
    heavy = {"pandas", "altair", "river", "dask"}
    light = imported_by("learn", "--help")
    assert "typer" in light
    assert light.isdisjoint({*heavy, "numpy", "numba"})
    mistake = ["--learner", "salient_contexts", "--set", "memory.words=0"]
    assert "numba" not in imported_by("learn", transcripts, "--out", tmp_path, *mistake, status=2)
    assert imported_by("learn", transcripts, "--out", tmp_path, "--no-report").isdisjoint(heavy)
    assert imported_by("tag", tmp_path, transcripts).isdisjoint(heavy)
