"""Blocks and shapes become text, HTML, LaTeX and SVG."""
