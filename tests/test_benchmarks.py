"""The manual's figures come from the benchmarks, so a change to the package must not break them."""

import importlib
from pathlib import Path

import pandas as pd
import pytest

FOLDER = Path(__file__).parents[1] / "benchmarks"
COMMANDS = [path.stem for path in sorted(FOLDER.glob("*.py")) if "argparse" in path.read_text("utf-8")]


@pytest.fixture
def run(monkeypatch, capsys):
    def printed(name, *arguments):
        monkeypatch.syspath_prepend(FOLDER)
        monkeypatch.setattr("sys.argv", [name, *map(str, arguments)])
        importlib.import_module(name).main()
        return capsys.readouterr().out

    return printed


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_starts(run, name):
    with pytest.raises(SystemExit) as ending:
        run(name, "--help")
    assert ending.value.code == 0


def test_accuracy_is_perfect_on_a_plain_grammar(run, tmp_path):
    said = [f"{a} {b} {c}" for a in ("a", "the") for b in ("dog", "cat", "cow") for c in ("ran", "sat")]
    stream = pd.DataFrame({"gloss": said * 40, "part_of_speech": "det n v"})
    stream.to_csv(tmp_path / "toy.csv.gz")
    options = "--streams=toy", "--seeds=1", "--categories=3", "--parts=ablation", "--variants=preset=default"
    assert "| 100.0 | 100.0 | 100.0 |" in run("accuracy", tmp_path, *options)
