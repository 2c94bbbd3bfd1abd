import dataclasses
import functools

import numpy as np
import pytest

from helpers import dice, moved, noise_image, phantom, restored, rigid
from ScarSegLib import InputError, Volume, load_case, make_case
from ScarSegLib.anatomy.prepare import prepare
from ScarSegLib.case.landmarks import Landmark
from shapes import BODY_MM, CLICKS, GRIDS, VALVE, VALVE_MM, VEINS, atrium, cylindrical, unit


def prepared(clicks, kind="thick", roles=("cavity",), chamber="la"):
    grid, _, cavity, wall = atrium(kind)
    masks = {role: Volume({"cavity": cavity, "wall": wall}[role], grid) for role in roles}
    landmarks = [Landmark(key, np.array(point, float)) for key, point in clicks.items()]
    return prepare(make_case(noise_image(grid), chamber, landmarks=landmarks, **masks, find=False))


@functools.cache
def left_out(key):
    return prepared({key: CLICKS[key]}).excluded


@pytest.mark.parametrize(
    ("kind", "roles"), [*((kind, ("cavity",)) for kind in GRIDS), ("thick", ("cavity", "wall")), ("thick", ("wall",))]
)
def test_a_vein_and_the_valve_go_and_the_rest_stays(kind, roles):
    whole, cut = prepared({}, kind, roles), prepared({key: CLICKS[key] for key in ("LSPV", "MV")}, kind, roles)
    points = atrium(kind)[1][cut.case.box]
    along, across = cylindrical(points, VEINS["LSPV"])[:2]
    vein = (across < 12) & (along > BODY_MM + 4)
    assert not (cut.wall | cut.cavity)[vein & (along > BODY_MM + 10)].any()
    assert not cut.wall[(points @ VALVE > 0) & (cylindrical(points, VALVE)[1] < 13)].any()
    rest = ~vein & (points @ VALVE < VALVE_MM - 5)
    assert np.array_equal(cut.wall[rest], whole.wall[rest])
    assert np.array_equal(cut.wall, whole.wall & ~cut.excluded)
    assert cut.wall_origin.clipped
    assert not any("valve" in warning for warning in cut.warnings)


@pytest.mark.parametrize(("along_mm", "aside_mm"), [(25, 0), (28, 5), (39, -5), (44, 0)])
def test_a_vein_is_cut_alike_from_anywhere_in_it(along_mm, aside_mm):
    way = VEINS["LIPV"]
    cut = prepared({"LIPV": along_mm * way + aside_mm * unit(*np.cross(way, (0, 0, 1)))})
    assert np.array_equal(cut.excluded, left_out("LIPV"))
    assert any("still covers the mitral valve" in warning for warning in cut.warnings)


@pytest.mark.parametrize(("beyond_mm", "aside_mm"), [(-7, 0), (8, 5), (0, -11)])
def test_the_valve_is_found_from_near_it(beyond_mm, aside_mm):
    point = (VALVE_MM + beyond_mm) * VALVE + aside_mm * unit(*np.cross(VALVE, (0, 0, 1)))
    assert dice(prepared({"MV": point}).excluded, left_out("MV")) > 0.9


@pytest.mark.parametrize(
    ("clicks", "message"),
    [
        ({"LAA": (0, 0, 0)}, "LAA .* in the atrium's body"),
        ({"RIPV": (0, 23, 0)}, "RIPV .* no branch"),
        ({"RIPV": (-30, -30, 30)}, "RIPV .* mm from the blood pool"),
        ({"MV": (0, 0, 0)}, "MV .* not at a face"),
        ({"MV": 38 * VEINS["RSPV"]}, "MV .* not at a face"),
        ({"LSPV": CLICKS["LSPV"], "LAA": 1.1 * CLICKS["LSPV"]}, "LAA .* same branch as LSPV"),
    ],
)
def test_a_useless_landmark_is_refused_by_name(clicks, message):
    with pytest.raises(InputError, match=message):
        prepared(clicks)


def test_another_chamber_ignores_them_and_says_so():
    ventricle = prepared({"MV": CLICKS["MV"]}, roles=("cavity", "wall"), chamber="rv")
    assert not ventricle.excluded.any()
    assert any("ignored in this chamber: MV" in warning for warning in ventricle.warnings)


def test_a_wall_that_is_already_open_keeps_its_scar():
    heart = phantom("la")
    cut = prepare(make_case(heart.image, "la", wall=heart.masks["wall"], landmarks=heart.landmarks))
    assert np.sum(heart.truth.voxels[cut.case.box] & cut.wall) > 0.95 * heart.truth.voxels.sum()


def test_storage_and_position_do_not_move_the_cuts():
    heart, matrix = phantom("la"), rigid(2)
    plain = prepare(make_case(heart.image, "la", cavity=heart.masks["cavity"], landmarks=heart.landmarks, find=False))
    image, cavity = (moved(restored(part, (1, 2, 0), (0, 2)), matrix) for part in (heart.image, heart.masks["cavity"]))
    landmarks = [Landmark(one.label, (matrix @ [*one.point_mm, 1])[:3]) for one in heart.landmarks]
    other = prepare(make_case(image, "la", cavity=cavity, landmarks=landmarks, find=False))
    assert np.array_equal(np.flip(plain.wall, (0, 2)).transpose(1, 2, 0), other.wall)
    assert plain.mouths_mm.keys() == {"LSPV", "LIPV", "RSPV", "RIPV", "LAA", "MV"}


def test_a_cut_does_not_run_along_a_ridge_of_a_real_body(real_data):
    folder = real_data / "utah2018" / "9DCM2IB45SK6YKQNYUQY"
    case = load_case(folder / "lge.nii.gz", "la", cavity=folder / "cavity.nii.gz", find=False)
    points = np.argwhere(case.cavity) @ case.grid.affine[:3, :3].T + case.grid.affine[:3, 3]
    tip = points[(points @ [1, 0, 1]).argmax()]
    cut = prepare(dataclasses.replace(case, landmarks=(Landmark("LAA", tip),)))
    gone = points[cut.excluded[case.cavity]]
    assert len(gone) > 1000
    assert gone[:, 2].min() > points[:, 2].mean()
