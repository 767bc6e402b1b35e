"""One snapshot of a run, with its categories described."""

from functools import cached_property

import numpy as np
from attrs import frozen

from incremental_pos import base
from incremental_pos.corpus.block import DECLINED
from incremental_pos.evaluation.confusion import commonest_tags
from incremental_pos.plots import theme
from incremental_pos.plots.axes import position_label
from incremental_pos.plots.genealogy import Census, Measured
from incremental_pos.plots.tag_names import CLASSES, TagNames
from incremental_pos.plots.theme import Row, Spec
from incremental_pos.runs.points import Point
from incremental_pos.runs.stored_run import StoredRun

_TYPICAL_WORDS, _LEADING_WORDS, _NAMING_WORDS = 10, 6, 3


@frozen(eq=False, slots=False)
class SnapshotView:
    snapshot: base.Snapshot
    point: Point
    confusion: np.ndarray
    tag_names: list[str]
    events: int  # How many splits and merges there had been.

    @classmethod
    def of(cls, run: StoredRun, number: int) -> "SnapshotView":
        snapshot, point = run.snapshots[number], run.points[number]
        return cls(snapshot, point, run.confusion(number), run.tag_names, events_by(run, number))

    @property
    def lexicon(self) -> base.Lexicon:
        return base.require(self.snapshot, base.Lexicon, "A chart of words")

    @property
    def vectors(self) -> np.ndarray:
        return base.require(self.snapshot, base.Vectors, "A map of words").vectors

    @cached_property
    def ranking(self) -> np.ndarray:
        """The words' numbers, the commonest first."""
        return np.argsort(-self.lexicon.counts, kind="stable")

    @cached_property
    def tags(self) -> dict[int, str]:
        """The tag that each category matches best, if it has tagged tokens."""
        best = commonest_tags(self.confusion).tolist()
        return {category: self.tag_names[tag] for category, tag in enumerate(best) if tag >= 0}

    @cached_property
    def categories(self) -> dict[int, Row]:
        """Those that have a word or a tagged token."""
        members: dict[int, list[str]] = {category: [] for category in self.tags}
        if isinstance(self.snapshot, base.Lexicon):
            words, categories = self.snapshot.words, self.snapshot.word_categories[self.ranking].tolist()
            for word, category in zip(self.ranking.tolist(), categories, strict=True):
                members.setdefault(category, []).append(words[word])
            members.pop(DECLINED, None)
        purities = self.confusion.max(axis=1, initial=0) / np.maximum(self.confusion.sum(axis=1), 1)
        return {
            category: {
                "number": category,
                "tag": self.tags.get(category),
                "purity": round(float(purities[category]), 4) if category in self.tags else 0,
                "size": len(words),
                "words": words[:_TYPICAL_WORDS],
            }
            for category, words in sorted(members.items())
        }

    def census(self, by_class: bool) -> Census:
        """`by_class` says whether the gold tags can speak for the input."""
        _, categories, counts = self.lexicon.memberships()
        shares = (np.bincount(categories, counts) / max(counts.sum(), 1e-9)).tolist()
        names, classes = (
            TagNames(self.tag_names),
            np.zeros((max(len(shares), len(self.confusion)), len(CLASSES))),
        )
        for column, tag in enumerate(self.tag_names if by_class and names.has_nouns else []):
            classes[: len(self.confusion), names.word_class(tag)] += self.confusion[:, column]
        measured = {
            number: Measured(shares[number], row["words"][:_LEADING_WORDS], classes[number])
            for number, row in self.categories.items()
            if row["words"] and number < len(shares)
        }
        return Census(self.point.tokens, self.point.age_months, self.events, measured)

    def name(self, category: int) -> str:
        if category == DECLINED:
            return "No category"
        return f"{category}: {', '.join(self.categories[category]['words'][:_NAMING_WORDS])}"

    def contexts(self, n: int) -> list[Row]:
        ranked = base.require(self.snapshot, base.Explanations, "A chart of contexts").salient_contexts(n)
        return [{"context": context, "salience": round(salience, 3)} for context, salience in ranked]


def place_label(point: Point) -> str:
    age, heard = point.age_months, position_label("tokens", point.tokens)
    return heard if age is None else f"Age {position_label('age', age)}, {heard}"


def events_of(run: StoredRun) -> list[base.LineageEvent]:
    return [event for point in run.points for event in point.lineage]


def events_by(run: StoredRun, snapshot: int) -> int:
    """How many there had been. Those before a snapshot that isn't stored are listed with the next that is."""
    number = run.number(snapshot=snapshot)
    if number in run.stored:
        return sum(len(point.lineage) for point in run.points[: number + 1])
    return sum(event.utterances <= run.points[number].utterances for event in events_of(run))


def contexts_spec(rows: list[Row], notes: list[str]) -> Spec:
    axis = {"labelFontSize": 12, "labelColor": theme.INK, "labelLimit": 110, "minExtent": 80}
    spec = {
        "transform": [theme.NUMBER_ROWS],
        "width": 190,
        "height": {"step": 20},
        "mark": {"type": "bar", "height": 12},
        "encoding": {
            "x": {"field": "salience", "type": "quantitative", "title": "Salience", "axis": {"tickCount": 4}},
            "y": {"field": "context", "type": "nominal", "title": None, "sort": theme.BY_ROW, "axis": axis},
            "tooltip": theme.tooltips(context="", salience=".2f"),
        },
    }
    return theme.themed(spec, rows, notes)
