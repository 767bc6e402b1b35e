"""A map of the word vectors that keeps its orientation as they move."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import repeat

import numpy as np

from incremental_pos.corpus.block import DECLINED
from incremental_pos.plots import theme
from incremental_pos.plots.snapshot_view import SnapshotView
from incremental_pos.plots.tag_names import TagNames
from incremental_pos.plots.theme import Row, Spec

MAPPED_WORDS = 300
_SIZE = np.array([700, 510])
_GROUPS = len(theme.SHAPES)
_LINE_HEIGHT, _LABEL_OFFSET, _LONGEST_LABEL = 11, 5, 90
_WIDTHS = (280, 480, 630)  # More words are written out on a map of each of these widths.


class WordMap:
    """The plane is that of the two principal components of the last snapshot's commonest words.

    An earlier snapshot's space is first turned, rigidly, to fit the last one's (orthogonal Procrustes), so
    that a word moves on the map only if it has moved among the other words.
    """

    def __init__(self, last: SnapshotView) -> None:
        vectors, words, common = last.vectors, last.lexicon.words, last.ranking[:MAPPED_WORDS]
        self._anchors = {words[word]: row for row, word in enumerate(common.tolist())}
        self._vectors = vectors[common].astype(float)
        self._plane = principal_plane(self._vectors)
        places = self._vectors @ self._plane
        low, high = places.min(axis=0, initial=-0.1), places.max(axis=0, initial=0.1)
        self._corner, self._extent = low - 0.06 * (high - low), 1.15 * (high - low)

        tagged = [category in last.tags for category in last.lexicon.word_categories[common].tolist()]
        self._by_tag = sum(tagged) > 0.9 * len(common)
        self._last_groups = {kind: group for group, kind in enumerate(self._commonest_kinds(last))}

    def places(self, view: SnapshotView, words: np.ndarray) -> np.ndarray:
        """In pixels from the bottom left. A word that lies beyond the map is put on its edge."""
        vectors = view.vectors
        anchors = np.fromiter(map(self._anchors.get, view.lexicon.words, repeat(-1)), int, len(vectors))
        agreement = vectors[anchors >= 0].T @ self._vectors[anchors[anchors >= 0]]
        # The small identity leaves alone any direction that the shared words don't settle.
        left, _, right = np.linalg.svd(agreement + 1e-6 * np.eye(len(agreement)))
        places = vectors[words] @ (left @ right @ self._plane)
        return (np.clip((places - self._corner) / self._extent, 0, 1) * _SIZE).round().astype(int)

    def rows(self, view: SnapshotView) -> list[Row]:
        lexicon, common = view.lexicon.words, view.ranking[:MAPPED_WORDS]
        words, places = [lexicon[word] for word in common.tolist()], self.places(view, common)
        groups = self._groups(view)
        columns = {
            "word": words,
            "x": places[:, 0].tolist(),
            "y": places[:, 1].tolist(),
            "category": view.lexicon.word_categories[common].tolist(),
            "group": [groups.get(kind, _GROUPS) for kind in self._kinds(view, common)],
            "room": _room_needed(words, places).tolist(),
        }
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def spec(self, view: SnapshotView, rows: Sequence[Row], notes: Iterable[str]) -> Spec:
        """Rows with a `step` are the trail of a word that is being followed, which is now at step 0."""
        name = TagNames(view.tag_names).title if self._by_tag else lambda kind: view.name(int(kind))
        names = {group: name(str(kind)) for kind, group in self._groups(view).items()} | {_GROUPS: "others"}
        legend = theme.named([names.get(group, "") for group in range(_GROUPS + 1)])
        legend |= {"values": sorted(names), "symbolSize": 70, "symbolOpacity": 1, "titleColor": theme.MUTED}
        legend |= {
            "title": "Best tag of the word's category" if self._by_tag else "Category",
            "titleLimit": 0,
        }

        def by_group(styles: Iterable[str], of_others: str) -> Spec:
            scale = theme.numbered(styles, _GROUPS, of_others)
            return {"field": "group", "type": "nominal", "scale": scale, "legend": legend}

        def layer(test: str, mark: Spec, **encoding: object) -> Spec:
            return {"transform": [{"filter": test}], "mark": mark | {"aria": False}, "encoding": encoding}

        colour, word = by_group(theme.COLOURS, "#b4bbc3"), {"field": "word"}
        label = {"type": "text", "align": "left", "dx": _LABEL_OFFSET, "limit": _LONGEST_LABEL}
        followed = label | {"dx": 12, "limit": 160, "fontSize": 15, "fontWeight": "bold", "color": theme.INK}
        labelled = "datum.room > 0 && datum.room <= width"
        layers = [
            layer(
                "isValid(datum.group)",
                {"type": "point", "filled": True, "size": 42},
                opacity={"condition": {"test": labelled, "value": 1}, "value": 0.35},
                color=colour,
                shape=by_group(theme.SHAPES, "circle"),
                tooltip=theme.tooltips(word="", category="d"),
            ),
            layer(labelled, label | {"fontSize": 11, "color": theme.INK}, text=word),
            layer(
                "isValid(datum.step)",
                {"type": "line", "color": theme.INK, "strokeWidth": 1.3, "strokeJoin": "round"},
                order={"field": "step", "type": "quantitative"},
            ),
            layer("datum.step === 0", followed | {"stroke": "white", "strokeWidth": 5}, text=word),
            layer("datum.step === 0", followed, text=word),
            layer("datum.step === 0", {"type": "point", "size": 220, "color": theme.INK, "strokeWidth": 2}),
        ]
        width, height = _SIZE.tolist()
        sides = {
            side: {"field": side, "type": "quantitative", "axis": None, "scale": {"domain": [0, end]}}
            for side, end in (("x", width), ("y", height))
        }
        spec = {"width": width, "height": height, "encoding": sides, "layer": layers}
        spec["view"] = {"stroke": "#e3e7eb"}
        return theme.with_legend(theme.themed(spec, rows, notes), names.values(), width)

    def _groups(self, view: SnapshotView) -> dict[str | None, int]:
        """The commonest tags or categories at this age. Those of the last snapshot keep their colours."""
        kinds = self._commonest_kinds(view)
        groups = {kind: self._last_groups[kind] for kind in kinds if kind in self._last_groups}
        free = sorted(set(range(_GROUPS)) - set(groups.values()))
        return groups | dict(zip((kind for kind in kinds if kind not in groups), free, strict=False))

    def _commonest_kinds(self, view: SnapshotView) -> Sequence[str | None]:
        kinds = Counter(self._kinds(view, view.ranking[:MAPPED_WORDS]))
        return [kind for kind, _ in kinds.most_common() if kind is not None][:_GROUPS]

    def _kinds(self, view: SnapshotView, words: np.ndarray) -> list[str | None]:
        categories = view.lexicon.word_categories[words].tolist()
        if self._by_tag:
            return list(map(view.tags.get, categories))
        return [None if category == DECLINED else str(category) for category in categories]


def principal_plane(vectors: np.ndarray) -> np.ndarray:
    centred = vectors - vectors.sum(axis=0) / max(len(vectors), 1)
    directions = np.linalg.eigh(centred.T @ centred).eigenvectors[:, ::-1]
    # An eigenvector's sign is arbitrary, and would differ between machines.
    directions *= np.sign(directions[np.abs(directions).argmax(axis=0), np.arange(len(directions))])
    return np.pad(directions, ((0, 0), (0, 1)))[:, :2]


def _room_needed(words: list[str], places: np.ndarray) -> np.ndarray:
    """The width of map from which each word is written out, or 0 for none.

    The commonest come first, and none lies on top of another or past the edge.
    """
    lengths = np.minimum([1.05 * theme.text_width(word) for word in words], _LONGEST_LABEL)
    other_line = np.abs(places[:, 1, None] - places[:, 1]) > _LINE_HEIGHT
    needed = np.zeros(len(words), int)
    for width in _WIDTHS:
        x = places[:, 0] * width / _SIZE[0]
        left, right = x - _LABEL_OFFSET, x + _LABEL_OFFSET + lengths
        apart = (left[:, None] > right) | (right[:, None] < left) | other_line
        free = (right <= width) & apart[needed > 0].all(axis=0)
        for word in np.flatnonzero(free).tolist():
            if free[word]:
                needed[word] = width
                free &= apart[word]
    return needed
