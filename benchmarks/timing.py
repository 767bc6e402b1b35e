"""What one Python process costs, from its start to its end."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Cost(NamedTuple):
    cpu: float  # Seconds, those of its helper processes included.
    wall: float
    megabytes: float
    said: str  # On standard error.


def run_python(arguments: Sequence[object], environment: Mapping[str, str], status: int = 0) -> Cost:
    threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
    # An installed package has its bytecode.
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    with tempfile.TemporaryFile() as messages:
        started = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, *map(str, arguments)],
            stdout=subprocess.DEVNULL,
            stderr=messages,
            env=inherited | threads | dict(environment),
        )
        _, ending, usage = os.wait4(process.pid, 0)
        wall, process.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(ending)
        messages.seek(0)
        said = messages.read().decode()
    if process.returncode != status:
        sys.exit(f"{process.args} failed:\n{said}")
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Cost(usage.ru_utime + usage.ru_stime, wall, megabytes, said)
