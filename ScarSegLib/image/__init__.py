"""Grids, volumes, and placing one on another."""
