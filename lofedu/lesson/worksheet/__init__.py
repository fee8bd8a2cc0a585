"""Worksheets and their answer keys: `content` says what they hold, `page` and `tex` lay it out."""
