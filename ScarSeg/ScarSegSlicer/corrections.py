"""What a reader can do to a result in the scene, other than paint. The rules are `Scar`'s."""

import numpy as np

from ScarSegLib.image.volume import on_scan

from . import nodes
from .scar_nodes import ScarNodes


def set_sensitivity(output: ScarNodes, sensitivity: float) -> None:
    output.correct(lambda scar: scar.with_sensitivity(sensitivity))


def back_to_automatic(output: ScarNodes) -> None:
    output.correct(lambda scar: scar.reset())


def toggle_lesion(output: ScarNodes, point_lps_mm: np.ndarray) -> None:
    output.correct(lambda scar: scar.toggled_at(point_lps_mm, nodes.read_volume(output.scan)))


class StrokeLimit:
    """Keeps strokes inside the region where scar is sought, and whatever scar has been let in beyond it.

    Segment Editor's own mask would have to be a segment beside the scar, and would then be saved and exported with it.
    """

    def __init__(self, output: ScarNodes) -> None:
        self._output, self._let_in = output, output.scar()

    def check(self, is_enforced: bool) -> None:
        if is_enforced:
            self._output.correct(lambda scar: scar.confined(self._let_in))
        else:
            self._let_in = on_scan(nodes.read_volume(self._output.scan).grid, [self._let_in, self._output.scar()])
