"""The learner. For each utterance, `events.py` runs these stages, compiled:

1. salience/     counts its contexts, and scores them (equations 1 to 4 are in `scores.py`);
2. substitutes/  samples words that could fill each slot, from a 4-gram model of the input so far;
3. embedding/    moves each word toward its substitutes (S-CODE);
4. categories/   moves words to the categories that fit them best, and lets categories split and merge;
5. forgetting.py drops what the learner's limits don't let it keep.
"""

import math
import threading
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from itertools import pairwise, repeat
from typing import TYPE_CHECKING, Any

import numpy as np
from attrs import evolve
from numba.core import event

from incremental_pos import base
from incremental_pos._native.arrays import copied, pack_json, unpack_json
from incremental_pos._native.table import LEFT, reindexed
from incremental_pos.ages import parse_age
from incremental_pos.corpus.block import Block, Tagging, check_words
from incremental_pos.errors import InputError, SettingError
from incremental_pos.model import predict
from incremental_pos.model.categories.points import JOINED
from incremental_pos.model.categories.tagger import Tagger
from incremental_pos.model.chores import do_chore, new_events
from incremental_pos.model.compiling import CompileBeside
from incremental_pos.model.embedding.features import Features
from incremental_pos.model.events import learn_utterances
from incremental_pos.model.format_1 import upgrade_learner
from incremental_pos.model.forms import Forms
from incremental_pos.model.interrupts import uninterrupted
from incremental_pos.model.memory.schedule import check_ages, limit_by_age
from incremental_pos.model.memory.stores import BOUNDARY
from incremental_pos.model.salience.ranking import LiveRanking
from incremental_pos.model.settings import Settings
from incremental_pos.model.snapshot import Snapshot, take_snapshot
from incremental_pos.model.state import GROW, RECORD, live_words, new_state, with_room
from incremental_pos.model.state_arrays import copied_state, state_arrays, stored_state
from incremental_pos.model.substitutes.sampling import enumerate_substitutes
from incremental_pos.model.surprisal import surprisals
from incremental_pos.settings.parsing import as_dict

if TYPE_CHECKING:
    from river.base import Clusterer

    from incremental_pos.model.categories.clusterer import PluggedClusterer

_NO_PREDICTIONS = np.zeros((0, 2), np.int32)
event.register("numba:compile", CompileBeside())


class Learner(base.SlotFilling, base.Probabilities, base.Scoring, base.Lineage, base.Storable):
    """Discovers categories of words from utterances alone, in one pass.

    Words that could fill the same slots are drawn together on a sphere. Each word joins the category that
    its vector, neighbours, spelling and salient contexts fit best. The learner starts with one category;
    k-means proposes splits, and a split stays when the input pays for it. The manual's page "The model" has
    the equations. Threads may share a learner.

    Args:
        settings: A `Settings`.
        values: Its fields by name, as in `Learner(categories=20, memory={"words": 500})`.
            `clusterer` also takes any `river.base.Clusterer`.

    Attributes:
        lineage: Every split and merge so far.

    Example:
        >>> learner = Learner(categories=2)
        >>> learner.learn_one("look at the dog".split())
        >>> len(learner.predict_one("look at the wug".split()))
        4

    References:
        Cassani, Grimm, Daelemans and Gillis (2015). Which distributional cues help the most?
        Maron, Lamar and Bienenstock (2010). Sphere embedding: an application to part-of-speech induction.
        Yatbaz, Sert and Yuret (2012). Learning syntactic categories using paradigmatic representations.
        Razdan. Substitute-space embeddings for label-free syntax.
    """

    settings: Settings
    settings_class, snapshot_class, may_decline = Settings, Snapshot, False

    def __init__(self, settings: Settings | None = None, **values: Any) -> None:
        if isinstance(settings, Settings) and "preset" in values:
            raise SettingError(
                "A preset can't go on top of other settings. Give it alone, or to Settings.of."
            )
        super().__init__(settings, **values)
        self.state, self.forms = new_state(self.settings), Forms()
        self._lineage: list[base.LineageEvent] = []
        self._features, self._ranking = Features(self.settings.embedding), LiveRanking()
        self._lock, self._needs_ages = threading.RLock(), limit_by_age(self.settings)
        self._stepwise = bool(self._features) or self.state.point_kind >= JOINED
        self._starts, self._age = np.zeros(2, np.int64), np.zeros(1)
        self._most_forms = 1000
        self._plugged: PluggedClusterer | None = None
        if self.settings.clusterer != "default":
            from incremental_pos.model.categories import clusterer

            given = values.get("clusterer", "")
            model = clusterer.named_clusterer(self.settings) if isinstance(given, str) else given.clone()
            self._plugged = clusterer.PluggedClusterer(model, self.settings)

    @property
    def utterances(self) -> int:
        return int(self.state.clock["utterances"][0])

    @property
    def tokens(self) -> int:
        return int(self.state.clock["tokens"][0])

    @property
    def age_months(self) -> float | None:
        """The age at the last utterance."""
        age = float(self.state.clock["age"][0])
        return None if math.isnan(age) else age

    @property
    def lineage(self) -> list[base.LineageEvent]:
        return self._lineage.copy()

    @property
    def clusterer(self) -> "Clusterer | None":
        """The river estimator that proposes splits. Each category has a copy of its own."""
        from incremental_pos.model.categories.clusterer import WeightedKMeans

        return self._plugged.model if self._plugged else WeightedKMeans()

    @clusterer.setter
    def clusterer(self, model: "Clusterer") -> None:
        if not self._plugged or Settings.of({"clusterer": model}).clusterer != self.settings.clusterer:
            raise SettingError(f"This learner's clusterer is {self.settings.clusterer}, and can't change.")
        self._plugged.model = model.clone()

    def learn_one(self, words: Sequence[str], age_months: float | str | None = None) -> None:
        """Learns from one utterance.

        Args:
            words: A list of strings, used exactly as they are spelled.
            age_months: The child's age, in months or as in "2;6". Only limits that grow with age need it.
        """
        age = (
            math.nan
            if age_months is None
            else parse_age(age_months)
            if isinstance(age_months, str)
            else age_months
        )
        with self._lock:
            forms = self.forms.encode(check_words(words))
            self._starts[1], self._age[0] = len(forms), age
            self._learn(forms, self._starts, self._age, _NO_PREDICTIONS)

    def learn_block(self, block: Block, prequential: bool = False) -> Tagging | None:
        """With `prequential`, also returns each utterance's categories just before it was learned."""
        predictions = np.zeros((len(block.tokens) if prequential else 0, 2), np.int32)
        with self._lock:
            self._learn(
                self.forms.encode(block.vocabulary)[block.tokens], block.starts, block.ages, predictions
            )
        return Tagging(predictions[:, 0].copy(), predictions[:, 1] > 0) if prequential else None

    def _learn(
        self, forms: np.ndarray, starts: np.ndarray, ages: np.ndarray, predictions: np.ndarray
    ) -> None:
        if self._needs_ages:
            check_ages(self._needs_ages, ages)
        if self._stepwise:
            for index, (start, stop) in enumerate(pairwise(starts.tolist())):
                self._learn_stepwise(forms[start:stop], ages[index : index + 1], predictions[start:stop])
        else:
            self._run(forms, starts, ages, predictions)
        if len(self.forms) > self._most_forms:
            self._drop_forgotten_forms()

    def _learn_stepwise(self, forms: np.ndarray, age: np.ndarray, predictions: np.ndarray) -> None:
        """One utterance, for the models that take steps in Python which can't be begun again."""
        block = Block(self.forms.spellings, forms, np.array([0, len(forms)]), age)
        if len(predictions):
            tagging = self.tag(Block.of(block.utterances()))
            predictions[:, 0], predictions[:, 1] = tagging.categories, tagging.known
        with uninterrupted():
            if self._features:
                features = self.state.features[: len(forms)] = self._features.hear(block)
                if (needed := int(features.max(initial=0)) + 1) > len(self.state.embedding.vectors):
                    self.state = with_room(self.state, 0, 2 * needed)
            self._run(forms, block.starts, age, _NO_PREDICTIONS)

    def _run(self, forms: np.ndarray, starts: np.ndarray, ages: np.ndarray, predictions: np.ndarray) -> None:
        """Runs the compiled event loop, and does the chores that it stops for."""
        done = 0
        try:
            while done < len(ages):
                done, chores = learn_utterances(
                    self.state, forms, starts, ages, self.forms.traits, predictions, done
                )
                if chores:
                    self._do_chores(chores, int(starts[done + 1] - starts[done]) if chores & GROW else 1)
        except KeyboardInterrupt:
            self._do_chores(
                int(self.state.clock["chores"][0]) | RECORD, 1
            )  # So as to stop between utterances.
            raise

    def _do_chores(self, chores: int, length: int) -> None:
        while chores:
            if chores & RECORD:
                self._lineage += new_events(self.state, self.forms, len(self._lineage))
                chores &= ~RECORD
            elif chores & GROW:
                self.state = with_room(self.state, length)
                chores = int(self.state.clock["chores"][0])
            else:
                chores = do_chore(self.state, chores, self.settings, self._plugged)

    def predict_one(self, words: Sequence[str]) -> list[int]:
        """A category for each word, one never heard before too."""
        tokens, starts = np.arange(len(check_words(words)), dtype=np.int32), np.array([0, len(words)])
        with self._lock:
            return self._categorise(self._text(words, tokens, starts)).tolist()

    def tag(self, block: Block) -> Tagging:
        with self._lock:
            text = self._text(block.vocabulary, block.tokens, block.starts)
            return Tagging(self._categorise(text), text.known())

    def predict_proba_block(self, block: Block) -> np.ndarray:
        with self._lock:
            text, count = self._text(block.vocabulary, block.tokens, block.starts), self.n_categories
            chances = predict.grade(self._tagger, text, count or predict.category_bound(self._tagger))
            return predict.share_votes(self.state, text, chances)

    def _categorise(self, text: predict.Text) -> np.ndarray:
        return predict.take_votes(self.state, text, predict.categorise(self._tagger, text))

    def score_block(self, block: Block) -> base.Surprisals:
        """An unheard word's surprisal is that of `unheard_share`, which all such words have between them."""
        with self._lock:
            rows = self._rows(block.vocabulary)
            return surprisals(self.state, predict.Text.of(block.vocabulary, rows, block.tokens, block.starts))

    @property
    def unheard_share(self) -> float:
        """The chance that the next word is one that the learner doesn't know."""
        return float(self.state.predictor.progress["unheard_share"][0])

    @property
    def _tagger(self) -> Tagger:
        return self.state.categories.counts.tagger

    def _rows(self, words: Sequence[str]) -> np.ndarray:
        rows = np.fromiter(map(self.forms.get, words, repeat(-1)), np.int32, len(words))
        predict.find_rows(self.state, rows)
        return rows

    def _text(self, vocabulary: Sequence[str], tokens: np.ndarray, starts: np.ndarray) -> predict.Text:
        rows = self._rows(vocabulary)
        predict.refresh_tagger(self.state, rows)
        return predict.Text.of(vocabulary, rows, tokens, starts)

    def salient_contexts(self, n: int | None = None) -> list[tuple[str, float]]:
        """The salient contexts and their scores, highest first. It is cheap to ask after each utterance."""
        with self._lock:
            return self._ranking.read(self.state.salience, self.state.memory, self.forms.spellings, n)

    def lexicon(self) -> tuple[list[str], np.ndarray]:
        """The words in memory, and their rows."""
        with self._lock:
            rows = live_words(self.state)
            forms = self.state.memory.words.rows["parent"][rows, LEFT]
            return list(map(self.forms.spellings.__getitem__, forms.tolist())), rows

    def substitutes(self, words: Sequence[str], position: int, n: int = 10) -> list[tuple[str, float]]:
        """The likeliest words for one slot of an utterance, exactly, with their probabilities there."""
        if not 0 <= position < len(check_words(words)):
            raise InputError(
                f"Position {position} is not in an utterance of {len(words)} words; the first is 0."
            )
        with self._lock:
            (spellings, rows), memory = self.lexicon(), self.state.memory
            utterance, likelihoods = (
                np.array([BOUNDARY, *self._rows(words).tolist(), BOUNDARY]),
                np.zeros(len(memory.words.rows)),
            )
            enumerate_substitutes(self.state.substitutes.model, memory, utterance, position + 1, likelihoods)
        shares = likelihoods[rows] / (likelihoods.sum() or 1)
        return [(spellings[index], float(shares[index])) for index in np.argsort(-shares, kind="stable")[:n]]

    def snapshot(self) -> Snapshot:
        """What the learner knows now, frozen: light to keep, and able to tag."""
        with self._lock:
            # The clusterings of tokens tag by substitutes, which takes the whole language model.
            whole = self.to_arrays() if self.state.point_kind >= JOINED else {}
            return take_snapshot(self.state, *self.lexicon(), self.age_months, self.n_categories, whole)

    def copy(self) -> "Learner":
        """An independent learner in the same state, to be fed other input."""
        twin = type(self)(self.settings)
        with self._lock:
            twin.state = copied_state(self.state, twin.state)
            twin.forms = Forms(self.forms.spellings, self.forms.traits.copy())
            twin._lineage, twin._features = self.lineage, deepcopy(self._features)
        twin.__setstate__(self._plugged.model if self._plugged else None)
        return twin

    def iter_arrays(self) -> Iterator[tuple[str, np.ndarray]]:
        """The whole state, as named arrays of numbers. Equal learners give equal arrays."""
        with self._lock:
            about = {"settings": as_dict(self.settings), "words": self.lexicon()[0], "lineage": self._lineage}
            yield "about", pack_json(about | {"suffixes": self._features.to_json()})
            yield from state_arrays(self.state)

    def to_arrays(self) -> dict[str, np.ndarray]:
        return dict(self.iter_arrays())

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Learner":
        arrays = upgrade_learner(arrays)
        about = unpack_json(arrays["about"])
        learner = cls(Settings.of(about["settings"]))
        learner.state, learner.forms = stored_state(learner.settings, about["words"], arrays)
        learner._lineage = [base.LineageEvent(*row[:6], *map(tuple, row[6:])) for row in about["lineage"]]
        learner._features.restore(about["suffixes"])
        return learner

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_arrays, (self.to_arrays(),), self._plugged and self._plugged.model

    def __setstate__(self, clusterer: "Clusterer | None") -> None:
        if self._plugged:
            self._plugged.model = clusterer

    def __repr__(self) -> str:
        count = self.state.categories.progress["categories"][0]
        return f"<Learner with {count} categor{'y' if count == 1 else 'ies'}, after {self.tokens:,} tokens>"

    def _drop_forgotten_forms(self) -> None:
        spellings, rows = self.lexicon()
        self._most_forms = 3 * len(rows) + 1000
        if len(self.forms) > 2 * len(rows) + 1000:
            memory = self.state.memory
            words = evolve(memory.words, rows=copied(memory.words.rows))
            words.rows["parent"][rows, LEFT] = np.arange(len(rows))
            state = evolve(self.state, memory=evolve(memory, words=reindexed(words)))
            self.state, self.forms = state, Forms(spellings, self._tagger.entries["traits"][rows])
