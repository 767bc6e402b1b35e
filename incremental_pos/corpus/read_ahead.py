"""Parses the transcripts of a large corpus on a second core, ahead of the pass that needs them.

The helper calls the same readers, and whatever it fails to deliver is parsed here instead.
"""

import gc
import io
import marshal
import mmap
import os
import pickle
import queue
import sys
import threading
from collections.abc import Iterable
from contextlib import suppress
from itertools import accumulate
from typing import IO, Any

from incremental_pos._native.second_core import has_a_spare_core, start_helper
from incremental_pos.corpus.selection import Selection
from incremental_pos.corpus.selector import exclusion
from incremental_pos.corpus.store import TemporaryStore
from incremental_pos.corpus.transcript import Counts, IsSelected, RawUtterance, Transcript

# In characters: the least input that repays the helper's start, and what is parsed here while it starts.
LEAST_INPUT = 15_000_000
HEAD_START = 5_000_000
_LARGEST_JOB = 1_000_000
_MOST_WAITING = 64
# Begins each result, so that what an interpreter prints as it starts is not taken for one.
_MARK = b"\0rows"


class ReadAhead:
    """Gives the batches of these transcripts, which must be asked for in this order."""

    def __init__(self, transcripts: list[Transcript], store: TemporaryStore, selection: Selection) -> None:
        sizes = [transcript.characters for transcript in transcripts]
        jobs = [
            transcript
            for transcript, size, total in zip(transcripts, sizes, accumulate(sizes), strict=True)
            if 0 < size <= _LARGEST_JOB and total > HEAD_START
        ]
        budget = selection.max_tokens or selection.max_utterances
        worthwhile = sum(sizes) >= LEAST_INPUT and jobs and not budget and has_a_spare_core()
        self._helper = _start(jobs, store, selection) if worthwhile else None
        self._jobs = set(jobs)

    def batches(
        self, transcript: Transcript, is_selected: IsSelected, counts: Counts
    ) -> Iterable[list[RawUtterance]]:
        if self._helper and transcript in self._jobs:
            try:
                if self._helper.stdout.read(len(_MARK)) != _MARK:
                    raise EOFError
                size = int.from_bytes(self._helper.stdout.read(8))
                batches, dropped, *contractions = marshal.loads(self._helper.stdout.read(size))
            except (EOFError, ValueError):
                self.close()
            else:
                counts.left_out_tokens.update(dropped)
                counts.contractions, counts.unanalysed_contractions = contractions
                return batches
        return transcript.batches(is_selected, counts)

    def close(self) -> None:
        if helper := self._helper:
            self._helper = None
            with helper:
                helper.kill()


class _Pickler(pickle.Pickler):
    def persistent_id(self, value: Any) -> str | None:
        return "store" if isinstance(value, TemporaryStore) else None


class _Unpickler(pickle.Unpickler):
    store: TemporaryStore

    def persistent_load(self, name: Any) -> TemporaryStore:
        return self.store


def _start(jobs: list[Transcript], store: TemporaryStore, selection: Selection) -> Any:
    """The helper's standard input is the store, in which it finds its jobs too."""
    _Pickler(pickled := io.BytesIO()).dump((selection, [transcript.batches for transcript in jobs]))
    with suppress(OSError):
        code = f"from {__name__} import serve; serve({store.put(pickled.getvalue())})"
        return start_helper(code, store.fileno())
    return None


def serve(place: tuple[int, int]) -> None:
    """The helper's side. A thread does the writing, so that parsing goes on while the pipe is full."""
    # The results hold no cycles, and the writing thread must not wait long for its turn.
    gc.disable()
    sys.setswitchinterval(0.0005)
    store = TemporaryStore(mmap.mmap(sys.stdin.fileno(), 0, access=mmap.ACCESS_READ))
    unpickler = _Unpickler(io.BytesIO(store.get(place)))
    unpickler.store = store
    selection, jobs = unpickler.load()
    results: queue.Queue[bytes] = queue.Queue(_MOST_WAITING)
    threading.Thread(target=_write, args=(results, sys.stdout.buffer), daemon=True).start()
    for job in jobs:
        counts = Counts()
        batches = list(job(lambda speaker: not exclusion(selection, speaker), counts))
        dropped = dict(counts.left_out_tokens)
        results.put(marshal.dumps((batches, dropped, counts.contractions, counts.unanalysed_contractions)))
    results.join()


def _write(results: "queue.Queue[bytes]", pipe: IO[bytes]) -> None:
    try:
        while True:
            result = results.get()
            pipe.write(_MARK + len(result).to_bytes(8) + result)
            pipe.flush()
            results.task_done()
    finally:
        # Nobody is reading any more.
        os._exit(0)
