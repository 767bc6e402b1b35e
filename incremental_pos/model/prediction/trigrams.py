"""Which categories follow which pairs of categories, counted from the stored trigrams of words.

Each trigram notes the cells that it is counted in. It is filed again whenever it is heard, and a few others
are after each utterance, so the counts follow the words as they move, and go when the trigram is forgotten.
"""

import numpy as np
from attrs import frozen

from incremental_pos._native.arrays import check_below
from incremental_pos._native.bundle import Bundle
from incremental_pos._native.compiled import inline, step
from incremental_pos._native.table import LEFT, RIGHT, hash_of, top
from incremental_pos.model.categories.counts import HEARD, Counts
from incremental_pos.model.memory.stores import Memory

# The histories: two categories, two fine categories, and one fine category.
COARSE, FINE, FINE_SHORT = range(3)
_BITS = 15  # A trigram's `place` packs its three histories and its category.
_LOW = (1 << _BITS) - 1
_COMMON = 3000  # A word that is one token in this many is a fine category by itself.
_DAMPING, _STEPS = np.float32(0.6), 16
_REFILED_PER_TOKEN = 2


@frozen(eq=False, slots=False)
class Trigrams(Bundle):
    cells: np.ndarray  # [hashed history, category]: the damped counts.
    next_row: np.ndarray  # The n-gram to file again next.


def histories_for(most_categories: int | None) -> int:
    """Histories are hashed to this many rows, so that the table's size is fixed."""
    return 1 << (_BITS if (most_categories or 0) <= 200 else 12)


def new_trigrams(columns: int, histories: int) -> Trigrams:
    return Trigrams(np.zeros((histories, columns), np.float32), np.ones(1, np.int64))


def recount(trigrams: Trigrams, ngrams: np.ndarray) -> None:
    """Fills the cells, which are not stored, from what each trigram has noted."""
    filed = ngrams["shape"] == 3
    (first, second), shares = ngrams["place"][filed].T, ngrams["share"][filed]
    for rows in (first >> _BITS, second >> _BITS, second & _LOW):
        np.add.at(trigrams.cells.reshape(-1), rows * trigrams.cells.shape[1] + (first & _LOW), shares)


def check_places(trigrams: Trigrams, ngrams: np.ndarray) -> None:
    """Kernels don't check bounds, so what comes from a file is checked first."""
    first, second = ngrams["place"][ngrams["shape"] == 3].T
    check_below(np.stack([first >> _BITS, second >> _BITS, second & _LOW]), len(trigrams.cells))
    check_below(first & _LOW, trigrams.cells.shape[1])
    check_below(trigrams.next_row, len(ngrams) + 1)


@inline
def history_row(trigrams: Trigrams, first: int, second: int, grain: int) -> int:
    return hash_of(first, second, grain) & (len(trigrams.cells) - 1)


@inline
def fine_category(counts: Counts, memory: Memory, word: int, category: int) -> int:
    return -word if _COMMON * memory.words.rows[word].count > counts.pairs[HEARD] else category


@step
def add_trigram(trigrams: Trigrams, trigram: np.record, sign: int) -> None:
    first, second = trigram.place[0], trigram.place[1]
    for row in (first >> _BITS, second >> _BITS, second & _LOW):
        trigrams.cells[row, first & _LOW] += sign * trigram.share


@step
def refile(trigrams: Trigrams, counts: Counts, memory: Memory, row: int) -> None:
    ngrams, category = memory.ngrams.rows, counts.tagger.category
    trigram = ngrams[row]
    first, second = ngrams[trigram.parent[LEFT]].parent[LEFT], ngrams[trigram.parent[LEFT]].parent[RIGHT]
    following = category[ngrams[trigram.parent[RIGHT]].parent[RIGHT]]
    coarse = history_row(trigrams, category[first], category[second], COARSE)
    first, second = (
        fine_category(counts, memory, first, category[first]),
        fine_category(counts, memory, second, category[second]),
    )
    fine, short = history_row(trigrams, first, second, FINE), history_row(trigrams, 0, second, FINE_SHORT)
    share = np.rint(np.float32(trigram.count) ** _DAMPING * _STEPS) / _STEPS if trigram.count != 1 else 1.0
    if (coarse << _BITS | following, fine << _BITS | short, share) != (
        trigram.place[0],
        trigram.place[1],
        trigram.share,
    ):
        if trigram.share:
            add_trigram(trigrams, trigram, -1)
        trigram.place[0], trigram.place[1], trigram.share = (
            coarse << _BITS | following,
            fine << _BITS | short,
            share,
        )
        add_trigram(trigrams, trigram, 1)


@step
def file_trigrams(trigrams: Trigrams, counts: Counts, memory: Memory, spans: np.ndarray, heard: int) -> None:
    """Files the first `heard` trigrams of the utterance that `spans` describes, and then some older ones."""
    for start in range(heard):
        refile(trigrams, counts, memory, spans[start, 3])
    for _ in range(_REFILED_PER_TOKEN * heard):
        row = trigrams.next_row[0]
        trigrams.next_row[0] = row + 1 if row + 1 < top(memory.ngrams) else 1
        if memory.ngrams.rows[row].shape == 3:
            refile(trigrams, counts, memory, row)
