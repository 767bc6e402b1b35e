"""Forgetting, after each utterance: counts fade, and a store that is over its capacity evicts."""

import math

import numpy as np

from incremental_pos._native.compiled import inline, kernel, step
from incremental_pos._native.rng import uniform
from incremental_pos._native.table import FREE, LEFT, RIGHT, find, first_child, remove, size, top
from incremental_pos.model.categories import NOWHERE
from incremental_pos.model.categories.counts import HEARD, move, set_pair
from incremental_pos.model.embedding.scode import FEATURE
from incremental_pos.model.memory.stores import BOUNDARY, FIRST_WORD, Memory
from incremental_pos.model.prediction.trigrams import add_trigram, refile
from incremental_pos.model.salience.contexts import (
    A_B_X,
    A_X,
    X_B,
    fade_contexts,
    forget_context,
    forget_contexts_of,
    forget_pair,
)
from incremental_pos.model.salience.scores import settle
from incremental_pos.model.state import (
    AT_RANDOM,
    BY_ECONOMY,
    BY_FREQUENCY,
    BY_RECENCY,
    BY_SALIENCE,
    FORGET,
    State,
)
from incremental_pos.model.substitutes.kneser_ney import WORD_LISTS, drop_ngram, fade_ngram, longest_around

FADES_PER_HALF_LIFE = 8
FAINTEST = 0.25  # An entry whose count fades below this is gone.
# Pairs have no setting of their own. A trigram makes three, and few contexts have thirty.
PAIRS_PER_NGRAM, PAIRS_PER_CONTEXT = 3, 30
_SPARE = 10  # An eviction frees one part in this many of the capacity, so that it is seldom needed.
# By length, under `economy`: how often an n-gram must be heard to be worth a bigram heard once.
_PRICES = np.array([1.0, 1.0, 1.0, 10.0, 100.0])
_WORDS, _CONTEXTS, _PAIRS, _NGRAMS = range(4)


@inline
def _capacity(state: State, limits: np.record, store: int) -> float:
    clock = state.clock[0]
    # A capacity that has never been passed leaves the pairs alone too.
    pairs = min(
        PAIRS_PER_CONTEXT * limits.contexts if clock.contexts_filled else np.inf,
        PAIRS_PER_NGRAM * limits.ngrams if clock.ngrams_filled else np.inf,
    )
    return (limits.words, limits.contexts, pairs, limits.ngrams)[store]


@step
def is_forgetting_due(state: State, limits: np.record, tokens: int) -> bool:
    """After so many more tokens."""
    clock = state.clock[0]
    clock.half_lives_owed += tokens / limits.half_life
    due = clock.half_lives_owed >= 1 / FADES_PER_HALF_LIFE
    for store in range(4):
        due |= _size(state.memory, store) > _capacity(state, limits, store)
    return due


@kernel
def forget(state: State) -> int:
    """Returns the chores that are left."""
    clock, limits = state.clock[0], state.schedule.limits[0]
    # Scores that are still owed depend on what is about to go.
    settle(state.salience, state.memory)
    if clock.half_lives_owed >= 1 / FADES_PER_HALF_LIFE:
        _fade(state, 0.5**clock.half_lives_owed)
        clock.half_lives_owed = 0
    clock.contexts_filled |= size(state.memory.contexts) > limits.contexts
    clock.ngrams_filled |= size(state.memory.ngrams) > limits.ngrams
    for store in range(4):
        capacity = _capacity(state, limits, store)
        if _size(state.memory, store) > capacity:
            _evict(state, store, int(capacity) - int(capacity) // _SPARE)
    clock.chores &= ~FORGET
    return clock.chores


@step
def _forget_ngram(state: State, row: int) -> None:
    """Drops an n-gram, after every longer one that contains it."""
    memory = state.memory
    while memory.ngrams.rows[row].shape != FREE:
        longest = longest_around(memory, row)
        ngram = memory.ngrams.rows[longest]
        if ngram.shape == 2:
            set_pair(state.categories.counts, memory, longest, 0.0)
        elif ngram.shape == 3:
            add_trigram(state.predictor.trigrams, ngram, -1)
        drop_ngram(state.substitutes.model, memory, longest, ngram.shape)


@step
def _forget_word(state: State, word: int) -> None:
    counts = state.categories.counts
    for side in range(2):
        while first_child(state.memory.ngrams, word, WORD_LISTS + side):
            _forget_ngram(state, first_child(state.memory.ngrams, word, WORD_LISTS + side))
        state.substitutes.pools.of_word[word, side].total = 0
    move(counts, word, NOWHERE)
    counts.lost_words[0] += 1
    counts.words[word], counts.tagger.entries[word] = counts.words[0], counts.tagger.entries[0]
    counts.points[word, :] = 0
    forget_contexts_of(state.salience.counts, state.memory, word)
    drop_ngram(state.substitutes.model, state.memory, word, 1)
    for plane in range(min(FEATURE, state.embedding.updates.shape[1])):
        state.embedding.vectors[word, plane, :] = 0
        state.embedding.updates[word, plane] = 0
    state.salience.word_logs[word] = 0
    state.salience.cue.profiles[word, :] = 0
    remove(state.memory.words, word)


@step
def _fade(state: State, factor: float) -> None:
    memory, model, counts = state.memory, state.substitutes.model, state.categories.counts
    fade_contexts(state.salience.counts, memory, factor, FAINTEST)
    for row in range(1, top(memory.ngrams)):
        ngram = memory.ngrams.rows[row]
        if ngram.count * factor >= FAINTEST:
            fade_ngram(model, memory, row, ngram.shape, factor)
            if ngram.shape == 2:
                set_pair(counts, memory, row, ngram.count)
            elif ngram.shape == 3:
                refile(state.predictor.trigrams, counts, memory, row)
        else:
            _forget_ngram(state, row)
    counts.pairs[HEARD] *= factor
    for word in range(BOUNDARY, top(memory.words)):
        count = memory.words.rows[word].count
        if count * factor >= FAINTEST or (word == BOUNDARY and count):
            fade_ngram(model, memory, word, 1, factor)
            state.salience.word_logs[word] = math.log2(max(count * factor, 1.0)) if word != BOUNDARY else 0
        elif count:
            _forget_word(state, word)
        counts.words[word].heard *= factor
        for plane in range(state.embedding.updates.shape[1]):
            state.embedding.updates[word, plane] *= factor
        for axis in range(state.salience.cue.profiles.shape[1]):
            state.salience.cue.profiles[word, axis] *= factor


@inline
def _size(memory: Memory, store: int) -> int:
    return (size(memory.words), size(memory.contexts), size(memory.pairs), size(memory.ngrams))[store]


@kernel
def _evict(state: State, store: int, keep: int) -> None:
    memory, counts = state.memory, state.salience.counts
    worths = np.empty((top(memory.words), top(memory.contexts), top(memory.pairs), top(memory.ngrams))[store])
    _appraise(state, store, worths)
    bar = _nth_least(worths.copy(), _size(memory, store) - keep - 1)
    for ties in range(2):
        for row in range(len(worths)):
            if (worths[row] == bar if ties else worths[row] < bar) and _size(memory, store) > keep:
                if store == _WORDS:
                    _forget_word(state, row)
                elif store == _CONTEXTS:
                    forget_context(counts, memory, row)
                elif store == _PAIRS:
                    forget_pair(counts, memory, row)
                else:
                    _forget_ngram(state, row)


@step
def _appraise(state: State, store: int, worths: np.ndarray) -> None:
    """What each row is worth under the eviction policy. A row that is not in use can't be evicted."""
    memory, salient = state.memory, state.eviction == BY_SALIENCE
    worths[:] = np.inf
    for row in range(FIRST_WORD if store == _WORDS else 1, len(worths)):
        if store == _WORDS:
            score = max(_score(memory, row, row, A_X), _score(memory, row, row, X_B)) if salient else 0.0
            worths[row] = _worth(state, memory.words.rows[row], score, 0)
        elif store == _CONTEXTS:
            worths[row] = _worth(state, memory.contexts.rows[row], memory.contexts.rows[row].score, 0)
        elif store == _PAIRS:
            pair = memory.pairs.rows[row]
            # A free row's parent is the next free row, not a context.
            score = memory.contexts.rows[pair.parent[LEFT]].score if salient and pair.shape != FREE else 0.0
            worths[row] = _worth(state, pair, score, 0)
        else:
            ngram = memory.ngrams.rows[row]
            worths[row] = _worth(state, ngram, _ngram_score(memory, row) if salient else 0.0, ngram.shape)


@inline
def _worth(state: State, entry: np.record, score: float, length: int) -> float:
    if entry.shape == FREE:
        return np.inf
    if state.eviction == BY_RECENCY:
        return entry.seen - length / 8
    if state.eviction == AT_RANDOM:
        return uniform(state.eviction_rng)
    # Of equally frequent entries the longer goes first, and then the older.
    frequency = entry.count + 1e-4 * (entry.seen / (state.clock[0].utterances + 1) - length)
    if state.eviction == BY_ECONOMY:
        return frequency / _PRICES[length]
    return frequency if state.eviction == BY_FREQUENCY else score or -1 / frequency


@inline
def _score(memory: Memory, left: int, right: int, shape: int) -> float:
    return memory.contexts.rows[find(memory.contexts, left, right, shape)].score


@step
def _ngram_score(memory: Memory, row: int) -> float:
    """The salience of the context that the n-gram's last word fills."""
    ngrams, history = memory.ngrams.rows, memory.ngrams.rows[row].parent[LEFT]
    if ngrams[row].shape <= 2:
        return _score(memory, history, history, A_X)
    bigram = ngrams[history if ngrams[row].shape == 3 else ngrams[history].parent[RIGHT]]
    return _score(memory, bigram.parent[LEFT], bigram.parent[RIGHT], A_B_X)


@step
def _nth_least(values: np.ndarray, n: int) -> float:
    """Quickselect, in place. numba's `np.partition` would add seconds to the first compilation."""
    low, high = 0, len(values) - 1
    while low < high:
        pivot, left, right = values[n], low, high
        while left <= right:
            while values[left] < pivot:
                left += 1
            while values[right] > pivot:
                right -= 1
            if left <= right:
                values[left], values[right] = values[right], values[left]
                left, right = left + 1, right - 1
        low, high = (left if right < n else low), (right if n < left else high)
    return values[n]
