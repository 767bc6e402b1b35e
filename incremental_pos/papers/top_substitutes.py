"""The exact top substitutes of every token, under a language model that was trained beforehand.

Few words need trying. Take the words that were never heard before the slot's right neighbour, and
whose longest n-gram with the words on the left has one given length. The rest of the context scales
their likelihoods all alike, so they can be ranked once, and a search down that ranking stops at the
first that is too unlikely. The same holds on the right. Only words heard beside both neighbours
must all be tried.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from attrs import frozen

from incremental_pos._native.bundle import Bundle
from incremental_pos._native.compiled import inline, kernel, loop, step
from incremental_pos._native.table import LEFT, RIGHT, find, top, used_rows
from incremental_pos.corpus.block import Block
from incremental_pos.errors import InputError
from incremental_pos.model.memory.stores import (
    BOUNDARY,
    FIRST_WORD,
    ORDER,
    Memory,
    add_word,
    memory_with_room,
    new_memory,
)
from incremental_pos.model.substitutes.kneser_ney import (
    LanguageModel,
    Slot,
    count_ngrams,
    find_spans,
    new_language_model,
    open_slot,
    slot_likelihood,
)

CANDIDATE = np.dtype([("word", "i4"), ("likelihood", "f4")])
_REACH = ORDER - 1
_OUTSIDE = -1  # A place in a context that lies beyond the utterance's boundary.
_PER_CALL = 20_000  # Ctrl-C is answered only between calls.


@frozen(eq=False, slots=False)
class Rankings(Bundle):
    """For each stretch of context, the words heard next to it, likeliest first. List 0 has every word."""

    starts: np.ndarray  # [side, list]: a word's list is its row, and n-grams' lists follow.
    words: np.ndarray  # [side, entry]
    ngrams: np.ndarray  # [side, entry]: the row of the stretch together with that word.


class TopSubstitutes(NamedTuple):
    spellings: list[str]  # By row.
    text: np.ndarray  # The rows of the words, with a boundary before and after each utterance.
    places: np.ndarray  # Where each token is in `text`.
    contexts: np.ndarray  # For each token, its row of `candidates`.
    candidates: np.ndarray  # [context, rank], with likelihoods relative to the first. Word 0 is none.


def top_substitutes(block: Block, training: Iterable[Block], most: int, discount: float) -> TopSubstitutes:
    """The `most` likeliest words for each token of `block`, by a model of the `training` text."""
    rows: dict[str, int] = {}
    text, places = _bounded(block, rows)
    model, memory, counted = new_language_model(discount), new_memory(), 0
    for part in training:
        for first in range(0, len(part), _PER_CALL // 10):
            heard = _bounded(part.part(first, first + _PER_CALL // 10), rows)[0]
            memory = memory_with_room(memory, len(heard) + len(rows) - counted)
            counted = len(rows)
            _count(model, memory, heard, len(rows))
    if not memory.words.rows["count"].any():
        raise InputError("The language model has no words to learn from.")
    # Sorted by the nearest neighbours first, so that one search leaves the next one's rows in the cache.
    windows = _windows(text, places)
    order = np.lexsort([windows[:, _REACH + offset] for offset in (3, -3, 2, -2, 1, -1)])
    is_new = np.r_[True, (np.diff(windows[order], axis=0) != 0).any(axis=1)]
    contexts = np.empty(len(places), np.int64)
    contexts[order] = np.cumsum(is_new) - 1
    windows, rankings = windows[order[is_new]], _rankings(model, memory)
    candidates = np.zeros((len(windows), most), CANDIDATE)
    for first in range(0, len(windows), _PER_CALL):
        some = slice(first, first + _PER_CALL)
        _search(model, memory, rankings, windows[some], candidates[some])
    return TopSubstitutes([""] * FIRST_WORD + list(rows), text, places, contexts, candidates)


def _bounded(block: Block, rows: dict[str, int]) -> tuple[np.ndarray, np.ndarray]:
    used, tokens = np.unique(block.tokens, return_inverse=True)
    found = [rows.setdefault(block.vocabulary[word], FIRST_WORD + len(rows)) for word in used.tolist()]
    places = 1 + np.arange(len(tokens)) + np.repeat(np.arange(len(block)), np.diff(block.starts))
    text = np.full(len(tokens) + len(block) + 1, BOUNDARY, np.int64)
    text[places] = np.array(found, np.int64)[tokens]
    return text, places


def _windows(text: np.ndarray, places: np.ndarray) -> np.ndarray:
    windows = np.zeros((len(places), 2 * _REACH + 1), np.int32)
    for direction in (-1, 1):
        ended = np.zeros(len(places), bool)
        for offset in range(direction, direction * ORDER, direction):
            words = text.take(places + offset, mode="clip")
            windows[:, _REACH + offset] = np.where(ended, _OUTSIDE, words)
            ended |= words == BOUNDARY
    return windows


def _rankings(model: LanguageModel, memory: Memory) -> Rankings:
    words = memory.words.header["top"][0] + 1
    ngrams = used_rows(memory.ngrams)[1:]
    sides = []
    for side in (LEFT, RIGHT):
        lists = np.r_[np.zeros(words, np.int64), ngrams["parent"][:, side] + words * (ngrams["shape"] > 2)]
        rows = np.r_[np.arange(words), 1 + np.arange(len(ngrams))]
        lengths = np.r_[np.ones(words, np.int64), ngrams["shape"]]
        fillers, likelihoods = _alone(model, memory, rows, lengths, side)
        order = np.lexsort([-likelihoods, lists])
        order = order[likelihoods[order] > 0]
        starts = np.searchsorted(lists[order], np.arange(words + len(ngrams) + 2))
        sides.append((starts, np.resize(fillers[order], len(rows)), np.resize(rows[order], len(rows))))
    return Rankings(*(np.array(arrays, np.int32) for arrays in zip(*sides, strict=True)))


@loop
def _count(model: LanguageModel, memory: Memory, text: np.ndarray, lexicon: int) -> None:
    while top(memory.words) < FIRST_WORD + lexicon:
        add_word(memory, top(memory.words))
    start = 0
    for stop in range(1, len(text)):
        if text[stop] == BOUNDARY:
            if stop > start + 1:
                find_spans(model, memory, text[start : stop + 1], ORDER)
                count_ngrams(model, memory, text[start : stop + 1], ORDER, 1)
            start = stop


@kernel
def _alone(
    model: LanguageModel, memory: Memory, rows: np.ndarray, lengths: np.ndarray, side: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each n-gram's word at one end, and its likelihood with the rest on `side` and unknown words around."""
    fillers, likelihoods = np.zeros(len(rows), np.int32), np.zeros(len(rows))
    window = np.zeros(ORDER + 2, np.int64)
    for index in range(len(rows)):
        length = lengths[index]
        window[length + 1] = 0
        for place in range(length):
            row = rows[index]
            for level in range(length - 1):
                row = memory.ngrams.rows[row].parent[RIGHT if level < place else LEFT]
            window[place + 1] = row
        position = length if side == LEFT else 1
        word = fillers[index] = window[position]
        if word >= FIRST_WORD and memory.words.rows[word].count:
            find_spans(model, memory, window[: length + 2], ORDER)
            slot = open_slot(model, memory, position, length + 2, ORDER)
            likelihoods[index] = slot_likelihood(model, memory, slot, word)[0]
    return fillers, likelihoods


@inline
def _extended(memory: Memory, stretch: int, row: int, side: int, length: int) -> int:
    """The n-gram that has `stretch` on that side and `row` on the other, or 0."""
    left, right = (stretch, row) if side == LEFT else (row, stretch)
    return find(memory.ngrams, left, right, length) if stretch else 0


@inline
def _sink(likelihoods: np.ndarray, words: np.ndarray, size: int, likelihood: float, word: int) -> None:
    """Replaces the least of a heap."""
    place = 0
    while 2 * place + 1 < size:
        child = 2 * place + 1
        child += likelihoods[min(child + 1, size - 1)] < likelihoods[child]
        if likelihoods[child] >= likelihood:
            break
        likelihoods[place], words[place], place = likelihoods[child], words[child], child
    likelihoods[place], words[place] = likelihood, word


@step
def _offer(
    model: LanguageModel, memory: Memory, slot: Slot, word: int, likelihoods: np.ndarray, words: np.ndarray
) -> bool:
    likelihood = slot_likelihood(model, memory, slot, word)[0]
    if likelihood <= likelihoods[0]:
        return False
    _sink(likelihoods, words, len(words), likelihood, word)
    return True


@kernel
def _search(
    model: LanguageModel, memory: Memory, rankings: Rankings, windows: np.ndarray, candidates: np.ndarray
) -> None:
    most = candidates.shape[1]
    likelihoods, words = np.zeros(most), np.zeros(most, np.int64)
    stretches = np.zeros((2, ORDER + 1), np.int64)  # [side, length]: the n-grams that touch the slot.
    for index in range(len(windows)):
        window = windows[index][windows[index] != _OUTSIDE].astype(np.int64)
        position = np.sum(windows[index, :_REACH] != _OUTSIDE)
        find_spans(model, memory, window, ORDER)
        slot = open_slot(model, memory, position, len(window), ORDER)
        for length in range(1, ORDER):
            stretches[LEFT, length] = model.spans[position - length, length] if length <= slot.before else 0
            stretches[RIGHT, length] = model.spans[position + 1, length] if length <= slot.after else 0
        likelihoods[:], words[:] = 0, 0
        _search_slot(model, memory, rankings, slot, stretches, likelihoods, words)
        best = likelihoods.max()
        for size in range(most - 1, -1, -1):
            found = candidates[index, size]
            found.word, found.likelihood = words[0], likelihoods[0] / best
            _sink(likelihoods, words, size, likelihoods[size], words[size])


@step
def _search_slot(
    model: LanguageModel,
    memory: Memory,
    rankings: Rankings,
    slot: Slot,
    stretches: np.ndarray,
    likelihoods: np.ndarray,
    words: np.ndarray,
) -> None:
    starts, left, right = rankings.starts, stretches[LEFT, 1], stretches[RIGHT, 1]
    fewer = starts[LEFT, left + 1] - starts[LEFT, left] < starts[RIGHT, right + 1] - starts[RIGHT, right]
    side = LEFT if fewer else RIGHT
    for entry in range(starts[side, stretches[side, 1]], starts[side, stretches[side, 1] + 1]):
        word = rankings.words[side, entry]
        if _extended(memory, stretches[1 - side, 1], word, 1 - side, 2):
            _offer(model, memory, slot, word, likelihoods, words)
    for length in range(_REACH, -1, -1):
        for side in range(2 if length else 1):
            if length and not stretches[side, length]:
                continue
            which = stretches[side, length] + (top(memory.words) if length > 1 else 0)
            for entry in range(starts[side, which], starts[side, which + 1]):
                word, row = rankings.words[side, entry], rankings.ngrams[side, entry]
                if not (
                    _extended(memory, stretches[1 - side, 1], word, 1 - side, 2)
                    or _extended(memory, stretches[side, length + 1], row, side, length + 2)
                    or _offer(model, memory, slot, word, likelihoods, words)
                ):
                    break
