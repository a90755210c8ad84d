"""Schema migration, backup and restore."""
