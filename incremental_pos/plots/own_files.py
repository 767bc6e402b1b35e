"""Reports and charts replace earlier ones, and never a file that something else wrote."""

import re
from pathlib import Path

from incremental_pos.errors import RunError
from incremental_pos.runs.files import writing

SVG_MARK = "<!-- incremental-pos -->"
# Version 0.1 put no mark in its pictures, so they are known by how the renderer and our theme write them.
_SIGNATURES = [
    rb'<!doctype html>.{,100}<meta name="generator" content="incremental-pos">',
    rb'<svg [^>]* class="marks" .*(%b|Helvetica, Arial, Liberation Sans)' % SVG_MARK.encode(),
    rb"%PDF-.*/Producer \(svg2pdf\)\s*>>\s*endobj\s*xref[\s\dfn]*trailer[^%]*%%EOF\Z",
    rb"\x89PNG.{20}\x08\x06.{11}pHYs\0\0\.#\0\0\.#\x01.{8}IDAT",
]


def check_replaceable(path: Path) -> None:
    content = path.read_bytes() if path.is_file() else b""
    if content and not any(re.match(signature, content, re.DOTALL) for signature in _SIGNATURES):
        raise RunError(f"{path} exists, and this program didn't write it. Delete it, or name another file.")


def write(path: Path, content: bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with writing(path) as file:
        file.write(content)
    return path
