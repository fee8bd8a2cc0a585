"""Start a real JupyterLab and drive it with Chromium.

with chromium() as browser, jupyter(folder) as server:
    notebook = Notebook.open(browser, server)
    output = notebook.run("import lofedu; lofedu.Playground()")
    output.locator('[data-point="P"]').click()
"""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, urljoin

import nbformat
import pytest
from playwright.sync_api import sync_playwright

PATIENCE = 90  # seconds; only a failing test waits this long
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
SETTINGS = {
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/apputils-extension:themes": {"adaptive-theme": True},
    "@jupyterlab/notebook-extension:tracker": {"windowingMode": "none"},
}


class Server(NamedTuple):
    url: str
    token: str
    folder: Path


@contextmanager
def chromium():
    """Chromium from LOFEDU_CHROMIUM or the PATH. Without one a test skips, or fails if CI=1."""
    path = os.environ.get("LOFEDU_CHROMIUM") or next(
        filter(None, map(shutil.which, BROWSERS)), None
    )
    if path is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("no Chromium on the PATH; install it or set LOFEDU_CHROMIUM")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def jupyter(folder, app="jupyterlab"):
    """A server for `folder` on a free local port, apart from the user's own Jupyter settings."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        home, token = Path(name), secrets.token_hex()
        command = [sys.executable, "-m", app, "--no-browser", "--expose-app-in-browser"]
        command += ["--allow-root", "--ip=127.0.0.1", "--port=0", f"--ServerApp.root_dir={folder}"]
        with (home / "log").open("w") as log:
            process = subprocess.Popen(
                command, env=_environment(home, token), stdout=log, stderr=subprocess.STDOUT
            )
        try:
            yield Server(_url(process, home), token, Path(folder))
        finally:
            process.terminate()
            process.wait()


def _environment(home, token):
    for plugin, settings in SETTINGS.items():
        path = home / "settings" / f"{plugin.replace(':', '/')}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(settings))
    return os.environ | {
        "JUPYTER_TOKEN": token,
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTER_DATA_DIR": str(home / "data"),
        "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
        "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
        "IPYTHONDIR": str(home / "ipython"),
    }


def _url(process, home):
    deadline = time.monotonic() + PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        if "is running at" in (home / "log").read_text():
            info = json.loads(next((home / "runtime").glob("jpserver-*.json")).read_text())
            return f"http://127.0.0.1:{info['port']}"
        time.sleep(0.1)
    raise RuntimeError(f"Jupyter did not start:\n{(home / 'log').read_text()}")


class Notebook:
    """A notebook that is open in a page. Cells run through the application, not by key presses."""

    def __init__(self, page):
        self.page = page
        self.errors = []  # uncaught JavaScript errors
        page.on("pageerror", lambda error: self.errors.append(error.stack or error.message))

    @classmethod
    def open(cls, browser, server, name=None, *, route="lab/tree", **page_options):
        """Open the notebook `name`, or a new one. `color_scheme="dark"` gives the dark theme."""
        if name is None:
            name = f"{secrets.token_hex(4)}.ipynb"
            kernel = {"name": "python3", "display_name": "Python 3"}
            empty = nbformat.v4.new_notebook(metadata={"kernelspec": kernel})
            nbformat.write(empty, server.folder / name)
        page = browser.new_page(**{"viewport": {"width": 1280, "height": 1000}} | page_options)
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(f"{server.url}/{route}/{quote(name)}?token={server.token}&reset")
        notebook = cls(page)
        notebook.wait_until_idle()
        page.evaluate("jupyterapp.shell.collapseLeft()")
        return notebook

    def wait_until_idle(self):
        self.page.wait_for_function("""() => {
            const kernel = window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel;
            if (kernel?.connectionStatus !== "connected") return false;
            if (kernel.status === "unknown") kernel.requestKernelInfo();
            return kernel.status === "idle";
        }""", polling=200)  # fmt: skip

    def run(self, code):
        """Make `code` the only cell, run it and return the locator of its output."""
        self.page.evaluate(
            """async code => {
                const notebook = jupyterapp.shell.currentWidget.content;
                const cells = notebook.model.sharedModel;
                cells.insertCell(0, {cell_type: "code", source: code, metadata: {trusted: true}});
                cells.deleteCellRange(1, cells.cells.length);
                notebook.activeCellIndex = 0;
                await jupyterapp.commands.execute("notebook:run-cell");
            }""",
            code,
        )
        return self.page.locator(".jp-Notebook .jp-OutputArea").first

    def run_all(self):
        self.page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")

    def execute(self, code):
        """Run `code` in the kernel, outside any cell, and return what it prints."""
        return self.page.evaluate(
            """async code => {
                const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
                const future = kernel.requestExecute({code, store_history: false});
                let printed = "";
                future.onIOPub = ({content}) => {
                    if (content.name === "stdout") printed += content.text;
                };
                const {content} = await future.done;
                if (content.status !== "ok") throw Error(`${content.ename}: ${content.evalue}`);
                return printed;
            }""",
            code,
        )

    def value(self, expression):
        """The value of a Python expression in the kernel, by way of JSON."""
        dump = f"json.dumps({expression}, default=lambda array: array.tolist())"
        return json.loads(self.execute(f"import json; print({dump})"))

    def reopen(self):
        """Save, stop the kernel and load the page anew, as on the next day."""
        self.page.evaluate("jupyterapp.shell.currentWidget.context.save()")
        name = self.page.evaluate("jupyterapp.shell.currentWidget.context.path")
        self.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        self.page.goto(urljoin(self.page.url, f"/lab/tree/{quote(name)}?reset"))
        self.wait_until_idle()
        self.page.evaluate("jupyterapp.shell.collapseLeft()")

    def close(self):
        self.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        self.page.close()
