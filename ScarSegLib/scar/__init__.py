"""The scar, from a method's answer through every correction."""
