import dataclasses
import functools
import json

import numpy as np
import pytest

from helpers import heart_with, moved, phantom, restored, rigid
from ScarSegLib import Grid, load_case
from ScarSegLib.anatomy.prepare import prepare
from ScarSegLib.case.landmarks import Landmark
from ScarSegLib.measures.gaps import gaps_on_mesh, measure_gaps
from ScarSegLib.measures.surface import map_surface
from ScarSegLib.numerics.mesh import Mesh
from shapes import CLICKS, GRIDS, VEIN_MM, VEINS, atrium, marked, ring, unit


@functools.cache
def opened(kind):
    grid, points, cavity, _ = atrium(kind)
    heart = marked("la", grid, np.zeros_like(cavity), CLICKS, cavity=cavity)
    return heart, points[grid.box_around([heart.grid])]


def measured(heart, scar=None):
    heart = heart if scar is None else dataclasses.replace(heart, scar=scar & heart.wall)
    return {path.key: path for path in measure_gaps(heart, map_surface(heart)).paths}


def lengths_mm(path):
    return [gap.length_mm for gap in path.gaps]


@pytest.mark.parametrize("kind", GRIDS)
def test_gaps_have_their_number_and_length(kind):
    heart, points = opened(kind)
    scar = ring(points, VEINS["RSPV"], 12, [(20, 9), (200, 5)]) | ring(points, VEINS["LSPV"], 10)
    paths = measured(heart, scar)
    assert list(paths) == ["LSPV", "LIPV", "RSPV", "left"]
    assert lengths_mm(paths["RSPV"]) == pytest.approx([9, 5], abs=2)
    assert paths["RSPV"].figures.relative_gap == pytest.approx(14 / (2 * np.pi * 10), abs=0.05)
    assert (paths["LSPV"].figures.gap_count, paths["LSPV"].figures.relative_gap) == (0, 0)
    # Without scar, the best path is the shortest one round the vein.
    assert paths["LIPV"].figures.relative_gap == pytest.approx(1)
    assert lengths_mm(paths["LIPV"]) == pytest.approx([2 * np.pi * VEIN_MM], rel=0.07)


def test_a_ring_round_both_veins_closes_the_pair_and_neither_vein():
    heart, points = opened("isotropic")
    paths = measured(heart, ring(points, unit(*VEINS["LSPV"] + VEINS["LIPV"]), 20.5))
    assert paths["left"].gaps == ()
    assert paths["left"].figures.path_mm == pytest.approx(2 * np.pi * 19.3, rel=0.06)
    assert min(paths[key].figures.gap_mm for key in ("LSPV", "LIPV")) > 20


def test_a_closed_ring_beside_a_vein_does_not_encircle_it():
    heart, points = opened("thick")
    assert measured(heart, ring(points, unit(-0.4, 0, 1), 6))["RSPV"].figures.gap_mm > 30


def test_wall_that_was_left_out_is_not_taken_for_scar():
    heart, points = opened("isotropic")
    whole, cut = ring(points, VEINS["RSPV"], 12), ring(points, VEINS["RSPV"], 12, [(90, 8)])
    path = measured(dataclasses.replace(heart, wall=heart.wall & ~(whole & ~cut)), cut)["RSPV"]
    assert path.figures.gap_mm > 6


def test_what_cannot_be_measured_has_a_note_and_no_number():
    heart, points = opened("thick")
    # A slit along the carina and the veins' facing sides joins two openings.
    upper, lower = VEINS["LSPV"], VEINS["LIPV"]
    between = (points @ upper > points @ lower * (upper @ lower)) & (points @ lower > points @ upper * (upper @ lower))
    slit = between & (np.abs(points @ unit(*np.cross(upper, lower))) < 3)
    paths = measured(dataclasses.replace(heart, wall=heart.wall & ~slit))
    record = json.loads(json.dumps(paths["LSPV"].record(), allow_nan=False))
    assert "between it and LIPV" in record["note"]
    assert {record[key] for key in ("gap_count", "gap_mm", "relative_gap", "gap_lengths_mm")} == {None}
    assert paths["left"].figures.relative_gap == pytest.approx(1)

    surface = map_surface(heart)
    assert "shorter than about 4 mm" in measure_gaps(heart, surface).note
    assert "no opening" in gaps_on_mesh(surface.mesh, surface.scar, {"RIPV": np.array([-5, 24, -8])}).paths[0].note
    assert "Place a landmark" in measure_gaps(dataclasses.replace(heart, landmarks=()), surface).note
    stack = Grid.from_spacing(heart.grid.shape, (8, 1, 1))
    assert "3D scan" in measure_gaps(dataclasses.replace(heart, grid=stack), surface).note


def test_storage_and_position_do_not_change_the_phantoms_gaps():
    scan = phantom("la")

    def gaps_mm(matrix, *storage):
        image, truth, cavity = (
            moved(restored(part, *storage), matrix) for part in (scan.image, scan.truth, scan.masks["cavity"])
        )
        clicks = {one.label: (matrix @ [*one.point_mm, 1])[:3] for one in scan.landmarks}
        paths = measured(marked("la", image.grid, truth.voxels, clicks, cavity=cavity.voxels))
        return {key: path.figures.gap_mm for key, path in paths.items()}

    plain = gaps_mm(np.eye(4))
    assert len(plain) == 6
    assert 3 < plain["RSPV"] < 10
    assert gaps_mm(rigid(4), (2, 1, 0), (1,)) == pytest.approx(plain, abs=0.1)


@pytest.mark.extras
def test_the_published_atrium_has_about_its_authors_figures(real_data):
    import vtk
    from scipy.spatial import KDTree
    from vtk.util.numpy_support import vtk_to_numpy

    reader = vtk.vtkXMLPolyDataReader()
    reader.SetFileName(str(real_data / "vein-gaps" / "mesh_autolabels.vtp"))
    reader.Update()
    data = reader.GetOutput()
    points = vtk_to_numpy(data.GetPoints().GetData()).astype(float)
    scar, labels = (vtk_to_numpy(data.GetPointData().GetArray(name)) for name in ("scar", "autolabels"))
    # The mesh is closed, so its veins are cut off as a scan's are: 7 mm from the body.
    kept = KDTree(points[labels == 36]).query(points, distance_upper_bound=7)[0] < 7
    mesh, used = Mesh(points, vtk_to_numpy(data.GetPolys().GetConnectivityArray()).reshape(-1, 3)).within(kept)
    keys = {"RSPV": 76, "RIPV": 77, "LSPV": 78, "LIPV": 79, "LAA": 37}
    gaps = gaps_on_mesh(
        mesh, scar[used] > 0, {key: points[labels == label].mean(axis=0) for key, label in keys.items()}
    )
    published = {"RSPV": 0.478, "RIPV": 1.0, "LSPV": 0.450, "LIPV": 0.160, "right": 0.367, "left": 0.438}
    assert {path.key: path.figures.relative_gap for path in gaps.paths} == pytest.approx(published, abs=0.15)


def test_a_loop_round_a_handle_of_fused_veins_is_not_reported(real_data):
    folder = real_data / "utah2018" / "MJHV7F65TB2A76CQLOC3"
    case = load_case(folder / "lge.nii.gz", "la", cavity=folder / "cavity.nii.gz", find=False)
    clicks = {"LAA": (97, 27, 91), "LSPV": (102, 45, 95), "LIPV": (104, 74, 67)}
    clicks.update(RSPV=(14, 27, 73), RIPV=(23, 60, 49), MV=(105, 26, 36))
    landmarks = tuple(Landmark(key, np.array(point, float)) for key, point in clicks.items())
    prepared = prepare(dataclasses.replace(case, landmarks=landmarks))
    paths = measured(heart_with(prepared, np.zeros_like(prepared.wall)))
    assert "fused" in paths["left"].note
    assert paths["LIPV"].figures.path_mm > 30
