"""What a word's spelling says about its category: its endings, its kinds of character, and its length."""

from functools import lru_cache
from zlib import crc32

import numpy as np
from attrs import frozen

from incremental_pos._native.bundle import Bundle
from incremental_pos._native.compiled import inline
from incremental_pos._native.lanes import Lanes, load, log
from incremental_pos.model.categories import NOWHERE

# The say of each trait: the last one, two and three characters (which overlap), their kinds, and the length.
TRAIT_WEIGHTS = np.array([0.4, 0.4, 0.46, 1.0, 0.75], np.float32)
TRAITS = len(TRAIT_WEIGHTS)
OPENNESS = 1.15  # A category with many words draws more, in proportion to this power of their number.
SMOOTHING = 38  # A category with fewer words than this is assumed to be spelled much like the rest.
BUCKETS = 1 << 14  # Traits are hashed, so no list of endings is needed and memory is fixed.
_LONG_WORD = 7


@frozen(eq=False, slots=False)
class Spelling(Bundle):
    """Counts of word types. The column NOWHERE is for all categories together."""

    of_trait: np.ndarray  # [trait, category]
    sizes: np.ndarray  # [category]
    weights: np.ndarray  # [trait], and then the openness and the smoothing.


def new_spelling(columns: int, weight: float) -> Spelling:
    weights = np.array([*weight * TRAIT_WEIGHTS, OPENNESS, SMOOTHING], np.float32)
    return Spelling(np.zeros((BUCKETS, columns), np.float32), np.zeros(columns, np.float32), weights)


@lru_cache(4096)
def traits_of(word: str) -> tuple[int, ...]:
    kinds = "a" if word.isalpha() else "".join(sorted(set(map(_kind, word))))
    traits = (word[-1:], word[-2:], word[-3:], kinds, chr(min(len(word), _LONG_WORD)))
    return tuple([crc32(trait.encode(errors="replace"), salt) % BUCKETS for salt, trait in enumerate(traits)])


def _kind(character: str) -> str:
    if character.isalpha():
        return "a"
    if character.isdigit():
        return "0"
    return character if character in "-'" else "."


@inline
def count_traits(spelling: Spelling, traits: np.ndarray, category: int, change: int) -> None:
    """A word that is NOWHERE is in no count."""
    change *= category != NOWHERE
    for column in (category, NOWHERE):
        spelling.sizes[column] += change
        for index in range(TRAITS):
            spelling.of_trait[traits[index], column] += change


@inline
def usual_count(spelling: Spelling, trait: int) -> float:
    """What smoothing adds to each category's count of a trait."""
    return (
        spelling.weights[TRAITS + 1] * (spelling.of_trait[trait, NOWHERE] + 1) / (spelling.sizes[NOWHERE] + 1)
    )


@inline
def spelling_fit(spelling: Spelling, traits: np.ndarray, at: int, say: float) -> Lanes:
    """The log probability that a new word with these traits joins each category, from column `at` on."""
    sizes, weights, whole = load(spelling.sizes, at), spelling.weights, np.float32(0)
    for index in range(TRAITS):
        whole += weights[index]
    fit = weights[TRAITS] * log(sizes + 0.5) - say * whole * log(sizes + weights[TRAITS + 1])
    for index in range(TRAITS):
        counts = load(spelling.of_trait, (traits[index], at)) + usual_count(spelling, traits[index])
        fit += say * weights[index] * log(counts)
    return fit
