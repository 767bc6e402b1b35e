"""Learn from the Manchester corpus, and draw the charts in docs/figures.

    python benchmarks/figures.py path/to/Manchester

The tree quotes a few common words of each category. The other charts hold only scores.
"""

import argparse
import tempfile
from pathlib import Path

from rivals import SCORES

from incremental_pos import learn, plots, sweep

ROOT = Path(__file__).parents[1]


def aran(corpus: Path):
    return learn(corpus, input={"child": "Aran"})


def swept(name: str, corpus: Path, folder: Path, workers: int | None):
    done = sweep(
        ROOT / "examples" / f"{name}.toml", folder / name, inputs=corpus, workers=workers, report=False
    )
    if done.failed:
        raise SystemExit(done.summary())
    return done


FIGURES = {
    "lineage": lambda corpus, *_: plots.lineage(aran(corpus), most=54),
    "learning-curve": lambda corpus, *_: aran(corpus).plot(
        ["many_to_one", "v_measure", "type_many_to_one"], start=True
    ),
    "accuracy-against-memory": lambda *given: plots.final_scores(
        swept("memory", *given), metrics=["many_to_one", "v_measure", "coverage"]
    ),
    "rivals": lambda *given: plots.differences(swept("rivals", *given), metrics=[*SCORES, "categorised"]),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", nargs="+", choices=FIGURES, default=list(FIGURES))
    parser.add_argument(
        "--sweeps", type=Path, metavar="DIR", help="keep the sweeps in DIR/memory and DIR/rivals"
    )
    parser.add_argument("--workers", type=int)
    parser.add_argument("--out", type=Path, default=ROOT / "docs" / "figures")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in given.only:
            chart = FIGURES[name](given.corpus, given.sweeps or Path(folder), given.workers)
            print(plots.save(chart, given.out / f"{name}.svg"))


if __name__ == "__main__":
    main()
