"""The colours of a surface map, shared by the pictures, the exports and Slicer's 3D view.

They differ in lightness and along blue to yellow, so that they stay apart without red or green vision.
"""

from dataclasses import dataclass

import numpy as np

Colour = tuple[float, float, float]  # red, green and blue, from 0 to 1

UNKNOWN_COLOUR: Colour = (0.6, 0.6, 0.6)


@dataclass(frozen=True)
class ColourScale:
    """Colours at rising values, blended linearly between them. The ends go on."""

    title: str
    values: tuple[float, ...]
    colours: tuple[Colour, ...]

    def __call__(self, values: np.ndarray) -> np.ndarray:
        colours = np.column_stack(
            [np.interp(values, self.values, channel) for channel in zip(*self.colours, strict=True)]
        )
        return np.where(np.isnan(values)[:, None], UNKNOWN_COLOUR, colours)


# By the name of the surface's array. They are fixed, so that one colour means the same in every case.
COLOUR_SCALES = {
    "scar": ColourScale("Scar", (0, 1), ((0.3, 0.52, 0.8), (1.0, 0.72, 0.1))),
    "enhancement": ColourScale(
        "Enhancement (SD)",
        (-2, 0, 2, 4, 6),
        ((0.12, 0.2, 0.5), (0.2, 0.42, 0.76), (0.6, 0.62, 0.66), (0.98, 0.7, 0.16), (1.0, 0.95, 0.45)),
    ),
}
