"""What the target child said, and where in the input."""

import hashlib
from array import array
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, count, repeat
from operator import itemgetter

import numpy as np
from attrs import frozen

from incremental_pos.corpus.block import Block
from incremental_pos.corpus.passage import Passage
from incremental_pos.corpus.transcript import TARGET_CHILD


@frozen(eq=False)
class ChildSpeech:
    """The block's words are numbered in the order in which they were first said."""

    block: Block
    positions: np.ndarray  # For each utterance, how many utterances of the input came before it.

    def __len__(self) -> int:
        return len(self.positions)

    def said_by(self, utterances: int, age_months: float | None, ended: bool) -> int:
        """How many utterances the child had said by a place in the input, or at its end.

        What follows the place's last utterance directly is included, unless it opens a later recording.
        """
        first, stop = self.positions.searchsorted([utterances, utterances + 1]).tolist()
        later = np.flatnonzero(self.block.ages[first:stop] > (np.inf if age_months is None else age_months))
        return first + int(later[0]) if len(later) and not ended else stop

    def first_utterances(self) -> np.ndarray:
        """For each word, the utterance in which it was first said."""
        highest = np.maximum.accumulate(self.block.tokens)
        tokens = highest.searchsorted(np.arange(len(self.block.vocabulary)))
        return self.block.starts.searchsorted(tokens, side="right") - 1

    def digest(self, size: int) -> bytes:
        """Of the first `size` utterances."""
        part = self.block.part(0, size)
        words = "\t".join(part.vocabulary[: part.tokens.max(initial=-1) + 1])
        arrays = (each.tobytes() for each in (part.tokens, part.starts, part.ages, self.positions[:size]))
        return hashlib.sha256(b"".join([words.encode(errors="backslashreplace"), *arrays])).digest()


class SpeechRecorder:
    """Gathers the child's speech while the input is read, and keeps it as numbers."""

    def __init__(self) -> None:
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._tokens, self._lengths, self._positions, self._ages = (
            array("i"),
            array("q"),
            array("q"),
            array("d"),
        )
        self._heard = 0

    def listen(self, passage: Passage) -> Passage:
        """Passes on the next stretch of the input. The child's utterances are in it if they were selected."""
        said, positions = passage.child_words, passage.child_positions
        if any(role == TARGET_CHILD for _, role in set(passage.speakers)):
            rows = enumerate(zip(passage.speakers, passage.words, strict=True), self._heard)
            selected = [(position, words) for position, ((_, role), words) in rows if role == TARGET_CHILD]
            both = sorted([*zip(positions, said, strict=True), *selected], key=itemgetter(0))
            positions, said = [position for position, _ in both], [words for _, words in both]
        self._heard += len(passage.words)
        if said:
            self._tokens.extend(map(self._numbers.__getitem__, chain.from_iterable(said)))
            self._lengths.extend(map(len, said))
            self._positions.extend(positions)
            self._ages.extend([np.nan if passage.age_months is None else passage.age_months] * len(said))
        return passage

    def speech(self) -> ChildSpeech:
        starts = np.concatenate([[0], np.array(self._lengths, np.int64).cumsum()])
        block = Block(
            list(self._numbers), np.array(self._tokens, np.int32), starts, np.array(self._ages, float)
        )
        return ChildSpeech(block, np.array(self._positions, np.int64))


def has_new_pair(said: Block, positions: np.ndarray, heard: Iterable[Block]) -> np.ndarray:
    """For each utterance, whether it has adjacent words that had both been heard, but never in that way."""
    size, never = len(said.vocabulary), np.iinfo(np.int64).max
    numbers = dict(zip(said.vocabulary, range(size), strict=True))
    utterances, left, right = _pairs(said, said.tokens)
    keys, pairs = np.unique(left * (size + 1) + right, return_inverse=True)
    if not len(keys):
        return np.zeros(len(said), bool)
    first_words, first_pairs, done = np.full(size + 1, never), np.full(len(keys), never), 0
    for block in heard:
        words = np.fromiter(map(numbers.get, block.vocabulary, repeat(size)), np.int64)[block.tokens]
        np.minimum.at(first_words, words, done + np.repeat(np.arange(len(block)), np.diff(block.starts)))
        places, before, after = _pairs(block, words)
        found, firsts = np.unique(before * (size + 1) + after, return_index=True)
        at = np.minimum(keys.searchsorted(found), len(keys) - 1)
        wanted = keys[at] == found
        np.minimum.at(first_pairs, at[wanted], done + places[firsts[wanted]])
        done += len(block)
    when = positions[utterances]
    new = (first_words[left] < when) & (first_words[right] < when) & (first_pairs[pairs] >= when)
    return np.bincount(utterances[new], minlength=len(said)) > 0


def _pairs(block: Block, words: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each two adjacent words: their utterance, the first word, and the second."""
    utterances = np.repeat(np.arange(len(block)), np.diff(block.starts))
    inside = np.flatnonzero(utterances[1:] == utterances[:-1])
    return utterances[inside], words[inside].astype(np.int64), words[inside + 1]
