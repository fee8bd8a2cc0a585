"""Build the site from an installed wheel, serve it under a subfolder, and open its pages."""

import os
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from browser import PATIENCE
from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[2]
IS_AT_REST = """() => !document.querySelector(
    "#loading:not([hidden]), .live > svg, [aria-busy=true], .lofedu-playground:not([aria-busy])"
)"""


def build_from_wheel(scratch):
    """The site's folder, which is scratch/www/some class/lof."""
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(scratch), versions=["standard"])
    installed, folder = scratch / "installed", scratch / "www" / "some class" / "lof"
    options = ["--quiet", "--no-deps", "--no-index", "--no-compile", "--target", installed]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, wheel], check=True)
    environment = os.environ | {"PYTHONPATH": str(installed)}
    command = [sys.executable, "-m", "lofedu", "site", folder]
    subprocess.run(command, cwd=scratch, env=environment, check=True)
    return folder


class PlainestServer(SimpleHTTPRequestHandler):
    """It knows only the oldest types of file, so neither .wasm nor .mjs."""

    def guess_type(self, path):
        types = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
        return (types | {".svg": "image/svg+xml"}).get(
            Path(path).suffix, "application/octet-stream"
        )

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass


@contextmanager
def served(folder):
    """A server whose `url` is the site's address."""
    handler = partial(PlainestServer, directory=folder.parents[1])
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/some%20class/lof/"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextmanager
def visit(browser, url, **options):
    """A page that must raise no error, and ask for nothing outside the site."""
    site, troubles = url.split("/lof/")[0] + "/lof/", []
    context = browser.new_context(**{"viewport": {"width": 1366, "height": 820}} | options)
    context.set_default_timeout(PATIENCE * 1000)
    context.on("request", lambda r: r.url.startswith((site, "blob:")) or troubles.append(r.url))
    context.on("weberror", lambda error: troubles.append(error.error))
    context.on("console", lambda line: line.type == "error" and troubles.append(line.text))
    try:
        page = context.new_page()
        page.goto(url)
        yield page
        assert troubles == []
    finally:
        context.close()


def rest(page):
    """Wait until Python has started and has answered everything."""
    page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done, 30)))")
    page.wait_for_function(IS_AT_REST)


def paste(page, text):
    """As one paste does. Playwright's own `fill` is very slow for many lines."""
    page.evaluate(
        """text => {
            const area = document.querySelector("textarea");
            area.value = text;
            const how = {bubbles: true, inputType: "insertFromPaste"};
            area.dispatchEvent(new InputEvent("input", how));
        }""",
        text,
    )
    rest(page)


def as_text(rows, separator="\t"):
    lines = [["name", *(f"x{at}" for at in range(len(rows[0])))]]
    lines += [[f"r{at}", *row] for at, row in enumerate(rows)]
    return "".join(separator.join(map(str, line)) + "\n" for line in lines)
