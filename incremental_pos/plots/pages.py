"""Self-contained HTML, from the templates in page/."""

import json
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version
from itertools import chain
from pathlib import Path, PureWindowsPath
from typing import Any

from incremental_pos.ages import format_age
from incremental_pos.errors import RunError
from incremental_pos.plots.own_files import write
from incremental_pos.plots.renderer import vl_convert
from incremental_pos.plots.theme import Row


def by_column(rows: Sequence[Row]) -> dict[str, list[Any]]:
    """A table in less than half the space. The page turns it back into rows."""
    fields = dict.fromkeys(chain.from_iterable(rows))
    return {field: [row.get(field) for row in rows] for field in fields}


def render(template: str, **values: Any) -> bytes:
    """Every value is escaped, whether it goes into the page as text or, through `tojson`, as data."""
    import jinja2

    loader = jinja2.FileSystemLoader(Path(__file__).with_name("page"))
    pages = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    pages.filters["thousands"] = "{:,}".format
    # Only the name: a report is passed around, and a path tells of its author's machine.
    pages.filters["file_name"] = lambda path: PureWindowsPath(path).name
    pages.filters["age"] = lambda months: "–" if months is None else format_age(months, days=True)
    return pages.get_template(template).render(**values).encode(errors="replace")


def vega_script() -> str:
    """The script that draws charts in a browser. Bundling it takes seconds, so it is kept."""
    from platformdirs import user_cache_path

    kept = user_cache_path("incremental-pos") / f"vega-{version('vl-convert-python')}.json"
    with suppress(OSError, ValueError):  # As JSON, a file that was cut short doesn't load.
        return str(json.loads(kept.read_bytes()))
    script = vl_convert("javascript_bundle")
    with suppress(OSError, RunError):
        write(kept, json.dumps(script).encode())
    return script
