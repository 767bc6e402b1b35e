"""Where each band of the tree of categories lies. Time runs from 0 to 1, and height is in pixels."""

import math
from statistics import fmean
from typing import NamedTuple

import numpy as np

from incremental_pos.plots.genealogy import Band, Genealogy

ROW = 14  # The height of a label.
_GAP, _MERGED_ROW, _THINNEST = 5, 7, 1.0
_TRUNK = 0.4  # The tree starts by this share of the tokens at its first event.
_BEND_POINTS = 13
Times = np.ndarray | float


class Bend(NamedTuple):
    """A smooth step from one height to another."""

    start: float
    end: float
    before: float
    after: float

    def height(self, times: Times) -> np.ndarray:
        along = np.clip(1 + (np.asarray(times) - self.end) / max(self.end - self.start, 1e-9), 0, 1)
        return self.before + (self.after - self.before) * along**2 * (3 - 2 * along)


class TreeLayout:
    """Each leaf has a lane of its own, and any other band lies among the lanes of its descendants.

    `ranks` has a number for each leaf. Low ones go near the top, where the shape of the tree allows.
    """

    def __init__(self, genealogy: Genealogy, ranks: dict[Band, float]) -> None:
        self._genealogy, bands, censuses = genealogy, genealogy.bands(), genealogy.censuses
        self.last = censuses[-1].tokens
        self.first = max(min(censuses[0].tokens, *(_TRUNK * band.end for band in bands)), _TRUNK)
        self._full_width = float(np.clip(3.2 * len(ranks), 100, 380))
        self._widths: dict[Band, tuple[np.ndarray, np.ndarray]] = {}
        for band in reversed(bands):
            self._widths[band] = self._measure(band)
        self._place(self._sort(ranks))
        # Now that the leaves have places, one that merges can be put on the side of the band that it joins.
        self._place(self._sort({leaf: self._lanes[leaf.merged_into or leaf] for leaf in ranks}))
        self.arrivals = self._arrivals()
        self.departures: dict[Band, Bend] = {}
        # Last first, since a band may join one that is itself on its way to merge.
        for band in sorted(bands, key=lambda band: -band.end):
            if band.merged_into:
                self.departures[band] = self._departure(band, band.merged_into)

    def time(self, tokens: float) -> float:
        return math.log(min(max(tokens, self.first), self.last) / self.first, self.last / self.first)

    def tokens(self, times: np.ndarray) -> np.ndarray:
        return self.first * (self.last / self.first) ** times

    def width(self, band: Band, times: Times) -> np.ndarray:
        return np.maximum(np.interp(times, *self._widths[band]), _THINNEST)

    def middle(self, band: Band, times: Times) -> np.ndarray:
        heights = self.arrivals[band].height(times)
        if departure := self.departures.get(band):
            return np.where(times >= departure.start, departure.height(times), heights)
        return heights

    def outline_times(self, band: Band) -> np.ndarray:
        """Close together on bends, and elsewhere only where the band was measured."""
        bends = filter(None, [self.arrivals[band], self.departures.get(band)])
        on_bends = (np.linspace(bend.start, bend.end, _BEND_POINTS) for bend in bends)
        return np.unique(np.concatenate([self._widths[band][0], [self.time(band.end)], *on_bends]))

    def _measure(self, band: Band) -> tuple[np.ndarray, np.ndarray]:
        """Shares are known at snapshots. At a fork, a band is as wide as its two sides together."""
        times = [self.time(self._genealogy.censuses[index].tokens) for index in band.measured]
        widths = [self._full_width * measured.share for _, measured in band.measured.values()]
        if band.children or not widths:
            times.append(self.time(band.end))
            widths.append(sum(self._widths[child][1][0] for child in band.children))
        return np.array(times), np.array(widths)

    def _sort(self, ranks: dict[Band, float]) -> dict[Band, float]:
        """Orders the sides of each fork. Returns the height that each band needs, with its descendants."""
        below: dict[Band, list[float]] = {}
        heights: dict[Band, float] = {}
        for band in reversed(self._genealogy.bands()):
            band.children.sort(key=lambda child: fmean(below[child]))
            below[band] = [rank for child in band.children for rank in below[child]] or [ranks[band]]
            own = max(self._widths[band][1].max() + _GAP, ROW if band.lasts else _MERGED_ROW)
            heights[band] = max(own, sum(heights[child] for child in band.children))
        self._genealogy.roots.sort(key=lambda root: fmean(below[root]))
        return heights

    def _place(self, heights: dict[Band, float]) -> None:
        tops, bands, self.height = {}, self._genealogy.bands(), 0.0
        for root in self._genealogy.roots:
            tops[root], self.height = self.height, self.height + heights[root]
        for band in bands:
            top = tops[band] + (heights[band] - sum(heights[child] for child in band.children)) / 2
            for child in band.children:
                tops[child], top = top, top + heights[child]
        self._lanes: dict[Band, float] = {}
        for band in reversed(bands):
            lane, half = tops[band] + heights[band] / 2, self._widths[band][1].max() / 2
            if band.children:  # The wider side of a fork bends less.
                weights = [self.width(child, self.time(child.start)) ** 0.7 for child in band.children]
                lane = np.average([self._lanes[child] for child in band.children], weights=weights)
            self._lanes[band] = min(max(lane, tops[band] + half), tops[band] + heights[band] - half)

    def _arrivals(self) -> dict[Band, Bend]:
        """Each band's way from its parent's side to its lane. One that soon ends gets only part way."""
        starts = {root: self._lanes[root] for root in self._genealogy.roots}
        bends = {}
        for band in self._genealogy.bands():
            start, end = self.time(band.start), self.time(band.end)
            distance, life = self._lanes[band] - starts[band], (end - start) / (2 if band.merged_into else 1)
            taken = min(_duration(distance), life)
            share = 1 if band.lasts else taken / _duration(distance)
            bends[band] = Bend(start, start + taken, starts[band], starts[band] + share * distance)
            if band.children:
                upper, lower = band.children
                starts[upper] = bends[band].after - float(self.width(lower, end)) / 2
                starts[lower] = bends[band].after + float(self.width(upper, end)) / 2
        return bends

    def _departure(self, band: Band, goal: Band) -> Bend:
        arrival, end = self.arrivals[band], self.time(band.end)
        after = float(self.middle(goal, end))
        return Bend(max(end - _duration(after - arrival.after), arrival.end), end, arrival.after, after)


def _duration(distance: float) -> float:
    """A longer way takes longer, but is steeper too, so that no band overtakes the one outside it."""
    return 0.025 + 0.006 * math.sqrt(abs(distance))


def spread_out(places: np.ndarray) -> np.ndarray:
    """Sorted heights, moved just enough for each to have a row to itself."""
    steps = ROW * np.arange(len(places))
    down, up = np.maximum.accumulate(places - steps), np.minimum.accumulate((places - steps)[::-1])[::-1]
    return (down + up) / 2 + steps
