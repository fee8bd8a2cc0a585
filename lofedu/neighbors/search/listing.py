"""What every search method delivers."""

from typing import NamedTuple, Protocol

from lofedu.data.arrays import Floats, Ints


class Listing(NamedTuple):
    site: Ints  # (queries, count) nearest first
    distance: Floats  # (queries, count) from coordinate differences
    horizon: Floats  # (queries,) no unlisted site is nearer than this


class Search(Protocol):
    def nearest(self, queries: Floats, count: int) -> Listing: ...
