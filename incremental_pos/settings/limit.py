"""A limit on memory or attention: constant, or changing as the learner grows."""

import math
from typing import Any

import attrs

from incremental_pos.ages import format_age, parse_age
from incremental_pos.settings.parsing import converter


@attrs.frozen
class Limit:
    """`500`, `100@1;6 .. 2000@3;0` by age, or `100@0 tokens .. 2000@50000 tokens` by input.

    The value moves in a straight line from each point to the next, and is level outside them.
    """

    values: tuple[float, ...]
    points: tuple[float, ...] = (0.0,)
    by_age: bool = False

    @classmethod
    def parse(cls, written: Any) -> "Limit":
        if "@" not in str(written):
            return cls((converter.structure(written, float),))
        stages = [stage.partition("@") for stage in str(written).split("..")]
        values = tuple(converter.structure(value, float) for value, _, _ in stages)
        whens = [when.strip() for _, _, when in stages]
        if by_age := all(";" in when for when in whens):
            points = tuple(map(parse_age, whens))
        elif all(when.endswith("tokens") for when in whens):
            points = tuple(converter.structure(when.removesuffix("tokens"), float) for when in whens)
        else:
            raise ValueError('write "100@1;6 .. 900@3;0" or "100@0 tokens .. 900@50000 tokens"')
        if sorted(set(points)) != list(points) or not all(map(math.isfinite, points + values)):
            raise ValueError("each point must be finite, and later than the one before")
        return cls(values, points, by_age)

    def written(self) -> str | float:
        values = [_plain(value) for value in self.values]
        if len(values) == 1:
            return values[0]
        whens = [_age(point) if self.by_age else f"{_plain(point)} tokens" for point in self.points]
        return " .. ".join(f"{value}@{when}" for value, when in zip(values, whens, strict=True))


def _plain(number: float) -> float:
    return int(number) if number.is_integer() else number


def _age(months: float) -> str:
    return format_age(months, days=not months.is_integer())


converter.register_structure_hook(
    Limit, lambda value, _: value if isinstance(value, Limit) else Limit.parse(value)
)
converter.register_unstructure_hook(Limit, Limit.written)
