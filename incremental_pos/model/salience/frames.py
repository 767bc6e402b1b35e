"""The contexts that each theory attends to, as rows of the learner's store of contexts."""

import numpy as np

from incremental_pos._native.table import LEFT, used_rows
from incremental_pos.model.memory.stores import BOUNDARY, FIRST_WORD, Memory
from incremental_pos.model.salience.contexts import A_X, A_X_B, SALIENT_ABOVE, X_B
from incremental_pos.model.salience.scores import Salience, settle


def frequent_frames(memory: Memory, count: int) -> np.ndarray:
    """Mintz's frames: the commonest pairs of words around a slot. An utterance's edge is no word."""
    contexts = used_rows(memory.contexts)
    frames = np.flatnonzero(contexts["shape"] == A_X_B)
    frames = frames[(contexts["parent"][frames] != BOUNDARY).all(axis=1)]
    return _commonest(contexts, frames, count)


def flexible_frames(memory: Memory, count: int) -> np.ndarray:
    """St. Clair, Monaghan and Christiansen's frames: the slots after and before the commonest words."""
    words, contexts = used_rows(memory.words), used_rows(memory.contexts)
    anchors = _commonest(words, FIRST_WORD + np.flatnonzero(words["count"][FIRST_WORD:]), count)
    bigrams = np.flatnonzero(np.isin(contexts["shape"], (A_X, X_B)))
    return bigrams[np.isin(contexts["parent"][bigrams, LEFT], anchors)]


def salient_contexts(salience: Salience, memory: Memory) -> np.ndarray:
    settle(salience, memory)
    return np.flatnonzero(used_rows(memory.contexts)["score"] > SALIENT_ABOVE)


def _commonest(table: np.ndarray, rows: np.ndarray, count: int) -> np.ndarray:
    return rows[np.argsort(-table["count"][rows], kind="stable")[:count]]
