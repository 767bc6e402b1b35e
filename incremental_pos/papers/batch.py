"""The substitute paper's batch protocol. Unlike the learner, it sees the whole text many times."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
from attrs import evolve, frozen

from incremental_pos._native.arrays import enlarged
from incremental_pos._native.rng import new_rng
from incremental_pos.corpus.block import Block
from incremental_pos.evaluation.confusion import extent
from incremental_pos.evaluation.grouping import group
from incremental_pos.model.categories.points import JOINED, WS, S, point_kind, point_width
from incremental_pos.model.embedding.features import Features
from incremental_pos.model.embedding.partners import PAIRINGS, planes_needed
from incremental_pos.model.embedding.scode import Embedding, new_embedding
from incremental_pos.model.settings import EmbeddingSettings, Settings
from incremental_pos.papers.kernels import embed_round, fill_points, sample_top
from incremental_pos.papers.settings import BatchSettings
from incremental_pos.papers.top_substitutes import TopSubstitutes, top_substitutes
from incremental_pos.rivals.restarts import cluster

_VOTERS_AT_ONCE = 20_000


@frozen(eq=False, slots=False)
class Batch:
    """A text to categorise, with what all systems and seeds share. It never sees the tags."""

    block: Block
    other_text: Iterable[Block] | None  # For the language model, which otherwise learns from `block`.
    settings: BatchSettings

    @cached_property
    def substitutes(self) -> TopSubstitutes:
        training = [self.block] if self.other_text is None else self.other_text
        # One to spare, since a token's own word may be barred.
        return top_substitutes(self.block, training, self.settings.top + 1, self.settings.discount)

    @cached_property
    def features(self) -> np.ndarray:
        return Features(EmbeddingSettings(orthography=True, suffixes=True)).in_hindsight(self.block)

    def categorise(
        self, systems: Iterable[str], categories: int, seed: int, **changes: float
    ) -> Iterator[tuple[str, np.ndarray]]:
        """Each system, with its category for each token. Systems are the learner's presets."""
        settings, substitutes = evolve(self.settings, **changes), self.substitutes  # type: ignore[arg-type]
        order = np.random.default_rng(seed).permutation(len(substitutes.places))
        neighbourhoods = substitutes.text[substitutes.places[order, None] + np.arange(-1, 2)]
        words = neighbourhoods[:, 1].copy()
        itself = self.other_text is not None if settings.itself is None else settings.itself
        sampled = sample_top(
            substitutes.candidates,
            substitutes.contexts[order],
            words * (not itself),
            settings.top,
            settings.samples,
            new_rng(seed, "substitutes"),
        )
        embeddings: dict[EmbeddingSettings, Embedding] = {}
        for system in systems:
            sphere = {"dimensions": settings.dimensions, "z": settings.z}
            model = Settings.of({"preset": system, "embedding": sphere})
            if model.embedding not in embeddings:
                features = self._features_for(model.embedding)[order]
                items = max(len(substitutes.spellings), extent(features))
                embedding = embeddings[model.embedding] = _new_embedding(model.embedding, items, seed)
                pairing = PAIRINGS.index(model.embedding.context)
                for update, some in _rounds(settings.updates, len(words)):
                    partners = sampled[update % len(sampled), some]
                    embed_round(embedding, pairing, neighbourhoods[some], partners, features[some])
            points = _Points.of(point_kind(model), embeddings[model.embedding], words, sampled)
            labels = cluster(points.at, points.weights, categories, settings.restarts, seed)
            found = np.empty(len(order), np.int32)
            found[order] = _vote(labels, points.of_token, categories, seed)
            yield system, found

    def _features_for(self, settings: EmbeddingSettings) -> np.ndarray:
        if settings.suffixes:
            return self.features
        if settings.orthography:
            return Features(settings).in_hindsight(self.block)
        return np.zeros((len(self.block.tokens), 0), np.int32)


def _new_embedding(settings: EmbeddingSettings, items: int, seed: int) -> Embedding:
    planes = planes_needed(settings)
    empty = new_embedding(settings.dimensions, settings.z, seed, planes)
    return evolve(
        empty,
        vectors=enlarged(empty.vectors, items),
        updates=enlarged(empty.updates, items),
        marginals=enlarged(empty.marginals, items * planes),
    )


def _rounds(updates: int, tokens: int) -> Iterator[tuple[int, slice]]:
    """The first round comes in doubling parts, since the marginals are refreshed after each."""
    for power in range(tokens.bit_length() + 1):
        yield 0, slice(2**power // 2, 2**power)
    for update in range(1, updates):
        yield update, slice(None)


@frozen(eq=False)
class _Points:
    """The distinct things that one of the clusterings clusters."""

    kind: int
    embedding: Embedding
    words: np.ndarray
    substitutes: np.ndarray  # [point, sample]
    weights: np.ndarray
    of_token: np.ndarray  # [voter, token]: the points that decide a token's category.

    @classmethod
    def of(cls, kind: int, embedding: Embedding, words: np.ndarray, sampled: np.ndarray) -> "_Points":
        if kind == JOINED:
            return cls(kind, embedding, words, sampled.T, np.ones(len(words)), np.arange(len(words))[None])
        sampled = sampled if kind in (S, WS) else sampled[:1]
        owners, partners = np.tile(words.astype(np.int32), len(sampled)), sampled.ravel()
        alike = group(owners, partners) if kind == WS else group(partners if kind == S else owners)
        of_token = alike.numbers.reshape(sampled.shape)
        return cls(kind, embedding, owners[alike.firsts], partners[alike.firsts, None], alike.sizes, of_token)

    def at(self, items: np.ndarray) -> np.ndarray:
        points = np.empty((len(items), point_width(self.kind, self.embedding.dimensions)), np.float32)
        substitutes = np.ascontiguousarray(self.substitutes[items], np.int64)
        fill_points(self.kind, self.embedding, self.words[items].astype(np.int64), substitutes, points)
        return points


def _vote(labels: np.ndarray, of_token: np.ndarray, categories: int, seed: int) -> np.ndarray:
    """Each token's commonest label. Ties are broken at random."""
    if len(of_token) == 1:
        return labels[of_token[0]]
    rng, winners = np.random.default_rng(seed), []
    for first in range(0, of_token.shape[1], _VOTERS_AT_ONCE):
        cast = labels[of_token[:, first : first + _VOTERS_AT_ONCE]]
        cells = cast + categories * np.arange(cast.shape[1])
        votes = np.bincount(cells.ravel(), minlength=cast.shape[1] * categories).reshape(-1, categories)
        winners.append((votes + rng.random(votes.shape)).argmax(axis=1))
    return np.concatenate(winners)
