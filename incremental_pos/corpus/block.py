"""Utterances in bulk, as the kernels take them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set, Sized
from itertools import count
from typing import Any

import numpy as np
from attrs import frozen

from incremental_pos.ages import parse_age
from incremental_pos.corpus.utterance import LONGEST_UTTERANCE, Utterance
from incremental_pos.errors import InputError

DECLINED = -1  # In place of a category, for a token that a learner leaves uncategorised.


def check_words(words: Sequence[str]) -> Sequence[str]:
    """A string is a sequence too, and would silently be learned letter by letter."""
    if isinstance(words, str):
        raise InputError(f"An utterance is a list of words, not the string {words[:40]!r}. Use text.split().")
    if type(words) is not list and (isinstance(words, Mapping | Set | bytes) or not isinstance(words, Sized)):
        hint = " Give its .words." * isinstance(words, Utterance)
        raise InputError(f"An utterance is a list of words, not a {type(words).__name__}.{hint}")
    if len(words) > LONGEST_UTTERANCE:
        raise InputError(f"An utterance has {len(words):,} words; the limit is {LONGEST_UTTERANCE:,}.")
    return words


@frozen(eq=False)
class Block:
    """Utterance i is `tokens[starts[i] : starts[i + 1]]`, as indices into `vocabulary`."""

    vocabulary: Sequence[str]
    tokens: np.ndarray  # int32
    starts: np.ndarray  # int64, from 0 to len(tokens)
    ages: np.ndarray  # float64, months for each utterance; NaN where unknown

    @classmethod
    def of(
        cls, utterances: Iterable[Sequence[str] | Utterance], ages: Sequence[float | str | None] | None = None
    ) -> "Block":
        """From lists of words, or from what `read` yields, with its ages. An age may be as in "2;6"."""
        # Words are copied as they come, since a generator may reuse its list.
        words: list[str] = []
        starts, own_ages = [0], {}
        for utterance in utterances:
            if type(utterance) is not list or len(utterance) > LONGEST_UTTERANCE:
                if isinstance(utterance, Utterance):
                    own_ages[len(starts) - 1], utterance = utterance.age_months, utterance.words
                check_words(utterance)
            words += utterance if type(utterance) is list else list(utterance)
            starts.append(len(words))
        months = np.full(len(starts) - 1, np.nan)
        if ages is None:
            months[list(own_ages)] = list(own_ages.values())
        elif len(ages) == len(months):
            months[:] = [parse_age(age) if isinstance(age, str) else age for age in ages]
        else:
            raise InputError(f"{len(ages)} ages were given for {len(months)} utterances.")
        return cls.of_words(words, np.array(starts, np.int64), months)

    @classmethod
    def of_words(cls, words: Iterable[str], starts: np.ndarray, ages: np.ndarray) -> "Block":
        """From the words of all the utterances, end to end."""
        index: defaultdict[str, int] = defaultdict(count().__next__)
        try:
            tokens = np.fromiter(map(index.__getitem__, words), np.int32, starts[-1])
        except TypeError:
            raise InputError("A word is a string, and an utterance is a list of words.") from None
        return cls(list(index), tokens, starts, ages)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def split(self, values: list[Any]) -> list[list[Any]]:
        """Values for the tokens, as one list for each utterance."""
        starts = self.starts.tolist()
        return list(map(values.__getitem__, map(slice, starts, starts[1:])))

    def utterances(self) -> list[list[str]]:
        """The words again, as one list for each utterance."""
        return self.split(list(map(self.vocabulary.__getitem__, self.tokens.tolist())))

    def part(self, first: int, stop: int) -> "Block":
        """Utterances from `first` up to `stop`, sharing this block's vocabulary."""
        starts = self.starts[first : stop + 1]
        tokens = self.tokens[starts[0] : starts[-1]]
        return Block(self.vocabulary, tokens, starts - starts[0], self.ages[first:stop])


@frozen(eq=False)
class Tagging:
    """What a learner makes of a block, token by token."""

    categories: np.ndarray  # int32, or DECLINED
    known: np.ndarray | None  # bool: the word was in the learner's lexicon. None if it can't say.
