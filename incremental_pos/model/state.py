"""All that a learner knows, as the kernels see it: each stage's arrays, side by side."""

import numpy as np
from attrs import evolve, frozen

from incremental_pos._native import lists
from incremental_pos._native.arrays import enlarged
from incremental_pos._native.bundle import Bundle
from incremental_pos._native.compiled import inline
from incremental_pos._native.rng import new_rng
from incremental_pos._native.table import used_rows
from incremental_pos.corpus.utterance import LONGEST_UTTERANCE
from incremental_pos.model.categories import store
from incremental_pos.model.categories.kmeans import Centres, new_centres
from incremental_pos.model.categories.points import JOINED, point_kind, point_width
from incremental_pos.model.embedding.features import COLUMNS
from incremental_pos.model.embedding.partners import PAIRINGS, planes_needed
from incremental_pos.model.embedding.scode import Embedding, new_embedding
from incremental_pos.model.memory.attention import Attention, new_attention
from incremental_pos.model.memory.schedule import Schedule, new_schedule
from incremental_pos.model.memory.stores import (
    CONTEXTS_PER_TOKEN,
    FIRST_WORD,
    Memory,
    memory_has_room,
    memory_with_room,
    new_memory,
)
from incremental_pos.model.prediction.mixture import Predictor, new_predictor
from incremental_pos.model.prediction.trigrams import histories_for
from incremental_pos.model.salience.scores import Salience, new_salience
from incremental_pos.model.settings import Settings
from incremental_pos.model.substitutes.sampling import Substitutes, new_substitutes

_POLICIES = ("economy", "frequency", "salience", "recency", "random")
BY_ECONOMY, BY_FREQUENCY, BY_SALIENCE, BY_RECENCY, AT_RANDOM = range(len(_POLICIES))
# The chores that the event loop leaves to Python. The first five end an utterance; the rest precede one.
CLUSTER, FORGET, CHOOSE, TRY, RECORD, GROW, SETTLE = (1 << bit for bit in range(7))
_CLOCK = np.dtype(
    [
        *((name, "i8") for name in ("utterances", "tokens", "unheard", "length", "chores")),
        *((name, "f8") for name in ("age", "half_lives_owed")),
        *((name, "i8") for name in ("contexts_filled", "ngrams_filled")),
    ]
)
_RECENT_WORDS = 4096


@frozen(eq=False, slots=False)
class State(Bundle):
    memory: Memory
    schedule: Schedule
    attention: Attention
    salience: Salience
    substitutes: Substitutes
    embedding: Embedding
    categories: store.Categories
    predictor: Predictor
    centres: Centres  # Only the clusterings of tokens have any.
    clock: np.ndarray
    eviction_rng: np.ndarray
    utterance: np.ndarray  # The rows of the current utterance's words, between two boundaries.
    features: np.ndarray  # [token]: those of the current utterance, if S-CODE takes any.
    eviction: int
    pairing: int
    point_kind: int


def new_state(settings: Settings) -> State:
    seed, embedding, kind, limits = settings.seed, settings.embedding, point_kind(settings), settings.memory
    centres = settings.most_categories or 0 if kind >= JOINED else 0
    categories = store.new_categories(settings, _RECENT_WORDS * (settings.clusterer != "default"))
    state = State(
        memory=new_memory(forgets=any((limits.words, limits.contexts, limits.ngrams, limits.half_life))),
        schedule=new_schedule(settings),
        attention=new_attention(settings.attention, seed),
        salience=new_salience(settings.salience, seed),
        substitutes=new_substitutes(settings.substitutes, seed),
        embedding=new_embedding(embedding.dimensions, embedding.z, seed, planes_needed(embedding)),
        categories=categories,
        predictor=new_predictor(len(categories.partners), histories_for(settings.most_categories)),
        centres=new_centres(centres, point_width(kind, embedding.dimensions), seed),
        clock=np.zeros(1, _CLOCK),
        eviction_rng=new_rng(seed, "eviction"),
        utterance=np.zeros(LONGEST_UTTERANCE + 2, np.int64),
        features=np.zeros(
            (LONGEST_UTTERANCE, COLUMNS * (embedding.orthography or embedding.suffixes)), np.int32
        ),
        eviction=_POLICIES.index(limits.eviction),
        pairing=PAIRINGS.index(embedding.context),
        point_kind=kind,
    )
    state.clock["age"] = np.nan
    return with_room(state, 1)


def widened(state: State, columns: int) -> State:
    """The same state, with at least this many columns for categories."""
    predictor, more = state.predictor, columns - len(state.categories.partners)
    if more <= 0:
        return state
    fresh = new_predictor(columns, len(predictor.trigrams.cells))
    kept = ("trigrams.next_row", "weights", "progress")
    wider = {name: array for name, array in predictor.arrays() if name in kept}
    wider["trigrams.cells"] = np.pad(predictor.trigrams.cells, [(0, 0), (0, more)])
    return evolve(
        state,
        categories=store.with_columns(state.categories, columns),
        predictor=fresh.with_arrays(wider),
    )


def with_room(state: State, length: int, features: int = 0, pairs: int = 1) -> State:
    """The same state, in arrays large enough for an utterance of this length, and for one more category."""
    state = widened(state, store.columns_needed(state.categories))
    memory, salience = memory_with_room(state.memory, length), state.salience
    words = len(memory.words.rows)
    items = max(words, features)
    regulars = lists.with_room(
        salience.counts.regulars, len(memory.contexts.rows), CONTEXTS_PER_TOKEN * length
    )
    state = evolve(
        state,
        memory=memory,
        salience=evolve(salience, counts=evolve(salience.counts, regulars=regulars)),
        categories=store.with_room(state.categories, words, length + pairs),
    )
    lengths = {
        **dict.fromkeys(("salience.word_logs", "salience.cue.profiles", "substitutes.pools.of_word"), words),
        **dict.fromkeys(("embedding.vectors", "embedding.updates"), items),
        "embedding.marginals": items * state.embedding.updates.shape[1],
        "substitutes.pools.alias_table": words + 2 * len(memory.ngrams.rows),
    }
    arrays = dict(state.arrays())
    return state.with_arrays({name: enlarged(arrays[name], least) for name, least in lengths.items()})


@inline
def has_room(state: State, length: int) -> bool:
    return (
        memory_has_room(state.memory, length)
        and lists.has_room(state.salience.counts.regulars, CONTEXTS_PER_TOKEN * length)
        and lists.has_room(state.categories.counts.neighbours, 2 * (length + 1))
    )


def live_words(state: State) -> np.ndarray:
    """The rows of the words in memory."""
    return FIRST_WORD + np.flatnonzero(used_rows(state.memory.words)["shape"][FIRST_WORD:])
