"""What the event loop leaves to Python: the steps that are rare, or that only some learners take.

A chore can be begun again, or ends in one call of a kernel, so that Ctrl-C never leaves one half done.
"""

import math
from typing import TYPE_CHECKING

from incremental_pos._native.compiled import loop
from incremental_pos.base import LineageEvent
from incremental_pos.model.categories import token_clusters
from incremental_pos.model.categories.store import has_spare_column
from incremental_pos.model.categories.trials import hold_trial
from incremental_pos.model.forgetting import forget
from incremental_pos.model.forms import Forms
from incremental_pos.model.salience.cue import choose_contexts
from incremental_pos.model.salience.scores import settle
from incremental_pos.model.settings import Settings
from incremental_pos.model.state import CHOOSE, CLUSTER, FORGET, GROW, RECORD, SETTLE, TRY, State

if TYPE_CHECKING:
    from incremental_pos.model.categories.clusterer import PluggedClusterer


def do_chore(state: State, chores: int, settings: Settings, clusterer: "PluggedClusterer | None") -> int:
    """Does the first of these chores but GROW. Returns those that are left."""
    if chores & CLUSTER:
        _cluster_tokens(state, clusterer)
    elif chores & FORGET:
        return forget(state)
    elif chores & CHOOSE:
        _choose_contexts(state, settings)
    elif chores & TRY:
        if clusterer:
            clusterer.divide(state.categories)
        return try_category(state, clusterer is not None)
    elif chores & SETTLE:
        settle(state.salience, state.memory)
    return int(state.clock["chores"][0])


def _cluster_tokens(state: State, clusterer: "PluggedClusterer | None") -> None:
    clock, centres = state.clock[0], state.centres
    words = state.utterance[1 : clock["length"] + 1]
    points = token_clusters.utterance_points(
        state.point_kind, state.embedding, state.substitutes, words, centres.points.shape[1]
    )
    token_clusters.fade_centres(centres, len(words), clock["tokens"])
    (clusterer.learn_points if clusterer else token_clusters.learn_points)(centres, points)
    token_clusters.place_words(state.categories, centres, state.embedding, words)
    clock["chores"] &= ~CLUSTER


def _choose_contexts(state: State, settings: Settings) -> None:
    settle(state.salience, state.memory)
    chosen = choose_contexts(state.memory, settings.salience.contexts, settings.seed)
    state.memory.contexts.rows["chosen"][: len(chosen)] = chosen
    # Choices get rarer as they get dearer, so their cost for each token stays level.
    state.salience.cue.due[0] = state.clock["tokens"][0] + 100 + len(chosen) // 6
    state.clock["chores"] &= ~CHOOSE


@loop
def try_category(state: State, halves_given: bool) -> int:
    """One trial. GROW asks for a column for the next, and RECORD for its events to be read."""
    categories, clock = state.categories, state.clock[0]
    progress, events = categories.progress[0], categories.progress[0].events
    if not has_spare_column(categories):
        return GROW
    hold_trial(categories, state.memory, halves_given)
    if progress.trial_credit <= 0 or not progress.trials_left:
        clock.chores &= ~TRY
    return clock.chores | RECORD * (progress.events > events)


def new_events(state: State, forms: Forms, known: int) -> list[LineageEvent]:
    """The splits and merges of the last trial, after the first `known` of all."""
    (utterances, tokens, age), events = state.clock[["utterances", "tokens", "age"]][0].item(), []
    for number in range(known, state.categories.progress["events"][0]):
        split, sides, leaders = state.categories.events[number % 2].item()
        words = (tuple(forms.spellings[form - 1] for form in side if form) for side in leaders.tolist())
        place = utterances, tokens, None if math.isnan(age) else age
        events.append(LineageEvent("split" if split else "merge", *place, *sides.tolist(), *words))
    return events
