"""Layer 6: the Playground, the estimator and the command line."""
