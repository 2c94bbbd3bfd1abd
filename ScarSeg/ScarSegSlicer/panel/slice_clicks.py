"""Left clicks in the slice views."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import slicer

from ScarSegLib.image.grid import RAS_TO_LPS


class SliceClicks:
    """`clicked` gets the point in LPS millimetres."""

    def __init__(self, clicked: Callable[[np.ndarray], object]) -> None:
        self._clicked = clicked
        self._observations: list[tuple[Any, int]] = []

    def listen(self, is_on: bool) -> None:
        if is_on == bool(self._observations):
            return
        for interactor, tag in self._observations:
            interactor.RemoveObserver(tag)
        self._observations, layout = [], slicer.app.layoutManager()
        for name in layout.sliceViewNames() if is_on else ():
            view = layout.sliceWidget(name)
            interactor, report = view.sliceView().interactor(), partial(self._report, view.mrmlSliceNode())
            self._observations.append((interactor, interactor.AddObserver("LeftButtonPressEvent", report, 1.0)))

    def _report(self, view: Any, interactor: Any, _event: str) -> None:
        self._clicked((RAS_TO_LPS @ view.GetXYToRAS().MultiplyPoint([*interactor.GetEventPosition(), 0, 1]))[:3])
