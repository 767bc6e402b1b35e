"""What one run's learner hears, in what order, when it is looked at, and what it is tested on."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from attrs import evolve, frozen

from incremental_pos.errors import InputError, SettingError
from incremental_pos.runs.child_speech import ChildSpeech
from incremental_pos.runs.draws import uniform_at
from incremental_pos.runs.encoding import BLOCK_TOKENS, BlockFile, EncodedCorpus, GoldBlock
from incremental_pos.runs.plan import Order, Plan, RunSettings
from incremental_pos.runs.points import Place
from incremental_pos.runs.schedule import full_snapshots, places_at, snapshot_stops

MOST_TEST_TOKENS = 10_000


@frozen(eq=False)
class Curriculum:
    corpus: EncodedCorpus
    heard: BlockFile
    sample: GoldBlock
    places: list[Place]  # One for each snapshot.
    full: list[int]  # The numbers of the snapshots that are stored and get every measure.
    child: ChildSpeech  # With its positions among the utterances that are heard,
    transcript_starts: np.ndarray  # as these are.

    @classmethod
    def of(
        cls, corpus: EncodedCorpus, plan: Plan, settled: Sequence[int] = (), full: Sequence[int] = ()
    ) -> "Curriculum":
        """`settled` and `full` are those of a run that is being resumed: new stops come only after them."""
        if not corpus.blocks.tokens:
            raise InputError("There is nothing to learn from: the input options leave no utterances.")
        as_read = not plan.run.holdout and plan.run.order == Order(seed=plan.run.order.seed)
        heard = corpus.blocks if as_read else BlockFile(_arranged(corpus, plan.run))
        if not heard.tokens:
            raise InputError("There is nothing to learn from: every utterance is held out.")
        last = settled[-1] if settled else 0
        stops = [*settled, *(stop for stop in snapshot_stops(heard, plan.run) if stop > last)]
        full = [*full, *(number for number in full_snapshots(len(stops), plan) if number >= len(settled))]
        sample = heldout_sample(corpus.blocks, plan.run.holdout)
        heard_by = _heard_by(corpus, heard, plan.run)
        child = evolve(corpus.child, positions=heard_by[corpus.child.positions])
        starts = heard_by[np.cumsum([fingerprint.utterances for fingerprint in corpus.fingerprints])]
        return cls(corpus, heard, sample, places_at(heard, stops), full, child, starts)

    @property
    def stops(self) -> list[int]:
        return [place.utterances for place in self.places]

    def first_uses(self) -> dict[str, Place]:
        """Each word that the child said, with the child's age and the input so far when it first did."""
        firsts = self.child.first_utterances()
        places = places_at(self.heard, self.child.positions[firsts].tolist())
        said = zip(self.child.block.vocabulary, places, self.child.block.ages[firsts].tolist(), strict=True)
        return {word: Place.of(place.utterances, place.tokens, age) for word, place, age in said}

    def is_chronological(self) -> bool:
        """Whether there are ages, and none is below an earlier one."""
        latest = np.empty(0)
        for gold in self.heard:
            ages = np.concatenate([latest, gold.block.ages[~np.isnan(gold.block.ages)]])
            if (np.diff(ages) < 0).any():
                return False
            latest = ages[-1:]
        return len(latest) > 0


def _arranged(corpus: EncodedCorpus, run: RunSettings) -> Iterable[GoldBlock]:
    gold_blocks = without_heldout(corpus.blocks, run.holdout)
    if run.order.utterances != "given":
        sizes = [fingerprint.utterances for fingerprint in corpus.fingerprints]
        transcripts = np.repeat(np.arange(len(sizes)), sizes)
        learned = holdout_draws(0, len(transcripts)) >= run.holdout
        gold_blocks = reorder_utterances(GoldBlock.join(list(gold_blocks)), transcripts[learned], run.order)
    return shuffle_words(gold_blocks, run.order.seed) if run.order.shuffle_words else gold_blocks


def _heard_by(corpus: EncodedCorpus, heard: BlockFile, run: RunSettings) -> np.ndarray:
    """For each number of the corpus's utterances, how many the learner has heard by then."""
    learned = holdout_draws(0, corpus.blocks.utterances) >= run.holdout
    if run.order.utterances == "given":
        return np.concatenate([[0], learned.cumsum()])
    # A reordered learner keeps step with the child by tokens, as its age does.
    real, reordered = (np.concatenate([gold.lengths for gold in each]) for each in (corpus.blocks, heard))
    return reordered.cumsum().searchsorted(np.concatenate([[0], (real * learned).cumsum()]), side="right")


def holdout_draws(first: int, stop: int) -> np.ndarray:
    """An utterance is held out if its draw is below the share. No setting or seed has a say in the draw."""
    return uniform_at(np.arange(first, stop), "held out")


def without_heldout(blocks: BlockFile, share: float) -> Iterator[GoldBlock]:
    for end, gold in blocks.cut():
        yield gold.take(np.flatnonzero(holdout_draws(end - len(gold), end) >= share))


def heldout_sample(blocks: BlockFile, share: float) -> GoldBlock:
    """The held-out utterances with the lowest draws, up to MOST_TEST_TOKENS: an even sample of all ages."""
    sample, sample_draws, bar = GoldBlock.join([]), np.empty(0), share
    for end, gold in blocks.cut():
        draws = holdout_draws(end - len(gold), end)
        entering = np.flatnonzero(draws < bar)
        sample = GoldBlock.join([sample, gold.take(entering)])
        sample_draws = np.concatenate([sample_draws, draws[entering]])
        ranked = sample_draws.argsort()
        fitting = np.searchsorted(sample.lengths[ranked].cumsum(), MOST_TEST_TOKENS, side="right")
        if fitting < len(ranked):
            bar = sample_draws[ranked[fitting]]
            kept = np.flatnonzero(sample_draws < bar)
            sample, sample_draws = sample.take(kept), sample_draws[kept]
    return sample


def reorder_utterances(whole: GoldBlock, transcripts: np.ndarray, order: Order) -> Iterator[GoldBlock]:
    """`transcripts` numbers each utterance's transcript.

    The learner still grows up in the real order: after n tokens it is as old as the child was after
    n tokens. So a control shares the real run's age axis, and limits that grow with age still grow.
    """
    ranked = _ranking(transcripts, order)
    heard = whole.lengths[ranked].cumsum()
    ages = whole.block.ages[np.searchsorted(whole.block.starts[1:], heard)]
    cuts = np.flatnonzero(np.diff(heard // BLOCK_TOKENS)) + 1
    for utterances, their_ages in zip(np.split(ranked, cuts), np.split(ages, cuts), strict=True):
        gold = whole.take(utterances)
        yield evolve(gold, block=evolve(gold.block, ages=their_ages))


def shuffle_words(gold_blocks: Iterable[GoldBlock], seed: int) -> Iterator[GoldBlock]:
    """Each word keeps its tag, and stays in its utterance."""
    done = 0
    for gold in gold_blocks:
        draws = uniform_at(done + np.arange(len(gold.tags)), "words", seed)
        places = np.lexsort((draws, np.repeat(np.arange(len(gold)), gold.lengths)))
        yield GoldBlock(evolve(gold.block, tokens=gold.block.tokens[places]), gold.tags[places])
        done += len(places)


def _ranking(transcripts: np.ndarray, order: Order) -> np.ndarray:
    positions = np.arange(len(transcripts))
    if order.utterances == "reversed":
        return positions[::-1]
    if order.utterances == "shuffled":
        return uniform_at(positions, "utterances", order.seed).argsort(kind="stable")
    if len(np.unique(transcripts)) == 1:
        raise SettingError(
            "The input is one transcript, so order.utterances=shuffled_transcripts would change nothing."
        )
    return uniform_at(transcripts, "transcripts", order.seed).argsort(kind="stable")
