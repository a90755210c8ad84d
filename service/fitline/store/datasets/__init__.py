"""Storage of datasets: records, row chunks and cached results."""
