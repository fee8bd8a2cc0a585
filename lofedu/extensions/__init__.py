"""Relatives of LOF. Each answers one of its weaknesses and returns one score per row."""

from lofedu.extensions.chaining import cof
from lofedu.extensions.densities import inflo, loop, simplified_lof
from lofedu.extensions.ensembles import feature_bagging, max_lof
from lofedu.extensions.scenes import scene

__all__ = ["cof", "feature_bagging", "inflo", "loop", "max_lof", "scene", "simplified_lof"]
