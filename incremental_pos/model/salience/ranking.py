"""The salient contexts in order: all at once for a snapshot, or kept up to date for a live learner."""

from collections.abc import Sequence

import numpy as np
from sortedcontainers import SortedList

from incremental_pos._native.compiled import inline, loop, prefetch
from incremental_pos._native.table import LEFT, RIGHT, top, used_rows
from incremental_pos.model.memory.stores import BOUNDARY, Memory
from incremental_pos.model.salience.contexts import (
    A_B_X,
    A_X,
    A_X_B,
    SALIENT_ABOVE,
    X_A_B,
    X_B,
    ContextCounts,
)
from incremental_pos.model.salience.scores import Salience, settle

EDGE = "#"
_WRITTEN = {A_X: "{0} _", X_B: "_ {0}", A_B_X: "{0} {1} _", A_X_B: "{0} _ {1}", X_A_B: "_ {0} {1}"}
SALIENT = np.dtype([("words", "i4", (2,)), ("shape", "i4"), ("score", "f8")])
FAVOURITES = 10


def write_context(shape: int, first: str, second: str) -> str:
    return _WRITTEN[shape].format(first, second)


class LiveRanking:
    """Each reading costs only the scores that changed since the last one."""

    def __init__(self) -> None:
        self._ranked = SortedList()
        self._of_row: dict[int, tuple[float, str, int]] = {}
        self._changes_read: float = -np.inf

    def read(
        self, salience: Salience, memory: Memory, spellings: Sequence[str], n: int | None
    ) -> list[tuple[str, float]]:
        settle(salience, memory)
        ring, count = salience.counts.changes, int(salience.counts.change_count[0])
        read, self._changes_read = (
            self._changes_read,
            -np.inf,
        )  # If this is interrupted, the next starts afresh.
        if count - read > len(ring):
            self._ranked, self._of_row = SortedList(), {}
            rows = np.flatnonzero(used_rows(memory.contexts)["score"] > SALIENT_ABOVE)
        else:
            rows = np.unique(ring.take(np.arange(int(read), count), mode="wrap"))
        contexts = memory.contexts.rows[rows]
        parents = contexts["parent"] * (contexts["score"] > SALIENT_ABOVE)[:, None]
        forms = np.where(parents > BOUNDARY, memory.words.rows["parent"][parents, LEFT], -1)
        columns = rows.tolist(), contexts["shape"].tolist(), forms.tolist(), contexts["score"].tolist()
        for row, shape, words, score in zip(*columns, strict=True):
            if row in self._of_row:
                self._ranked.remove(self._of_row.pop(row))
            if score > SALIENT_ABOVE:
                written = write_context(shape, *(EDGE if form < 0 else spellings[form] for form in words))
                self._of_row[row] = -score, written, row
                self._ranked.add(self._of_row[row])
        self._changes_read = count
        return [(written, -score) for score, written, _ in self._ranked[:n]]


def salient_set(salience: Salience, memory: Memory) -> tuple[np.ndarray, np.ndarray]:
    """The salient contexts, and for each word those that it was heard in most, counted from 1."""
    settle(salience, memory)
    contexts = np.empty(salience.counts.averages["type_n"][0] + 1, SALIENT)
    favourites = np.zeros((memory.words.header["top"][0] + 1, FAVOURITES), np.int32)
    found = _gather(salience.counts, memory, contexts, favourites, np.zeros(favourites.shape))
    return contexts[:found].copy(), favourites


@loop
def _gather(
    counts: ContextCounts, memory: Memory, contexts: np.ndarray, favourites: np.ndarray, heard: np.ndarray
) -> int:
    found = 0
    for row in range(top(memory.contexts)):
        context, out = memory.contexts.rows[row], contexts[found]
        if context.score > SALIENT_ABOVE and found < len(contexts) - 1:
            out.words[LEFT], out.words[RIGHT] = context.parent[LEFT], context.parent[RIGHT]
            out.shape, out.score, found = context.shape, context.score, found + 1
            span = counts.regulars.spans[row]
            for index in range(span.start, span.start + span.size):
                ahead = counts.regulars.entries[min(index + 12, span.start + span.size - 1)]
                prefetch(memory.pairs.rows, ahead)
                pair = memory.pairs.rows[counts.regulars.entries[index]]
                _offer(favourites, heard, pair.parent[RIGHT], found, pair.count)
    return found


@inline
def _offer(favourites: np.ndarray, counts: np.ndarray, word: int, context: int, count: float) -> None:
    rank = FAVOURITES - 1
    if count > counts[word, rank]:
        while rank and count > counts[word, rank - 1]:
            favourites[word, rank], counts[word, rank] = favourites[word, rank - 1], counts[word, rank - 1]
            rank -= 1
        favourites[word, rank], counts[word, rank] = context, count
