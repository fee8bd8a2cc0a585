"""Layer 3: the formulas, and the Trace that records their values."""
