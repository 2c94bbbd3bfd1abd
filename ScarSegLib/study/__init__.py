"""Comparing masks, raters and methods. Nothing here reads a file."""
