"""The Hinton diagram: a square for each category and tag, whose area is their tokens."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from attrs import evolve, frozen

from incremental_pos.errors import InputError
from incremental_pos.plots import theme
from incremental_pos.plots.tag_names import TagNames
from incremental_pos.plots.theme import Row, Spec

_MOST_TAGS, _WIDEST_STEP, _AXIS_ROOM = 30, 22, 40
_SPELLED_OUT_FROM = 600  # A narrower diagram has room only for the tags' codes.
_REST = "(all others)"


@frozen(eq=False)
class Hinton:
    """An arrangement of rows and columns, which any table of the same tags can be drawn in."""

    categories: np.ndarray  # From left to right.
    tags: np.ndarray  # From the top. Rarer ones share a last row.
    category_names: list[str]
    tag_names: list[str]
    shares: bool
    tag_titles: list[str] | None = None

    @classmethod
    def of(
        cls, counts: np.ndarray, tags: Sequence[str], categories: Sequence[str] | None, shares: bool
    ) -> "Hinton":
        """Tags go by frequency and categories by their commonest tag, so that a good match is a diagonal."""
        ranked = np.argsort(-counts.sum(axis=0), kind="stable")
        best = np.where(counts.any(axis=1), counts[:, ranked].argmax(axis=1), len(ranked))
        order = np.lexsort((-counts.max(axis=1), best))
        shown = ranked[:_MOST_TAGS]
        tag_names = [str(tags[tag]) for tag in shown] + [_REST] * (len(shown) < len(ranked))
        names = [str(number if categories is None else categories[number]) for number in order]
        return cls(order, shown, names, tag_names, shares)

    @classmethod
    def of_snapshots(cls, tables: Sequence[np.ndarray], tags: Sequence[str], shares: bool) -> "Hinton":
        """Arranged by the last table, with a column for each category that has tokens in any."""
        used = np.unique(np.concatenate([np.flatnonzero(table.any(axis=1)) for table in tables]))
        if not len(used):
            raise InputError("No scored token has both a category and a gold tag.")
        layout = cls.of(_padded(tables[-1], used)[used], tags, list(map(str, used)), shares)
        titles = list(map(TagNames(tags).title, layout.tag_names))
        return evolve(layout, categories=used[layout.categories], tag_titles=titles)

    def rows(self, counts: np.ndarray) -> list[Row]:
        counts = _padded(counts, self.categories)
        totals, table = counts.sum(axis=1)[self.categories], counts[np.ix_(self.categories, self.tags)]
        if len(self.tags) < len(self.tag_names):
            table = np.column_stack([table, totals - table.sum(axis=1)])
        columns, rows = np.nonzero(table)
        tokens = table[columns, rows]
        cells = (columns, rows, tokens, (tokens / totals[columns]).round(3))
        fields = ("column", "row", "tokens", "share")
        return [
            dict(zip(fields, cell, strict=True)) for cell in zip(*(c.tolist() for c in cells), strict=True)
        ]

    def spec(
        self,
        rows: Sequence[Row],
        notes: Iterable[str],
        width: int = 1050,
        height: float = math.inf,
        least_step: int = 12,
    ) -> Spec:
        """Categories that don't fit in the width go on in further strips, like the lines of a text."""
        tags = self.tag_titles if self.tag_titles and width >= _SPELLED_OUT_FROM else self.tag_names
        room, columns = (
            width - _AXIS_ROOM - min(max(map(theme.text_width, tags)), width / 3),
            len(self.categories),
        )
        strips = math.ceil(columns / (room // least_step))
        per_strip = math.ceil(columns / strips)
        step = max(
            int(min(room / per_strip, (height / strips - _AXIS_ROOM) / len(tags), _WIDEST_STEP)), least_step
        )
        area: Spec = {"rangeMin": 0, "rangeMax": (step - 2) ** 2, "zero": True}
        if self.shares:
            area["domain"] = [0, 1]
        upright = 1.15 * max(map(theme.text_width, self.category_names)) + 4 <= step
        font = {"labelFontSize": min(step, 11)}
        y = _side("row", "Tag", tags, font | {"labelLimit": width // 3})
        encoding = {
            "x": _side(
                "column", "Category", self.category_names, font | {"labelAngle": 0 if upright else -90}
            ),
            "y": y | {"scale": {"domain": list(range(len(tags)))}},
            "size": {
                "field": "share" if self.shares else "tokens",
                "type": "quantitative",
                "scale": area,
                "legend": None,
            },
            "tooltip": theme.tooltips(category="", tag="", tokens=",", share=".1%"),
        }
        spec = {
            "width": {"step": step},
            "height": {"step": step},
            "transform": [
                {"calculate": theme.lookup(self.category_names, "column"), "as": "category"},
                {"calculate": theme.lookup(self.tag_titles or self.tag_names, "row"), "as": "tag"},
                {"calculate": f"floor(datum.column / {per_strip})", "as": "strip"},
            ],
            "mark": {"type": "square", "color": theme.INK, "opacity": 1, "aria": False},
            "encoding": encoding,
        }
        if strips > 1:
            encoding["row"] = {"field": "strip", "type": "ordinal", "header": None, "spacing": 6}
            spec["resolve"] = {"scale": {"x": "independent"}}
        meaning = "the tag's share of the category's tokens" if self.shares else "the number of tokens"
        return theme.themed(spec, rows, [*notes, f"A square's area is {meaning}"])


def _padded(counts: np.ndarray, categories: np.ndarray) -> np.ndarray:
    """With a row for each of these, since a snapshot's table stops at its own last category."""
    return np.pad(counts, ((0, max(categories.max() + 1 - len(counts), 0)), (0, 0)))


def _side(field: str, title: str, names: list[str], labels: Spec) -> Spec:
    axis = {"grid": True, "gridColor": "#f0f2f4", "domain": False, "ticks": False, "labelPadding": 4}
    axis |= theme.named(names) | labels | {"titlePadding": 4}
    return {"field": field, "type": "ordinal", "title": title, "axis": axis}
