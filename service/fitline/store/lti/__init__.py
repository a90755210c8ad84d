"""Storage of LTI platforms, logins, keys and scores."""
