from xml.etree import ElementTree

import numpy as np
import pytest
from attrs import evolve

from incremental_pos import IncrementalPosError, Utterance, learn, plots
from incremental_pos.plots.axes import development_axis
from incremental_pos.plots.snapshot_view import SnapshotView
from incremental_pos.plots.start import early_views
from incremental_pos.plots.tag_names import TagNames
from incremental_pos.plots.wordmap import WordMap


def rows(chart, **wanted):
    return [row for row in chart.data["values"] if wanted.items() <= row.items()]


def texts(chart, folder):
    picture = ElementTree.parse(plots.save(chart, folder / "chart.svg"))
    return ["".join(text.itertext()) for text in picture.iterfind(".//{*}text")]


@pytest.mark.parametrize("scope", ["heldout", "seen", "prequential"])
def test_curves_show_the_table(run, scope):
    chart = run.plot(scope=scope)
    for line, metric in (("Learner", "v_measure"), ("Trivial baseline", "baseline_v_measure")):
        table = run.curve[(run.curve.scope == scope) & (run.curve.metric == metric)]
        shown = [(row["x"], row["value"]) for row in rows(chart, measure="V-measure", line=line)]
        assert np.allclose(shown, table[["age_months", "value"]], atol=1e-3)


@pytest.mark.parametrize(("line", "prefix"), [("Informedness", ""), ("Trivial baseline", "baseline_")])
def test_tag_curves_show_informedness_beside_its_baseline(run, line, prefix):
    table = run.tag_curve.query(f"scope == 'heldout' and tag == 'v' and metric == '{prefix}informedness'")
    shown = [row["value"] for row in rows(plots.tag_curves(run), measure="v", line=line)]
    assert shown and shown == pytest.approx(table["value"].tolist(), abs=1e-5)


def test_lines_share_a_baseline_only_if_it_is_the_same_for_all(run, transcripts, tmp_path):
    shared = rows(plots.learning_curve({"a": run, "b": run}, "v_measure"), line="Trivial baseline")
    assert len(shared) == 6 and not any("of" in row for row in shared)
    coarse = learn(transcripts, snapshots=6, categories=5)
    chart = plots.learning_curve({"fine": run, "coarse": coarse})
    for name, each in (("fine", run), ("coarse", coarse)):
        table = each.curve.query("scope == 'heldout' and metric == 'baseline_v_measure'")
        shown = [row["value"] for row in rows(chart, measure="V-measure", of=name)]
        assert shown == pytest.approx(table["value"].tolist(), abs=1e-5)
    assert rows(chart, measure="Adjusted mutual information")
    assert "Trivial baseline" in texts(chart, tmp_path)


def test_age_is_the_axis_only_where_it_shows_the_whole_run(tmp_path):
    backwards, partly = (
        learn(
            [Utterance(list("abc"), list("xyz"), age_months=m) for m in ages for _ in range(50)], categories=2
        )
        for ages in ([24.0, 20.0], [20.0, 24.0, None])
    )
    for run in (backwards, partly):
        assert "Tokens heard" in texts(run.plot(), tmp_path)
    assert {row["x"] for row in rows(partly.plot(x="age"))} == {20, 24}
    with pytest.raises(IncrementalPosError, match="not in order of age"):
        backwards.plot(x="age")


def test_every_chart_of_synthetic_data_says_so(run, limited, tmp_path):
    charts = [
        draw(run) for draw in (plots.learning_curve, plots.tag_curves, plots.child_curves, plots.hinton)
    ]
    charts += [plots.lineage(run), plots.nouns_and_verbs(run), plots.child_speech(run)]
    charts += [plots.word_map(run, "2;6"), plots.salient_contexts(run), plots.word_history(run, "The")]
    for chart in [*charts, plots.final_scores([run, limited])]:
        assert any(text.startswith("Synthetic data") for text in texts(chart, tmp_path))


def test_the_start_has_the_scores_that_a_run_would_have_had(run, transcripts):
    early = [view.point for view in early_views(run)]
    assert len(early) > 5 and early[0].tokens < 40 and early[-1].tokens < run.points[0].tokens
    every = f"{early[-1].utterances} utterances"
    stopped = learn(transcripts, categories=15, every=every, scores={"child": False}).points[0]
    assert evolve(stopped, lineage=[]) == early[-1]
    drawn = rows(run.plot("v_measure", start=True), line="Learner")
    assert [row["x"] for row in drawn] == [point.tokens for point in (*early, *run.points)]


def test_snapshots_of_one_age_do_not_pile_up(transcripts):
    run = learn(transcripts, categories=5, snapshots=8, spacing="log", scores={"seen": False})
    table = run.curve.query("scope == 'heldout' and metric == 'coverage'")
    last = table.drop_duplicates("age_months", keep="last")
    assert len(last) < len(table)
    assert [row["value"] for row in rows(run.plot("coverage"))] == pytest.approx(
        list(last["value"]), abs=1e-5
    )


def test_nouns_verbs_and_the_child_show_their_tables(run):
    for line, tag in (("Noun (n)", "n"), ("Verb (v)", "v")):
        table = run.tag_curve.query(f"scope == 'heldout' and tag == '{tag}' and metric == 'informedness'")
        shown = [row["value"] for row in rows(plots.nouns_and_verbs(run), line=line)]
        assert shown == pytest.approx(table["value"].tolist(), abs=1e-5)
    table = run.curve.query("scope == 'child' and metric == 'category_word_order'")
    shown = [
        row["value"]
        for row in rows(plots.child_speech(run), measure="Word order", line="Its categories alone")
    ]
    assert shown and shown == pytest.approx(table["value"].tolist(), abs=1e-5)


@pytest.mark.parametrize(
    ("tags", "titles"),
    [
        ("part n inf post", ["Participle (part)", "Noun (n)", "Infinitive (inf)", "post"]),
        ("part NOUN", ["Particle (part)", "Noun"]),
        ("IN NNS", ["Preposition (IN)", "Plural noun (NNS)"]),
        ("IN NN", ["IN", "NN"]),
        ("function verb", ["Function word (function)", "Verb"]),
    ],
)
def test_a_tag_is_named_in_the_light_of_its_set(tags, titles):
    assert list(map(TagNames(tags.split()).title, tags.split())) == titles


def test_many_categories_have_room_for_their_numbers(tmp_path):
    chart = plots.hinton_of_counts(np.ones((150, 2), int), ["n", "v"])
    picture = ElementTree.parse(plots.save(chart, tmp_path / "chart.svg"))
    numbers = [text for text in picture.iterfind(".//{*}text") if (text.text or "").isdigit()]
    assert len(numbers) == 150 and all("rotate(270)" in text.get("transform") for text in numbers)
    assert float(picture.getroot().get("width")) < 1100


def test_lines_differ_in_more_than_colour(run, tmp_path):
    chart = plots.learning_curve(dict.fromkeys("abcde", run), "coverage")
    picture = ElementTree.parse(plots.save(chart, tmp_path / "chart.svg"))
    lines = picture.iterfind(".//{*}path[@aria-roledescription='line mark']")
    assert len({line.get("stroke-dasharray") for line in lines}) == 5


@pytest.mark.parametrize(("ending", "start"), [("pdf", b"%PDF"), ("PNG", b"\x89PNG"), ("svg", b"<svg")])
def test_saving(run, tmp_path, ending, start):
    assert plots.save(run.plot(), tmp_path / "new" / f"chart.{ending}").read_bytes().startswith(start)


def test_awkward_words_are_drawn(awkward, awkward_words, tmp_path):
    assert set(awkward_words) <= set(texts(plots.hinton(awkward), tmp_path))
    assert set(awkward_words) & set(texts(plots.word_map(awkward), tmp_path))
    assert len(rows(plots.word_history(awkward, "nan"))) == 3


def test_keywords_and_control_characters_are_drawn(tmp_path):
    chart = plots.hinton_of_counts([[1, 2, 3]], ["if", "a\x01b", "😀"], note="\x1b")
    assert {"if", "a\ufffdb", "😀"} <= set(texts(chart, tmp_path))


def test_a_hinton_diagram_loses_no_token_and_has_a_diagonal(tmp_path):
    counts = np.diag(np.arange(1, 41))[np.random.default_rng(1).permutation(40)]
    cells = rows(plots.hinton_of_counts(counts, [f"t{number}" for number in range(40)]))
    assert [(cell["row"], cell["tokens"]) for cell in cells] == [(min(n, 30), 40 - n) for n in range(40)]


def test_the_map_ignores_a_turn_of_the_whole_space(run):
    last = SnapshotView.of(run, -1)
    snapshot, words = last.snapshot, last.ranking
    turn = np.linalg.qr(np.random.default_rng(1).normal(size=(snapshot.vectors.shape[1],) * 2)).Q
    turned = evolve(
        last, snapshot=evolve(snapshot, arrays={**snapshot.arrays, "vectors": snapshot.vectors @ turn})
    )
    assert not np.allclose(turned.vectors, snapshot.vectors, atol=0.1)
    word_map = WordMap(last)
    assert np.abs(word_map.places(turned, words) - word_map.places(last, words)).max() <= 1


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda run, _: run.plot("accuracy"), "no 'accuracy'.*many_to_one"),
        (lambda run, _: run.plot(scope="test"), "scope 'test'.*heldout"),
        (lambda run, _: run.plot(x="months"), "one of age"),
        (lambda run, _: plots.tag_curves(run, "noun"), "no tag 'noun'"),
        (lambda run, _: plots.word_history(run, "zzz"), "No snapshot knew"),
        (lambda run, _: plots.final_scores(run, "seed"), "not varied"),
        (lambda run, _: plots.save(run.plot(), "chart.jpg"), r"\.pdf"),
        (lambda run, _: plots.write_report(run, run.path / "run.json"), r"end in \.html"),
        (lambda _, untagged: plots.hinton(untagged), "gold tags"),
        (lambda _, untagged: plots.lineage(untagged), "no split or merge"),
        (lambda _, untagged: plots.child_speech(untagged), "No child's speech"),
        (lambda *_: plots.learning_curve([]), "no run"),
        (lambda *_: plots.hinton_of_counts([[1, 2]], ["n"]), "1 tags"),
    ],
)
def test_mistakes_are_named(run, untagged, draw, message):
    with pytest.raises(IncrementalPosError, match=message):
        draw(run, untagged)


def test_log_spaced_snapshots_get_a_log_axis():
    crowded = development_axis("tokens", [100, 450, 2000, 9000, 40_000, 180_000])
    assert crowded["scale"]["type"] == "log" and "log scale" in crowded["title"]
    assert crowded["axis"]["values"] == [100, 1000, 10_000, 100_000]
    assert "type" not in development_axis("tokens", range(1000, 51_000, 1000))["scale"]
