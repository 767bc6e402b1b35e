"""The learners side by side, as Markdown tables for docs/results.md.

    python benchmarks/rivals.py --time path/to/Manchester/Aran
    python benchmarks/rivals.py --scores path/to/Manchester

--time gives the CPU time of each learner's scored curve of 50 points, the least of three whole processes.
--scores runs examples/rivals.toml and prints the held-out scores, which figures.py draws.
"""

import argparse
import tempfile
from pathlib import Path

from speed import COMMAND
from streams import print_header, print_row
from timing import run_python

from incremental_pos import sweep
from incremental_pos.evaluation.measures import label_of
from incremental_pos.learners.registry import BUILT_IN, LEARNERS

DESIGN = Path(__file__).parents[1] / "examples" / "rivals.toml"
SCORES = ["many_to_one", "cross_validated_many_to_one", "adjusted_mutual_information", "type_many_to_one"]
SCORES += ["word_prediction"]


def print_times(transcripts: Path, folder: Path) -> None:
    options = "--snapshots", 50, "--no-report", "--out", folder / "run", "--overwrite"
    learn = *COMMAND, "learn", transcripts, *options
    rounds = [{name: run_python([*learn, "--learner", name], {}).cpu for name in LEARNERS} for _ in range(3)]
    least = {name: min(seconds[name] for seconds in rounds) for name in LEARNERS}
    print_header("Learner", "CPU seconds", "Ratio")
    for name, seconds in least.items():
        print_row(f"`{name}`", f"{seconds:.1f}", f"{seconds / least[BUILT_IN]:.2f}")


def print_scores(corpus: Path, folder: Path, workers: int | None) -> None:
    """A rival's score is bold if its paired interval lies wholly above the built-in learner's score."""
    done = sweep(DESIGN, folder, inputs=corpus, workers=workers, report=False)
    if done.failed:
        raise SystemExit(done.summary())
    table = done.table
    last = table[table["snapshot"] == table.groupby("run")["snapshot"].transform("max")]
    means = last[last["scope"].isin(["heldout", "state"])].pivot_table(
        "value", "learner", "metric", observed=True
    )
    ahead = done.differences.query("scope == 'heldout' and low > 0")
    wins = set(zip(ahead["learner"], ahead["metric"], strict=True))
    print_header("Learner", "Categories", "Tokens scored", *map(label_of, SCORES))
    for name, row in means.iterrows():
        cells = {metric: f"{100 * row[metric]:.1f}".replace("nan", "") for metric in SCORES}
        scores = (f"**{cell}**" if (name, metric) in wins else cell for metric, cell in cells.items())
        print_row(f"`{name}`", f"{row['categories_in_use']:,.0f}", f"{row['scored_tokens']:,.0f}", *scores)
    baselines = (means.loc[BUILT_IN].get(f"baseline_{metric}") for metric in SCORES)
    print_row("Our learner's baseline", "", "", *("" if b is None else f"{100 * b:.1f}" for b in baselines))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--time", type=Path, metavar="CHILD")
    parser.add_argument("--scores", type=Path, metavar="CORPUS")
    parser.add_argument("--sweep", type=Path, metavar="DIR", help="keep the sweep here")
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()
    if not (given.time or given.scores):
        parser.error("give --time, --scores or both")
    with tempfile.TemporaryDirectory() as folder:
        if given.time:
            print_times(given.time, Path(folder))
        if given.scores:
            print_scores(given.scores, given.sweep or Path(folder, "sweep"), given.workers)


if __name__ == "__main__":
    main()
