"""New input, tagged or scored by a run's learner, as JSON lines or CoNLL-U."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby, islice, pairwise, repeat
from typing import Any

import numpy as np

from incremental_pos import base
from incremental_pos.corpus import Selection, Utterance, conllu_writer
from incremental_pos.corpus.block import DECLINED, Block
from incremental_pos.corpus.passage import Passage
from incremental_pos.evaluation.confusion import extent
from incremental_pos.runs.encoding import take
from incremental_pos.runs.json_lines import MILLION, Text, decimals, encode, joined, lines, listed
from incremental_pos.runs.new_input import read_blocks

_CELLS, _UTTERANCES = 1 << 19, 4096


def tags_as_jsonl(snapshot: base.Snapshot, inputs: Any, selection: Selection, graded: bool) -> Iterator[str]:
    grader = base.require(snapshot, base.Probabilities, "--probabilities") if graded else None
    for passages, block in read_blocks(inputs, selection):
        categories = base.checked_tag(snapshot, block).categories
        numbers = Text.of(list(map(str, range(DECLINED, extent(categories)))), categories - DECLINED)
        fields = {"words": _words(block), "categories": listed(numbers, block.starts)}
        if grader:
            fields["probabilities"] = listed(_probabilities(grader, block, categories), block.starts)
        yield lines(fields, _annotation(passages, with_tags=True))


def scores_as_jsonl(learner: base.Scoring, inputs: Any, selection: Selection, details: bool) -> Iterator[str]:
    for passages, block in read_blocks(inputs, selection):
        surprisals = base.checked_scores(learner, block)._asdict()
        fields, starts = {"words": _words(block)}, block.starts + np.arange(len(block.starts))
        for name, bits in surprisals.items():
            if bits is not None and (details or name != "ngram_surprisal"):
                fields[name] = listed(decimals(np.rint(bits.clip(0) * MILLION).astype(np.int64)), starts)
        if details and (known := base.checked_tag(learner, block).known) is not None:
            fields["known"] = listed(Text.of(["false", "true"], known), block.starts)
        yield lines(fields, _annotation(passages, with_tags=False) if details else "")


def _words(block: Block) -> Text:
    return listed(Text.of(list(map(encode, block.vocabulary)), block.tokens), block.starts)


def _annotation(passages: list[Passage], with_tags: bool) -> Text:
    """What the input itself says of each utterance."""
    text, pieces, sizes = cache(encode), [], []
    for passage in passages:
        tags = passage.tags if with_tags else repeat(None)
        for ((speaker, _), given), alike in groupby(zip(passage.speakers, tags, strict=False)):
            listing = "null" if given is None else f"[{', '.join(map(text, given))}]"
            piece = f', "speaker": {text(speaker)}, "age_months": {text(passage.age_months)}'
            pieces.append(f', "tags": {listing}{piece}' if with_tags else piece)
            sizes.append(len(list(alike)))
    return Text.of(pieces, np.repeat(np.arange(len(sizes)), sizes))


def _probabilities(snapshot: base.Probabilities, block: Block, categories: np.ndarray) -> Text:
    """Each chance is rounded down, and the token's own category gets what that leaves of 1."""
    tokens, columns, chances = chances_above(snapshot, block, 1 / MILLION)
    millionths = (chances * MILLION).astype(np.int64)
    left_over = MILLION - np.bincount(tokens, millionths, len(categories)).astype(np.int64)
    millionths += left_over[tokens] * (columns == categories[tokens])
    keys = Text.of([f'"{number}": ' for number in range(extent(columns))], columns)
    starts = np.concatenate([[0], np.bincount(tokens, minlength=len(categories)).cumsum()])
    return listed(joined(keys, decimals(millionths)), starts, "{}")


def chances_above(snapshot: base.Probabilities, block: Block, least: float) -> tuple[np.ndarray, ...]:
    """Tokens, categories and chances. The full table, which is mostly zeros, is made a little at a time."""
    step = max(_CELLS // (snapshot.n_categories or _CELLS // 1000), 1)
    cuts = np.unique([0, *block.starts.searchsorted(np.arange(step, len(block.tokens), step)), len(block)])
    found = []
    for first, stop in pairwise(cuts.tolist()):
        table = snapshot.predict_proba_block(take(block, slice(first, stop))[0])
        cells = np.flatnonzero(table >= least)
        rows, columns = np.divmod(cells, table.shape[1])
        found.append((rows + block.starts[first], columns, table.take(cells)))
    return tuple(map(np.concatenate, zip(*found, strict=True)))


def as_conllu(snapshot: base.Snapshot, inputs: Any, selection: Selection) -> Iterator[str]:
    def categorise(utterances: Iterable[Utterance]) -> Iterator[tuple[Utterance, list[int]]]:
        remaining = iter(utterances)
        while batch := list(islice(remaining, _UTTERANCES)):
            block = Block.of([list(map(str, utterance.words)) for utterance in batch])
            yield from zip(
                batch, block.split(base.checked_tag(snapshot, block).categories.tolist()), strict=True
            )

    return conllu_writer.as_conllu(inputs, selection, categorise)
