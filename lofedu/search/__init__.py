"""Speed for large tables. `candidates` proposes rows; `lof/` decides which are neighbors."""

from lofedu.search.finder import candidates
from lofedu.search.index import Index

__all__ = ["Index", "candidates"]
