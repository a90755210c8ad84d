"""Use cases: transactions, caching and admission control. Called by `api` and `lti`."""
