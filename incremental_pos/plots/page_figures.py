"""A report's charts of scores, each in a variant for every scope and axis that the reader can choose."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from itertools import product

from incremental_pos.errors import InputError
from incremental_pos.plots import by_tag, curves
from incremental_pos.plots.axes import crowd_the_start
from incremental_pos.plots.pages import by_column
from incremental_pos.plots.paired import differences_spec
from incremental_pos.plots.study import Study
from incremental_pos.plots.theme import Spec

MOST_LINES, MOST_CHILDREN = 24, 48
ANY = "any"  # In a variant's key, in place of a scope or an axis that makes no difference to it.
Draw = Callable[[Study, str, str], Spec]


class Figures:
    """`variants` has each figure's specifications, by "SCOPE AXIS". One with nothing to draw is left out."""

    def __init__(self, study: Study, with_start: Study, scopes: Iterable[str]) -> None:
        self._study, self._scopes = study, list(scopes)
        self._by_axis = {"age": study, "tokens": with_start}
        self.axes = [x for x in curves.axes_of(study) if x in self._by_axis]
        self.replayed = with_start.shows_start
        self.shows_start = self.replayed or crowd_the_start(study.curves[0].positions["tokens"].tolist())
        self.variants: dict[str, dict[str, Spec]] = {}
        if len(study.conditions()) <= MOST_LINES:
            self._add_with_start("curves", lambda own, scope, x: curves.learning_curve(own, None, scope, x))
            if study.metrics("state"):
                self._add("state", lambda own, _, x: curves.learning_curve(own, None, "state", x), [ANY])

    def add_those_of_a_run(self) -> None:
        if self._study.runs[0].tag_names:
            self._add_with_start("nouns", by_tag.nouns_and_verbs)
            self._add("tags", lambda own, scope, x: by_tag.tag_curves(own, None, None, scope, x))
        self._add("child", lambda _, __, x: curves.child_speech(self._study, x), [ANY])

    def add_those_of_a_comparison(self, factors: Iterable[str]) -> None:
        study = self._study
        for factor in factors:
            self._add(f"final {factor}", partial(_final_scores, factor), axes=[ANY])
        if len(study.conditions()) > MOST_LINES:
            return
        if 1 < len(study.children) <= MOST_CHILDREN and len(study.children) < len(study.curves):
            self._add("children", lambda own, scope, x: curves.child_curves(own, None, scope, x))
        self._add("differences", lambda own, scope, _: differences_spec(own, None, None, scope), axes=[ANY])

    def _add_with_start(self, name: str, draw: Draw) -> None:
        """An axis of age hides the first day, so it has one of tokens beside it, if that shows the start."""
        self._add(name, draw)
        study = self._by_axis["tokens"]
        if self.shows_start and self._by_axis.keys() == set(self.axes):
            self._add(f"{name} start", lambda _, scope, __: draw(study, scope, "tokens"), axes=["age"])

    def _add(self, name: str, draw: Draw, scopes: Iterable[str] = (), axes: Iterable[str] = ()) -> None:
        for scope, x in product(scopes or self._scopes, axes or self.axes):
            with suppress(InputError):
                spec = draw(self._by_axis.get(x, self._study), scope, x)
                spec["data"] = by_column(spec["data"]["values"])
                del spec["data"]["measure"]  # The page goes by the panel's number.
                self.variants.setdefault(name, {})[f"{scope} {x}"] = spec


def _final_scores(against: str, study: Study, scope: str, _: str) -> Spec:
    return curves.final_scores(study, against, None, scope)
