"""Calls to vl-convert, which draws charts without a browser."""

import pickle
import subprocess
import sys
from typing import Any

from incremental_pos.errors import RunError

_IN_A_PROCESS = """
import pickle, resource, sys, vl_convert
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
name, arguments = pickle.load(sys.stdin.buffer)
pickle.dump(getattr(vl_convert, name)(**arguments), sys.stdout.buffer)
"""


class RendererError(RunError):
    """The renderer can't run here."""


def vl_convert(function: str, **arguments: Any) -> Any:
    """Its JavaScript engine reserves tens of gigabytes of addresses, and aborts its process if it can't.

    So where addresses are limited, as on many clusters, it gets a process of its own.
    """
    if not _addresses_are_limited():
        import vl_convert

        return getattr(vl_convert, function)(**arguments)
    command = [sys.executable, "-P", "-c", _IN_A_PROCESS]
    done = subprocess.run(command, input=pickle.dumps((function, arguments)), capture_output=True)
    if done.returncode:
        raise RendererError("the renderer can't run under this limit on virtual memory (ulimit -v)")
    return pickle.loads(done.stdout)


def _addresses_are_limited() -> bool:
    if sys.platform == "win32":
        return False
    import resource

    return resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY
