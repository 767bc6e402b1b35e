"""A prompt answer to Ctrl-C, for work that is safe to kill at any moment."""

import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress

from incremental_pos.cli.display import notify

INTERRUPTED = 130
_GRACE_SECONDS = 0.6
_SHOW_CURSOR = "\x1b[?25h\n"


@contextmanager
def ending_promptly(message: str) -> Iterator[None]:
    """The compiler can hold up a KeyboardInterrupt or swallow it, so a second thread listens too."""
    heard, told = socket.socketpair()
    told.setblocking(False)
    interrupted: Future[bool] = Future()
    threading.Thread(target=_watch, args=(heard, interrupted, message), daemon=True).start()
    previous = signal.set_wakeup_fd(told.fileno())
    report = sys.unraisablehook
    sys.unraisablehook = lambda lost: None if lost.exc_type is KeyboardInterrupt else report(lost)
    try:
        yield
    finally:
        sys.unraisablehook = report
        signal.set_wakeup_fd(previous)
        told.close()
        if interrupted.result():
            sys.unraisablehook = lambda _: None  # An archive that was half open complains as it is freed.
            raise KeyboardInterrupt  # In place of whatever error the interruption caused.


def _watch(heard: socket.socket, interrupted: "Future[bool]", message: str) -> None:
    # The socket gets the number of each signal, and is closed when the work has ended.
    with heard:
        while (number := heard.recv(1)) and number[0] != signal.SIGINT:
            pass
    if number:
        with suppress(OSError):
            notify(message)
    interrupted.set_result(bool(number))
    if number:
        time.sleep(_GRACE_SECONDS)
        print(_SHOW_CURSOR if sys.stderr.isatty() else "", end="", file=sys.stderr, flush=True)
        os._exit(INTERRUPTED)
