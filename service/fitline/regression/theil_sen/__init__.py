"""The Theil–Sen line: the median of the slopes between all pairs of points."""
