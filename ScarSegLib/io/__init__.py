"""Files in and out. SimpleITK is slow to import, so it is imported where it is used."""
