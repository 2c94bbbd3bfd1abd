"""Algorithms on plain arrays, which know nothing of hearts."""
