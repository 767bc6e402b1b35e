"""What the categories are made of, in tables that are kept current as pairs are heard and words move.

Weights and points are rounded to multiples of a power of two. So their sums are exact, and taking a word
out leaves no trace of it.
"""

from typing import Any

import numpy as np
from attrs import frozen

from incremental_pos._native.bundle import Bundle
from incremental_pos._native.compiled import inline, step
from incremental_pos._native.lanes import LANES, load, log, store
from incremental_pos._native.lists import Lists, append, discard
from incremental_pos._native.table import LEFT, RIGHT
from incremental_pos.model.categories import NOWHERE
from incremental_pos.model.categories.spelling import count_traits
from incremental_pos.model.categories.tagger import Tagger
from incremental_pos.model.memory.stores import Memory

SMOOTHING = 0.1  # Added to the weight of each pair of categories.
NEIGHBOUR = np.dtype([("word", "i4"), ("row", "i4"), ("weight", "f4"), ("count", "f4")])
# heard: the weight of all the neighbours that it was heard with, forgotten ones too.
# mass: its share in its category's sum of points. owed: its credit toward the next look at it.
# weight_after, count_after: those of the stored bigrams that it ends.
WORD = np.dtype(
    [("heard", "f4"), ("mass", "f4"), ("owed", "f4"), ("weight_after", "f4"), ("count_after", "f4")]
)
STORED, HEARD, EVER = range(3)
VECTOR, PROFILE = range(2)  # The parts of a point.
_WEIGHT_STEPS = 16
SMOOTHED_TOTAL = 45 * SMOOTHING


@frozen(eq=False, slots=False)
class Counts(Bundle):
    tagger: Tagger
    neighbours: Lists  # [2 × word + side]: the words heard on that side of it.
    words: np.ndarray
    points: np.ndarray  # [word, axis]: its vector and its profile, as they were when it was last looked at.
    parts: np.ndarray  # Part p of a point is the axes from parts[p] to parts[p + 1].
    weights: np.ndarray  # [side, neighbour, category]: the damped counts of bigrams.
    totals: np.ndarray  # [side, category]
    raw: np.ndarray  # [first, second]: their plain counts.
    count_after: np.ndarray  # [second]: the sum of those.
    pairs: np.ndarray  # Bigram tokens: STORED, HEARD (fading as counts do), and EVER heard.
    lost_words: np.ndarray  # How many times a word was forgotten.
    sums: np.ndarray  # [axis, category]: the sum of its words' points, each times its mass.
    squares: np.ndarray  # [part, category]: the squared length of that sum.
    around: np.ndarray  # [side, category]: the weight of one word's neighbours; see `look_around`.
    around_total: np.ndarray  # [side]
    met: np.ndarray  # [side]: the categories that have any of that weight,
    met_count: np.ndarray  # and how many those are.
    damping: float


@inline
def _rounded(value: Any) -> float:
    return np.rint(float(value) * _WEIGHT_STEPS) / _WEIGHT_STEPS


@step
def set_pair(counts: Counts, memory: Memory, row: int, count: float) -> float:
    """Gives a bigram this count, or forgets it at 0. Returns the change in its weight."""
    bigram, lists = memory.ngrams.rows[row], counts.neighbours
    if bigram.parent[LEFT] == bigram.parent[RIGHT]:
        return 0.0  # A word beside itself says nothing about where it belongs.
    weight, count = _rounded(np.float32(count) ** np.float32(counts.damping)), _rounded(count)
    more_weight = more_count = 0.0
    for side in range(2):
        owner = 2 * bigram.parent[1 - side] + side
        if not bigram.place[side]:
            bigram.place[side] = append(lists, owner) + 1
            entry = lists.entries[lists.spans[owner].start + bigram.place[side] - 1]
            entry.word, entry.row, entry.weight, entry.count = bigram.parent[side], row, 0, 0
        entry = lists.entries[lists.spans[owner].start + bigram.place[side] - 1]
        more_weight, more_count = weight - entry.weight, count - entry.count
        entry.weight, entry.count = weight, count
        own, other = counts.tagger.category[bigram.parent[1 - side]], counts.tagger.category[entry.word]
        counts.weights[side, other, own] += more_weight
        counts.totals[side, own] += more_weight
        if side == LEFT:
            counts.raw[other, own] += more_count
            counts.count_after[own] += more_count
            counts.words[bigram.parent[RIGHT]].weight_after += more_weight
            counts.words[bigram.parent[RIGHT]].count_after += more_count
        if not count:
            moved = lists.entries[discard(lists, owner, bigram.place[side] - 1)]
            memory.ngrams.rows[moved.row].place[side] = bigram.place[side]
            bigram.place[side] = 0
    counts.pairs[STORED] += more_count
    return more_weight


@inline
def remembered(counts: Counts, of: int) -> float:
    """The share of the bigrams HEARD, or EVER heard, that are still stored."""
    return min(counts.pairs[STORED] / max(counts.pairs[of], 1.0), 1.0)


@step
def look_around(counts: Counts, word: int) -> int:
    """Sums a word's neighbours by category, for the functions that follow. Returns how many it has."""
    lists, category, around, met, degree = (
        counts.neighbours,
        counts.tagger.category,
        counts.around,
        counts.met,
        0,
    )
    for side in range(2):
        for index in range(counts.met_count[side]):
            around[side, met[side, index]] = 0
        span, found, total = lists.spans[2 * word + side], 0, np.float32(0)
        for neighbour in lists.entries[span.start : span.start + span.size]:
            other = np.uint16(category[np.uint32(neighbour.word)])
            met[side, np.uint64(found)] = other
            found += around[side, other] == 0
            around[side, other] += neighbour.weight
            total += neighbour.weight
        counts.met_count[side], counts.around_total[side] = found, total
        degree += span.size
    return degree


@step
def shift(counts: Counts, word: int, category: int, sign: int) -> None:
    """Adds the word last looked around to a category's tables, or takes it out. See also `relabel`."""
    for side in range(2):
        for index in range(counts.met_count[side]):
            other = counts.met[side, index]
            change = np.float32(sign) * counts.around[side, other]
            counts.weights[side, other, category] += change
            counts.weights[1 - side, category, other] += change
        counts.totals[side, category] += sign * counts.around_total[side]
    if category != NOWHERE:
        count_traits(counts.tagger.spelling, counts.tagger.entries[word].traits, category, sign)
        _add_point(counts, category, counts.points[word], np.float32(sign * counts.words[word].mass))


@inline
def _add_point(counts: Counts, category: int, point: np.ndarray, mass: np.float32) -> None:
    for part in range(2):
        square = np.float32(0)
        for axis in range(np.uint64(counts.parts[part]), np.uint64(counts.parts[part + 1])):
            value = counts.sums[axis, category] + mass * point[axis]
            counts.sums[axis, category] = value
            square += value * value
        counts.squares[part, category] = square


@step
def relabel(counts: Counts, word: int, category: int) -> None:
    """Ends a move. The plain counts change only here, since choosing a word's category doesn't read them."""
    lists, before = counts.neighbours, counts.tagger.category[word]
    for side in range(2 * (category != before)):
        span = lists.spans[2 * word + side]
        for neighbour in lists.entries[span.start : span.start + span.size]:
            other = counts.tagger.category[neighbour.word]
            if side == LEFT:
                counts.raw[other, before] -= neighbour.count
                counts.raw[other, category] += neighbour.count
            else:
                counts.raw[before, other] -= neighbour.count
                counts.raw[category, other] += neighbour.count
    if category != before:
        counts.count_after[before] -= counts.words[word].count_after
        counts.count_after[category] += counts.words[word].count_after
    counts.tagger.category[word] = category


@step
def move(counts: Counts, word: int, category: int) -> int:
    """Returns how many neighbours that took."""
    degree = look_around(counts, word)
    shift(counts, word, counts.tagger.category[word], -1)
    shift(counts, word, category, 1)
    relabel(counts, word, category)
    return degree


@step
def absorb(counts: Counts, into: int, source: int, words: np.ndarray) -> None:
    """Moves all of one category into another at once. `words` includes all of its words."""
    tagger = counts.tagger
    for word in words:
        if tagger.category[word] == source:
            count_traits(tagger.spelling, tagger.entries[word].traits, source, -1)
            count_traits(tagger.spelling, tagger.entries[word].traits, into, 1)
            tagger.category[word] = into
    for side in range(2):
        _fold(counts.weights[side], into, source)
        counts.totals[side, into] += counts.totals[side, source]
        counts.totals[side, source] = 0
    _fold(counts.raw, into, source)
    counts.count_after[into] += counts.count_after[source]
    counts.count_after[source] = 0
    for axis in range(len(counts.sums)):
        counts.sums[axis, into] += counts.sums[axis, source]
        counts.sums[axis, source] = 0
    for category in (into, source):
        _add_point(counts, category, counts.points[0], np.float32(0))


@step
def _fold(table: np.ndarray, into: int, source: int) -> None:
    for other in range(len(table)):
        table[into, other] += table[source, other]
        table[source, other] = 0
    for other in range(len(table)):
        table[other, into] += table[other, source]
        table[other, source] = 0


@step
def refresh_context(counts: Counts, side: int, neighbour: int, say: float) -> None:
    """Brings one row of the tagger's table up to date. An unknown neighbour says nothing."""
    tagger = counts.tagger
    for at in range(0, len(tagger.scores) * (neighbour != NOWHERE), LANES):
        whole = log(load(counts.totals, (side, at)) + SMOOTHED_TOTAL)
        store(
            tagger.context,
            (side, neighbour, at),
            say * (log(load(counts.weights, (side, neighbour, at)) + SMOOTHING) - whole),
        )
