"""Baseline implementations built from common libraries."""
