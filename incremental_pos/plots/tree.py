"""The tree of categories: its bands, forks and labels, as one table with a row for each part."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from incremental_pos.ages import format_age
from incremental_pos.base import LineageEvent
from incremental_pos.plots import theme
from incremental_pos.plots.genealogy import Band, Census, Genealogy
from incremental_pos.plots.theme import Row, Spec
from incremental_pos.plots.tree_colours import MIXED, blend, class_colour, gradient, limb_colours
from incremental_pos.plots.tree_layout import ROW, TreeLayout, spread_out
from incremental_pos.plots.tree_spec import LABEL_ROOM, tree_spec

MOST_CATEGORIES = 200
_WORDS_ON_A_BAND, _WIDEST_CHART = 3, 100_000
_KEY = "Width is the share of tokens, circles are splits, and diamonds are merges"
_FAR = 60  # A band that goes this many pixels to merge is fainter still.
_FLEETING = 0.04  # So is one that merges this soon, since it is little more than an upright line.
_FADE = 0.025  # The time in which a band loses its parent's colour.


class Tree:
    """`most` bounds the categories drawn, whether they last to the end or merge before it."""

    def __init__(self, events: Sequence[LineageEvent], censuses: Sequence[Census], most: int) -> None:
        whole = Genealogy.of(events, censuses)
        drawn = whole.largest(most)
        self._censuses, self._left_out = censuses, _left_out(whole, drawn)
        self._layout = TreeLayout(drawn, {leaf: _main_class(leaf) for leaf in drawn.leaves()})
        self._numbers = {band: number for number, band in enumerate(drawn.bands())}
        self._parents = {child: band for band in self._numbers for child in band.children}
        measured = (each for band in self._numbers for _, each in band.measured.values())
        self._classes = sorted({int(each.classes.argmax()) for each in measured if each.classes.any()})
        self._limb_colours = {} if self._classes else limb_colours(drawn)
        self._joined = {band.merged_into: band.end for band in sorted(self._numbers, key=lambda b: b.end)}

    @property
    def by_class(self) -> bool:
        return bool(self._classes)

    @property
    def parents(self) -> list[int | None]:
        """For each band's number, its parent's."""
        return [
            self._numbers[self._parents[band]] if band in self._parents else None for band in self._numbers
        ]

    def rows(self) -> list[Row]:
        """What is the same at every age. Bands that merge come first, so that they cross behind others."""
        paints, bands = self._paints(), sorted(self._numbers, key=lambda band: not band.merged_into)
        outlines = [row for band in bands for row in self._outline(band, paints[band])]
        return [*outlines, *(row for band in bands for row in self._event(band)), *self._labels()]

    def tips(self, index: int) -> list[Row]:
        """A line at one census, and each category's number and commonest words where its band meets it."""
        tokens = self._censuses[index].tokens
        time, there = self._layout.time(tokens), [band for band in self._numbers if index in band.measured]
        places = {band: float(self._layout.middle(band, time)) for band in there}
        there.sort(key=places.__getitem__)
        rows: list[Row] = [{"part": "now", "x": tokens}]
        for band, label_y in zip(there, spread_out(np.sort([*places.values()])).tolist(), strict=True):
            number, (share, words, _) = band.measured[index]
            while len(words) > 1 and theme.text_width(", ".join(words)) > LABEL_ROOM:
                words = words[:-1]
            rows.append(
                {"part": "tip", "x": tokens, "y": round(places[band], 1), "label_y": round(label_y, 1)}
                | {"band": self._numbers[band], "category": number, "text": ", ".join(words)}
                | {"share": round(share, 4)}
            )
        return rows

    def spec(self, rows: Sequence[Row], notes: Sequence[str]) -> Spec:
        ages, layout = [(census.tokens, census.age_months) for census in self._censuses], self._layout
        notes = [*notes, _KEY, self._left_out]
        return tree_spec(rows, notes, (layout.first, layout.last), layout.height, ages, self._classes)

    def _paints(self) -> dict[Band, object]:
        """A band starts in its parent's colour, takes its own at each census, and pales as it merges."""
        paints, last_colours, time = {}, dict[Band | None, str](), self._layout.time
        for band in self._numbers:
            start, end = time(band.start), time(band.end)
            stops = [(start, last_colours.get(self._parents.get(band), MIXED))]
            settled = min(start + _FADE, end)
            if self._limb_colours:
                stops.append((settled, self._limb_colours[band]))
            elif band in self._parents or not band.children:  # The trunk, which has every word, stays grey.
                own = {time(self._censuses[i].tokens): class_colour(m) for i, (_, m) in band.measured.items()}
                stops += [(max(at, settled), colour) for at, colour in own.items()]
            if departure := self._layout.departures.get(band):
                stops = [stop for stop in stops if stop[0] <= departure.start]
                pale = blend(
                    stops[-1][1], "#ffffff", 0.5 if abs(departure.after - departure.before) > _FAR else 0.25
                )
                stops += [(departure.start, stops[-1][1]), ((2 * departure.start + end) / 3, pale)]
                if end - start < _FLEETING:
                    stops = [(start, blend(stops[0][1], "#ffffff", 0.6))]
            paints[band], last_colours[band] = gradient(stops, start, end), stops[-1][1]
        return paints

    def _outline(self, band: Band, paint: object) -> Iterator[Row]:
        layout = self._layout
        times = layout.outline_times(band)
        columns = (layout.tokens(times), layout.middle(band, times), layout.width(band, times))
        # An area takes its colour and its tooltip from its first row.
        first: Row = {"paint": paint, "text": ", ".join(_last_words(band))}
        for x, y, width in np.column_stack(columns).tolist():
            place = {"x": float(f"{x:.5g}"), "y": round(y, 1), "width": round(width, 1)}
            yield {"part": "band", "band": self._numbers[band]} | place | first
            first = {}

    def _event(self, band: Band) -> Iterator[Row]:
        if event := band.closed_by:
            yield {
                "part": event.event,
                "x": max(band.end, self._layout.first),
                "y": round(float(self._layout.middle(band, self._layout.time(band.end))), 1),
                "text": _when(event),
                "one": ", ".join(event.words),
                "other": ", ".join(event.other_words),
            }

    def _labels(self) -> Iterator[Row]:
        """Words before forks. Each number of words has a row, with the widths of chart that it fits."""
        taken: list[tuple[float, float, float]] = []
        forks = [band for band in self._numbers if band.children]
        for band in sorted(forks, key=lambda band: -float(self._layout.width(band, 1))):
            start, end, y = self._label_place(band)
            if start >= end or any(start < e and s < end and abs(y - at) < ROW - 3 for s, e, at in taken):
                continue
            taken.append((start, end, y))
            words = _last_words(band)[:_WORDS_ON_A_BAND]
            texts = [", ".join(words[: count + 1]) for count in range(len(words))]
            needed = [round((theme.text_width(text) + 2) / (end - start)) for text in texts]
            for text, least, most in zip(texts, needed, [*needed[1:], _WIDEST_CHART], strict=False):
                yield {
                    "part": "label",
                    "text": text,
                    "x": band.end,
                    "y": round(y, 1),
                    "least": least,
                    "most": most,
                }

    def _label_place(self, band: Band) -> tuple[float, float, float]:
        """The last stretch that is level and that no band joins; and a height on it, or above a thin one."""
        layout = self._layout
        arrival, end = layout.arrivals[band], layout.time(band.end)
        y, width = float(layout.middle(band, end)), float(layout.width(band, end))
        times = np.linspace(arrival.start, end, 40)
        level = times[np.abs(arrival.height(times) - y) <= max(width / 2 - 4, 3)][0]
        start = max(level, layout.time(self._joined.get(band, 0)))
        return start, end, y if width > ROW - 3 else y - (width + ROW) / 2 + 1


def _when(event: LineageEvent) -> str:
    age = "" if event.age_months is None else f" at age {format_age(event.age_months, days=True)},"
    return f"{event.event.capitalize()}{age} after {event.tokens:,} tokens"


def _last_words(band: Band) -> Sequence[str]:
    """From its last census, or else from the fork that started it or ended it."""
    if band.measured:
        return band.measured[max(band.measured)][1].words
    return band.words or (band.closed_by.words if band.closed_by and band.children else ())


def _main_class(band: Band) -> int:
    return int(band.measured[max(band.measured)][1].classes.argmax()) if band.measured else 0


def _left_out(whole: Genealogy, drawn: Genealogy) -> str:
    every = Counter(leaf.lasts for leaf in whole.leaves())
    missing = every - Counter(leaf.lasts for leaf in drawn.leaves())
    parts = {
        True: f"the {missing[True]:,} smallest of {every[True]:,} categories",
        False: f"{missing[False]:,} of the {every[False]:,} that merged",
    }
    return f"Not drawn: {', and '.join(parts[lasts] for lasts in parts if missing[lasts])}" if missing else ""
