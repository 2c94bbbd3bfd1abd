"""The two ways in which ScarSeg declines to give a number."""


class InputError(ValueError):
    """Input that ScarSeg refuses. The message names the cause and is fit to show to the user."""

    def privately(self, detail: str) -> "InputError":
        """With a detail that may name the patient. The terminal shows it, but it is never stored."""
        self.add_note(detail)
        return self


class NotAssessable(InputError):
    """The input is well formed, but no number from it could be trusted. The message says why."""


EXPECTED = (InputError, OSError, MemoryError)


def cause_of(error: BaseException) -> str:
    """Of an expected error. Any path in it is spelled as it was given."""
    if isinstance(error, MemoryError):
        return "There is not enough memory for this input. Crop the scan to the heart, or run fewer jobs at once."
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return str(error)


def details_of(error: BaseException) -> tuple[str, ...]:
    return tuple(getattr(error, "__notes__", ()))
