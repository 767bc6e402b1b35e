"""Salience scores, equations 1 to 4: after each utterance, its contexts are scored anew.

Equation 4 visits every word of a context, and `_ #` has thousands. So it is put off: a backlog
notes how the words' counts and the averages change, and `settle` scores each context as of its last hearing.
Scores are read only after settling, and are the same whenever that happens.
"""

import math

import numpy as np
from attrs import frozen

from incremental_pos._native.bundle import Bundle
from incremental_pos._native.compiled import inline, loop, prefetch, step
from incremental_pos._native.lists import new_lists
from incremental_pos._native.table import RIGHT
from incremental_pos.model.memory.stores import CONTEXTS_PER_TOKEN, Memory
from incremental_pos.model.salience.contexts import (
    A_B_X,
    A_X,
    AVERAGES,
    OFFSETS,
    X_A_B,
    X_B,
    ContextCounts,
    count_context,
    prefetch_contexts,
    set_score,
)
from incremental_pos.model.salience.cue import SalienceCue, add_to_profile, new_salience_cue
from incremental_pos.model.settings import SalienceSettings

# A word and its new count. Row 0 ends an utterance, and has what the averages then divided scores by.
_NOTE = np.dtype([("row", "i4"), ("first_owed", "i4"), ("value", "f8")])
_OWED = np.dtype([("row", "i4"), ("next", "i4")])
_BACKLOG = np.dtype([("notes", "i8"), ("owed", "i8"), ("since", "i8")])
_NOTES = 1 << 18
_CHANGES_KEPT = 1 << 14
_LOGS = np.array([0, *map(math.log2, range(1, 1024))])


@frozen(eq=False, slots=False)
class Salience(Bundle):
    counts: ContextCounts
    cue: SalienceCue
    word_logs: np.ndarray  # log2 of each word's count, as of the last note settled.
    backlog: np.ndarray  # The numbers of notes and of contexts owed a score, and the first utterance noted.
    notes: np.ndarray
    owed: np.ndarray  # Counted from 1.
    ends: np.ndarray  # [utterance - since]: its last note.
    first_shape: int
    last_shape: int
    uses_p: bool
    uses_token: bool
    uses_type: bool


def new_salience(settings: SalienceSettings, seed: int) -> Salience:
    changes = np.zeros(_CHANGES_KEPT, np.int32), np.zeros(1, np.int64)
    counts = ContextCounts(np.zeros(1, AVERAGES), new_lists(np.dtype("i4")), *changes)
    shapes = {"all": (A_X, X_A_B), "2": (A_X, X_B), "3": (A_B_X, X_A_B)}[settings.ngrams]
    p, token, type_ = (term in settings.model.split("*") for term in ("p", "token", "type"))
    backlog = (
        np.zeros(1, _BACKLOG),
        np.zeros(_NOTES, _NOTE),
        np.zeros(CONTEXTS_PER_TOKEN * _NOTES + 1, _OWED),
        np.zeros(_NOTES, np.int32),
    )
    return Salience(counts, new_salience_cue(seed), np.zeros(0), *backlog, *shapes, p, token, type_)


@inline
def _log2(count: float) -> float:
    return _LOGS[int(count)] if count < len(_LOGS) and count == int(count) else math.log2(count)


@inline
def _averages(salience: Salience) -> float:
    """The denominators of equations 2 and 3, which all contexts share."""
    averages = salience.counts.averages[0]
    token = averages.token_sum / averages.token_n if salience.uses_token else 1.0
    return token * (averages.type_sum / averages.type_n if salience.uses_type else 1.0)


@inline
def _frequencies(salience: Salience, context: np.record) -> float:
    """The numerators of equation 2, token frequency, and of equation 3, type frequency."""
    token = _log2(context.count) if salience.uses_token else 1.0
    return token * (_log2(float(context.regulars)) if salience.uses_type else 1.0)


@inline
def _predictability(salience: Salience, memory: Memory, context: int) -> float:
    """Equation 4: p, how strongly its words predict a context."""
    regulars, total = salience.counts.regulars, 0.0
    span = regulars.spans[context]
    for index in range(span.start, span.start + span.size):
        prefetch(memory.pairs.rows, regulars.entries[min(index + 12, span.start + span.size - 1)])
        pair = memory.pairs.rows[regulars.entries[index]]
        total += _log2(pair.count) / salience.word_logs[pair.parent[RIGHT]]
    return total / span.size


@inline
def _note(salience: Salience, row: int, value: float) -> None:
    note = salience.notes[salience.backlog[0].notes]
    note.row, note.first_owed, note.value = row, 0, value
    salience.backlog[0].notes += 1


@inline
def backlog_has_room(salience: Salience, length: int, now: int) -> bool:
    backlog = salience.backlog[0]
    return not backlog.notes or max(backlog.notes + length, now - backlog.since) < len(salience.notes)


@step
def update_salience(salience: Salience, memory: Memory, words: np.ndarray, window: int, now: int) -> None:
    """Counts and scores the contexts of an utterance, whose words have been counted."""
    prefetch_contexts(memory, words)
    backlog = salience.backlog[0]
    backlog.since = backlog.since if backlog.notes else now
    for slot in range(1, len(words) - 1):
        _note(salience, words[slot], memory.words.rows[words[slot]].count)
        before, after = min(window, slot), min(window, len(words) - 1 - slot)
        for shape in range(salience.first_shape, salience.last_shape + 1):
            if -before <= OFFSETS[shape, 0] and OFFSETS[shape, 1] <= after:
                row, pair = count_context(salience.counts, memory, words, slot, shape, now)
                context = memory.contexts.rows[row]
                add_to_profile(salience.cue, context, memory.pairs.rows[pair])
                context.seen = now
                if context.regulars >= 2 and not context.owed:
                    context.owed, backlog.owed = True, backlog.owed + 1
                    salience.owed[backlog.owed].row = row
    salience.ends[now - backlog.since] = backlog.notes
    _note(salience, 0, _averages(salience))


@loop
def settle(salience: Salience, memory: Memory) -> None:
    """Equation 1, for each context that is owed a score, with the counts as of its last hearing."""
    backlog, notes, owed = salience.backlog[0], salience.notes, salience.owed
    for index in range(1, backlog.owed + 1):
        prefetch(memory.contexts.rows, owed[min(index + 16, backlog.owed)].row)
        context = memory.contexts.rows[owed[index].row]
        end = notes[salience.ends[context.seen - backlog.since]]
        prefetch(salience.counts.regulars.spans, owed[index].row)
        owed[index].next, end.first_owed, context.owed = end.first_owed, index, False
    for note in notes[: backlog.notes]:
        if note.row:
            salience.word_logs[note.row] = _log2(note.value)
        index = note.first_owed
        while index:
            row, index = owed[index].row, owed[index].next
            p = _predictability(salience, memory, row) if salience.uses_p else 1.0
            set_score(
                salience.counts,
                memory,
                row,
                _frequencies(salience, memory.contexts.rows[row]) / note.value * p,
            )
    backlog.notes = backlog.owed = 0
