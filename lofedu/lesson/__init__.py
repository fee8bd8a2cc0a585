"""The six steps of LOF as a lesson: worked steps, slips, checks and worksheets."""
