"""What the report's slider and search box show: a frame for each snapshot."""

from base64 import b64encode
from collections.abc import Sequence
from itertools import chain, repeat
from typing import Any

import numpy as np

from incremental_pos import base
from incremental_pos.plots.axes import position_label
from incremental_pos.plots.curves import spread
from incremental_pos.plots.genealogy import Census, generations
from incremental_pos.plots.hinton_diagram import Hinton
from incremental_pos.plots.history import history_spec
from incremental_pos.plots.pages import by_column
from incremental_pos.plots.snapshot_view import SnapshotView, contexts_spec, events_of
from incremental_pos.plots.study import Study
from incremental_pos.plots.tag_names import TagNames
from incremental_pos.plots.tree import MOST_CATEGORIES, Tree
from incremental_pos.plots.wordmap import MAPPED_WORDS, WordMap
from incremental_pos.runs.stored_run import StoredRun

# These bound the page's size, however long the run and however large its vocabulary.
_MOST_FRAMES, _MOST_WORD_FRAMES, _MOST_WORDS = 50, 240_000, 60_000
_CONTEXTS, _NEIGHBOURS = 25, 5
_NO_NEIGHBOUR = MAPPED_WORDS
_SCREEN_WIDTHS = (280, 330, 440, 560, 700, 880, 1080)
_PRINTED_HINTON = {"width": 680, "height": 880, "least_step": 9}
_PRINTED_CATEGORIES = 60  # With more, the tree's labels would be too small on one page.


def frame_numbers(run: StoredRun) -> list[int]:
    return [run.stored[index] for index in spread(len(run.stored), _MOST_FRAMES)]


def timeline(study: Study) -> dict[str, Any]:
    """Of a study of one run, with its start. It has only the charts that the learner's abilities allow."""
    run, early, numbers = study.runs[0], study.early[0], frame_numbers(study.runs[0])
    last, events = SnapshotView.of(run, numbers[-1]), events_of(run)
    tables = [*(view.confusion for view in early), *map(run.confusion, numbers)]
    hinton = Hinton.of_snapshots(tables, run.tag_names, shares=True) if any(map(np.any, tables)) else None
    word_map = WordMap(last) if isinstance(last.snapshot, base.Vectors) else None
    has_words, has_contexts = (isinstance(last.snapshot, each) for each in (base.Lexicon, base.Explanations))
    index = WordIndex(min(_MOST_WORDS, _MOST_WORD_FRAMES // len(numbers)))
    frames, censuses = list[dict[str, Any]](), list[Census]()
    order = dict.fromkeys(hinton.categories.tolist() if hinton else _by_size(last))
    # Backwards, so that the index has room for the words that are commonest in the end.
    stored = ((number, SnapshotView.of(run, number)) for number in numbers[-2::-1])
    for number, view in chain([(numbers[-1], last)], stored, zip(repeat(None), reversed(early))):
        age, earlier = view.point.age_months, generations(events[: view.events])
        order |= dict.fromkeys(view.categories)
        frame = {
            "number": number,
            "age": None if age is None else position_label("age", age),
            "tokens": view.point.tokens,
            "categories": by_column([row | {"generation": earlier[n]} for n, row in view.categories.items()]),
            "contexts": by_column(view.contexts(_CONTEXTS)) if has_contexts else {},
            "hinton": by_column(hinton.rows(view.confusion)) if hinton else {},
        }
        if word_map:
            frame |= {"map": by_column(word_map.rows(view)), "mapSpec": word_map.spec(view, [], study.notes)}
        frames.insert(0, frame | (_word_table(view, word_map, index) if has_words else {}))
        if has_words and events:
            censuses.insert(0, view.census(study.curves[0].is_tagged))
    ages = [(point.tokens, point.age_months) for point in study.points()]
    return {
        "frames": frames,
        "early": len(early),
        "words": list(index.numbers),
        "complete": index.complete,
        "order": list(order),
        "tags": [[tag, name] for tag in run.tag_names if (name := TagNames(run.tag_names).name(tag))],
        "firstUses": _first_uses(run),
        "dimensions": last.vectors.shape[1] if word_map else None,
        "trees": _trees(study, censuses),
        "history": has_words and history_spec([], study.notes, "tokens", ages, log=True),
        "contexts": has_contexts and contexts_spec([], study.notes),
        "hinton": hinton and _hinton_specs(hinton, study.notes),
    }


def _trees(study: Study, censuses: list[Census]) -> list[dict[str, Any]]:
    """The one for the screen and, if that is too tall for a page, a smaller one for print."""
    trees: list[dict[str, Any]] = []
    for most in (MOST_CATEGORIES, _PRINTED_CATEGORIES) if censuses else ():
        tree = Tree(events_of(study.runs[0]), censuses, most)
        if not trees or tree.parents != trees[0]["parents"]:
            tips = [by_column(tree.tips(index)) for index in range(len(censuses))]
            parts = {"rows": by_column(tree.rows()), "tips": tips, "parents": tree.parents}
            trees.append(parts | {"spec": tree.spec([], study.notes), "byClass": tree.by_class})
    return trees


def _hinton_specs(hinton: Hinton, notes: list[str]) -> dict[str, Any]:
    screen = [{"width": width, "spec": hinton.spec([], notes, width)} for width in _SCREEN_WIDTHS]
    return {"screen": screen, "print": hinton.spec([], notes, **_PRINTED_HINTON)}


def _first_uses(run: StoredRun) -> dict[str, list[Any]]:
    """The words that the child said, each with the age and the tokens of input at which it first did."""
    return by_column(
        [
            {"word": word, "tokens": tokens, "age": None if age is None else position_label("age", age)}
            for word, (_, tokens, age) in run.first_uses.items()
        ]
    )


class WordIndex:
    """Numbers the words that can be searched for, until there is no room for more."""

    def __init__(self, room: int) -> None:
        self.numbers: dict[str, int] = {}
        self.room, self.complete = room, True

    def number(self, words: Sequence[str]) -> np.ndarray:
        """-1 for a word that is left out."""
        new = [word for word in words if word not in self.numbers]
        self.complete &= len(self.numbers) + len(new) <= self.room
        self.numbers.update(zip(new, range(len(self.numbers), self.room), strict=False))
        return np.array([self.numbers.get(word, -1) for word in words], int)


def _word_table(view: SnapshotView, word_map: WordMap | None, index: WordIndex) -> dict[str, Any]:
    """For each word: its number, its category plus 1, its place and neighbours on the map; and its count."""
    lexicon, spellings = view.lexicon, view.lexicon.words
    numbers = index.number([spellings[word] for word in view.ranking.tolist()])
    ranks = np.flatnonzero(numbers >= 0)
    words = view.ranking[ranks]
    columns = [numbers[ranks], lexicon.word_categories[words] + 1]
    if word_map:
        columns += [word_map.places(view, words), _nearest(view, ranks)]
    table, counts = _encoded(np.column_stack(columns), "<u2"), _encoded(lexicon.counts[words], "<f4")
    return {"known": len(spellings), "table": table, "counts": counts}


def _nearest(view: SnapshotView, ranks: np.ndarray) -> np.ndarray:
    """The ranks of the mapped words that are nearest to the words of these ranks."""
    vectors, ranking = view.vectors, view.ranking
    cosines = vectors[ranking[ranks]] @ vectors[ranking[:MAPPED_WORDS]].T
    rows, mapped = np.arange(len(ranks)), cosines.shape[1]
    cosines[rows[ranks < mapped], ranks[ranks < mapped]] = -np.inf
    nearest = np.full((len(ranks), _NEIGHBOURS), _NO_NEIGHBOUR)
    for place in range(min(_NEIGHBOURS, mapped - 1)):
        nearest[:, place] = cosines.argmax(axis=1)
        cosines[rows, nearest[:, place]] = -np.inf
    return nearest


def _by_size(view: SnapshotView) -> list[int]:
    if not view.categories:
        return []
    tokens = np.bincount(view.lexicon.word_categories + 1, view.lexicon.counts)[1:]
    return sorted(view.categories, key=lambda category: -tokens[category])


def _encoded(array: np.ndarray, kind: str) -> str:
    return b64encode(array.astype(kind).tobytes()).decode()
