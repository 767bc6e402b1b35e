"""The reports, in headless Chromium."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from incremental_pos import Utterance, __version__, learn, load, plots, read
from incremental_pos.ages import format_age
from incremental_pos.plots import timeline

FORMAT_1 = Path(__file__).parents[1] / "runs/stored/format-1/run"
A4_HEIGHT = 1047  # In pixels, within the margins.
FROM_THE_TOP = """labels => labels
    .sort((a, b) => a.getBoundingClientRect().y - b.getBoundingClientRect().y)
    .map(label => label.textContent)"""


def drawn(page):
    page.wait_for_selector("body[data-drawing='0']", timeout=60_000)
    return page


def fill(page, field, value):
    page.fill(field, str(value))
    drawn(page)


def fact(page, name):
    return page.locator(".fact", has=page.get_by_text(name, exact=True)).locator("> span")


def shown_categories(page):
    cards = page.locator(".category").evaluate_all(
        "cards => cards.map(card => [...card.querySelectorAll('b, button')].map(part => part.textContent))"
    )
    return {int(number): words for number, *words in cards}


@pytest.fixture
def report_of(open_page, tmp_path):
    return lambda runs: drawn(open_page(plots.write_report(runs, tmp_path / "report.html")))


def test_the_slider_drives_every_view(run, report, open_page):
    page = drawn(open_page(report))
    assert "Synthetic data" in page.inner_text("h1")
    pictures = []
    for number in (5, 0):
        fill(page, "#slider", number)
        snapshot = run.snapshots[number]
        assert format_age(snapshot.age_months, days=True) in page.inner_text("#now")
        assert shown_categories(page) == {
            c: snapshot.members(c) for c in set(snapshot.word_categories.tolist())
        }
        contexts = page.locator("[data-figure=contexts] .role-axis-label text").evaluate_all(FROM_THE_TOP)
        salient = [context for context, _ in snapshot.salient_contexts(25)]
        assert [text for text in contexts if "_" in text] == salient
        # Tags beyond the thirty commonest share a row.
        cells = run.confusion(number)[:, np.argsort(-run.confusion(5).sum(axis=0), kind="stable")]
        squares = np.count_nonzero(cells[:, :30]) + np.count_nonzero(cells[:, 30:].sum(axis=1))
        assert page.locator("[data-figure=hinton] .role-mark path").count() == squares
        tips = page.locator("[data-figure=tree] text").all_text_contents()
        for words in shown_categories(page).values():
            assert any(tip.split(", ")[:2] == words[:2] for tip in tips)
        pictures.append(page.inner_html("[data-figure=map] svg.marks"))
    assert pictures[0] != pictures[1]


def test_the_search_follows_a_word(run, report, open_page):
    page, last = drawn(open_page(report)), run.at()
    word = next(word for word in last.words if word not in run.snapshots[0] and word in run.first_uses)
    fill(page, "#search", f" {word.upper()} ")
    assert fact(page, "Category").locator("b").inner_text() == str(last.category(word))
    assert float(fact(page, "Count").inner_text()) == last.counts[last.words.index(word)]
    common = {last.words[row] for row in np.argsort(-last.counts, kind="stable")[:300]}
    nearest = [other for other, _ in last.neighbours(word, len(last.words)) if other in common][:5]
    assert fact(page, "Nearest common words").locator("button").all_text_contents() == nearest
    assert page.locator("[data-figure=history] .mark-symbol.role-mark").first.locator("path").count() == len(
        run.history(word)
    )
    said = run.first_uses[word]
    first_said = f"Age {format_age(said.age_months, days=True)}, {said.tokens:,} tokens"
    assert fact(page, "Child first said it").inner_text() == first_said
    assert page.text_content("[data-figure=tree] .role-mark text[font-weight=bold]").startswith(word)

    fill(page, "#slider", 0)
    assert "Not known yet" in page.inner_text("#word")
    page.locator("[data-figure=hinton]").scroll_into_view_if_needed()
    page.keyboard.press("Tab")
    page.keyboard.type("zzz")
    assert "Not known: no snapshot" in drawn(page).inner_text("#word")
    assert 0 < page.locator("#word").bounding_box()["y"] < 200
    page.locator(".category .word").first.click()
    assert drawn(page).input_value("#search") == page.locator(".category .word").first.inner_text()


def test_scores_forks_and_print(run, report, open_page):
    page = drawn(open_page(report))
    assert "Tokens heard (log scale)" in page.text_content("[data-figure='curves start']")
    assert "Age (years;months)" in page.text_content("[data-figure=curves]")
    assert "Verb (v)" in page.text_content("[data-figure=nouns]")
    assert "Its n-grams alone" in page.text_content("[data-figure=child]")
    assert "predict each other" in page.inner_text(".tile:has-text('V-measure')")

    first = run.lineage.iloc[0]
    forks = page.locator("[data-figure=tree] .mark-symbol.role-mark path[fill=white]")
    min(forks.all(), key=lambda fork: fork.bounding_box()["x"]).hover()
    told = page.inner_text("#vg-tooltip-element")
    assert format_age(first.age_months, days=True) in told
    assert all(side.replace(" ", ", ") in told for side in (first.words, first.other_words))

    page.click("#choices >> text=By tokens")
    assert "Tokens heard" in drawn(page).text_content("[data-figure=curves]")
    assert page.is_hidden("[data-figure='curves start']")

    page.evaluate("window.print = () => { window.printed = document.body.dataset.drawing }; null")
    page.click("#print")
    assert page.wait_for_function("window.printed").json_value() == "0"
    page.set_viewport_size({"width": 703, "height": 800})
    page.emulate_media(media="print")
    cards = page.locator(".card:not(.long):visible").evaluate_all(
        "cards => cards.map(card => card.offsetHeight)"
    )
    assert max(cards) < A4_HEIGHT
    for chart in page.locator("figure:visible svg").all():
        assert float(chart.get_attribute("width")) < 690
        assert format_age(run.points[-1].age_months, days=True) in chart.text_content()


def test_a_word_is_found_however_it_is_typed(report_of):
    names = ["Postman_Pat", "Anaïs", "thank+you", "Bill", "bill"]
    utterances = [["see", name, "now"] for name in names] * 20
    page = report_of(learn(utterances, snapshots=1, holdout=0, input={"keep_case": True}))
    for typed, meant in zip(["postman pat", "anai\u0308s", "Thank you", "Bill", "bill"], names, strict=True):
        page.fill("#search", typed)
        assert page.inner_text("#word h3") == meant and "Not known" not in page.inner_text("#word")
    # With no tags and no held-out sample, there are no scores at all.
    assert "Stored words" in drawn(page).text_content("[data-figure=state]")


def test_awkward_words_stay_words(awkward, awkward_words, report_of):
    page = report_of(awkward)
    assert page.title() == page.inner_text("h1") == "</title><b>x</b>"
    assert {word for words in shown_categories(page).values() for word in words} == set(awkward_words)
    assert set(awkward_words) <= set(page.locator("[data-figure=hinton] text").all_text_contents())
    assert set(awkward_words) <= set(page.locator("[data-figure=tags] text").all_text_contents())
    for word in awkward_words:
        page.fill("#search", word)
        assert page.inner_text("#word h3") == word
        assert fact(page, "Category").locator("b").inner_text() == str(awkward.at().category(word))


def test_one_untagged_undated_snapshot_of_many_categories(untagged, report_of):
    page = report_of(untagged)
    assert "no gold tags" in page.inner_text("main")
    assert "Synthetic" not in page.inner_text("main")
    assert page.locator(".category").count() >= untagged.at().state["categories_in_use"] > 200
    assert "baseline 0." in page.inner_text(".tile:has-text('Substitutable recall')")
    assert "Substitutable recall" in page.text_content("[data-figure=curves]")


def test_without_tags_the_maps_legend_follows_the_slider(transcripts, report_of):
    run = learn([utterance.words for utterance in read(transcripts)], snapshots=2, spacing="log")
    page = report_of(run)
    fill(page, "#slider", 0)
    legend = page.locator("[data-figure=map] .role-legend-label text").all_text_contents()
    named = dict(entry.split(": ") for entry in legend if ": " in entry)
    first, last = ({n: ", ".join(each.members(int(n), 3)) for n in named} for each in run.snapshots)
    assert named == first != last


def test_scores_of_a_few_tagged_tokens_say_so(tmp_path):
    utterances = [Utterance(["a", "b"], None if number % 4 else ["x", "y"]) for number in range(40)]
    page = plots.write_report(learn(utterances, categories=2, snapshots=1), tmp_path / "report.html")
    assert "Only 25.0% of the tokens have a gold tag" in page.read_text("utf-8")


def own_run(name, transcripts, **settings):
    file = Path(__file__).parents[1] / "learners/examples.py"
    return load((run := learn(transcripts, learner=f"{file}:{name}", snapshots=4, **settings)).path), run


def test_a_minimal_learner_gets_curves_and_a_hinton_diagram(transcripts, report_of):
    run, _kept = own_run("LastLetter", transcripts, categories=9)
    page = report_of(run)
    assert "9 categories, learned without labels by examples.py:LastLetter from" in page.inner_text(".lede")
    assert str(Path(__file__).parents[1]) not in page.inner_text("#settings")
    assert "V-measure" in page.text_content("[data-figure=curves]")
    fill(page, "#slider", 0)
    assert page.locator("[data-figure=hinton] .role-mark path").count() > 9
    assert (
        page.is_hidden("#search")
        and not page.locator("[data-figure=map], [data-figure=tree], #categories").count()
    )


def test_categories_may_come_and_go_and_words_may_have_none(transcripts, report_of):
    run, _kept = own_run("Able", transcripts, categories="auto", spacing="log")
    page = report_of(run)
    assert "Categorised" in page.text_content("[data-figure=curves]")
    for number in (0, 3):
        fill(page, "#slider", number)
        snapshot = run.snapshots[number]
        expected = {category: snapshot.members(category) for category in set(snapshot.word_categories) - {-1}}
        assert {category: words for category, words in shown_categories(page).items() if words} == expected
    assert len(run.confusion(0)) < len(run.confusion(3))
    fill(page, "#search", snapshot.words[snapshot.word_categories.argmin()])
    assert fact(page, "Category").inner_text() == "None"
    assert (
        page.locator("[data-figure=map] svg.marks").count()
        and not page.locator("[data-figure=contexts]").count()
    )
    assert (
        sum(row["tokens"] for row in plots.hinton(run, snapshot=0).data["values"]) == run.confusion(0).sum()
    )


def test_unlike_learners_are_compared_on_what_they_share(run, transcripts, report_of):
    able, _kept = own_run("Able", transcripts, categories=15)
    runs = {"ours": run, "able": able}
    page = report_of(runs)
    assert page.locator("#settings th").all_text_contents() == ["Run", "learner", "snapshots"]
    assert (
        page.locator("#scores [data-scope=heldout] tr", has_text="ours").first.locator("b").last.inner_text()
        == "1.000"
    )
    # Only ours stores n-grams, and it keeps the colour that it has elsewhere.
    drawn = plots.learning_curve(dict(reversed(runs.items())), "stored_ngrams").data["values"]
    assert {(row["line"], row["series"]) for row in drawn} == {("ours", 1)}


def test_an_unfinished_run_says_how_far_it_got_and_what_the_page_leaves_out(
    run, report_of, tmp_path, monkeypatch
):
    copy = shutil.copytree(run.path, tmp_path / "run")
    for file in copy.glob("snapshots/000[45].*"):
        file.unlink()
    (copy / "run.json").write_text(json.dumps(run.record | {"finished": False}))
    monkeypatch.setattr(timeline, "_MOST_FRAMES", 3)
    monkeypatch.setattr(timeline, "_MOST_WORD_FRAMES", 60)
    page, last = report_of(copy), run.snapshots[3]
    assert f"from {last.tokens:,} tokens in {run.points[3].utterances:,} utterances" in page.inner_text(
        ".lede"
    )
    assert "it has 4 of 6 snapshots" in page.inner_text("main")
    assert "3 of the 4 snapshots" in page.inner_text("#development")
    page.fill("#search", last.words[last.counts.argmin()])
    assert "not among the 20 words" in page.inner_text("#word")


def test_a_run_of_the_first_release_opens_and_is_told_apart(run, report_of, tmp_path):
    page, last = report_of(FORMAT_1), load(FORMAT_1).at()
    assert shown_categories(page) == {c: last.members(c) for c in set(last.word_categories.tolist())}
    assert "no tree of categories" in page.inner_text("#development")
    both = plots.write_report({"new": run, "old": FORMAT_1}, tmp_path / "both.html").read_text("utf-8")
    assert f"more than their settings: {__version__} (new); 0.1.0 (old)" in both
    assert f"The software: incremental-pos {__version__} and 0.1.0" in both


def test_runs_are_compared(run, limited, untagged, report_of):
    page = report_of({"free": run, "limited": limited, "untagged": untagged.path})
    assert "memory.words" in page.inner_text("#settings table")
    assert page.locator("#scores table:visible").first.locator("tr").count() == 4
    assert page.inner_text("#settings table").count("no limit") == 2
    assert page.inner_text("#input table").count("Robin") == 1
    free, small = (
        each.curve.query("scope == 'heldout' and metric == 'v_measure'") for each in (run, limited)
    )
    assert f"{small['value'].iloc[-1] - free['value'].iloc[-1]:+.3f}" in page.inner_text("#scores")
    assert {"free", "limited"} <= set(page.locator("[data-figure=curves] text").all_text_contents())


def test_a_saved_chart_needs_no_network(awkward, open_page, tmp_path):
    page = open_page(plots.save(plots.hinton(awkward), tmp_path / "chart.html"))
    page.get_by_text("</script>", exact=True).wait_for()
    assert page.locator(".role-mark path").count() == np.count_nonzero(awkward.confusion())
