"""The one reader: a file or frame, as people keep it, becomes a Table with nothing unaccounted for.

sheets         a file's bytes, and the grid of text that they become
text_files     CSV and its kin -> a grid
workbooks      xlsx and its kin -> a grid
layout         where in the grid the header and the data lie
numerals       text -> numbers
decimal_marks  which decimal mark a column uses
dates          dates, clock times and durations
columns        the cells of one column, from a grid or a frame
codes          whole numbers that name something and measure nothing
roles          which columns are measurements and which are categories
labels         which column names the rows
summaries      which rows are sums, statistics or limits
readings       the result: the Table, and an account of everything else
reader         all of it together
references     new rows, read in the same way as their reference
"""

from lofedu.data.files.reader import read_data, read_table
from lofedu.data.files.readings import NotScored, Reading
from lofedu.data.files.references import read_both
from lofedu.data.files.sheets import Source, Upload

__all__ = ["NotScored", "Reading", "Source", "Upload", "read_both", "read_data", "read_table"]
