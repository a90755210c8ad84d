"""Worked solutions, grading, exercises and quiz export."""
