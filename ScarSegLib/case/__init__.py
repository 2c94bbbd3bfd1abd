"""A scan with its masks and landmarks, checked."""
