"""Which category came from which, from a run's splits and merges.

A freed number is given to a later category, so a number alone does not identify one over a whole run.
"""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from attrs import Factory, define, evolve, frozen

from incremental_pos.base import LineageEvent

_MOST_MERGED = 30  # More would hide the others, since each crosses the tree to the band that it joins.


class Measured(NamedTuple):
    """One category at one snapshot."""

    share: float  # Of the tokens that the learner has counted.
    words: list[str]
    classes: np.ndarray  # Its tokens by the broad class of their gold tags.


class Census(NamedTuple):
    """All the categories at one snapshot, by number."""

    tokens: int
    age_months: float | None
    events: int  # How many splits and merges there had been.
    categories: dict[int, Measured]


@define(eq=False)
class Band:
    """A category from one fork to the next, or until it merges or the run ends."""

    start: float  # In tokens.
    words: Sequence[str] = ()  # Those that led it at its start.
    end: float = math.inf
    closed_by: LineageEvent | None = None
    children: list["Band"] = Factory(list)  # If it split: the side that kept the number, and the other.
    merged_into: "Band | None" = None
    measured: dict[int, tuple[int, Measured]] = Factory(dict)  # By census: its number then, and the rest.

    @property
    def lasts(self) -> bool:
        return self.end == math.inf


@frozen(eq=False)
class Genealogy:
    roots: list[Band]
    censuses: Sequence[Census]

    @classmethod
    def of(cls, events: Sequence[LineageEvent], censuses: Sequence[Census]) -> "Genealogy":
        roots: list[Band] = []
        living: dict[int, Band] = {}
        done, since = 0, 0

        def band_of(number: int) -> Band:
            if number not in living:  # A learner may start with several, or make one from nothing.
                living[number] = Band(since)
                roots.append(living[number])
            return living[number]

        for index, census in enumerate(censuses):
            for event in events[done : census.events]:
                tokens = min(max(event.tokens, since), census.tokens)
                kept = band_of(event.category)
                if event.event == "split":
                    if event.other in living:  # It fell out of use without a merge.
                        living[event.other].end = tokens
                    kept.end, kept.closed_by = tokens, event
                    kept.children = [Band(tokens, event.words), Band(tokens, event.other_words)]
                    living[event.category], living[event.other] = kept.children
                else:
                    gone = band_of(event.other)
                    gone.end, gone.closed_by, gone.merged_into = tokens, event, kept
                    del living[event.other]
            for number, measured in census.categories.items():
                band_of(number).measured[index] = number, measured
            done, since = census.events, census.tokens
        return cls(roots, censuses)

    def bands(self) -> list[Band]:
        """From the top down, each before its children."""
        found, waiting = [], self.roots[::-1]
        while waiting:
            found.append(waiting.pop())
            waiting += found[-1].children[::-1]
        return found

    def leaves(self) -> list[Band]:
        return [band for band in self.bands() if not band.children]

    def largest(self, most: int) -> "Genealogy":
        """A copy with at most so many leaves: the largest that last, and then the largest that merged."""
        leaves = sorted(self.leaves(), key=self._size, reverse=True)
        lasting = [band for band in leaves if band.lasts][:most]
        room = min(most - len(lasting), _MOST_MERGED)
        wanted = {*lasting, *[band for band in leaves if not band.lasts][:room]}
        copies: dict[Band, Band] = {}
        for band in reversed(self.bands()):
            children = [copies[child] for child in band.children if child in copies]
            if len(children) == 1:  # A fork that has lost one side is no longer drawn.
                copy = copies[band] = children[0]
                copy.start, copy.words, copy.measured = band.start, band.words, band.measured | copy.measured
            elif children or band in wanted:
                copies[band] = evolve(band, children=children)
        for copy in set(copies.values()):
            copy.merged_into = copy.merged_into and copies.get(copy.merged_into)
        return Genealogy([copies[root] for root in self.roots if root in copies], self.censuses)

    def _size(self, band: Band) -> tuple[float, float]:
        shares = [measured.share for _, measured in band.measured.values()]
        if band.lasts:
            return shares[-1] if len(self.censuses) - 1 in band.measured else 0, 0
        lifetime = math.log(max(band.end, 1) / max(band.start, 1))
        return max(shares, default=0) * lifetime, lifetime


def generations(events: Sequence[LineageEvent]) -> Counter[int]:
    """For each number, how many categories had it before the one that has it after these events."""
    return Counter(event.other for event in events if event.event == "merge")
