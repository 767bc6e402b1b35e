"""Write docs/settings.md from the attrs classes that declare the settings: python docs/make_settings.py"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import attrs

from incremental_pos.learners.registry import BUILT_IN
from incremental_pos.model.settings import PRESETS, Settings
from incremental_pos.runs.plan import RunSettings
from incremental_pos.settings.parsing import as_dict, fields

PAGE = Path(__file__).with_name("settings.md")
INTRODUCTION = """# Settings

<!-- Written by make_settings.py. Edit that, or the classes that it reads. -->

A setting has one dotted key. It is `--set memory.words=500` on the command line, `memory.words = 500`
in a TOML file, and `memory={"words": 500}` for `learn` or `Learner`. Its choices or range are in brackets.
An unknown key or an impossible value is refused.
"""
SECTIONS = {
    "learner": "The learner\n\nSee [The model](model.md).",
    "cues": "Cues\n\nA weight of 0 switches a cue off.",
    "stages": "The learner's stages",
    "limits": "Limits\n\n`none` turns a [limit](limits.md) off, and `100@1;6 .. 2000@3;0` makes it grow.",
    "run": "The run\n\nSee [Runs](runs.md#snapshots) and [Controls](limits.md#controls).",
    "input": "Input\n\nEach is also an option, such as `--max-tokens`, and a keyword of [`read`](input.md).",
}
SECTION_OF_PREFIX = {
    **dict.fromkeys(["growth", "salience", "substitutes", "embedding"], "stages"),
    **dict.fromkeys(["memory", "attention"], "limits"),
    **dict.fromkeys(["order", "scores"], "run"),
    "input": "input",
}
LEARNER_ROW = f"| `learner` | `{BUILT_IN}` | The model: ours, [a rival or your own](learners.md). |"
PRESETS_INTRODUCTION = """## Presets

`--set preset=W+O` starts from a system of the [substitute paper](papers.md#substitutes), learned in one
pass from the vectors alone. The feature for capitals needs `input.keep_case`.
`W` sets {plain}, and the others add to that:

| Preset | Adds |
|---|---|"""


def written(value: Any) -> str:
    if value is None or value == ():
        return "none"
    return str(value).lower() if isinstance(value, bool) else str(value)


def meaning(field: "attrs.Attribute[Any]") -> str:
    """With its choices or its range, if it has either."""
    doc, least, most = map(field.metadata.get, ("doc", "least", "most"))
    values = "" if most is None or most > 2**32 else f"{least:,} to {most:,}"
    if get_origin(field.type) is Literal:
        values = ", ".join(f"`{choice}`" for choice in get_args(field.type))
    return re.sub(r"\.( |$)", rf" ({values}).\1", doc, count=1) if values else doc


def section_of(key: str) -> str:
    if key.endswith(".weight") or key in ("neighbours.damping", "salience.contexts"):
        return "cues"
    if "." in key:
        return SECTION_OF_PREFIX[key.partition(".")[0]]
    return "learner" if key in attrs.fields_dict(Settings) else "run"


def changes(preset: str, start: dict[str, Any]) -> str:
    values = as_dict(Settings.of({"preset": preset})) | {"preset": start["preset"]}
    return ", ".join(f"`{key}={written(value)}`" for key, value in values.items() if value != start[key])


def lines() -> Iterator[str]:
    rows: dict[str, list[str]] = {section: [] for section in SECTIONS}
    for key, field in (*fields(Settings), *fields(RunSettings)):
        cells = f"`{key}`", f"`{written(field.default)}`", meaning(field)
        rows[section_of(key)].append(f"| {' | '.join(cells)} |")
    rows["learner"].insert(0, LEARNER_ROW)
    yield INTRODUCTION
    for section, heading in SECTIONS.items():
        yield f"## {heading}\n\n| Key | Default | Meaning |\n|---|---|---|"
        yield from [*rows[section], ""]
    plain = changes("W", as_dict(Settings()))
    yield PRESETS_INTRODUCTION.format(plain=plain)
    for name in PRESETS:
        if name not in ("default", "W"):
            yield f"| `{name}` | {changes(name, as_dict(Settings.of({'preset': 'W'})))} |"


def page() -> str:
    return "\n".join(lines()) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
