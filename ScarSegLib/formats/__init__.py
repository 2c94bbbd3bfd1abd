"""File formats. Nothing here knows a case or a result."""
