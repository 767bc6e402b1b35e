"""The chance of each next word: four models, mixed by weights that are learned as utterances are heard.

Three of them predict the word's category, and then the word among the others in it. Each model sums to 1
over the lexicon and the end of the utterance. All unheard words together then take a share of that.
"""

import numpy as np
from attrs import frozen

from incremental_pos._native.bundle import Bundle
from incremental_pos._native.compiled import inline, step
from incremental_pos._native.lanes import LANES, load, minimum, spread, store, total
from incremental_pos._native.table import LEFT
from incremental_pos.model.categories import EDGE, NOWHERE
from incremental_pos.model.categories.counts import Counts
from incremental_pos.model.memory.stores import BOUNDARY, Memory
from incremental_pos.model.prediction.trigrams import (
    COARSE,
    FINE,
    FINE_SHORT,
    Trigrams,
    fine_category,
    history_row,
    new_trigrams,
)
from incremental_pos.model.substitutes.kneser_ney import LanguageModel, probability

NGRAMS, CATEGORY_BIGRAMS, COARSE_TRIGRAMS, FINE_TRIGRAMS = range(4)
MODELS = 4
_LEAST_COUNT = 0.05  # Added to each word's count, so that one whose bigrams are all forgotten keeps a chance.
_DISCOUNT, _NGRAM_DISCOUNT, _STRENGTH = 0.8, 0.9, 6.0
_MEMORY = 3000  # The weights are means over about this many of the latest words that they learned from.
_EVEN_SHARE = 0.2  # So much of the weight is shared evenly, since new speakers repeat the n-grams less.
_PROGRESS = np.dtype([("words", "f8"), ("unheard_share", "f8"), ("prior_total", "f8"), ("prepared", "i8")])
_CACHED_WORDS = 2048


@frozen(eq=False, slots=False)
class Predictor(Bundle):
    trigrams: Trigrams
    weights: np.ndarray  # [model]
    progress: np.ndarray
    prior: np.ndarray  # [category]: its weight, whatever came before.
    chances: np.ndarray  # [model]: those of the word last asked about.
    before: np.ndarray  # A cache of the weights of words' left neighbours, by category,
    before_keys: np.ndarray  # and for each row, the word and the call of `prepare` that it is good for.


def new_predictor(columns: int, histories: int) -> Predictor:
    return Predictor(
        trigrams=new_trigrams(columns, histories),
        weights=np.full(MODELS, 1 / MODELS),
        progress=np.array([(0, 0.5, 0, 0)], _PROGRESS),
        prior=np.zeros(columns, np.float32),
        chances=np.zeros(MODELS),
        before=np.zeros((_CACHED_WORDS, columns), np.float32),
        before_keys=np.zeros(_CACHED_WORDS, np.int64),
    )


@step
def prepare(predictor: Predictor, counts: Counts) -> None:
    """Comes before `predict_word`, whenever the learner has changed."""
    prior, whole = predictor.prior, 0.0
    for category in range(len(prior)):
        prior[category] = (
            counts.totals[LEFT, category] + _LEAST_COUNT * _size(counts, category)
            if category != NOWHERE
            else 0
        )
        whole += prior[category]
    predictor.progress[0].prior_total = whole
    predictor.progress[0].prepared += 1


@inline
def _size(counts: Counts, category: int) -> float:
    return 1.0 if category == EDGE else counts.tagger.spelling.sizes[category]


@step
def _smoothed(predictor: Predictor, row: np.ndarray, category: int, otherwise: float) -> float:
    """A category's share of a row of counts, each discounted in favour of a chance from a shorter history."""
    whole = discounted = spread(0)
    for at in range(0, len(row), LANES):
        counts = load(row, at) * minimum(load(predictor.prior, at) * 1e6, 1)  # A category may be gone by now.
        whole += counts
        discounted += minimum(counts, 1)
    kept = row[category] - _DISCOUNT * min(row[category], 1)
    return (kept + (_DISCOUNT * total(discounted) + _STRENGTH) * otherwise) / (total(whole) + _STRENGTH)


@inline
def _weight_after(predictor: Predictor, counts: Counts, word: int, category: int) -> float:
    """The weight of a word's left neighbours that are in this category."""
    row, key = word % _CACHED_WORDS, predictor.progress[0].prepared << 32 | word
    if predictor.before_keys[row] != key:
        predictor.before_keys[row], span = key, counts.neighbours.spans[2 * word + LEFT]
        for at in range(0, len(predictor.prior), LANES):
            store(predictor.before, (row, at), spread(0))
        for neighbour in counts.neighbours.entries[span.start : span.start + span.size]:
            predictor.before[row, counts.tagger.category[neighbour.word]] += neighbour.weight
    return predictor.before[row, category]


@step
def predict_word(
    predictor: Predictor,
    counts: Counts,
    model: LanguageModel,
    memory: Memory,
    position: int,
    window: int,
    first: int,
    second: int,
) -> None:
    """Fills `chances` for a known word of the utterance last given to `find_spans`.

    `first` and `second` are the categories of the two words before it.
    """
    trigrams, chances, word = predictor.trigrams, predictor.chances, model.spans[position, 1]
    category, entry = counts.tagger.category[word], counts.words[word]
    chances[NGRAMS] = probability(model, memory, position, min(window, position), _NGRAM_DISCOUNT)

    # The chance of its category: by damped bigrams, by coarse trigrams, and by fine ones.
    prior, cells = predictor.prior[category] / predictor.progress[0].prior_total, trigrams.cells
    damped = _smoothed(predictor, counts.weights[LEFT, second], category, prior)
    coarse = fine = _smoothed(predictor, counts.raw[second], category, prior)
    if position > 1:
        coarse = _smoothed(predictor, cells[history_row(trigrams, first, second, COARSE)], category, coarse)
        far = fine_category(counts, memory, model.spans[position - 2, 1], first)
        near = fine_category(counts, memory, model.spans[position - 1, 1], second)
        fine = _smoothed(predictor, cells[history_row(trigrams, 0, near, FINE_SHORT)], category, damped)
        fine = _smoothed(predictor, cells[history_row(trigrams, far, near, FINE)], category, fine)

    # Its share of that category: by its neighbours' weight, by its count, and after the category before it.
    by_weight = (entry.weight_after + _LEAST_COUNT) / predictor.prior[category]
    by_count = (entry.count_after + _LEAST_COUNT) / (
        counts.count_after[category] + _LEAST_COUNT * _size(counts, category)
    )
    here = 1.0
    if category != EDGE:
        here = (_weight_after(predictor, counts, word, second) + _STRENGTH * by_weight) / (
            counts.weights[LEFT, second, category] + _STRENGTH
        )
    chances[CATEGORY_BIGRAMS], chances[COARSE_TRIGRAMS], chances[FINE_TRIGRAMS] = (
        damped * by_weight,
        coarse * here,
        fine * by_count,
    )


@inline
def mixed(predictor: Predictor, first: int, stop: int) -> float:
    """The chance of the word last predicted, by some of the models."""
    chance = weight = 0.0
    for index in range(first, stop):
        chance, weight = (
            chance + predictor.weights[index] * predictor.chances[index],
            weight + predictor.weights[index],
        )
    return chance / weight


@step
def learn_weights(
    predictor: Predictor, counts: Counts, model: LanguageModel, memory: Memory, length: int, window: int
) -> None:
    """Online EM, on an utterance that is not yet counted: each model gains its part in each word's chance.

    Only an utterance with a new pair of words counts. Repeated ones would give all the say to the n-grams.
    """
    progress, category, spans, new_pairs = predictor.progress[0], counts.tagger.category, model.spans, 0
    for position in range(1, length):
        new_pairs += not spans[position - 1, 2]
    if not new_pairs or not memory.words.rows[BOUNDARY].count:
        return
    prepare(predictor, counts)
    for position in range(1, length):
        if category[spans[position, 1]]:
            first, second = category[spans[max(position - 2, 0), 1]], category[spans[position - 1, 1]]
            predict_word(predictor, counts, model, memory, position, window, first, second)
            progress.words += 1
            chance, step_size = mixed(predictor, 0, MODELS), 1 / min(progress.words + 50, _MEMORY)
            for index in range(MODELS):
                part = predictor.weights[index] * predictor.chances[index] / chance
                part = (1 - _EVEN_SHARE) * part + _EVEN_SHARE / MODELS
                predictor.weights[index] += step_size * (part - predictor.weights[index])


@inline
def note_new_words(predictor: Predictor, new: int, length: int, tokens: int) -> None:
    """The unheard words' share is theirs among the words and ends of about the last tenth of the input."""
    progress, events = predictor.progress[0], length + 1
    progress.unheard_share += (new + 1e-4 * events - events * progress.unheard_share) / (
        events + tokens / 10 + 10
    )
