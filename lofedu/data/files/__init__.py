"""The one reader: a file or frame, as people keep it, becomes a Table with nothing unaccounted for.

sheets     bytes -> a grid of text
layout     where in that grid the header and the data lie
summaries  which rows are totals or limits
numerals   text -> numbers
marks      which decimal mark a column uses
columns    the cells of one column, from a grid or a frame
roles      which columns are measurements, and which names the rows
readings   all of it together
"""

from lofedu.data.files.readings import NotScored, Reading, read_both, read_data, read_table
from lofedu.data.files.sheets import Source, Upload

__all__ = ["NotScored", "Reading", "Source", "Upload", "read_both", "read_data", "read_table"]
