"""Work on every case of a case list."""
