"""Layer 4: questions put to a Trace."""
