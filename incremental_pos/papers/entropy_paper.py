"""Tables 2, 4 and 5 of Chrupała and Alishahi (2010), with the built-in learner beside their model."""

import math
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from attrs import evolve, frozen

from incremental_pos import base
from incremental_pos.corpus.block import Block
from incremental_pos.evaluation.counts import JointCounts
from incremental_pos.evaluation.grouping import group
from incremental_pos.evaluation.measures import AGAINST_TAGS, overall_scores
from incremental_pos.evaluation.untagged import reciprocal_ranks
from incremental_pos.learners.registry import BUILT_IN
from incremental_pos.model.learner import Learner
from incremental_pos.papers import published
from incremental_pos.papers.corpora import mothers_speech
from incremental_pos.papers.discounting import DiscountedModel, ngrams_of
from incremental_pos.papers.reproduction import Reproduction, split_input_settings
from incremental_pos.papers.sessions import divided
from incremental_pos.papers.settings import EntropySettings
from incremental_pos.papers.usage_tasks import (
    CategoryTrigrams,
    in_parts,
    one_word_moved,
    rank_weights,
    reciprocal_ranks_in,
    word_shares,
)
from incremental_pos.rivals.delta_h import DeltaH
from incremental_pos.runs.encoding import EncodedCorpus, GoldBlock
from incremental_pos.settings.parsing import as_dict, configure

Labels = Callable[[GoldBlock], np.ndarray]
Fits = Callable[[Block], np.ndarray]  # [token, category]: how well each suits the token's hidden word.
_LONGEST_NGRAM = 5


def reproduce_entropy(inputs: Any, **settings: Any) -> Reproduction:
    """How useful the entropy model's categories are, beside ours, the gold tags and plain words.

    Args:
        inputs: Whatever `read` takes. Its children are pooled.
        settings: Fields of `EntropySettings`, and of `Selection` as `input={...}`.

    Example:
        reproduce_entropy("Manchester").tables["table"]

    References:
        Chrupała and Alishahi (2010). Online entropy-based model of lexical category acquisition.
    """
    own, chosen = split_input_settings(settings)
    plan = configure(EntropySettings(), own)
    ours = Learner(categories=plan.categories, seed=plan.seed)
    source = mothers_speech(inputs, {"units": "split", "pool": not chosen.get("child")} | chosen)
    training, test, division = divided(source, plan)
    whole = GoldBlock.join(list(EncodedCorpus(training + test).blocks))
    tasks = Tasks(whole.part(0, len(training)), whole.part(len(training), len(whole)), plan)
    rows, predictions = _results(tasks, ours)

    sizes = {"test_utterances": len(tasks.test), "scored_tokens": len(tasks.test.tags)}
    table = pd.DataFrame(rows).assign(**sizes).merge(_published(), how="left")
    table5 = pd.DataFrame(predictions, columns=["model", "method", "word_prediction"])
    paper = [published.WORD_PREDICTION.get((model, method), math.nan) for model, method, _ in predictions]
    table5 = table5.assign(scored_tokens=sizes["scored_tokens"], paper_word_prediction=paper)
    sizes |= {"training_utterances": len(tasks.training), "training_tokens": len(tasks.training.tags)}
    record = {"settings": as_dict(plan), "input": as_dict(source.selection), "division": division, **sizes}
    return Reproduction(
        record | {"inventory": source.inventory.to_dict()}, {"table": table, "table5": table5}
    )


@frozen(eq=False)
class Tasks:
    """The training and test sets, which share a vocabulary."""

    training: GoldBlock
    test: GoldBlock
    settings: EntropySettings

    @property
    def n_words(self) -> int:
        return len(self.training.block.vocabulary)

    @cached_property
    def ungrammatical(self) -> GoldBlock:
        """A moved word takes its tag along."""
        block, tags = self.test.block, self.test.tags
        order = one_word_moved(block.starts, self.settings.seed)
        return GoldBlock(evolve(block, tokens=block.tokens[order]), tags[order])

    def trigrams(self, label: Labels, count: int) -> CategoryTrigrams:
        return CategoryTrigrams.of(
            label(self.training), self.training.block.starts, count, self.settings.discount
        )

    def scores(self, label: Labels, count: int) -> dict[str, float]:
        """Table 2, and Table 4's grammaticality, for categories numbered below `count`."""
        categories, trigrams, block = label(self.test), self.trigrams(label, count), self.test.block
        moved = trigrams.grammaticality(label(self.ungrammatical), block.starts)
        measures = [m for m in AGAINST_TAGS if m.name in ("variation_of_information", "adjusted_rand")]
        scores = overall_scores(measures, JointCounts.of(block.tokens, categories, self.test.tags))
        return scores | {"grammaticality": (trigrams.grammaticality(categories, block.starts) > moved).mean()}

    def memberships(self, label: Labels) -> base.Memberships:
        words, categories = self.training.block.tokens, label(self.training)
        _, firsts, counts = group(words, categories)
        return base.Memberships(words[firsts], categories[firsts], counts)

    def from_best_category(self, guesses: np.ndarray, memberships: base.Memberships) -> float:
        """Table 4's word prediction."""
        return float(reciprocal_ranks(self.test.block.tokens, guesses, memberships).mean())

    def from_all_categories(self, weights: Fits, memberships: base.Memberships, count: int) -> float:
        """Table 5's word prediction, with these weights for the categories."""
        shares = word_shares(memberships, self.n_words, count)
        ranks = [
            reciprocal_ranks_in((shares @ weights(part).astype(np.float32).T).T, part.tokens)
            for part in in_parts(self.test.block, max(self.n_words, count))
        ]
        return float(np.concatenate(ranks).mean())

    def from_ngrams(self) -> np.ndarray:
        """Word prediction by each order of n-grams, from the words before alone."""
        heard, edge = self.training.block, self.n_words
        ngrams = ngrams_of(heard.tokens, heard.starts, _LONGEST_NGRAM, edge)
        model = DiscountedModel.of(ngrams, edge + 1, self.settings.discount)
        known = np.bincount(heard.tokens, minlength=edge) > 0
        totals = np.zeros(_LONGEST_NGRAM)
        for part in in_parts(self.test.block, edge):
            orders = model.distributions(ngrams_of(part.tokens, part.starts, _LONGEST_NGRAM, edge))
            totals += [reciprocal_ranks_in(chances, part.tokens) @ known[part.tokens] for chances in orders]
        return totals / len(self.test.tags)


def _results(tasks: Tasks, ours: Learner) -> tuple[list[dict[str, Any]], list[tuple[str, str, float]]]:
    """The rows of table.csv, and of table5.csv."""
    predictions = [("words", f"{n}-gram", score) for n, score in enumerate(tasks.from_ngrams().tolist(), 1)]
    by_tag = tasks.from_best_category(tasks.test.tags, tasks.memberships(lambda gold: gold.tags))
    predictions.append(("tags", "best category", by_tag))
    given: dict[str, Labels] = {"tags": lambda gold: gold.tags, "words": lambda gold: gold.block.tokens}
    rows: list[dict[str, Any]] = [
        {"model": name, "categories": len(np.unique(label(tasks.training)))}
        | tasks.scores(label, int(max(label(tasks.training).max(), label(tasks.test).max())) + 1)
        for name, label in given.items()
    ]
    for name, learner in (("delta_h", DeltaH()), (BUILT_IN, ours)):
        learner.learn_block(tasks.training.block)
        snapshot = learner.snapshot()
        scores = tasks.scores(_tagging(snapshot), _count(snapshot))
        rows.append({"model": name, "categories": snapshot.state_metrics()["categories_in_use"], **scores})
        predictions += [(name, *found) for found in _word_predictions(tasks, snapshot)]
    best = {name: score for name, method, score in predictions if method == "best category"}
    ranked = {name: score for name, method, score in predictions if method == "ranked categories"}
    for row in rows:
        row["word_prediction"] = best.get(row["model"], math.nan)
        row["ranked_word_prediction"] = ranked.get(row["model"], math.nan)
    return rows, predictions


def _word_predictions(tasks: Tasks, snapshot: Any) -> Iterator[tuple[str, float]]:
    """Each way of using a learner's categories to predict a word."""
    test, count = tasks.test.block, _count(snapshot)
    numbers = {word: number for number, word in enumerate(test.vocabulary)}
    members, categories, counts = snapshot.memberships()
    memberships = base.Memberships(
        np.array([numbers[word] for word in snapshot.words])[members], categories, counts
    )
    own_guess = tasks.from_best_category(snapshot.guess(test), memberships)
    if isinstance(snapshot, DeltaH):
        fits: Fits = snapshot.context_gains
        yield "best category", own_guess
    else:
        fits = _fits_by_trigrams(tasks, snapshot)
        guesses = np.concatenate([fits(part).argmax(axis=1) for part in in_parts(test, count)])
        yield "novel word's category", own_guess
        yield "best category", tasks.from_best_category(guesses, memberships)
    yield (
        "ranked categories",
        tasks.from_all_categories(lambda part: rank_weights(fits(part)), memberships, count),
    )
    if not isinstance(snapshot, DeltaH):
        yield "graded categories", tasks.from_all_categories(fits, memberships, count)


def _fits_by_trigrams(tasks: Tasks, snapshot: Any) -> Fits:
    """Neighbours have the categories that they have out of context, so none gives the hidden word away."""
    vocabulary = tasks.test.block.vocabulary
    usual = snapshot.tag(Block.of([word] for word in vocabulary)).categories.copy()
    numbers = {word: number for number, word in enumerate(vocabulary)}
    usual[[numbers[word] for word in snapshot.words]] = snapshot.word_categories
    trigrams = tasks.trigrams(lambda gold: usual[gold.block.tokens], _count(snapshot))
    return lambda block: trigrams.slot_chances(usual[block.tokens], block.starts)


def _tagging(snapshot: base.Snapshot) -> Labels:
    return lambda gold: base.checked_tag(snapshot, gold.block).categories


def _count(snapshot: base.Snapshot) -> int:
    return snapshot.n_categories or base.CATEGORY_NUMBERS


def _published() -> pd.DataFrame:
    names = ["categories", "adjusted_rand", "variation_of_information", "grammaticality", "word_prediction"]
    rows = [(model, *row) for model, row in published.CATEGORY_SETS.items()]
    return pd.DataFrame(rows, columns=["model", *(f"paper_{name}" for name in names)]).astype(
        {"paper_categories": "Int64"}
    )
