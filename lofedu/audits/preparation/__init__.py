"""How an audit makes distance mean something in a real table, before LOF sees it.

recipe        the five steps in order, learned from the reference rows and applied to any rows
spreads       1 and 2: the logarithm of skewed columns, and a spread that wild values cannot inflate
categories    3: what is typical of each category
similar       4: the most similar rows, which fill a row's gaps
correlation   5: removing the correlation between columns
suspects      which values of a row do not fit, and what to expect in their place
account       what was done, in words
"""
