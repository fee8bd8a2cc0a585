"""The algorithm. Read neighborhoods.py, formulas.py and traces.py, in that order."""
