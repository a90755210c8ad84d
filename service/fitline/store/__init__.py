"""All SQL: datasets, cached results, API keys, exercises and LTI. Callers own the transactions."""
