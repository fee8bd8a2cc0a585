"""Layer 2: a table becomes neighborhoods. Ties, piles and all speed work live here."""
