"""The browser's one way into Python: a message comes in as JSON, and its answer goes out."""

import json
from collections.abc import Callable
from importlib import import_module
from typing import Any

from lofedu.data import limits
from lofedu.data.errors import InputError

OUT_OF_MEMORY = "The browser ran out of memory. Use fewer rows or columns, or a lower k."


def start(page: str) -> Callable[..., str]:
    """`page` names the module that answers: "playgrounds", "calculator" or "practice"."""
    limits.MAX_CELLS, limits.MAX_PAIRS = 5_000_000, 4_000_000  # a browser's tab has little memory
    module = import_module(f"lofedu.site.{page}")

    def answer(message: str, file: Any = None) -> str:
        request = json.loads(message) | {"file": file and file.to_bytes()}
        try:
            return json.dumps(module.answer(request), allow_nan=False)
        except InputError as error:
            return json.dumps({"message": str(error)})
        except MemoryError:
            return json.dumps({"message": OUT_OF_MEMORY})

    return answer
