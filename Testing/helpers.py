"""Shapes, phantoms and comparisons that several test files use."""

import csv
import functools
from pathlib import Path

import numpy as np

from ScarSegLib import METHODS, Grid, Volume, make_case, make_phantom
from ScarSegLib.anatomy.prepare import prepare
from ScarSegLib.phantom import SAMPLE_SEED, make_chest_phantom
from ScarSegLib.scar.pipeline import blank_scar

ROOT = Path(__file__).resolve().parent.parent
REAL_DATA = ROOT.parent / "shared" / "data"


@functools.cache
def phantom(chamber, seed=0, scar=None):
    return make_phantom(chamber, seed, scar)


@functools.cache
def chest(chamber, scar=None):
    return make_chest_phantom(chamber, SAMPLE_SEED, scar)


@functools.cache
def model_for(method, chamber):
    """A small model from one phantom, if the method cannot run without."""
    if not METHODS[method].needs_model:
        return None
    heart, trainer = phantom(chamber, 1), METHODS[method].trainer
    prepared = prepare(make_case(heart.image, chamber, **heart.masks))
    return trainer.train([trainer.sample(prepared, heart.truth.voxels[prepared.case.box])], {"networks": 1})


def heart_with(prepared, scar):
    """As if a reader had drawn that scar."""
    return blank_scar(prepared).with_voxels(Volume(scar, prepared.case.grid)).heart


def dice(first, second):
    first, second = first != 0, second != 0
    return 2 * np.sum(first & second) / (first.sum() + second.sum())


def positions_mm(spacing_mm, reach_mm, shift=0.0):
    """A grid around the origin, and its voxels' z, y and x."""
    axes = [(np.arange(-(reach_mm // step), reach_mm // step + 1) + shift) * step for step in spacing_mm]
    return Grid.from_spacing([len(axis) for axis in axes], spacing_mm), np.meshgrid(*axes, indexing="ij")


def noise_image(grid, seed=0):
    return Volume(np.random.default_rng(seed).normal(100, 10, grid.shape), grid, "noise")


def restored(volume, order=(0, 1, 2), flips=(), padding=0):
    """The same object in the patient, stored with its axes flipped, reordered and padded."""
    affine = volume.grid.affine.copy()
    for axis in flips:
        affine[:, 3] += affine[:, axis] * (volume.voxels.shape[axis] - 1)
        affine[:, axis] *= -1
    affine = affine[:, [*order, 3]]
    affine[:, 3] -= affine[:, :3].sum(axis=1) * padding
    voxels = np.pad(np.flip(volume.voxels, tuple(flips)).transpose(order), padding)
    return Volume(voxels, Grid(voxels.shape, affine), volume.name)


def moved(volume, matrix):
    return Volume(volume.voxels, Grid(volume.grid.shape, matrix @ volume.grid.affine), volume.name)


def rigid(seed):
    from scipy.spatial.transform import Rotation

    rng = np.random.default_rng(seed)
    matrix = np.eye(4)
    matrix[:3, :3] = Rotation.from_rotvec(rng.uniform(-1, 1, 3)).as_matrix()
    matrix[:3, 3] = rng.uniform(-80, 80, 3)
    return matrix


def read_table(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))
