"""Each category in turn is tried: it may merge with its likest, or split into the halves k-means found."""

import math

import numpy as np

from incremental_pos._native.compiled import inline, step
from incremental_pos._native.lanes import LANES
from incremental_pos._native.rng import uniform
from incremental_pos._native.table import LEFT, top
from incremental_pos.model.categories import FIRST_CATEGORY, NOWHERE
from incremental_pos.model.categories.counts import HEARD, absorb, look_around, move, relabel, shift
from incremental_pos.model.categories.evidence import (
    category_cost,
    category_gain,
    gain_of,
    label_cost,
    surplus,
    word_gain,
)
from incremental_pos.model.categories.kmeans import nearest_among
from incremental_pos.model.categories.moves import score_word, work_of
from incremental_pos.model.categories.store import LEADERS, Categories
from incremental_pos.model.memory.stores import FIRST_WORD, Memory

_SWEEPS = 2
_PROMISE = 0.6  # The share of the needed gain that k-means' halves must have, before any sweep.
_RARE_COUNT = 3
_INERTIA = 50  # A swap that moves one token in this many needs twice the margin.
_HALVES_KEPT = 0.25  # Of the centres' weight after a trial, so that they follow the category as it changes.
_LEAST_WORK = 2000


@step
def hold_trial(categories: Categories, memory: Memory, halves_given: bool) -> None:
    """With `halves_given`, another clusterer has already filled `half` for the category's words."""
    progress, barred = categories.progress[0], categories.counts.tagger.barred
    category = progress.tried
    progress.trials += 1
    progress.trials_left -= 1
    progress.trial_credit -= _LEAST_WORK + progress.categories * (2 * progress.categories + 60)
    if not _try_merge(categories, memory, category):
        _try_split(categories, memory, category, halves_given)
    progress.tried = category + 1
    while progress.tried == len(barred) or barred[progress.tried]:
        progress.tried = (progress.tried + 1) % (len(barred) + 1)


@step
def _list_members(categories: Categories, memory: Memory, a: int, b: int) -> int:
    """Lists the words of two categories in `members`. Returns how many there are."""
    category, members, stop = categories.counts.tagger.category, categories.members, 0
    for word in range(FIRST_WORD, top(memory.words)):
        members[stop] = word
        stop += (category[word] == a) | (category[word] == b)
    return stop


@step
def _pays(categories: Categories, memory: Memory, a: int, b: int, allowance: float) -> bool:
    sizes = categories.counts.tagger.spelling.sizes
    gain = category_gain(categories.counts.raw, a, b)
    if surplus(categories, a, b, gain, math.log(2) * (sizes[a] + sizes[b])) > -allowance:
        return True  # Even with labels that nothing predicts.
    words = categories.members[: _list_members(categories, memory, a, b)]
    labels = label_cost(categories, a, b, words)
    categories.progress[0].trial_credit -= 50 * len(words)
    if surplus(categories, a, b, gain, labels) > -allowance:
        return True
    return surplus(categories, a, b, word_gain(categories, b, words), labels) > -allowance


@step
def _try_merge(categories: Categories, memory: Memory, category: int) -> bool:
    """A merge takes clearly less than a split would need, or the two would undo each other for ever."""
    partner, barred, count = (
        categories.partners[category],
        categories.counts.tagger.barred,
        categories.progress[0].categories,
    )
    partner.category, partner.loss = 0, np.inf
    for other in range(len(barred)):
        if other != category and not barred[other]:
            loss = gain_of(categories, category, other)
            if loss < partner.loss:
                partner.category, partner.loss = other, loss
    cost = category_cost(categories)
    if count == 1 or (
        partner.loss >= cost / 2 and _pays(categories, memory, category, partner.category, cost + 1)
    ):
        return False
    _merge(categories, memory, category, partner.category)
    return True


@step
def _try_split(categories: Categories, memory: Memory, category: int, halves_given: bool) -> None:
    counts, progress, barred = categories.counts, categories.progress[0], categories.counts.tagger.barred
    size = _list_members(categories, memory, category, category)
    words, new = categories.members[:size], FIRST_CATEGORY
    while not barred[new]:
        new += 1
    lighter = _divide(categories, memory, category, words, halves_given)
    full = progress.categories >= categories.most
    given_up = _cheapest_merge(categories, category) if full else 0
    if lighter < 0 or (full and not given_up):
        return
    barred[new] = 0
    for word in words:
        if categories.half[word] == lighter:
            progress.trial_credit -= 3 * move(counts, word, new)
    needed = categories.partners[given_up].loss if full else category_cost(categories)
    for _ in range(_SWEEPS):
        # Only a division that k-means has brought within reach is worth refining.
        if _has_points(categories) and gain_of(categories, category, new) < needed * _PROMISE:
            break
        if _sweep(categories, category, new, words) <= size // 50:
            break
    gain = gain_of(categories, category, new)
    stays = gain > category_cost(categories) and _pays(categories, memory, category, new, 0.0)
    if stays and full:
        stays = _outweighs(categories, memory, gain, category, new, given_up)
    if stays:
        _split(categories, memory, category, new, given_up)
    else:
        absorb(counts, category, new, categories.members[: _list_members(categories, memory, new, new)])
        barred[new] = -np.inf


@inline
def _has_points(categories: Categories) -> bool:
    """With no points to cluster, a new half starts from one word."""
    return categories.cues.vectors + categories.cues.salience > 0


@step
def _divide(
    categories: Categories, memory: Memory, category: int, words: np.ndarray, halves_given: bool
) -> int:
    """Fills `half`. Returns the half with fewer tokens, or -1 if all the words are in one."""
    half, halves, second_types = categories.half, categories.halves, 0
    chosen = int(uniform(categories.rng) ** 3 * len(words))  # Words heard early are mostly common ones.
    for word in words:
        if not _has_points(categories):
            half[word] = word == words[chosen]
        elif not halves_given:
            half[word] = (
                nearest_among(halves, 2 * category, 2 * category + 2, categories.counts.points[word]) % 2
            )
        second_types += half[word]
    categories.progress[0].trial_credit -= 20 * len(words)
    # Every other trial leaves the rare words together, so that a few frequent ones can leave at little cost.
    rare, first, second = _RARE_COUNT if uniform(categories.rng) < 0.5 else 0, 0.0, 0.0
    for word in words:
        count = memory.words.rows[word].count
        if count <= rare:
            half[word] = 2 * second_types > len(words)
        first, second = first + count * (1 - half[word]), second + count * half[word]
    for centre in range(2 * category, 2 * category + 2):
        halves.weights[centre] *= _HALVES_KEPT if first and second else 0
    return int(second < first) if first and second else -1


@step
def _sweep(categories: Categories, a: int, b: int, words: np.ndarray) -> int:
    """Each word takes the half that fits it better. Returns how many moved."""
    counts, tagger, moved = categories.counts, categories.counts.tagger, 0
    for word in words:
        before = tagger.category[word]
        if tagger.spelling.sizes[before] > 1:
            degree = look_around(counts, word)
            shift(counts, word, before, -1)
            score_word(categories, word, a - a % LANES)
            if a // LANES != b // LANES:
                score_word(categories, word, b - b % LANES)
            after = b if tagger.scores[b] > tagger.scores[a] else a
            shift(counts, word, after, 1)
            relabel(counts, word, after)
            moved += after != before
            categories.progress[0].trial_credit -= 2 * work_of(counts, degree, 1) - 3 * degree
    return moved


@inline
def _cheapest_merge(categories: Categories, category: int) -> int:
    """Among the other categories, the one whose merge with its partner loses least; or 0."""
    barred, found, least = categories.counts.tagger.barred, 0, np.inf
    for other, partner in enumerate(categories.partners):
        exist = not (barred[other] or barred[partner.category])
        if exist and category != other and category != partner.category and partner.loss < least:
            found, least = other, partner.loss
    return found


@step
def _lighter(categories: Categories, memory: Memory, a: int, b: int) -> tuple[int, float]:
    """The one with fewer tokens, and how many it has. Both's words are left in `members`."""
    first = second = 0.0
    for word in categories.members[: _list_members(categories, memory, a, b)]:
        count, is_first = memory.words.rows[word].count, categories.counts.tagger.category[word] == a
        first, second = first + count * is_first, second + count * (not is_first)
    return (a, first) if first < second else (b, second)


@step
def _outweighs(categories: Categories, memory: Memory, gain: float, a: int, b: int, given_up: int) -> bool:
    """Whether a split is worth the merge that makes room for it, by a margin that grows with the upheaval."""
    partner = categories.partners[given_up]
    loss = partner.loss = gain_of(categories, given_up, partner.category)
    if gain <= loss:
        return False
    moved = (
        _lighter(categories, memory, a, b)[1] + _lighter(categories, memory, given_up, partner.category)[1]
    )
    share = moved / max(categories.counts.pairs[HEARD], 1.0)
    return gain > loss + abs(loss) * categories.margin * (1 + _INERTIA * share)


@step
def _merge(categories: Categories, memory: Memory, a: int, b: int) -> int:
    """The one with more tokens keeps its number. Returns the column that is freed."""
    tagger = categories.counts.tagger
    gone = _lighter(categories, memory, a, b)[0]
    kept = a + b - gone
    absorb(
        categories.counts, kept, gone, categories.members[: _record(categories, memory, False, kept, gone)]
    )
    tagger.barred[gone] = -np.inf
    for word in range(FIRST_WORD, top(memory.words)):
        senses = tagger.entries[word].senses
        for sense in range(len(senses)):
            if senses[sense] == gone:
                senses[sense] = kept
    categories.progress[0].categories -= 1
    return gone


@step
def _split(categories: Categories, memory: Memory, category: int, new: int, given_up: int) -> None:
    """The half with more tokens keeps the number. With no number free, a merge frees one first."""
    counts, barred = categories.counts, categories.counts.tagger.barred
    if _lighter(categories, memory, category, new)[0] == category:
        words = categories.members[: _list_members(categories, memory, category, new)]
        for into, source in ((NOWHERE, new), (new, category), (category, NOWHERE)):
            absorb(counts, into, source, words)
    if given_up:
        freed = _merge(categories, memory, given_up, categories.partners[given_up].category)
        absorb(counts, freed, new, categories.members[: _list_members(categories, memory, new, new)])
        barred[new], barred[freed], new = -np.inf, 0, freed
    categories.progress[0].categories += 1
    _record(categories, memory, True, category, new)


@step
def _record(categories: Categories, memory: Memory, split: bool, kept: int, other: int) -> int:
    """Notes an event, and drops what it outdates. Returns how many words of the two are left in `members`."""
    progress, rows = categories.progress[0], memory.words.rows
    event, size = categories.events[progress.events % 2], _list_members(categories, memory, kept, other)
    event.split, progress.events = split, progress.events + 1
    for side, category in enumerate((kept, other)):
        event.sides[side], categories.partners[category].category = category - FIRST_CATEGORY, 0
        categories.halves.weights[2 * category] = categories.halves.weights[2 * category + 1] = 0
        last, last_count = 0, np.inf
        for rank in range(LEADERS):
            leader = 0
            for word in categories.members[:size]:
                count = rows[word].count
                later = count < last_count or (count == last_count and word > last)
                if (
                    later
                    and count > rows[leader].count
                    and categories.counts.tagger.category[word] == category
                ):
                    leader = word
            event.leaders[side, rank] = rows[leader].parent[LEFT] + 1 if leader else 0
            last, last_count = leader, rows[leader].count
    return size
