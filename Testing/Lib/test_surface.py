import dataclasses
import functools
import json

import numpy as np
import pytest

from helpers import moved, phantom, restored, rigid
from ScarSegLib import Volume
from ScarSegLib.measures.surface import map_surface
from ScarSegLib.numerics.mesher import mesh_around
from shapes import GRIDS, marked, space

RADIUS_MM = 22


@functools.cache
def ball(kind, role="cavity"):
    """With scar on a cap that is a quarter of its surface."""
    grid, points = space(*GRIDS[kind], reach_mm=29)
    radius = np.linalg.norm(points, axis=-1)
    masks = {"cavity": radius < RADIUS_MM, "wall": (radius >= RADIUS_MM) & (radius < RADIUS_MM + 3)}
    scar = (points @ [0.6, 0, 0.8] > radius / 2) & masks["wall"]
    return marked("la", grid, scar, **{role: masks[role]})


def tube(spacing_mm, seed=None, roles=("cavity", "wall")):
    """Open at both ends and 40 mm long, with scar in the outer half of a third of its wall."""
    grid, points = space(spacing_mm, seed, reach_mm=40)
    x, y, z = np.moveaxis(points, -1, 0)
    radius, within = np.hypot(x, y), np.abs(z + 2) < 20
    masks = {"cavity": (radius < 20) & within, "wall": (radius >= 20) & (radius < 28) & within}
    scar = masks["wall"] & (radius > 24) & (x > radius / 2)
    return marked("lv", grid, scar, **{role: masks[role] for role in roles})


@pytest.mark.parametrize("role", ["cavity", "wall"])
@pytest.mark.parametrize("kind", GRIDS)
def test_a_ball_has_its_area_and_that_of_its_cap(kind, role):
    surface = map_surface(ball(kind, role))
    assert surface.areas.surface_area_cm2 == pytest.approx(4 * np.pi * RADIUS_MM**2 / 100, rel=0.02)
    assert surface.areas.scar_area_percent == pytest.approx(25, abs=1)
    assert np.abs(np.linalg.norm(surface.points_mm, axis=1) - RADIUS_MM).max() < 1.2
    assert (surface.points_mm[surface.scar] @ [0.6, 0, 0.8]).min() > RADIUS_MM / 2 - 2
    assert surface.mesh.rims() == []


@pytest.mark.parametrize("roles", [("cavity", "wall"), ("wall",)])
@pytest.mark.parametrize(
    ("spacing_mm", "seed"), [((1.25, 1.25, 1.25), None), ((10, 1.5, 1.5), None), ((2, 1.2, 1.2), 3)]
)
def test_a_tube_is_open_at_its_ends_and_shows_scar_deep_in_its_wall(spacing_mm, seed, roles):
    surface = map_surface(tube(spacing_mm, seed, roles))
    # Each open end loses up to a row of triangles.
    lost_mm = 40 - 100 * surface.areas.surface_area_cm2 / (2 * np.pi * 20)
    assert 0 < lost_mm < 3
    assert surface.areas.scar_area_percent == pytest.approx(100 / 3, abs=2)
    assert len(surface.mesh.rims()) == 2
    assert surface.oriented == (spacing_mm[0] < 10)


@pytest.mark.parametrize("flips", [(), (1,)])
def test_triangles_face_outward_on_grids_of_either_hand(flips):
    heart = ball("oblique")
    cavity = restored(Volume(heart.cavity, heart.grid), flips=flips)
    mesh = mesh_around(cavity.voxels, cavity.grid)
    assert ((mesh.normals * mesh.points_mm).sum(axis=1) > 0.9 * RADIUS_MM).all()


@pytest.mark.parametrize("chamber", ["la", "rv", "lv"])
def test_storage_and_position_change_nothing(chamber):
    scan = phantom(chamber)

    def mapped(change):
        masks = {role: change(mask).voxels for role, mask in scan.masks.items()}
        image = change(scan.image)
        return map_surface(marked(chamber, image.grid, change(scan.truth).voxels, image=image.voxels, **masks))

    plain, other = (
        mapped(lambda volume: volume),
        mapped(lambda volume: moved(restored(volume, (2, 0, 1), (0,)), rigid(1))),
    )
    assert vars(other.areas) == pytest.approx(vars(plain.areas), rel=1e-3)
    assert other.enhancement.mean() == pytest.approx(plain.enhancement.mean(), abs=0.01)
    assert plain.enhancement[plain.scar].mean() > plain.enhancement[~plain.scar].mean() + 1.5


def test_enhancement_is_in_sd_of_blood_and_needs_no_true_zero():
    heart = ball("isotropic")
    image = np.where(heart.wall, 100 + 60 * heart.scar, np.where(heart.cavity, heart.image, 900))
    for scaled in image, 0.01 * image - 7:
        surface = map_surface(dataclasses.replace(heart, image=scaled))
        assert np.median(surface.enhancement[surface.scar]) == pytest.approx(6, abs=0.1)
        assert np.percentile(surface.enhancement[~surface.scar], [0, 90]) == pytest.approx([0, 0], abs=0.1)


def test_an_image_without_contrast_gives_no_scale_and_no_scar_gives_zero():
    heart = ball("thick")
    surface = map_surface(dataclasses.replace(heart, image=np.ones_like(heart.image), scar=np.zeros_like(heart.scar)))
    record = json.loads(json.dumps(surface.record(), allow_nan=False))
    assert (record["scar_area_cm2"], record["enhancement_scale"]) == (0, None)
    assert np.isnan(surface.enhancement).all()


@pytest.mark.parametrize("chamber", ["la", "lv"])
def test_a_wall_that_encloses_nothing_has_no_area(chamber):
    grid, points = space((1, 1, 1), reach_mm=20)
    wall = (np.abs(points) < [15, 15, 2]).all(axis=-1)
    surface = map_surface(marked(chamber, grid, wall, wall=wall))
    assert set(vars(surface.areas).values()) == {None}
    assert "No inner surface" in surface.notes[0]


def test_scar_outside_the_wall_is_noted_and_not_shown():
    heart = ball("thick")
    surface = map_surface(dataclasses.replace(heart, scar=heart.cavity))
    assert not surface.scar.any()
    assert "outside the wall" in surface.notes[0]


def test_a_surface_that_misses_much_of_the_wall_has_no_area():
    heart = ball("isotropic")
    upper = np.indices(heart.wall.shape)[0] > len(heart.wall) // 2
    surface = map_surface(dataclasses.replace(heart, cavity=heart.cavity & upper))
    assert surface.areas.scar_area_percent is None
    assert "of the wall lies behind" in surface.notes[0]
