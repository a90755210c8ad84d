"""From a source of data and options to a result with its notes."""
