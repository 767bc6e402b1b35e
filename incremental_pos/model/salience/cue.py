"""Salience as a cue to categories: which contexts are heeded, and each word's profile over them.

A profile is the word's damped counts in those contexts, hashed to a few signed numbers, so that words heard
in the same contexts have profiles that point the same way.
"""

import numpy as np
from attrs import frozen

from incremental_pos._native.bundle import Bundle
from incremental_pos._native.compiled import inline
from incremental_pos._native.rng import new_rng
from incremental_pos._native.table import LEFT, RIGHT, hash_of, used_rows
from incremental_pos.model.memory.stores import Memory
from incremental_pos.model.salience.contexts import SALIENT_ABOVE

PROFILE_WIDTH = 32


@frozen(eq=False, slots=False)
class SalienceCue(Bundle):
    profiles: np.ndarray  # [word, PROFILE_WIDTH]
    due: np.ndarray  # The token count at which to choose the contexts again.
    salt: int  # Each seed hashes its own way, so that no chance collision is common to all runs.


def new_salience_cue(seed: int) -> SalienceCue:
    return SalienceCue(
        np.zeros((0, PROFILE_WIDTH), np.float32),
        np.zeros(1, np.int64),
        int(new_rng(seed, "profiles")[0] >> 34),
    )


@inline
def add_to_profile(cue: SalienceCue, context: np.record, pair: np.record) -> None:
    """A context counts once more each time that the word's count in it doubles."""
    count = int(pair.count)
    if context.chosen and not count & (count - 1):
        hashed = hash_of(context.parent[LEFT] ^ cue.salt, context.parent[RIGHT], context["shape"])
        cue.profiles[pair.parent[RIGHT], (hashed >> 1) % PROFILE_WIDTH] += 2 * (hashed & 1) - 1


def choose_contexts(memory: Memory, kind: str, seed: int) -> np.ndarray:
    """Whether each row is a salient context or, as a control, one of as many frequent or random ones.

    The controls choose among the contexts that could be salient: those with two regular words or more.
    """
    contexts = used_rows(memory.contexts)
    chosen = contexts["score"] > SALIENT_ABOVE
    if kind != "salient":
        rows = np.flatnonzero(contexts["regulars"] >= 2)
        # A row draws the same number each time, so a random choice is as steady as the others.
        keys = contexts["count"] if kind == "frequent" else np.random.default_rng(seed).random(len(contexts))
        rows = rows[np.argsort(-keys[rows], kind="stable")[: np.count_nonzero(chosen)]]
        chosen[:] = False
        chosen[rows] = True
    return chosen
