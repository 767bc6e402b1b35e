"""A learner's state as named arrays, and back. Equal states give equal arrays, however they were reached."""

from collections.abc import Iterator, Mapping

import numpy as np
from attrs import evolve

from incremental_pos._native import lists
from incremental_pos._native.arrays import check_below, copied, narrowed, trimmed, zeros
from incremental_pos._native.table import FREE, LEFT, relinked, used_rows
from incremental_pos.model.categories import FIRST_CATEGORY
from incremental_pos.model.categories.tagger import check_tagger, count_all_traits
from incremental_pos.model.forms import Forms
from incremental_pos.model.memory.stores import ORDER, Memory
from incremental_pos.model.prediction.trigrams import check_places, recount
from incremental_pos.model.salience.scores import settle
from incremental_pos.model.settings import Settings
from incremental_pos.model.state import State, live_words, new_state, widened, with_room

_ROWS_IN_CACHE = 8192  # Filling all the fields of so many rows at a time is quicker than a field at a time.
_SCRATCH = (
    *(
        "utterance",
        "features",
        "schedule",
        "attention.heard",
        "predictor.prior",
        "predictor.chances",
        "predictor.progress.prepared",
        "predictor.before",
        "predictor.progress.prior_total",
        "salience.backlog",
        "salience.notes",
        "salience.owed",
        "salience.ends",
        "memory.contexts.rows.owed",
        "salience.counts.change",
    ),
    *(f"substitutes.{name}" for name in ("model.spans", "model.work", "proposed", "sample")),
    *(
        f"categories.{name}"
        for name in ("members", "half.", "beside", "events", "counts.around", "counts.met")
    ),
    *(f"categories.counts.tagger.{name}" for name in ("scores", "context", "prior")),
)
# What `restore` works out again.
_DERIVED = (
    *("categories.counts.tagger.spelling", "categories.counts.parts", "predictor.trigrams.cells"),
    *(
        f"memory.{store}.{part}"
        for store in ("words", "contexts", "pairs", "ngrams")
        for part in ("slots", "first", "links.next")
    ),
)


def _is_stored(name: str) -> bool:
    return not f"{name}.".startswith(_SCRATCH + _DERIVED)


def _columns(name: str, array: np.ndarray) -> dict[str, np.ndarray]:
    """An array of records is stored as one array for each field."""
    fields = array.dtype.names
    columns = {f"{name}.{field}": array[field] for field in fields} if fields else {name: array}
    return {key: column for key, column in columns.items() if _is_stored(key)}


def _packed(state: State) -> State:
    regulars, neighbours = map(
        lists.packed, (state.salience.counts.regulars, state.categories.counts.neighbours)
    )
    return state.with_arrays(
        dict(regulars.arrays("salience.counts.regulars."))
        | dict(neighbours.arrays("categories.counts.neighbours."))
    )


def _used_rows(state: State) -> dict[str, np.ndarray]:
    """So that the stores' room to grow, which is vast, need not be searched."""
    return {f"memory.{name}.rows": used_rows(table) for name, table in state.memory.fields().items()}


def copied_state(state: State, fresh: State) -> State:
    """`fresh` is a new state with the same settings, which gives the scratch space."""
    settle(state.salience, state.memory)
    fresh = widened(fresh, len(state.categories.partners))
    used = _used_rows(state)
    arrays = {
        name: copied(used.get(name, array), len(array))
        for name, array in _packed(state).arrays()
        if not f"{name}.".startswith(_SCRATCH)
    }
    return with_room(fresh.with_arrays(arrays), 1)


def state_arrays(state: State) -> Iterator[tuple[str, np.ndarray]]:
    settle(state.salience, state.memory)
    # Forms are numbered as blocks happen to bring them, so they are stored in the order of the rows.
    stores = _used_rows(state)
    words = stores["memory.words.rows"] = stores["memory.words.rows"].copy()
    live = live_words(state)
    words["parent"][live, LEFT] = np.arange(len(live))
    for name, array in _packed(state).arrays():
        if _is_stored(name):
            for key, column in _columns(name, trimmed(stores.get(name, array))).items():
                yield key, narrowed(column)


def stored_state(
    settings: Settings, words: list[str], arrays: Mapping[str, np.ndarray]
) -> tuple[State, Forms]:
    """The state and the spellings in a learner's arrays."""
    state = restore(new_state(settings), arrays)
    if len(words) != len(live_words(state)):
        raise ValueError("the words don't fit the lexicon")
    return state, Forms(words, state.categories.counts.tagger.entries["traits"][live_words(state)])


def restore(fresh: State, stored: Mapping[str, np.ndarray]) -> State:
    """`fresh` is a new state with the same settings."""
    fresh = widened(fresh, len(stored["categories.counts.tagger.barred"]))
    arrays = {}
    for name, array in fresh.arrays():
        if lengths := [len(stored[key]) for key in _columns(name, array)]:
            # Room to grow, which a store would otherwise get by being copied at once.
            length = max(len(array), *lengths) * (2 if name.endswith(".rows") else 1)
            arrays[name] = zeros((length, *array.shape[1:]), array.dtype)
            columns = [(column, stored[key]) for key, column in _columns(name, arrays[name]).items()]
            for start in range(0, max(lengths), _ROWS_IN_CACHE):
                for column, values in columns:
                    part = values[start : start + _ROWS_IN_CACHE]
                    column[start : start + len(part)] = part
    state = fresh.with_arrays(arrays)
    lists.check_lists(state.salience.counts.regulars)
    lists.check_lists(state.categories.counts.neighbours)
    state = evolve(state, memory=Memory(*map(relinked, state.memory.fields().values())))
    state = with_room(state, 1, int(state.embedding.top[0]))
    _check_indices(state)
    count_all_traits(state.categories.counts.tagger)
    recount(state.predictor.trigrams, used_rows(state.memory.ngrams))
    return state


def _check_indices(state: State) -> None:
    """Kernels don't check bounds, so what comes from a file is checked first."""
    words, contexts, pairs, ngrams = map(used_rows, state.memory.fields().values())
    for table, rows in zip(state.memory.fields().values(), (words, contexts, pairs, ngrams), strict=True):
        if table.header["size"][0] != np.count_nonzero(rows["shape"]):
            raise ValueError("a store's size is wrong")
        check_below(table.header["free"], len(rows))
        check_below(rows["parent"][rows["shape"] == FREE], len(rows))
    check_below(contexts["parent"][contexts["shape"] != FREE], len(words))
    for side, parents in enumerate((contexts, words)):
        check_below(pairs["parent"][pairs["shape"] != FREE, side], len(parents))
    check_below(ngrams["shape"], ORDER + 1)
    check_below(ngrams["parent"][ngrams["shape"] == 2], len(words))
    check_below(ngrams["parent"][ngrams["shape"] > 2], len(ngrams))
    pools, embedding = state.substitutes.pools, state.embedding
    for field in ("own", "other"):
        check_below(trimmed(pools.alias_table)[field], max(len(words), len(ngrams)))
        check_below(embedding.marginals[field], len(embedding.vectors))
    check_below(np.stack([pools.of_word["start"], pools.of_word["stop"]]), len(pools.alias_table) + 1)
    check_below(embedding.drawable, len(embedding.marginals) + 1)
    check_places(state.predictor.trigrams, ngrams)
    regulars = state.salience.counts.regulars
    check_below(regulars.entries[: regulars.header["top"][0]], len(pairs))
    _check_places(pairs["place"][pairs["count"] >= 2], regulars, pairs["parent"][pairs["count"] >= 2, LEFT])
    _check_categories(state, len(words), ngrams)


def _check_places(places: np.ndarray, among: lists.Lists, owners: np.ndarray) -> None:
    if ((places < 0) | (places >= among.spans["size"][owners])).any():
        raise ValueError("an index is out of range")


def _check_categories(state: State, words: int, ngrams: np.ndarray) -> None:
    categories, neighbours = state.categories, state.categories.counts.neighbours
    tagger, progress = categories.counts.tagger, categories.progress[0]
    check_tagger(tagger)
    entries = neighbours.entries[: neighbours.header["top"][0]]
    check_below(entries["word"], words)
    check_below(entries["row"], len(ngrams))
    bigrams = ngrams[(ngrams["shape"] == 2) & ngrams["place"].any(axis=1)]
    for side in range(2):
        _check_places(bigrams["place"][:, side] - 1, neighbours, 2 * bigrams["parent"][:, 1 - side] + side)
    check_below(categories.recent, words)
    check_below(categories.partners["category"], len(tagger.barred))
    check_below(categories.progress["rehearsed"], words + 1)
    existing = np.flatnonzero(tagger.barred == 0)
    if (
        len(existing) != progress["categories"]
        or existing[0] < FIRST_CATEGORY
        or progress["tried"] not in existing
    ):
        raise ValueError("the categories don't fit together")
