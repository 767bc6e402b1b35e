"""What two categories gain by being apart, and whether the input is evidence enough to keep them so."""

import math

import numpy as np

from incremental_pos._native.compiled import inline, step
from incremental_pos._native.lanes import LANES, Lanes, load, log, spread, total
from incremental_pos.model.categories.counts import EVER, HEARD, Counts, remembered
from incremental_pos.model.categories.moves import neighbours_say, point_say
from incremental_pos.model.categories.spelling import TRAITS, usual_count
from incremental_pos.model.categories.store import Categories

# The nats that a unit of length gains, in the sum of a category's vectors and in that of its profiles.
_VECTOR_GAIN, _PROFILE_GAIN = 2.7, 11
# Halving a big category always gains a little, so its entropy counts against it. That starts gently, or a
# small language would never make its first few splits.
_DIVISION_COST, _FEW = 0.33, 10
_SIZE_POWER = 0.16  # Without this, the open classes would take most of the categories.
_LABEL_COST = 0.8  # The share of the labels' cost that a split must pay. Much less finds categories in noise.
_RARE = 2.0  # A word with this much evidence pays half for its label, since it can't yet be judged.
_LEAST_COST = 0.1


@inline
def _entropy(a: float, b: float) -> float:
    """The nats that it takes to say which of two kinds each of a + b things is."""
    a, b = np.float64(a), np.float64(b)
    return a * math.log((a + b) / a) + b * math.log((a + b) / b) if min(a, b) > 1e-6 else 0.0


@inline
def _entropies(a: Lanes, b: Lanes) -> Lanes:
    whole = log(a + b + 1e-6)
    return a * (whole - log(a + 1e-6)) + b * (whole - log(b + 1e-6))


@step
def _corner(table: np.ndarray, a: int, b: int) -> float:
    """Rows and columns are joined apart, but in the four cells that a and b share both are joined at once."""
    aa, ab, ba, bb = (
        np.float64(table[a, a]),
        np.float64(table[a, b]),
        np.float64(table[b, a]),
        np.float64(table[b, b]),
    )
    return _entropy(aa, ba) + _entropy(ab, bb) - _entropy(aa + ab, ba + bb)


@inline
def _neighbours_gain(counts: Counts, a: int, b: int) -> float:
    """The rise in the log likelihood of a bigram model of categories, on the damped counts."""
    gain, cells = _corner(counts.weights[0], a, b), spread(0)
    for side in range(2):
        gain += _entropy(np.float64(counts.totals[side, a]), np.float64(counts.totals[side, b]))
        for at in range(0, len(counts.raw), LANES):
            cells += _entropies(load(counts.weights, (side, a, at)), load(counts.weights, (side, b, at)))
    return gain - total(cells)


@step
def _points_gain(categories: Categories, a: int, b: int) -> float:
    counts, gain = categories.counts, 0.0
    for part in range(2):
        product, own, other = 0.0, np.float64(counts.squares[part, a]), np.float64(counts.squares[part, b])
        for axis in range(np.uint64(counts.parts[part]), np.uint64(counts.parts[part + 1])):
            product += counts.sums[axis, a] * counts.sums[axis, b]
        lengths = math.sqrt(own) + math.sqrt(other) - math.sqrt(max(own + other + 2 * product, 0.0))
        gain += (_PROFILE_GAIN if part else _VECTOR_GAIN) * point_say(categories, part) * lengths
    return gain


@step
def gain_of(categories: Categories, a: int, b: int) -> float:
    """What a split into a and b gains, and so what their merge loses."""
    counts, say = categories.counts, neighbours_say(categories)
    own, other = (
        (counts.totals[0, a] + counts.totals[1, a]) / 2,
        (counts.totals[0, b] + counts.totals[1, b]) / 2,
    )
    cost = _DIVISION_COST * min((categories.progress[0].categories - 1) / _FEW, 1.0) * _entropy(own, other)
    gain = max(say * _neighbours_gain(counts, a, b) + _points_gain(categories, a, b), 1e-9)
    return gain * gain / (gain + say * cost) * ((own + other) / 100 + 0.1) ** (-_SIZE_POWER * min(say, 1.0))


@step
def category_gain(raw: np.ndarray, a: int, b: int) -> float:
    """As `_neighbours_gain`, on plain counts. Damped ones have a pattern even if words fall by chance."""
    gain, after_a, after_b, before_a, before_b = _corner(raw, a, b), 0.0, 0.0, 0.0, 0.0
    for other in range(len(raw)):
        gain -= _entropy(raw[a, other], raw[b, other]) + _entropy(raw[other, a], raw[other, b])
        after_a, after_b = after_a + raw[a, other], after_b + raw[b, other]
        before_a, before_b = before_a + raw[other, a], before_b + raw[other, b]
    return gain + _entropy(after_a, after_b) + _entropy(before_a, before_b)


@step
def label_cost(categories: Categories, a: int, b: int, words: np.ndarray) -> float:
    """The nats that it takes to say which of the two each word is in, given its spelling."""
    tagger, cost = categories.counts.tagger, 0.0
    spelling = tagger.spelling
    for word in words:
        own = tagger.category[word]
        other = a + b - own
        size, other_size, smoothing = (
            spelling.sizes[own] - 1,
            spelling.sizes[other],
            spelling.weights[TRAITS + 1],
        )
        odds = math.log((size + 0.5) / (other_size + 0.5))
        for index in range(TRAITS):
            trait = tagger.entries[word].traits[index]
            usual = usual_count(spelling, trait)
            ratio = (spelling.of_trait[trait, own] - 1 + usual) / (spelling.of_trait[trait, other] + usual)
            say = categories.cues.spelling * spelling.weights[index]
            odds += say * math.log(np.float32(ratio * (other_size + smoothing) / (size + smoothing)))
        heard = categories.counts.words[word].heard
        cost += math.log(1 + math.exp(-odds)) * heard / (heard + _RARE)
    return cost


@step
def category_cost(categories: Categories) -> float:
    """One more category has a parameter for each of the others. A learner that forgets asks for less."""
    share = max(remembered(categories.counts, HEARD) * (categories.cues.neighbours > 0), _LEAST_COST)
    return share * categories.progress[0].categories


@step
def word_gain(categories: Categories, b: int, words: np.ndarray) -> float:
    """As `category_gain`, but by the neighbouring words themselves, as a Bayes factor for each.

    Two categories may each divide only along the other's halves, as articles and nouns do by gender. Then
    neither gains anything by the categories around it.
    """
    lists, category, beside, gain = (
        categories.counts.neighbours,
        categories.counts.tagger.category,
        categories.beside,
        0.0,
    )
    for side in range(2):
        own = other = 1.0
        for reading in range(2):
            for word in words:
                span, half = lists.spans[2 * word + side], int(category[word] == b)
                for neighbour in lists.entries[span.start : span.start + span.size]:
                    counts = beside[neighbour.word]
                    if not reading:
                        counts[half] += neighbour.count
                        own, other = own + neighbour.count * (1 - half), other + neighbour.count * half
                    else:
                        gain += (
                            _log_bayes_factor(counts[0], counts[1], own / (own + other))
                            if counts[0] + counts[1] > 1
                            else 0.0
                        )
                        counts[0] = counts[1] = 0
    return gain


@inline
def _log_bayes_factor(own: float, other: float, share: float) -> float:
    """For a neighbour with a leaning of its own, against one that meets the two in their usual shares."""
    leaning = (
        math.lgamma(own + share)
        - math.lgamma(share)
        + math.lgamma(other + 1 - share)
        - math.lgamma(1 - share)
    )
    return leaning - math.lgamma(1.0 + own + other) - own * math.log(share) - other * math.log(1 - share)


@step
def surplus(categories: Categories, a: int, b: int, gain: float, labels: float) -> float:
    """The nats saved in describing the input, less the cost of the labels and of one more category.

    For the bigrams that it has forgotten, a learner trusts its points.
    """
    saved, forgotten = 0.0, 1.0
    if categories.cues.neighbours:
        saved, forgotten = max(gain - _LABEL_COST * labels, 0.0), 1 - remembered(categories.counts, EVER)
    return saved + forgotten * _points_gain(categories, a, b) - (2 * category_cost(categories) + 5)
