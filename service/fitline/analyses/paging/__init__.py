"""Results with one row for each row, window or series of the data, which are paginated or streamed."""
