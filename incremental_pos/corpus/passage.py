"""Utterances on their way from a reader to a block. Columns are much cheaper than an object for each."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice
from operator import attrgetter

import numpy as np
from attrs import Factory, define

from incremental_pos.corpus.block import Block
from incremental_pos.corpus.transcript import Speaker
from incremental_pos.corpus.utterance import Utterance

_MOST_GATHERED = 512
_ORIGIN = attrgetter("transcript", "age_months", "child")


@define
class Passage:
    """The selected utterances in a stretch of one transcript, and the target child's that were left out."""

    transcript: str
    age_months: float | None
    child: str | None
    speakers: list[Speaker] = Factory(list)
    words: list[list[str]] = Factory(list)
    tags: list[list[str] | None] = Factory(list)
    child_words: list[list[str]] = Factory(list)
    child_positions: list[int] = Factory(list)  # How many utterances of the whole input came before each.

    def utterances(self) -> list[Utterance]:
        age, child, name = self.age_months, self.child, self.transcript
        rows = zip(self.speakers, self.words, self.tags, strict=True)
        return [Utterance(words, tags, code, age, child, name, role) for (code, role), words, tags in rows]


def passages_of(utterances: Iterable[Utterance]) -> Iterator[Passage]:
    for (name, age, child), alike in groupby(utterances, _ORIGIN):
        while some := list(islice(alike, _MOST_GATHERED)):
            speakers, words = [(u.speaker, u.role) for u in some], [u.words for u in some]
            yield Passage(name, age, child, speakers, words, [u.tags for u in some])


def utterances_of(passages: Iterable[Passage]) -> Iterator[Utterance]:
    return chain.from_iterable(map(Passage.utterances, passages))


def block_of(passages: Sequence[Passage]) -> Block:
    utterances = list(chain.from_iterable(passage.words for passage in passages))
    ages = np.array([passage.age_months for passage in passages], float)
    return Block.of_words(
        chain.from_iterable(utterances),
        np.fromiter(chain([0], map(len, utterances)), np.int64).cumsum(),
        ages.repeat([len(passage.words) for passage in passages]),
    )
