"""What a reader can do to a result, other than paint."""

from __future__ import annotations

import numpy as np

from ScarSegLib import CHAMBERS, InputError, Volume
from ScarSegLib.methods.confidence import SensitivityParameters, scar_at
from ScarSegLib.review.lesion_tool import toggled_lesion
from ScarSegLib.review.marking import grid_around, on_scan
from ScarSegLib.segments import AUTOMATIC, BLOOD, CORRECTIONS, SCAR, WALL, SegmentStyle

from . import nodes
from .output import PAINTABLE, ScarOutput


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


def offer_painting_mask(output: ScarOutput, is_needed: bool) -> None:
    """Segment Editor can only be masked by a segment of the node that it edits."""
    is_there = PAINTABLE in nodes.segment_names(output.scar_node)
    if is_needed and not is_there:
        style = SegmentStyle(PAINTABLE, WALL.colour, WALL.category, None)
        nodes.add_mask(output.scar_node, output.scan, style, _region(output))
        output.scar_node.GetDisplayNode().SetSegmentVisibility(PAINTABLE, False)
    elif is_there and not is_needed:
        output.scar_node.GetSegmentation().RemoveSegment(PAINTABLE)


def _region(output: ScarOutput) -> Volume:
    """Where scar is sought."""
    styles = [WALL, BLOOD] if CHAMBERS[output.provenance["chamber"]].has_trabecular_scar else [WALL]
    return on_scan(nodes.read_volume(output.scan).grid, [output.read(style) for style in styles])
