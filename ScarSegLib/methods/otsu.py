"""Otsu's threshold: the split of the wall's intensities with the most variance between its two sides."""

import numpy as np

from ..anatomy.prepare import PreparedCase
from ..errors import InputError
from .method import Answer, Method
from .parameters import Parameters


def find_scar(prepared: PreparedCase, _: Parameters) -> Answer:
    threshold = otsu_threshold(prepared.image[prepared.wall])
    warning = "Otsu's method always splits the wall in two, so it finds much scar even in a healthy heart."
    return Answer(prepared.wall & (prepared.image > threshold), {"threshold": threshold}, (warning,))


def otsu_threshold(intensities: np.ndarray) -> float:
    """The brightest value of the darker class. Every split is tried, so there are no bins to choose."""
    levels, counts = np.unique(intensities, return_counts=True)
    if len(levels) < 2:
        raise InputError("The wall has a single intensity, so it cannot be split.")
    darker = np.cumsum(counts, dtype=float)[:-1]
    deficit = np.cumsum((levels.astype(float) - intensities.mean(dtype=float)) * counts)[:-1]
    return float(levels[(deficit**2 / (darker * (len(intensities) - darker))).argmax()])


METHOD = Method(
    name="otsu",
    title="Otsu's threshold",
    description="Splits the wall's intensities into two classes and calls the brighter one scar.",
    parameters=Parameters,
    find_scar=find_scar,
)
