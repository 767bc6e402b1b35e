import json
import subprocess
import sys

from incremental_pos.corpus.inventory import printable


def run(*arguments, text=""):
    command = [sys.executable, "-m", "incremental_pos", "read", *map(str, arguments)]
    return subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=False)


def test_standard_input_with_repeated_options(chat):
    text = chat("*CHI:\tcafé .\n%mor:\tn|café .\n*MOT:\tno .\n*FAT:\tyes .")
    done = run("-", "--speakers", "CHI", "--speakers", "FAT", text=text)
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(r["speaker"], r["age_months"], r["words"], r["tags"]) for r in records] == [
        ("CHI", 24, ["café"], ["n"]),
        ("FAT", 24, ["yes"], None),
    ]


def test_only_what_cannot_be_shown_is_escaped():
    assert printable("é\x1b\udcff می\u200cروم") == "é\\x1b\\udcff می\u200cروم"


def test_summary(write, chat, tmp_path):
    write("a.cha", chat("*CHI:\tme .\n*MOT:\tyou .\n%mor:\tpro|you .", name="A\x1bda", corpus="Brown"))
    summary = run(tmp_path, "--summary").stdout
    assert summary.splitlines()[1].split() == ["a.cha", r"A\x1bda", "2;00.00", "1", "1", "100.0%", "1", "1"]
    assert "target child's own speech" in summary
    assert "Brown (1973)" in summary


def test_a_mistake_exits_with_2_and_no_traceback(tmp_path):
    done = run(tmp_path / "missing")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "missing" in done.stderr
