"""Speed for large tables. `candidates` proposes rows; `lof/` decides which are neighbors."""

from lofedu.search.finder import candidates
from lofedu.search.index import Index
from lofedu.search.shadows import Shadows

__all__ = ["Index", "Shadows", "candidates"]
