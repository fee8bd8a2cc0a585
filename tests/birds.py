"""A simulated table of three kinds of bird, whose measurements grow together."""

import numpy as np
import pandas as pd

TYPICAL = {"finch": (18, 190, 3700), "gull": (15, 217, 5100), "tern": (24, 196, 3700)}


def birds(each=80, seed=0):
    random = np.random.default_rng(seed)
    kinds = np.repeat(list(TYPICAL), each)
    noise = random.normal(size=(len(kinds), 1)) + 0.5 * random.normal(size=(len(kinds), 3))
    values = np.array([TYPICAL[kind] for kind in kinds]) + noise * (0.8, 5, 300)
    table = pd.DataFrame(values, columns=["beak", "wing", "mass"])
    table = table.round({"beak": 1, "wing": 0, "mass": 0})
    return table.assign(kind=kinds, shore=random.choice(["north", "south"], len(kinds)))
