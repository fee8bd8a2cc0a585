"""Ways to list the sites nearest to a point. They differ in speed alone."""
