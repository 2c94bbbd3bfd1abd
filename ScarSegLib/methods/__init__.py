"""Ways to tell scar from healthy tissue: one file each, and one entry in `registry`."""
