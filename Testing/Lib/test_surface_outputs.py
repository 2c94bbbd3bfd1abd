"""The views and files of a surface map, and point lists."""

import dataclasses
import json

import numpy as np
import pytest

from helpers import phantom
from ScarSegLib import InputError, save_phantom
from ScarSegLib.cohort.loading import read_landmarks
from ScarSegLib.measures.gaps import Encirclement, Gap, VeinGaps
from ScarSegLib.measures.surface import map_surface
from ScarSegLib.report.meshes import write_carto, write_vtp
from ScarSegLib.report.surface_colours import COLOUR_SCALES
from ScarSegLib.report.surface_views import draw_surface
from shapes import marked, space, unit


@pytest.fixture(scope="module")
def surface():
    """A ball, with a patch of scar behind, above and to the patient's left."""
    grid, points = space((1, 1, 1), reach_mm=26)
    radius = np.linalg.norm(points, axis=-1)
    return map_surface(marked("la", grid, (points @ unit(1, 1, 1) > 0.95 * radius) & (radius > 20), cavity=radius < 20))


def tiles(picture):
    pixels, size = np.asarray(picture).astype(int), picture.width // 3
    return [pixels[row * size :, column * size :][:size, :size] for row in range(2) for column in range(3)]


@pytest.mark.parametrize("by", COLOUR_SCALES)
def test_each_view_shows_the_scar_on_the_side_where_it_is(surface, by):
    def side(tile):
        yellow = np.argwhere(tile[..., 0] > tile[..., 2] + 80)
        return tuple(np.sign(yellow.mean(axis=0) - len(tile) / 2)) if len(yellow) else None

    # Posterior: upper left. Left: upper right. Right and anterior: hidden. Superior: lower left. Inferior: hidden.
    assert [side(tile) for tile in tiles(draw_surface(surface, None, by))] == [
        (-1, -1),
        (-1, 1),
        None,
        None,
        (1, -1),
        None,
    ]


def test_paths_and_gaps_are_drawn_only_where_they_can_be_seen(surface):
    angles = np.linspace(0, 2 * np.pi, 60)
    circle = np.column_stack([12 * np.cos(angles), np.full(60, 16), 12 * np.sin(angles)])

    def drawn(*gaps):
        return tiles(draw_surface(surface, VeinGaps((Encirclement("LSPV", "", circle, gaps),))))

    plain, closed, gapped = tiles(draw_surface(surface)), drawn(), drawn(Gap(10, circle[10:20]))
    assert (closed[0] != plain[0]).any(axis=2).sum() > 500
    assert (gapped[0] == 255).all(axis=2).sum() > (closed[0] == 255).all(axis=2).sum() + 100
    assert np.array_equal(gapped[3], plain[3])


@pytest.mark.parametrize("scale", COLOUR_SCALES.values(), ids=list(COLOUR_SCALES))
def test_colours_grow_lighter_with_their_value(scale):
    luminance = scale(np.linspace(scale.values[0], scale.values[-1], 30)) ** 2.2 @ [0.2126, 0.7152, 0.0722]
    assert (np.diff(luminance) > 0).all()


@pytest.mark.parametrize(
    ("write", "name", "reader"),
    [(write_vtp, "a.vtp", "vtkXMLPolyDataReader"), (write_carto, "a.vtk", "vtkPolyDataReader")],
)
@pytest.mark.extras
def test_vtk_reads_the_same_mesh_back(surface, tmp_path, write, name, reader):
    import vtk
    from vtk.util.numpy_support import vtk_to_numpy

    write(surface, tmp_path / name)
    reader = getattr(vtk, reader)()
    reader.SetFileName(str(tmp_path / name))
    reader.Update()
    data = reader.GetOutput()
    assert np.allclose(vtk_to_numpy(data.GetPoints().GetData()), surface.points_mm, atol=1e-3)
    assert np.array_equal(vtk_to_numpy(data.GetPolys().GetConnectivityArray()), surface.triangles.ravel())
    assert np.array_equal(vtk_to_numpy(data.GetPointData().GetScalars()), surface.scar)
    if write is write_vtp:
        assert np.allclose(vtk_to_numpy(data.GetPointData().GetArray("enhancement")), surface.enhancement, atol=1e-3)
        assert data.GetFieldData().GetAbstractArray("SPACE").GetValue(0) == "LPS"
    else:
        assert (reader.GetFileMajorVersion(), reader.GetHeader()) == (4, "PatientData Anonymous Anonymous SPACE=LPS")
        colour = data.GetPointData().GetScalars().GetLookupTable().GetTableValue(255)
        assert colour[:3] == pytest.approx(COLOUR_SCALES["scar"].colours[1], abs=0.01)


def test_an_empty_surface_is_explained_and_not_written(surface, tmp_path):
    empty = dataclasses.replace(surface, triangles=surface.triangles[:0], notes=("None was found.",))
    assert np.asarray(draw_surface(empty)).min() < 100
    with pytest.raises(InputError, match="no surface"):
        write_vtp(empty, tmp_path / "a.vtp")


def test_the_phantoms_landmarks_are_saved_and_lie_in_its_blood(tmp_path):
    heart = phantom("la")
    save_phantom(heart, tmp_path)
    landmarks = read_landmarks(tmp_path / "landmarks.mrk.json")
    assert [(one.label, list(one.point_mm)) for one in landmarks] == [
        (one.label, list(one.point_mm)) for one in heart.landmarks
    ]
    for label, point in ((one.label, one.point_mm) for one in landmarks):
        index = np.rint(np.linalg.solve(heart.image.grid.affine, [*point, 1])[:3]).astype(int)
        assert heart.masks["exclude" if label == "MV" else "cavity"].voxels[tuple(index)], label
        assert (point[0] < 0) == label.startswith("R")


def point_list(*points, system="RAS"):
    return json.dumps({"markups": [{"coordinateSystem": system, "controlPoints": points}]})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.mrk.json",
            point_list({"label": "mitral valve ", "position": [-1, -2, 3]}, {"positionStatus": "undefined"}),
        ),
        ("a.fcsv", "# CoordinateSystem = LPS\n1,1,2,3,0,0,0,1,1,1,0,MV,,\n"),
        ("a.fcsv", "1,-1,-2,3,0,0,0,1,1,1,0,MV,,\n"),
    ],
)
def test_points_are_read_into_lps(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert [(point.key, list(point.point_mm)) for point in read_landmarks(tmp_path / name)] == [("MV", [1, 2, 3])]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[]", "not a point list"),
        (point_list({"label": "MV", "position": [1, 2]}), "not a point list"),
        (point_list({"label": "MV", "position": [1, 2, 3]}, system="IJK"), "no coordinate system"),
        (point_list(), "no point"),
    ],
)
def test_a_bad_point_list_is_refused(tmp_path, text, message):
    (tmp_path / "a.mrk.json").write_text(text)
    with pytest.raises(InputError, match=message):
        read_landmarks(tmp_path / "a.mrk.json")
