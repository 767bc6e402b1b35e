"""Does the child use the same words in two frames, as often as the input does and as the learner expects?"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from incremental_pos import base
from incremental_pos.corpus.block import Block
from incremental_pos.errors import InputError, SettingError
from incremental_pos.runs.draws import uniform_at
from incremental_pos.runs.stored_run import StoredRun

Slot = tuple[list[str], list[str]]  # The words before it, and those after.


class Uses(NamedTuple):
    """The times that a word stood in one of the two frames, in order."""

    words: np.ndarray  # of strings
    frames: np.ndarray  # 0 or 1
    utterances: np.ndarray

    @classmethod
    def of(cls, block: Block, frames: Sequence[list[Slot]]) -> "Uses":
        places, which = np.nonzero(np.column_stack([_fills(block, frame) for frame in frames]))
        utterances = block.starts.searchsorted(places, side="right") - 1
        return cls(np.array(block.vocabulary, object)[block.tokens[places]], which, utterances)

    def counts(self, words: pd.Index, chosen: np.ndarray) -> np.ndarray:
        """By word and frame, among the chosen uses."""
        rows = words.get_indexer(pd.Index(self.words[chosen], dtype=object))
        cells = 2 * rows + self.frames[chosen]
        return np.bincount(cells[rows >= 0], minlength=2 * len(words)).reshape(-1, 2)


def productivity(run: StoredRun, numbers: Sequence[int], written: Sequence[str]) -> Iterator[pd.DataFrame]:
    """For each of these snapshots, two rows for every word that the child had used in either frame."""
    frames, (child, said_by) = _frames(run, written), run.child_speech()
    said = Uses.of(child.block, frames)
    heard = Uses.of(run.replay.heard_by(run.replay.heard.utterances).block, frames)
    for frame, text in enumerate(written):
        if frame not in said.frames and frame not in heard.frames:
            raise InputError(f"Neither the child nor the input of {run.path} has the frame {text!r}.")
    if not len(said.words):
        raise InputError(f"The child in {run.path} never uses {written[0]!r} or {written[1]!r}.")
    draws = uniform_at(np.arange(len(heard.words)), "matched sample")
    first_ages = pd.Series(child.block.ages[said.utterances], [said.words, said.frames])
    first_ages = first_ages[~first_ages.index.duplicated()]
    for number in numbers:
        spoken, by_now = said.utterances < said_by[number], heard.utterances < run.points[number].utterances
        words = pd.Index(list(dict.fromkeys(said.words[spoken])), dtype=object)
        own, everything = said.counts(words, spoken), heard.counts(words, by_now)
        # For each word, as many of its uses in the input as the child has, at random.
        candidates = pd.Series(draws[by_now], heard.words[by_now])
        ranks = candidates.groupby(level=0).rank().to_numpy()
        wanted = pd.Series(own.sum(axis=1), words).reindex(candidates.index, fill_value=0).to_numpy()
        sample = heard.counts(words, np.flatnonzero(by_now)[ranks <= wanted])
        unmatched = np.repeat(everything.sum(axis=1) < own.sum(axis=1), 2)
        columns = {
            "word": words.repeat(2),
            "frame": [*written] * len(words),
            "child_count": own.ravel(),
            "child_both": own.all(axis=1).repeat(2),
            "first_use_age_months": first_ages.reindex(
                pd.MultiIndex.from_product([words, [0, 1]])
            ).to_numpy(),
            "input_count": everything.ravel(),
            "sample_count": pd.Series(sample.ravel(), dtype="Int64").mask(unmatched),
            "sample_both": pd.Series(sample.all(axis=1).repeat(2), dtype="boolean").mask(unmatched),
        }
        if run.replay.offers(base.Scoring):
            columns |= _expectations(run.replay.learner_after(run.points[number].utterances), frames, words)
        yield pd.DataFrame(columns)


def _frames(run: StoredRun, written: Sequence[str]) -> list[list[Slot]]:
    frames = [[run.slot(text) for text in frame.split("|")] for frame in written]
    if any(slot == ([], []) for frame in frames for slot in frame):
        raise SettingError('A frame needs a word beside its _, as in "the _".')
    slots = [slot for frame in frames for slot in frame]
    if any(slots.count(slot) > 1 for slot in slots):
        raise SettingError(f"The frames {written[0]!r} and {written[1]!r} must differ.")
    return frames


def _fills(block: Block, frame: list[Slot]) -> np.ndarray:
    """For each token, whether it stands in one of these slots."""
    numbers = {word: number for number, word in enumerate(block.vocabulary)}
    utterances = np.repeat(np.arange(len(block)), np.diff(block.starts))
    places, found = np.arange(len(block.tokens)), np.zeros(len(block.tokens), bool)
    for before, after in frame:
        fits = places
        for distance, word in [*enumerate(before, -len(before)), *enumerate(after, 1)]:
            fits = fits[(fits + distance >= 0) & (fits + distance < len(places))]
            there = fits + distance
            fits = fits[
                (block.tokens[there] == numbers.get(word, -1)) & (utterances[there] == utterances[fits])
            ]
        found[fits] = True
    return found


def _expectations(learner: base.Learner, frames: list[list[Slot]], words: pd.Index) -> dict[str, np.ndarray]:
    """Each word's surprisal in each frame, given the frame, among all the words that the learner knows."""
    lexicon = base.require(learner.snapshot(), base.Lexicon, "The expectation of a pairing").words
    rows, found = pd.Index(lexicon, dtype=object).get_indexer(words), []
    for frame in frames:
        chances = []
        for before, after in frame:
            block = Block.of([*before, word, *after] for word in lexicon)
            surprisals = base.checked_scores(
                base.require(learner, base.Scoring, "Surprisal"), block
            )._asdict()
            models = [name for name, bits in surprisals.items() if bits is not None]
            # The frame opens an utterance, which need not end with it.
            bits = np.array([surprisals[name] for name in models]).reshape(len(models), len(lexicon), -1)
            chances.append(2 ** -bits[:, :, :-1].sum(axis=2))
        either = np.sum(chances, axis=0)
        found.append(
            np.where(rows >= 0, -np.log2(either / either.sum(axis=1, keepdims=True))[:, rows], np.nan)
        )
    return dict(zip(models, np.stack(found, axis=2).reshape(len(models), -1), strict=True))
