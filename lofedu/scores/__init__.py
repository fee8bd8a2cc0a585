"""What is done with scores: flags, many values of k, and the score of an edited row."""
