"""Words move to the category that fits them best: those just heard, and a few others in rehearsal."""

import numpy as np

from incremental_pos._native.compiled import inline, step
from incremental_pos._native.lanes import LANES, Lanes, load, log, maximum, spread, sqrt, store
from incremental_pos._native.table import top
from incremental_pos.model.categories import NOWHERE
from incremental_pos.model.categories.counts import (
    EVER,
    HEARD,
    PROFILE,
    SMOOTHING,
    VECTOR,
    Counts,
    look_around,
    relabel,
    remembered,
    set_pair,
    shift,
)
from incremental_pos.model.categories.kmeans import learn_among
from incremental_pos.model.categories.spelling import spelling_fit
from incremental_pos.model.categories.store import Categories
from incremental_pos.model.categories.tagger import SENSES, best
from incremental_pos.model.embedding.scode import Embedding, dot
from incremental_pos.model.memory.stores import FIRST_WORD, Memory

# What a weight of 1 stands for, in nats for each neighbour that a word has.
VECTOR_SAY = 0.65
PROFILE_SAY = 0.5
_SPELLING_SAY = 0.06
_MOST_LOST = 0.2  # Spelling has no say once a word is forgotten for this share of the tokens.
_CROWDING = 0.06  # A slight pull toward large categories, or set phrases would make tiny ones.
_PROFILE_LENGTH = 0.45  # Of a point's profile, beside a vector of length 1.
_FREQUENCY_POWER = 0.38  # A word's mass in its category's sum lies between its evidence and its count.
_CENTRE_POWER = 0.6  # Its pull on k-means is this power of its count.
# Loyalty grows a little faster than a word's evidence, since a common word's move upsets more.
_LOYALTY_POWER, _TYPICAL_EVIDENCE = 1.3, 30
_POINT_STEPS = 64
_NEIGHBOURS_PER_HEARING = 19  # A word with more neighbours than this is not looked at every time.
_NEW_PAIR = 20  # A pair never heard before earns as much rehearsal as this many tokens.
# Effort is higher at first, while most categories are born.
_EARLY_TOKENS, _EARLY_EFFORT = 10_000, 5
# The work that a token earns for each, in the units of `work_of`.
_REHEARSAL, _TRIALS = 30, 20
# In nats: the handicap of a word's other senses, and the least fit that is worth keeping.
_SENSE_COST, _FAINTEST_SENSE = 2.9, -10


@step
def count_pairs(categories: Categories, memory: Memory, spans: np.ndarray, bigrams: int) -> int:
    """Takes in the bigrams of the utterance that `spans` describes. Returns how many of them are new."""
    counts, new = categories.counts, 0
    for start in range(bigrams):
        row = spans[start, 2]
        bigram = memory.ngrams.rows[row]
        if bigram.parent[0] != bigram.parent[1]:
            new += not bigram.place[0]
            counts.pairs[HEARD] += 1
            counts.pairs[EVER] += 1
            weight = set_pair(counts, memory, row, bigram.count)
            for side in range(2):
                counts.words[bigram.parent[side]].heard += weight
    return new


@inline
def evidence_of(counts: Counts, word: int) -> float:
    """The weight of a word's neighbours on one side. Every cue's say grows with it, so none is drowned."""
    return (1 + counts.words[word].heard) / 2


@inline
def _neighbours_fit(counts: Counts, at: int) -> Lanes:
    """The rise in the likelihood of a bigram model of categories. That of n log n is by the midpoint rule."""
    fit = spread(0)
    for side in range(2):
        known = np.float32(0)
        for index in range(counts.met_count[side]):
            other = counts.met[side, index]
            weight = counts.around[side, other] * np.float32(other != NOWHERE)
            fit += weight * log(
                load(counts.weights, (side, other, at)) + (np.float32(0.45) * weight + np.float32(SMOOTHING))
            )
            known += weight
        fit -= (1 - _CROWDING) * known * log(load(counts.totals, (side, at)) + (0.45 * known + 4 * SMOOTHING))
    return fit


@inline
def _nearness(counts: Counts, word: int, part: int, at: int) -> Lanes:
    """How much longer each category's sum gets when the word joins it, for each unit of its mass."""
    point, mass, products, square = counts.points[word], counts.words[word].mass, spread(0), np.float32(0)
    for axis in range(np.uint64(counts.parts[part]), np.uint64(counts.parts[part + 1])):
        products += point[axis] * load(counts.sums, (axis, at))
        square += point[axis] * point[axis]
    before, rise = load(counts.squares, (part, at)), 2 * products + mass * square
    return rise / (sqrt(maximum(before + mass * rise, 0)) + sqrt(before) + 1e-6)


@step
def score_word(categories: Categories, word: int, at: int) -> None:
    """Scores the categories from column `at` on, for a word that was looked around and taken out."""
    counts, tagger = categories.counts, categories.counts.tagger
    evidence = evidence_of(counts, word)
    fit = load(tagger.barred, at) + neighbours_say(categories) * _neighbours_fit(counts, at)
    fit += _spelling_say(categories) * spelling_fit(
        tagger.spelling, tagger.entries[word].traits, at, 1 + _SPELLING_SAY * evidence
    )
    for part in range(2):
        fit += evidence * point_say(categories, part) * _nearness(counts, word, part, at)
    store(tagger.scores, at, fit)


@inline
def neighbours_say(categories: Categories) -> float:
    """The few bigrams that a small memory keeps would mislead, so they count for less as more are lost."""
    return categories.cues.neighbours * remembered(categories.counts, HEARD) ** 2


@inline
def _spelling_say(categories: Categories) -> float:
    """Spelling draws a new word to a large category. If words keep being lost, one would swallow them all."""
    counts = categories.counts
    return categories.cues.spelling * max(1 - counts.lost_words[0] / (_MOST_LOST * counts.pairs[EVER] + 1), 0)


@inline
def point_say(categories: Categories, part: int) -> float:
    return VECTOR_SAY * categories.cues.vectors if part == VECTOR else PROFILE_SAY * categories.cues.salience


@inline
def work_of(counts: Counts, degree: int, categories: int) -> float:
    """What scoring the last word cost, in about a nanosecond. A clock would make runs differ."""
    return 60 + 3 * degree + (counts.met_count[0] + counts.met_count[1] + 20) * (2 + categories / LANES)


@inline
def refresh_point(
    categories: Categories, embedding: Embedding, profile: np.ndarray, word: int, count: float
) -> None:
    counts = categories.counts
    point, dimensions, evidence = counts.points[word], embedding.dimensions, evidence_of(counts, word)
    counts.words[word].mass = (
        np.ceil(2 * evidence * np.float32(count / evidence) ** np.float32(_FREQUENCY_POWER)) / 2
    )
    scale = np.float32(_POINT_STEPS * (categories.cues.vectors > 0))
    for plane in range(counts.parts[PROFILE] // dimensions):
        _round_into(
            point[plane * dimensions : (plane + 1) * dimensions], embedding.vectors[word, plane], scale
        )
    scale = np.float32(_POINT_STEPS * _PROFILE_LENGTH / np.sqrt(dot(profile, profile) + 1))
    _round_into(point[counts.parts[PROFILE] : counts.parts[PROFILE + 1]], profile, scale)


@inline
def _round_into(out: np.ndarray, values: np.ndarray, scale: np.float32) -> None:
    for index in range(len(out)):
        out[index] = np.rint(scale * values[index]) * np.float32(1 / _POINT_STEPS)


@step
def visit(
    categories: Categories, memory: Memory, embedding: Embedding, profiles: np.ndarray, word: int
) -> float:
    """Puts a word in the category that fits it best now, and shows it to k-means. Returns the work done."""
    counts, tagger, count = categories.counts, categories.counts.tagger, memory.words.rows[word].count
    category, degree = int(tagger.category[word]), look_around(counts, word)
    shift(counts, word, category, -1)
    refresh_point(categories, embedding, profiles[word], word, count)
    tagger.entries[word].sense_count = 0
    # A category ends only by a merge, so its last word stays.
    if category == NOWHERE or tagger.spelling.sizes[category]:
        for at in range(0, len(tagger.scores), LANES):
            score_word(categories, word, at)
        standing = np.float32(evidence_of(counts, word) / _TYPICAL_EVIDENCE) ** np.float32(_LOYALTY_POWER)
        loyalty, before = categories.loyalty * _TYPICAL_EVIDENCE * standing, category
        tagger.scores[before] += loyalty
        category = best(tagger.scores)
        tagger.scores[before] -= loyalty
        if categories.finds_senses:
            _note_senses(counts, word, category)
    shift(counts, word, category, 1)
    relabel(counts, word, category)
    if len(categories.recent):
        categories.recent[categories.recent_count[0] % len(categories.recent)] = word
        categories.recent_count[0] += 1
    else:
        weight = float(np.float32(count) ** np.float32(_CENTRE_POWER))
        learn_among(categories.halves, 2 * category, 2 * category + 2, counts.points[word], weight)
    return work_of(counts, degree, categories.progress[0].categories)


@inline
def _note_senses(counts: Counts, word: int, category: int) -> None:
    """The runners-up, at odds tempered so that a token's neighbours can still overrule a frequent word's."""
    scores, entry = counts.tagger.scores, counts.tagger.entries[word]
    usual, scale, sense = (
        scores[category],
        2 * np.float32(evidence_of(counts, word)) ** np.float32(-0.8),
        category,
    )
    while entry.sense_count < SENSES:
        scores[sense] = -np.inf
        sense = best(scores)
        fit = scale * min(scores[sense] - usual, 0) - _SENSE_COST
        if not fit > _FAINTEST_SENSE:
            break
        entry.senses[entry.sense_count], entry.fits[entry.sense_count] = sense, fit
        entry.sense_count += 1


@inline
def is_due(categories: Categories, word: int) -> bool:
    """Whether a word just heard gets a look. One more neighbour among hundreds changes little."""
    spans, entry = categories.counts.neighbours.spans, categories.counts.words[word]
    entry.owed += _NEIGHBOURS_PER_HEARING / (1 + spans[2 * word].size + spans[2 * word + 1].size)
    if entry.owed < 1 and categories.counts.tagger.category[word]:
        return False
    entry.owed = 0
    return True


@step
def move_words(
    categories: Categories,
    memory: Memory,
    embedding: Embedding,
    profiles: np.ndarray,
    words: np.ndarray,
    new_pairs: int,
    tokens: int,
) -> None:
    """Looks at the words of an utterance, and then at others in turn for as long as its credit lasts."""
    for word in words:
        if is_due(categories, word):
            visit(categories, memory, embedding, profiles, word)
    progress, early = categories.progress[0], _EARLY_EFFORT * _EARLY_TOKENS / (tokens + _EARLY_TOKENS)
    credit = len(words) + _NEW_PAIR * new_pairs
    progress.rehearsal_credit = (
        min(progress.rehearsal_credit, 0) + credit * (1 + early / 2) * _REHEARSAL * categories.rehearsal
    )
    progress.trial_credit = min(progress.trial_credit, 0) + credit * (1 + early) * _TRIALS * categories.trials
    progress.trials_left = 1 + len(words) // 8
    for _ in range(top(memory.words) - FIRST_WORD):
        if progress.rehearsal_credit <= 0:
            break
        word = progress.rehearsed
        progress.rehearsed = word + 1 if word + 1 < top(memory.words) else FIRST_WORD
        if memory.words.rows[word].count:
            progress.rehearsal_credit -= visit(categories, memory, embedding, profiles, word)
