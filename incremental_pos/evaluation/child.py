"""What a learner makes of the child's own utterances."""

from typing import Literal, get_args

import numpy as np
from attrs import frozen

from incremental_pos.base import Surprisals
from incremental_pos.evaluation.confusion import share

Model = Literal["surprisal", "category_surprisal", "ngram_surprisal"]
MODELS: tuple[Model, ...] = get_args(Model)
# One for each utterance. A model that the learner lacks has NaN.
ANSWER = np.dtype(
    [
        ("tokens", "i2"),
        ("known", "i2"),  # How many of its words the learner knew.
        ("has_other_order", "?"),  # Whether its words have another order,
        ("has_new_pair", "?"),  # and whether two heard words stand in it as they never did in the input.
        ("bits", "f4", len(MODELS)),  # The surprisal of its known words and its end.
        ("wins", "f2", len(MODELS)),  # 1 if it was less surprising than the other order; a tie is half.
    ]
)
_TIE = 1e-4  # Bits. The same chances, summed in another order, differ by less.


def answers(lengths: np.ndarray, known: np.ndarray, surprisals: Surprisals) -> np.ndarray:
    """From the scores of utterances of these lengths, each followed by itself in another order.

    All unknown words have one share of the probability between them, so none has a surprisal of its own.
    That share is largest in a young or forgetful learner, which would look the least surprised if they
    counted. They cost both orders the same, so the comparison of orders keeps them.
    """
    ends = np.repeat(lengths, 2).cumsum()
    firsts = np.concatenate([[0], ends[:-1]]) + np.arange(len(ends))
    counted = np.insert(known, ends, True)
    found = np.zeros(len(lengths), ANSWER)
    found["tokens"], found["known"] = lengths, np.add.reduceat(counted, firsts, dtype=int)[::2] - 1
    for model, bits in enumerate(surprisals):
        if bits is None:
            found["bits"][:, model] = found["wins"][:, model] = np.nan
            continue
        found["bits"][:, model] = np.add.reduceat(np.where(counted, bits, 0), firsts)[::2]
        real, moved = np.add.reduceat(bits, firsts).reshape(-1, 2).T
        found["wins"][:, model] = 0.5 + 0.5 * (real < moved - _TIE) - 0.5 * (moved < real - _TIE)
    return found


@frozen(eq=False)
class ChildAnswers:
    """The `ANSWER`s for the child's latest utterances."""

    rows: np.ndarray

    def tested(self, new_pair: bool) -> np.ndarray:
        movable = self.rows["has_other_order"]
        return movable & self.rows["has_new_pair"] if new_pair else movable

    def word_order(self, model: Model, new_pair: bool) -> float:
        wins = self.rows["wins"][:, MODELS.index(model)][self.tested(new_pair)]
        return share(wins.sum(dtype=float), len(wins))

    def surprisal(self, model: Model) -> float:
        return share(
            self.rows["bits"][:, MODELS.index(model)].sum(dtype=float), self.total("known") + len(self.rows)
        )

    def total(self, field: str) -> int:
        return int(self.rows[field].sum())
