"""The scope `child`: the learner is tested on the child's utterances as it comes to them."""

import hashlib
from collections.abc import Mapping, Sequence
from itertools import count

import numpy as np
from attrs import evolve

from incremental_pos import base
from incremental_pos.corpus.block import Block, Tagging
from incremental_pos.evaluation.child import ANSWER, ChildAnswers, answers
from incremental_pos.evaluation.measures import OF_CHILD, overall_scores
from incremental_pos.evaluation.settings import ScoreSettings
from incremental_pos.runs.child_speech import has_new_pair
from incremental_pos.runs.curriculum import Curriculum
from incremental_pos.runs.draws import uniform_at
from incremental_pos.runs.encoding import take

_LAG_SHARE = 0.02  # Early on, the learner lags by no more than this share of what it has heard.


class ChildScope:
    """Stops the learner to test it. Where it is stopped depends on the input alone, never on the snapshots.

    Stopping before every utterance would take longer than learning. So at each pause the learner is tested
    on all that the child goes on to say before the next one.
    """

    def __init__(self, curriculum: Curriculum, settings: ScoreSettings) -> None:
        speech, corpus, places = curriculum.child, curriculum.corpus, curriculum.places
        self._speech, self._stops = speech, np.array(curriculum.stops)
        ends = np.array([speech.said_by(p.utterances, p.age_months, p is places[-1]) for p in places])
        firsts = np.maximum(ends - settings.child_window, 0)
        self._windows = dict(zip(curriculum.stops, map(slice, firsts.tolist(), ends.tolist()), strict=True))
        self._ends, self._window = ends, settings.child_window
        # An utterance in no snapshot's window need not be scored.
        everything = np.arange(len(speech))
        self._tested = np.flatnonzero(everything >= firsts[ends.searchsorted(everything, side="right")])
        self._pauses = pauses_before(
            speech.positions[self._tested], curriculum.transcript_starts, settings.child_lag
        )
        real = take(speech.block, self._tested)[0]
        moved, has_other_order = with_a_word_moved(real, self._tested)
        self._items, self._lengths = _in_turn(real, moved), np.diff(real.starts)
        self._answers = np.zeros(len(speech), ANSWER)
        self._answers["has_other_order"][self._tested] = has_other_order
        self._answers["has_new_pair"][self._tested] = has_new_pair(
            real, corpus.child.positions[self._tested], (gold.block for gold in corpus.blocks)
        )
        self._done = 0  # Of those that are tested.

    def learn(self, learner: base.Learner, block: Block, start: int, prequential: bool) -> Tagging | None:
        """`learner.learn_block`, with pauses. The block follows `start` utterances."""
        first, stop = self._done, int(self._pauses.searchsorted(start + len(block), side="right"))
        pauses, counts = np.unique(self._pauses[first:stop], return_counts=True)
        learned, taggings, known, scores = 0, [], [], []
        for pause, size in zip([*(pauses - start).tolist(), len(block)], [*counts.tolist(), 0], strict=True):
            if pause > learned:
                taggings.append(learner.learn_block(take(block, slice(learned, pause))[0], prequential))
                learned = pause
            if size:
                items = take(self._items, slice(2 * self._done, 2 * (self._done + size)))[0]
                scores.append(base.checked_scores(base.require(learner, base.Scoring, "Scoring"), items))
                knows = base.checked_tag(learner, items).known
                known.append(np.ones(len(items.tokens), bool) if knows is None else knows)
                self._done += size
        if scores:
            joined = base.Surprisals(*map(_joined, zip(*scores, strict=True)))  # type: ignore[arg-type]
            found = answers(self._lengths[first:stop], np.concatenate(known), joined)
            for field in ("tokens", "known", "bits", "wins"):
                self._answers[field][self._tested[first:stop]] = found[field]
        if not (given := [tagging for tagging in taggings if tagging is not None]):
            return None
        return Tagging(np.concatenate([t.categories for t in given]), _joined([t.known for t in given]))

    def rows(self, stop: int) -> list[tuple[str, str, float]]:
        """Its rows of the curve, once the learner has come to this stop."""
        latest = ChildAnswers(self._answers[self._windows[stop]])
        scores = overall_scores(OF_CHILD, latest) if len(latest.rows) else {}
        return [("child", metric, value) for metric, value in scores.items()]

    def to_arrays(self, learned: int) -> dict[str, np.ndarray]:
        """The answers that later snapshots may need, and a digest of the speech that they are for."""
        stop = int(self._tested[self._done - 1]) + 1 if self._done else 0
        first = min(max(int(self._speech.positions.searchsorted(learned)) - self._window, 0), stop)
        span = np.array([first, stop])
        return {"span": span, "answers": self._answers[first:stop], "digest": self._digest(learned, stop)}

    def restore(self, arrays: Mapping[str, np.ndarray], learned: int) -> bool:
        """False if the child's speech has changed in a way that needs the learner of an earlier place."""
        first, stop = arrays["span"].tolist()
        done = int(self._tested.searchsorted(stop))
        if stop > len(self._speech) or (self._pauses[done:] < learned).any():
            return False
        if not np.array_equal(arrays["digest"], self._digest(learned, stop)):
            return False
        self._answers[first:stop], self._done = arrays["answers"], done
        return True

    def _digest(self, learned: int, said: int) -> np.ndarray:
        ends = self._ends[self._stops <= learned]
        speech = self._speech.digest(max(said, ends.max(initial=0)))
        return np.frombuffer(hashlib.sha256(speech + ends.tobytes()).digest(), np.uint8)


def _joined(parts: Sequence[np.ndarray | None]) -> np.ndarray | None:
    return None if parts[0] is None else np.concatenate(parts)  # type: ignore[arg-type]


def pauses_before(positions: np.ndarray, transcript_starts: np.ndarray, lag: int) -> np.ndarray:
    """For each position in the input, the last pause at or before it. Each transcript opens with one."""
    early = [0]
    while (step := int(early[-1] * _LAG_SHARE)) < lag and early[-1] < positions.max(initial=0):
        early.append(early[-1] + step + 1)
    regular = positions - (positions - early[-1]) % (lag + 1)
    fixed = np.union1d(early, transcript_starts)
    latest = fixed[fixed.searchsorted(positions, side="right") - 1]
    return np.where(positions > early[-1], np.maximum(regular, latest), latest)


def with_a_word_moved(block: Block, numbers: np.ndarray) -> tuple[Block, np.ndarray]:
    """Each utterance with one word put elsewhere, and whether that changed it. `numbers` seed the moves."""
    lengths, firsts = np.diff(block.starts), block.starts[:-1]
    utterances = np.repeat(np.arange(len(block)), lengths)
    varied = (
        np.bincount(utterances[block.tokens != block.tokens[firsts[utterances]]], minlength=len(block)) > 0
    )
    tokens, unchanged = block.tokens.copy(), varied.copy()
    for attempt in count():
        # Moving a word past copies of itself changes nothing, so those utterances draw again.
        if not len(places := np.flatnonzero(unchanged[utterances])):
            break
        own = utterances[places]
        source = (uniform_at(numbers[own], "moved word", attempt) * lengths[own]).astype(int)
        target = (uniform_at(numbers[own], "its place", attempt) * (lengths[own] - 1)).astype(int)
        target += target >= source
        at = places - firsts[own]
        shift = ((source <= at) & (at < target)).astype(int) - ((target < at) & (at <= source))
        tokens[places] = block.tokens[firsts[own] + np.where(at == target, source, at + shift)]
        unchanged[own[tokens[places] != block.tokens[places]]] = False
    return evolve(block, tokens=tokens), varied


def _in_turn(first: Block, second: Block) -> Block:
    """An utterance of each in turn. They share their vocabulary and their utterances' lengths."""
    lengths = np.diff(first.starts)
    places = np.arange(len(first.tokens)) + np.repeat(first.starts[:-1], lengths)
    tokens = np.empty(2 * len(places), np.int32)
    tokens[places], tokens[places + np.repeat(lengths, lengths)] = first.tokens, second.tokens
    starts = np.concatenate([[0], np.repeat(lengths, 2).cumsum()])
    return Block(first.vocabulary, tokens, starts, np.repeat(first.ages, 2))
