"""Everything that decides a run's result, but for the input itself."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import attrs
from attrs import frozen

from incremental_pos.ages import DAYS_PER_MONTH
from incremental_pos.corpus.selection import Selection
from incremental_pos.errors import SettingError
from incremental_pos.evaluation.settings import ScoreSettings
from incremental_pos.learners.registry import LEARNERS, OPTIONS, LearnerChoice, setting_keys
from incremental_pos.settings.parsing import as_dict, check_known, configure, fields, flatten, setting

DEFAULT_SNAPSHOTS = 20
MOST_SNAPSHOTS = 10_000
ALL_IN_FULL, SOME_IN_FULL = 100, 25
_STEP = re.compile(r"(\d{1,3}(?:,\d{3})+|\d[\d_]*(?:\.\d+)?|\.\d+)?\s*(k)?[\s-]*([a-z]+?)s?")
_UNITS = {
    "day": ("months", 1 / DAYS_PER_MONTH),
    "week": ("months", 7 / DAYS_PER_MONTH),
    "month": ("months", 1),
    "year": ("months", 12),
    "utterance": ("utterances", 1),
    "token": ("tokens", 1),
    "word": ("tokens", 1),
}


@frozen
class Step:
    """The distance between snapshots, as users write it: "1 month", "5000 utterances", "20k tokens"."""

    size: float
    unit: str  # months, utterances or tokens

    @classmethod
    def parse(cls, text: str) -> "Step":
        written = _STEP.fullmatch(text.strip().lower())
        if written and written[3] in _UNITS:
            unit, scale = _UNITS[written[3]]
            size = float(re.sub("[,_]", "", written[1] or "1")) * (1000 if written[2] else 1) * scale
            if size > 0 and (unit == "months" or size.is_integer()):
                return cls(size, unit)
        raise SettingError(
            f'every can\'t be {text!r}: write a step such as "1 month", "5000 utterances" or "20k tokens".'
        )


@frozen
class Order:
    utterances: Literal["given", "reversed", "shuffled", "shuffled_transcripts"] = setting(
        "given", "The order in which utterances are heard."
    )
    shuffle_words: bool = setting(False, "Shuffle the words within each utterance that is learned.")
    seed: int = setting(1, "Seed of the shuffles, apart from the learner's.", 0, 2**63 - 1)


@frozen
class RunSettings:
    """What a run does with any learner."""

    snapshots: int | None = setting(
        None, f"How many snapshots to take; {DEFAULT_SNAPSHOTS} unless `every` is set.", 1, MOST_SNAPSHOTS
    )
    spacing: Literal["even", "log"] = setting("even", "How `snapshots` are spread over the tokens.")
    every: str | None = setting(None, 'The step between snapshots, such as "1 month" or "20k tokens".')
    full_snapshots: int | None = setting(
        None,
        f"How many snapshots are stored and get every measure; all of up to {ALL_IN_FULL}, and "
        f"{SOME_IN_FULL} of more.",
        1,
    )
    holdout: float = setting(0.05, "The share of utterances kept from the learner, for scoring.", 0, 0.9)
    order: Order = Order()
    input: Selection = attrs.field(factory=Selection)
    scores: ScoreSettings = attrs.field(factory=ScoreSettings)

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> "RunSettings":
        run = configure(cls(), values)
        if run.every is None:
            return attrs.evolve(run, snapshots=run.snapshots or DEFAULT_SNAPSHOTS)
        Step.parse(run.every)
        if run.snapshots is not None:
            raise SettingError("Give either snapshots or every, not both.")
        if run.spacing != "even":
            raise SettingError(f"spacing={run.spacing} goes with snapshots, not with every.")
        return run


@frozen
class Plan:
    """A learner with its settings, and the run's own. Users give and see them in one namespace."""

    learner: LearnerChoice
    run: RunSettings

    @classmethod
    def of(cls, values: Mapping[str, Any], folder: Path = Path()) -> "Plan":
        """The path of a user's own learner starts from `folder`."""
        given, run_keys = flatten(values), dict(fields(RunSettings))
        known = ["learner", *setting_keys(*LEARNERS), *run_keys]
        for key in given:
            if not key.startswith(OPTIONS):
                check_known(key, known)
        of_run = {key: given.pop(key) for key in run_keys if key in given}
        return cls(LearnerChoice.of(given, folder), RunSettings.of(of_run))

    def as_dict(self) -> dict[str, Any]:
        """Every setting by its dotted key, as run.json has them."""
        return self.learner.as_dict() | as_dict(self.run)


def overlay(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Later layers win, and a schedule replaces an earlier layer's schedule of either kind."""
    merged: dict[str, Any] = {}
    for layer in map(flatten, layers):
        if layer.get("snapshots") is not None:
            merged.pop("every", None)
        if layer.get("every") is not None:
            merged = {key: value for key, value in merged.items() if key not in ("snapshots", "spacing")}
        merged |= layer
    return merged
