"""What each part of the model is worth, and how it behaves along the curve. Prints Markdown tables.

    python benchmarks/accuracy.py STREAMS [--parts ablation,early] [--seeds 1,2,3] [--processes 2]

STREAMS is a folder of streams (see streams.py). A learner hears the words alone, once, and then tags the
input so far. Scores are percentages, and means over streams and seeds. The parts:

ablation   The default model with one thing changed. Add your own rows with --variants.
early      At each tenth of the input, beside SVD and k-means refitted on the same prefix.
tokens     Token tagging, beside giving every token its word's commonest induced category.
steady     The second half in 100 steps: how often, and how much, words heard five times change category.
growth     With `auto`, the number of categories, for the real input and with its words shuffled.
moves      K-means as a plugged-in clusterer, beside one whose centres stay on their first points. Slow.
eviction   A tenth of the contexts and n-grams that the unlimited learner stores, under each policy.
limits     Many-to-one and V-measure under each kind of limit, beside those of the vectors alone.
"""

import argparse
from collections.abc import Callable, Hashable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import pairwise, product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from attrs import evolve
from streams import print_header, print_row, stream_rows
from svd_refits import cluster
from threadpoolctl import threadpool_limits

from incremental_pos import Learner, Snapshot
from incremental_pos.corpus.block import Block
from incremental_pos.evaluation.confusion import commonest_tags, cross, many_to_one
from incremental_pos.evaluation.information import Entropies, v_measure
from incremental_pos.model.categories.clusterer import WeightedKMeans
from incremental_pos.settings.parsing import parse_assignments

VARIANTS = [
    "preset=default",
    "neighbours.weight=0",
    "vectors.weight=0",
    "spelling.weight=0",
    "salience.weight=0",
    "salience.contexts=frequent",
    "salience.contexts=random",
    "growth.rehearsal=0",
    "second_senses=false",
    "embedding.context=left",
    "consolidation=false",
    "preset=W",
]
LIMITS = [
    "memory.ngrams=1",
    "memory.ngrams=1000",
    "memory.contexts=10",
    "memory.words=100",
    "memory.words=100,memory.eviction=recency",
    "memory.words=500,memory.eviction=random",
    "memory.words=300,memory.contexts=1000,memory.ngrams=3000",
    "memory.half_life=2000",
    "memory.half_life=20000",
    "attention.span=2",
    "attention.window=1",
    "attention.miss=0.5",
]
POLICIES = "economy", "frequency", "salience", "recency", "random"
MEASURES = "Many-to-one", "V-measure", "Type many-to-one"
UNAMBIGUOUS = 0.9


class Case(NamedTuple):
    folder: Path
    stream: str
    seed: int
    categories: int
    coarse: bool


@cache
def _load(folder: Path, stream: str, coarse: bool) -> tuple[Block, np.ndarray]:
    rows = list(stream_rows(folder, stream))
    tags = [tag.split(":")[0] if coarse else tag for row in rows for tag in row["part_of_speech"].split()]
    return Block.of(row["gloss"].split() for row in rows), np.unique(tags, return_inverse=True)[1]


def load(case: Case) -> tuple[Block, np.ndarray]:
    return _load(case.folder, case.stream, case.coarse)


def grow(case: Case, steps: int, settings: dict[str, object]) -> Iterator[Snapshot]:
    """Snapshots of one learner, evenly spread over the tokens."""
    block, _ = load(case)
    learner = Learner(**{"categories": case.categories, "seed": case.seed} | settings)
    stops = np.searchsorted(block.starts, np.linspace(0, len(block.tokens), steps + 1))
    for first, stop in pairwise(stops.tolist()):
        learner.learn_block(block.part(first, stop))
        yield learner.snapshot()


def final(case: Case, settings: dict[str, object]) -> Snapshot:
    return next(grow(case, 1, settings))


def scores(words: np.ndarray, categories: np.ndarray, tags: np.ndarray) -> list[float]:
    table, heard = cross(categories, tags), np.unique(words)
    by_type = (commonest_tags(cross(words, labels))[heard] for labels in (categories, tags))
    return [many_to_one(table), v_measure(Entropies.of(table)), many_to_one(cross(*by_type))]


def scores_so_far(case: Case, snapshot: Snapshot) -> list[float]:
    block, tags = load(case)
    prefix = block.part(0, snapshot.utterances)
    return scores(prefix.tokens, snapshot.tag(prefix).categories, tags[: snapshot.tokens])


def svd_categories(prefix: Block, case: Case) -> np.ndarray:
    text = np.insert(prefix.tokens + 1, prefix.starts, 0)
    return cluster(text, case.categories, case.seed)[prefix.tokens]


def vary(variant: str, case: Case) -> list[float]:
    return scores_so_far(case, final(case, dict(parse_assignments(variant.split(",")))))


def race(case: Case) -> list[list[float]]:
    block, tags = load(case)
    rows = []
    for snapshot in grow(case, 10, {}):
        prefix = block.part(0, snapshot.utterances)
        theirs = scores(prefix.tokens, svd_categories(prefix, case), tags[: snapshot.tokens])
        rows.append([*scores_so_far(case, snapshot), *theirs])
    return rows


def tag_both_ways(case: Case) -> list[list[float]]:
    block, tags = load(case)
    by_token = final(case, {}).tag(block).categories
    by_word, word_tags = (
        commonest_tags(cross(block.tokens, by_token))[block.tokens],
        cross(block.tokens, tags),
    )
    ambiguous = (word_tags.max(axis=1) < UNAMBIGUOUS * word_tags.sum(axis=1))[block.tokens]
    rows = []
    for categories in by_token, by_word:
        table = cross(categories, tags)
        right = commonest_tags(table)[categories] == tags
        rows.append(
            [right.mean(), v_measure(Entropies.of(table)), right[ambiguous].mean(), right[~ambiguous].mean()]
        )
    return rows


def wobble(case: Case) -> list[float]:
    block, _ = load(case)
    learner, moved, before = Learner(categories=case.categories, seed=case.seed), [], None
    for first, stop in pairwise([0, *np.linspace(len(block) // 2, len(block), 101, dtype=int).tolist()]):
        learner.learn_block(block.part(first, stop))
        now = learner.snapshot()
        if before:
            changed = now.word_categories[: len(before.words)] != before.word_categories
            moved.append(np.average(changed, weights=before.counts * (before.counts >= 5)))
        before = now
    return [np.count_nonzero(moved) / len(moved), max(moved), sum(moved)]


def count_categories(case: Case) -> list[int]:
    block, _ = load(case)
    shuffled = evolve(block, tokens=np.random.default_rng(case.seed).permutation(block.tokens))
    counts = []
    for heard in block.part(0, int(block.starts.searchsorted(5000))), block, shuffled:
        learner = Learner(categories="auto", seed=case.seed)
        learner.learn_block(heard)
        counts.append(learner.snapshot().state["categories_in_use"])
    return counts


class UnmovingKMeans(WeightedKMeans):
    def learn_one(self, x: Mapping[Hashable, float], w: float = 1.0) -> None:
        if not self._centres.weights.all():
            super().learn_one(x, w)


def plug(case: Case) -> list[list[float]]:
    return [
        scores_so_far(case, final(case, {"clusterer": kind()})) for kind in (WeightedKMeans, UnmovingKMeans)
    ]


def evict(case: Case) -> list[list[float]]:
    unlimited = final(case, {})
    tenth = {store: unlimited.state[f"stored_{store}"] // 10 for store in ("contexts", "ngrams")}
    limited = [final(case, {"memory": tenth | {"eviction": policy}}) for policy in POLICIES]
    return [scores_so_far(case, snapshot) for snapshot in (unlimited, *limited)]


def percent(shares: np.ndarray) -> list[str]:
    return [f"{100 * share:.1f}" for share in shares]


class Parts:
    """Each public method prints a table. `over` gives a function's results, by stream and then by seed."""

    def __init__(self, over: Callable[..., np.ndarray], streams: list[str], variants: list[str]) -> None:
        self._over, self._streams, self._variants = over, streams, variants

    def ablation(self) -> None:
        print_header("Settings", *MEASURES, "Range of many-to-one over seeds")
        for variant in self._variants:
            by_seed = self._over(partial(vary, variant)).mean(axis=0)
            print_row(f"`{variant}`", *percent(by_seed.mean(axis=0)), *percent([np.ptp(by_seed[:, 0])]))

    def early(self) -> None:
        print_header("Input", *(f"{name}: ours, SVD" for name in MEASURES), "Streams ahead on each")
        for tenth, by_stream in enumerate(self._over(race).mean(axis=1).swapaxes(0, 1), 1):
            ours, theirs = np.hsplit(by_stream, 2)
            pairs = map(", ".join, zip(percent(ours.mean(axis=0)), percent(theirs.mean(axis=0)), strict=True))
            ahead = ", ".join(map(str, (ours > theirs).sum(axis=0)))
            print_row(f"{tenth}0%", *pairs, f"{ahead} of {len(ours)}")

    def tokens(self) -> None:
        header = "Tagging", *MEASURES[:2], "Many-to-one, ambiguous words", "Many-to-one, other words"
        self._print_means(header, ("Each token in context", "Each word's commonest category"), tag_both_ways)

    def steady(self) -> None:
        print_header(
            "Stream", "Steps in which a word moves", "Tokens moved in the worst step", "In all steps"
        )
        by_stream = self._over(wobble).mean(axis=1)
        for stream, row in zip([*self._streams, "Mean"], [*by_stream, by_stream.mean(axis=0)], strict=True):
            print_row(stream, *percent(row))

    def growth(self) -> None:
        print_header("Stream", "Categories at 5,000 tokens", "At the end", "With shuffled words")
        for stream, seeds in zip(self._streams, self._over(count_categories), strict=True):
            print_row(stream, *(f"{counts.min()} to {counts.max()}" for counts in seeds.T))

    def moves(self) -> None:
        self._print_means(("Centres", *MEASURES), ("Moving", "Unmoving"), plug)

    def limits(self) -> None:
        print_header("Limit", *MEASURES[:2], *(f"{name}, vectors alone" for name in MEASURES[:2]))
        for limit in LIMITS:
            both = (self._over(partial(vary, each)) for each in (limit, f"{limit},consolidation=false"))
            print_row(f"`{limit}`", *(cell for each in both for cell in percent(each.mean(axis=(0, 1))[:2])))

    def eviction(self) -> None:
        self._print_means(("Eviction", *MEASURES), ("No limit", *POLICIES), evict)

    def _print_means(self, header: tuple[str, ...], labels: tuple[str, ...], function: Callable) -> None:
        print_header(*header)
        for label, row in zip(labels, self._over(function).mean(axis=(0, 1)), strict=True):
            print_row(label, *percent(row))


def main() -> None:
    names = [name for name in vars(Parts) if not name.startswith("_")]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="STREAMS")
    parser.add_argument("--parts", default=",".join(names))
    parser.add_argument("--streams", default="Aran,Anne,Becky,Eve", help="default: %(default)s")
    parser.add_argument("--seeds", default="1,2,3", help="default: %(default)s")
    parser.add_argument("--categories", type=int, default=45)
    parser.add_argument("--coarse", action="store_true", help="score on the part of a tag before its colon")
    parser.add_argument("--variants", nargs="+", default=VARIANTS, metavar="KEY=VALUE[,KEY=VALUE]")
    parser.add_argument("--processes", type=int, default=1)
    given = parser.parse_args()
    if unknown := set(given.parts.split(",")) - set(names):
        parser.error(f"no parts are called {', '.join(unknown)}")
    streams, seeds = given.streams.split(","), given.seeds.split(",")
    cases = [
        Case(given.folder, stream, int(seed), given.categories, given.coarse)
        for stream, seed in product(streams, seeds)
    ]
    print(f"Streams {', '.join(streams)}; seeds {', '.join(seeds)}; {given.categories} categories.")
    with ProcessPoolExecutor(given.processes, initializer=threadpool_limits, initargs=(1,)) as pool:

        def over(function: Callable) -> np.ndarray:
            results = np.array(list(pool.map(function, cases)))
            return results.reshape(len(streams), len(seeds), *results.shape[1:])

        parts = Parts(over, streams, given.variants)
        for name in given.parts.split(","):
            getattr(parts, name)()


if __name__ == "__main__":
    main()
