"""What a reader can do to a result, other than paint."""

import numpy as np

from ScarSegLib import CHAMBERS, InputError, Volume
from ScarSegLib.image.volume import grid_around, on_scan
from ScarSegLib.methods.confidence import SensitivityParameters, scar_at
from ScarSegLib.scar.lesion_tool import toggled_lesion
from ScarSegLib.scar.segments import AUTOMATIC, BLOOD, CORRECTIONS, SCAR, WALL

from . import nodes
from .output import ScarOutput


def set_sensitivity(output: ScarOutput, sensitivity: float) -> None:
    """Cut the stored probability again. Voxels that the reader has changed stay as the reader left them."""
    if output.probability_node is None or output.sensitivity is None:
        raise InputError("This result has no probabilities, so its sensitivity cannot be changed.")
    chosen = SensitivityParameters.parse({"sensitivity": sensitivity}).sensitivity
    drawn = [nodes.read_volume(output.probability_node), output.scar(), output.corrected_voxels()]
    grid = grid_around(drawn)
    probability, scar, corrected = (volume.sampled_on(grid) for volume in drawn)
    corrected |= scar != scar_at(probability, output.sensitivity)
    uncorrected, kept = scar_at(probability, chosen), Volume(corrected, grid).trimmed()
    nodes.set_mask(output.automatic_node, output.scan, CORRECTIONS, kept)
    output.note_cut(chosen, Volume(uncorrected, grid).trimmed(), kept)
    nodes.set_mask(output.scar_node, output.scan, SCAR, Volume(np.where(corrected, scar, uncorrected), grid))


def back_to_automatic(output: ScarOutput) -> None:
    automatic = output.read(AUTOMATIC)
    output.note_cut(output.provenance["parameters"].get("sensitivity"), automatic, Volume.empty())
    nodes.set_mask(output.scar_node, output.scan, SCAR, automatic)


def toggle_lesion(output: ScarOutput, point_lps_mm: np.ndarray) -> None:
    """Remove the lesion at the point, or add the enhancement that is there."""
    scan, region, scar = nodes.read_volume(output.scan), _region(output), output.scar()
    image = scan.cropped(scan.grid.box_around([grid_around([region, scar])]))
    toggled = toggled_lesion(image, region.sampled_on(image.grid), scar.sampled_on(image.grid), point_lps_mm)
    nodes.set_mask(output.scar_node, output.scan, SCAR, Volume(toggled, image.grid))


class Fence:
    """Keeps strokes inside the region where scar is sought, and whatever scar has been let in beyond it.

    Segment Editor's own mask would have to be a segment beside the scar, and would then be saved and exported with it.
    """

    def __init__(self, output: ScarOutput) -> None:
        self._output, self._allowed = output, _region(output)
        self.check(is_closed=False)

    def check(self, is_closed: bool) -> None:
        scar = self._output.scar()
        kept = scar.voxels & self._allowed.sampled_on(scar.grid)
        if np.array_equal(kept, scar.voxels):
            return
        if is_closed:
            nodes.set_mask(self._output.scar_node, self._output.scan, SCAR, Volume(kept, scar.grid).trimmed())
        else:
            self._allowed = on_scan(nodes.read_volume(self._output.scan).grid, [self._allowed, scar])


def _region(output: ScarOutput) -> Volume:
    """Where scar is sought."""
    styles = [WALL, BLOOD] if CHAMBERS[output.provenance["chamber"]].has_trabecular_scar else [WALL]
    return on_scan(nodes.read_volume(output.scan).grid, [output.read(style) for style in styles])
