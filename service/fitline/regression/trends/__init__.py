"""Many least-squares lines at once: one for each series or each trailing window."""
