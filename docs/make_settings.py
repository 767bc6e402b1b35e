"""Write docs/settings.md from the attrs classes that declare the settings: python docs/make_settings.py"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import attrs

from incremental_pos.learners.registry import BUILT_IN, LEARNERS
from incremental_pos.model.settings import PRESETS, Settings
from incremental_pos.runs.plan import RunSettings
from incremental_pos.settings.learner import Categories
from incremental_pos.settings.limit import Limit
from incremental_pos.settings.parsing import as_dict, fields

PAGE = Path(__file__).with_name("settings.md")
INTRODUCTION = """# Settings

<!-- Written by make_settings.py. Edit that, or the classes that it reads. -->

A setting has one dotted key, wherever it is given. An unknown key or an impossible value is refused.

| Where | How |
|---|---|
| Command line | `--set memory.words=500` |
| TOML, for `--config` or a [sweep](sweeps.md) | `memory.words = 500`, or `words = 500` under `[memory]` |
| Python | `learn(path, memory={"words": 500})` |

`Learner` takes the same keywords, but for those of the run, order, input and scores. `none` (`None` in
Python) turns a limit off. A [limit](limits.md#limits-that-grow) is a number, or changes as the learner
grows: `100@1;6 .. 2000@3;0`.
"""
SECTIONS = {
    "learner": "The learner\n\nSee [The model](model.md).",
    "cues": "Cues\n\nA weight of 0 switches a cue off.",
    "growth": "Growth",
    "salience": "Salience",
    "substitutes": "Substitutes",
    "embedding": "Embedding",
    "memory": "Memory\n\nSee [Limits on the learner](limits.md).",
    "attention": "Attention",
    "run": "The run\n\nSee [Runs](runs.md#snapshots).",
    "order": "Order\n\nSee [Controls](limits.md#controls).",
    "input": "Input\n\nEach is also an option, such as `--max-tokens`. See [Input](input.md).",
    "scores": "Scores\n\nSee [Measures](measures.md#scopes).",
}
LEARNER_ROW = (
    f"| `learner` | `{BUILT_IN}` | {', '.join(f'`{name}`' for name in LEARNERS)}, `FILE.py:CLASS` "
    "| The model. [Other learners](learners.md) take only some of these settings. |"
)
PRESETS_INTRODUCTION = """## Presets

`--set preset=W+O` starts from a model of the [substitute paper](papers.md), learned in one pass from
the vectors alone. Other settings apply on top of it. The feature for capitals needs `input.keep_case`.

| Preset | Changes from the defaults |
|---|---|"""


def written(value: Any) -> str:
    if value is None or value == ():
        return "none"
    return str(value).lower() if isinstance(value, bool) else str(value)


def allowed(field: "attrs.Attribute[Any]") -> str:
    if get_origin(field.type) is Literal:
        return ", ".join(f"`{choice}`" for choice in get_args(field.type))
    least, most = field.metadata["least"], field.metadata["most"]
    if least is None:
        return {bool: "`true`, `false`", tuple[str, ...]: "A list"}.get(field.type, "Text")
    span = f"{least:,} or more" if most is None or most > 2**32 else f"{least:,} to {most:,}"
    if field.type == Categories:
        return f"{span}, or `auto`"
    return f"A limit, {span}" if Limit in get_args(field.type) else span


def section_of(key: str) -> str:
    if key.endswith(".weight") or key in ("neighbours.damping", "salience.contexts"):
        return "cues"
    if "." in key:
        return key.partition(".")[0]
    return "learner" if key in attrs.fields_dict(Settings) else "run"


def lines() -> Iterator[str]:
    rows: dict[str, list[str]] = {section: [] for section in SECTIONS}
    for key, field in (*fields(Settings), *fields(RunSettings)):
        cells = f"`{key}`", f"`{written(field.default)}`", allowed(field), field.metadata["doc"]
        rows[section_of(key)].append(f"| {' | '.join(cells)} |")
    rows["learner"].insert(0, LEARNER_ROW)
    yield INTRODUCTION
    for section, heading in SECTIONS.items():
        yield f"## {heading}\n\n| Key | Default | Values | Meaning |\n|---|---|---|---|"
        yield from [*rows[section], ""]
    yield PRESETS_INTRODUCTION
    defaults = as_dict(Settings())
    for name, values in PRESETS.items():
        changes = [f"`{key}={written(value)}`" for key, value in values.items() if value != defaults[key]]
        yield f"| `{name}` | {', '.join(changes) or 'None'} |"


def page() -> str:
    return "\n".join(lines()) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
