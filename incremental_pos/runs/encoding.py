"""The input as numbers, read once into a temporary file: totals are known ahead, and memory stays flat."""

import hashlib
import pickle
import tempfile
import threading
import weakref
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, groupby
from operator import attrgetter

import numpy as np
from attrs import frozen

from incremental_pos.corpus import Corpus, Utterance
from incremental_pos.corpus.block import Block
from incremental_pos.corpus.passage import Passage, block_of, passages_of
from incremental_pos.corpus.store import discard
from incremental_pos.errors import writing_temporary_files
from incremental_pos.runs.child_speech import SpeechRecorder

BLOCK_TOKENS = 50_000
NO_TAG = -1


@frozen(eq=False)
class GoldBlock:
    """A block of utterances with its gold tags, which travel beside the words and never reach the learner."""

    block: Block
    tags: np.ndarray  # int32 for each token: an index into the corpus's tag names, or NO_TAG

    @classmethod
    def join(cls, gold_blocks: Sequence["GoldBlock"]) -> "GoldBlock":
        index: dict[str, int] = {}
        tokens, tags = [np.empty(0, np.int32)], [np.empty(0, np.int32)]
        lengths, ages = [np.zeros(1, np.int64)], [np.empty(0)]
        for gold in gold_blocks:
            block = gold.block
            renumbered = [index.setdefault(word, len(index)) for word in block.vocabulary]
            tokens.append(np.array(renumbered, np.int32)[block.tokens])
            tags.append(gold.tags)
            lengths.append(gold.lengths)
            ages.append(block.ages)
        starts = np.concatenate(lengths).cumsum()
        block = Block(list(index), np.concatenate(tokens), starts, np.concatenate(ages))
        return cls(block, np.concatenate(tags))

    def __len__(self) -> int:
        return len(self.block)

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.block.starts)

    def part(self, first: int, stop: int) -> "GoldBlock":
        starts = self.block.starts
        return GoldBlock(self.block.part(first, stop), self.tags[starts[first] : starts[stop]])

    def take(self, utterances: np.ndarray | slice) -> "GoldBlock":
        block, places = take(self.block, utterances)
        return GoldBlock(block, self.tags[places])


def take(block: Block, utterances: np.ndarray | slice) -> tuple[Block, np.ndarray | slice]:
    """These utterances in this order, with a vocabulary of their words alone; and their tokens' places."""
    places: np.ndarray | slice
    if isinstance(utterances, slice):
        starts = block.starts[utterances.start : utterances.stop + 1]
        places, starts = slice(starts[0], starts[-1]), starts - starts[0]
    else:
        lengths = block.starts[utterances + 1] - block.starts[utterances]
        starts = np.concatenate([[0], lengths.cumsum()])
        places = np.arange(starts[-1]) + np.repeat(block.starts[utterances] - starts[:-1], lengths)
    words = block.tokens[places]
    used, numbers = np.zeros(len(block.vocabulary), bool), np.empty(len(block.vocabulary), np.int32)
    used[words] = True
    kept = used.nonzero()[0]
    numbers[kept] = np.arange(len(kept))
    vocabulary = list(map(block.vocabulary.__getitem__, kept.tolist()))
    return Block(vocabulary, numbers[words], starts, block.ages[utterances]), places


class BlockFile:
    """Blocks that can be gone through any number of times, by several threads at once."""

    def __init__(self, gold_blocks: Iterable[GoldBlock]) -> None:
        # The file has no name, so it is private to this process and vanishes even after a kill.
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, discard, self._file)
        self._lock = threading.Lock()
        self._offsets: list[int] = []
        self._ends: list[int] = []
        self.utterances = self.tokens = 0
        for gold in filter(len, gold_blocks):
            self._offsets.append(self._file.tell())
            with writing_temporary_files():
                pickle.dump(gold, self._file)
                self._file.flush()
            self.utterances += len(gold)
            self.tokens += len(gold.tags)
            self._ends.append(self.utterances)

    def __reduce__(self) -> tuple[type["BlockFile"], tuple[list[GoldBlock]]]:
        return BlockFile, (list(self),)

    def __iter__(self) -> Iterator[GoldBlock]:
        return map(self._read, self._offsets)

    def cut(self, stops: Iterable[int] = (), start: int = 0) -> Iterator[tuple[int, GoldBlock]]:
        """The blocks, divided after each of these numbers of utterances, each with the count at its end.

        The first `start` utterances are left out.
        """
        cuts, number = np.unique(np.fromiter(stops, np.int64)), bisect(self._ends, start)
        for gold, end in zip(map(self._read, self._offsets[number:]), self._ends[number:], strict=True):
            done = end - len(gold)
            for stop in [*cuts[(cuts > start) & (cuts < end)].tolist(), end]:
                yield stop, gold.part(start - done, stop - done)
                start = stop

    def _read(self, offset: int) -> GoldBlock:
        with self._lock:
            self._file.seek(offset)
            return pickle.load(self._file)


@frozen
class Fingerprint:
    """Tells whether a transcript still gives the same words, tags and ages, wherever its file now is."""

    transcript: str
    utterances: int
    sha256: str


class EncodedCorpus:
    """A whole input in its own order. Any number of runs can share one.

    `child` is the target child's own speech, which only a `Corpus` can tell from the rest.
    """

    def __init__(self, utterances: Iterable[Utterance]) -> None:
        self.fingerprints: list[Fingerprint] = []
        tag_numbers: defaultdict[str, int] = defaultdict(count().__next__)
        recorder = SpeechRecorder()
        passages = utterances.passages(True) if isinstance(utterances, Corpus) else passages_of(utterances)
        batches = in_batches(self._fingerprinted(map(recorder.listen, passages)))
        self.blocks = BlockFile(_encode(batch, tag_numbers) for batch in batches)
        self.tag_names, self.child = list(tag_numbers), recorder.speech()

    def _fingerprinted(self, passages: Iterable[Passage]) -> Iterator[Passage]:
        """Words, tags and ages are hashed apart, so it doesn't matter where passages end."""
        for transcript, group in groupby(filter(attrgetter("words"), passages), attrgetter("transcript")):
            digests, size = [hashlib.sha256() for _ in range(3)], 0
            for passage in group:
                tags = [given or () for given in passage.tags] if any(passage.tags) else []
                digests[0].update(_as_lines(passage.words))
                digests[1].update(_as_lines(tags) if tags else b"\n" * len(passage.words))
                digests[2].update(np.array([passage.age_months], "<f8").tobytes() * len(passage.words))
                size += len(passage.words)
                yield passage
            whole = hashlib.sha256(b"".join(digest.digest() for digest in digests))
            self.fingerprints.append(Fingerprint(transcript, size, whole.hexdigest()))


def _as_lines(rows: Iterable[Iterable[str]]) -> bytes:
    return "\n".join([*map("\t".join, rows), ""]).encode(errors="backslashreplace")


def _encode(batch: list[Passage], tag_numbers: defaultdict[str, int]) -> GoldBlock:
    block = block_of(batch)
    tags = np.full(len(block.tokens), NO_TAG, np.int32)
    if any(given := list(chain.from_iterable(passage.tags for passage in batch))):
        tagged = np.repeat(np.fromiter(map(bool, given), bool), np.diff(block.starts))
        names = chain.from_iterable(filter(None, given))
        tags[tagged] = np.fromiter(map(tag_numbers.__getitem__, names), np.int32)
    return GoldBlock(block, tags)


def in_batches(passages: Iterable[Passage]) -> Iterator[list[Passage]]:
    """Lists of about BLOCK_TOKENS words."""
    batch, tokens = [], 0
    for passage in filter(attrgetter("words"), passages):
        batch.append(passage)
        tokens += sum(map(len, passage.words))
        if tokens >= BLOCK_TOKENS:
            yield batch
            batch, tokens = [], 0
    if batch:
        yield batch
