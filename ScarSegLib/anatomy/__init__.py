"""The wall, the blood pool and the region in which scar is sought."""
