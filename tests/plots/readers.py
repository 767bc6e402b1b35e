"""A reader at the page, in Chromium or in Firefox: the few actions that the tests do in both."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager

# The promise of a frame lets a resize or a key press reach the page first.
AT_REST = """new Promise((done) => {
    const check = () => (document.body.dataset.drawing === "0" ? done(true) : setTimeout(check, 10));
    requestAnimationFrame(() => setTimeout(check, 10));
})"""
_ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
_KEYS = {"Tab": "\ue004", "Enter": "\ue007", "Home": "\ue011"}
_NARROWEST_WINDOW = 500  # In Firefox. A narrower page goes in a frame.
_FIREFOX_SETTINGS = {
    "marionette.port": 0,
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
    "browser.sessionhistory.max_total_viewers": 0,  # So Back loads the page again, which is the hard case.
    # These only save time.
    "dom.ipc.processPrelaunch.enabled": False,
    "extensions.webextensions.remote": False,
    "fission.autostart": False,
    "javascript.options.ion": False,
    "layout.frame_rate": 20,
    "ui.prefersReducedMotion": 1,
}


def wait_for(found, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := found()):
        assert time.monotonic() < deadline, "Timed out."
        time.sleep(0.02)
    return result


class Chromium:
    def __init__(self, open_page):
        self._open_page = open_page

    def open(self, path, width=1280):
        self._page = self._open_page(path, width)
        self.run(AT_REST)

    def run(self, expression):
        return self._page.evaluate(expression)

    def click(self, selector):
        self._page.click(selector)
        self.run(AT_REST)

    def press(self, *keys):
        for key in keys:
            self._page.keyboard.press(key)
        self.run(AT_REST)

    def leave_and_come_back(self):
        self._page.goto("about:blank")
        self._page.go_back()
        self.run(AT_REST)

    def download(self, action):
        with self._page.expect_download() as started:
            action()
        return started.value.suggested_filename, started.value.path().read_bytes()


class Firefox:
    """Playwright drives only its own build of Firefox, so this speaks Marionette, which every build has."""

    def __init__(self, connection, downloads):
        self._stream, self._downloads = connection.makefile("rwb"), downloads
        self._receive()
        self.send("NewSession", capabilities={})

    @classmethod
    @contextmanager
    def started(cls, program, folder):
        (downloads := folder / "downloads").mkdir()
        settings = _FIREFOX_SETTINGS | {"browser.download.dir": str(downloads)}
        lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in settings.items())
        (folder / "user.js").write_text("".join(lines))
        command = [program, "--headless", "--marionette", "--offline", "--no-remote", "--profile", folder]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            try:
                port_file = folder / "MarionetteActivePort"
                port = int(wait_for(lambda: port_file.exists() and port_file.read_text()))
                with socket.create_connection(("127.0.0.1", port), timeout=90) as connection:
                    yield cls(connection, downloads)
            finally:
                process.terminate()

    def send(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%b" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert error is None, error
        return result.get("value")

    def _receive(self):
        length = b""
        while (byte := self._stream.read(1)) not in (b":", b""):
            length += byte
        return json.loads(self._stream.read(int(length)))

    def open(self, path, width=1280):
        if width >= _NARROWEST_WINDOW:
            self.send("SetWindowRect", width=width, height=900)
            self.send("Navigate", url=path.as_uri())
        else:
            frame = self._downloads.with_name("frame.html")
            frame.write_text(f'<iframe src="{path.as_uri()}" width="{width}" height="700"></iframe>')
            self.send("Navigate", url=frame.as_uri())
            self.send("SwitchToFrame", id=0)
        self.run(AT_REST)

    def run(self, expression):
        return self.send("ExecuteScript", script=f"return ({expression})", args=[])

    def click(self, selector):
        self.send("ElementClick", id=self.send("FindElement", using="css selector", value=selector)[_ELEMENT])
        self.run(AT_REST)

    def press(self, *keys):
        actions = [{"type": kind, "value": _KEYS.get(k, k)} for k in keys for kind in ("keyDown", "keyUp")]
        self.send("PerformActions", actions=[{"type": "key", "id": "keyboard", "actions": actions}])
        self.run(AT_REST)

    def leave_and_come_back(self):
        self.send("Navigate", url="about:blank")
        self.send("Back")
        self.run(AT_REST)

    def download(self, action):
        action()
        (file,) = wait_for(
            lambda: [f for f in self._downloads.iterdir() if f.suffix != ".part" and f.stat().st_size]
        )
        content = file.read_bytes()
        file.unlink()
        return file.name, content
