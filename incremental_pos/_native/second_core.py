"""A helper process for the second core.

It is a fresh interpreter rather than one of `multiprocessing`, which would run the user's script again.
"""

import os
import sys
from pathlib import Path
from typing import Any


def has_a_spare_core() -> bool:
    """The workers of a sweep or pool have shared out the cores already."""
    multiprocessing = sys.modules.get("multiprocessing")
    if (multiprocessing and multiprocessing.parent_process()) or getattr(sys, "frozen", False):
        return False
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return cores > 1 and bool(sys.executable)


def start_helper(code: str, stdin: int | None = None) -> Any:
    """A `Popen` that runs this code, with a pipe from its output."""
    import subprocess

    # It must find this copy of the package, and -P keeps it from searching the working folder.
    home, folders = str(Path(__file__).parents[2]), list(filter(os.path.isabs, map(str, sys.path)))
    folders = folders if home in folders else [home, *folders]
    return subprocess.Popen(
        [sys.executable, "-P", "-c", code],
        stdin=subprocess.DEVNULL if stdin is None else stdin,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(folders)},
    )
