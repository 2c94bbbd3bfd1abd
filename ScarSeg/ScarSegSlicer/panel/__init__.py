"""The widgets, one file per section. They show what the logic and the choices decide."""
