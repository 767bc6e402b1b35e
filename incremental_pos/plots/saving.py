"""Charts as files. Nothing here uses the network."""

import logging
from os import PathLike
from pathlib import Path

from incremental_pos.errors import SettingError
from incremental_pos.plots.axes import crowd_the_start
from incremental_pos.plots.curves import learning_curve
from incremental_pos.plots.own_files import SVG_MARK, check_replaceable, write
from incremental_pos.plots.pages import render, vega_script
from incremental_pos.plots.renderer import RendererError, vl_convert
from incremental_pos.plots.study import Study
from incremental_pos.plots.theme import Chart, Spec, legible
from incremental_pos.runs.stored_run import StoredRun

_PRINT_PPI = 300


def save(chart: Chart, path: str | PathLike[str]) -> Path:
    """Writes a chart as PDF, SVG, PNG (300 pixels an inch) or self-contained HTML, by the file's ending.

    It replaces a chart that was saved earlier, and refuses to replace any other file.
    """
    return _save_spec(chart.to_dict(), Path(path))


def write_first_chart(run: StoredRun) -> None:
    """The learning curves, beside the run's tables. An axis of age would hide log-spaced snapshots."""
    x = "tokens" if crowd_the_start([point.tokens for point in run.points]) else None
    save_or_warn(learning_curve(Study.of(run), None, None, x), run.folder.chart_path)


def save_or_warn(spec: Spec, path: Path) -> None:
    """For a figure beside a job's results, which ends well even where the renderer can't run."""
    try:
        _save_spec(spec, path)
    except RendererError as error:
        logging.getLogger("incremental_pos").warning("Warning: %s", error)


def _save_spec(spec: Spec, path: Path) -> Path:
    check_replaceable(path)
    try:
        return write(path, _drawn(legible(spec), path))
    except RendererError as error:
        raise RendererError(f"{path} could not be drawn: {error}.") from None


def _drawn(spec: Spec, path: Path) -> bytes:
    offline = {"vl_spec": spec, "allowed_base_urls": []}
    match path.suffix.lower():
        case ".pdf":
            return vl_convert("vegalite_to_pdf", **offline)
        case ".png":
            return vl_convert("vegalite_to_png", **offline, ppi=_PRINT_PPI)
        case ".svg":
            return (vl_convert("vegalite_to_svg", **offline) + SVG_MARK).encode()
        case ".html":
            return render("chart.html", title=path.stem, spec=spec, vega=vega_script())
    raise SettingError(f"{path} should end in .pdf, .svg, .png or .html.")
