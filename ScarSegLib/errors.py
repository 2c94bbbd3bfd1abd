class InputError(ValueError):
    """Input that ScarSeg refuses. The message names the cause and is fit to show to the user."""
