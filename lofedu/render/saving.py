"""Write a file whole or not at all, and never over something by accident."""

import os
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path

from lofedu.data.errors import InputError

Place = str | os.PathLike[str]


def check_target(path: Place, *, overwrite: bool = False, inputs: Iterable[Place] = ()) -> None:
    """Refuse a place that `save` would refuse. Call it before long work."""
    target = Path(path)
    if not target.parent.is_dir():
        raise InputError(f"The folder {target.parent} does not exist. Create it or choose another.")
    if not target.exists():
        return
    if any(_is_same_file(target, source) for source in inputs):
        raise InputError(f"{target} is the input, which is never overwritten. Choose another name.")
    if not target.is_file():
        raise InputError(f"{target} is not a regular file. Give the name of a file to write.")
    if not overwrite:
        raise InputError(
            f"{target} already exists. Choose another name, or replace it with --force "
            "(overwrite=True in Python)."
        )


def save(
    path: Place, content: str | bytes, *, overwrite: bool = False, inputs: Iterable[Place] = ()
) -> None:
    """Write `content`, text as UTF-8. `inputs` are files to protect; "-" is standard input."""
    check_target(path, overwrite=overwrite, inputs=inputs)
    target = Path(path).resolve()
    draft = target.with_name(f".lofedu-{secrets.token_hex(8)}.tmp")
    try:
        draft.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None
    finally:
        draft.unlink(missing_ok=True)


def _is_same_file(target: Path, source: Place) -> bool:
    try:
        return os.path.samestat(target.stat(), os.fstat(0) if source == "-" else os.stat(source))
    except OSError:
        return False
