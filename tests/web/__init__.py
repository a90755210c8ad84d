"""Browser tests. This file makes the directory a package, which is the scope of the shared browser."""
