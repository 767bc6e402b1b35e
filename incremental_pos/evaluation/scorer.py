"""Turns a snapshot into one point of the learning curve."""

from collections.abc import Mapping, Sequence
from itertools import compress, repeat

import numpy as np
from attrs import Factory, define

from incremental_pos import base
from incremental_pos.corpus.block import DECLINED, Block, Tagging
from incremental_pos.evaluation.counts import ScoredTokens, confusion_table
from incremental_pos.evaluation.heard import Column, Vocabulary
from incremental_pos.evaluation.heldout import Answers, BaselineAnswers, Sample
from incremental_pos.evaluation.measures import (
    AGAINST_TAGS,
    HELD_OUT,
    MAIN,
    OF_TOKENS,
    SCOPE_TOKENS,
    Measure,
    Source,
    overall_scores,
    tag_scores,
)
from incremental_pos.evaluation.settings import ScoreSettings


@define(eq=False)
class Scores:
    """One snapshot's scores. One that is undefined has no row."""

    tag_names: list[str]
    confusion: np.ndarray  # tokens by category and tag: of the input so far if it is scored, else held out
    curve: list[tuple[str, str, float]] = Factory(list)  # scope, metric, value
    tags: list[tuple[str, str, str, float]] = Factory(list)  # scope, tag, metric, value

    def add_baselines(self, scope: str, measures: Sequence[Measure[Source]], trivial: Source) -> None:
        self.add(scope, [measure for measure in measures if measure.baseline], trivial, "baseline_")

    def add(self, scope: str, measures: Sequence[Measure[Source]], source: Source, prefix: str = "") -> None:
        measures = [measure for measure in measures if self.tag_names or not measure.needs_tags]
        self.curve += [
            (scope, prefix + name, value) for name, value in overall_scores(measures, source).items()
        ]
        for name, values in tag_scores(measures, source).items():
            rows = zip(repeat(scope), self.tag_names, repeat(prefix + name), values.tolist())
            self.tags += compress(rows, (~np.isnan(values)).tolist())


class Scorer:
    """Scores snapshots on the held-out sample, on the input so far, and prequentially.

    Which tokens are scored is settled here, so a learner's limits can't change the test.
    """

    def __init__(
        self,
        heldout: Block,
        heldout_tags: np.ndarray,
        tag_names: list[str],
        settings: ScoreSettings,
    ) -> None:
        self.sample = Sample(heldout, heldout_tags, list(tag_names))
        self.settings = settings
        self.wants_prequential = bool(tag_names) and settings.window > 0
        self._vocabulary = Vocabulary()
        kept = None if settings.seen else settings.window
        self._words = Column(np.zeros(0, np.int32), kept)
        self._tags = Column(np.zeros(0, np.int32), kept)
        self._starts = Column(np.zeros(1, np.int64))
        self._categories = Column(np.zeros(0, np.int32), settings.window)
        self._known = Column(np.zeros(0, np.bool_), settings.window)

    def observe(self, block: Block, tags: np.ndarray | None, prequential: Tagging | None) -> None:
        """Takes each learned block in turn, with a tag number (or -1) for each token."""
        words = self._vocabulary.add(block)
        if not self.sample.tag_names:
            return
        self._words.extend(words)
        self._tags.extend(np.full(len(block.tokens), -1, np.int32) if tags is None else tags)
        if self.settings.seen:
            self._starts.extend(block.starts[1:] + self._starts.values[-1])
        if prequential is not None:
            base.check_categories(prequential.categories, len(block.tokens), None)
            self._categories.extend(prequential.categories)
            if prequential.known is not None:
                self._known.extend(prequential.known)

    def score(self, snapshot: base.Snapshot) -> Scores:
        answers = Answers(self.sample, snapshot)
        scopes = self._scopes(answers)
        tagged_again = [tokens for scope, tokens in scopes.items() if scope != "prequential"]
        table = confusion_table(tagged_again, snapshot.n_categories, len(self.sample.tag_names))
        scores = Scores(self.sample.tag_names, table)
        state = {name: int(count) for name, count in snapshot.state_metrics().items()}
        if "categories_in_use" not in state and (in_use := _categories_in_use(snapshot, scopes)) is not None:
            state["categories_in_use"] = in_use
        for scope, tokens in scopes.items():
            # Unknown words can take a category that holds no word, and the baseline must never have fewer.
            given = int(tokens.counts.by_token.any(axis=1).sum())
            trivial = self._vocabulary.trivial_categories(max(state["categories_in_use"], given, 1))
            if scope == "heldout":
                heard = self.sample.places_in(self._vocabulary.numbers)
                trivial = np.append(trivial, 0)[heard]
            if tokens.counts.tokens:
                scores.add(scope, AGAINST_TAGS, tokens.counts)
                scores.add_baselines(scope, AGAINST_TAGS, tokens.counts.with_categories(trivial))
            scores.add(scope, [*OF_TOKENS, SCOPE_TOKENS], tokens)
            if scope == "heldout":
                scores.add(scope, HELD_OUT, answers)
                ranks = self._vocabulary.frequency_ranks(heard)
                baseline = BaselineAnswers(self.sample, snapshot, answers, trivial, ranks)
                scores.add_baselines(scope, HELD_OUT, baseline)
        scores.curve += [("state", name, count) for name, count in state.items()]
        return scores

    def score_briefly(self, snapshot: base.Snapshot) -> Scores:
        """Only the main measures, with the values that `score` gives. Without tags, that is all of them."""
        if not self.sample.tag_names:
            return self.score(snapshot)
        scores = Scores(self.sample.tag_names, np.zeros((0, 0)))
        for scope, tokens in self._scopes(Answers(self.sample, snapshot)).items():
            found = overall_scores(MAIN, tokens.counts) if tokens.counts.tokens else {}
            found |= overall_scores(OF_TOKENS, tokens)
            scores.curve += [(scope, name, value) for name, value in found.items()]
        return scores

    def to_arrays(self) -> dict[str, np.ndarray]:
        """What observing the same blocks again, with no prequential tagging, can't rebuild."""
        return {"categories": self._categories.values, "known": self._known.values}

    def restore(self, arrays: Mapping[str, np.ndarray]) -> None:
        self._categories.values = np.array(arrays["categories"])
        self._known.values = np.array(arrays["known"])

    def _scopes(self, answers: Answers) -> dict[str, ScoredTokens]:
        snapshot = answers.snapshot
        scopes = {"heldout": answers.tokens} if len(self.sample.tags) else {}
        if self.settings.seen and len(self._words.values):
            scopes["seen"] = self._latest(base.checked_tag(snapshot, self._input_so_far()), snapshot)
        if len(self._categories.values):
            known = self._known.values if len(self._known.values) else None
            scopes["prequential"] = self._latest(Tagging(self._categories.values, known), snapshot)
        return scopes

    def _input_so_far(self) -> Block:
        starts = self._starts.values
        no_ages = np.full(len(starts) - 1, np.nan)
        return Block(list(self._vocabulary.numbers), self._words.values, starts, no_ages)

    def _latest(self, tagging: Tagging, snapshot: base.Snapshot) -> ScoredTokens:
        """From a tagging of the input's last tokens, or of all of them."""
        size = len(tagging.categories)
        return ScoredTokens(
            self._words.values[-size:], self._tags.values[-size:], tagging, snapshot.may_decline
        )


def _categories_in_use(snapshot: base.Snapshot, scopes: Mapping[str, ScoredTokens]) -> int | None:
    """Those of the lexicon or, without one, those given in the scope that best stands for it."""
    if isinstance(snapshot, base.Lexicon):
        categories = snapshot.word_categories
    elif scope := next((name for name in ("seen", "heldout", "prequential") if name in scopes), None):
        categories = scopes[scope].tagging.categories
    else:
        return None
    return int(np.count_nonzero(np.bincount(categories[categories != DECLINED].astype(np.intp))))
