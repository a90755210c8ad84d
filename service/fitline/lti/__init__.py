"""LTI 1.3: registration, launches, Deep Linking and scores."""
