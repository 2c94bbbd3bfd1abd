"""The two ways in which ScarSeg declines to give a number."""


class InputError(ValueError):
    """Input that ScarSeg refuses. The message names the cause and is fit to show to the user."""


class NotAssessable(InputError):
    """The input is well formed, but no number from it could be trusted. The message says why."""
