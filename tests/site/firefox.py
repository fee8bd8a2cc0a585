"""Drive an ordinary Firefox by WebDriver BiDi. Playwright drives only its own build of it."""

import json
import os
import shutil
import subprocess
import time
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from browser import PATIENCE
from websocket import create_connection


@contextmanager
def firefox():
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Firefox on the PATH")
    with TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        options = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
        # The tests need only 127.0.0.1, so Firefox's own services are kept from going online.
        Path(profile, "user.js").write_text('user_pref("network.dns.disabled", true);')
        process = subprocess.Popen([path, *options], stderr=subprocess.DEVNULL)
        try:
            note = Path(profile, "WebDriverBiDiServer.json")
            until(lambda: note.exists() and note.stat().st_size)
            url = "ws://{ws_host}:{ws_port}/session".format_map(json.loads(note.read_text()))
            with closing(create_connection(url, PATIENCE, suppress_origin=True)) as socket:
                yield Tab(socket)
        finally:
            process.terminate()
            process.wait()


def until(is_true):
    deadline = time.monotonic() + PATIENCE
    while not is_true():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)


class Tab:
    def __init__(self, socket):
        self.socket = socket
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.create", type="tab")["context"]
        self.do("browsingContext.setViewport", viewport={"width": 1366, "height": 820})

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        reply = json.loads(self.socket.recv())
        assert reply["type"] == "success", reply
        return reply["result"]

    def do(self, method, **params):
        return self.send(method, context=self.context, **params)

    def goto(self, url):
        self.do("browsingContext.navigate", url=url, wait="complete")

    def evaluate(self, code):
        """The value of an expression, if it is a number, text or a truth value."""
        target = {"context": self.context}
        reply = self.send("script.evaluate", expression=code, target=target, awaitPromise=True)
        assert reply["type"] == "success", reply
        return reply["result"].get("value")

    def text(self, selector):
        return self.evaluate(f"document.querySelector({selector!r})?.textContent") or ""

    def element(self, selector):
        locator = {"type": "css", "value": selector}
        found = self.do("browsingContext.locateNodes", locator=locator)["nodes"][0]
        return {"sharedId": found["sharedId"]}

    def drag(self, selector, right=0, down=0):
        """With no distance, it is a click."""
        origin = {"type": "element", "element": self.element(selector)}
        actions = [
            {"type": "pointerMove", "x": 0, "y": 0, "origin": origin},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerMove", "x": right, "y": down, "origin": "pointer", "duration": 100},
            {"type": "pointerUp", "button": 0},
        ]
        mouse = {"type": "pointer", "id": "mouse", "actions": actions}
        self.do("input.performActions", actions=[mouse])
