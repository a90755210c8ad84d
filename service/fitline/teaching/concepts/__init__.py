"""Multiple-choice questions on what a regression means."""
