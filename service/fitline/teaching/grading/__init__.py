"""Parsing and grading of learners' answers."""
