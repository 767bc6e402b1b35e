"""Write the tables of measures in the manual from the measures' declarations: python docs/make_measures.py"""

import re
from pathlib import Path
from typing import Any

from incremental_pos.evaluation.measures import (
    AGAINST_TAGS,
    CHILD,
    HELD_OUT,
    MEASURES,
    OF_TOKENS,
    SCOPE_TOKENS,
    STATE,
    Measure,
)

PAGES = [Path(__file__).with_name(name) for name in ("measures.md", "children.md")]
SCORES = [measure for measure in MEASURES.values() if measure not in STATE + CHILD]
TABLES = {
    "against tags": [measure for measure in SCORES if measure.needs_tags and measure.overall],
    "for each tag": [measure for measure in SCORES if not measure.overall],
    "without tags": [measure for measure in SCORES if not measure.needs_tags and measure.overall],
    "child": [measure for measure in CHILD if not measure.name.startswith(("category_", "ngram_"))],
    "state": STATE,
}
MARKED = re.compile(r"(<!-- make_measures.py: (.*) -->\n)(?:\|.*\n)*")
assert len(MEASURES) == len([*AGAINST_TAGS, *HELD_OUT, *OF_TOKENS, SCOPE_TOKENS, *CHILD, *STATE]), (
    "Two measures have one name."
)


def row(measure: Measure[Any]) -> str:
    notes = {
        "lower is better": measure.higher_is_better is False,
        "`heldout` only": measure in HELD_OUT,
        "baseline": measure.baseline,
        "also by tag": measure.overall and measure.by_tag,
    }
    note = "; ".join(text for text, applies in notes.items() if applies)
    return f"| `{measure.name}` | {measure.meaning}{f' ({note})' if note else ''} |\n"


def table(marked: re.Match[str]) -> str:
    return f"{marked[1]}| Metric | Meaning |\n|---|---|\n{''.join(map(row, TABLES[marked[2]]))}"


def page(path: Path = PAGES[0]) -> str:
    return MARKED.sub(table, path.read_text("utf-8"))


if __name__ == "__main__":
    for path in PAGES:
        path.write_text(page(path), encoding="utf-8", newline="\n")
