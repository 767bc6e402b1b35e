"""Time the product's jobs beside their baselines, and print a Markdown table.

    python benchmarks/speed.py STREAMS MANCHESTER [--rows curve,tagging] [--repeats 3]

STREAMS holds Aran.csv.gz and Manchester.csv.gz (see streams.py), and MANCHESTER the corpus's CHAT files. Each
job is a whole process, with BLAS on one thread and the compiled cache warm. No run writes a report. Of the
repeats, the quickest counts, for the baselines too. Use an idle machine.
"""

import argparse
import shutil
import tempfile
from collections.abc import Callable, Iterator
from functools import cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

from speed_inputs import LONG_TOKENS, write_inputs
from streams import print_header, print_row
from timing import Cost, run_python

COMMAND = ("-m", "incremental_pos")
REFITS = "SVD refits"
TIGHT = ("memory.words=300", "memory.contexts=1000", "memory.ngrams=3000")
LOOSE = ("memory.words=5000", "memory.contexts=50000", "memory.ngrams=100000")
READ = "import sys; utterances = [line.split() for line in open(sys.argv[1], encoding='utf-8')]\n"
CALL = """import time, incremental_pos
call, started = {}, time.process_time()
call(utterances)
print(time.process_time() - started, file=sys.stderr)
"""
LEARN_MANY = CALL.format("incremental_pos.Learner().learn_many")
LEARN_ONE = """from incremental_pos import Learner
learner = Learner()
for words in utterances:
    learner.learn_one(words)
"""
# A learner has a new state only when it has grown an array.
LONGEST_CALL = """import time
from incremental_pos import Learner
learner, longest, half = Learner(), 0, len(utterances) // 2
learner.learn_many(utterances[:half])
for words in utterances[half:]:
    state, started = learner.state, time.perf_counter()
    learner.learn_one(words)
    longest = max(longest, (time.perf_counter() - started) * (learner.state is state))
print(f"{1000 * longest:.0f}", file=sys.stderr)
"""
PREDICT = CALL.format("incremental_pos.load(sys.argv[2]).snapshots[-1].predict_many")
SKIP_GRAM = """from gensim.models import Word2Vec
from sklearn.cluster import KMeans
words = Word2Vec(utterances, sg=1, window=1, vector_size=50, epochs=5, sample=0, workers=1, min_count=1).wv
counts = [words.get_vecattr(word, "count") for word in words.index_to_key]
KMeans(45, n_init=10, random_state=0).fit(words.get_normed_vectors(), sample_weight=counts)
"""


class Learned(NamedTuple):
    cost: Cost
    run: Path


class Row(NamedTuple):
    job: str
    cost: Cost
    baseline: str = ""
    their_cost: Cost | None = None
    clock: str = "cpu"  # The time that the two are compared by.
    note: str = ""


class Jobs:
    """Each public method is a set of rows. A job that several rows share is timed once."""

    def __init__(self, streams: Path, transcripts: Path, scratch: Path, scale: float, repeats: int) -> None:
        self._streams, self._transcripts, self._scratch = streams, transcripts, scratch
        self._scale, self._repeats, self._numbers = scale, repeats, count()
        self._time, self._learn = cache(self._time_anew), cache(self._learn_anew)

    def curve(self) -> Iterator[Row]:
        for name in "Aran", "Manchester":
            yield Row(
                f"50 snapshots, {name}", self._learn(f"{name}.txt", 50).cost, REFITS, self._refits(name)
            )

    def transcripts(self) -> Iterator[Row]:
        options = "--pool", "--out", self._scratch / "chat", "--snapshots", 50, "--no-report", "--overwrite"
        ours = self._time(*COMMAND, "learn", self._transcripts, *options)
        yield Row("CHAT files to 50 scored snapshots", ours, REFITS, self._refits("Manchester"), "wall")

    def compiling(self) -> Iterator[Row]:
        def from_nothing() -> Cost:
            shutil.rmtree(folder := self._scratch / "cache", ignore_errors=True)
            return run_python(
                self._learning("Aran.csv", 50, self._scratch / "first"), {"NUMBA_CACHE_DIR": str(folder)}
            )

        cold = self._quickest(from_nothing)
        yield Row("First use: 50 scored snapshots, Aran", cold, REFITS, self._refits("Aran"), "wall")

    def one_pass(self) -> Iterator[Row]:
        yield Row("One pass", self._one_pass().cost, "skip-gram and k-means", self._python(SKIP_GRAM))

    def points(self) -> Iterator[Row]:
        many, few = self._learn("Aran.csv", 1000), self._learn("Aran.csv", 50)
        size = sum(path.stat().st_size for path in many.run.rglob("*") if path.is_file())
        yield Row("1,000 scored points, Aran", many.cost, "50", few.cost, note=f"{size / 1e6:.0f} MB on disk")

    def long(self) -> Iterator[Row]:
        cost = self._learn("long.txt", 1).cost
        each = f"{1e6 * cost.cpu / (LONG_TOKENS * self._scale):.1f} µs a token"
        yield Row("100,000 word types in long sentences", cost, note=each)

    def categories(self) -> Iterator[Row]:
        many, few = self._learn("Aran.txt", 1, "categories=500"), self._learn("Aran.txt", 1)
        yield Row("500 categories, Aran", many.cost, "45", few.cost)

    def tagging(self) -> Iterator[Row]:
        cost, run = self._one_pass()
        for name in "tag", "tag --probabilities", "score":
            ours = self._time(*COMMAND, *name.split(), run, self._input("Manchester.txt"), "--pretokenized")
            yield Row(f"`{name}`", ours, "`learn`", cost)
        costs = self._python(PREDICT, run), self._python(LEARN_MANY)
        ours, theirs = (cost._replace(cpu=float(cost.said.split()[-1])) for cost in costs)
        yield Row("`predict_many`", ours, "`learn_many`", theirs, note="CPU time of the calls alone")

    def learn_one(self) -> Iterator[Row]:
        longest = f"longest late call {self._python(LONGEST_CALL).said.split()[-1]} ms"
        ours, batch = self._python(LEARN_ONE), self._python(LEARN_MANY)
        yield Row("`learn_one` in a loop", ours, "`learn_many`", batch, note=longest)

    def tenfold(self) -> Iterator[Row]:
        ours = self._learn("Manchester.tenfold.txt", 1).cost
        yield Row("Ten times the input, vocabulary growing", ours, "One pass", self._one_pass().cost)

    def limits(self) -> Iterator[Row]:
        for name, limits in ("Tight", TIGHT), ("Loose", LOOSE):
            ours = self._learn("Manchester.txt", 1, *limits).cost
            yield Row(f"{name} limits", ours, "One pass", self._one_pass().cost)

    def memory(self) -> Iterator[Row]:
        small, large = (self._learn(f"Manchester.{size}.txt", 1, *LOOSE).cost for size in ("1M", "10M"))
        peak = f"1 million take {small.megabytes:.0f} MB"
        yield Row("Loose limits, 10 million tokens", large, "1 million", small, note=peak)

    def start(self) -> Iterator[Row]:
        yield Row("`--help`", self._time(*COMMAND, "--help"))

    def _one_pass(self) -> Learned:
        return self._learn("Manchester.txt", 1)

    def _refits(self, name: str) -> Cost:
        return self._time(Path(__file__).with_name("svd_refits.py"), self._input(f"{name}.txt"))

    def _python(self, code: str, *arguments: object) -> Cost:
        return self._time("-c", READ + code, self._input("Manchester.txt"), *arguments)

    def _input(self, name: str) -> Path:
        path = self._scratch / name
        if not path.exists():
            write_inputs(self._streams, name, path, self._scale)
        return path

    def _learning(self, name: str, snapshots: int, run: Path) -> list[object]:
        options = "--snapshots", snapshots, "--holdout", 0, "--no-report", "--pretokenized", "--overwrite"
        return [*COMMAND, "learn", self._input(name), "--out", run, *options]

    def _learn_anew(self, name: str, snapshots: int, *settings: str) -> Learned:
        run = self._scratch / f"run-{next(self._numbers)}"
        assigned = (f"--set={setting}" for setting in settings)
        return Learned(self._time(*self._learning(name, snapshots, run), *assigned), run)

    def _time_anew(self, *arguments: object) -> Cost:
        def compiled() -> Cost:
            cost = run_python(arguments, {})
            return run_python(arguments, {}) if "Compiling" in cost.said else cost

        return self._quickest(compiled)

    def _quickest(self, job: Callable[[], Cost]) -> Cost:
        return min((job() for _ in range(self._repeats)), key=lambda cost: cost.wall)


def show(row: Row) -> None:
    ours, beside = row.cost, ("",) * 3
    if row.their_cost:
        own, theirs = getattr(ours, row.clock), getattr(row.their_cost, row.clock)
        beside = row.baseline, f"{theirs:.2f} {row.clock.replace('cpu', 'CPU')}", f"{theirs / own:.2f}"
    print_row(row.job, f"{ours.cpu:.2f}", f"{ours.wall:.2f}", f"{ours.megabytes:.0f}", *beside, row.note)


def main() -> None:
    names = [name for name in vars(Jobs) if not name.startswith("_")]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("streams", type=Path)
    parser.add_argument("manchester", type=Path)
    parser.add_argument("--rows", default=",".join(names), help="by default all: %(default)s")
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--scale", type=float, default=1, help="the share of each stream to use, for a trial")
    given = parser.parse_args()
    if unknown := set(given.rows.split(",")) - set(names):
        parser.error(f"no rows are called {', '.join(unknown)}")
    print("The input is Manchester, unless a row names another.")
    print(f"Tight limits: {', '.join(TIGHT)}. Loose limits: {', '.join(LOOSE)}.")
    if given.scale != 1:
        print(f"A trial: every stream is cut to {given.scale:.1%} of the size named.")
    print_header("Job", "CPU s", "Wall s", "Peak MB", "Beside", "Its seconds", "Times as fast", "Note")
    with tempfile.TemporaryDirectory() as scratch:
        jobs = Jobs(given.streams, given.manchester, Path(scratch), given.scale, given.repeats)
        for name in given.rows.split(","):
            for row in getattr(jobs, name)():
                show(row)


if __name__ == "__main__":
    main()
