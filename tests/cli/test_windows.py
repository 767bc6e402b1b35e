"""What would differ on Windows, checked on any platform."""

import re
from functools import partial
from pathlib import Path

import pytest

from incremental_pos.cli import app
from incremental_pos.corpus.synthetic import write_synthetic
from tests.cli.test_commands import call

ROOT = Path(__file__).parents[2]
# cmd.exe passes single quotes on to the program. An apostrophe follows a letter, and opens nothing.
SINGLE_QUOTE = re.compile(r"(?<![\w\"])'")


def open_as_on_windows(real, file, mode="r", buffering=-1, encoding=None, errors=None, newline=None, **more):
    if newline is None and "b" not in mode and set(mode) & set("wax"):
        newline = "\r\n"
    return real(file, mode, buffering, encoding, errors, newline, **more)


def test_all_that_is_written_has_plain_line_feeds(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("design.toml").write_text(
        "participants = 2\nexposure.strings = 'a b'\ntest.heard = 'a b'", newline=""
    )
    opening = partial(open_as_on_windows, open)
    for name in ("builtins.open", "io.open"):
        monkeypatch.setattr(name, opening)
    monkeypatch.setattr("os.linesep", "\r\n")
    Path("control").write_text("\n")
    assert Path("control").read_bytes() == b"\r\n"
    Path("control").unlink()

    write_synthetic("child", utterances=240)
    for command in [
        "read child",
        "learn child --out run --snapshots 2",
        "tag run child",
        "tag run child --format conllu",
        "score run child",
        "probe run tokens",
        "inspect run --vectors vectors.txt",
        "simulate design.toml --out simulation",
        "reproduce entropy child --out reproduction",
    ]:
        done = call(*command.split())
        assert (done.status, "\r" in done.out) == (0, False), command
    written = [path for path in tmp_path.rglob("*.*") if path.suffix != ".npz"]
    assert {".cha", ".csv", ".html", ".json", ".svg", ".txt"} <= {path.suffix for path in written}
    assert not [path.name for path in written if b"\r\n" in path.read_bytes()]


@pytest.mark.parametrize(
    "command",
    [
        *(command.callback.__name__ for command in app.registered_commands),
        *(f"reproduce {paper}" for paper in ("salience", "substitutes", "entropy")),
    ],
)
def test_help_suggests_no_single_quotes(command):
    shown = call(*command.split(), "--help").out
    assert "Usage" in shown and not SINGLE_QUOTE.search(shown)


def test_commands_in_the_manual_have_no_single_quotes_and_no_comments():
    commands = []
    for pattern in ("*.md", "docs/*.md", "corpora/*.md", "examples/*.toml"):
        for text in (path.read_text("utf-8") for path in ROOT.glob(pattern)):
            commands += re.findall(r"^(?:# +)?((?:incremental-pos|python3?|pip|make|echo) .*)", text, re.M)
            commands += [code for code in re.findall(r"`([^`\n]+)`", text) if re.search(r"(^| )--?\w", code)]
    assert len(commands) > 50
    assert not [command for command in commands if SINGLE_QUOTE.search(command) or " # " in command]
