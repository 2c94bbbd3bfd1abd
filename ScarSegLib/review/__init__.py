"""A reader's work on a result, and its rules."""
