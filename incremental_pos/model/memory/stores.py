"""The four stores: words, contexts, word-context pairs and n-grams."""

import numpy as np
from attrs import evolve, frozen

from incremental_pos._native.bundle import Bundle
from incremental_pos._native.compiled import inline
from incremental_pos._native.table import (
    Table,
    add,
    find,
    has_room,
    new_table,
    row_type,
    with_parents,
    with_room,
)

# Words are the n-grams of length 1, and an n-gram's shape is its length.
# weight: its Kneser-Ney count. total, variety: the summed weights and the number of its followers.
# A word's or a bigram's share is its part in the sampling pools, and a bigram's place is where it is in its
# words' lists of neighbours, from 1. A trigram's are its damped count, and where that is filed.
NGRAM = row_type(("total", "f8"), ("variety", "f8"), ("weight", "f4"), ("share", "f4"), ("place", "i4", (2,)))
# regulars: how many words were heard in the context at least twice. chosen: whether categories heed it.
# owed: whether its score is still to be worked out.
CONTEXT = row_type(("score", "f8"), ("regulars", "i4"), ("chosen", "i1"), ("owed", "i1"))
# place: where a regular word is in its context's list.
PAIR = row_type(("place", "i4"))

BOUNDARY = 1  # The dummy word at both ends of an utterance.
FIRST_WORD = 2
ORDER = 4
CONTEXTS_PER_TOKEN = 5


@frozen(eq=False, slots=False)
class Memory(Bundle):
    words: Table
    contexts: Table
    pairs: Table
    ngrams: Table


def new_memory(forgets: bool = False) -> Memory:
    words = evolve(new_table(NGRAM), rows=np.zeros(FIRST_WORD, NGRAM))
    words.header["top"] = BOUNDARY
    return Memory(words, *(new_table(rows, forgets) for rows in (CONTEXT, PAIR, NGRAM)))


def memory_with_room(memory: Memory, length: int) -> Memory:
    words = with_room(memory.words, length)
    contexts = with_room(memory.contexts, CONTEXTS_PER_TOKEN * length)
    pairs = with_room(memory.pairs, CONTEXTS_PER_TOKEN * length)
    ngrams = with_room(memory.ngrams, ORDER * (length + 1))
    return Memory(
        words,
        with_parents(contexts, words),
        with_parents(pairs, contexts, words),
        with_parents(ngrams, ngrams, words),
    )


@inline
def memory_has_room(memory: Memory, length: int) -> bool:
    return (
        has_room(memory.words, length)
        and has_room(memory.contexts, CONTEXTS_PER_TOKEN * length)
        and has_room(memory.pairs, CONTEXTS_PER_TOKEN * length)
        and has_room(memory.ngrams, ORDER * (length + 1))
    )


@inline
def find_word(memory: Memory, form: int) -> int:
    """The row of the word that has this form (the number of its spelling), or 0."""
    return find(memory.words, form, 0, 1)


@inline
def add_word(memory: Memory, form: int) -> int:
    return add(memory.words, form, 0, 1)
