"""Numbers computed from a scar mask. Each has one key, title and unit."""
