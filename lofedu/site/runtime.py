"""The Python that runs in the browser: Pyodide, with wheels that were built for it."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from lofedu.data.errors import InputError

PYODIDE = "314.0.8"
PLATFORM = ["--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14"]
WHEELS = {"numpy": "2.6.0", "python_calamine": "0.12.0", "charset_normalizer": "3.5.3"}
PARTS = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
)
RUN_IN_PYODIDE = """
import { loadPyodide } from "./pyodide.mjs";
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/runtime", ".");
pyodide.runPython(process.argv[1]);
"""
NO_NPM = (
    "The site needs Pyodide, which is fetched with npm, but {program} is not installed. "
    "Install Node.js 18 or later, which includes npm. "
    "Or give a folder that already holds the runtime, with --runtime FOLDER."
)


def cached_runtime() -> Path:
    """The folder of the pinned runtime. It is fetched the first time."""
    cache = user_cache_path("lofedu", appauthor=False, ensure_exists=True)
    folder = cache / "-".join(["runtime", PYODIDE, *WHEELS.values()])
    if not folder.is_dir():
        with TemporaryDirectory(dir=cache) as scratch:
            fetched = _fetch(Path(scratch))
            if not folder.is_dir():  # another build may have been faster
                fetched.rename(folder)
    return folder


def runtime_files(folder: Path) -> dict[str, bytes]:
    """By their names in the site. Some servers do not know .mjs, so those end in .js."""
    files = {}
    for pattern in (*PARTS, *(f"{name}-*.whl" for name in WHEELS)):
        path = max(folder.glob(pattern), default=None)
        if path is None:
            raise InputError(
                f"{folder} is not a whole runtime: it has no {pattern}. It must hold the files of "
                f"the npm package pyodide {PYODIDE}, and Pyodide wheels of {', '.join(WHEELS)}."
            )
        files[path.name.replace(".mjs", ".js")] = path.read_bytes()
    return files


def _fetch(scratch: Path) -> Path:
    npm, node = _program("npm"), _program("node")
    print(f"Fetching Pyodide {PYODIDE} and NumPy. This is needed only once…", flush=True)
    options = ["--prefix", ".", "--ignore-scripts", "--no-audit", "--no-fund"]
    _run("npm", [npm, "install", *options, f"pyodide@{PYODIDE}"], scratch)
    folder = scratch / "node_modules" / "pyodide"
    pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary", ":all:"]
    _run("pip", [*pip, *PLATFORM, *(f"{name}=={pin}" for name, pin in WHEELS.items())], folder)
    script = Path(__file__).with_name("bytecode.py").read_text("utf-8")
    _run("Node.js", [node, "--input-type=module", "--eval", RUN_IN_PYODIDE, script], folder)
    return folder


def _program(name: str) -> str:
    if path := shutil.which(name):
        return path
    raise InputError(NO_NPM.format(program=name))


def _run(name: str, command: list[str], folder: Path) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        said = " ".join(done.stderr.split())[-400:]
        raise InputError(
            f"{name} could not prepare the runtime. Check your connection, or give a folder that "
            f"holds the runtime with --runtime FOLDER. It said: {said}"
        )
