"""Opens what run format 1 stored. A snapshot tags as it did; a learner keeps all that it knew, and goes on
under today's model. Its profiles over salient contexts and the weights of its predictions start afresh."""

from collections.abc import Mapping

import numpy as np

from incremental_pos._native import lists
from incremental_pos._native.arrays import pack_json, unpack_json
from incremental_pos._native.compiled import loop
from incremental_pos._native.lanes import padded
from incremental_pos._native.table import FREE, LEFT, link, top, used_rows
from incremental_pos.model.categories import EDGE, FIRST_CATEGORY, NOWHERE
from incremental_pos.model.categories.counts import EVER, HEARD, STORED, move, set_pair
from incremental_pos.model.categories.moves import refresh_point
from incremental_pos.model.categories.points import JOINED
from incremental_pos.model.categories.tagger import ENTRY, check_tagger
from incremental_pos.model.memory.stores import BOUNDARY, FIRST_WORD
from incremental_pos.model.prediction.trigrams import refile
from incremental_pos.model.settings import Settings
from incremental_pos.model.state import State, new_state, widened, with_room
from incremental_pos.model.state_arrays import restore, state_arrays
from incremental_pos.model.substitutes.kneser_ney import WORD_LISTS

Arrays = Mapping[str, np.ndarray]
_SPELLING_WEIGHTS = np.array([0.8, 0.55, 0.45, 1.3, 1.2, 1.5, 95], np.float32)
_PADDING = 32
_RENAMED = {
    ".tally.": ".header.",
    ".urn.": ".alias_table.",
    "stream": "rng",
    "salience.averages": "salience.counts.averages",
}


def _entries(old: Arrays | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each word's usual category, which was its first sense, and its entry."""
    senses, entries = old["senses"].astype(np.int16) + FIRST_CATEGORY, np.zeros(len(old["senses"]), ENTRY)
    entries["sense_count"] = np.maximum(old["sense_count"].astype(int) - 1, 0)
    entries["senses"], entries["fits"], entries["traits"] = senses[:, 1:], old["fits"][:, 1:], old["cues"]
    category = np.where(old["sense_count"] > 0, senses[:, 0], NOWHERE).astype(np.int16)
    category[BOUNDARY] = EDGE
    return category, entries


def upgrade_snapshot(arrays: Arrays) -> Arrays:
    if "commonness" not in arrays:
        return arrays
    count = len(arrays["commonness"])
    columns, used = padded(FIRST_CATEGORY + count), slice(FIRST_CATEGORY, FIRST_CATEGORY + count)
    context, prior = np.zeros((2, columns, columns), np.float32), np.zeros(columns, np.float32)
    context[:, used, used], context[:, EDGE, used] = (
        arrays["neighbours"][:, :count],
        arrays["neighbours"][:, count],
    )
    barred = np.full(columns, -np.inf, np.float32)
    prior[used], barred[used] = arrays["commonness"], 0
    category, entries = _entries(arrays["entries"])
    about = pack_json(unpack_json(arrays["about"]) | {"n_categories": count})
    tagger = {"category": category, "entries": entries, "context": context, "barred": barred}
    tagger |= {"hidden.context": context, "hidden.prior": prior}
    kept = {name: arrays[name] for name in arrays if name not in ("neighbours", "commonness")}
    return kept | tagger | {"spelling.weights": _SPELLING_WEIGHTS, "about": about}


def upgrade_learner(arrays: Arrays) -> Arrays:
    if "tagger.entries.senses" not in arrays:
        return arrays
    about = unpack_json(arrays["about"])
    settings = Settings.of(about["settings"])
    fresh = widened(new_state(settings), padded(FIRST_CATEGORY + (settings.most_categories or 0) + 1))
    state = restore(fresh, _stores(fresh, arrays))
    state = with_room(state, 1, pairs=int(np.count_nonzero(state.memory.ngrams.rows["shape"] == 2)))
    state.clock["age"] = np.nan if about["age_months"] is None else about["age_months"]
    # Format 1 kept no rate of unheard words. That of the words heard once stands for it.
    counts = used_rows(state.memory.words)["count"]
    state.predictor.progress["unheard_share"] = (np.count_nonzero(counts == 1) + 1) / (counts.sum() + 2)
    _adopt(state, _place(state, arrays))
    return {"about": pack_json(about | {"lineage": []})} | dict(state_arrays(state))


def _stores(fresh: State, arrays: Arrays) -> Arrays:
    """The counts, pools and vectors under today's names, beside the arrays of a new learner."""
    stored = dict(state_arrays(fresh))
    for name in arrays:
        renamed = name
        for old, new in _RENAMED.items():
            renamed = renamed.replace(old, new)
        if renamed in stored:
            stored[renamed] = arrays[name]
    width = fresh.embedding.vectors.shape[2]
    old_width = -(-width // _PADDING) * _PADDING
    stored["embedding.vectors"] = arrays["embedding.vectors"][:, :, :width]
    centres = arrays["centres.points"]
    stored["centres.points"] = centres[: len(fresh.centres.weights)].compress(
        np.arange(centres.shape[1]) % old_width < width, axis=1
    )
    stored["centres.weights"] = arrays["centres.weights"][: len(fresh.centres.weights)]

    counts, contexts = (
        arrays["memory.pairs.rows.count"],
        arrays["memory.pairs.rows.parent"][:, LEFT].astype(np.int64),
    )
    rows = np.flatnonzero(counts >= 2)
    rows = rows[np.argsort(contexts[rows], kind="stable")]
    regulars, places = lists.from_sizes(rows, np.bincount(contexts[rows])), np.zeros(len(counts), np.int64)
    places[rows] = np.arange(len(rows)) - regulars.spans["start"][contexts[rows]]
    stored |= {"memory.pairs.rows.place": places, "salience.counts.regulars.entries": rows}
    for part, array in (("spans", regulars.spans), ("header", regulars.header)):
        stored |= {
            f"salience.counts.regulars.{part}.{field}": array[field] for field in array.dtype.names or ()
        }
    return stored


def _place(state: State, arrays: Arrays) -> np.ndarray:
    """Gives the words their entries, and brings their categories into being. Returns each one's category."""
    tagger, progress = state.categories.counts.tagger, state.categories.progress
    category, entries = _entries(
        {field: arrays[f"tagger.entries.{field}"] for field in ("senses", "sense_count", "fits", "cues")}
    )
    if state.point_kind < JOINED and len(used := np.unique(category[category >= FIRST_CATEGORY])):
        tagger.barred[:] = -np.inf
        tagger.barred[used], progress["categories"], progress["tried"] = 0, len(used), used[0]
    entries["senses"] = np.where(tagger.barred[entries["senses"]] == 0, entries["senses"], category[:, None])
    tagger.entries[FIRST_WORD : len(entries)] = entries[FIRST_WORD:]
    check_tagger(tagger)
    if (
        len(category) > len(tagger.category)
        or (tagger.barred[category[category >= FIRST_CATEGORY]] != 0).any()
    ):
        raise ValueError("the words don't fit the categories")
    return category


@loop
def _adopt(state: State, categories: np.ndarray) -> None:
    """Works out the links and running counts that format 1 did not keep."""
    memory, counts = state.memory, state.categories.counts
    for row in range(1, top(memory.contexts)):
        if memory.contexts.rows[row].shape != FREE:
            link(memory.contexts, row, 0)
    for row in range(1, top(memory.pairs)):
        if memory.pairs.rows[row].shape != FREE:
            link(memory.pairs, row, 0)
    for row in range(1, top(memory.ngrams)):
        ngram = memory.ngrams.rows[row]
        if ngram.shape != FREE:
            link(memory.ngrams, row, WORD_LISTS if ngram.shape == 2 else 0)
        if ngram.shape == 2:
            weight = set_pair(counts, memory, row, ngram.count)
            for word in ngram.parent:
                counts.words[word].heard += weight
    counts.pairs[HEARD] = counts.pairs[EVER] = counts.pairs[STORED]
    for word in range(FIRST_WORD, len(categories)):
        if categories[word]:
            refresh_point(
                state.categories,
                state.embedding,
                state.salience.cue.profiles[word],
                word,
                memory.words.rows[word].count,
            )
            move(counts, word, categories[word])
    for row in range(1, top(memory.ngrams)):
        if memory.ngrams.rows[row].shape == 3:
            refile(state.predictor.trigrams, counts, memory, row)
