"""The scorer's own record of the input. The learner never sees it."""

import numpy as np
from attrs import Factory, define

from incremental_pos.corpus.block import Block
from incremental_pos.evaluation.grouping import group


@define(eq=False)
class Column:
    """An array that grows at its end, and keeps only its last `limit` values if it has a limit."""

    values: np.ndarray
    limit: int | None = None
    _room: np.ndarray | None = None

    def extend(self, more: np.ndarray) -> None:
        held = len(self.values)
        size = held + len(more)
        if self.limit is not None:
            joined = np.concatenate([self.values, more], dtype=self.values.dtype)
            self.values = joined[max(size - self.limit, 0) :]
            return
        if self._room is None or size > len(self._room):
            self._room = np.empty(2 * size, self.values.dtype)
            self._room[:held] = self.values
        self._room[held:size] = more
        self.values = self._room[:size]


@define(eq=False)
class Vocabulary:
    """Words numbered in the order in which they were first heard, however the blocks were cut."""

    numbers: dict[str, int] = Factory(dict)
    counts: np.ndarray = Factory(lambda: np.zeros(0, np.int64))

    def add(self, block: Block) -> np.ndarray:
        """Counts a block's tokens, and returns their numbers."""
        words = group(block.tokens)
        spelled = map(block.vocabulary.__getitem__, block.tokens[words.firsts].tolist())
        known = self.numbers
        numbers = np.array([known.setdefault(word, len(known)) for word in spelled], np.int32)
        self.counts = np.concatenate([self.counts, np.zeros(len(known) - len(self.counts), np.int64)])
        self.counts[numbers] += words.sizes
        return numbers[words.numbers]

    def trivial_categories(self, n_categories: int) -> np.ndarray:
        """The baseline: category 0 for every word, except that the commonest have one each."""
        size = len(self.counts)
        # One number that orders by count, and then by which word was heard first.
        commonest = np.sort(np.arange(size) - self.counts * size)[: n_categories - 1] % max(size, 1)
        categories = np.zeros(size, np.int32)
        categories[commonest] = np.arange(1, len(commonest) + 1)
        return categories

    def frequency_ranks(self, words: np.ndarray) -> np.ndarray:
        """Equally common words share the last of their ranks. That of -1, a word never heard, is infinite."""
        rarer = np.sort(self.counts).searchsorted(np.append(self.counts, 0)[words])
        return np.where(words >= 0, len(self.counts) - rarer, np.inf)


def compact(block: Block) -> Block:
    """The same utterances, with a vocabulary of their own words alone."""
    vocabulary = Vocabulary()
    tokens = vocabulary.add(block)
    return Block(list(vocabulary.numbers), tokens, block.starts, block.ages)
