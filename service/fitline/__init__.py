"""Fitline: least-squares regression as a REST service."""
