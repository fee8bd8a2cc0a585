"""Layer 5: text, HTML and LaTeX. Views read a Trace and compute no LOF."""
