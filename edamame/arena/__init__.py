"""Tournaments, comparisons and reports."""
