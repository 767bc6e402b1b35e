"""What the rivals share that count contexts in the built-in learner's stores, and so under its limits."""

from abc import abstractmethod
from collections.abc import Mapping
from copy import copy
from typing import Any, ClassVar, Self

import numpy as np
from attrs import evolve

from incremental_pos import base
from incremental_pos._native.arrays import pack_json, unpack_json
from incremental_pos._native.table import FREE, LEFT, RIGHT, used_rows
from incremental_pos.corpus.block import Block
from incremental_pos.model.learner import Learner
from incremental_pos.model.settings import Settings
from incremental_pos.rivals.context_sets import ContextSet
from incremental_pos.rivals.settings import FrameSettings
from incremental_pos.rivals.snapshots import FrameSnapshot, Refitting
from incremental_pos.settings.parsing import as_dict


def counting_learner(settings: FrameSettings) -> Learner:
    """A built-in learner with these limits and this salience score, and all else as cheap as can be."""
    return Learner(Settings.of(as_dict(settings) | {"preset": "left", "categories": 2}))


class ContextLearner(Refitting):
    """Categorises by a chosen few contexts. By default, each of them is a category."""

    settings: FrameSettings
    settings_class = FrameSettings
    snapshot_class: ClassVar[type[base.Snapshot]] = FrameSnapshot

    def __init__(self, settings: FrameSettings | None = None, **values: Any) -> None:
        super().__init__(settings, **values)
        self.counter = counting_learner(self.settings)

    @abstractmethod
    def chosen_contexts(self) -> np.ndarray:
        """Rows of the store of contexts."""

    def count(self, block: Block) -> None:
        self.counter.learn_block(block)

    def categorise(self) -> base.Snapshot:
        rows = self.chosen_contexts()
        frames = ContextSet.in_memory(self.counter, rows)
        framing = set(frames.words.ravel().tolist())
        numbers = {word: number for word, number in frames.numbers.items() if number in framing}
        return FrameSnapshot(evolve(frames, numbers=numbers), *self.fillers(rows))

    def fillers(self, rows: np.ndarray) -> tuple[list[str], np.ndarray, base.Memberships]:
        """The words heard in these contexts, their counts in all, and their counts in each."""
        memory = self.counter.state.memory
        pairs, index = used_rows(memory.pairs), np.full(len(used_rows(memory.contexts)), -1)
        index[rows] = np.arange(len(rows))
        pairs = pairs[pairs["shape"] != FREE]  # A free row's parent is no context.
        pairs = pairs[index[pairs["parent"][:, LEFT]] >= 0]
        words, fillers = np.unique(pairs["parent"][:, RIGHT], return_inverse=True)
        spellings, known = self.counter.lexicon()
        spelling = dict(zip(known.tolist(), spellings, strict=True))
        in_each = base.Memberships(fillers, index[pairs["parent"][:, LEFT]], pairs["count"])
        return [spelling[row] for row in words.tolist()], memory.words.rows["count"][words], in_each

    def copy(self) -> Self:
        twin = copy(self)
        twin.counter = self.counter.copy()
        return twin

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {"settings": pack_json(as_dict(self.settings)), **self.counter.to_arrays()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        learner = cls(**unpack_json(arrays["settings"]))
        learner.counter = Learner.from_arrays(arrays)
        return learner
