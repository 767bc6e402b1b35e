import subprocess
import sys

import pytest

from incremental_pos import IncrementalPosError, learn, plots, simulate
from incremental_pos.cli import main
from incremental_pos.plots import credits
from incremental_pos.plots.renderer import RendererError
from incremental_pos.plots.study import Study


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs the command line in this process, in the test's folder."""

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["incremental-pos", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return subprocess.CompletedProcess(arguments, ended.value.code, *capsys.readouterr())

    monkeypatch.chdir(tmp_path)
    return call


def test_learning_writes_a_report_and_never_leaves_a_stale_one(transcripts, tmp_path, command):
    learning = ["learn", transcripts, "--out", "run", "--snapshots", 2]
    assert "report.html" in command(*learning).stderr
    assert "Synthetic data" in (tmp_path / "run/curve.svg").read_text("utf-8")
    assert str(transcripts.parent) not in (tmp_path / "run/report.html").read_text("utf-8")
    assert command(*learning, "--overwrite", "--no-report").returncode == 0
    assert not {"report.html", "curve.svg"} & {path.name for path in (tmp_path / "run").iterdir()}


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces ulimit -v")
def test_a_run_ends_well_under_a_limit_on_virtual_memory(transcripts, tmp_path):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (8 << 30, 8 << 30))

    line = [sys.executable, "-m", "incremental_pos", "learn", transcripts, "--out", "run", "--snapshots", "2"]
    done = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, preexec_fn=limit)
    assert done.returncode == 0 and "Fatal" not in done.stderr
    assert "curve.svg could not be drawn" in done.stderr and "ulimit -v" in done.stderr
    assert (tmp_path / "run/report.html").exists() and not (tmp_path / "run/curve.svg").exists()


def refuse(*_, **__):
    raise RendererError("the renderer can't run")


def test_a_report_with_no_renderer_keeps_its_words_and_numbers(run, tmp_path, monkeypatch, open_page, caplog):
    monkeypatch.setattr("incremental_pos.plots.report.vega_script", refuse)
    page = open_page(plots.write_report(run, tmp_path / "report.html"))
    assert "report.html could not be drawn" in caplog.text
    assert "The charts could not be drawn" in page.inner_text("main")
    assert page.locator(".category").count() == run.at().state_metrics()["categories_in_use"]


def test_a_simulation_with_no_renderer_ends_well(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("incremental_pos.plots.saving.vl_convert", refuse)
    design = 'participants = 2\n[exposure]\nstrings = ["a b"]\n[test]\nheard = ["a b"]\nnew = ["b a"]'
    (tmp_path / "design.toml").write_text(design)
    simulate(tmp_path / "design.toml", tmp_path / "out", workers=1)
    assert "figure.svg could not be drawn" in caplog.text and (tmp_path / "out/trials.csv").exists()


def test_a_report_replaces_only_an_earlier_report(run, report, tmp_path, command):
    assert plots.write_report(run.path, report) == report
    (tmp_path / "notes.html").write_text("<!doctype html><title>My notes on incremental-pos</title>")
    refused = command("report", run.path, "--out", "notes.html")
    assert refused.returncode == 2 and "notes.html exists" in refused.stderr
    assert "My notes" in (tmp_path / "notes.html").read_text()


def test_a_comparison_has_a_name_of_its_own(run, limited, command):
    assert command("report", run.path, limited.path).stdout == "comparison.html\n"


OTHERS = {
    "svg": b'<svg xmlns="http://www.w3.org/2000/svg" class="marks" width="9"><text>Mine</text></svg>',
    "pdf": b"%PDF-1.7\n1 0 obj << /Producer (pdfTeX) >> endobj\n%%EOF",
    "png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(60),
    "html": b"<!doctype html><p>Mine",
}


@pytest.mark.parametrize("ending", OTHERS)
def test_a_saved_chart_replaces_only_an_earlier_chart(tmp_path, ending):
    chart, path = plots.hinton_of_counts([[1]], ["n"]).configure(font="serif"), tmp_path / f"chart.{ending}"
    first = plots.save(chart, path).read_bytes()
    assert plots.save(chart.properties(title="Another"), path).read_bytes() != first
    path.write_bytes(OTHERS[ending])
    with pytest.raises(IncrementalPosError, match="didn't write it"):
        plots.save(chart, path)
    assert path.read_bytes() == OTHERS[ending]


def test_each_learner_and_input_is_credited(run, tmp_path):
    ours = " ".join(credits.references(Study.of(run), ["0.2.0"]))
    assert all(name in ours for name in ("Cassani", "Maron", "Yatbaz", "Razdan")) and "Sanchez" not in ours

    rows = "".join(f"{number},the dog sees a cat,MOT,1,24.0,Ada\n" for number in range(40))
    header = "utterance_order,gloss,speaker_code,transcript_id,target_child_age,target_child_name"
    (tmp_path / "export.csv").write_text(f"Exported today\n{header}\n{rows}")
    rival = learn(tmp_path / "export.csv", learner="frequent_frames", snapshots=1)
    page = plots.write_report(rival).read_text("utf-8")
    assert page.count("Sanchez") == 1 and "Mintz" in page and "Yatbaz" not in page
    assert "<td>title or comment</td><td>1</td>" in page
    assert "Mintz" not in " ".join(credits.references(Study.of(rival), ["0.1.0"]))


def test_a_folder_that_is_no_run_is_named(command):
    refused = command("report", "nowhere")
    assert refused.returncode == 2 and "nowhere is not a run" in refused.stderr
