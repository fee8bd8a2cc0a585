"""`lofedu site`: write the web site into a folder, and show it if asked."""

import webbrowser
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from lofedu.cli.learn import course_notebooks
from lofedu.data.errors import InputError
from lofedu.render.escape import for_terminal


def add_to(commands: Any) -> None:
    summary = "write a web site with the Playground, a calculator, exercises and the course"
    parser: ArgumentParser = commands.add_parser("site", help=summary, description=summary)
    parser.set_defaults(run=run)
    add = parser.add_argument
    add("folder", nargs="?", type=Path, default="lof-site", help="default: lof-site")
    add("--serve", action="store_true", help="then serve it to this computer and open it")
    add("--port", type=int, default=0, help="for --serve (default: any free port)")
    add("--no-browser", action="store_true", help="serve it, but only print its address")
    add("--runtime", metavar="FOLDER", type=Path, help="take Pyodide and its wheels from here")
    add("--force", action="store_true", help="replace files that an earlier build did not write")


def run(arguments: Namespace) -> None:
    from lofedu.site import build, runtime

    folder = arguments.folder
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give the name of a folder for the site.")
    if not 0 <= arguments.port < 2**16:
        raise InputError(f"There is no port {arguments.port}. Use one from 1024 to 65535.")
    files = build.site_files(course_notebooks(), arguments.runtime or runtime.cached_runtime())
    build.write(folder, files, overwrite=arguments.force)
    size = sum(map(len, files.values())) / 10**6
    print(f"Wrote the site to {for_terminal(folder)} ({size:.0f} MB).")
    if arguments.serve:
        _serve(folder, arguments.port, not arguments.no_browser)
    else:
        print("Copy that folder to any web server, or add --serve to open it on this computer.")


def _serve(folder: Path, port: int, in_browser: bool) -> None:
    from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

    class Handler(SimpleHTTPRequestHandler):
        extensions_map = {".js": "text/javascript"}  # noqa: RUF012  Windows may call it plain text

        def handle(self) -> None:
            with suppress(ConnectionError):  # the visitor left a page that was still loading
                super().handle()

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", port), partial(Handler, directory=folder)) as server:
        address = f"http://127.0.0.1:{server.server_port}/"
        print(f"It is open at {address} until you press Ctrl+C.", flush=True)
        if in_browser:
            webbrowser.open(address)
        with suppress(KeyboardInterrupt):
            server.serve_forever()
