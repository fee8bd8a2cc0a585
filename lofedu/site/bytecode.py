"""Compile the Python in the runtime's archives, so that no visitor's browser has to.

Bytecode belongs to one version of Python, so this script runs in Pyodide itself, under Node.js.
"""

import py_compile
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

SOURCE, BYTECODE = Path("/tmp/module.py"), Path("/tmp/module.pyc")  # in Pyodide's own memory


def compile_archive(path: Path) -> None:
    with ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist() if is_needed(name)}
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            if name.endswith(".py"):
                SOURCE.write_bytes(content)
                py_compile.compile(str(SOURCE), str(BYTECODE), name, doraise=True)
                name, content = f"{name}c", BYTECODE.read_bytes()
            archive.writestr(name, content)


def is_needed(name: str) -> bool:
    return "/tests/" not in name and not name.endswith((".pyi", ".h", ".a"))


if __name__ == "__main__":
    for path in [*Path("/runtime").glob("*.whl"), Path("/runtime/python_stdlib.zip")]:
        compile_archive(path)
