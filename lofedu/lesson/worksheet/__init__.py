"""Worksheets and their keys: `content` says what they hold, and the other files lay it out."""
